"""The rules, the game and its positions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamelab
from gamelab.crisscross import Game, Place, Rules, score_grid
from tests.support.games import play_randomly

FRESH = "1.... / ..... / ..... / ..... / ....."
STARTED = "123.. / ..... / ..... / ..... / ....."
STUCK = "12345 / 2.151 / 34512 / 45.23 / 51234"
ONE_PAIR = "12345 / 23451 / 34512 / 45123 / 512.."

any_rules = st.builds(
    Rules,
    size=st.integers(2, 7),
    faces=st.integers(1, 20),
    table=st.lists(st.integers(-9, 30), min_size=1, max_size=9),
    penalty=st.integers(-9, 3),
    diagonal=st.integers(0, 3),
    placement=st.sampled_from(["adjacent", "free"]),
)


def test_the_table_equals_a_dict_however_it_is_given():
    usual = {2: 2, 3: 3, 4: 8, 5: 10}
    assert Rules().table == usual
    for table in ({1: 0} | usual, {"5": 10, "4": 8, "3": 3, "2": 2}, np.array([2, 3, 8, 10])):
        assert Rules(table=table) == Rules()
        assert hash(Rules(table=table)) == hash(Rules())
    with pytest.raises(TypeError):
        Rules().table[2] = 5


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("size", value) for value in (1, 11, 5.0, True, "5", None)],
        *[("faces", value) for value in (0, 21, np.nan)],
        *[("table", value) for value in ({}, [], {1: 0}, {3: 3}, {2: 2, 4: 8}, {1: 1, 2: 2})],
        *[
            ("table", value)
            for value in ({2: 2.5}, {2: 10**9}, {2: 2, "2": 3}, {True: 0}, "2 3", 2)
        ],
        ("table", {2, 3, 8}),
        ("penalty", -1001),
        ("diagonal", -1),
        ("diagonal", True),
        ("placement", "adjacant"),
    ],
)
def test_bad_rules_are_refused_by_name(name, value):
    with pytest.raises((ValueError, TypeError), match=name):
        Rules(**{name: value})


@given(any_rules, st.integers(1, 6), st.integers(0, 1000))
def test_a_game_follows_the_rulebook(rules, players, seed):
    game = play_randomly(Game(rules, players, seed, first=seed % players), seed=seed)
    grids = np.zeros((players, rules.size, rules.size), int)
    cells = list(np.ndindex(rules.size, rules.size))

    def pairs(seat):
        empty = [cell for cell in cells if grids[seat][cell] == 0]
        reach = 1 if rules.placement == "adjacent" else 99
        return {
            (a, b) for a in empty for b in empty if 0 < abs(a[0] - b[0]) + abs(a[1] - b[1]) <= reach
        }

    assert [step.seat for step in game.history[:players]] == list(range(players))
    grids[:, 0, 0] = [step.dice[0] for step in game.history[:players]]
    waiting, roll = [], ()
    for step in game.history[players:]:
        if step.dice:
            assert step.seat is None
            assert not waiting
            roll = step.dice
            waiting = [s for s in np.roll(range(players), -(seed % players)) if pairs(s)]
            assert waiting
        else:
            assert step.seat == waiting.pop(0)
            assert step.move.cells in pairs(step.seat)
            grids[step.seat][step.move.cells[0]], grids[step.seat][step.move.cells[1]] = roll
    assert not any(map(pairs, range(players)))
    assert np.array_equal(game.view().grids, grids)
    assert game.scores == tuple(score_grid(grids, rules))


def test_every_open_pair_is_offered_both_ways_but_a_double_once():
    assert len(Game.from_position(FRESH, "1 2").legal_moves()) == 2 * 38
    assert len(Game.from_position(FRESH, "2 2").legal_moves()) == 38
    free = Rules(placement="free")
    assert len(Game.from_position(FRESH, "1 2", rules=free).legal_moves()) == 24 * 23


@pytest.mark.parametrize("move", ["c1 b1", "B1-C1", "b1c1", Place("c1", "b1")])
def test_a_double_is_taken_either_way_round(move):
    game = Game.from_position(FRESH, "2 2", dice="manual")
    game.play(move)
    assert game.history[-1].move == Place("b1", "c1")


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("a1 b1", "a1 is not empty"),
        ("b1 c2", "must share a side"),
        ("b1 b1", "cannot both go"),
        ("e5 f5", "no cell: they run from a1 to e5"),
        (Place(1, None), "no cell"),
        ("b1", "a cell for each die"),
    ],
)
def test_an_illegal_move_is_told_why(move, reason):
    with pytest.raises(ValueError, match=reason):
        Game.from_position(FRESH, "1 2").play(move)


def test_a_seat_with_no_pair_left_skips_the_roll():
    game = Game.from_position([STUCK, ONE_PAIR], seed=1)
    assert (game.to_move, game.view().round) == (1, 12)
    game.play("d5 e5")
    assert game.finished


def test_on_an_even_size_one_cell_stays_empty():
    run = gamelab.simulate(Rules(size=4, placement="free"), ["random"], 20, seed=1)
    assert set(run.games["empty_cells"]) == {1}
    assert set(run.games["turns"]) == {7}


def test_penalties_counts_the_lines_that_score_one():
    rules = Rules(table=[0], penalty=-1, diagonal=1)
    games = gamelab.simulate(rules, ["random"], 50, seed=1).games
    assert games["penalties"].tolist() == (-games["score"]).tolist()


def test_the_rolls_do_not_depend_on_the_table_or_its_moves():
    alone, crowd = (play_randomly(Game(players=n, seed=5), seed=n) for n in (1, 6))
    few, many = ([s.dice for s in game.history if s.seat is None] for game in (alone, crowd))
    assert few == many[: len(few)]


def test_a_position_in_mid_round_is_saved_and_goes_on():
    played = play_randomly(Game(players=3, seed=2), 7)
    view = played.view()
    entered = Game.from_position(view.grids, view.roll, view.to_move, seed=2)
    assert repr(entered.view()) == repr(view)
    loaded = gamelab.load(entered.save("game.json"))
    assert play_randomly(loaded).scores == play_randomly(played).scores


@given(any_rules, st.integers(1, 4), st.integers(0, 1000), st.integers(0, 60))
def test_every_position_of_a_game_can_be_entered(rules, players, seed, moves):
    view = play_randomly(Game(rules, players, seed), moves, seed).view()
    entered = Game.from_position(view.grids, view.roll, view.to_move or 0, rules=rules)
    assert repr(entered.view()) == repr(view)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((np.zeros((5, 5), int),), "start symbol"),
        ((FRESH.replace("1.", "11"),), "2 symbols"),
        (([FRESH, ONE_PAIR],), "seat 0 holds 0 rolls, but should hold 11"),
        (([FRESH, FRESH], "1 2", 1), "seat 0 holds 0 rolls, but should hold 1"),
        ((STUCK, "1 2"), "no room"),
        (("1.... / ..... / ..2.. / ..... / ....3",), "two adjacent cells at a time"),
        (("1.... / ..... / 2..3. / ..... / .....",), "two adjacent cells at a time"),
        (([STARTED, STARTED.replace("3", "4")],), "seat 0 more of the symbol 3 than seat 1"),
        (([STARTED, FRESH], "2 5", 1), "the same rolls"),
        ((FRESH, "1 2 3"), "two dice"),
        ((FRESH, "1 7"), "no face"),
        (([FRESH] * 2, None, 1), "to_move"),
        (([FRESH] * 7,), "1 to 6 grids"),
    ],
)
def test_a_position_that_no_game_has_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Game.from_position(*arguments)
