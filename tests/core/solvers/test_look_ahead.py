"""Expectimax by a rulebook's own rules, against exact values."""

import numpy as np
import pytest

import gamelab
from gamelab import pickomino
from gamelab.core.model.referee import Referee
from gamelab.core.solvers.look_ahead import look_ahead
from tests.support.house_rules import FreeReroll
from tests.support.large_games import Sheet, Yahtzee
from tests.support.rulebooks import Pig, TicTacToe


def by_scores(rules, players, state, nodes):
    """The moves' values if a leaf is worth its scores, and a turn ends when they change."""

    def value(states):
        return np.array([rules.scores(each) for each in states], float)

    return look_ahead(Referee(rules, players), state, value, nodes, rules.scores)


def by_results(rules, state, nodes):
    """The same for a duel in which nothing is known of a game that goes on."""
    referee = Referee(rules, 2)

    def value(states):
        ended = [rules.to_move(each) is None for each in states]
        return np.array([referee.results(s) if e else (0, 0) for s, e in zip(states, ended)])  # noqa: B905

    return look_ahead(referee, state, value, nodes, rules.scores)


@pytest.mark.parametrize(
    ("rules", "rolling"), [(pickomino.Rulebook(), 2.628), (FreeReroll(), 2.947)]
)
def test_the_rest_of_a_turn_is_played_by_the_house_rule(rules, rolling):
    state = rules.start(2)._replace(kept=(5, 5, 6, 6, 6), dice_due=False)
    assert by_scores(rules, 2, state, 300) == pytest.approx([2, rolling], abs=5e-4)


def test_a_game_that_fits_is_solved_with_its_loops():
    rules, state = Pig(goal=8), ((3, 5), 0, 2, False)
    exact = [gamelab.solve(rules, 2).values(rules.play(state, m))[0] for m in rules.moves(state)]
    assert by_results(rules, state, 10_000) == pytest.approx(exact, abs=1e-7)
    assert by_results(rules, state, 5) != pytest.approx(exact, abs=0.01)


def test_yahtzees_chance_box_is_worth_70_thirds():
    rules, ones = Yahtzee(), Sheet(("chance",), dice=(1,) * 5, rolls=3)
    assert by_scores(rules, 1, ones, 5_000).max() == pytest.approx(70 / 3)


def test_of_two_wins_the_sooner_is_better():
    values = by_results(TicTacToe(), "XX.OO.X.O", 1_000)
    assert values.argmax() == 0
    rules, state = TicTacToe(), "XO.XO...."
    assert rules.moves(state)[by_results(rules, state, 1_000).argmax()] == 6


def test_it_keeps_to_its_budget():
    calls = []

    class Counted(Pig):
        def play(self, state, move):
            calls.append(move)
            return super().play(state, move)

    by_results(Counted(), Counted().start(2), 20)
    assert 20 < len(calls) <= 200  # within a turn it may take ten times its nodes


class Waiting(gamelab.Rulebook):
    """Either seat may resign, or wait for ever."""

    def start(self, players):
        return 0, False

    def to_move(self, state):
        return None if state[1] else state[0]

    def moves(self, state):
        return ["resign", "wait"]

    def play(self, state, move):
        return 1 - state[0], move == "resign"

    def scores(self, state):
        return state[1] and state[0] == 0, state[1] and state[0] == 1


def test_going_round_for_ever_is_a_draw():
    assert by_results(Waiting(), (0, False), 100) == pytest.approx([0, 0.5])


def test_a_huge_loss_that_can_be_avoided_changes_no_value():
    class Pit(Waiting):
        def to_move(self, state):
            return None if state[1] else 0

        def moves(self, state):
            return [50, -(10**12)] if state[0] else [1, "on"]

        def play(self, state, move):
            return (1, False) if move == "on" else (move, True)

        def scores(self, state):
            return [state[0] * state[1]]

    assert by_scores(Pit(), 1, (0, False), 100) == pytest.approx([1, 50])


def test_a_turn_without_end_is_followed_only_so_far():
    stakes = []

    class Endless(Pig):
        def roll(self, state, outcome):
            stakes.append(state[2])
            return self.bank(state, 0) if outcome == 1 else (*state[:2], state[2] + outcome, False)

    by_results(Endless(goal=20), Endless().start(2), 3_000)
    assert 200 < max(stakes) < 400
