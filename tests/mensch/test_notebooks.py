"""Notebooks 05 and 06: their figures, their prose and every invitation."""

import dataclasses

import numpy as np
import pytest
from matplotlib.colors import to_hex

import gamelab
from gamelab import mensch
from gamelab.ui.plots.text import DISAGREE
from tests.support.explorers import drive
from tests.support.notebooks import reader

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("mensch-notebooks")]
HOLDS, PARTLY, FAILS, UNDECIDED = "holds", "partly holds", "does not hold", "cannot be told"
COLOURS = ["blue", "yellow", "red", "green"]
BOUNCES = '"was >= 40 and now < 40", "now"'


def heatmaps():
    smaller = [("games=100,", "games=6,"), ("20_000", "2000"), ("games=10_000", "games=500")]
    return reader("05", *smaller, ('"games", 1000,', '"games", 100,'))


def strategies():
    return reader(
        "06",
        ("1_000_000", "20_000"),
        ("games=5000", "games=100"),
        ("15_000", "600"),
        ("games=3000", "games=100"),
        ("games=10_000, seed=5", "games=500, seed=5"),
        ("games=10_000, seed=6", "games=100, seed=6"),
        ("games=100_000", "games=30"),
        ('"games", 5000,', '"games", 1000,'),
    )


def title(explorer):
    return " ".join(explorer.figure.axes[0].get_title().split())


def shorten(explorer, **others):
    """Leave some controls their value and one other, which makes driving them quicker."""
    for name, other in others.items():
        control = explorer.controls[name]
        assert other in control._options_values
        control.options = [control.value, other]


def test_the_roll_to_check_by_eye_shows_what_the_prose_says():
    read = heatmaps().read(until="cross_check")
    by_eye, roll = read["by_eye"], read["first_hit"]
    assert by_eye.query("stays == 1 and hits == 1").index.tolist() == [roll["move"].target]
    assert by_eye[["stays", "hits"]].sum().tolist() == [1, 1]
    assert by_eye["occupancy"].sum() == sum(0 <= p < 40 for own in roll["after"] for p in own)
    assert "agree on all 120 numbers" in read.words


def test_another_way_to_count_is_shown_beside_the_packages():
    edited = heatmaps().edit('count(tokens, "now")', 'count(tokens, "was")', until="cross_check")
    assert DISAGREE in edited.words
    assert list(edited.tables[-1]) == ["here", "package"]


def test_the_board_is_as_the_prose_says():
    read = heatmaps().read()
    reference = [0.158, 0.094, 0.097, 0.097, 0.103, 0.106, 0.107, 0.121, 0.177, 0.245]
    by_arm = read["careless"]["occupancy"].to_numpy().reshape(4, 10)
    assert by_arm.mean(axis=0) == pytest.approx(reference, abs=0.006)
    assert "He was right" in read.words
    hits = read["places"].groupby("square")["hits"].sum()
    assert set(hits.nlargest(6).index % 10) == {9, 0}
    assert set(read["risk"].nlargest(3).index) == {10, 20, 30}
    assert read["risk"].idxmin() == 0
    assert set(read["own"][read["own"] > 0].index % 10) <= {7, 8, 9}
    assert list(read.tables[-1]["verdict"]) == [HOLDS, PARTLY, HOLDS, HOLDS, PARTLY]


def test_reds_tokens_alone_are_the_packages_count_for_red():
    edited = heatmaps().edit(BOUNCES, '"seat == 2", "now"')
    red = mensch.occupancy(games=6, seed=1, by_colour=True).query("colour == 'red'")
    expected = red.groupby("square")["occupancy"].sum() * len(edited["rolls"]) / 6
    assert edited["own"].tolist() == pytest.approx(expected.tolist())
    assert f"{expected.sum():,.1f} a game" in edited.titles[0]


def test_tokens_left_standing_and_those_moved_are_all_of_the_rollers():
    edited = heatmaps().edit(BOUNCES, '"seat == roller and now == was", "now"', until="In {len(")
    rolls = edited["rolls"]
    on_ring = sum(0 <= p < 40 for roll in rolls.itertuples() for p in roll.before[roll.seat])
    moved = sum(0 <= move.source < 40 for move in rolls["move"].dropna())
    assert f"Of the {(on_ring - moved) / 6:,.1f} in a game" in edited.words


def test_tokens_strike_from_where_the_hitting_moves_began():
    strikes = '"hit and seat == roller and now != was", "was"'
    edited = heatmaps().edit(BOUNCES, strikes, until="In {len(")
    hitting = edited["rolls"].query("hit").itertuples()
    squares = [(r.move.source + 10 * r.seat) % 40 for r in hitting if 0 <= r.move.source < 40]
    assert edited["own"].tolist() == pytest.approx(np.bincount(squares, minlength=40) / 6)


def test_a_measure_that_counts_nothing_is_drawn_too():
    edited = heatmaps().edit(BOUNCES, '"seat == 9", "now"', until="In {len(")
    assert "on 0 of the 40 squares" in edited.words


def test_the_claims_about_the_board_can_fail():
    exact = 'mensch.occupancy(mensch.Rules(home="stay"), games=2000'
    assert heatmaps().edit("mensch.occupancy(games=2000", exact)["verdicts"]["last square"] == FAILS


def test_every_control_of_the_heatmap():
    (explorer,) = heatmaps().read().explorers
    assert set(dataclasses.asdict(mensch.Rules())) <= set(explorer.controls)
    explorer.set(games=1000, colour="red")
    assert title(explorer).startswith("Red's tokens")
    explorer.set(players=2, colour="green")
    assert "green has no tokens in a game of 2 players" in str(explorer.error)
    assert [explorer.controls[name].disabled for name in ("yellow", "red")] == [False, True]
    explorer.set(players=4, games=10, colour="blue")
    assert "too little play" in title(explorer)
    shorten(explorer, games=1, colour="all", **dict.fromkeys(COLOURS, "random"))
    drive(explorer)


def test_the_battles_match_a_plain_simulation_and_the_claims_follow():
    read = strategies().read()
    assert read["shares"]["win"].tolist() == pytest.approx([0.234, 0.24, 0.266, 0.261], abs=0.01)
    assert "could be chance" in read.titles[0]
    verdicts = read["verdicts"]
    assert [verdicts[key] for key in ("eager", "winner")] == [FAILS, FAILS]
    assert verdicts["defensive"] in (FAILS, UNDECIDED)  # it takes the million
    assert [verdicts[key] for key in ("unsound", "random")] == [HOLDS, HOLDS]
    assert read["staying"]["win"].mean() == pytest.approx(0.375, abs=0.06)
    assert read["better"]["the official rules"] == "eager"
    assert "a six must enter" in read["turned"]
    by_tactic = read["shares"]["win"].to_numpy().reshape(2, 2).mean(axis=1)
    assert read["eager_edge"].value == pytest.approx(by_tactic[0] - by_tactic[1])


def test_the_claims_about_strategy_turn_with_the_rules():
    boxed = "battle = gamelab.simulate(official, mensch.BATTLE, games=2000)\neager_edge, da_edge ="
    assert strategies().edit("eager_edge, da_edge =", boxed)["verdicts"]["eager"] == HOLDS


def test_crowns_agree_with_cutting_the_run_into_battles():
    read = strategies().read(until="def crowns")
    wins = read["battle"].games["win"].to_numpy().reshape(-1, 10, 4).sum(axis=1)
    top = wins == wins.max(axis=1, keepdims=True)
    cut = (top / top.sum(axis=1, keepdims=True)).mean(axis=0)
    assert read["crowns"](10) == pytest.approx(cut, abs=0.025)


def test_effects_are_differences_of_averages_over_the_other_factor():
    read = strategies().read(until="ttest_1samp")
    agents = [mensch.strategy("defensive", tactic=tactic) for tactic in ("eager", "hedge")]
    agents += [mensch.strategy(tactic=tactic) for tactic in ("eager", "hedge")]
    shares = gamelab.matchups(mensch.Rules(), agents, "ad-hedge", 600, 3)["win"]
    found = read["effects"]["gain"]
    assert found["style: defensive"] == pytest.approx(shares[:2].mean() - shares[2:].mean())
    assert found["interaction: hedge, with no style"] == pytest.approx(shares[3] - shares[2])
    assert read["clear"].equals(read["effects"].eval("gain_low > 0 or gain_high < 0"))
    needed = read["effects"]["games_needed"]
    assert (needed[~read["clear"]] > 600).all()
    assert needed["style: defensive"] < needed["style: da, not ad"]


def test_a_familys_own_rule_gets_a_row():
    own = '"three tokens each": mensch.Rules(tokens=3), "three tries":'
    edited = strategies().edit('"three tries":', own)
    assert edited["grid"].shape == (15, 4)
    assert edited["grid"].loc["three tokens each"].sum() == pytest.approx(1)
    assert f"better under {sum(edited['better'] == 'eager')} of these rules" in edited.words


def test_the_search_finds_the_stored_rule_of_one_style():
    read = strategies().read(until="search_again")
    found = read["search"](mensch.Rules.official(), "ad-eager", 1, games=8000)
    assert found == read["thumbs"].loc["official", "strategy"].iloc[0]


def test_searching_again_takes_the_stored_results_place():
    few = "search_again = True\nwins = lambda agent, *_: np.array([len(repr(agent))])"
    edited = strategies().edit("search_again = False", few)
    assert list(edited["winners"]) == list(mensch.shipped("rules_of_thumb"))
    assert set(edited["winners"]["games"]) == {30}
    assert edited["thumbs"]["words"].iloc[-1].capitalize() in edited.words


@pytest.mark.parametrize("name", ["article", "official"])
def test_the_stored_rules_of_thumb_win_as_recorded(name):
    read = strategies().read(until="search_again")
    kept, (rules, opponent) = read["thumbs"].loc[name], read["settings"][name]
    live = gamelab.matchups(rules, list(kept["strategy"]), opponent, 4000, 9, 1)
    assert live["win"].tolist() == pytest.approx(kept["win"].tolist(), abs=0.02)


def test_every_control_of_the_battle():
    explorer = strategies().read(until="mensch-battle").explorers[-1]
    explorer.set(players=2, first="random", second="expert")
    assert title(explorer) == "expert leads after 100 games, and by more than chance"
    assert explorer.controls["third"].disabled
    ax = explorer.figure.axes[0]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["random", "expert"]
    assert len(set(map(to_hex, ax.collections[-1].get_facecolors()))) == 2
    assert not [c for c in explorer.controls.values() if "blue" in c.description]
    explorer.set(home="stay", no_jumping=True)
    assert "contradicts" in str(explorer.error)
    explorer.set(home="bounce", no_jumping=False, players=4, first="ad-eager", second="da-eager")
    shorten(explorer, games=300, **dict.fromkeys(["first", "second", "third", "fourth"], "random"))
    drive(explorer)


def test_every_control_of_the_strategy():
    explorer = strategies().read(until="mensch-strategy").explorers[-1]
    assert "hit an opponent; else land out of danger; else move the" in explorer._below.value
    shorten(explorer, games=100, opponent="random", first="(nothing)", second="home", third="enter")
    drive(explorer)
