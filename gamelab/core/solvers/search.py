"""A search agent for any game. It uses only what a user's agent can: copy it and change it."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import checks
from ..model.game import Game
from ..model.rulebook import aim_of
from ..model.view import View
from ..native.kernels import Array

WIN, LEAD = range(2)


@dataclasses.dataclass(frozen=True)
class Search:
    """Plays each move out to the end in sampled games, and drops the worse half, round by round.

    It spends at most `playouts` games on a choice. `policy` is the agent that plays them for all
    seats, such as `mensch.agent("ad-eager")`; by default they are random.
    """

    playouts: int = 100
    policy: Callable[..., Any] | None = None

    def __post_init__(self) -> None:
        checks.whole("playouts", self.playouts, 2, 1_000_000)
        if self.policy is not None:
            checks.instance("policy", self.policy, Callable, 'a function or <game>.agent("name")')

    @property
    def name(self) -> str:
        """What tables call it."""
        return f"search({self.playouts})"

    def __call__(self, view: View, moves: Sequence[Any], rng: np.random.Generator) -> Any:
        """The move that did best."""
        return moves[self._weigh(view, moves, rng)[0]]

    def _weigh(
        self, view: Any, moves: Sequence[Any], rng: np.random.Generator
    ) -> tuple[int, Array]:
        """The index of the move that did best, and each move's mean WIN and LEAD, or NaN."""
        count = len(moves)
        while count * math.ceil(math.log2(count)) > self.playouts:
            count -= 1  # too many moves to try them all
        rounds = math.ceil(math.log2(count))
        left = rng.permutation(len(moves))[:count].tolist()
        totals = np.zeros((len(moves), 2))
        means = np.full_like(totals, np.nan)
        played = 0
        for _ in range(rounds):
            for _ in range(self.playouts // (rounds * len(left))):
                played += 1
                world = view.sample(rng)  # every move meets the same dice and hidden hands
                for index in left:
                    totals[index] += self._play_out(world.copy(), moves[index], view.seat, rng)
            means[left] = totals[left] / played
            left.sort(key=lambda index: tuple(totals[index]), reverse=True)
            del left[math.ceil(len(left) / 2) :]
        return left[0], means

    def _play_out(
        self, game: Game, move: Any, seat: int, rng: np.random.Generator
    ) -> tuple[float, float]:
        """The seat's share of the win and its lead, which breaks ties; or only its score."""
        game.play(move)
        while not game.over:
            legal = game.legal_moves()
            if self.policy and len(legal) > 1:
                game.play(self.policy(game.view(), legal, rng))
            else:
                game.play(legal[int(rng.random() * len(legal))])
        scores, winners = list(game.scores), game.winners
        if aim_of(game.rules, game.players) == "score":
            return 0.0, scores[seat]
        lead = scores.pop(seat) - max(scores, default=0)
        return (seat in winners) / max(len(winners), 1), lead
