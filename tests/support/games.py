"""The games that every shared test runs over: the bundled ones, and the manual's example."""

import importlib

import numpy as np
import pytest

from gamelab.core import wiring

every_game = pytest.mark.parametrize("name", [*wiring.games, "pig"])
every_bundled_game = pytest.mark.parametrize("name", list(wiring.games))


def package(name):
    return importlib.import_module("pig" if name == "pig" else f"gamelab.{name}")


def play_randomly(game, moves=10**9, seed=0):
    rng = np.random.default_rng(seed)
    while not game.over and moves > 0:
        legal = game.legal_moves()
        game.play(legal[rng.integers(len(legal))])
        moves -= 1
    return game


def first_move(view, moves, rng):
    return moves[0]


def any_move(view, moves, rng):
    return moves[rng.integers(len(moves))]
