"""What each move of a game cost, by an adviser's values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..model.agents import Agent, error_of, evaluate_moves, resolve_best
from ..model.engine import Move
from ..model.game import Game, unseen_moves
from ..model.moves import locate
from ..model.secrets import open_steps
from ..progress import progress

TIE = 1e-6  # learned values are single precision


class Verdict(NamedTuple):
    """A move that had an alternative, beside the adviser's."""

    step: int
    seat: int
    move: Move
    advice: Move
    cost: float
    """In the unit of the adviser's values; NaN if it has none for one of the two."""
    error: float
    """How far the adviser's values are typically off here."""


def verdicts(game: Game, adviser: Agent) -> Iterator[Verdict]:
    """From the last move to the first. Each is judged on what its player could see.

    So a verdict would give a hand away, and there is none while that is secret.
    """
    earlier, unseen = game.copy(), unseen_moves(game)
    steps = game.history[: open_steps(game)]
    mix = resolve_best(adviser, game.rules, game.players)._spec.mix
    with progress(len(steps), "steps") as advance:
        for index, step in reversed(list(enumerate(steps))):
            earlier._rewind(index)
            if len(earlier.legal_moves()) > 1 and index not in unseen:
                view = earlier.view()
                moves, values, chosen = evaluate_moves(adviser, view, index)
                played = locate(step.move, moves)
                cost = 0.0 if played == chosen else float(values[chosen] - values[played])
                if cost <= TIE or (mix and step.move in mix(view)):
                    cost = 0.0
                error = error_of(adviser, view) if cost > 0 else 0.0
                yield Verdict(index, step.seat or 0, step.move, moves[chosen], cost, error)
            advance(1)
