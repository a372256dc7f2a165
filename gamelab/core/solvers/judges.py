"""What each seat's result is expected to be in a position, from whatever the game supplies."""

from __future__ import annotations

import functools
import itertools
import random
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..model.agents import PreparedAgent
from ..model.engine import Estimator
from ..model.game import Game
from ..model.referee import Referee
from ..model.rolls import Shuffle, draw, size_of
from ..model.rulebook import Rulebook, defines
from ..model.rules import BaseRules, engine_of, packed, twin_rules
from ..native import luck
from ..native.kernels import COUNTS, OVER, Array, new_record
from ..native.pointers import VALUES, WEIGHTS, address_of, data_address, rule_addresses
from .rulebook_engine import is_solved
from .solve import known_solution
from .state_graph import random_game

TRIED_OUTCOMES = 64
"""A rulebook's roll with more outcomes than this is compared with a sample of them."""
SAMPLED_OUTCOMES = 12
PLAYOUT_STEPS = 1_500_000
"""About the most rolls and moves that the play-outs for one post-mortem make."""
FEWEST_PLAYOUTS, MOST_PLAYOUTS = 4, 400


class Judge:
    """Values positions, given as a game's snapshots. It belongs to the thread that made it."""

    source: str | None
    """Where its estimates come from; None if its values are exact."""
    luck: str = Estimator.luck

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


class RulebookJudge(Judge):
    """A rulebook's positions, valued by `estimate(state)` until the game is over."""

    def __init__(
        self, referee: Referee, estimate: Callable[[Any], Any], source: str | None
    ) -> None:
        self.referee = referee
        self.estimate = functools.lru_cache(maxsize=4 * TRIED_OUTCOMES)(estimate)
        self.source = source

    def _of_state(self, state: Any) -> Array:
        over = self.referee.to_move(state) == OVER
        return np.array(self.referee.results(state) if over else self.estimate(state))

    def values(self, position: Any) -> Array:
        return self._of_state(position.state)

    def expected(self, position: Any, rng: random.Random) -> Array | None:
        state = position.state
        if self.source is None:  # an exact value is its own mean
            return self._of_state(state)
        chances = self.referee.chances(state)
        if size_of(chances) <= TRIED_OUTCOMES:
            weighted = list(chances.items())
        elif isinstance(chances, Shuffle):
            return None
        else:
            weighted = [(draw(chances, rng.getrandbits(64)), 1) for _ in range(SAMPLED_OUTCOMES)]
        values = [self._of_state(self.referee.roll(state, outcome)) for outcome, _ in weighted]
        return np.average(values, axis=0, weights=[float(weight) for _, weight in weighted])


def _unjudged(referee: Referee, state: Any) -> list[float]:
    """For want of an estimate: even chances, or a lone player's score so far."""
    players = referee.players
    return referee.results(state) if players == 1 else [1 / players] * players


def _by_twin(referee: Referee) -> RulebookJudge | None:
    """The compiled game's estimator, if it knows this table."""
    rules: Any = referee.rules
    compiled = twin_rules(rules)
    kernels = compiled and engine_of(compiled).kernels
    if not kernels or not kernels.estimator or kernels.pack(rules, referee.start()) is None:
        return None
    if referee.players < engine_of(compiled).players.start:  # it knows chances, and not scores
        return RulebookJudge(referee, referee.results, "the score so far, which is rough")
    twin = CompiledJudge(compiled, referee.players)

    def estimate(state: Any) -> Any:
        record = kernels.pack(rules, state)
        return _unjudged(referee, state) if record is None else twin.values(record.tobytes())

    judge = RulebookJudge(referee, estimate, twin.source)
    judge.luck = twin.luck
    return judge


def judge_for(rules: Any, players: int, start: Any = None) -> Judge | None:
    """The best judge that a game supplies, if any. `start` is the position to go on from."""
    if engine_of(rules).kernels:
        return CompiledJudge(rules, players) if engine_of(rules).kernels.estimator else None
    referee = Referee(rules, players)
    if is_solved(rules, players, referee.start() if start is None else start.state):
        return RulebookJudge(referee, known_solution(rules, players).values, None)
    if defines(rules, "estimate"):
        own = functools.partial(referee.per_seat, "estimate")
        return RulebookJudge(referee, own, f"{type(rules).__name__}.estimate")
    return _by_twin(referee)


def judge_by_playouts(rules: Rulebook, players: int, steps: int) -> Judge:
    """The last resort: random games from each position, fewer the more `steps` there are."""
    referee, rng = Referee(rules, players), random.Random(0)

    def games(state: Any) -> Iterator[tuple[Any, int]]:
        return itertools.islice(random_game(referee, rng, state), referee.engine.move_limit)

    def result(state: Any) -> Any:
        *_, (last, mover) = games(state)
        return referee.results(last) if mover == OVER else _unjudged(referee, last)

    length = sum(1 for _ in games(None))
    count = min(max(PLAYOUT_STEPS // (2 * length * max(steps, 1)), FEWEST_PLAYOUTS), MOST_PLAYOUTS)
    return RulebookJudge(
        referee,
        lambda state: np.mean([result(state) for _ in range(count)], axis=0),
        f"{count} random games from each position, which is rough",
    )


def luck_by_step(game: Game, judge: Judge, first: int = 0, values: Array | None = None) -> Array:
    """Each seat's luck at each step from `first` on: a row per step, zero for a move.

    Its mean is zero, however poor the judge is. Whoever has the `values` of all positions gives
    them, since play-outs would not give the same ones again.
    """
    positions, luck = game._positions, np.zeros((len(game.history), game.players))
    rng = random.Random(zlib.crc32(" ".join(map(str, game.history)).encode(errors="replace")))
    for index, step in enumerate(game.history):
        if step.dice is None or index < first or index in game.unknown:
            continue
        if (expected := judge.expected(positions[index], rng)) is not None:
            after = judge.values(positions[index + 1]) if values is None else values[index + 1]
            luck[index] = after - expected
    return luck
