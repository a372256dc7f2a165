"""What a learner knows of a rulebook, and the values that it gives to states and moves."""

from __future__ import annotations

import functools
import math
import struct
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypedDict

import numpy as np

from ..model.referee import Referee, blamed
from ..model.rulebook import defines
from ..model.view import View
from ..native.kernels import OVER, Array
from . import network
from .estimators import usual_estimate, usual_estimator
from .inputs import Inputs, Slot, fields_in, state_fields
from .look_ahead import look_ahead
from .weights import Weights

WORLDS, QUICK_WORLDS = 16, 4
"""The samples of what is hidden over which it looks ahead; and those with no nodes."""
LEAST_CHANCE = 1e-4


class Notes(TypedDict, total=False):
    """What goes with a learner's weights."""

    players: int
    kinds: dict[str, Any]
    names: list[str]
    width: int
    """These three make its `Inputs`."""
    unit: float
    """The points that an output of 1 stands for."""
    prior: bool
    """Whether the network corrects an estimate, and not the scores so far."""
    lasting: list[str]
    """The fields of the state that change only for good, and so mark the end of a turn."""
    nodes: int
    error: float
    margin: float | None
    """By how much a move must beat the usual agent's to be played instead. None is never."""
    curve: list[dict[str, float]]


def prior_for(referee: Referee) -> Callable[[Any], Any] | None:
    """What is known beforehand: the rulebook's estimate, or its game's if that is quick."""
    if defines(referee.rules, "estimate"):
        return functools.partial(referee.per_seat, "estimate")
    estimator = usual_estimator(referee)
    return usual_estimate(referee) if estimator and estimator.quick else None


class Valuer:
    """Each seat's expected result in the states after a move. It belongs to one thread."""

    def __init__(self, referee: Referee, notes: Notes) -> None:
        self.referee = referee
        self.notes = notes
        self.for_win = referee.aim == "win"
        self.unit = 1.0 if self.for_win else notes["unit"]
        self.prior = prior_for(referee) if notes["prior"] else None
        self.has_features = defines(referee.rules, "features")
        self.starts = struct.Struct(f"{referee.players}f")
        self.inputs = Inputs(notes.get("kinds", {}), notes.get("names", []), notes.get("width", 0))
        self.layers: tuple[Array, ...] = ()

    def read(self, state: Any, mover: int) -> tuple[Sequence[float], list[Slot]]:
        """What each seat's output starts from, and all that the network is to see of a state."""
        referee, unit = self.referee, self.notes["unit"]
        scores = referee.so_far("scores", state)
        slots = [("mover", mover), ("type", type(state).__name__)]
        slots += fields_in("scores", tuple(scores))
        prior = self.prior(state) if self.prior else None
        if prior is None:
            starts = [score / unit for score in scores]
        else:
            starts = [
                math.log(max(each, LEAST_CHANCE)) if self.for_win else each / unit for each in prior
            ]
            slots += fields_in("prior", tuple(round(start, 1) for start in starts))
        if self.has_features:
            slots += fields_in("features", tuple(referee.features(state)))
        return starts, [*slots, ("state", state)]

    def rows_and_values(self, states: Sequence[Any]) -> tuple[Array, Array]:
        """The network's inputs and its outputs, a row for each state. Last states are exact."""
        referee, rows, ended = self.referee, [], {}
        for index, state in enumerate(states):
            if (mover := referee.to_move(state)) == OVER:
                ended[index] = referee.results(state)
                rows.append(bytes(self.starts.size) + self.inputs(()))
            else:
                starts, slots = self.read(state, mover)
                rows.append(self.starts.pack(*starts) + self.inputs(slots))
        inputs = np.frombuffer(bytearray().join(rows), np.float32).reshape(len(rows), -1)
        values = np.empty((len(rows), referee.players))
        network.forward(self.layers, inputs, self.for_win, values)
        for index, results in ended.items():
            values[index] = np.divide(results, self.unit)
        return inputs, values

    def __call__(self, states: Sequence[Any]) -> Array:
        """A row for each state, in the unit of the result."""
        return self.rows_and_values(states)[1] * self.unit

    def afters(self, state: Any, mover: int) -> list[Any]:
        """The states after each move; or this one, if no seat is to move."""
        if mover < 0:
            return [state]
        play, moves = self.referee.rules.play, self.referee.moves(state)
        try:
            return [play(state, move) for move in moves]
        except Exception as error:
            raise blamed(self.referee.rules, state, error) from error

    def of_any(self, state: Any) -> Array:
        """Each seat's value in any state. That before a move is that after the best one."""
        mover = self.referee.to_move(state)
        values = self(self.afters(state, mover))
        return values[values[:, max(mover, 0)].argmax()]

    def lasting(self, state: Any) -> Any:
        """What stays the same throughout a turn."""
        fields = state_fields(state)
        return self.referee.so_far("scores", state), [*map(fields.get, self.notes["lasting"])]

    def of_moves(self, view: View, nodes: int, rng: np.random.Generator) -> Array:
        """What each legal move is worth to its seat, on average over what it cannot see."""
        referee = self.referee
        count = 1 if not referee.engine.hides else WORLDS if nodes else QUICK_WORLDS
        worlds = [referee.redraw(view.state, view._seat, rng) for _ in range(count)]
        found = [look_ahead(referee, each, self, nodes // count, self.lasting) for each in worlds]
        return np.mean(found, axis=0)


def valuer_for(rules: Any, weights: Weights) -> Valuer:
    """This thread's valuer with some weights, which looks ahead by `rules`."""
    return _valuer(rules, weights, threading.get_ident())


@functools.lru_cache(maxsize=8)
def _valuer(rules: Any, weights: Weights, thread: int) -> Valuer:
    notes: Any = weights.notes
    valuer = Valuer(Referee(rules, notes["players"]), notes)
    valuer.layers = network.layers_in(weights.numbers, notes["players"])
    return valuer
