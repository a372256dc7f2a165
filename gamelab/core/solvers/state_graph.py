"""A rulebook's states: sampled by random games, or all walked into arrays."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import gc
import itertools
import random
from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..errors import AgentError, RulebookError
from ..model.referee import Referee, blamed
from ..model.rolls import MAX_LISTED, draw, size_of
from ..native.kernels import CHANCE, OVER, Array


def random_game(
    referee: Referee, rng: random.Random, state: Any = None
) -> Iterator[tuple[Any, int]]:
    """Each state of a random game from `state` or the start, and who is to move. It may not end."""
    state = referee.start() if state is None else state
    while True:
        seat = referee.to_move(state)
        yield state, seat
        if seat == OVER:
            return
        if seat == CHANCE:
            state = referee.roll(state, draw(referee.chances(state), rng.getrandbits(64)))
        else:
            moves = referee.moves(state)
            state = referee.play(state, moves[int(rng.random() * len(moves))])


def wander(referee: Referee, steps: int) -> Iterator[tuple[int, Any, int]]:
    """The first `steps` states of the same random games each time: game, state, who is to move."""
    rng = random.Random(0)
    states = (
        (game, *position)
        for game in itertools.count()
        for position in itertools.islice(random_game(referee, rng), steps // 4)
    )
    return itertools.islice(states, steps)


EDGES_PER_STATE = 20
"""With the limit on states, this bounds the moves and rolls between them, and so the memory."""
SMALL = 200_000
"""The moves and rolls after which it is worth estimating how many states there are."""
SAMPLED_STEPS = 60_000
STAGES = (0, 1 / 3), (1 / 3, 2 / 3), (2 / 3, 1), (1 / 3, 1)
BATCH = 1024

Strategy = Callable[[Any, int, Sequence[Any]], Sequence[Any]]
"""`strategy(state, seat, moves)`: the moves that a fixed strategy plays, each as often."""


class UnsolvableError(ValueError):
    """A game is too large, or of the wrong kind, to be solved exactly."""


@dataclasses.dataclass
class StateGraph:
    """Numbered states, of which 0 is the first, and the moves and rolls that lead on from each."""

    states: list[Any]
    movers: Array
    """Who chooses in each state: a seat, CHANCE or OVER."""
    firsts: Array
    """State n has the edges from `firsts[n]` up to `firsts[n + 1]`, in the moves' order."""
    targets: Array
    """The state that each edge leads to."""
    offsets: Array
    """Where a state's numbers begin in `numbers`."""
    numbers: Array
    """Each edge's probability, for a state of chance; each seat's result, for a last state."""


def estimate_states(referee: Referee) -> float:
    """Roughly the fewest states that a game can have, from how seldom random games meet.

    This is Chao's lower bound on the number of species, with games as the samples. Games begin
    alike, and often end alike, so it is taken for several stages of them, and the largest counts.
    """
    games = collections.defaultdict(list)
    for game, state, _ in wander(referee, SAMPLED_STEPS):
        games[game].append(state)
    bounds = []
    for start, end in STAGES:
        parts = (game[int(start * len(game)) : int(end * len(game))] for game in games.values())
        seen = collections.Counter(state for part in parts for state in set(part))
        times = collections.Counter(seen.values())
        bounds.append(len(seen) + times[1] * (times[1] - 1) / (2 * (times[2] + 1)))
    return max(bounds)


@contextlib.contextmanager
def _no_collection() -> Iterator[None]:
    """Millions of new tuples would have the garbage collector look through them again and again."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class _Walk:
    """Goes through the states breadth first. It calls the rulebook directly, for speed."""

    def __init__(self, referee: Referee, strategies: Sequence[Strategy | None], most: int) -> None:
        self.referee = referee
        self.strategies = strategies
        self.most = most
        self.states = [referee.start()]
        self.number_of = {self.states[0]: 0}
        self.movers = array("b")
        self.firsts = array("i", [0])
        self.targets = array("i")
        self.offsets = array("i")
        self.numbers = array("d")
        self.offset_of: dict[tuple[float, ...], int] = {}
        self.chances: Any = object()  # the latest, which the next state of chance often has too
        self.chances_offset = 0

    def refuse(self, why: str) -> UnsolvableError:
        return UnsolvableError(
            f"{self.referee.rules} is too large to solve: {why}. Make it smaller by a rule, "
            "raise max_states, or play it with gamelab.Search, which takes games of any size"
        )

    def offset(self, numbers: tuple[float, ...]) -> int:
        """Where some numbers are kept. States share equal ones."""
        if numbers not in self.offset_of:
            self.offset_of[numbers] = len(self.numbers)
            self.numbers.extend(numbers)
        return self.offset_of[numbers]

    def take_chances(self, state: Any) -> None:
        chances = self.referee.chances(state)
        if size_of(chances) > MAX_LISTED:
            raise self.refuse(f"one roll has more than {MAX_LISTED:,} outcomes")
        total = sum(chances.values())
        self.chances = dict(chances)
        self.chances_offset = self.offset(tuple(float(w / total) for w in chances.values()))

    def choices(self, state: Any, seat: int) -> tuple[int, Sequence[Any], int]:
        """Who chooses, among which moves; a fixed strategy leaves the choice to chance."""
        referee = self.referee
        if type(seat) is not int or not 0 <= seat < referee.players:
            seat = referee.to_move(state)
        moves = referee.rules.moves(state)
        if type(moves) not in (list, tuple) or not moves:
            moves = referee.moves(state)
        if len(moves) > 1 and (strategy := self.strategies[seat]):
            moves = strategy(state, seat, moves)
            return CHANCE, moves, self.offset((1 / len(moves),) * len(moves))
        if len(moves) > 1 and referee.players > 2:
            raise UnsolvableError(
                f"with {referee.players} players who have choices, no play is best whatever the "
                "others do: solve it for 2, or play it with gamelab.Search"
            )
        return seat, moves, 0

    def expand(self, batch: list[Any]) -> None:
        """Note the edges of some states, and number the new states that they lead to."""
        rules, states, known = self.referee.rules, self.states, self.number_of
        add_target, to_move, roll, play = self.targets.append, rules.to_move, rules.roll, rules.play
        step: Any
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
                    step = play
                    mover, options, offset = self.choices(state, mover)
                for option in options:
                    after = step(state, option)
                    try:
                        number = known.get(after)
                    except TypeError:
                        after = number = None
                    if number is None:
                        if after is None:  # the referee says what is wrong with it
                            (self.referee.roll if step is roll else self.referee.play)(
                                state, option
                            )
                        number = known[after] = len(states)
                        states.append(after)
                    add_target(number)
            except (RulebookError, UnsolvableError, AgentError):
                raise
            except Exception as error:
                raise blamed(rules, state, error) from error
            self.movers.append(mover)
            self.offsets.append(offset)
            self.firsts.append(len(self.targets))

    def check_size(self, edges_before: int) -> None:
        if len(self.states) > self.most:
            raise self.refuse(f"it has more than {self.most:,} states")
        if len(self.targets) > max(EDGES_PER_STATE * self.most, SMALL):
            raise self.refuse(f"it has more than {EDGES_PER_STATE * self.most:,} moves and rolls")
        unsure = edges_before <= SMALL < len(self.targets) and not any(self.strategies)
        if unsure and estimate_states(self.referee) > 3 * self.most:
            raise self.refuse(f"random games show that it has far more than {self.most:,} states")


def walk(
    referee: Referee,
    strategies: Sequence[Strategy | None],
    most: int,
    advance: Callable[[int], object],
) -> StateGraph:
    """Every state that can be reached, if there are at most `most`. `advance` gets their count."""
    found = _Walk(referee, strategies, most)
    with _no_collection():
        while (done := len(found.movers)) < len(found.states):
            edges = len(found.targets)
            size = max(1, min(BATCH, 16 * BATCH * done // max(edges, 1)))  # fewer with many dice
            found.expand(found.states[done : done + size])
            found.check_size(edges)
            advance(len(found.movers) - done)
    arrays = found.movers, found.firsts, found.targets, found.offsets, found.numbers
    return StateGraph(found.states, *(np.frombuffer(part, part.typecode) for part in arrays))
