"""Imports go one way and through two doors, and the games look alike."""

import shutil
from pathlib import Path

import pytest

import gamelab
from gamelab import core
from gamelab.core.model.registry import bundled_games
from gamelab.core.native import cache
from tests.support.games import every_bundled_game, package
from tests.support.layout import Layout

PACKAGE = Path(gamelab.__file__).parent
LAYOUT = Layout(PACKAGE)


@pytest.mark.parametrize("part", ["core", "ui", *bundled_games()])
def test_a_part_keeps_to_the_layout(part):
    assert [module for module in LAYOUT.trees if module.count(".") > 2 and f".{part}." in module]
    assert LAYOUT.breaches(part) == []


@pytest.mark.parametrize(
    ("file", "line", "said"),
    [
        ("mensch/rules/compiled.py", "from ..agents import strategies", "higher room"),
        ("mensch/agents/strategies.py", "from ..game import Game", "in a circle"),
        ("mensch/analysis/advice.py", "from gamelab.core.runs.run import Run", "past the door"),
        ("mensch/analysis/advice.py", "from gamelab.core import runs", "past the door"),
        ("mensch/analysis/advice.py", "from gamelab import perudo", "another part"),
        ("mensch/analysis/advice.py", "import matplotlib.pyplot", "draws"),
        ("mensch/analysis/advice.py", "from gamelab.ui import theme", "draws"),
        ("mensch/analysis/advice.py", "run._spec", "private"),
        ("mensch/widgets/table.py", "class T(GameTable): x = lambda self: self._y", "private"),
        ("mensch/agents/network.py", "import numba", "numba"),
        ("core/stats/summary.py", "from numba.core import event", "numba"),
        ("core/stats/summary.py", "from gamelab.ui import theme", "another part"),
        ("core/stats/summary.py", "GAME = 'perudo'", "knows a game"),
        ("ui/figures/theme.py", "from ..widgets import explorer", "higher room"),
    ],
)
def test_a_planted_breach_is_found(file, line, said):
    planted = Path(shutil.copytree(PACKAGE, "gamelab", ignore=shutil.ignore_patterns("__py*")))
    with (planted / file).open("a", encoding="utf-8") as source:
        source.write(f"\n{line}\n")
    found = Layout(planted).breaches(file.partition("/")[0])
    assert [breach for breach in found if said in breach and Path(file).stem in breach]


def test_every_name_in_a_door_is_used():
    assert LAYOUT.unused_in_doors() == []


def test_the_cache_watches_every_kernel_that_games_can_call():
    kernels = [getattr(core, name) for name in core.__all__]
    modules = {kernel.py_func.__module__ for kernel in kernels if hasattr(kernel, "py_func")}
    assert modules
    assert modules <= set(cache.SHARED_MODULES)


@every_bundled_game
def test_every_game_offers_the_same_names_and_documents_its_own(name):
    module = package(name)
    assert {"AGENTS", "Game", "Rules", "Table", "View", "agent"} <= set(module.__all__)
    for public in module.__all__:
        assert LAYOUT.docstring(f"gamelab.{name}", public) or public == "agent", public


def test_the_package_has_at_most_two_hundred_public_names():
    assert sum(len(module.__all__) for module in [gamelab, *map(package, bundled_games())]) <= 200
