"""Advice, and what is measured over many games."""

import numpy as np
import pandas as pd
import pytest

import gamelab
from gamelab import crisscross
from gamelab.crisscross import Game, Rules, advise
from tests.support.games import play_randomly

SHEET = "335.. / 315.. / 216.. / ..... / ....."
MIDGAME = "335.. / 315.. / 21... / 2.... / 6...."


def rolls_of(game):
    return [step.dice for step in game.history if step.seat is None]


def test_advice_ranks_every_placement():
    advice = advise(SHEET, "5 1")
    game = Game.from_position(SHEET, "5 1")
    assert sorted(advice["move"]) == sorted(game.legal_moves())
    assert advice["value"].is_monotonic_decreasing
    assert np.allclose(advice["value"] + advice["cost"], advice["value"][0])
    assert not advice.attrs["exact"]


def test_a_game_gets_the_advice_for_its_sheet_and_roll():
    game = play_randomly(Game(players=2, seed=1), 3)
    advice = advise(game)
    assert advice.equals(advise(game.view().grid, game.view().roll))
    assert list(advice) == ["move", "value", "cost"]
    with pytest.raises(ValueError, match="its own roll"):
        advise(game, "1 2")
    with pytest.raises(ValueError, match="the game is over"):
        advise(play_randomly(game))


def test_after_careless_moves_advice_still_expects_about_what_the_expert_scores():
    errors = []
    for seed in range(10):
        game = play_randomly(Game(seed=seed), 2, seed)
        expected = advise(game.view().grid, game.view().roll)["value"][0]
        scores = gamelab.simulate(Rules(), ["expert"], 400, seed, start=game).games["score"]
        errors.append(expected - scores.mean())
    assert np.abs(errors).mean() < 2


def test_exact_advice_needs_no_weights_and_no_real_game():
    advice = advise("11. / 22. / 34.", "1 2", Rules(size=3, table=[2, 30]))
    assert str(advice["move"][0]) == "c1 c2"


def test_exact_advice_prints_moves_as_people_type_them():
    assert "c1 c2" in repr(advise("11. / 22. / 34.", "1 2", Rules(size=3, table=[2, 30])))


def test_advice_for_a_game_under_other_rules_says_which_it_takes():
    for game in (gamelab.Game(crisscross.Rulebook(), players=1), gamelab.mensch.Game()):
        with pytest.raises(TypeError, match=r"rules must be crisscross\.Rules"):
            advise(game)


def test_advice_is_refused_for_a_miscounted_or_full_sheet():
    with pytest.raises(ValueError, match="10 symbols"):
        advise(MIDGAME, "5 1")
    with pytest.raises(ValueError, match="no room"):
        advise(np.ones((5, 5), int), "5 1")


def test_a_rematch_has_the_same_start_and_rolls_and_goes_on_with_the_seeds():
    careless = gamelab.simulate(Rules(), ["random"], 4, seed=1).replay(3)
    skilled = gamelab.simulate(Rules(), ["expert"], 4, seed=1).replay(3)
    assert len(rolls_of(careless)) < len(rolls_of(skilled))
    assert np.array_equal(crisscross.rematch(careless).view().grid, skilled.view().grid)


def test_a_rematch_takes_entered_rolls_and_any_seat():
    game = Game(players=2, seed=1, dice="manual")
    for dice in (1, 2, "6 5"):
        game.roll(dice)
    play_randomly(game, 2).roll("4 4")
    again = crisscross.rematch(game, "greedy", seat=1)
    assert rolls_of(again)[:2] == [(6, 5), (4, 4)]
    assert again.view().grid[0, 0] == 2


def test_gaps_agree_with_plain_scores_and_vanish_for_exact_play():
    rules = Rules(size=3, faces=3)
    exact = crisscross.agent("expert", weights=crisscross.train(rules, 1, 1), nodes=10**7)
    gaps = crisscross.optimality_gaps({"greedy": "greedy", "exact": exact}, rules, 200, seed=1)
    greedy = gamelab.simulate(rules, ["greedy"], 50_000, seed=2).games["score"].mean()
    assert gaps["gap_low"][0] - 0.2 < gaps.attrs["optimum"] - greedy < gaps["gap_high"][0] + 0.2
    assert (gaps["gap"][1], gaps["perfect_moves"][1]) == (0, 1)


def test_a_large_grid_is_not_solved():
    with pytest.raises(ValueError, match="size 2 or 3"):
        crisscross.optimality_gaps(["random"], Rules(size=4))


NONSENSE = [-1, True, np.nan, 10**30, "?", b"x", [], {}, object(), pd.DataFrame({"a": [1]})]
ARGUMENTS = {
    "advise": {"grid": "1.. / ... / ...", "roll": "1 2", "rules": Rules(size=3), "trained": None},
    "describe_scores": {"distribution": None},
    "expected_score": {"rules": None},
    "optimality_gaps": {"agents": ["random"], "rules": Rules(size=2), "games": 2, "seed": 1},
    "rematch": {"game": None},
    "solo_scores": {"agents": ["random"], "games": 2, "rules": None, "seed": 1},
    "train": {"rules": None, "games": 1, "seed": 1},
}


@pytest.mark.parametrize("function", ARGUMENTS)
def test_nonsense_is_refused_by_the_arguments_name(function):
    for name in ARGUMENTS[function]:
        for value in NONSENSE:
            with pytest.raises((ValueError, TypeError), match=name.removesuffix("s")):
                getattr(crisscross, function)(**ARGUMENTS[function] | {name: value})
