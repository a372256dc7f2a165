"""The games look alike, and the public names are few and documented. import-linter has the rest."""

import inspect

import gamelab
from gamelab.core import wiring
from tests.support.games import every_bundled_game, package

IN_EVERY_GAME = {"AGENTS", "Game", "Rulebook", "Rules", "Table", "View", "advise", "agent"}


@every_bundled_game
def test_every_game_offers_the_same_names_and_documents_its_own(name):
    module = package(name)
    assert set(module.__all__) >= IN_EVERY_GAME
    public = [getattr(module, each) for each in module.__all__]
    assert not [value for value in filter(callable, public) if not inspect.getdoc(value)]


@every_bundled_game
def test_advice_has_the_same_columns_in_every_game(name):
    game = package(name).Game(seed=1)
    advice = package(name).advise(game, agent="expert")
    assert list(advice)[:3] == ["move", "value", "cost"]
    assert set(advice["move"]) == set(game.legal_moves())
    assert advice["cost"].iloc[0] == 0


def test_the_package_has_at_most_two_hundred_public_names():
    assert sum(len(module.__all__) for module in [gamelab, *map(package, wiring.games)]) <= 200
