"""The words of a transcript: its lines, names, entries and house rules."""

from __future__ import annotations

import contextlib
import dataclasses
import enum
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ... import checks
from ...files.text import lines_of
from ..rules import BaseRules, plain, rule_names
from ..saved_rulebooks import alike, inexact_rules

QUOTED = r'"(?:[^"\\]|\\.)*"'
COMMENT = re.compile(rf"({QUOTED})|(?:^|(?<=\s))(?:#(?![0-9])|//).*|^#.*")
LINE_NUMBER = re.compile(r"^[0-9]+[.)]\s+")
LABELLED = re.compile(rf"({QUOTED}|[^:\"(\[]+?)\s*:\s*(.*)")
ROLL = re.compile(
    r"(?:roll(?:s|ed)?|throws?|threw|dice|die|hand|has|shuffle|order|circle)(?![a-z])[\s:]*(\S.*)",
    re.IGNORECASE,
)
SHOWS = re.compile(r"show(?:s|ed)?(?![a-z])[\s:]*(\S.*)", re.IGNORECASE)
OPTION = re.compile(r"option\s*([0-9]{1,7})", re.IGNORECASE)
"""A move or an outcome by its place in the list, for those that have no plain text."""

PASS = "pass"
ROLL_AGAIN = "roll"
"""Two moves that go without saying, where the next step implies them."""

HEADING = {"game": "game", "players": "players", "rules": "rules", "house rules": "rules"}
HEADING |= {"first": "first", "position": "position", "player": "players"}
WINNER = ("winner", "winners")
UNFINISHED = "unfinished"
NO_ONE = ("table", "all", "roll", "rolls", "dice", "shuffle", "order", "circle")
"""Labels of a roll that belongs to no player."""
RESERVED = {*HEADING, *WINNER, UNFINISHED, *NO_ONE}


class Line(NamedTuple):
    """A line without its comment. `label` is what stands before a colon, as it was written."""

    number: int
    label: str | None
    text: str

    @property
    def keyword(self) -> str:
        """The label in lower case. One in quotes is a name, and so matches no keyword."""
        return " ".join((self.label or "").casefold().split())


class Kind(enum.Enum):
    """What an entry says."""

    ROLL = enum.auto()
    SHOWS = enum.auto()
    BARE = enum.auto()  # a move, or dice without a word in front
    WINNER = enum.auto()
    UNFINISHED = enum.auto()


class Entry(NamedTuple):
    """What stands between two commas."""

    line: int
    seat: int | None
    kind: Kind
    text: str
    whole: str = ""
    """The text with the word that made it a roll."""
    after_comma: bool = False
    """Whether it may be the rest of the entry before, as in "rolls 1, 4"."""

    @property
    def is_die(self) -> bool:
        """Whether it could be a single die."""
        return bool(re.fullmatch(r"[0-9]{1,2}|[^\W\d]|worm", self.text, re.IGNORECASE))

    @property
    def goes_on_a_roll(self) -> bool:
        """Whether it could be the next die of a roll with commas."""
        return self.after_comma and self.is_die

    @property
    def is_hand(self) -> bool:
        """Whether it is a roll, where one may also have been left out."""
        dice = re.fullmatch(r"\?|(?:[0-9p?] ?){3,}", self.text, re.IGNORECASE)
        return self.kind is Kind.ROLL or (self.kind is Kind.BARE and dice is not None)


def meaningful_lines(lines: Sequence[str]) -> list[Line]:
    """The lines that say something."""
    found = []
    for number, line in enumerate(lines, start=1):
        text = COMMENT.sub(lambda match: match[1] or "", line.strip()).strip()
        text = LINE_NUMBER.sub("", text)
        if labelled := LABELLED.fullmatch(text):
            found.append(Line(number, labelled[1], labelled[2]))
        elif text:
            found.append(Line(number, None, text))
    return found


def parts_of(text: str, marks: str = ",;") -> list[str]:
    """Some text, split at the marks that stand outside brackets and quotes."""
    parts = [""]
    depth = 0
    for piece in re.findall(rf"{QUOTED}|[^\"()\[\]{{}},;]+|.", text):
        depth = max(depth + (piece in ("(", "[", "{")) - (piece in (")", "]", "}")), 0)
        if depth == 0 and piece in tuple(marks):
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts if part.strip()]


def words_of(text: str) -> list[str]:
    """What is left of a move's text when case, spacing and punctuation are forgiven."""
    return re.findall(r"""[^\s,{}\[\]()'"]+""", text.casefold().rstrip(".!"))


def written_name(name: str) -> str:
    """A name, in quotes if it could be taken for anything else."""
    plain = re.fullmatch(r"[^\W\d_][\w .'\-]*", name) and " and " not in name.lower()
    kept = lines_of(name) == [name] and name.casefold() not in RESERVED
    return name if plain and kept else json.dumps(name)


def name_in(text: str) -> str:
    """The name that `written_name` wrote, or that a person typed."""
    if re.fullmatch(QUOTED, text):
        try:
            text = json.loads(text)
        except ValueError:
            text = text[1:-1]  # a backslash that was meant as it stands
    return " ".join(text.split())


def names_in(text: str) -> list[str]:
    """The names in a list with commas, or "and", between them."""
    commas = re.sub(rf"({QUOTED})|\s(?:and|&)\s", lambda m: m[1] or ",", text, flags=re.IGNORECASE)
    return list(map(name_in, parts_of(commas)))


def seat_of(name: str, names: Sequence[str]) -> int:
    """The seat that a name stands for, or the beginning of just one name, or "seat 0"."""
    seats = {f"seat {seat}": seat for seat in range(len(names))}
    seats |= {each.casefold(): seat for seat, each in enumerate(names)}
    if name.casefold() in seats:
        return seats[name.casefold()]
    begun = [each for each in names if each.casefold().startswith(name.casefold())]
    return names.index(begun[0] if len(begun) == 1 else checks.choice("the player", name, names))


def speaker(line: Line, names: Sequence[str]) -> tuple[int | None, str]:
    """Whose line it is, if it says so with or without a colon, and what they did."""
    if line.keyword in NO_ONE:
        return None, line.text if ROLL.fullmatch(line.text) else f"roll {line.text}"
    text = line.text
    if line.label is not None:
        name = name_in(line.label)
        ends_in_verb = ROLL.fullmatch(f"{line.keyword.split()[-1]} 1")  # as in "Red rolls: 4"
        if not ends_in_verb or name.casefold() in map(str.casefold, names):
            return seat_of(name, names), text
        text = f"{name} {text}"
    if numbered := re.fullmatch(r"(seat [0-9]+)\s+(.*)", text, re.IGNORECASE):
        return seat_of(numbered[1], names), numbered[2]
    for name in sorted(names, key=len, reverse=True):
        said = re.fullmatch(rf"{re.escape(name)}\s+(.*)", text, re.IGNORECASE)
        if said and written_name(name) == name:
            return names.index(name), said[1]
    return None, text.removeprefix("table ")


def entries_of(line: Line, names: Sequence[str]) -> list[Entry]:
    """What a line below the heading says."""
    if line.keyword in WINNER:
        return [Entry(line.number, None, Kind.WINNER, line.text)]
    if line.label is None and words_of(line.text) == [UNFINISHED]:
        return [Entry(line.number, None, Kind.UNFINISHED, line.text)]
    seat, said = speaker(line, names)
    entries = []
    for clause in parts_of(said, ";"):
        for place, part in enumerate(parts_of(clause, ",")):
            if roll := ROLL.fullmatch(part):
                entries.append(Entry(line.number, seat, Kind.ROLL, roll[1], part))
            elif shown := SHOWS.fullmatch(part):
                entries.append(Entry(line.number, seat, Kind.SHOWS, shown[1], part))
            else:
                entries.append(Entry(line.number, seat, Kind.BARE, part, part, place > 0))
    return entries


WORD = re.compile(r"[^\W\d][\w\-]*")
PAIR = re.compile(r"[\s,;]*([^\W\d][\w \-]*?)\s*(?:([=:])\s*|(?=[,;])|$)")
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
    rest = re.sub("[“”„]", '"', text).strip(" ,;")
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
