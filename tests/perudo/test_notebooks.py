"""The figures of notebooks 07 and 08, and what happens when a reader takes up their invitations."""

import dataclasses

import numpy as np
import pytest
from pokerkit import calculate_icm
from scipy import stats

from gamelab import perudo
from gamelab.perudo import Bid, Game, remake
from gamelab.ui.plots.text import DISAGREE
from tests.support.explorers import drive
from tests.support.notebooks import reader

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("perudo-notebooks")]

HAND = (1, 2, 4, 4, 6)
SQUARE = "chips = np.array(dice)", "chips = np.array(dice) ** 2"
SMALLER = (
    ("games=400, seed=1", "games=60, seed=1"),
    ("games=20_000", "games=6000"),
    ("for players in (2, 4)]", "for players in (2,)] * 2"),
    ("games=1000, seed=3", "games=400, seed=3"),
    ("games=150", "games=40"),
    ("games=400, fresh=200", "games=2, fresh=2"),
    ("games=500", "games=20"),
    ("= 22, 400", "= 22, 100"),
)


@pytest.fixture
def method():
    return reader("07").read()


@pytest.fixture
def strategy():
    return reader("08", *SMALLER).read()


def title_at(explorer, **values):
    figure = explorer.frame_at(**values).figure
    return " ".join((figure.get_suptitle() or figure.axes[0].get_title()).split())


def test_the_odds_are_the_reference_values(method):
    odds = method["bid_odds"]
    assert odds([4], 2, 2, 4) == pytest.approx((5 / 9, 4 / 9))
    assert odds(HAND, 20, 9, 4) == pytest.approx((0.702786, 0.182129), abs=1e-6)
    assert odds(HAND, 20, 5, 1) == pytest.approx((0.433454, 0.202204), abs=1e-6)
    assert odds([1, 2], 6, 2, 2, wild=False) == pytest.approx((0.665102, 0.401878), abs=1e-6)
    assert DISAGREE not in method.words


def test_icm_is_pokerkits_and_what_the_prose_works_out(method):
    icm = method["icm"]
    assert icm([5, 4, 2, 1], [9, 4, 1]) == pytest.approx(calculate_icm([9, 4, 1], [5, 4, 2, 1]))
    assert icm([0, 3, 0, 1], [10, 6, 3, 1]) == pytest.approx([2, 9, 2, 7])
    leader = method["places_by"](icm, [5, 3, 2], [50, 30, 20]).iloc[0]
    assert leader.round(3).tolist() == [5, 38.393, 0.5, 0.339, 0.161]
    assert sum(method["duels"]) == pytest.approx(2.728175) == method["leader_value"]


def test_a_die_is_worth_the_change_in_icm_and_a_full_hand_gains_nothing(method):
    values = method["die_values"]([5, 0, 3, 1]).set_index("dice")
    assert values.loc[3, "a die lost"] == pytest.approx(perudo.icm([5, 2, 1])[1] - 1.125)
    assert values.loc[5, "a die won"] == 0
    # The seat that was out already is still beaten by one who loses their last die.
    assert values.loc[1, "value"] + values.loc[1, "a die lost"] == pytest.approx(1)
    assert "the more each one matters: the last die is worth 5.0 times" in method.words


def test_the_articles_sum_by_hand_and_by_the_advisor(method):
    sums = method["weigh"]((4, 4), [2, 1]).loc[3, 4]
    assert sums["value"].tolist() == pytest.approx([2 / 3, 2 / 3 + 1 / 6, 1 / 4 + 1 / 3])
    sums = method["weigh"](HAND, [5, 4, 0, 3], [10, 3, 1]).loc[3, 1].set_index("move")
    advice = perudo.advise(HAND, "5 4 0 3", "3 pacos", payouts=[10, 3, 1]).set_index("move")
    calls = ["dudo", "calza"], ["chance", "value"]
    assert np.allclose(sums.loc[calls], advice.loc[calls])


@pytest.mark.parametrize("spot", [(HAND, [5, 3, 2]), ((3, 3), [2, 1]), ((5,), [1, 4, 1])])
def test_the_map_of_calls_is_what_the_agents_do(method, spot):
    (hand, dice), rng = spot, np.random.default_rng(1)
    moves = method["choices"](method["weigh"](hand, dice)).query("face > 1")
    for bid, row in moves.iterrows():
        game = Game.from_position(dice, [hand] + [None] * (len(dice) - 1), [bid], len(dice) - 1)
        idm, naive = (
            perudo.agent(name)(game.view(), game.legal_moves(), rng) for name in ("idm", "naive")
        )
        assert ("raise" if isinstance(idm, Bid) else str(idm)) == row["the ICM rule"]
        assert (str(naive) == "dudo") == (row["the 50% rule"] == "dudo")


def test_the_leader_doubts_sooner_and_icm_finds_no_calza_of_its_own(method):
    leader, short = method["leader_doubts"], method["short_doubts"]
    assert leader["the ICM rule"] > leader["the 50% rule"]
    assert short["the ICM rule"] < short["the 50% rule"]
    assert "dudo is narrowly the best move" in method.words
    assert "the ICM rule calls calza on 6" in method.words
    assert method["icm_alone"] == 0 < method["lowest_chance"] - 0.5
    assert method["most_unseen"] == {4: 1, 1: 3}
    assert method.tables[-1]["verdict"].tolist() == ["partly holds"] * 2


def test_the_opening_picture_is_as_the_prose_describes_it(method):
    view = method["game"].view(0)
    assert (view.dice, view.palifico, view.bids) == ((5, 4, 1), True, ((2, Bid(3, 5)),))
    assert (view.past_rounds[0].caller, view.past_rounds[0].loser) == (0, 2)


def test_every_control_of_the_method_works(method):
    odds, places, dice, calls = method.explorers
    table = {"dice": ["5 5 5 5 5 5", "5 0 1"], "payouts": ["70 30"]}
    drive(odds, {"hand": ["p6"]})
    drive(places, table)
    drive(dice, table)
    drive(calls, table | {"hand": ["11111"], "bid": ["two pacos"]})


def test_the_invitations_to_drag_and_to_type_hold(method):
    odds, places, *_ = method.explorers
    assert "exact is 67% at best" in title_at(odds, unseen=1)
    assert "expects 0.33 points" in title_at(places, payouts="1")
    assert "expects 38.39 points" in title_at(places, dice="5 3 2", payouts="50%, 30%, 20%")
    assert "expects 669.64 points" in title_at(places, dice="5 3 2", payouts="$1,000 $500")


@pytest.mark.parametrize(
    ("explorer", "typed", "message"),
    [
        (1, {"dice": "5 5 5 5 5 5 5"}, "2 to 6 players"),
        (1, {"dice": "5 -1 2"}, "2 to 6 players"),
        (1, {"dice": ""}, "2 to 6 players"),
        (1, {"dice": "5 1", "payouts": "3 2 1"}, "3 payouts for 2"),
        (2, {"dice": "6 1"}, "at most 5 dice"),
        (3, {"dice": "4 5"}, "begin with your own 5"),
        (3, {"bid": "11x4"}, "10 dice in play"),
    ],
)
def test_a_table_that_cannot_be_is_refused(method, explorer, typed, message):
    with pytest.raises(ValueError, match=message):
        method.explorers[explorer].frame_at(**typed)


def test_first_place_by_the_square_reaches_every_figure_and_the_verdict():
    squared = reader("07").edit(*SQUARE)
    assert DISAGREE in squared.words
    assert list(squared.tables[0]) == ["here", "package"]
    places, dice, _ = squared.explorers
    figure = places.frame_at(dice="5 1").figure
    assert [ax.get_title() for ax in figure.axes] == ["here", "package"]
    assert [ax.texts[0].get_text() for ax in figure.axes] == ["96%", "83%"]
    assert "0.50 to a player with 1" in title_at(dice, dice="1 1")
    assert f"{25 / 26 - 16 / 17:.2f} to a player with 5" in title_at(dice, dice="5 1")
    assert sum(squared["duels"]) == pytest.approx(squared["leader_value"])
    assert "the more each one matters" not in squared.words
    assert "calza can do with less than even odds" in squared.words
    assert "more cautious" not in squared.words
    assert squared.tables[-1].loc["idm_calza", "verdict"] == "holds"


def test_other_odds_change_the_verdict_on_exact_bids():
    loaded = reader("07", ("for size in (2, 3)", "for size in (2,)")).edit("/ 6", "/ 12")
    assert loaded["verdicts"]["never_calza"] == "does not hold"


def test_the_verdicts_on_play_and_ratings(strategy):
    claims = strategy.tables[-1]
    assert claims["verdict"].to_dict() == {
        "idm_better": "partly holds",
        "chips": "does not hold",
        "palifico": "holds",
        "dudos": "cannot be told",
        "calzas": "cannot be told",
        "interval": "does not hold",
        "not_good": "does not hold",
        "independent": "does not hold",
        "too_few": "holds",
    }
    assert "1562.8 to 1609.2" in claims.loc["interval", "ours"]
    assert claims.loc["dudos", "ours"] == "54% (42% to 65%)"
    assert DISAGREE not in strategy.words


def test_the_plain_prose_on_play_is_true(strategy):
    assert strategy["ladder"].query("agent == 'idm' and opponent == 'naive'")["win"].iloc[0] < 0.5
    first = strategy["places"].query("place == '1st'").set_index("dice")
    assert (first["played"] < first["ICM"]).to_dict() == {5: False, 3: False, 2: True, 1: True}
    idm = strategy["run"].games.query("agent == 'idm'")
    assert strategy["dudos"]["idm"] == pytest.approx(idm["right_dudos"].sum() / idm["dudos"].sum())
    tells = strategy["tells"]
    assert tells.index[tells["extra_low"] <= 0].tolist() == [("opening", "idm")]
    assert strategy["bluffs"]["naive"] == 0 < strategy["bluffs"]["expert"] < strategy["wary_bluffs"]
    assert strategy["one_each"].value < 0 < strategy["two_each"].value
    assert (strategy["two_each"].strategy()["1x6"] > 0.5).mean() > 0.5


def test_every_control_of_the_endgame_works(strategy):
    drive(strategy.explorers[-1], {"bids": ["", "2x6, 2 pacos"]})


def test_another_table_can_be_played_out():
    duel = reader("08", *SMALLER).edit("[5, 3, 2, 1]", "[4, 2]", until="worst =")
    assert duel["places"]["ICM"].tolist() == pytest.approx([2 / 3, 1 / 3, 1 / 3, 2 / 3])
    assert f"{duel['worst']['played']:.0%} of games" in duel.titles[0]


def test_a_longer_series_does_not_mend_the_t_interval():
    longer = reader("08", *SMALLER).edit("= 22, 100", "= 100, 100")
    assert "After 100 games" in longer.words
    assert "100 ratings are far from 100 independent" in longer.words
    assert longer["verdicts"]["independent"] == "does not hold"


def test_the_rating_experiment_among_equals():
    equals = reader("08", *SMALLER).edit('"idm", "naive", "naive"', '"idm", "idm", "idm"')
    interval = stats.ttest_1samp(equals["series"].loc[3], 1600).confidence_interval()
    assert equals["ends"].loc[3, ["low", "high"]].tolist() == pytest.approx(interval)
    assert equals["truth"].value == pytest.approx(1500, abs=15)
    # Among three equals the share of opponents beaten is 0, 1/2 or 1; a rating is 2/3 of the lead.
    noise = np.sqrt(1 / 6) * 4 * 400 / np.log(10) * 2 / 3
    assert equals["games_needed"] == pytest.approx((2.8 * noise / 14) ** 2, rel=0.2)


def test_other_figures_give_other_verdicts():
    steadier = reader("08", *SMALLER).edit("52.2958", "20")
    assert steadier["verdicts"]["not_good"] == "holds"


def test_the_switches_run_the_stored_studies_again(monkeypatch):
    notebook, asked = reader("08", *SMALLER), []
    notebook.read()
    fit = perudo.fit_chips(2, "naive", 200, seed=1)
    found = perudo.exploit("naive", perudo.Rules(dice=1), seed=1, fresh=4)

    def fit_once(players, agent, games, seed):
        asked.append((players, games))
        return fit.assign(players=players)

    def briefly(agent, games, **options):
        return dataclasses.replace(found, against=agent)

    monkeypatch.setattr(perudo, "fit_chips", fit_once)
    monkeypatch.setattr(perudo, "exploit", briefly)
    assert "5 dice are" in notebook.edit("refit = False", "refit = True", until="refit").words
    assert dict(asked) == remake.GAMES
    again = notebook.edit("again = False", "again = True", until="practise_again")
    assert again["counters"]["against"].tolist() == list(
        perudo.shipped("exploitability")["against"]
    )
