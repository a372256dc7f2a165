import sys

import pytest
from pettingzoo.test import api_test, render_test, seed_test

import gamelab
from tests.support.games import every_game, package

# PettingZoo's advice on observations that are dicts, as an action mask makes them.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


@every_game
def test_pettingzoos_own_tests_pass(name):
    api_test(gamelab.environment(package(name).Rules()), num_cycles=50)
    seed_test(lambda: gamelab.environment(package(name).Rules()), num_cycles=50)
    render_test(lambda render_mode: gamelab.environment(package(name).Rules(), None, render_mode))


def test_a_human_is_shown_the_position_after_each_step(capsys):
    env = gamelab.environment(package("pig").Rules(), render_mode="human")
    env.reset(seed=1)
    capsys.readouterr()
    env.step(env.last()[0]["action_mask"].argmax())
    assert capsys.readouterr().out == f"{env.game.view()!r}\n"


@every_game
def test_the_winners_share_the_reward(name):
    env = gamelab.environment(package(name).Rules(), players=2, render_mode="ansi")
    env.reset(seed=1)
    rewards = {}
    for agent in env.agent_iter():
        seen, rewards[agent], done, _, _ = env.last()
        env.action_space(agent).seed(len(env.game.history))
        env.step(None if done else env.action_space(agent).sample(seen["action_mask"]))
    winners = env.game.winners
    assert rewards == {f"player_{seat}": (seat in winners) / len(winners) for seat in range(2)}
    assert env.render().startswith("View(")


def test_a_masked_action_is_refused():
    env = gamelab.environment(gamelab.mensch.Rules())
    env.reset(seed=1)
    while env.last()[0]["action_mask"].all():
        env.step(0)
    with pytest.raises(ValueError, match="not legal now"):
        env.step(env.last()[0]["action_mask"].argmin())


def test_a_missing_extra_names_the_command_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[rl\]"'):
        gamelab.environment(package("pig").Rules())
