"""The rules, case by case."""

import numpy as np
import pytest

import gamelab
from gamelab import mensch
from gamelab.mensch import Game, Move, Rules
from tests.mensch.positions import EVERY_RULES, SWITCHES, at


def targets(game):
    return {move.source: move.target for move in game.legal_moves()}


@pytest.mark.slow
def test_every_game_ends_under_every_combination_of_switches():
    for number, rules in enumerate(EVERY_RULES):
        agents = ["da-eager", "ad-hedge", "random", "expert"][: 2 + number % 3]
        games = gamelab.simulate(rules, agents, 2, number, jobs=1, progress=False).games
        assert games["finished"].all(), rules
        assert games["hits"].sum() == games["sent_back"].sum()


def test_each_waiting_token_is_a_move_with_a_six_only():
    assert at([[], []], 6).legal_moves() == [Move(token, -1, 0) for token in range(4)]
    assert at([[], []], 5).view().turn == 1


def test_a_six_gives_another_roll_even_without_a_move():
    assert at([[39], []], 6, home="exact", tokens=1).view().turn == 0


def test_two_players_sit_opposite_and_three_do_not():
    assert at([[], []]).view().starts == (0, 20)
    assert at([[], [], []]).view().starts == (0, 10, 20)


def test_landing_on_an_opponent_sends_it_back():
    game = at([[18], [1]], 3)
    game.play("0")
    assert game.view().tokens == ((21, -1, -1, -1), (-1,) * 4)


def test_a_token_lands_neither_on_its_own_colour_nor_where_it_stood():
    assert targets(at([[3, 5], []], 2)) == {5: 7}
    assert targets(at([[41, 5], []], 4)) == {5: 9}


@pytest.mark.parametrize(
    ("home", "expected"), [("bounce", {39: 41, 43: 37}), ("stay", {39: 41}), ("exact", {})]
)
def test_the_home_rule_decides_what_overshooting_does(home, expected):
    assert targets(at([[39, 43], []], 6, home=home, tokens=2)) == expected


def test_a_token_that_bounces_out_can_hit():
    assert Move(0, 43, 37, True) in at([[43], [17]], 6).legal_moves()


def test_entering_and_clearing_come_before_a_compulsory_hit():
    duties = {"must_enter": True, "clear_start": True, "must_hit": True}
    assert targets(at([[15], [1]], 6, **duties)) == {-1: 0}
    assert targets(at([[15, 0], [1]], 6, **duties)) == {0: 6}
    assert targets(at([[15, 0], [1]], 6, **duties, tokens=2)) == {15: 21}


def test_three_tries_are_only_for_a_player_who_is_stuck():
    for home_token, tries in ((43, 3), (42, 1)):
        game = at([[home_token], []], home="exact", three_tries=True)
        for _ in range(tries):
            assert game.view().turn == 0
            game.roll(3)
        assert game.view().turn == 1


def test_the_official_rules_are_the_boxed_game():
    assert Rules.official() == Rules("exact", 4, True, True, True)
    assert Game(Rules.official(), 2, dice="manual").view().tokens == ((0, -1, -1, -1),) * 2


def test_contradictory_switches_are_refused_by_name():
    with pytest.raises(ValueError, match=r"home='stay' contradicts no_jumping=True"):
        Rules(home="stay", no_jumping=True)


@pytest.mark.parametrize(
    "wrong",
    [{"home": "bonce"}, {"home": None}, {"tokens": 0}, {"tokens": 5}, {"tokens": True}]
    + [{name: 1} for name in SWITCHES],
    ids=repr,
)
def test_a_wrong_rule_is_named(wrong):
    with pytest.raises((ValueError, TypeError), match=next(iter(wrong))):
        Rules(**wrong)


def test_danger_is_within_six_of_an_opponent_whose_path_passes_or_on_a_waiting_ones_start():
    # Seat 1 stands on square 17 and turns into its home row after square 19.
    view = at([[18, 20, 16, 40], [37]]).view()
    assert view.unsafe == (18, 19, 20)
    assert view.in_danger == ((True, True, False, False), (True, False, False, False))
    assert at([[], [37]], tokens=1).view().unsafe == (18, 19)


def test_places_follow_tokens_home_and_then_steps():
    start = Game.from_position([[39], [5], [25], []], die=1, rules=Rules(tokens=1))
    run = gamelab.simulate(start.rules, ["random"] * 4, 1, start=start)
    assert run.games["place"].tolist() == [1, 3, 2, 4]


def test_rolls_are_counted_for_each_seat():
    run = gamelab.simulate(Rules(), mensch.BATTLE, 1, seed=1, shuffle_seats=False)
    rolled = [step.seat for step in run.replay(0).history if step.dice]
    assert run.games["rolls"].tolist() == np.bincount(rolled).tolist()
