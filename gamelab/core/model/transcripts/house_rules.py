"""The rules in a transcript's heading, as it writes them and as people do."""

from __future__ import annotations

import contextlib
import dataclasses
import difflib
import json
import re
from collections.abc import Mapping
from typing import Any

from ... import checks
from ..notation import numbers_in, short_text
from ..rules import BaseRules, allowed_in, plain, rule_names
from ..saved_rulebooks import alike, inexact_rules
from .syntax import DASH, Line, parts_of

WORD = re.compile(r"[^\W\d][\w\-]*")
PAIR = re.compile(r"[\s,;]*([^\W\d][\w \-]*?)\s*(?:([=:])\s*|(?=[,;])|$)")
NUMBERS = re.compile(rf"\[?[0-9]++(?:(?: ?(?:{DASH}|\.\.|to|,) ?| )[0-9]++)+\]?(?=[,;]|$| [^\W\d])")
"""A list as people write one: "21-23", "21 22 23"."""
MAX_PAIRS = 100_000
"""Characters on one line."""
CONSTANTS = {"true": True, "false": False, "none": None, "null": None}
SWITCH = {"yes": True, "on": True, "no": False, "off": False}
NOT_WRITTEN = "?"
"""Stands for a rule whose value has no text, such as a function."""
OFFICIAL = "official"
USUAL = ("usual", "default", "standard", "none")


def pairs_text(pairs: Mapping[str, Any]) -> str:
    """Plain values by name, on one line."""
    return ", ".join(f"{name}={_value_text(value)}" for name, value in pairs.items())


def _value_text(value: Any) -> str:
    word = isinstance(value, str) and WORD.fullmatch(value) and value.lower() not in CONSTANTS
    return value if word or value == NOT_WRITTEN else json.dumps(value)


def pairs_in(text: str) -> dict[str, Any]:
    """The values in what `pairs_text` wrote, or a person. A name on its own is True."""
    rest = re.sub("[“”„]", '"', short_text("the line", text, MAX_PAIRS)).strip(" ,;")
    pairs: dict[str, Any] = {}
    while rest:
        if not (pair := PAIR.match(rest)):
            raise ValueError(f"{checks.brief(rest)} is not of the form name=value")
        name = re.sub(r"[ \-]+", "_", pair[1])
        if name in pairs:
            raise ValueError(f"{name} is given twice")
        rest = rest[pair.end() :]
        pairs[name], rest = _value_at(rest, name) if pair[2] else (True, rest)
        rest = rest.strip(" ,;")
    return pairs


def _value_at(text: str, name: str) -> tuple[Any, str]:
    """The value that some text begins with, and the rest of the text."""
    if text.startswith(NOT_WRITTEN):
        return NOT_WRITTEN, text[1:]
    if (listed := NUMBERS.match(text)) and not re.fullmatch(r"\[[0-9]+(?:, ?[0-9]+)+\]", listed[0]):
        return numbers_in(name, listed[0], whole=True, spans=True), text[listed.end() :]
    if word := WORD.match(text):
        return CONSTANTS.get(word[0].lower(), word[0]), text[word.end() :]
    for spelling in (text, text.lower().replace("none", "null").replace("'", '"')):
        with contextlib.suppress(ValueError, RecursionError):
            value, end = json.JSONDecoder().raw_decode(spelling)
            return value, spelling[end:]
    raise ValueError(f"{name} must be a word, a number or a [list], not {checks.brief(text)}")


def _defaults(kind: type) -> dict[str, Any]:
    """The usual value of each rule that has one."""
    with contextlib.suppress(TypeError, ValueError):
        return plain(kind())
    fields = dataclasses.fields(kind)
    return {f.name: plain(f.default) for f in fields if f.default is not dataclasses.MISSING}


def house_rules(rules: BaseRules) -> dict[str, Any]:
    """The rules that are not as usual, and any whose default would change with those."""
    usual = _defaults(type(rules))
    every = plain(rules)
    changed = {n: v for n, v in every.items() if n not in usual or not alike(usual[n], v)}
    if inexact := set(inexact_rules(rules)) & set(changed):
        return changed | dict.fromkeys(sorted(inexact), NOT_WRITTEN)
    try:
        implied = plain(type(rules)(**changed))
    except (TypeError, ValueError):
        return every
    return changed | {name: value for name, value in every.items() if implied[name] != value}


def rules_from(pairs: Mapping[str, Any], given: Any) -> Any:
    """The rules of a heading. `given` is their class, or rules that it must agree with."""
    kind = given if isinstance(given, type) else type(given)
    known = {name.lower(): name for name in rule_names(kind)}
    usual = _defaults(kind)
    fields: dict[str, Any] = {}
    for name, value in pairs.items():
        if name.lower() == OFFICIAL and name.lower() not in known and hasattr(kind, OFFICIAL):
            fields = house_rules(getattr(kind, OFFICIAL)()) | fields
        elif name.lower() in known or name.lower() not in USUAL:
            rule = known[checks.choice("a rule", name.lower(), known)]
            fields[rule] = _as_meant(value, usual.get(rule), kind)
    written = {name: value for name, value in fields.items() if value != NOT_WRITTEN}
    if given is kind:
        if name := next((name for name in fields if name not in written), ""):
            raise ValueError(f"the rule {name} has no text: pass rules={kind.__name__}({name}=...)")
        return kind(**fields)
    if given.replace(**written) != given:
        raise ValueError(f"the game was played with {pairs_text(written)}, not under {given}")
    return given


def _as_meant(value: Any, usual: Any, kind: Any) -> Any:
    """Yes and no for a switch; a word in lower case, as all words of gamelab's own rules are."""
    if not isinstance(value, str):
        return value
    if isinstance(usual, bool):
        return SWITCH.get(value.lower(), value)
    return value.lower() if kind.__module__.startswith("gamelab.") else value


IDLE = {"rules", "rule", "house", "with", "each", "the", "we", "play", "played", "by", "only", "is"}
ABOUT_RULES = re.compile(
    r"(?:house )?rules?\b[^:=]{0,20}: ?|(?:house )?rules?\b[ =:–—-]*", re.IGNORECASE
)


def as_pair(clause: str, kind: type[BaseRules]) -> str | None:
    """Words such as "no palifico", "2 dice" or "calza turn" as a pair, if they set a rule."""
    words = [word for word in re.split(r"[ _:]+", clause.lower().strip(" .")) if word not in IDLE]
    said = f" {' '.join(words)} "
    if words == [OFFICIAL]:
        return OFFICIAL
    usual, allowed = _defaults(kind), allowed_in(kind)
    for name in sorted(rule_names(kind), key=len, reverse=True):
        before, found, after = said.partition(f" {name.lower().replace('_', ' ')} ")
        value = f"{before} {after}".strip()
        choices = allowed[name].values or () if name in allowed else ()
        if not found:
            continue
        if value in ("no", "without", "off") and "off" in choices:
            return f"{name}=off"
        if isinstance(usual.get(name), bool) and value in ("", "without", *SWITCH):
            return f"{name}={value.replace('without', 'no') or 'yes'}"
        if value in choices or value.isdecimal() or NUMBERS.fullmatch(value):
            return f"{name}={value}"
    return None


def pairs_of_rules(text: str, kind: type[BaseRules]) -> dict[str, Any]:
    """The rules on one line, whether or not they have an equals sign."""
    parts = parts_of(short_text("the rules", text, MAX_PAIRS))
    return pairs_in(", ".join(("=" not in part and as_pair(part, kind)) or part for part in parts))


def rules_in_title(title: Line, kind: type[BaseRules]) -> str:
    """What a line of the heading that has no keyword says of the rules, if anything."""
    text = f"{title.label}: {title.text}" if title.label else title.text
    if about := ABOUT_RULES.match(text):
        return text[about.end() :]
    names = [name.lower() for name in rule_names(kind)]
    if pair := re.search(r"(?<!\w)(\w+(?: \w+){0,2}) ?=", text):
        words = pair[1].lower().split()
        for start in range(len(words)):
            if "_".join(words[start:]) in names:
                return text[pair.end(1) - len(" ".join(words[start:])) :].rstrip(")")
        if difflib.get_close_matches(words[-1][:100], names, cutoff=0.75):
            return text[pair.end(1) - len(words[-1]) :].rstrip(")")
    clauses = re.split(rf"[,;()]| {DASH} | and ", title.text)
    pairs = [as_pair(text, kind)] if title.label else []
    pairs = pairs if any(pairs) else [as_pair(clause, kind) for clause in clauses]
    # A club numbers its tables.
    return ", ".join(pair for pair in pairs if pair and not re.fullmatch("table=[0-9]+", pair))
