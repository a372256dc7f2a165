"""A game's words: those that people use for its moves, and for what the moves bring about."""

from __future__ import annotations

import dataclasses
import difflib
import functools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import checks
from ..errors import NotationError
from .notation import NUMBER_WORDS, PLURALS

if TYPE_CHECKING:
    from .game import Step


class Event(NamedTuple):
    """Something that happened, or is so. In a person's claim of one, None is what was not said."""

    words: str
    """How a log tells it, such as "{who} stole {n} from {other}". This is also its kind."""
    seat: int | None = None
    n: int | None = None
    m: int | None = None
    other: int | None = None

    def told(self, names: Sequence[str]) -> str:
        """The words, filled in."""
        who, other = (names[seat or 0] for seat in (self.seat, self.other))
        return self.words.format(who=who, n=self.n, m=self.m, other=other)

    def bears_out(self, claim: Event) -> bool:
        """Whether all that is claimed is so. What is no player's doing, anyone may say."""
        said = claim._replace(seat=None) if self.seat is None else claim
        return all(claimed in (None, true) for claimed, true in zip(said, self, strict=True))


ROUND = "it is round {n}"
TURN = "it is turn {n}"
BEGINS = "{who} is next"
SCORE = "{who} has a score of {n}"
WON = "{who} won with a score of {n}"
OVER = "the game is over"

COMMON_PHRASES = {
    ROUND: r"(?:start )?round #(?: start)?",
    TURN: r"turn #",
    SCORE: r"(?:have )?(?:score #(?: point)?|# point)",
    WON: r"win(?: game)?(?: score #| #(?: [a-z]+)?| @)?",
    OVER: r"(?:game )?over(?: game)?",
}
COMMON_WORDS = {
    "": "a an the his her their its my i we it he she they this that is was were are be been "
    "and then actually so now also just with of on at by for from to in go goes went "
    "decides decided",
    "roll": "rolls rolled reroll rerolls rerolled throw throws threw",
    "have": "has had",
    "start": "starts started begin begins began open opens opened first",
    "next": "",
    "round": "runde",
    "turn": "",
    "score": "scores scored",
    "point": "points pts",
    "win": "wins won winner",
    "game": "",
    "over": "end ends ended finished",
    "again": "",
}
WORD = re.compile(r"(?<![\w@'])[^\W\d_]+(?:'[^\W\d_]+)?(?![\w'])")
NUMBER = re.compile(r"(-?[0-9]{1,9})s?")


@dataclasses.dataclass(frozen=True, eq=False)
class Language:
    """What a game's notes may say, beside what those of every game may."""

    same: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """Each plain word, with the others that mean it. Those under "" mean nothing."""
    verbs: str = ""
    """The plain words that begin a new clause, with no comma before them."""
    phrases: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """For an event's words, a pattern of plain words that claim it: # is a number, @ a player."""
    sequels: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """For a pattern of plain words, the word that goes without saying in the clause after them."""
    aimed: str = "(?!)"
    """A pattern of plain words for a move with a name inside it, @, which begins no new clause."""
    events: Callable[[Any, Step, Any], Iterable[Event]] = lambda *_: ()
    """`events(before, step, after)`: what a step between two views brought about. Where only one
    step could bring about what is claimed, it goes without saying."""
    facts: Callable[[Any], Iterable[Event]] = lambda _: ()
    """`facts(view)`: what is so in a position."""

    @functools.cached_property
    def meanings(self) -> dict[str, str]:
        """The plain word for each that is known."""
        meanings = {word: str(number) for word, number in NUMBER_WORDS.items()}
        meanings |= {word: f"{face}s" for word, face in PLURALS.items()}
        for plain, others in (*COMMON_WORDS.items(), *self.same.items()):
            meanings |= dict.fromkeys([*plain.split(), *others.split()], plain)
        return meanings

    def plain(self, text: str) -> str:
        """Some text in plain words, without punctuation. Other words stay as they are."""
        text = re.sub(r"\(1 in [0-9,]+\)", "", _lower(text))  # a roll's odds, as a log gives them
        text = re.sub(r"(?<=[0-9])'(?=s)", "", re.sub(r"\(([0-9]+)\)", r"= \1", text))
        text = re.sub(r"[,;:!()]|\.(?![0-9])", " ", text)
        return " ".join(WORD.sub(lambda word: self.meanings.get(word[0], word[0]), text).split())

    def claims(self, text: str) -> tuple[Event, ...]:
        """Each event that some text may claim. A player stands in it as "@" and their seat."""
        numbers: list[int | None] = []
        shape, other = [], None
        for word in self.plain(text).split():
            if number := NUMBER.fullmatch(word):
                numbers.append(int(number[1]))
                word = "#"
            elif re.fullmatch("@[0-9]{1,3}", word):
                other, word = int(word[1:]), "@"
            if word not in ("-", "–", "—", "->", "→"):
                shape.append(word)
        n, m, *_ = *numbers, None, None
        phrases = [*self.phrases.items(), *COMMON_PHRASES.items()]
        if self is not COMMON:  # in a user's game, such a word is as likely a move
            phrases.append((BEGINS, "start|turn|next"))
        said = [words for words, pattern in phrases if re.fullmatch(pattern, " ".join(shape))]
        return tuple(Event(words, None, n, m, other) for words in said)

    def strange_word(self, text: str, known: Iterable[str] = ()) -> str | None:
        """A sentence that names the first word of some text which means nothing here."""
        allowed = {*self.meanings, *WORD.findall(_lower(" ".join(known)))}
        letters = {word for word in allowed if len(word) == 1}  # dice, which may run together
        for word in WORD.findall(_lower(text)):
            stem = word.removesuffix("'s")
            if stem not in allowed and len(word) > 1 and not set(word) <= letters:
                near = difflib.get_close_matches(word[:100], sorted(allowed), n=1, cutoff=0.75)
                guess = f" (did you mean {near[0]!r}?)" if near else ""
                return f"the word {checks.brief(word)} is not understood{guess}"
        return None

    def no_move(self, text: str, forms: str) -> NotationError:
        """The error for some text that is no move, with the `forms` that one has."""
        strange = self.strange_word(text)
        why = f"{strange}; write" if strange else "write"
        return NotationError(f"{checks.brief(text)} is no move: {why} {forms}")


def _lower(text: str) -> str:
    return text.casefold().replace("’", "'")


COMMON = Language()
"""That of a game with no words of its own."""
