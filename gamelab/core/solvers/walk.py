"""Walking through all of a rulebook's states, into arrays."""

from __future__ import annotations

import contextlib
import gc
import random
from array import array
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from ..errors import AgentError, RulebookError
from ..model.engine import Move
from ..model.referee import Referee, blamed
from ..model.rolls import MAX_LISTED, size_of
from ..native.kernels import CHANCE, OVER
from .merging import Lookalikes, check_merge, merges, split, ways_on
from .numbering import Numbering
from .sizes import endless_growth, has_far_more
from .state_graph import StateGraph, Strategy, UnsolvableError, wander

EDGES_PER_STATE = 20
"""With the limit on states, this bounds the moves and rolls between them, and so the memory."""
SMALL = 200_000
"""The moves and rolls after which it is worth estimating how many states there are."""
CHECKED_STEPS = 5_000
BATCH = 96
"""So few states at a time that what they lead to stays in the processor's cache."""


@contextlib.contextmanager
def no_collection() -> Iterator[None]:
    """Millions of new tuples would have the garbage collector look through them again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _may_merge(referee: Referee, strategies: Sequence[Strategy | None]) -> bool:
    """Whether neither the rules nor a fixed strategy look at the points, in some sampled games."""
    rng = random.Random(0)
    for _, state, seat in wander(referee, CHECKED_STEPS, strategies):
        check_merge(referee, state, rng)
        if seat >= 0 and (strategy := strategies[seat]):
            moves, bare = referee.moves(state), referee.without_points(state)
            if len(moves) > 1 and strategy(state, seat, moves) != strategy(bare, seat, moves):
                return False
    return True


class _Walk:
    """Goes through the states breadth first. It calls the rulebook directly, for speed."""

    def __init__(self, referee: Referee, strategies: Sequence[Strategy | None], most: int) -> None:
        self.referee = referee
        self.strategies = strategies
        self.most = most
        self.free = {seat for seat, own in enumerate(strategies) if not own and len(strategies) < 3}
        """The seats whose moves are taken as they come."""
        self.merged = merges(referee) and _may_merge(referee, strategies)
        self.numbering = Numbering(Lookalikes(referee))
        self.numbering(
            [referee.without_points(referee.start()) if self.merged else referee.start()]
        )
        self.states = self.numbering.states
        self.movers = array("b")
        self.firsts = array("i", [0])
        self.targets = array("i")
        self.offsets = array("i")
        self.numbers = array("d")
        self.offset_of: dict[tuple[float, ...], int] = {}
        self.gains = {(0.0,) * referee.players: 0}
        self.gain_of = array("i")
        self.chances: Any = object()  # the latest, which the next state of chance often has too
        self.chances_offset = 0

    def refuse(self, why: str) -> UnsolvableError:
        return UnsolvableError(
            f"{self.referee.rules} is too large to solve: {why}. Make it smaller by a rule, keep "
            "history out of the state, take a running total out with without_points, or raise "
            "max_states. gamelab.train and gamelab.Search take games of any size"
        )

    def offset(self, numbers: tuple[float, ...]) -> int:
        """Where some numbers are kept. States share equal ones."""
        if numbers not in self.offset_of:
            self.offset_of[numbers] = len(self.numbers)
            self.numbers.extend(numbers)
        return self.offset_of[numbers]

    def listed(self, options: Any) -> Any:
        if size_of(options) > MAX_LISTED:
            raise self.refuse(f"one roll has more than {MAX_LISTED:,} outcomes")
        return options

    def take_chances(self, state: Hashable) -> None:
        self.chances = dict(self.listed(self.referee.chances(state)))
        total = sum(self.chances.values())
        self.chances_offset = self.offset(tuple(float(w / total) for w in self.chances.values()))

    def choices(self, state: Hashable) -> tuple[int, Sequence[Move], int]:
        """Who chooses, among which moves; a fixed strategy leaves the choice to chance."""
        referee = self.referee
        seat = referee.to_move(state)
        moves: Sequence[Move] = referee.moves(state)
        if len(moves) > 1 and (strategy := self.strategies[seat]):
            moves = strategy(state, seat, moves)
            return CHANCE, moves, self.offset((1 / len(moves),) * len(moves))
        if len(moves) > 1 and referee.players > 2:
            raise UnsolvableError(
                f"with {referee.players} players who have choices, no play is best whatever the "
                "others do: solve it for 2, or play it with gamelab.train or gamelab.Search"
            )
        return seat, moves, 0

    def after(self, state: Hashable) -> Iterator[Hashable]:
        """The states that one leads to, with each answer checked."""
        mover, options, step = ways_on(self.referee, state)
        for option in self.choices(state)[1] if mover >= 0 else self.listed(options):
            found = step(state, option)
            yield self.referee.without_points(found) if self.merged else found

    def expand(self, batch: list[Hashable]) -> list[Hashable]:
        """Note the edges of some states, and return where they lead."""
        rules, edges = self.referee.rules, len(self.targets)
        to_move, roll, play = rules.to_move, rules.roll, rules.play
        movers, offsets, firsts, free = [], [], [], self.free
        reached: list[Hashable] = []
        step: Any
        options: Any
        for state in batch:
            try:
                mover = to_move(state)
                if mover == CHANCE:
                    if rules.chances(state) != self.chances:
                        self.take_chances(state)
                    step, options, offset = roll, self.chances, self.chances_offset
                elif mover is None:
                    mover, options = OVER, ()
                    offset = self.offset(tuple(self.referee.results(state)))
                else:
                    step, offset = play, 0
                    options = rules.moves(state) if type(mover) is int and mover in free else None
                    if type(options) not in (list, tuple, range) or not options:
                        mover, options, offset = self.choices(state)
                for option in options:
                    reached.append(step(state, option))
            except (RulebookError, UnsolvableError, AgentError):
                raise
            except MemoryError:
                raise self.refuse(f"memory ran out after {len(self.states):,} states") from None
            except Exception as error:
                raise blamed(rules, state, error) from error
            movers.append(mover)
            offsets.append(offset)
            firsts.append(edges + len(reached))
        self.movers.fromlist(movers)
        self.offsets.fromlist(offsets)
        self.firsts.fromlist(firsts)
        return reached

    def number(self, reached: list[Hashable]) -> None:
        """Give each edge its target, and the new states among them their numbers."""
        if self.merged:
            for place, state in enumerate(reached):
                reached[place], points = split(self.referee, state)
                self.gain_of.append(self.gains.setdefault(points, len(self.gains)))
        self.targets.frombytes(self.numbering(reached).tobytes())

    def check_size(self, edges_before: int) -> None:
        if len(self.states) > self.most:
            raise self.refuse(f"it has more than {self.most:,} states")
        if len(self.targets) > max(EDGES_PER_STATE * self.most, SMALL):
            raise self.refuse(f"it has more than {EDGES_PER_STATE * self.most:,} moves and rolls")
        unsure = edges_before <= SMALL < len(self.targets) and not any(self.strategies)
        if unsure and has_far_more(self.referee, self.merged, self.most):
            raise self.refuse(f"random games show that it has far more than {self.most:,} states")

    def graph(self) -> StateGraph:
        clash = None
        try:
            self.numbering.lookalikes.check()
        except RulebookError as error:
            clash = error
        parts = self.movers, self.firsts, self.targets, self.offsets, self.numbers, self.gain_of
        movers, firsts, targets, offsets, numbers, rows = (
            np.frombuffer(p, p.typecode) for p in parts
        )
        gains = np.array(list(self.gains)), rows if self.merged else np.zeros(len(targets), np.intc)
        return StateGraph(
            self.states, movers, firsts, targets, offsets, numbers, *gains, self.merged, clash
        )


def walk(
    referee: Referee,
    strategies: Sequence[Strategy | None],
    most: int,
    advance: Callable[[int], object],
) -> StateGraph:
    """Every state that can be reached, if there are at most `most`. `advance` gets their count."""
    found = _Walk(referee, strategies, most)
    with no_collection():
        with contextlib.suppress(RulebookError):  # the walk reports it, if it gets that far
            if why := endless_growth(found.states[0], found.after):
                raise found.refuse(why)
        while (done := len(found.movers)) < len(found.states):
            edges = len(found.targets)
            size = max(1, min(BATCH, 64 * BATCH * done // max(edges, 1)))  # fewer with many dice
            reached = found.expand(batch := found.states[done : done + size])
            try:
                found.number(reached)
            except (TypeError, RulebookError):
                for state in batch:  # the referee says which answer was wrong
                    list(found.after(state))
                raise
            found.check_size(edges)
            advance(len(batch))
        return found.graph()
