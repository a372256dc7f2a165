"""What must not be shown of a game that may go on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..native.kernels import SPECTATOR

if TYPE_CHECKING:
    from .game import Game


def hides_something(game: Game, index: int) -> bool:
    """Whether a spectator could not see all of the position before an entry of the history."""
    adapter, position = game._adapter, game._positions[index]
    return game.engine.hides and adapter.view(position, SPECTATOR).state != adapter.state(position)


def open_steps(game: Game) -> int:
    """How many entries of the history anyone may know all about. Once the game is over, all."""
    count = len(game._steps)
    if game.over or not game.engine.hides:
        return count
    positions = range(count + 1)
    if game.engine.reveals:
        return next((at for at in reversed(positions) if not hides_something(game, at)), 0)
    return next((max(at - 1, 0) for at in positions if hides_something(game, at)), count)


def is_secret_move(game: Game, index: int) -> bool:
    """Whether a spectator cannot tell a move from another one, as with a sealed bid."""
    adapter, before, after = game._adapter, game._positions[index], game._positions[index + 1]
    whole, seen = adapter.state(after), adapter.view(after, SPECTATOR).state
    options = zip(*adapter.options(before), strict=True)
    others = (adapter.play(before, code, move) for code, move in options)
    return any(
        adapter.state(other) != whole and adapter.view(other, SPECTATOR).state == seen
        for other in others
    )


def _records_secrets(game: Game) -> bool:
    """Whether a game's beginning or its history has what is still hidden. Stand-ins are not."""
    first = open_steps(game)
    return hides_something(game, first) or any(
        is_secret_move(game, index) if step.dice is None else game._unknown.get(index) != ()
        for index, step in enumerate(game.history[first:], first)
    )


def spoiler(game: Game, with_seed: bool) -> str | None:
    """The warning for a full record of a game, if it tells what the players must not know."""
    if game.over:
        return None
    held = ["what is hidden from the players"] if _records_secrets(game) else []
    held += ["the seed, which tells the rolls to come"] if with_seed else []
    return f"This game is not over, and this holds {', and '.join(held)}." if held else None
