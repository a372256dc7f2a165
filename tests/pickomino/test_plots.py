"""What the figures say."""

import pandas as pd
import pytest
import seaborn as sns
from matplotlib import pyplot
from matplotlib.colors import to_hex

import gamelab
from gamelab import pickomino
from gamelab.pickomino.analysis import Problem, keep_odds
from gamelab.pickomino.plots import plot_keep_odds, plot_turn_odds

ROLL = "1 2 2 2 2 2 4 5"


def title(ax):
    return " ".join(ax.get_title().split())


PLOTS = {
    "Keep the 4: 1.20 worms": (pickomino.plot_advice, lambda: pickomino.advise(ROLL)),
    "Whatever is kept": (pickomino.plot_advice, lambda: pickomino.advise("1 1", "5 5 5 4 4 4")),
    "after the 4, and 71% after the five 2s": (plot_keep_odds, lambda: keep_odds(Problem(ROLL))),
    "busts 100%": (plot_keep_odds, lambda: keep_odds(Problem("1 1", "5 5 5 4 4 4"))),
    "1.64 worms on average, and busts 23%": (plot_turn_odds, pickomino.turn_odds),
    "expert against random does best": (pickomino.plot_study, lambda: pickomino.shipped("ladder")),
    "with 53.6% of the wins": (pickomino.plot_study, lambda: pickomino.shipped("stealing")),
}


def colours(figure):
    bars = [bar.get_facecolor() for ax in figure.axes for bar in ax.patches]
    lines = [c for ax in figure.axes for each in ax.collections for c in each.get_edgecolor()]
    return set(map(to_hex, bars + lines))


@pytest.mark.parametrize("finding", PLOTS)
def test_a_plot_states_its_finding_in_one_panel_and_in_the_users_colours(finding):
    draw, table = PLOTS[finding]
    figure, (other, ax) = pyplot.subplots(1, 2)
    with sns.color_palette(["#111111", "#222222", "#333333"]):
        assert finding in title(draw(table(), ax))
    assert not other.has_data()
    assert not figure.get_suptitle()
    assert colours(figure) & {"#111111", "#222222"}
    assert colours(draw(table(), color=["#444444", "#555555"]).figure) & {"#444444", "#555555"}


def test_a_plot_refuses_another_table():
    for draw, maker in [(pickomino.plot_advice, "advise"), (pickomino.plot_study, "shipped")]:
        with pytest.raises(ValueError, match=maker):
            draw(pd.DataFrame({"a": [1]}))


def test_several_rule_sets_are_told_apart_or_refused():
    labels = pickomino.plot_study(pickomino.shipped("returned")).get_yticklabels()
    assert ["turned over" in label.get_text() for label in labels] == [False, True]
    rules = pickomino.Rules(), pickomino.Rules(tiles=range(24, 30))
    with pytest.raises(ValueError, match="one set of rules"):
        pickomino.plot_advice(pd.concat(pickomino.advise(ROLL, rules=each) for each in rules))


def test_a_small_risk_is_not_called_none():
    advice = pickomino.advise("w w w w 1 2 3 4", centre=[21, 22, 23])
    assert title(pickomino.plot_advice(advice)).endswith("a bust 0.1% of the time")
    odds = keep_odds(Problem("w w w w 1 2 3 4", centre=[21, 22, 23]))
    assert "busts 0.1% of the time" in title(plot_keep_odds(odds))
    odds = pickomino.turn_odds("w w w w 1 2 3 4", centre=[21, 22, 23])
    assert title(plot_turn_odds(odds)).endswith("busts 0.1% of the time")


def test_a_likely_bust_is_not_called_certain():
    odds = pickomino.turn_odds(centre=[36], kept="1")
    assert "busts >99.9% of the time" in title(plot_turn_odds(odds))


def test_advice_in_a_game_is_drawn_as_chances_of_winning():
    game = pickomino.Game.from_position([22, 32], [[], [21]], kept="3 3 w w w")
    advice = pickomino.advise(game)
    assert advice["cost"].round(3).tolist() == [0, 0.533]
    assert title(pickomino.plot_advice(advice)) == "Roll: 77.6% chance of winning"
    with pytest.raises(ValueError, match="no other arguments"):
        pickomino.advise(game, objective="points")


def test_a_move_that_was_not_weighed_shows_no_value():
    game = pickomino.Game.from_position([22, 32], [[], [21]], kept="3 3 w w w")
    ax = pickomino.plot_advice(pickomino.advise(game).assign(value=float("nan")))
    assert title(ax) == "Roll"
    assert not any(text.get_text() for text in ax.texts)


def test_a_figure_exports_with_its_position():
    path = gamelab.export(pickomino.plot_advice(pickomino.advise(ROLL, own_top=30)), "advice.csv")
    row = pd.read_csv(path).iloc[0]
    assert (row["parameter_roll"], row["parameter_own_top"]) == (ROLL, 30)
