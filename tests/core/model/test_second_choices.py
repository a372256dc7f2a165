"""What a released agent plays where its own choice is not allowed. Saved runs rely on that too."""

import zlib

import numpy as np
import pytest

import gamelab
from gamelab import crisscross, patchwork, perudo

pytestmark = pytest.mark.filterwarnings("ignore::gamelab.TuningWarning")

AGENTS = {
    crisscross: crisscross.agent("expert"),
    patchwork: patchwork.agent("expert", nodes=1000),
    perudo: perudo.agent("balanced"),
}


def digest(games, agent, offered):
    rng, played = np.random.default_rng(1), []
    for game in games:
        while not game.over:
            played.append(agent(game.view(), offered(game.legal_moves()), rng))
            game.play(played[-1])
    return zlib.crc32(str(list(map(str, played))).encode())


@pytest.mark.parametrize(
    ("module", "released"),
    [(crisscross, 3650310799), (patchwork, 4013205647), (perudo, 2896914833)],
)
def test_among_some_of_the_moves(module, released):
    games = [module.Game(players=2, seed=seed) for seed in range(4)]
    assert digest(games, AGENTS[module], lambda moves: moves[::2]) == released


@pytest.mark.parametrize(
    ("module", "released"), [(crisscross, 808115481), (patchwork, 3825521655), (perudo, 118929213)]
)
def test_under_a_house_rule_that_forbids_moves(module, released):
    class EveryOther(module.Rulebook):
        def moves(self, state):
            return super().moves(state)[::2]

    games = [gamelab.Game(EveryOther(), players=2, seed=seed) for seed in range(3)]
    assert digest(games, AGENTS[module], list) == released
