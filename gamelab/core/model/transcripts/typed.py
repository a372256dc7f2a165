"""A move or a roll that is typed as a transcript would have it, with a name or what came of it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn

from ... import checks
from ...errors import NotationError
from ...native.kernels import CHANCE, SHARED
from ..notation import MAX_LETTERS
from .entries import Entry, Kind, Reader, in_order
from .following import Follower, out_of_turn
from .syntax import meaningful_lines

if TYPE_CHECKING:
    from ..game import Game


ALONE = "type one move or roll alone: what is hidden, or comes of it, is not checked during play"


class BlindFollower(Follower):
    """Takes the step that is due and no other, in a game that hides something.

    It checks no claim and says nothing of a later position, since even a refusal would tell.
    """

    def _step(self, entry: Entry) -> None:
        game, steps = self.game, len(self.game._steps)
        if entry.is_blank:
            self.index += 1
            return
        may_be_a_step = entry.kind is Kind.CLAIM and not game.engine.language
        if entry.kind not in (Kind.ROLL, Kind.BARE) and not may_be_a_step:
            raise ValueError(ALONE)
        rolls = game.to_move == CHANCE
        due = game._roller() if rolls else game.to_move
        if due != SHARED and entry.seat not in (None, due):
            raise out_of_turn(game, entry)
        (self._take_roll if rolls else self._take_move)(entry)
        if not all(rest.is_blank for rest in self.entries[self.index :]):
            game._rewind(steps)
            raise ValueError(ALONE)


def _no_stand_in(game: Game, seen: tuple[int, ...]) -> NoReturn:
    raise ValueError("all the dice must be given")


def after_typed(game: Game, text: str, refused: ValueError) -> Game:
    """A copy of the game after the one step in some text, which as a bare one was `refused`."""
    reader = Reader(game.engine, game.names)
    lines = meaningful_lines([text]) if len(text) <= MAX_LETTERS else []
    try:
        entries = in_order([entry for line in lines for entry in reader.entries(line)], False)
    except ValueError:
        raise refused from None
    if not entries or (entries[0].kind is Kind.BARE and entries[0].whole == " ".join(text.split())):
        raise refused
    trial = game.copy()
    trial._manual = True
    follower = (BlindFollower if game.engine.hides else Follower)(trial, entries, 0, _no_stand_in)
    follower.follow()
    if follower.problem:
        raise NotationError(follower.problem)
    steps = len(follower.game._steps) - len(game._steps)
    if steps == 0 and any(entry.claims for entry in entries):
        raise NotationError(follower.with_what_is_legal(f"{checks.brief(text)} is so already"))
    if steps > 1 and len(entries) > 1:
        raise NotationError(f"{checks.brief(text)} is more than one step: enter one at a time")
    if steps != 1 or follower.index < len(entries):
        raise refused
    return follower.game
