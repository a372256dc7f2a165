"""The last rounds of a duel, solved."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from gamelab.core import checks
from gamelab.core.model.adapters import view_record
from gamelab.core.model.rules import checked_rules, packed

from ..agents.duel.cfr_kernels import DUDO, UNLISTED, Bidding
from ..agents.duel.rounds import Shape, Stage, Stakes, bidding, bids_of, decision_in, shape_of
from ..agents.duel.seating import DuelAgent
from ..notation import parse_counts
from ..rules.compiled import has_palifico
from ..rules.hands import hand_chance, hands_of
from ..rules.moves import Bid, Call
from ..rules.options import FACES, PACO, Rules
from ..rules.positions import seat_table
from .equilibrium import Equilibrium, find_equilibrium

MAX_ENDGAME_DICE = 2
TOLERANCE = {2: 1e-4, 3: 1e-3, 4: 8e-3}
"""By the dice in play. A tenth of it is the least that can be asked for."""


def solve_endgame(
    dice: Any = (1, 1),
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
    palifico = checks.flag("palifico", palifico)
    seat_table(rules, dice, [], 0, palifico)  # which refuses a palifico that cannot be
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

    def mix(self, view: Any) -> dict[Bid | Call, float]:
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

    def choose(self, view: Any, moves: Sequence[Any], rng: np.random.Generator) -> Any:
        """A move that is drawn from the mix."""
        mix = self.mix(view)
        chances = np.array([mix.get(move, 0.0) for move in moves])
        return moves[rng.choice(len(moves), p=chances / chances.sum())] if chances.any() else None
