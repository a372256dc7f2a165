"""The rules, compiled and plain, and under house rules."""

import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gamelab
from gamelab.crisscross import Game, Place, Rulebook, Rules, agent
from tests.crisscross.any_rules import any_rules
from tests.support.games import play_randomly

FRESH = "1.... / ..... / ..... / ..... / ....."
STUCK = "12345 / 2.151 / 34512 / 45.23 / 51234"
ONE_PAIR = "12345 / 23451 / 34512 / 45123 / 512.."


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
        ("distinct_starts", 1),
    ],
)
def test_bad_rules_are_refused_by_name(name, value):
    with pytest.raises((ValueError, TypeError), match=name):
        Rules(**{name: value})


def test_every_open_pair_is_offered_both_ways_but_a_double_once():
    assert len(Game.from_position(FRESH, "1 2").legal_moves()) == 2 * 38
    assert len(Game.from_position(FRESH, "2 2").legal_moves()) == 38
    free = Rules(placement="free")
    assert len(Game.from_position(FRESH, "1 2", rules=free).legal_moves()) == 24 * 23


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


def starts(rules, players, seed):
    return Game(rules, players, seed).view().grids[:, 0, 0].tolist()


def test_the_box_gives_each_player_another_start_symbol_and_the_default_does_not():
    assert all(sorted(starts(Rules.official(), 6, s)) == [1, 2, 3, 4, 5, 6] for s in range(20))
    assert any(len(set(starts(Rules(), 6, seed))) < 6 for seed in range(20))


def test_a_start_symbol_that_is_taken_is_rolled_again():
    game = Game(Rules.official(), players=2, dice="manual")
    for die in (3, 3, 5):
        game.roll(die)
    assert game.view().grids[:, 0, 0].tolist() == [3, 5]
    assert gamelab.load(game.save("game.json")).history == game.history


def test_start_symbols_repeat_only_once_the_die_has_no_new_one():
    assert all(sorted(starts(Rules.official(faces=2), 4, s)[:2]) == [1, 2] for s in range(10))


def test_distinct_starts_change_no_roll_and_show_in_the_rules():
    usual, boxed = (play_randomly(Game(r, 6, seed=1), 1) for r in (Rules(), Rules.official()))
    assert usual.view().roll == boxed.view().roll
    assert eval(repr(Rules.official())) == Rules.official() != eval(repr(Rules()))


def test_a_boxed_position_needs_distinct_starts():
    with pytest.raises(ValueError, match="must start differently"):
        Game.from_position([FRESH, FRESH], rules=Rules.official())


def seen(game):
    view = game.view()
    return game.to_move, game.legal_moves(), game.scores, view.state, view.round


@settings(max_examples=30)
@given(any_rules, st.integers(1, 6), st.integers(0, 1000))
def test_the_compiled_rules_follow_the_rulebook_step_for_step(rules, players, seed):
    compiled = Game(rules, players, dice="manual")
    plain = gamelab.Game(Rulebook(**dataclasses.asdict(rules)), players, dice="manual")
    for step in play_randomly(Game(rules, players, seed), seed=seed).history:
        assert seen(plain) == seen(compiled)
        for game in (plain, compiled):
            game.roll(step.dice) if step.dice else game.play(step.move)
    assert seen(plain) == seen(compiled)
    assert (plain.history, plain.winners) == (compiled.history, compiled.winners)


@pytest.mark.parametrize("players", [1, 3])
def test_the_rulebook_keeps_the_contract(players):
    gamelab.check_game(Rulebook.official(size=3), players=players)


def test_a_typed_roll_keeps_its_order():
    game = gamelab.Game(Rulebook(), 1, dice="manual")
    game.roll(1)
    game.roll("5 2")
    game.play("B1-C1")
    assert game.view().grid[0].tolist() == [1, 5, 2, 0, 0]


def test_the_solved_rulebook_has_the_compiled_optimum():
    gaps = gamelab.crisscross.optimality_gaps(["random"], Rules(size=3, faces=2), games=2, seed=1)
    solved = gamelab.solve(Rulebook(size=3, faces=2), players=1)
    assert solved.value == pytest.approx(gaps.attrs["optimum"])


def test_agents_for_the_compiled_game_play_it_at_a_table_of_eight():
    def beside_its_like(view, moves, rng):
        return max(moves, key=lambda move: np.sum(view.grid[move.cells[0][0]] == view.roll[0]))

    seats = [agent("expert"), beside_its_like, *["random"] * 6]
    scores = gamelab.simulate(Rulebook(), seats, 3, seed=1).summary()["score"]
    assert scores[0] > scores[1:].max() + 20


class BothDiagonals(Rulebook):
    def lines(self):
        falling = range(0, self.size**2, self.size + 1)
        return [*super().lines(), *[falling] * self.diagonal]


class Corners(Rulebook):
    def pairs(self):
        return [*super().pairs(), (4, 20)]


class Joker(Rulebook):
    def chances(self, state):
        return {(7,): 1} if self.roller(state) is not None else super().chances(state)


def test_a_house_rule_scores_the_falling_diagonal_too():
    state = Rulebook().start(1)._replace(sheets=(tuple(np.eye(5, dtype=int).flat),))
    assert (Rulebook().scores(state), BothDiagonals().scores(state)) == ([-60], [-60 + 2 * 10])


def test_a_house_rule_adds_moves():
    game = gamelab.Game(Corners(), 1, seed=1)
    game.play(Place("e1", "a5"))
    assert np.count_nonzero(game.view().grid[[0, 4], [4, 0]]) == 2


def test_a_symbol_that_no_die_has_never_reaches_a_kernel():
    with pytest.raises(ValueError, match="only positions that the compiled rules have"):
        gamelab.Game(Joker(), 1, seed=1).hint("greedy")
