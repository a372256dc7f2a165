"""Notebooks 09 and 10: their figures, their invitations, their explorers and their verdicts."""

import sys

import pytest

from gamelab import patchwork
from gamelab.ui.plots.text import DISAGREE
from gamelab.ui.plots.theme import sources
from tests.support.explorers import drive
from tests.support.notebooks import reader

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("patchwork-notebooks")]

FEWER_ORDERS = [
    ("samples=300", "samples=20"),
    ("samples=100,", "samples=12,"),
    ('"30 new orders": 30, "100 new orders": 100, ', ""),
    ("samples=1000", "samples=3"),
]
FEWER_GAMES = [
    ("games=100", "games=30"),
    ("games=120", "games=2"),
    ("nodes=4000", "nodes=200"),
    ("nodes=1000", "nodes=50"),
    ("games=40", "games=2"),
    ("range(80)", "range(10)"),
    ("games=2000", "games=10"),
    ("patchwork.explore_advice()", "None"),
]
PAPERS = "papers = full.query(\"evaluation != 'expert'\")"


@pytest.fixture
def packing():
    return reader("09", *FEWER_ORDERS)


@pytest.fixture
def strategy():
    return reader("10", *FEWER_GAMES)


def title(explorer):
    return sources(explorer.figure)[0].title


def test_the_plain_packer_gives_the_figures_in_the_prose(packing):
    found = packing.read(until="ranked = rank(")
    assert found.words.count("and the package agree") == 2
    assert found["ways"] == 7349
    assert (len(found["order"]), found["order"].count(0)) == (38, 5)
    assert [found["SHAPES"][n] for n in (1, 2, 3)] == ["##", ".#/##", "###"]
    assert {found["SHAPES"][n].count("#") for n in range(12, 17)} == {5}
    assert found["firsts"]["squares"][0] == (2, 3, 11)
    assert found["by_eye"].to_numpy().tolist() == [
        [(0, 1), 0],
        [(3, 4), 0],
        [(1, 2), 3],
        [(2, 3), 3],
    ]


def test_another_regret_stands_beside_the_packers_and_reaches_the_menu(packing):
    edited = packing.edit("shrinkage[~after].sum()", "shrinkage.sum()")
    assert DISAGREE in edited.words
    assert edited.tables[0].columns.tolist() == ["here", "package"]
    least = edited["ranked"]["cost"][0]
    assert least > edited["compiled"]["cost"][0]
    assert f"Costs run from {least} " in edited.words
    explorer = edited.explorers[0]
    explorer.set(offered=0)
    usual = title(explorer).split(":")[1]
    explorer.set(evaluation="regret, as written above")
    assert title(explorer).split(":")[1] != usual


def test_another_corner_rule_is_shown_to_differ(packing):
    edited = packing.edit("rows.min(), columns.min()", "columns.min(), rows.min()", "def sew")
    assert edited["firsts"]["squares"][0] == (18, 19, 27)
    assert DISAGREE in edited.words


def test_an_evaluation_of_ones_own_stands_beside_regret(packing):
    outline = "return np.diff(free, axis=0).sum() + np.diff(free, axis=1).sum()"
    inland = packing.edit(outline, "return -placement[1:-1, 1:-1].sum()")
    assert "yours **loses to regret**" in inland.words
    assert f"covers {inland['by_order']['yours'].mean():.1f} squares" in inland.words
    assert "+ yours" in inland.titles[0]
    assert "+ regret" in inland.titles[1]
    inland.explorers[0].set(policy="pareto-every", evaluation="yours", seed=8)
    assert title(inland.explorers[0]) == inland.titles[0]
    border = packing.edit(outline, "return placement[1:-1, 1:-1].sum()", until="outcome =")
    assert border["edge"].value > inland["edge"].value


def test_the_experiment_can_be_run_again(packing):
    stored = packing.read(until="RUN_AGAIN")["full"].query("problem < 3")
    again = packing.edit("RUN_AGAIN = False", "RUN_AGAIN = True")
    assert again["full"]["area"].tolist() == stored["area"].tolist()
    assert "Over 3 orders" in again.words


@pytest.mark.parametrize("number", range(3))
def test_every_control_of_the_packing_explorers_works(packing, number):
    drive(packing.read(until="patchwork-packing").explorers[number])


@pytest.mark.parametrize(("policy", "evaluation"), [("action-every", "regret"), ("all", "random")])
def test_the_placement_marked_chosen_is_sewn_one_piece_later(packing, policy, evaluation):
    explorer = packing.read(until="patchwork-candidates").explorers[0]
    explorer.set(policy=policy, evaluation=evaluation, seed=1, offered=2)
    (before,) = sources(explorer.figure)
    explorer.set(offered=3)
    (after,) = sources(explorer.figure)
    sewn = set(after.parameters["quilt"]) - set(before.parameters["quilt"])
    assert {"abcdefghi"[s % 9] + str(s // 9 + 1) for s in sewn} == set(
        before.data["squares"][0].split()
    )


def test_the_packing_claims_get_their_verdicts(packing):
    pytest.importorskip("ortools")
    found = packing.read()
    assert found.tables[-1].columns.tolist() == ["claim", "article", "ours", "verdict"]
    assert found.tables[-1]["verdict"].to_dict() == {
        "regret": "holds",
        "candidates": "partly holds",
        "reverse": "holds",
        "packing": "partly holds",
        "input-order": "holds",
        "combinations": "does not hold",
        "control": "holds",
    }
    assert (found["means"].size, found["distinct"], len(found["choosing"])) == (161, 82, 14)
    assert found["left_empty"]["expert"] < found["left_empty"]["regret"]


def test_without_or_tools_the_notebook_says_so_and_goes_on(packing, monkeypatch):
    packing.read(until="patchwork-packing")
    monkeypatch.setitem(sys.modules, "ortools.sat.python.cp_model", None)
    found = packing.edit("corner = ~EMPTY", "corner = ~EMPTY")
    assert "[cp]" in found.words
    assert found["verdicts"]["control"] == "cannot be told"
    assert "pip install" in found.tables[-1]["ours"]["control"]


@pytest.mark.parametrize(
    ("area", "failing"),
    [
        ("81 - full['area']", {"regret", "candidates", "reverse"}),
        ("full['area'] + 50 * (full['policy'] == 'afc')", {"packing"}),
        ("full['area'] - 9 * full['policy'].str.startswith('input')", {"input-order"}),
    ],
)
def test_the_packing_verdicts_follow_the_table(packing, area, failing):
    verdicts = packing.edit(PAPERS, f"{PAPERS}.assign(area={area})")["verdicts"]
    assert {verdicts[key] for key in failing} == {"does not hold"}


def test_the_model_is_judged_against_trying_every_square(packing):
    pytest.importorskip("ortools")
    edited = packing.edit("fitting(piece, crowded)", "fitting(piece, quilt)")
    assert edited["verdicts"]["control"] == "does not hold"


def test_the_whole_game_claims_get_their_verdicts(strategy):
    found = strategy.read()
    assert found.tables[-1]["verdict"].to_dict() == {
        "plies": "partly holds",
        "branching": "does not hold",
        "repeats": "holds",
    }
    assert found["plies_each"].holds(23)
    assert found["branching"].low > found["as_counted"].high
    edited = strategy.edit("twice, thrice =", "coded = coded.assign(in_a_row=1)\ntwice, thrice =")
    assert edited["verdicts"]["repeats"] == "does not hold"


def test_turns_and_the_programs_count_match_the_game_itself(strategy):
    found = strategy.read(until="def both_counts")

    def by_playing(game):
        buys = [move for move in game.legal_moves() if isinstance(move, patchwork.Buy)]
        if not buys:
            return {"moves": 1, "counted": 1}
        after = game.copy()
        after.play(buys[-1])
        view = after.view()
        leather = view.empty[view.seat] if view.leather_due else 0
        last = sum(move.patch == buys[-1].patch for move in buys)
        return {"moves": len(buys) + 1, "counted": last + leather}

    coded = patchwork.agent("greedy", formula="code")
    assert found["turns_of"](coded, by_playing, 5).equals(found["coded"].query("game < 5"))
    run = found["gamelab"].simulate(found["rules"], [coded, coded], 30, seed=1)
    assert found["per_game"].tolist() == run.games.groupby("game")["turns"].sum().tolist()


def test_a_free_patch_with_income_is_worth_more_than_a_slow_small_one(strategy):
    found = strategy.read(until="ranks =")
    assert "agree on all 33" in found.words
    assert (found["worth"].loc[21] > found["worth"].loc[2])[["worth", "taken"]].all()
    assert found["points_per_step"](52)[21] == 12 + 1
    drive(found.explorers[0])


def test_a_sum_of_ones_own_reaches_the_slider_and_the_correlation(strategy):
    usual = strategy.read(until="ranks =")
    edited = strategy.edit('- patches["buttons"]', '- 2 * patches["buttons"]')
    assert DISAGREE in edited.words
    assert "At step 0, patch 24 is the best buy at 8.0" in edited.words
    agreement = edited["ranks"]["points_per_step"]
    assert agreement > usual["ranks"]["points_per_step"]
    assert f"the search's opinion is {agreement:.2f}" in edited.words
