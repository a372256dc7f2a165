"""A move or a roll that is typed as a transcript would have it, with a name or what came of it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn

from ... import checks
from ...errors import NotationError
from ..notation import MAX_LETTERS
from .entries import Kind, Reader, in_order
from .following import Follower
from .syntax import meaningful_lines

if TYPE_CHECKING:
    from ..game import Game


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
    follower = Follower(trial, entries, 0, _no_stand_in)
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
