"""A game with hidden information as flat arrays, in Koller, Megiddo and von Stengel's form.

A view is what a seat sees when it has a choice. A sequence is a view with one of its moves, and
stands for all the seat's choices up to there; sequence 0 is that of a seat which has made none.
"""

from __future__ import annotations

import collections
import dataclasses
import math
from collections.abc import Callable, Hashable
from typing import NoReturn

import numpy as np

from ..model.engine import Move
from ..model.referee import Referee, shown
from ..native.kernels import CHANCE, OVER
from .cfr import Form
from .state_graph import StateGraph, UnsolvableError
from .value_iteration import components

MAX_REDEALS = 100_000

Past = tuple[tuple[int, int], tuple[int, int]]
"""Each seat's sequence, and a number for all that it has seen since."""
Belief = dict[tuple[int, int], float]
"""The chance of each state with each sequence of the other seat's."""


@dataclasses.dataclass
class Choice:
    """A view, as it was first met."""

    number: int
    state: Hashable
    moves: list[Move]
    parent: int
    """The seat's sequence before it."""
    first: int
    """The sequence of its first move."""

    @property
    def sequences(self) -> slice:
        """Those of its moves."""
        return slice(self.first, self.first + len(self.moves))


class Unfolding:
    """Follows every way to each state, with the chance that the dice give it."""

    def __init__(self, referee: Referee, graph: StateGraph) -> None:
        self.referee = referee
        self.graph = graph
        self.choices: dict[tuple[int, Hashable], Choice] = {}
        """By seat and view, each after those that lead to it."""
        self.sequences = 1
        self.first_of = np.zeros(len(graph.states), np.int32)
        """The first sequence of each state's view; 0 where there is no choice."""
        self.ways: dict[int, dict[Past, float]] = {0: {((0, 0), (0, 0)): 1.0}}
        self.memories: dict[tuple[int, Hashable], int] = {}
        self.latest: list[Hashable] = [None]
        self.beliefs: dict[tuple[int, int], Belief] = {}
        """By view and memory."""
        self.ends: dict[tuple[int, int], list[float]] = collections.defaultdict(lambda: [0.0, 0.0])

    def refuse(self, seat: int, one: Hashable, other: Hashable) -> NoReturn:
        where = f"the states {shown(one)} and {shown(other)} alike"
        raise UnsolvableError(
            f"{type(self.referee.rules).__name__}.visible lets seat {seat} forget what it knew: it "
            f"sees {where if one != other else f'the state {shown(one)} alike on two ways there'}, "
            "although it saw or did something else before. Keep that in the state and in its view, "
            "or play the game with gamelab.train"
        )

    def remember(self, memory: int, view: Hashable) -> int:
        if view != self.latest[memory]:
            memory = self.memories.setdefault((memory, view), len(self.latest))
            if memory == len(self.latest):
                self.latest.append(view)
        return memory

    def choice_in(self, number: int, seat: int, view: Hashable, parents: set[int]) -> Choice:
        state = self.graph.states[number]
        new = Choice(number, state, self.referee.moves(state), min(parents), self.sequences)
        choice = self.choices.setdefault((seat, view), new)
        self.sequences += len(new.moves) * (choice is new)
        if choice.moves != new.moves:
            self.referee.refuse("moves", state, "depends on what the seat to move cannot see")
        if parents != {choice.parent}:
            self.refuse(seat, choice.state, state)
        self.first_of[number] = choice.first
        return choice

    def pass_on(self, number: int, in_loop: bool) -> None:
        """Carry the ways to a state on to the next states."""
        graph, ways = self.graph, self.ways.pop(number, {})
        mover, offset = graph.movers.item(number), graph.offsets.item(number)
        if mover == OVER:
            for (sequences, _), chance in ways.items():
                self.ends[sequences][0] += chance
                self.ends[sequences][1] += chance * graph.numbers.item(offset)
        if mover == OVER or not ways:
            return
        targets = graph.targets[graph.edges(number)].tolist()
        weights = graph.numbers[offset:][: len(targets)].tolist() if mover == CHANCE else None
        seats = 0, self.referee.players - 1
        views = [self.referee.visible(graph.states[number], seat) for seat in seats]
        choice = None
        if mover >= 0 and len(targets) > 1:
            choice = self.choice_in(number, mover, views[mover], {own[mover] for own, _ in ways})
        for (sequences, memories), chance in ways.items():
            own = list(sequences)
            seen = list(memories if in_loop else map(self.remember, memories, views))
            if choice:
                belief = self.beliefs.setdefault(
                    (choice.first, seen[mover]), collections.defaultdict(float)
                )
                belief[number, own[1 - mover]] += chance
                seen[mover] = 0
            for place, target in enumerate(targets):
                if choice:
                    own[mover] = choice.first + place
                later, past = (
                    self.ways.setdefault(target, {}),
                    ((own[0], own[1]), (seen[0], seen[1])),
                )
                later[past] = later.get(past, 0.0) + chance * (weights[place] if weights else 1.0)

    def check_beliefs(self) -> None:
        """Refuse a view in which a seat would know more if it remembered what it has seen."""
        usual: dict[int, Belief] = {}
        for (first, _), belief in self.beliefs.items():
            if (other := usual.setdefault(first, belief)) is not belief:
                totals = sum(belief.values()), sum(other.values())
                for key in belief | other:
                    if not math.isclose(belief[key] / totals[0], other[key] / totals[1]):
                        numbers = (
                            key[0],
                            next((n for n, _ in belief | other if n != key[0]), key[0]),
                        )
                        states = (self.graph.states[number] for number in numbers)
                        self.refuse(self.graph.movers.item(key[0]), *states)

    def form(self, most: int, advance: Callable[[int], object]) -> Form:
        """Unfold the whole game, if no more than `most` ways are open at a time."""
        graph, loop = self.graph, []
        order, is_last = components(graph.firsts, graph.targets)
        for number, closes in zip(order[::-1].tolist(), np.roll(is_last, 1)[::-1], strict=True):
            loop.append(number)
            if closes:
                self.go_round(loop)
                advance(len(loop))
                loop = []
            if len(self.memories) + len(self.ends) > 2 * most:
                raise UnsolvableError(
                    f"{self.referee.rules} is too large to solve: it can be played in more than "
                    f"{most:,} ways. gamelab.train takes games of any size"
                )
        self.check_beliefs()
        return Form(
            np.array([seat for seat, _ in self.choices], np.int32),
            np.array([choice.parent for choice in self.choices.values()], np.int32),
            np.array([*(c.first for c in self.choices.values()), self.sequences], np.int32),
            np.array(list(self.ends), np.int32).T.copy(),
            *np.array(list(self.ends.values())).T.copy(),
        )

    def go_round(self, loop: list[int]) -> None:
        """Pass through states that may come again, as after a new deal, until nothing is left."""
        came = 0.0
        for _ in range(MAX_REDEALS):
            left = sum(sum(self.ways[number].values()) for number in loop if number in self.ways)
            if left <= 1e-16 * (came := came or left):
                return
            for number in loop:
                self.pass_on(number, len(loop) > 1)
        state = shown(self.graph.states[loop[0]])
        raise UnsolvableError(f"{self.referee.rules} ends too slowly to be solved from {state}")
