"""A transcript's heading: which game it is, under which rules, and who plays."""

from __future__ import annotations

import contextlib
import re
from typing import Any, NamedTuple

from ... import checks, wiring
from ...files.text import DATE, located
from ..engine import engine_named
from ..language import COMMON
from ..rules import BaseRules, engine_of
from .house_rules import pairs_of_rules, rules_from, rules_in_title
from .syntax import ASIDES, DASH, HEADING, NO_ONE, RESERVED, ROLL, Line, name_in, names_in

UNLABELLED = re.compile(
    rf"(players|spieler)(?: ?= ?| {DASH} | (?=[0-9]+$|.*(?:,| and | & )))(.*)"
    rf"|(first|game)(?: ?= ?| {DASH} )(.*)",
    re.IGNORECASE,
)
"""A line of the heading without its colon."""
SPEAKER = re.compile(rf"([^\W\d_][\w.']*) (?:({DASH})|(\w+))(?!\w).*")


class Heading(NamedTuple):
    """The rules, the other `lines` of the heading by keyword, and the `body` below it."""

    rules: BaseRules
    lines: dict[str, Line]
    body: list[Line]


def on(line: Line | None) -> contextlib.AbstractContextManager[None]:
    """Begin the message of whatever is refused with the line's number."""
    return located(f"line {line.number}") if line else contextlib.nullcontext()


def heading_of(lines: list[Line], given: Any) -> Heading:
    """What the heading says. Titles in it are passed over, unless they speak of the rules."""
    lines = list(map(_labelled, lines))
    heading = _by_keyword(lines, given)
    with on(title := heading.get("game")):
        rules = _rules_class(title, given)
    kind = rules if isinstance(rules, type) else type(rules)
    players = names_in(heading["players"].text.casefold()) if "players" in heading else []
    asides = ASIDES - set(players)
    keyed = [line in heading.values() or HEADING.get(line.keyword) == "rules" for line in lines]
    end = max((index + 1 for index, is_keyed in enumerate(keyed) if is_keyed), default=0)
    while end < len(lines) and _goes_on_with_heading(lines[end], players, kind):
        end += 1
    body = [line for line in lines[end:] if line.keyword not in asides]
    speakers = {*players, *(line.keyword for line in body if line.label)} - RESERVED
    pairs: dict[str, Any] = {}
    for line, is_keyed in zip(lines[:end], keyed, strict=False):
        with on(line):
            if HEADING.get(line.keyword) == "rules":
                said = line.text
            else:
                said = "" if is_keyed and line != title else rules_in_title(line, kind)
            if not (said or is_keyed or line.keyword in asides) and _is_step(line, speakers):
                raise ValueError("the heading must come first, but goes on below")
            for name, value in pairs_of_rules(said, kind).items():
                if pairs.setdefault(name, value) != value:
                    raise ValueError(f"{name} is given twice")
            if said:
                heading["rules"] = line
    with on(heading.get("rules")):
        return Heading(rules_from(pairs, rules), heading, body)


def _labelled(line: Line) -> Line:
    if line.label is None and (found := UNLABELLED.fullmatch(line.text)):
        return Line(line.number, found[1] or found[3], found[2] or found[4] or "")
    return line


def _by_keyword(lines: list[Line], given: Any) -> dict[str, Line]:
    """The heading's lines that may come only once."""
    own = None if given is None else _letters(engine_of(given).title)
    heading: dict[str, Line] = {}
    for line in lines:
        keyword = HEADING.get(line.keyword)
        if line.label is None:
            titled = bool(_bundled_in(line.text)) or _letters(line.text) == own
        else:
            titled = line is lines[0] and given is None and bool(_bundled_in(line.label))
        if keyword is None and titled and "game" not in heading:
            keyword = "game"
        if keyword in heading:
            raise ValueError(f"line {line.number}: {keyword} is given twice; one game to a file")
        if keyword and keyword != "rules":
            heading[keyword] = line
    if "game" not in heading and given is None and lines and _named_in(lines[0].text):
        heading["game"] = lines[0]  # as in "Friday's game of Perudo"
    return heading


def _goes_on_with_heading(line: Line, players: list[str], kind: type[BaseRules]) -> bool:
    """Whether a line below the last keyword is an aside, a date, or more of the rules."""
    is_roll = ROLL.fullmatch(line.text) and not re.match(r"\w+ ?=", line.text)
    if is_roll or name_in(line.keyword) in (*players, *NO_ONE):
        return False
    is_date = not line.label and DATE.fullmatch(line.text)
    return bool(is_date or line.keyword in ASIDES or rules_in_title(line, kind))


def speakers_in(heading: Heading) -> list[list[str]]:
    """Who may be playing, where that is not listed: those with lines, in the order of their first.

    An initial stands for the name that it begins. A longer beginning may also be another player.
    """
    engine = engine_of(heading.rules)
    named = [name for line in heading.body if (name := _speaker_of(line, engine))]
    names = list({name.casefold(): name for name in named}.values())
    found = checks.brief(names)
    seatings = [names]
    if len(names) <= 3 * engine.players[-1]:
        seatings = [_in_full(names, longest) for longest in (1, max(map(len, names), default=0))]
    seatings = [each for each in seatings if not each or len(each) in engine.players]
    if not seatings and any(line.label for line in heading.body):
        raise ValueError(f"the lines name {found}: list everyone, as in 'players: Red, Blue'")
    return [list(each) for each in dict.fromkeys(map(tuple, seatings))] or [[]]


def _in_full(names: list[str], longest: int) -> list[str]:
    """The names, where each of up to so many letters stands for the only one that it begins."""
    full = []
    for name in names:
        short = name.casefold().rstrip(".")
        begun = [other for other in names if other.casefold().startswith(short)]
        longer = [other for other in begun if len(other.rstrip(".")) > len(short)]
        if len(short) == 1 and len(longer) > 1:
            raise ValueError(f"{name} could be any of {checks.brief(longer)}: write more letters")
        full.append(longer[0] if len(longer) == 1 and len(short) <= longest else name)
    return list(dict.fromkeys(full))


def _speaker_of(line: Line, engine: Any) -> str | None:
    """The name that a line begins with: before a colon, a dash or a verb."""
    language = engine.language or COMMON
    if line.keyword in RESERVED:
        return None
    name, _, verb = (line.label or "").rpartition(" ")
    if line.label and not (name and verb.islower() and verb in language.meanings):
        return name_in(line.label)
    if line.label is None:
        if not (said := SPEAKER.fullmatch(line.text)):
            return None
        name, verb = said[1], said[3] or ""
        if not said[2] and language.plain(verb) not in ("roll", *language.verbs.split()):
            return None
    is_word = name.casefold() in RESERVED or (
        name.casefold() in language.meanings and len(name) > 1
    )
    return None if is_word or not name[0].isupper() else name


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _bundled_in(text: str) -> str | None:
    """The game whose title some text begins with."""
    titles = {name: name for name in wiring.games} | wiring.other_titles
    letters = _letters(text[:100])
    return next((name for title, name in titles.items() if letters.startswith(title)), None)


def _named_in(text: str) -> str | None:
    """The first game whose title is anywhere in some text."""
    starts = re.finditer(r"\b\w", text[:200])
    return next(filter(None, (_bundled_in(text[start.start() :][:100]) for start in starts)), None)


def _is_step(line: Line, speakers: set[str]) -> bool:
    """Whether a line among the heading's may hold a roll or a move, and so is no title."""
    if line.label:
        return not speakers or any(name.startswith(line.keyword) for name in speakers)
    name, _, said = line.text.partition(" ")
    return bool(ROLL.fullmatch(said if name.casefold() in speakers else line.text))


def _rules_class(line: Line | None, given: Any) -> Any:
    """The class of the rules that a line names; or the rules `given`, if they are of that game."""
    names = ", ".join(wiring.games)
    if line is None:
        if given is None:
            raise ValueError(f"the first line must name the game ({names}), unless rules are given")
        return given
    if line.keyword == "game":  # which may be a rulebook of any name
        bundled = _bundled_in(line.text)
    else:
        bundled = _named_in(f"{line.keyword} {line.text}")
    if given is not None:
        engine = engine_of(given)
        named = _letters(line.text) in map(_letters, (engine.name, engine.title))
        if not named and bundled != (given._engine or engine).name:
            raise ValueError(f"this is a game of {line.text}, not of {engine.title}")
        return given
    if bundled is None:
        with contextlib.suppress(ValueError):  # a compiled game of the user's, once imported
            return engine_named(line.text).rules
        raise ValueError(
            f"{checks.brief(line.text)} is none of {names}; for a rulebook, pass its class as rules"
        )
    package = wiring.games[bundled]()
    return package.Rulebook if _letters(line.text).endswith("rulebook") else package.Rules
