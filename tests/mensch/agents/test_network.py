"""The expert and the master, their estimate, and the built-in agents on other boards."""

import numpy as np
import pytest

import gamelab
from gamelab import mensch
from gamelab.mensch import Game, Move, Rulebook, Rules
from gamelab.mensch.agents import network, strategies
from tests.mensch.positions import plain_at
from tests.support.house_rules import BackwardHits, ForSix


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "opponent", "players", "at_least"),
    [
        (Rules(), "ad-hedge", 4, 0.35),
        (Rules.official(), "ad-eager", 4, 0.28),
        (Rules("stay"), "ad-eager", 4, 0.25),
        (Rules("exact", 3, three_tries=True, no_jumping=True), "ad-eager", 2, 0.5),
    ],
)
def test_the_expert_beats_the_best_of_the_article(rules, opponent, players, at_least):
    table = gamelab.matchups(rules, "expert", opponent, 4000, 77, 1, players=players)
    assert table["win_low"][0] > at_least


@pytest.mark.parametrize("name", ["expert", "master"])
@pytest.mark.parametrize("nodes", [1, 30, 10_000])
def test_a_network_takes_a_win_and_stops_a_player_about_to_win(name, nodes):
    expert = mensch.agent(name, nodes=nodes)
    winning = Game.from_position([[43, 42, 41, 39], [5]], die=1).hint(expert)
    assert (winning["move"][0].target, winning["value"][0]) == (40, 1)
    assert (
        Game.from_position([[16, 30], [43, 42, 41, 39]], die=3).hint(expert)["move"][0].source == 16
    )


def test_looking_ahead_averages_the_best_answers_to_each_die():
    # Seat 1 wins with a 1 to 4 and passes with a 5. After a six it rolls again.
    rules = Rules("exact", tokens=1)
    game = Game.from_position([[38], [39]], die=1, rules=rules)
    wins_a_turn = 4 / 5
    exact = (1 - wins_a_turn) * wins_a_turn / (1 - (1 - wins_a_turn) ** 2)
    assert game.hint(mensch.agent("expert", nodes=10_000))["value"][0] == pytest.approx(
        exact, abs=0.002
    )


def test_the_best_agents_chances_are_those_of_playing_on():
    game = Game.from_position([[43, 42, 30, 12], [41, 14, 3], [25, 43]], die=4, seed=1)
    hint = game.hint()
    game.play(hint["move"][0])
    run = gamelab.simulate(game.rules, ["best"] * 3, 1000, seed=1, jobs=1, start=game)
    assert run.summary()["win"][0] == pytest.approx(hint["value"][0], abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules(), Rules.official()])
def test_among_experts_the_adjusted_share_has_under_an_eighth_of_the_variance(rules):
    run = gamelab.simulate(rules, ["expert"] * 4, 200, seed=11, jobs=1, luck=True)
    summary = run.summary()
    raw = summary["win_high"] - summary["win_low"]
    adjusted = summary["adjusted_high"] - summary["adjusted_low"]
    assert (adjusted**2).mean() < (raw**2).mean() / 8


def test_a_roll_that_only_a_house_rule_can_use_has_an_estimate_near_the_one_before():
    game = plain_at(BackwardHits("exact", 3), [[39, 43, 42], [14, 41, 42]])
    game.roll(5)
    assert game.legal_moves() == [Move(0, 39, 34, True)]
    game.play("0")
    luck = gamelab.analyse(game).steps["luck"]
    assert abs(luck[0]) < 0.2


@pytest.mark.parametrize("players", [2, 3, 4])
def test_on_the_usual_board_the_plain_agents_give_the_compiled_ones_values(players):
    styles = ("tidy", "chase", "aggressive", "defensive", "home")
    agents = "master", mensch.strategy(*styles, tactic="hedge")
    fast = Game(Rules.official(), players, 5, "manual", 0)
    plain = gamelab.Game(Rulebook.official(), players, 5, "manual")
    while not fast.over:
        if not fast.legal_moves():
            fast.roll()
            plain.roll(fast.history[-1].dice)
            continue
        moves = plain.legal_moves()
        values = np.zeros((2, len(moves)))
        network.choose_on_any_board("master", plain.view(), moves, values[0], None, 1)
        strategies.choose_on_any_board(plain.view(), moves, values[1], None, styles, "hedge")
        for agent, found in zip(agents, values, strict=True):
            worth = dict(fast.hint(agent).to_numpy())
            assert found.tolist() == pytest.approx([worth[move] for move in moves])
        for game in (fast, plain):
            game.play(moves[values[0].argmax()])


@pytest.mark.filterwarnings("ignore::gamelab.TuningWarning")
@pytest.mark.parametrize("agent", ["best", "expert", "ad-eager"])
def test_a_built_in_agent_hits_backward_to_stop_a_player_about_to_win(agent):
    game = plain_at(BackwardHits(), [[22, 5], [43, 42, 41, 39]], die=3)
    assert game.hint(agent)["move"][0] == mensch.Move(0, 22, 19, True)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::gamelab.TuningWarning")
@pytest.mark.parametrize("agent", ["expert", "ad-eager"])
def test_a_built_in_agent_beats_random_play_among_six(agent):
    table = gamelab.matchups(ForSix.official(), agent, "random", 100, 1, 1, players=6)
    assert table["win_low"][0] > 1 / 6
