"""A transcript's line as entries: its rolls, its moves, and what it says came of them."""

from __future__ import annotations

import enum
import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..engine import Engine
from ..language import COMMON, ROUND, Event
from .syntax import (
    DASH,
    LISTS,
    NO_ONE,
    ROLL,
    SHOWS,
    UNFINISHED,
    WINNER,
    Line,
    name_in,
    parts_of,
    seat_of,
    words_of,
    written_name,
)

HAD = re.compile(r"had(?![a-z])[\s:]*(\S.*)", re.IGNORECASE)
JOINT = (
    rf" (?:and then|and|then|but|{DASH}|[-=]+>|[→/|]) |(?<=[\w)])[.!]{{1,3}} |(?<=[)\]]):? |, "
    r"| (?==|\((?:[^\W\d]{2}|[0-9]+\)|1 in |[0-9]+ (?!di[c]?e\))[^\W\d]{2}))"
)
"""What parts two clauses between commas. It may also stand inside one, as in "a4 and a5"."""
MAX_CLAIM = 4
"""The most clauses that one claim is put together from."""
NEAR = 30
"""So many letters on each side of a name tell whether a move is aimed at that player."""


class Kind(enum.Enum):
    """What an entry says."""

    ROLL = enum.auto()
    SHOWS = enum.auto()
    HAD = enum.auto()  # either of those two, until `in_order` has seen where it stands
    BARE = enum.auto()  # a move, or dice without a word in front
    CLAIM = enum.auto()  # what happened, unless it is a move
    WINNER = enum.auto()
    UNFINISHED = enum.auto()


class Entry(NamedTuple):
    """A clause of a line."""

    line: int
    seat: int | None
    kind: Kind
    text: str
    whole: str = ""
    """The text with the word that made it a roll."""
    rest: str = ""
    """If it may be the rest of the entry before, as in "rolls 1, 4": what it adds to that."""
    claims: tuple[Event, ...] = ()
    """The ways to read a claim. There are none for words that say nothing."""

    @property
    def after_comma(self) -> bool:
        """Whether only a comma parts it from the entry before."""
        return self.rest.startswith(",")

    @property
    def is_blank(self) -> bool:
        """Whether its words say nothing."""
        return self.kind is Kind.CLAIM and not self.claims

    @property
    def is_die(self) -> bool:
        """Whether it could be a single die."""
        return bool(re.fullmatch(r"[0-9]{1,2}|[^\W\d]|worm|paco|[★⚀-⚅]", self.text, re.IGNORECASE))

    @property
    def is_dice(self) -> bool:
        """Whether it could be some dice of one face, as "two worms" is."""
        return bool(re.fullmatch(r"\w+ [\w']+s|(?:a|one) \w+|[0-9]x\w", self.text, re.IGNORECASE))

    @property
    def goes_on_a_roll(self) -> bool:
        """Whether it could be the next die of a roll with commas."""
        return bool(self.rest) and self.is_die

    @property
    def is_hand(self) -> bool:
        """Whether it is a roll, where one may also have been left out."""
        dice = re.fullmatch(r"\?|[(\[]?(?:[0-9p?★⚀-⚅],? ?){3,}[)\]]?", self.text, re.IGNORECASE)
        return self.kind is Kind.ROLL or (self.kind is Kind.BARE and dice is not None)


class Reader:
    """Takes apart the lines of one game. Only one with a language of its own has clauses."""

    def __init__(self, engine: Engine, names: Sequence[str]) -> None:
        self.names = names
        self.language = engine.language or COMMON
        self._before = ""  # the clause before, if it was a named player's
        self.has_clauses = engine.language is not None
        meanings = self.language.meanings
        # Inside a line, a name that is also a word counts only with its capital.
        self._called = {
            name: re.escape(name) if name.casefold() in meanings else f"(?i:{re.escape(name)})"
            for name in sorted(names, key=len, reverse=True)
            if written_name(name) == name and name.casefold() not in engine.faces
        }
        anyone = "|".join(f"({called})" for called in self._called.values()) or "(?!)"
        self._name = re.compile(rf"(?<!\w)(?:{anyone})(?:['’]s)?(?!\w)")

    @functools.cached_property
    def _joint(self) -> re.Pattern[str]:
        meanings, verbs = self.language.meanings, self.language.verbs.split()
        words = "|".join(word for word, plain in meanings.items() if plain in verbs)
        starts = "|".join([f"(?i:{words})", *self._called.values()])
        return re.compile(rf"({JOINT}| (?=(?:{starts})(?![\w'’])))")

    def entries(self, line: Line) -> list[Entry]:
        """What a line below the heading says."""
        if line.keyword in WINNER:
            return [Entry(line.number, None, Kind.WINNER, line.text)]
        if line.label is None and words_of(line.text) == [UNFINISHED]:
            return [Entry(line.number, None, Kind.UNFINISHED, line.text)]
        if line.keyword in LISTS and line.keyword not in map(str.casefold, self.names):
            each = [self.speaker(Line(line.number, None, part)) for part in parts_of(line.text)]
            return [self._entry(line.number, s, LISTS[line.keyword].format(t)) for s, t in each]
        seat, said = self.speaker(line)
        return list(self._said(line.number, seat, said))

    def speaker(self, line: Line) -> tuple[int | None, str]:
        """Whose line it is, if it says so with or without a colon, and what they did."""
        names, text = self.names, line.text
        if line.keyword in NO_ONE:
            return None, text if ROLL.fullmatch(text) else f"roll {text}"
        if line.label is not None:
            name = name_in(line.label)
            verb = line.keyword.split()[-1]  # as in "Red rolls: 4"
            has_verb = verb in self.language.meanings or ROLL.fullmatch(f"{verb} 1")
            begins_a_name = any(each.casefold().startswith(name.casefold()) for each in names)
            if begins_a_name or not has_verb:
                return seat_of(name, names), text
            text = f"{name} {text}"
        if numbered := re.fullmatch(rf"(seat [0-9]+) (?:{DASH} )?(.*)", text, re.IGNORECASE):
            return seat_of(numbered[1], names), numbered[2]
        for name in sorted(names, key=len, reverse=True):
            after = r"(?:['’]s(?= turn))?" + rf"(?: ?(?:{DASH}|[-=]?>|→) | ?[–—]|,? )(.*)"
            said = re.fullmatch(re.escape(name) + after, text, re.IGNORECASE)
            if said and written_name(name) == name:
                return names.index(name), said[1]
        short, _, rest = re.sub(DASH, "-", text).partition(" - ")
        begun = [name for name in names if name.casefold().startswith(short.casefold())]
        if rest and len(begun) == 1 and short.istitle() and short.isalpha():
            return names.index(begun[0]), text[-len(rest) :]
        return None, re.sub("^(?:the )?table ", "", text, flags=re.IGNORECASE)

    def _unless_aimed_at(self, name: re.Match[str]) -> str:
        """A name, or nothing for one inside a move's words, as in "calls Red a liar"."""
        before = name.string[max(name.start() - NEAR, 0) : name.start()]
        after = name.string[name.end() : name.end() + NEAR]
        words = re.split(r"[^\w ]", before)[-1], re.split(r"[^\w ]", after)[0]
        around = " @ ".join(map(self.language.plain, words))
        return "" if re.search(self.language.aimed, around) else name[0]

    def _clauses(self, said: str) -> list[tuple[str, str]]:
        """Each clause, after what joins it to the one before. A semicolon joins nothing."""
        clauses: list[tuple[str, str]] = []
        for sentence in parts_of(self._name.sub(self._unless_aimed_at, said), ";"):
            for place, part in enumerate(parts_of(sentence, ",")):
                pieces = self._joint.split(part) if self.has_clauses else [part]
                clauses += zip([", " * bool(place), *pieces[1::2]], pieces[::2], strict=True)
        return clauses

    def _said(self, number: int, mover: int | None, said: str) -> Iterator[Entry]:
        """A player who is named makes the moves that follow, or is the subject of the claims."""
        clauses, index, subject = self._clauses(said), 0, mover
        before = self._before if mover is None else ""
        while index < len(clauses):
            joint, text = clauses[index]
            named = self._named(text)
            index += 1
            alone = named and named.end() == len(text)
            if alone and index < len(clauses) and re.fullmatch(f" (?:{DASH} )?", clauses[index][0]):
                text, index = text + "".join(clauses[index]), index + 1
            length = self._claim_length(text, clauses[index : index + MAX_CLAIM])
            text += "".join(map("".join, clauses[index : index + length]))
            index += length
            own = text[named.end() :].lstrip(" :-–—") if named else text
            if named and own.strip(".!)"):
                subject = self._seat(named)
            entry = self._entry(number, subject, own)
            if entry.kind is Kind.BARE and not named and (sequel := self._sequel(before, entry)):
                entry = sequel
            before = own
            self._before = "" if subject is None else own
            if entry.kind is not Kind.CLAIM:
                mover = subject = subject if named else mover
                entry = entry._replace(seat=mover)
            goes_on = joint != ", " or (entry.kind in (Kind.BARE, Kind.CLAIM) and not named)
            yield entry._replace(rest=joint + text) if joint and goes_on else entry

    def _sequel(self, before: str, entry: Entry) -> Entry | None:
        """The claim that an entry is after some clause, as "four 3s" is after "dudo"."""
        for pattern, word in self.language.sequels.items():
            if re.fullmatch(pattern, self.language.plain(before)):
                claims = self._entry(entry.line, entry.seat, f"{word} {entry.text}").claims
                return entry._replace(kind=Kind.CLAIM, claims=claims) if claims else None
        return None

    def _named(self, text: str) -> re.Match[str] | None:
        return self._name.match(text, text.startswith("(")) if self.has_clauses else None

    def _seat(self, named: re.Match[str]) -> int:
        return self.names.index(list(self._called)[(named.lastindex or 0) - 1])

    def _claims(self, text: str) -> tuple[Event, ...]:
        return self.language.claims(self._name.sub(lambda name: f"@{self._seat(name)}", text))

    def _claim_length(self, text: str, following: list[tuple[str, str]]) -> int:
        """How many of the following clauses make one claim with this text."""
        named = self._named(text)
        text, length = text[named.end() if named else 0 :], 0
        for count, (joint, clause) in enumerate(following, start=1):
            if joint.strip() in ("", "-", "–", "—") and joint:
                text += joint + clause
                length = count if self._claims(text) else length
            else:
                break
        return length

    def _entry(self, number: int, seat: int | None, text: str) -> Entry:
        claims = tuple(claim._replace(seat=seat) for claim in self._claims(text))
        if claims or (self.has_clauses and not self.language.plain(text) and len(text) != 1):
            return Entry(number, seat, Kind.CLAIM, text, text, claims=claims)
        text = text.removeprefix("(") if self.has_clauses and text[1:2].isalpha() else text
        for kind, form in ((Kind.ROLL, ROLL), (Kind.SHOWS, SHOWS), (Kind.HAD, HAD)):
            if dice := form.fullmatch(text):
                return Entry(number, seat, kind, dice[1], text)
        verb, _, dice_text = text.partition(" ")
        kinds = {"roll": Kind.ROLL, "have": Kind.ROLL, "show": Kind.SHOWS}
        if self.has_clauses and dice_text and (plain := self.language.plain(verb)) in kinds:
            return Entry(number, seat, kinds[plain], dice_text, text)
        return Entry(number, seat, Kind.BARE, text, text)


def in_order(entries: list[Entry], hides: bool) -> list[Entry]:
    """The entries with each "had" settled, and dice that were shown before the claims beside them.

    What a player "had" was shown at the end of a round, unless it stands at the beginning: before
    any move, before a move on its line, or where that player's first one stood.
    """
    settled: list[Entry] = []
    at_start, tell_at_start = True, set()
    for entry, following in zip(entries, [*entries[1:], None], strict=False):
        moves_next = following and following.kind is Kind.BARE and not following.is_die
        moves_next = moves_next and following and following[:2] == entry[:2]
        if entry.kind is Kind.HAD:
            tell_at_start |= {entry.seat} if at_start else set()
            is_roll = not hides or entry.seat in tell_at_start or bool(moves_next)
            entry = entry._replace(kind=Kind.ROLL if is_roll else Kind.SHOWS)
        elif entry.kind is Kind.BARE and not entry.is_die and not entry.is_hand:
            at_start = False
        at_start = at_start or any(claim.words == ROUND for claim in entry.claims)
        settled.append(entry)
    return _shown_first(settled)


def _shown_first(entries: list[Entry]) -> list[Entry]:
    """A claim about stand-ins would go unchecked once the real dice have replaced them."""
    ordered: list[Entry] = []
    claims: list[Entry] = []
    showing = False
    for entry in entries:
        showing = entry.kind is Kind.SHOWS or (showing and entry.goes_on_a_roll)
        if entry.kind is Kind.CLAIM:
            claims.append(entry)
        elif showing:
            ordered.append(entry)
        else:
            ordered += [*claims, entry]
            claims = []
    return ordered + claims
