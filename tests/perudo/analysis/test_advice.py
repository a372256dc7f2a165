import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pokerkit import calculate_icm

import gamelab
from gamelab import perudo
from gamelab.perudo import Game, Rules
from tests.support.rulebooks import Pig

HAND = [1, 4, 4, 2, 6]
tables = st.lists(st.integers(1, 5), min_size=2, max_size=6)


@pytest.mark.parametrize(
    ("dice", "values"),
    [
        ([5, 3, 1], [1.458333, 1.125, 0.416667]),
        ([5, 4, 3, 2, 1], [2.728175, 2.482540, 2.153571, 1.685714, 0.95]),
    ],
)
def test_icm_reference_values(dice, values):
    assert perudo.icm(dice) == pytest.approx(values, abs=1e-6)


@given(tables, st.data())
def test_icm_agrees_with_pokerkit_for_any_payouts(dice, data):
    payouts = data.draw(st.lists(st.floats(-100, 100), min_size=1, max_size=len(dice)))
    assert perudo.icm(dice, payouts) == pytest.approx(calculate_icm(payouts, dice), abs=1e-9)


@given(tables)
def test_with_the_usual_payouts_icm_is_a_sum_of_duels(dice):
    duels = [sum(own / (own + other) for other in dice) - 0.5 for own in dice]
    assert perudo.icm(dice) == pytest.approx(duels)
    odds = perudo.place_odds(dice)
    assert np.allclose([odds.sum(axis=0), odds.sum(axis=1)], 1)


def test_players_without_dice_share_the_last_places():
    assert perudo.icm([0, 3, 0, 1], [10, 6, 3, 1]) == pytest.approx([2, 9, 2, 7])


def test_icm_takes_text_arrays_and_ranges():
    expected = perudo.icm([5, 3, 1], [3, 2])
    assert (perudo.icm("5, 3 1", "3 2.0") == expected).all()
    assert (perudo.icm(np.array([5, 3, 1]), range(3, 1, -1)) == expected).all()


@pytest.mark.parametrize(
    ("arguments", "odds"),
    [
        ((HAND, 20, 9, 4), (0.702786, 0.182129)),
        ((HAND, 20, 5, 1), (0.433454, 0.202204)),
        (([1, 2], 6, 2, 2, False), (0.665102, 0.401878)),
    ],
)
def test_bid_odds_reference_values(arguments, odds):
    assert perudo.bid_odds(*arguments) == pytest.approx(odds, abs=1e-6)


@pytest.mark.parametrize("wild", [True, False])
def test_bid_odds_agree_with_counting_every_roll(wild):
    rolls = np.array([[1, 4, *rest] for rest in itertools.product(range(1, 7), repeat=3)])
    for quantity, face in itertools.product(range(1, 7), repeat=2):
        found = ((rolls == face) | (wild & (rolls == 1))).sum(axis=1)
        expected = (found >= quantity).mean(), (found == quantity).mean()
        assert perudo.bid_odds("14", 3, quantity, face, wild) == pytest.approx(expected)


def test_advice_without_earlier_bids_has_binomial_chances():
    advice = perudo.advise(HAND, "5 4 0 3", "3 pacos", payouts=[10, 3, 1]).set_index("move")
    assert advice["value"].is_monotonic_decreasing
    assert len(advice) == 2 + 9 + 5 * 6
    for move, chance in advice["chance"].drop(["dudo", "calza"]).items():
        assert chance == pytest.approx(perudo.bid_odds(HAND, 7, *perudo.read_bid(move)).at_least)


def test_advice_with_earlier_bids_is_the_experts_hint():
    game = Game.from_position([5, 4, 3], [HAND, None, None], "3x3, 4x5, 5x5", seed=1)
    advice = perudo.advise(HAND, [5, 4, 3], "5x5", "3x3, 4x5", tables="played")
    hint = game.hint(perudo.agent("expert", mix=0))
    assert dict(advice[["move", "value"]].values) == pytest.approx(
        {str(m): v for m, v in hint.values}
    )


@pytest.mark.parametrize("agent", ["idm", "best"])
def test_an_agent_advises_alike_on_a_game_and_on_its_shorthand(agent):
    game = Game.from_position([5, 4], [HAND, None], "3x3, 4x5", seed=1)
    typed = perudo.advise(HAND, [5, 4], "4x5", "3x3", agent=agent)
    of_game = perudo.advise(game, agent=agent)
    assert list(typed) == ["move", "value", "cost", *["mix"] * (agent == "best")]
    assert typed.equals(of_game.assign(move=of_game["move"].map(str)))


def test_an_agent_takes_no_payouts():
    with pytest.raises(ValueError, match="neither payouts nor tables"):
        perudo.advise(HAND, [5, 4], payouts=[1], agent="expert")


def test_advice_takes_a_game_of_the_rulebook_but_no_other_game():
    game = gamelab.Game(perudo.Rulebook(), 2, seed=1)
    assert set(perudo.advise(game)["move"]) == set(game.legal_moves())
    with pytest.raises(TypeError, match="a game of Perudo"):
        perudo.advise(gamelab.Game(Pig(), seed=1))


def test_bids_on_a_face_make_it_likelier():
    def doubt(earlier):
        advice = perudo.advise(HAND, [5, 5, 5], "6x5", earlier)
        return advice["chance"][advice["move"] == "dudo"].item()

    assert doubt(["4x5"]) < doubt(["4x2"]) < doubt(None)


def test_advice_to_open_and_out_of_turn():
    assert len(perudo.advise("14", [2, 2])) == 4 * 5
    asked = perudo.advise("14", [2, 2, 2], "2x4", bidder=1)
    assert set(asked["move"]) == {"pass", "calza"}


def test_the_mix_plays_for_the_payouts():
    spot = {"hand": "5", "dice": "1 4 1", "bid": "1x3 then 2x3", "palifico": True}
    for_two = perudo.advise(**spot, payouts="10 10 0").set_index("move")
    for_one = perudo.advise(**spot, agent="balanced").set_index("move")
    assert for_two["value"][["dudo", "calza"]].tolist() == pytest.approx([6.6, 1.9], abs=0.05)
    assert (for_two["mix"]["dudo"], for_one["mix"].idxmax()) == (1, "calza")
    assert "always call dudo" in " ".join(
        perudo.plot_advice(for_two.reset_index()).get_title().split()
    )


@given(tables, st.data())
def test_no_move_of_the_mix_is_poor_by_its_own_table(dice, data):
    prizes = st.lists(st.integers(-5, 20), min_size=len(dice), max_size=len(dice))
    payouts = data.draw(prizes | st.none())
    advice = perudo.advise(HAND[: dice[0]], dice, "1x3 2x3", payouts=payouts)
    paid = advice.attrs["payouts"]
    assert advice["mix"].sum() == pytest.approx(1)
    if len(dice) > 2 or paid[0] <= paid[1]:  # else it is the duel's equilibrium
        assert advice["mix"][0] == advice["mix"].max()
        assert advice["cost"][advice["mix"] > 0].max() <= 0.12 * np.ptp(paid) + 1e-6


def test_one_text_holds_all_the_bids():
    apart = perudo.advise(HAND, [5, 5, 5], "6x5", "4x5 5x5")
    assert perudo.advise(HAND, [5, 5, 5], "4x5, five 5s and then 6x5").equals(apart)
    assert perudo.advise(HAND, [5, 5, 5], "5x5 6x5", "4x5").equals(apart)


def test_fitted_values_under_other_rules_say_so():
    with pytest.warns(UserWarning, match="default rules"):
        perudo.advise("14", [2, 2], tables="played", rules=Rules(calza="off"))


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("icm", ([],), "dice must have 1 to 12"),
        ("icm", ([0, 0],), "at least one player a die"),
        ("icm", ([5, -1],), r"dice\[1\]"),
        ("icm", ([5, True],), r"dice\[1\]"),
        ("icm", ({5, 3},), "not a set"),
        ("icm", ([5, 3], [1, float("nan")]), r"payouts\[1\]"),
        ("icm", ([5, 3], [3, 2, 1]), "payouts must have 1 to 2"),
        ("bid_odds", (HAND, -1, 3, 4), "others"),
        ("bid_odds", (HAND, 5, 3, 7), "face"),
        ("bid_odds", (HAND * 2, 5, 3, 4), "hand must be 0 to 5 dice"),
        ("read_hand", ("1 2 3 4 5 6",), "hand must be 1 to 5 dice"),
        ("read_bid", ("many 4s",), "bid must be a quantity and a face"),
        ("advise", (HAND, [4, 5], "3x4"), "dice must begin with your own"),
        ("advise", (HAND, [5, 5], "11x4"), "only 10 dice"),
        ("advise", (HAND, [5, 5], "3x4", ["4x4"]), "does not top 4x4"),
        ("advise", (HAND, [5, 5], None, ["4x4"]), "bid must be the standing bid"),
    ],
)
def test_bad_input_is_named(function, arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        getattr(perudo, function)(*arguments)


def test_fitted_chips_predict_a_table_that_is_played_out():
    chips = perudo.fit_chips(2, "naive", 20_000, seed=1, jobs=1)["chips"]
    wins = []
    for opener in (0, 1):
        start = Game.from_position([4, 2], opener=opener, dice="manual")
        run = gamelab.simulate(Rules(), ["naive"] * 2, 2500, seed=opener, jobs=1, start=start)
        wins.append(run.games.query("seat == 0")["win"].mean())
    assert chips[3] / (chips[3] + chips[1]) == pytest.approx(sum(wins) / 2, abs=0.03)


@pytest.mark.slow
def test_the_shipped_chips_agree_with_a_live_fit():
    live = perudo.fit_chips(2, perudo.agent("expert", tables="icm"), 1000, seed=99, jobs=1)
    shipped = perudo.shipped("chips").query("players == 2")
    assert (live["chips_low"] <= shipped["chips_high"]).all()
    assert (shipped["chips_low"] <= live["chips_high"]).all()


def test_calls_are_counted_as_they_were_made():
    run = gamelab.simulate(Rules(), ["naive", "random", "idm", "expert"], 1, seed=1, jobs=1)
    history = run.replay(0).history
    assert run.games["dudos"].sum() == sum(str(step.move) == "dudo" for step in history)
    assert run.games["bids"].sum() == sum(isinstance(step.move, perudo.Bid) for step in history)
