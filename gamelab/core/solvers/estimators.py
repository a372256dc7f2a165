"""What a compiled game's estimator says of a position, also of one under its house rules."""

from __future__ import annotations

import functools
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from ..model.agents import PreparedAgent
from ..model.engine import Estimator
from ..model.referee import Referee
from ..model.rules import BaseRules, engine_of, packed, twin_rules
from ..native import luck
from ..native.kernels import COUNTS, SCORE, Array, new_record
from ..native.pointers import VALUES, WEIGHTS, address_of, data_address, rule_addresses


class Judge:
    """Values positions, given as a game's snapshots. It belongs to the thread that made it."""

    source: str | None
    """Where its estimates come from; None if its values are exact."""
    luck: str = Estimator.luck
    weights: Any = None
    """The learner's, if it judges by them."""

    def values(self, position: Any) -> Array:
        """Each seat's share of the win, or a lone player's score."""
        raise NotImplementedError

    def expected(self, position: Any, rng: random.Random) -> Array | None:
        """The mean of `values` after the roll that is due; None if there is no telling."""
        raise NotImplementedError


@functools.lru_cache(maxsize=32)
def _prepared(rules: BaseRules, players: int) -> PreparedAgent:
    return PreparedAgent(engine_of(rules).kernels.estimator.prepare(rules, players))


class CompiledJudge(Judge):
    """A compiled game's own estimator."""

    def __init__(self, rules: BaseRules, players: int) -> None:
        engine, ready, packed_rules = engine_of(rules), _prepared(rules, players), packed(rules)
        estimator, state = engine.kernels.estimator, engine.kernels.state
        kernels = rule_addresses(engine.kernels, packed_rules.dtype)
        self.source = estimator.source
        self.luck = estimator.luck
        self.players = players
        columns = COUNTS + len(engine.counts)
        self.buffers = {
            "rules": packed_rules,
            "memory": ready.memory,
            "weights": ready.weights,
            "trial": bytearray(state.itemsize),
            "ending": np.zeros((players, columns)),
        }
        types = packed_rules.dtype, state, VALUES, ready.memory.dtype, WEIGHTS
        self.record = new_record(
            luck.JUDGE,
            **{name: data_address(buffer) for name, buffer in self.buffers.items()},
            estimate=address_of(estimator.estimate, types, False),
            weight_count=len(ready.weights),
            averages_rolls=estimator.averages_rolls,
            roll=kernels["roll"],
            outcome=kernels["outcome"],
            players=players,
            state_size=state.itemsize,
            columns=columns,
        )

    def add_luck(self, table: Any, game: int, log: Array, totals: Array) -> None:
        """Add up each seat's luck in the game that the compiled loop has just played."""
        luck.add_up_luck(table, self.record, game, log, totals)

    def values(self, position: bytes) -> Array:
        state, values = bytearray(position), np.zeros(self.players)
        luck.value_state(self.record, data_address(state), values)
        return values

    def expected(self, position: bytes, rng: random.Random) -> Array | None:
        state, values = bytearray(position), np.zeros(self.players)
        return values if luck.expect_roll(self.record, data_address(state), values) else None


def usual_estimator(referee: Referee) -> Estimator | None:
    """That of the game which a rulebook derives from, if it knows this table."""
    rules, compiled = referee.rules, twin_rules(referee.rules)
    if compiled is None or referee.players not in engine_of(compiled).players:
        return None
    kernels = engine_of(compiled).kernels
    same_aim = referee.aim == "win" or referee.players == 1
    known = same_aim and kernels.pack(rules, referee.start()) is not None
    return kernels.estimator if known else None


def usual_estimate(referee: Referee) -> Callable[[Any], Array | None]:
    """`estimate(state)`: each seat's result if the usual rules held from here on; None in a state
    that they do not have. A lone player keeps the points that the house rule has brought."""
    rules: Any = referee.rules
    compiled = twin_rules(rules)
    kernels, twin = engine_of(compiled).kernels, CompiledJudge(compiled, referee.players)

    def estimate(state: Any) -> Array | None:
        if (record := kernels.pack(rules, state)) is None:
            return None
        values = twin.values(record.tobytes())
        if referee.players == 1:
            usual = np.zeros_like(twin.buffers["ending"])
            kernels.outcome(packed(compiled), record, usual)
            values += rules.scores(state)[0] - usual[0, SCORE]
        return values

    return estimate
