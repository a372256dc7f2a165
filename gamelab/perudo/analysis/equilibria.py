"""Equilibria of a duel's last rounds, and of bidding games that are given as tables."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.model.adapters import view_record
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.model.view import View
from gamelab.core.native.kernels import Array
from gamelab.core.progress import progress

from ..agents.book import Shape, Stage, Stakes, bidding, bids_of, decision_in, shape_of
from ..agents.cfr import RAISE, UNLISTED, Bidding, Solver, Strategy, best_response, path_of
from ..agents.learner import DuelAgent
from ..agents.odds import hand_chance, hands_of
from ..compiled import DUDO, FIRST_BID, has_palifico
from ..notation import checked_palifico, parse_bids, parse_counts
from ..rules import FACES, PACO, Bid, Call, Move, Rules

MAX_NODES = 100_000
MAX_ITERATIONS = 50_000
BATCH = 25
"""Iterations between two measurements of the exploitability."""
NEW_NODES = 600
"""The most raises that join the tree after a measurement."""


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Equilibrium:
    """A pair of strategies. The game's true worth to the opener lies from `low` to `high`.

    `low` is what the opener gets against a best response, and `high` what a best response gets
    against the other player. `hands` holds the opener's, then the other player's.
    """

    low: float
    high: float
    iterations: int
    bids: tuple[Any, ...]
    hands: tuple[tuple[Any, ...], ...]
    legal: Array
    """By mover, standing bid and raise; a last standing bid stands for the opening."""
    tree: Strategy
    """Both players' weights, on the tree that the solver grew."""
    settings: dict[str, Any]
    agent: Callable[..., Move] | None = None
    """From `solve_endgame`: an agent that plays this round, and the others of the endgame."""

    @property
    def value(self) -> float:
        """The opener's expected pay-off, to within the exploitability."""
        return (self.low + self.high) / 2

    @property
    def exploitability(self) -> float:
        """What a best response gains, as the mean over both seats."""
        return max(self.high - self.low, 0.0) / 2

    def __repr__(self) -> str:
        return f"<worth {self.value:.5f} to the opener; exploitability {self.exploitability:.1e}>"

    def _numbered(self, bids: Any) -> list[int]:
        if isinstance(self.bids[0], int):
            most = len(self.bids)
            return list(checks.wholes("bids", bids, 0, most - 1, fewest=0, most=most))
        said = parse_bids(bids, "bids")
        if unknown := [bid for bid in said if bid not in self.bids]:
            raise ValueError(f"bids has {unknown[0]}, which cannot be bid in this round")
        return [self.bids.index(bid) for bid in said]

    def chances_after(self, numbers: list[int]) -> Array:
        """After bids given by their numbers: each hand's chance of each raise, and last of dudo."""
        hands = len(self.hands[len(numbers) % 2])
        chances = np.zeros((len(self.bids) + 1, hands))
        path = path_of(self.tree.nodes, numbers)
        if len(path) <= len(numbers):  # off the tree, it calls
            chances[-1] = 1
            return chances
        codes, listed = self.tree.chances(path[-1])
        chances[-1] = listed[DUDO, :hands]
        chances[codes[RAISE:] - FIRST_BID] = listed[RAISE:, :hands]
        return chances

    def strategy(self, bids: Any = ()) -> pd.DataFrame:
        """The chance of each move after some bids: a row per hand of the player to move."""
        numbers = self._numbered(bids)
        last = -1
        for turn, bid in enumerate(numbers):
            if not self.legal[turn % 2, last, bid]:
                place = f"follow {self.bids[last]}" if turn else "open"
                raise ValueError(f"bids must be legal, but {self.bids[bid]} cannot {place}")
            last = bid
        player = len(numbers) % 2
        raises = np.flatnonzero(self.legal[player, last])
        chances = self.chances_after(numbers)[[-1, *raises]]
        moves = pd.Index(["dudo", *(str(self.bids[bid]) for bid in raises)], name="move")
        table = pd.DataFrame(chances.T, pd.Index(self.hands[player], name="hand"), moves)
        table.attrs = self.settings | {"bids": [str(self.bids[bid]) for bid in numbers]}
        return table if numbers else table.drop(columns="dudo")


def _converge(solver: Solver, tolerance: float) -> tuple[float, float, Array]:
    """Iterate and grow until the bounds are close enough: low, high and the weights."""
    widest = max(float(np.abs(solver.game.payoff).max()), 2 * tolerance)
    shown = 0
    with progress(100, "steps of solving") as advance:
        while True:
            solver.iterate(BATCH)
            weights = solver.strategies()
            opener, other = (best_response(solver.game, solver.nodes, weights, p) for p in (0, 1))
            gap = opener.value + other.value
            if gap <= 2 * tolerance:
                return -other.value, opener.value, weights
            if solver.iterations >= MAX_ITERATIONS or len(solver.nodes) > MAX_NODES:
                raise ValueError(
                    f"tolerance {tolerance:g} is out of reach for this game: the solver's "
                    f"limits leave an exploitability of {gap / 2:.2g}"
                )
            done = int(100 * np.log(2 * widest / gap) / np.log(widest / tolerance))
            advance(max(done - shown, 0))
            shown = max(done, shown)
            solver.grow((opener.gains + other.gains) / (gap / 400), NEW_NODES)


def find_equilibrium(
    game: Bidding,
    tolerance: float,
    bids: tuple[Any, ...],
    hands: tuple[tuple[Any, ...], ...],
    settings: dict[str, Any],
) -> Equilibrium:
    """Solve a round without calza, whose `bids` and `hands` go by these names."""
    solver = Solver(game)
    low, high, weights = _converge(solver, tolerance)
    tree = Strategy(0, solver.nodes, weights)
    return Equilibrium(low, high, solver.iterations, bids, hands, game.legal, tree, settings)


MAX_ENDGAME_DICE = 2
TOLERANCE = {2: 1e-4, 3: 1e-3, 4: 8e-3}
"""By the dice in play. A tenth of it is the least that can be asked for."""


def solve_endgame(
    dice: Sequence[int] | str = (1, 1),
    rules: Rules | None = None,
    palifico: bool = False,
    tolerance: float | None = None,
) -> Equilibrium:
    """The equilibrium of a duel's round, with one or two `dice` for the opener and for the other.

    The pay-off is 1 for winning the whole game and −1 for losing it: the rounds that may follow are
    solved too, and their errors count in the exploitability. Calza is off by default, and must be.
    The default `tolerance` is 0.0001 for two dice in play, 0.001 for three and 0.008 for four.
    The result's `agent` can be seated.

    >>> round(solve_endgame((1, 1), palifico=True).value, 3)
    0.667
    """
    rules = Rules(calza="off") if rules is None else checked_rules(rules, Rules)
    if shape_of(rules, Stage((1, 1), (True, True))).calza:
        raise ValueError(
            "rules must have calza='off' or duel_calza=False: calza wins dice back, so that no "
            "round is among the last"
        )
    dice = parse_counts("dice", dice, min(MAX_ENDGAME_DICE, rules.dice), 2)
    usual = TOLERANCE[sum(dice)]
    tolerance = usual if tolerance is None else checks.number("tolerance", tolerance, usual / 10, 1)
    palifico = checked_palifico(palifico, rules, dice)
    agent = EndgameAgent("endgame", rules, {(dice, palifico): tolerance})
    return dataclasses.replace(_solve(rules, dice, palifico, tolerance), agent=agent)


def _order(bid: Bid) -> tuple[int, int]:
    """Every raise goes up in this order: pacos count double."""
    return (2 * bid.quantity, FACES + 1) if bid.face == PACO else bid


def _after_a_loss(
    rules: Rules, dice: tuple[int, ...], tolerance: float
) -> list[tuple[float, float]]:
    """If the opener loses the round, and if the other does: the opener's pay-off and its error."""
    outcomes = []
    for loser, sign in ((0, 1), (1, -1)):
        if dice[loser] == 1:
            outcomes.append((-float(sign), 0.0))
        else:
            palifico = has_palifico(packed(rules), 2)
            rest = _solve(rules, (dice[loser] - 1, dice[1 - loser]), palifico, tolerance)
            outcomes.append((sign * rest.value, rest.exploitability))
    return outcomes


def _without_calza(shape: Shape, lost: float, won: float) -> tuple[Bidding, tuple[Bid, ...]]:
    """A round in double precision with these pay-offs, and its bids in rising order."""
    bids = sorted(bids_of(shape), key=_order)
    order = [bids_of(shape).index(bid) for bid in bids]
    game = bidding(shape, Stakes(0, 1, 0, 1))
    payoff = np.where(game.payoff.take(order, axis=2) > 0, won, lost)
    payoff[UNLISTED] = payoff[DUDO]
    chance = np.zeros(game.chance.shape)
    for player, dice in enumerate(shape.dice):
        chance[player, : game.hands[player]] = [hand_chance(hand) for hand in hands_of(dice)]
    legal = game.legal.take([*order, -1], axis=1).take(order, axis=2)
    kinds = game.kinds.take(order, axis=1).astype(float)
    return Bidding(legal, 1, game.hands, chance, kinds, payoff), tuple(bids)


@functools.lru_cache(maxsize=64)
def _solve(rules: Rules, dice: tuple[int, ...], palifico: bool, tolerance: float) -> Equilibrium:
    (lost, lost_error), (won, won_error) = _after_a_loss(rules, dice, tolerance / 4)
    error = max(lost_error, won_error)
    shape = shape_of(rules, Stage(dice, (False, False), palifico))
    game, bids = _without_calza(shape, lost, won)
    hands = tuple(tuple(" ".join(map(str, hand)) for hand in hands_of(count)) for count in dice)
    settings = {"dice": dice, "rules": repr(rules), "palifico": palifico, "tolerance": tolerance}
    solved = find_equilibrium(game, tolerance - error, bids, hands, settings)
    return dataclasses.replace(solved, low=solved.low - error, high=solved.high + error)


@dataclasses.dataclass(eq=False, repr=False)
class EndgameAgent(DuelAgent):
    """Plays the equilibrium of any round that `solve_endgame` can solve."""

    tolerances: dict[tuple[tuple[int, ...], bool], float]
    """By a round's dice and palifico, where it is not the default."""

    def mix(self, view: View) -> dict[Move, float]:
        """The chance of each move; none outside the endgame, or if its rules are not these."""
        stage, _, _, hand = decision_in(view_record(view))
        shape = shape_of(self.rules, stage)
        if max(stage.dice) > MAX_ENDGAME_DICE or shape != shape_of(view.rules, stage):
            return {}
        tolerance = self.tolerances.get((stage.dice, stage.palifico), TOLERANCE[sum(stage.dice)])
        solved = _solve(self.rules, stage.dice, stage.palifico, tolerance)
        chances = solved.chances_after([solved.bids.index(bid) for _, bid in view.bids])
        moves = zip([*solved.bids, Call("dudo")], chances[:, hand].tolist(), strict=True)
        return {move: chance for move, chance in moves if chance > 1e-9}

    def choose(self, view: View, moves: Sequence[Move], rng: np.random.Generator) -> Move | None:
        """A move that is drawn from the mix."""
        mix = self.mix(view)
        chances = np.array([mix.get(move, 0.0) for move in moves])
        return moves[rng.choice(len(moves), p=chances / chances.sum())] if chances.any() else None


MAX_TABLE_BIDS = 32
MAX_HANDS = 36


def _array(name: str, value: Any, dimensions: int, low: float, high: float) -> Array:
    entries = checks.items(
        name, value.to_numpy() if isinstance(value, pd.DataFrame) else value, 1, MAX_HANDS
    )
    try:
        array = np.asarray(entries)
    except (ValueError, MemoryError):
        raise ValueError(f"{name} must be a small, even table, not {checks.brief(value)}") from None
    if array.dtype.kind not in "biuf" or array.ndim != dimensions:
        raise TypeError(
            f"{name} must be a {dimensions}-dimensional array of numbers, not {checks.brief(value)}"
        )
    if not array.size or not ((array >= low) & (array <= high)).all():
        raise ValueError(
            f"{name} must hold numbers from {low:g} to {high:g}, not {checks.brief(value)}"
        )
    return array.astype(float)


def _checked_legal(raises: Any, openings: Any) -> Array:
    """The bids that may follow each bid and, in a last row, those that may open."""
    table = _array("raises", raises, 2, 0, 1)
    count = len(table)
    if table.shape != (count, count) or count > MAX_TABLE_BIDS:
        raise ValueError(
            f"raises must be square, with at most {MAX_TABLE_BIDS} bids, not {table.shape}"
        )
    if np.tril(table).any():
        raise ValueError("raises must allow only later bids: raises[i][j] is False unless j > i")
    first = np.ones(count) if openings is None else _array("openings", openings, 1, 0, 1)
    if len(first) != count or not first.any():
        raise ValueError(f"openings must have {count} entries, of which at least one is True")
    legal = np.vstack([table, first])
    if (legal % 1).any():
        raise ValueError("raises and openings must hold only True and False")
    return legal == 1


def _checked_chances(chances: Any, sizes: tuple[int, ...]) -> list[Array]:
    if chances is None:
        return [np.full(size, 1 / size) for size in sizes]
    pair = [_array("each of chances", c, 1, 0, 1) for c in checks.items("chances", chances, 2, 2)]
    if tuple(map(len, pair)) != sizes or not np.allclose([c.sum() for c in pair], 1):
        raise ValueError(f"chances must have {sizes[0]} and {sizes[1]} entries, each summing to 1")
    return pair


def _as_bidding(legal: Array, payoffs: Array, chances: list[Array]) -> Bidding:
    """The game for the solver: each hand is a kind of its own, and an unlisted raise is called."""
    count, *sizes = payoffs.shape[1:]
    width = max(sizes)
    payoff = np.zeros((3, 2, count, width, width))
    payoff[..., : sizes[0], : sizes[1]] = payoffs[::-1]
    chance = np.array([np.pad(each, (0, width - len(each))) for each in chances])
    kinds = np.tile(np.eye(width), (2, count, 1, 1))
    return Bidding(np.array([legal, legal]), 1, np.array(sizes), chance, kinds, payoff)


def solve_bidding(
    raises: Any, payoffs: Any, openings: Any = None, chances: Any = None, tolerance: float = 1e-4
) -> Equilibrium:
    """Solve a game in which two players with hidden hands raise in turn until one of them calls.

    `raises[i][j]` says whether bid j may follow bid i, and `openings[j]` whether it may open.
    `payoffs[bidder][bid][opener's hand][other's hand]` goes to the opener, player 0, when that
    player's bid is called. `chances` holds each player's chance of each hand; by default all are
    alike. It stops once the exploitability is at most `tolerance`.

    >>> win_with_the_second_hand = [[[[-1], [1]]], [[[0], [0]]]]
    >>> solve_bidding([[False]], win_with_the_second_hand, chances=([0.25, 0.75], [1])).value
    0.5
    """
    legal = _checked_legal(raises, openings)
    count = len(legal) - 1
    payoffs = _array("payoffs", payoffs, 4, -1e6, 1e6)
    sizes = payoffs.shape[2:]
    if payoffs.shape[:2] != (2, count) or max(sizes) > MAX_HANDS:
        raise ValueError(
            f"payoffs must have the shape (2, {count}, hands, hands), with at most {MAX_HANDS} "
            f"hands for each player, not {payoffs.shape}"
        )
    chances = _checked_chances(chances, sizes)
    tolerance = checks.number("tolerance", tolerance, 1e-6, 1e6)
    hands = tuple(tuple(range(size)) for size in sizes)
    game = _as_bidding(legal, payoffs, chances)
    return find_equilibrium(game, tolerance, tuple(range(count)), hands, {"tolerance": tolerance})
