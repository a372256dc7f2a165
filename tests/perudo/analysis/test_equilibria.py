import itertools

import numpy as np
import pytest

from gamelab import perudo
from gamelab.perudo import Bid, Game, Rules

NO_CALZA = Rules(calza="off")


def test_neller_and_lanctots_game_is_worth_minus_7_in_258():
    bids = list(itertools.product((1, 2), (2, 3, 4, 5, 6, 1)))
    dice = range(1, 7)
    true = np.array(
        [[[(a in (f, 1)) + (b in (f, 1)) >= q for b in dice] for a in dice] for q, f in bids]
    )
    raises = np.triu(np.ones((12, 12), bool), 1)
    solved = perudo.solve_bidding(raises, np.where([true, ~true], 1, -1), tolerance=5e-5)
    assert solved.low <= -7 / 258 <= solved.high
    assert solved.value == pytest.approx(-7 / 258, abs=5e-5)


def best_response(solved, player, own, reach, bids=()):
    """A hand's best pay-off with one die each, by walking the real game's whole tree."""
    game = Game.from_position([1, 1], bids=bids, rules=NO_CALZA, seed=1)
    mine, options = game.to_move == player, []
    strategy = None if mine else solved.strategy(bids)
    for move in game.legal_moves():
        weights = reach if mine else reach * strategy[str(move)].to_numpy()
        if not isinstance(move, Bid):
            counts = np.isin(np.arange(1, 7), (1, bids[-1].face)).astype(int)
            true = counts[own - 1, None] + counts >= bids[-1].quantity
            options.append(np.where(true != mine, 1, -1) @ weights)
        elif weights.max() > 1e-12:
            options.append(best_response(solved, player, own, weights, (*bids, move)))
    return np.max(options, axis=0) if mine else np.sum(options, axis=0)


def test_the_exploitability_is_that_of_a_plain_best_response():
    solved, hands = perudo.solve_endgame((1, 1)), np.arange(1, 7)
    opener, other = (best_response(solved, p, hands, np.full(6, 1 / 6)).mean() for p in (0, 1))
    assert (-other, opener) == pytest.approx((solved.low, solved.high), abs=1e-9)
    assert solved.exploitability < 0.001


def test_in_palifico_with_one_die_each_the_opener_loses_only_to_the_same_face():
    assert perudo.solve_endgame((1, 1), palifico=True).value == pytest.approx(2 / 3, abs=1e-4)


def test_one_die_against_two_must_win_two_rounds():
    # After the first, the other opens a palifico round with one die each, and wins 5 in 6.
    wins = (1 + perudo.solve_endgame((1, 2)).value) / 2
    assert 0.25 / 6 < wins < 0.5 / 6
    assert perudo.solve_endgame((2, 1)).value > 1 - 2 / 6


@pytest.mark.slow
def test_two_dice_each_are_solved_to_a_hundredth():
    solved = perudo.solve_endgame((2, 2))
    assert solved.exploitability < 0.01
    for bids in ("", "1x2", "1x2, 1x3, 1x4, 1x5, 1x6, 2x6, 3x6, 2 pacos"):
        strategy = solved.strategy(bids)
        assert strategy.sum(axis=1).tolist() == pytest.approx([1] * 21)


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda: perudo.solve_endgame((3, 1)), r"dice\[0\]"),
        (lambda: perudo.solve_endgame((1, 1), Rules()), "calza='off'"),
        (lambda: perudo.solve_endgame((2, 2), palifico=True), "one die"),
        (lambda: perudo.solve_endgame((1, 1), tolerance=0), "tolerance"),
        (lambda: perudo.solve_endgame().strategy("1x4, 1x3"), "1x3 cannot follow 1x4"),
        (lambda: perudo.solve_endgame().strategy("3x4"), "cannot be bid"),
        (lambda: perudo.solve_bidding([[1]], np.zeros((2, 1, 1, 1))), "only later bids"),
        (lambda: perudo.solve_bidding([[0]], np.zeros((2, 2, 1, 1))), "shape"),
        (lambda: perudo.solve_bidding([[0]], np.full((2, 1, 1, 1), np.nan)), "payoffs must hold"),
        (lambda: perudo.solve_bidding([[0]], np.zeros((2, 1, 1, 1)), [0]), "openings"),
        (lambda: perudo.solve_bidding([[0]], np.zeros((2, 1, 1, 1)), None, [[0], [1]]), "chances"),
    ],
)
def test_what_cannot_be_solved_is_refused(work, message):
    with pytest.raises(ValueError, match=message):
        work()
