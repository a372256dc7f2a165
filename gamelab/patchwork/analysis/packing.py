"""Packing one order of pieces onto one quilt, with a policy and an evaluation."""

from __future__ import annotations

import dataclasses
import itertools
import math
import string
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.native.chance import DICE, game_key, permute, stream
from gamelab.core.native.kernels import Array, Record

from ..agents.placing import evaluations
from ..agents.placing.packer import WAITING, begin, new_packer
from ..agents.placing.policies import propose
from ..rules.bitboards import NOWHERE, free_words, squares_of
from ..rules.options import Rules
from ..rules.patches import EMPTY, LEATHER, UNKNOWN
from ..rules.squares import SIDE, SQUARES, checked_quilt

Evaluation: TypeAlias = str | Callable[[Array, Array, tuple[int, ...]], float]
"""A name, or `cost(covered, placement, remaining)`: two 9×9 boolean arrays and sorted numbers."""

MAX_ORDER = WAITING
MAX_PROBLEMS = 100_000


class Placement(NamedTuple):
    """A piece, by its number, on some squares."""

    piece: int
    squares: tuple[int, ...]


@dataclasses.dataclass(frozen=True, repr=False)
class Packing:
    """Pieces on a quilt. `quilt` holds the squares that were covered before any was placed."""

    order: tuple[int, ...]
    placements: tuple[Placement, ...]
    quilt: tuple[int, ...] = ()
    strategy: str | None = dataclasses.field(default=None, compare=False)
    """The policy and the evaluation that made it."""

    @property
    def board(self) -> Array:
        """[row, column]: −1 if empty, the number of the piece there, or 65 for `quilt`."""
        board = np.full(SQUARES, EMPTY)
        for piece, squares in (Placement(UNKNOWN, self.quilt), *self.placements):
            board[list(squares)] = piece
        return board.reshape(SIDE, SIDE)

    @property
    def area(self) -> int:
        """The number of squares that the pieces cover."""
        return sum(len(placement.squares) for placement in self.placements)

    @property
    def placed(self) -> int:
        """The number of pieces placed."""
        return len(self.placements)

    @property
    def streak(self) -> int:
        """The number of pieces placed before the first that was not."""
        return (*self._fates(), None).index(None)

    def covered(self, offered: int | None = None) -> tuple[int, ...]:
        """The covered squares after the first `offered` pieces of the order; by default all."""
        if offered is not None:
            offered = checks.whole("offered", offered, 0, len(self.order))
        sewn = [square for squares in self._fates()[:offered] for square in squares or ()]
        return tuple(sorted([*self.quilt, *sewn]))

    def _fates(self) -> list[tuple[int, ...] | None]:
        """The squares of each piece of the order; None for one that was left out."""
        waiting = list(reversed(self.placements))
        return [
            waiting.pop().squares if waiting and waiting[-1].piece == piece else None
            for piece in self.order
        ]

    def __str__(self) -> str:
        marks = dict.fromkeys(self.quilt, "#")
        for i, placement in enumerate(self.placements):
            marks |= dict.fromkeys(placement.squares, string.ascii_letters[i % 52])
        rows = (range(SIDE * row, SIDE * row + SIDE) for row in reversed(range(SIDE)))
        return "\n".join("".join(marks.get(square, ".") for square in row) for row in rows)

    def __repr__(self) -> str:
        return f"<Packing: {self.placed} of {len(self.order)} pieces cover {self.area} squares>"


def checked_pieces(name: str, pieces: object, rules: Rules, fewest: int = 1) -> tuple[int, ...]:
    """The numbers of some pieces: 0 for leather, and from 1 for the patches."""
    return checks.wholes(name, pieces, LEATHER, len(rules.patches), fewest=fewest, most=MAX_ORDER)


def every_piece(rules: Rules) -> Array:
    """The pieces of the paper's experiment: the track's leather, and all the patches."""
    leather = sum(step <= rules.track for step in rules.leather_steps)
    return np.array([LEATHER] * leather + list(range(1, len(rules.patches) + 1)))


def shuffled(pieces: Array, seed: int, problem: int) -> Array:
    """The pieces in the order that a seed gives to a problem."""
    places = np.empty(len(pieces), np.int64)
    permute(np.uint64(game_key(seed, problem, DICE)), 0, places)
    return pieces[places]


def random_order(
    seed: int | None = None, problem: int = 0, rules: Rules | None = None
) -> tuple[int, ...]:
    """All the pieces, in the order that `experiment` offers them for this seed and problem.

    >>> sorted(random_order(seed=1))[:7]
    [0, 0, 0, 0, 0, 1, 2]
    """
    problem = checks.whole("problem", problem, 0, MAX_PROBLEMS - 1)
    return tuple(
        shuffled(every_piece(checked_rules(rules, Rules)), checks.seed(seed), problem).tolist()
    )


def _grid(squares: Sequence[int]) -> Array:
    grid = np.zeros(SQUARES, bool)
    grid[list(squares)] = True
    grid.flags.writeable = False
    return grid.reshape(SIDE, SIDE)


class Strategy:
    """A policy and an evaluation, ready to pack. It belongs to one thread."""

    def __init__(self, rules: Rules, policy: str, evaluation: Evaluation) -> None:
        self._own: Any = evaluation if is_function(evaluation) else None
        self._rules = packed(rules)
        self._packer = new_packer(policy, evaluation if self._own is None else "first")

    def pack(self, order: Array, rng: Record, quilt: Sequence[int] = ()) -> tuple[Array, int]:
        """The code of each piece's placement, or NOWHERE; and the number of candidates in all."""
        codes = np.full(len(order), NOWHERE)
        if self._own is None:
            self._packer.free = free_words(quilt)
            return codes, evaluations.pack_order(self._rules, self._packer, order, codes, rng)
        count = 0
        for i, (_, ranked) in enumerate(self.steps(order, rng, quilt)):
            count += len(ranked)
            codes[i] = ranked[0][0] if ranked else NOWHERE
        return codes, count

    def steps(
        self, order: Array, rng: Record, quilt: Sequence[int], exact: int | None = None
    ) -> Iterator[tuple[tuple[int, ...], list[tuple[int, float]]]]:
        """Pack piece by piece. Gives the quilt and the candidates (code, cost), the chosen first.

        A built-in evaluation costs every candidate in full only at step `exact`. At the others it
        does just what the compiled loop does, so that it draws the same random numbers.
        """
        begin(self._packer, order)
        covered = tuple(quilt)
        for step, piece in enumerate(order.tolist()):
            self._packer.free = free_words(covered)
            self._packer.thorough = step == exact
            ranked = self._rank(piece, covered, rng)
            yield covered, ranked
            if ranked:
                covered += squares_of(self._rules, ranked[0][0])

    def _rank(self, piece: int, quilt: Sequence[int], rng: Record) -> list[tuple[int, float]]:
        rules, packer = self._rules, self._packer
        packer.left[piece] -= 1
        propose(rules, packer, piece)
        count = int(packer.count)
        if self._own is None:
            if count > 1 or packer.thorough:
                evaluations.evaluate(rules, packer, rng)
        else:
            covered = _grid(quilt)
            remaining = tuple(np.repeat(np.arange(len(packer.left)), packer.left).tolist())
            packer.costs[:count] = [
                _checked_cost(self._own(covered, _grid(squares_of(rules, code)), remaining))
                for code in packer.codes[:count]
            ]
        evaluations.bring_forward(rules, packer, count, count)
        return list(zip(packer.codes[:count].tolist(), packer.costs[:count].tolist(), strict=True))


def _checked_cost(cost: Any) -> float:
    """A user's cost. An infinite one, or True for "avoid this", makes sense too."""
    if isinstance(cost, bool | np.bool_) or (isinstance(cost, float) and math.isinf(cost)):
        return float(cost)
    return checks.number("what an evaluation returns", cost, -1e300, 1e300)


def pack(
    order: Sequence[int],
    policy: str = "all",
    evaluation: Evaluation = "regret",
    *,
    quilt: Any = (),
    rules: Rules | None = None,
    seed: int = 0,
) -> Packing:
    """Offer each piece of `order` in turn to a quilt, and skip those that do not fit.

    The strategy knows which pieces remain, not their order. `seed` is for the evaluation "random".

    >>> packing = pack([10, 18, 0], "bottom-left", "first")
    >>> packing.area, str(packing).splitlines()[-2:]
    (10, ['aa.......', 'aabbbbbc.'])
    """
    rules = checked_rules(rules, Rules)
    quilt = checked_quilt("quilt", quilt)
    order = checked_pieces("order", order, rules)
    rng = stream(checks.seed(seed))
    codes, _ = Strategy(rules, policy, evaluation).pack(np.array(order), rng, quilt)
    placed = [(piece, code) for piece, code in zip(order, codes, strict=True) if code != NOWHERE]
    placements = (Placement(piece, squares_of(packed(rules), code)) for piece, code in placed)
    return Packing(order, tuple(placements), quilt, f"{policy} + {label(evaluation)}")


def candidates(
    order: Sequence[int],
    policy: str = "all",
    evaluation: Evaluation = "regret",
    *,
    offered: int = 0,
    quilt: Any = (),
    rules: Rules | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """What a policy proposes for a piece of `order`: `squares` and `cost`, the best first.

    The first `offered` pieces are packed beforehand, and those after it are still to come. The best
    candidate is the one that `pack` places, given the same arguments. `attrs["quilt"]` holds the
    squares that are covered by then.

    >>> table = candidates([1, 10, 18], "bottom-left-every", "left", quilt="a1")
    >>> table["squares"].tolist(), table["cost"].tolist()
    ([(1, 10), (1, 2)], [1.0, 2.0])
    """
    rules = checked_rules(rules, Rules)
    quilt = checked_quilt("quilt", quilt)
    order = checked_pieces("order", order, rules)
    seed = checks.seed(seed)
    offered = checks.whole("offered", offered, 0, len(order) - 1)
    steps = Strategy(rules, policy, evaluation).steps(np.array(order), stream(seed), quilt, offered)
    covered, ranked = next(itertools.islice(steps, offered, None))
    rows = [(squares_of(packed(rules), code), cost) for code, cost in ranked]
    table = pd.DataFrame(rows, columns=["squares", "cost"])
    table.attrs = {"order": order, "policy": policy, "evaluation": label(evaluation), "seed": seed}
    table.attrs |= {"offered": offered, "quilt": tuple(sorted(covered)), "rules": repr(rules)}
    return table


def is_function(evaluation: object) -> bool:
    """Whether an evaluation is a user's own."""
    return callable(evaluation) and not isinstance(evaluation, type)


def label(evaluation: Evaluation) -> str:
    """What tables call an evaluation."""
    if isinstance(evaluation, str):
        return evaluation
    return str(getattr(evaluation, "__name__", type(evaluation).__name__))
