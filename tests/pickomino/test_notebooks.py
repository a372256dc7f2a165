"""Notebooks 03 and 04: their figures, their plain prose, and every invitation taken up."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gamelab import pickomino
from gamelab.pickomino import Game
from gamelab.pickomino.remake import play_study
from gamelab.ui.plots import theme
from gamelab.ui.plots.text import DISAGREE
from tests.support.explorers import drive
from tests.support.notebooks import reader

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("pickomino-notebooks")]

HOUSE_RULE = "worms(kept) + 1 if worms(kept) and 1 in kept else worms(kept)"
FEW_DUELS = ('"points", 600', '"points", 2'), ('"worms", 1000', '"worms", 2')


@pytest.fixture
def roll():
    return reader("03").read()


@pytest.fixture
def strategy():
    return reader("04").read()


def title(explorer):
    return theme.sources(explorer.figure)[0].title


# 03: one turn


def test_the_recursion_gives_the_reference_values(roll):
    # From a solver that shares no code with the notebook's or the package's.
    assert roll["by_eye"] == pytest.approx((7 / 6, 1 / 2))
    assert roll["advice"].value.to_dict() == pytest.approx(
        {4: 1.203652, 5: 1.122053, 1: 1.053931, 2: 0.332433}, abs=1e-6
    )
    busts = [
        [0.291450, 0.318595, 0.392492, 0.708848],
        [0.249490, 0.250022, 0.296711, 0.708333],
        [0.244037, 0.236369, 0.279807, 0.708333],
        [0.024662, 0.024662, 0.024662, 0.375000],
    ]
    assert roll["table"].to_numpy() == pytest.approx(np.array(busts), abs=1e-6)
    styles = [[0.232232, 26.452658], [0.133056, 25.176336], [0.106973, 23.034259]]
    found = roll["styles"][["bust", "mean_points"]].head(3)
    assert found.to_numpy() == pytest.approx(np.array(styles), abs=1e-6)
    assert "agree on all 8 numbers" in roll.words


def test_the_beginner_plays_as_the_agent_highest(roll):
    agent = pickomino.intentions(Game(dice="manual").view(), "highest").attrs
    assert roll["beginner"].tolist() == pytest.approx(list(agent.values())[:3])


def test_the_first_rolls_are_all_there_and_price_the_highest_face(roll):
    openings = roll["openings"].set_index("roll")
    assert (len(openings), openings.chance.sum()) == (1287, pytest.approx(1))
    assert openings.cost["1 2 2 2 2 2 4 5"] == pytest.approx(1.203652 - 1.122053, abs=2e-6)
    assert openings.chance[openings.highest == 6].sum() > 0.5
    assert "wrong keep for 46% of first rolls" in roll.words


def test_totals_pile_up_at_21_and_25_and_the_bust_is_likeliest(roll):
    spread = roll["spread"]
    assert spread.loc["bust"].tolist() == pytest.approx(roll["advice"].bust.tolist())
    assert (spread.idxmax() == "bust").all()
    for chances in (spread[keep] for keep in ("the 1", "the 4", "the 5")):
        assert chances[["21", "22"]].min() > chances["24"] < chances["25"] > chances["26"]


def test_the_rule_of_thumb_for_stopping(roll):
    chart = roll["stop_chart"](roll["TILES"], (), 0)
    assert roll["share_rolled"](chart.loc[3]) > 0.85
    assert roll["share_rolled"](chart.loc[1]) < 0.15
    assert (chart.p_roll[2][[24, 28, 25, 29]] > 0.5).tolist() == [True, True, False, False]
    assert (round(roll["free"], 2), round(roll["staked"], 2)) == (0.47, 0.30)
    certain = chart[chart.p_roll.isin([0, 1])]
    assert ((certain.gain > 1e-9) == (certain.p_roll == 1)).all()


def test_what_the_prose_says_of_other_tables(roll):
    assert roll["late"].face.tolist()[:2] == [5, 4]
    chances = roll["odds"].set_index("tile").chance
    assert chances[[21, 22, 25]].sum() > 0.5
    assert chances[30] > 0.01


def test_the_verdicts_on_a_turn(roll):
    assert roll.tables[-1].columns.tolist() == ["claim", "article", "ours", "verdict"]
    assert roll.tables[-1].verdict.to_dict() == (
        dict.fromkeys(["best_keep", "highest", "meter"], "holds")
        | dict.fromkeys(["failure", "failure_order", "blind_program"], "partly holds")
    )


def test_another_prize_changes_the_figure_and_shows_both_results_and_the_notebook_goes_on():
    edited = reader("03").edit("if WORM in kept else 0", "if kept.count(WORM) >= 2 else 0")
    assert edited.titles[0] == "Keep the 4: 0.90 worms on average, and a bust 49% of the time"
    assert DISAGREE in edited.words
    assert edited.tables[0].columns.tolist() == ["here", "package"]
    assert "and also of play for worms" in edited.words
    assert edited["verdicts"]["blind_program"] == "does not hold"


def test_another_die_overturns_verdicts():
    edited = reader("03").edit("DIE = [1, 2, 3, 4, 5, WORM]", "DIE = [4, 4, 4, 5, WORM, WORM]")
    assert {edited["verdicts"][key] for key in ("best_keep", "failure", "meter")} == {
        "does not hold"
    }
    assert "order does not stand" in edited.words


@pytest.mark.parametrize(
    ("rule", "finding", "value"),
    [
        (HOUSE_RULE, "is the 1, not the 4", 1.7134),
        ("worms_on(total(kept))", "is still the 4", 1.2727),
        ("worms(kept) if total(kept) % 2 == 0 else 0", "is still the 4", 0.8185),
    ],
)
def test_a_house_rule_stands_beside_the_usual_ones(rule, finding, value):
    edited = reader("03").edit(HOUSE_RULE, rule, until="favourite =")
    assert finding in edited.titles[0]
    assert edited["house"].value.max() == pytest.approx(value, abs=1e-4)
    assert edited["usual"].equals(edited["advice"])
    assert f"is worth {value:.2f} worms" in edited.words


def test_another_first_roll_is_weighed_as_the_package_does():
    dice = "(1, 3, 3, 4, 4, 5, 5, WORM)"
    edited = reader("03").edit("first_roll = articles_roll", f"first_roll = {dice}")
    fast = pickomino.advise("1 3 3 4 4 5 5 w").set_index("face").value
    assert edited["usual"].value.to_dict() == pytest.approx(fast.to_dict())
    assert edited["verdicts"]["best_keep"] == "holds"


def test_the_stopping_explorer(roll):
    explorer = roll.explorers[0]
    explorer.set(own_top=33)
    assert "right 30% of the time" in title(explorer)
    for centre, steal in [("none", ""), ("21-25", "25 25"), ("20", ""), ("30-25", "")]:
        explorer.set(centre=centre, steal=steal)
        assert isinstance(explorer.error, ValueError)
    assert roll["table_of"]((21, 22, 25, 30), (25,), 30) == ((21, 22), (25,), 30)
    explorer.controls["own_top"].options = [0, 36]
    explorer.set(centre="21 to 36", steal="None", own_top=0)
    drive(explorer, {"centre": ["21-24, 35"], "steal": ["26 30"]})


def test_the_tables_that_the_prose_suggests_change_the_advice(roll):
    explorer = roll.explorers[1]
    titles = {title(explorer)}
    for table in ({"centre": "29-36"}, {"centre": "", "own_top": 33}):
        explorer.set(**table)
        titles.add(title(explorer))
    assert len(titles) == 3


# 04: whole games


def test_taking_the_last_tile_loses_by_one_worm_and_a_4_steals_27(strategy):
    game = strategy["ending"].copy()
    assert game.view().total + 4 == 27
    game.play("stop")
    assert game.scores[0] == game.scores[1] - 1


def test_in_the_endgame_taking_22_makes_the_opponent_bust_and_return_the_last_tile(strategy):
    assert strategy["endgame"].view().takes == 21
    after = Game.from_position([32], [[22], [21]], to_move=1, dice="manual")
    assert pickomino.intentions(after.view()).attrs["p_bust"] > 0.5
    busted = Game.from_position([32], [[22], [21]], 1, kept="1 1 1 1", roll="1 1 1 1").view()
    assert (busted.centre, busted.roller) == ((21,), 0)


def test_a_keener_thief_steals_more_and_25_most_of_all(strategy):
    odds = strategy["thefts"].pivot(index="tile", columns="weight", values="chance")
    assert (odds[0] < odds[2]).all()
    assert odds[2].idxmax() == 25
    assert odds[2].loc[33:].max() < 0.03
    assert odds[1][25] == pytest.approx(pickomino.turn_odds(steal=[25]).chance[25 - 21])


def test_an_evenings_chances_add_up_to_the_ladder(strategy):
    evening = strategy["evening"]
    share = (evening.wins * evening.chance / 10).groupby(evening["playing like"], sort=False).sum()
    assert share.tolist() == pytest.approx((1 - strategy["ladder"].win.head(4)).tolist())


@pytest.mark.parametrize(("dice", "worm"), [(30, 0.4), (600, 0.21)])
def test_the_stated_power_is_how_often_such_dice_are_caught(strategy, dice, worm):
    chances = [(1 - worm) / 5] * 5 + [worm]
    samples = np.random.default_rng(1).choice(list("12345w"), (600, dice), p=chances)
    caught = np.mean([pickomino.check_dice(" ".join(faces)).suspicious for faces in samples], 0)
    pearson, binomial = strategy["power"]([dice], worm).iloc[0]
    assert binomial == pytest.approx(caught[1], abs=0.06)
    assert pearson == pytest.approx(caught[0], abs=0.06 if dice > 60 else 0.15)  # "rough"


def test_one_games_dice_pass_and_prove_little(strategy):
    check = strategy["experts_trial"]
    assert check.power.tolist() == pytest.approx([0.140845, 0.347656], abs=1e-6)
    assert check.dice_needed.tolist() == [1900, 1100]
    assert "dice pass" in strategy.words


def test_the_dice_explorer_takes_typed_and_saved_rolls(strategy):
    Path("rolls.csv").write_text("player,dice\nHost,wwww\nGuest,123\n", encoding="utf-8")
    (explorer,) = strategy.explorers
    texts = {"rolls": ["1"], "file": ["rolls.csv"], "player": ["Host"], "column": ["dice"]}
    drive(explorer, texts, ["player", "column"], ["player", "column"])
    explorer.set(file="rolls.csv", player="Host")
    assert title(explorer).startswith("These 4 dice look loaded")


def test_played_afresh_the_studies_are_those_that_remake_stores():
    few = reader("04", ("games = 1000", "games = 12"), *FEW_DUELS)
    edited = few.edit("afresh = False", "afresh = True")
    for name in ("ladder", "stealing", "first", "returned"):
        pd.testing.assert_frame_equal(edited[name].reset_index(drop=True), play_study(name, 12))
    assert f"{edited['duel']['expert', 'worms']:.1%}" in edited.words
    assert ("A little." in edited.words) == (edited["first"].win_low.iloc[0] > 0.5)
    assert edited["verdicts"]["whole_game"] == "cannot be told"


def test_a_new_weight_is_played_beside_the_stored_ones():
    few = reader("04", ("games = 1000", "games = 12"), *FEW_DUELS)
    edited = few.edit("weights = [0, 2, 4]", "weights = [0, 2, 3, 4]")
    assert edited["stealing"].games.tolist() == [20_000, 20_000, 12, 20_000] * 2
    assert "double wins 53.6% (52.9% to 54.3%)" in edited.words


def test_the_verdicts_on_whole_games_hold_and_fall_when_a_pair_is_swapped(strategy):
    assert strategy.tables[-1].verdict.tolist() == ["holds"] * 3
    few = reader("04", ("games = 1000", "games = 12"), *FEW_DUELS)
    edited = few.edit('("expert", "highest", 100)', '("highest", "expert", 100)')
    assert edited.tables[-1].verdict["fair_dice"] == "does not hold"
    assert edited.tables[-1].ours["fair_dice"].startswith("highest wins")
