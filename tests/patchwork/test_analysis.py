"""Advice, packing and the experiment."""

import functools
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

import gamelab
from gamelab import patchwork
from gamelab.core.runs.intervals import mean_interval
from gamelab.patchwork import Game, Rulebook
from gamelab.patchwork.rules import orientations, spots

QUICK = patchwork.agent("watchful", nodes=200)


def test_a_typed_table_and_a_game_get_the_same_advice():
    game = Game.from_position([21, 9, 24, 25, 26], ["a1 b1 a2 b2", ""], [6, 3], [2, 0], [8, 10])
    table = {"quilts": ["a1-b2", "none"], "buttons": "6, 3", "income": "2 0", "positions": "8 10"}
    advice = patchwork.advise("21 9 24-26", QUICK, **table)
    assert advice.equals(patchwork.advise(game, QUICK))
    assert sorted(map(str, advice["move"])) == sorted(map(str, game.legal_moves()))
    assert (advice["cost"] == advice["value"][0] - advice["value"]).all()
    assert set(advice["patch"].dropna()) == {21, 9, 24}


def test_a_game_of_the_rulebook_gets_advice_too():
    assert patchwork.advise(gamelab.Game(Rulebook(buttons=10), seed=1), QUICK)["cost"].max() > 0


@pytest.mark.parametrize(
    ("position", "table", "problem"),
    [
        (lambda: Game(seed=1), {"buttons": [1, 1]}, "buttons cannot be given with a game"),
        (lambda: Game(dice="manual"), {}, "roll first"),
        (lambda: gamelab.pickomino.Game(seed=1), {}, "those of Patchwork"),
        (lambda: gamelab.Game(Rulebook(), players=3), {}, "2 players"),
        (lambda: "1 2", {"quilt": "a1"}, "did you mean 'quilts'"),
        (lambda: "1 2 x", {}, "circle"),
    ],
)
def test_what_is_no_position_is_refused(position, table, problem):
    with pytest.raises((TypeError, ValueError), match=problem):
        patchwork.advise(position(), **table)


ORDER = patchwork.random_order(3)
SHAPES = ["#", *(patch.shape for patch in patchwork.PATCHES)]


def number(squares):
    return sum(1 << square for square in squares)


@functools.cache
def ways(piece):
    return [[frozenset(spot) for spot in spots(cells)] for cells in orientations(SHAPES[piece])]


def placements(piece, quilt):
    return [spot for way in ways(piece) for spot in way if spot.isdisjoint(quilt)]


def domains(pieces, quilt):
    reach = [set().union(*placements(piece, quilt)) for piece in pieces]
    return {s: sum(s in squares for squares in reach) for s in range(81) if s not in quilt}


def bottom(spot):
    return min(spot) // 9


def left(spot):
    return min(square % 9 for square in spot)


def extents(squares):
    return max(s // 9 for s in squares) + 1, max(s % 9 for s in squares) + 1


def position(offered):
    return ORDER[offered:], patchwork.pack(ORDER, "bl-lb", "bounding-box").covered(offered)


def proposed(policy, order, quilt):
    return sorted(patchwork.candidates(order, policy, "first", quilt=quilt)["squares"])


def by_definition(policy, pool, rest, quilt):
    lowest = functools.partial(min, key=lambda s: (bottom(s), left(s), number(s)))
    if policy == "bottom-left":
        return [lowest(pool)]
    if policy == "bl-lb":
        return [lowest(pool), min(pool, key=lambda s: (left(s), bottom(s), number(s)))]
    if policy == "pareto":
        columns = [[s for s in pool if left(s) == c] for c in range(extents(quilt)[1] + 1)]
        return [lowest(column) for column in columns if column]
    while len(pool) > 1:
        certain = frozenset.intersection(*pool)
        undecided = sorted(frozenset.union(*pool) - certain)
        if policy == "first-fail":
            undecided.sort(key=domains(rest, certain.union(quilt)).get)
        pool = [spot for spot in pool if undecided[0] in spot]
    return pool


def test_there_are_23_policies_and_7_evaluations_besides_expert():
    assert (len(patchwork.POLICIES), len(patchwork.EVALUATIONS)) == (23, 8)


@pytest.mark.parametrize("policy", ["bottom-left", "bl-lb", "pareto", "input-order", "first-fail"])
@pytest.mark.parametrize("offered", [2, 5, 8])
def test_a_policy_proposes_what_its_definition_says(policy, offered):
    order, quilt = position(offered)
    pools = [[spot for spot in way if spot.isdisjoint(quilt)] for way in ways(order[0])]
    for name, groups in [(policy, [placements(order[0], quilt)]), (f"{policy}-every", pools)]:
        found = {
            s for pool in groups if pool for s in by_definition(policy, pool, order[1:], quilt)
        }
        assert proposed(name, order, quilt) == sorted(tuple(sorted(spot)) for spot in found)


@pytest.mark.parametrize("policy", ["afc", "action", "chb", "afc-sum", "action-sum", "chb-sum"])
def test_a_learning_policy_packs_unlike_all_the_others(policy):
    others = {"first-fail", "afc", "action", "chb", "afc-sum", "action-sum", "chb-sum"} - {policy}
    packings = {
        name: [patchwork.pack(patchwork.random_order(seed), name) for seed in range(3)]
        for name in [policy, *others]
    }
    assert all(packings[policy] != packings[name] for name in others)


@pytest.mark.parametrize("policy", patchwork.POLICIES)
def test_every_strategy_places_a_piece_legally_whenever_it_fits(policy):
    for evaluation in ("random", "regret", "expert"):
        packing = patchwork.pack(ORDER, policy, evaluation)
        for i, piece in enumerate(ORDER):
            before = packing.covered(i)
            sewn, legal = set(packing.covered(i + 1)) - set(before), placements(piece, before)
            assert sewn in legal if legal else not sewn
        assert packing.area == (packing.board >= 0).sum()


def test_regret_is_the_shrinking_of_the_free_squares_domains():
    order, quilt = position(8)
    before = domains(order[1:], quilt)
    table = patchwork.candidates(order, quilt=quilt)
    assert len(table) == len(placements(order[0], quilt)) > 5
    for squares, cost in table.itertuples(index=False):
        after = domains(order[1:], {*quilt, *squares})
        assert cost == sum(before[square] - after[square] for square in after)
    reverse = patchwork.candidates(order, "all", "reverse-regret", quilt=quilt)
    assert sorted(-reverse["cost"]) == table["cost"].tolist()


@pytest.mark.parametrize("policy", patchwork.POLICIES)
def test_the_chosen_candidate_is_the_one_placed_next(policy):
    order = patchwork.random_order(1)
    for evaluation in patchwork.EVALUATIONS:
        packing = patchwork.pack(order, policy, evaluation, seed=1)
        for offered in (0, 2, 5, 9, 14, 37):
            table = patchwork.candidates(order, policy, evaluation, offered=offered, seed=1)
            before = packing.covered(offered)
            sewn = set(packing.covered(offered + 1)) - set(before)
            assert table.attrs["quilt"] == before
            assert set().union(*table["squares"][:1]) == sewn, (evaluation, offered)


def test_a_tie_goes_to_the_smallest_placement():
    table = patchwork.candidates([10])
    assert table["cost"].nunique() == 1
    assert table["squares"].tolist() == sorted(table["squares"], key=number)


@pytest.mark.parametrize(
    ("evaluation", "size"),
    [("bottom", lambda h, w: h), ("left", lambda h, w: w), ("bounding-box", lambda h, w: h * w)],
)
def test_an_extent_evaluation_is_the_growth_of_that_extent(evaluation, size):
    order, quilt = position(2)
    for squares, cost in patchwork.candidates(order, "all", evaluation, quilt=quilt).to_numpy():
        assert cost == size(*extents(quilt + squares)) - size(*extents(quilt))


@pytest.mark.parametrize("evaluation", patchwork.EVALUATIONS)
def test_no_evaluation_sees_the_order(evaluation):
    for seen in (4, 11):
        other = ORDER[:seen] + ORDER[seen:][::-1]
        first, second = (patchwork.pack(order, "all", evaluation) for order in (ORDER, other))
        assert first.covered(seen) == second.covered(seen)


def test_an_evaluation_of_ones_own_packs_like_the_built_in_that_it_copies():
    seen = []

    def lowest(covered, placement, remaining):
        seen.append(remaining)
        return np.flatnonzero((covered | placement).any(axis=1)).max()

    assert patchwork.pack(ORDER, "pareto", lowest) == patchwork.pack(ORDER, "pareto", "bottom")
    assert seen[0] == tuple(sorted(ORDER[1:]))
    table = patchwork.experiment(2, 1, ["bl-lb", "chb-every"], [lowest, "bottom"], jobs=1)
    own, built_in = (table[table["evaluation"] == name] for name in ("lowest", "bottom"))
    assert np.array_equal(own[["area", "candidates"]], built_in[["area", "candidates"]])


@pytest.mark.parametrize("cost", [None, "1", float("nan"), 10**400, np.zeros(2)], ids=type)
def test_an_evaluation_must_return_a_number(cost):
    with pytest.raises((TypeError, ValueError), match="what an evaluation returns"):
        patchwork.pack([1], evaluation=lambda *_: cost)


@pytest.mark.parametrize(
    ("evaluation", "area", "streak"),
    [
        ("first", (75.4, 0.2), (14.3, 0.1)),
        ("regret", (78.2, 0.1), (15.5, 0.1)),
        ("reverse-regret", (62.6, 0.3), (8.5, 0.1)),
    ],
)
def test_the_reference_rows_lie_within_the_intervals(evaluation, area, streak):
    rows = patchwork.shipped().query("policy == 'all' and evaluation == @evaluation")
    for measure, (value, margin) in {"area": area, "streak": streak}.items():
        found = mean_interval(rows[measure])
        assert found.low - margin <= value <= found.high + margin


def test_expert_covers_79_and_a_half_on_fresh_orders():
    assert patchwork.experiment(100, 41, ["all"], ["expert"], jobs=1)["area"].mean() >= 79.5


def test_the_shipped_table_is_what_a_live_run_gives():
    shipped = patchwork.shipped()
    run = functools.partial(patchwork.experiment, 5, shipped.attrs["seed"])
    live = pd.concat([run(jobs=2), run(["all"], ["expert"])], ignore_index=True)
    same = shipped[shipped["problem"] < 5].reset_index(drop=True)
    pd.testing.assert_frame_equal(live.drop(columns="seconds"), same.drop(columns="seconds"))


def test_a_row_of_the_experiment_is_that_problems_packing():
    row = patchwork.experiment(3, 8, ["pareto"], ["regret"]).iloc[2]
    packing = patchwork.pack(patchwork.random_order(8, 2), "pareto")
    assert row[["area", "placed", "streak"]].tolist() == [
        packing.area,
        packing.placed,
        packing.streak,
    ]


@pytest.mark.parametrize(
    ("call", "problem"),
    [
        (lambda: patchwork.pack([]), "order"),
        (lambda: patchwork.pack([34]), "order"),
        (lambda: patchwork.pack([0] * 257), "order"),
        (lambda: patchwork.pack([1], "paretto"), "did you mean 'pareto'"),
        (lambda: patchwork.pack([1], "all", "regrets"), "did you mean 'regret'"),
        (lambda: patchwork.experiment(0), "samples"),
        (lambda: patchwork.candidates([1, 2], offered=2), "offered"),
        (lambda: patchwork.experiment(100_000), "the limit is"),
        (lambda: patchwork.experiment(1, policies=[]), "policies"),
        (lambda: patchwork.experiment(1, evaluations=[lambda: 0, lambda: 1]), "differ in name"),
    ],
)
def test_bad_arguments_are_refused_by_name(call, problem):
    with pytest.raises(ValueError, match=problem):
        call()


def test_samples_says_how_many_orders_are_packed():
    table = patchwork.experiment(samples=3, seed=1, policies=["all"], evaluations=["first"])
    assert patchwork.summarise(table)["samples"].tolist() == [3]


def test_a_coarse_processor_clock_gives_neither_nothing_nor_a_whole_tick(monkeypatch):
    ticks = iter(15.6 * (np.arange(1000) // 5))  # so coarse that no packing takes one
    monkeypatch.setattr(time, "thread_time", lambda: next(ticks))
    seconds = patchwork.experiment(20, 1, ["bottom-left"], ["first"], jobs=1)["seconds"]
    assert seconds.between(0, 15, inclusive="neither").all()


@pytest.mark.slow
def test_packing_works_as_the_first_call_of_a_process():
    program = "from gamelab import patchwork; patchwork.pack([1], 'bottom-left', 'first')"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_summary_does_not_pool_two_sets_of_rules():
    sets = patchwork.Rules(), patchwork.Rules(patches=patchwork.PATCHES[:3])
    tables = [patchwork.experiment(2, 1, ["all"], ["first"], rules=rules) for rules in sets]
    with pytest.raises(ValueError, match="summarise each on its own"):
        patchwork.summarise(pd.concat(tables))
