"""What a grid scores."""

import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gamelab.crisscross import Rules, random_grids, score_grid
from gamelab.crisscross.rules.scoring import lines_in


def obvious_score(grid, rules):
    def line_score(line):
        runs = [len(list(run)) for symbol, run in itertools.groupby(line) if symbol]
        points = [rules.table[min(run, max(rules.table))] for run in runs if run > 1]
        return sum(points) if points else rules.penalty

    rising = [grid[-1 - i][i] for i in range(len(grid))]
    straight = sum(map(line_score, [*grid, *zip(*grid, strict=True)]))
    return straight + rules.diagonal * line_score(rising)


@given(
    st.builds(
        Rules,
        size=st.integers(2, 10),
        faces=st.integers(1, 4),
        table=st.lists(st.integers(-1000, 1000), min_size=1, max_size=9),
        penalty=st.integers(-1000, 1000),
        diagonal=st.integers(0, 10),
    ),
    st.integers(0, 100),
)
def test_scores_agree_with_an_obvious_count(rules, seed):
    grids = np.random.default_rng(seed).integers(0, rules.faces + 1, (5, rules.size, rules.size))
    expected = [obvious_score(grid.tolist(), rules) for grid in grids]
    assert score_grid(grids, rules).tolist() == expected
    assert sum(line.points * line.times for line in lines_in(grids[0], rules)) == expected[0]


def test_empty_cells_form_no_run_and_the_diagonal_doubles_its_penalty():
    assert score_grid(np.zeros((5, 5), int)) == -60


def test_only_the_rising_diagonal_counts():
    falling = np.eye(5, dtype=int)
    assert (score_grid(falling), score_grid(falling[::-1])) == (-60, -50 + 2 * 10)


def test_any_array_of_grids_keeps_its_shape():
    grids = random_grids(600, seed=1)
    assert np.array_equal(score_grid(grids.reshape(2, 300, 5, 5)).ravel(), score_grid(grids))
    assert np.array_equal(score_grid(grids[::-7].astype(float)), score_grid(grids)[::-7])
    assert score_grid(grids[:0]).shape == (0,)
