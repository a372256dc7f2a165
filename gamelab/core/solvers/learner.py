"""Learning any rulebook by self-play, from its rules alone.

Budgets are in units of effort, which are counted and not timed, so that one seed gives one agent.
A unit is about a microsecond on the computer of the benchmarks.
"""

from __future__ import annotations

import itertools
import math
import random
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..model.referee import Referee
from ..model.rolls import draw, size_of
from ..native.kernels import CHANCE, OVER, Array
from . import network
from .inputs import fitted_inputs, state_fields
from .state_graph import wander
from .training import STEPS_A_POSITION, Examples, Replay, TDLambda
from .valuer import Notes, Valuer
from .weights import Weights

# All set by hand.
ROUNDS, BATCH, FEWEST_STEPS = 200, 128, 8
RATES, PRIOR_RATES = (0.002, 0.00005), (0.0005, 0.00003)
"""The first learning rate and the last; smaller where an estimate knows most of the game."""
WEIGHT_DECAY, PRIOR_DECAY = 1e-4, 2e-3
"""The second keeps an estimate as it is unless it is clearly off: few games mostly teach noise."""
SURVEYED_GAMES, SURVEYED_STEPS, SURVEYED_POSITIONS = 80, 8_000, 3_000
MAX_POSITIONS = 3_000
"""After these a game is broken off."""
AVERAGED_OUTCOMES = 12
"""A roll with no more outcomes than this is tried in every way, which takes its luck out."""
EXPLORATIONS = 2
"""The random moves in a game, on average, but no more than one in five."""
GAME_EFFORT, MOVE_EFFORTS = 2_000_000, (20_000, 200_000)
"""What a seat may spend on looking beyond its turns; and the least and the most for one move."""
ERROR_EFFORT, ERROR_OUTCOMES = 1_000_000, 36


def _lines_run(work: Callable[[], object]) -> int:
    """The lines of Python in some work once its caches are full: a cost that needs no clock."""
    count, earlier = itertools.count(), sys.gettrace()

    def trace(*_: Any) -> Any:
        next(count)
        return trace

    work()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(earlier)
    return next(count)


def _lasting_fields(games: list[list[Any]]) -> list[str]:
    """The fields that in no game came back to a value which they had left."""
    lasting: dict[str, bool] = {}
    for game in games:
        states = [state_fields(state) for state, _ in game]
        for path in dict.fromkeys(itertools.chain(*states)):
            spells = [value for value, _ in itertools.groupby(each.get(path) for each in states)]
            lasting[path] = lasting.get(path, True) and len(set(spells)) == len(spells)
    return [path for path in lasting if lasting[path]]


class Learner:
    """A network in training. Random games tell it first what the states and scores are like."""

    def __init__(self, referee: Referee, seed: int, prior: bool) -> None:
        self.referee, self.seed, self.rng = referee, seed, random.Random(seed)
        self.games = self.spent = 0
        survey = itertools.groupby(wander(referee, SURVEYED_STEPS), key=lambda step: step[0])
        games = [
            [step[1:] for step in game] for _, game in itertools.islice(survey, SURVEYED_GAMES)
        ]
        first = referee.so_far("scores", games[0][0][0])
        gains = np.subtract([referee.so_far("scores", game[-1][0]) for game in games], first)
        unit = max(gains.std(), np.abs(gains).mean() / 4) or 1.0
        self.notes = Notes(players=referee.players, unit=float(unit), prior=prior, margin=0.0)
        self.notes |= {"lasting": _lasting_fields(games), "curve": []}
        self.valuer = valuer = Valuer(referee, self.notes)
        steps = [step for game in games for step in game if step[1] != OVER] or games[0]
        seen = [valuer.read(*step)[1] for step in steps[:SURVEYED_POSITIONS]]
        valuer.inputs, shares = fitted_inputs(seen)
        self.notes |= {"kinds": valuer.inputs.kinds, "width": valuer.inputs.width}
        self.use(self._first_weights(shares))

        self.longest = max(map(len, games))
        self.has_chance = any(mover == CHANCE for _, mover in steps)
        choosing = [step for step in steps if step[1] >= 0] or steps
        self.moves_a_game = len(choosing) / len(games)
        self.pace, self.branching = self._pace(choosing[:: len(choosing) // 40 + 1])
        one_move = np.clip(GAME_EFFORT * referee.players / self.moves_a_game, *MOVE_EFFORTS)
        self.notes["nodes"] = math.ceil(one_move / self.pace)

    def _first_weights(self, shares: list[float]) -> Array:
        """An input that is seldom on begins near zero, or its noise would never be trained away."""
        players, rng = self.referee.players, np.random.default_rng(self.seed)
        weights = np.zeros(network.weight_count(self.valuer.inputs.room, players), np.float32)
        first, middle, last = network.layers_in(weights, players)
        spread = np.sqrt(np.divide(shares, 2 * sum(shares)))
        first[: len(shares)] = spread[:, None] * rng.normal(size=(len(shares), network.FIRST))
        middle[:] = rng.normal(0, network.FIRST**-0.5, middle.shape)
        last[:] = rng.normal(0, 1e-4, last.shape)
        return weights

    def _pace(self, steps: list[Any]) -> tuple[float, float]:
        """The effort of trying one move and valuing it, roughly; and the moves in a position."""
        valuer, referee = self.valuer, self.referee
        counts = [len(valuer.afters(*step)) for step in steps]
        making = _lines_run(lambda: [valuer.afters(*step) for step in steps]) / sum(counts)
        reading = _lines_run(lambda: [valuer.read(s, referee.to_move(s)) for s, _ in steps])
        effort = 0.085 * (making + reading / len(steps)) + 0.05 * valuer.inputs.width
        effort += 60 * bool(valuer.prior)
        return 1.25 ** round(math.log(effort, 1.25)), sum(counts) / len(counts)

    def use(self, weights: Array) -> None:
        """Value states by these weights, also as they change."""
        self.weights = weights
        self.valuer.layers = network.layers_in(weights, self.referee.players)

    def _outcomes(self, state: Any, most: int, drawn: int) -> tuple[list[Any], Array]:
        """The states after the roll that is due and their chances: all, or some that are drawn."""
        referee = self.referee
        if referee.to_move(state) != CHANCE:
            return [state], np.ones(1)
        chances = referee.chances(state)
        if size_of(chances) <= most:
            outcomes, weights = list(chances), np.array(list(chances.values()), float)
        else:
            outcomes = [draw(chances, self.rng.getrandbits(64)) for _ in range(drawn)]
            weights = np.ones(drawn)
        return [referee.roll(state, outcome) for outcome in outcomes], weights / weights.sum()

    def _positions(self, most: int, drawn: int) -> Iterator[tuple[Array, Array, Array]]:
        """A game: each position's inputs, its value, and the mean value after the next move."""
        referee, valuer, rng = self.referee, self.valuer, self.rng
        state = referee.start()
        (row,), (value,) = valuer.rows_and_values([state])
        for _ in range(MAX_POSITIONS):
            if referee.to_move(state) == OVER:
                return
            rolled, chances = self._outcomes(state, most, drawn)
            afters: list[Any] = []
            choices = []
            for each in rolled:
                mover, first = referee.to_move(each), len(afters)
                afters += valuer.afters(each, mover)
                choices.append((first, len(afters), max(mover, 0)))
            rows, values = valuer.rows_and_values(afters)
            self.spent += int(self.pace * len(afters)) + 40
            best = [first + values[first:end, seat].argmax() for first, end, seat in choices]
            yield row, value, (chances[:, None] * values[best]).sum(axis=0)
            (fell,) = rng.choices(range(len(rolled)), chances.tolist())
            explores = rng.random() < min(EXPLORATIONS / self.moves_a_game, 0.2)
            chosen = rng.randrange(*choices[fell][:2]) if explores else best[fell]
            state, row, value = afters[chosen], rows[chosen].copy(), values[chosen]

    def _gradient(self, weights: Array, batch: list[Examples]) -> Array:
        gradient, valuer = np.zeros_like(weights), self.valuer
        slopes = network.layers_in(gradient, self.referee.players)
        network.backward(valuer.layers, batch[0].inputs, valuer.for_win, batch[0].targets, slopes)
        return gradient

    def train(self, games: int | None, effort: float, on_round: Callable[[int], object]) -> None:
        """Learn by TD(λ) from so many games, or else from as many as the `effort` allows."""
        per_position = STEPS_A_POSITION * (600 + 0.4 * self.valuer.inputs.room)

        def play_round(weights: Array, number: int) -> Iterator[Examples]:
            self.use(weights)
            on_round(number)
            while (self.games / games if games else self.spent / effort) < (number + 1) / ROUNDS:
                positions = list(self._positions(AVERAGED_OUTCOMES, 1))
                self.games += 1
                self.spent += int(per_position * len(positions)) + 100
                if positions:
                    yield Examples(*map(np.array, zip(*positions, strict=True)))

        # The longer a game, the further back a result must be traced.
        trace_decay = 1 - 1.5 / max(math.sqrt(self.moves_a_game), 3)
        decay = PRIOR_DECAY if self.valuer.prior else WEIGHT_DECAY
        td_lambda = TDLambda(self._gradient, trace_decay, square_decay=0.999, weight_decay=decay)
        replay = Replay({self.referee.players: BATCH}, np.random.default_rng(self.seed))
        replay.fewest_steps = 1 if self.valuer.prior else FEWEST_STEPS
        rates = np.geomspace(*(PRIOR_RATES if self.valuer.prior else RATES), ROUNDS)
        td_lambda.train(self.weights, play_round, rates, replay)

    def measure_error(self) -> None:
        """Note how far a value typically lies from the mean of those one roll and move later."""
        gaps, until = [0.0], self.spent + ERROR_EFFORT
        while self.spent < until:
            self.spent += 100
            for _, value, later in self._positions(ERROR_OUTCOMES, ERROR_OUTCOMES // 2):
                gaps.append(np.abs(value - later).max())
                if self.spent > 2 * ERROR_EFFORT + until:
                    break
        self.notes["error"] = float(np.sqrt(np.mean(np.square(gaps)))) * self.valuer.unit

    def knowledge(self) -> Weights:
        """A copy of what it has learned so far."""
        names = list(self.valuer.inputs.rows)
        numbers = self.weights[: network.weight_count(len(names), self.referee.players)].copy()
        notes = {**self.notes, "names": names}
        return Weights(self.referee.rules, numbers, self.games, self.seed, notes)
