"""Notebooks 01 and 02: their figures, and every invitation taken up."""

import itertools

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import gamelab
from gamelab import crisscross
from gamelab.crisscross import Rules
from gamelab.ui.plots.text import DISAGREE
from tests.crisscross.test_analysis import MEANS
from tests.support.explorers import drive
from tests.support.notebooks import reader

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("crisscross-notebooks")]

EXAMPLE = "52244 / 55513 / 36514 / 36111 / 66266"
LAST_LINE = "return sum(rules.table"
ARTICLE_CASES = ["5 × 5, six faces", "4 × 4", "6 × 6", "four faces", "table 2, 4, 8, 16"]


def scoring():
    return reader("01", ("1_000_000", "100_000"), ("range(2, 8)", "range(2, 6)"))


def strategy():
    return reader(
        "02",
        ("[5000, 5000, 300, 5000]", "[300, 300, 4, 300]"),
        ("games=500, seed=3, record=500", "games=150, seed=3, record=150"),
        ("games=600, seed=4, record=600", "games=40, seed=4, record=40"),
        ("games=300, seed=6", "games=20, seed=6"),
        ("games=1000, seed=8, record=1000", "games=150, seed=8, record=150"),
        ("100_000", "5000"),
    )


def title_of(explorer):
    return explorer.figure.axes[0].get_title().replace("\n", " ")


def legend_of(explorer):
    return [text.get_text() for text in explorer.figure.axes[0].get_legend().texts]


def test_the_plain_method_gives_the_reference_means():
    found = scoring().read()
    for size, faces, table, mean in MEANS:
        assert found["exact_mean"](Rules(size, faces, table)) == pytest.approx(mean, abs=1e-6)
    assert found["bug_mean"] == pytest.approx(24.912)
    assert found["bug"].mean() == pytest.approx(24.912, abs=0.2)
    assert found["sources"]["mean"].round(2).tolist() == [-28.94, 12.22, 2.36, 0.74, 0.09]
    assert DISAGREE not in found.words


def test_the_prose_on_the_example_and_the_sixteen_ways():
    found = scoring().read()
    assert [found["runs_in"](found["example"][row]) for row in (0, 2)] == [[2, 2], []]
    assert "The grid above scores 20." in found.words
    assert (len(found["sixteen"]), found["sixteen"]["neighbours"][3]) == (16, "≠ ≠ = =")
    assert found["sixteen"]["chance"].sum() == pytest.approx(1)
    assert len(found["lines"](found["example"], Rules())) == found["line_count"](Rules()) == 12


def test_the_verdicts_on_the_article():
    found = scoring().read()
    assert found["verdicts"] == {
        **dict.fromkeys(ARTICLE_CASES, "partly holds"),
        **dict.fromkeys(["directions", "threes", "bug shape", "chance"], "holds"),
        "bug mean": "does not hold",
    }
    claims = found.tables[-1].set_index("article")
    assert list(claims) == ["claim", "ours", "verdict"]
    assert claims["ours"]["−14.2"] == "−19.31; with one face fewer −14.08 (exact)"
    assert claims["verdict"]["about 27"] == "does not hold"


@pytest.mark.parametrize(
    ("way", "example", "two_pairs"), [("max", 14, 2), ("len(runs) * sum", 32, 8)]
)
def test_another_score_for_a_line_reaches_everything(way, example, two_pairs):
    found = scoring().edit(LAST_LINE, LAST_LINE.replace("sum", way))
    assert found.tables[0].to_numpy().tolist() == [[example, 20]]
    assert found.words.count(DISAGREE) == 3
    assert found["line_points"]([2, 2], Rules()) == two_pairs

    every_line = itertools.product(range(1, 7), repeat=5)
    points = [found["line_points"](found["runs_in"](line), Rules()) for line in every_line]
    mean = 12 * np.mean(points)
    shown = f"{mean:.2f}".replace("-", "−")
    assert found["fair"].mean() == pytest.approx(mean, abs=0.25)
    assert found["sources"]["mean"].sum() == pytest.approx(mean)
    assert f"A random grid scores {shown}" in found.words
    assert "scoring code is right" not in found.words
    assert found["verdicts"]["5 × 5, six faces"] == "does not hold"

    grid, tables, scores = found.explorers
    grid.set(grid=EXAMPLE)
    assert title_of(grid).startswith(f"This grid scores {example}:")
    assert f"the usual table: {shown}" in legend_of(tables)
    assert {f"exact mean, {shown}", "the package's scoring, −13.52"} <= set(legend_of(scores))


def test_a_grid_without_its_diagonal_has_the_exact_mean_of_ten_lines():
    found = scoring().edit(
        ", *[diagonal] * rules.diagonal]", "]", until="exact = exact_mean(usual)"
    )
    assert found["exact"] == pytest.approx(crisscross.expected_score(Rules(diagonal=0)))


def test_the_packages_outline_is_exported_with_the_histogram():
    def exported(found):
        ax = Figure().gca()
        found["draw_chance"](ax, 1000, Rules(), seed=1)
        return pd.read_csv(gamelab.export(ax.figure, "scores.csv", overwrite=True))

    assert "package_share" not in exported(scoring().read())
    table = exported(scoring().edit(LAST_LINE, LAST_LINE.replace("sum", "max")))
    theirs = crisscross.score_distribution(1000, seed=1)
    outline = table[table["package_share"] > 0]
    assert outline["score"].tolist() == theirs["score"].tolist()
    assert outline["package_share"].tolist() == pytest.approx(theirs["share"].tolist())
    assert (table["count"].sum(), table["share"].sum()) == pytest.approx((1000, 1))


def test_the_other_claims_can_fail():
    old = "return sum(rules.table[min(run, longest)] for run in runs)"
    new = "return rules.table[5] ** 2 if max(runs) == 5 else -40 * (rules.size == 6) + 12"
    verdicts = scoring().edit(old, new)["verdicts"]
    assert {verdicts[key] for key in ("directions", "threes", "bug shape", "chance")} == {
        "does not hold"
    }


def test_randint_misses_a_face_until_it_is_mended():
    found = scoring().read()
    assert "never rolls a 6" in found.words
    assert found["rolled_mean"] == pytest.approx(-6.1056, abs=0.5)
    mended = scoring().edit("randint(1, 6", "randint(1, 7")
    assert "rolls every face" in mended.titles[0]
    assert mended["rolled_mean"] == pytest.approx(-13.5185, abs=0.5)
    assert mended["verdicts"] == found["verdicts"]


def test_the_settings_that_the_text_suggests():
    scores = scoring().read().explorers[-1]

    def row(**settings):
        return scores.frame_at(samples=10_000, **settings).table.iloc[0]

    assert not [label for label in legend_of(scores) if "package" in label]
    assert row(faces=5)["exact_mean"] == pytest.approx(-6.1056)
    assert row(faces=5, seed=2)["mean"] != row(faces=5)["mean"]
    assert row(penalty=0, diagonal=0)["min"] == 0
    assert row(faces=2)["median"] >= 20


def test_every_control_can_go_to_its_extremes():
    for explorer in scoring().read().explorers:
        drive(explorer, {"grid": [EXAMPLE, "aab.. / ..... / ..... / ..... / ....."]})


def test_an_opening_goes_beside_a_matching_start_or_else_on_the_diagonal():
    openings = strategy().read()["openings"]
    assert openings["chance"].sum() == pytest.approx(1)
    for opening in openings.itertuples():
        placed = list(zip(opening.move.cells, opening.roll, strict=True))
        if 1 in opening.roll:
            assert any(sum(cell) == 1 and die == 1 for cell, die in placed)
        else:
            assert any(sum(cell) == 4 for cell, _ in placed)


def test_the_expert_fills_rows_one_and_four_early_and_greedy_otherwise():
    found = strategy().read()
    assert "Rows 1 and 4 come early. The expert does not" in found.words
    assert found["rounds"].sum() == pytest.approx(2 * sum(range(1, 13)), abs=1)
    greedy = strategy().edit('["expert"], games=150', '["greedy"], games=150', until="habit =")
    assert "the greedy agent fills" in greedy.words
    assert "The expert does not" not in greedy.words
    assert not greedy["rounds"].equals(found["rounds"])


def test_forecasts_end_in_the_scores():
    found = strategy().read()
    assert found["paths"].loc[12].tolist() == found["played"].games["score"].tolist()


def test_upsets_pair_games_by_their_dice_and_count_a_tie_half():
    found = strategy().read()
    assert found["wins"](pd.Series([1, 10, np.nan]), pd.Series([2, 10, 5])).mean() == 0.25
    lead = found["by_game"]["greedy"] - found["by_game"]["expert"]
    assert found["upset"]["the same"] == pytest.approx((np.sign(lead).mean() + 1) / 2)
    assert found["upsets"]["win_high"].min() > 0


def test_runs_are_counted_in_rows_columns_and_the_diagonal():
    grid = crisscross.Game.from_position(EXAMPLE, rules=Rules(placement="free")).view().grid
    runs = strategy().read()["runs_per_sheet"]([grid])
    assert runs.to_dict() == {"no run": 2, "run of 2": 8, "run of 3": 4}


def test_a_table_of_ones_own_gets_its_expert():
    found = strategy().edit("[1, 5, 15, 30]", "[9, 0, 0, 0]")
    assert found["trained"].rules == Rules(table=[9, 0, 0, 0])
    assert found["habits_cost"]["steep"].low > 0
    assert f"table 9, 0, 0, 0 those habits cost {found['habits_cost']['steep']:.1f}" in found.words
    assert found["styles"].loc["run of 2"].idxmax() == "steep"


def test_the_expert_beats_a_score_of_twenty_but_not_of_fifty():
    assert strategy().read().tables[-1]["verdict"].tolist() == ["holds"]
    assert strategy().edit("PERSON = 20", "PERSON = 50")["verdicts"] == {"agent": "does not hold"}
