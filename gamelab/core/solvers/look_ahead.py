"""Expectimax by a rulebook's own moves and rolls, within a budget of nodes."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..model.referee import Referee, blamed
from ..model.rolls import size_of
from ..native.kernels import CHANCE, OVER, SHARED, Array, kernel

TURN_ALLOWANCE = 10
"""The rest of the turn may take this many times the nodes, since most of its states are merged."""
TURN_LAYERS = 50
"""A turn that may go on for ever is followed so far."""
HASTE = 1e-10
"""What a move takes off a value, so that of equal moves the one that gets there sooner is best."""
MAX_SWEEPS = 2000


class _Graph:
    """The states that were reached, equal ones merged, with the edges of those looked into."""

    def __init__(self, referee: Referee, state: Any) -> None:
        self.referee = referee
        self.states, self.movers = [state], [referee.to_move(state)]
        self.parents = [0]
        self.number_of = {(type(state), state): 0}
        self.spans: dict[int, tuple[int, int]] = {}
        self.targets: list[int] = []
        self.chances: list[float] = []

    def follow(self, node: int, step: Callable[[Any, Any], Any], options: Iterable[Any]) -> None:
        state, known, targets = self.states[node], self.number_of, self.targets
        first = len(targets)
        try:
            for option in options:
                after = step(state, option)
                number = known.setdefault((type(after), after), len(known))
                if number == len(self.states):
                    self.states.append(after)
                    self.movers.append(self.referee.to_move(after))
                    self.parents.append(node)
                targets.append(number)
        except Exception as error:
            raise blamed(self.referee.rules, state, error) from error
        self.spans[node] = first, len(targets)

    def deepen(self, leaves: list[int], budget: float) -> bool:
        """Roll in some leaves, and try each move after that; or do nothing, if it is too much."""
        referee, states, movers = self.referee, self.states, self.movers
        rolls = {leaf: referee.chances(states[leaf]) for leaf in leaves if movers[leaf] == CHANCE}
        count, edges = len(states), len(self.targets)
        spent = edges + sum(map(size_of, rolls.values()))
        if spent > budget:
            return False
        for leaf, chances in rolls.items():
            weighted = dict(chances.items())
            self.follow(leaf, referee.rules.roll, weighted)
            total = sum(weighted.values())
            self.chances += [float(weight / total) for weight in weighted.values()]
        moves = {}
        for node in dict.fromkeys(leaves + self.targets[edges:]):
            if movers[node] >= 0 and node not in self.spans:
                moves[node] = referee.moves(states[node])
                spent += len(moves[node])
                if spent > budget:
                    del states[count:], movers[count:], self.targets[edges:], self.chances[edges:]
                    self.spans = {n: span for n, span in self.spans.items() if n not in rolls}
                    return False
        for node, options in moves.items():
            self.follow(node, referee.rules.play, options)
            self.chances += [0.0] * len(options)
        return True

    def leaves(self, nodes: Iterable[int]) -> list[int]:
        return [node for node in nodes if node not in self.spans]


def look_ahead(
    referee: Referee,
    state: Any,
    value: Callable[[list[Any]], Array],
    nodes: int,
    lasting: Callable[[Any], Any],
) -> Array:
    """What each move of a state is worth to its seat, if every seat plays for its own result.

    It goes a roll and a move deeper at a time, first to the end of the turn and then beyond it,
    while there are at most `nodes` rolls and moves. `value(states)` has a row for each leaf and a
    column for each seat. A turn ends when another seat acts or `lasting(state)` changes.
    """
    graph = _Graph(referee, state)
    seat, movers, now = graph.movers[0], graph.movers, lasting(state)
    graph.deepen([0], np.inf)
    in_turn = [True]

    def goes_on(node: int) -> bool:
        state, parent = graph.states[node], graph.parents[node]
        actor = referee.roller(state) if movers[node] == CHANCE else movers[node]
        return in_turn[parent] and actor in (seat, SHARED) and lasting(state) == now

    later: list[int] = []
    for layer in itertools.count() if nodes else ():
        new = range(len(in_turn), len(movers))
        for node in new:
            in_turn.append(layer < TURN_LAYERS and goes_on(node))
        going_on = [leaf for leaf in graph.leaves(new) if movers[leaf] != OVER]
        later += [leaf for leaf in going_on if not in_turn[leaf]]
        if leaves := [leaf for leaf in going_on if in_turn[leaf]]:
            budget = TURN_ALLOWANCE * nodes
        else:
            leaves, later, budget = graph.leaves(later), [], nodes
        if not leaves or not graph.deepen(leaves, budget):
            break
    leaves = graph.leaves(range(len(movers)))
    values = np.zeros((len(movers), referee.players))
    values[leaves] = value([graph.states[leaf] for leaf in leaves]) if leaves else 0
    if len(graph.spans) > 1:
        inner = np.array([(node, movers[node], *span) for node, span in graph.spans.items()])
        for_win = referee.aim == "win"
        values[inner[:, 0]] = 1 / referee.players if for_win else min(values.min(), 0) - 1
        back_up(values, inner, np.array(graph.targets), np.array(graph.chances), for_win)
    return values[graph.targets[: graph.spans[0][1]], seat]


@kernel
def back_up(values: Array, inner: Array, targets: Array, chances: Array, for_win: bool) -> None:
    """Value the inner nodes from the leaves. Merged states may form loops, so it goes on until
    nothing changes. They begin at the worth of going round for ever: a draw, or the worst score."""
    even = 1 / values.shape[1]
    for _ in range(MAX_SWEEPS):
        change = 0.0
        for row in range(len(inner) - 1, -1, -1):
            node, mover, first, end = inner[row, 0], inner[row, 1], inner[row, 2], inner[row, 3]
            best = first
            for edge in range(first, end if mover >= 0 else first):
                if values[targets[edge], mover] > values[targets[best], mover]:
                    best = edge
            for seat in range(values.shape[1]):
                new = values[targets[best], seat]
                new -= HASTE * (new - even if for_win else abs(new) + 1)
                if mover == CHANCE:
                    new = 0.0
                    for edge in range(first, end):
                        new += chances[edge] * values[targets[edge], seat]
                change = max(change, abs(new - values[node, seat]))
                values[node, seat] = new
        if change < HASTE / 100:
            return
