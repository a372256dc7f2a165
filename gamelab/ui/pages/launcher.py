"""`gamelab play`: the tables and advisers, with no code in sight."""

from __future__ import annotations

import importlib.util
import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import ipywidgets as widgets

from gamelab.core import checks, wiring
from gamelab.core.files.paths import existing_file
from gamelab.core.model.rulebook import Rulebook

from ..widgets.any_table import Table
from ..widgets.controls import StatusLine

GAME = "GAMELAB_PLAY"
FOLDER = "GAMELAB_PLAY_FOLDER"
"""The command hands its game and its working folder to the kernel in these variables."""
HOME = Path(__file__).with_name("play")
# Voilà's page would fetch icons from the internet, and we show none.
OFFLINE = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"
SERVER_OPTIONS = [
    f"--ServerApp.root_dir={HOME}",
    "--ServerApp.default_url=/voila/render/gamelab.ipynb",
    "--ServerApp.jpserver_extensions=voila.server_extension=True",
    f"--ServerApp.tornado_settings={ {'headers': {'Content-Security-Policy': OFFLINE}} }",
    "--MappingKernelManager.cull_idle_timeout=600",  # only those whose page has been closed
]
Tabs = dict[str, Callable[[], widgets.Widget]]
WAIT = "Setting up. The first time, a game takes up to a minute to compile."


def _module_in(path: Path) -> ModuleType:
    sys.path.insert(0, str(path.resolve().parent))  # it may import the files beside it
    spec: Any = importlib.util.spec_from_file_location(f"played_{path.stem}", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise ValueError(f"{path.name} stopped at {type(error).__name__}: {error}") from error
    return module


def _own_rulebook(given: str) -> Rulebook:
    """The rulebook that "file.py" or "file.py:Name" stands for."""
    file, _, name = given.rpartition(".py")
    module = _module_in(existing_file(f"{file}.py"))
    defined = {
        name: kind
        for name, kind in inspect.getmembers(module, inspect.isclass)
        if issubclass(kind, Rulebook) and kind.__module__ == module.__name__
    }
    if not defined:
        raise ValueError(f"{file}.py defines no subclass of gamelab.Rulebook")
    if not name and len(defined) > 1:
        raise ValueError(
            f"{given} defines {', '.join(defined)}: name one, as in {given}:{min(defined)}"
        )
    return defined[checks.choice("the rulebook", name[1:] or min(defined), defined)]()


def _tabs_of(game: str) -> Tabs:
    package = wiring.games[game]()
    return {"Play": lambda: package.Table(), "Ask for advice": lambda: package.explore_advice()}


def offered(given: str | None) -> tuple[dict[str, Tabs], str | None]:
    """What can be opened for each game, and the game that was asked for, if any."""
    if given and (given.endswith(".py") or ".py:" in given):
        rules = _own_rulebook(given)
        name = type(rules).__name__
        return {name: {"Play": lambda: Table(rules)}}, name
    titles = {game: package().Game.engine.title for game, package in wiring.games.items()}
    games = {title: _tabs_of(game) for game, title in titles.items()}
    if given is None:
        return games, None
    typed = "".join(filter(str.isalnum, given.lower()))
    named = [game for game, title in titles.items() if given == title]
    return games, titles[named[0] if named else checks.choice("GAME", typed, titles)]


class Launcher(widgets.VBox):
    """A choice of games. Each table is made when first opened, and keeps its game meanwhile."""

    def __init__(self, given: str | None = None) -> None:
        self._games, first = offered(given)
        self._opened: dict[tuple[str, str], widgets.Widget] = {}
        narrow = {"button_width": "auto"}
        tabs = list(next(iter(self._games.values())))
        self._game = widgets.ToggleButtons(options=list(self._games), value=first, style=narrow)
        self._tab = widgets.ToggleButtons(options=tabs, style=narrow)
        self._message = StatusLine()
        self._content = widgets.VBox()
        choices = [choice for choice in (self._game, self._tab) if len(choice.options) > 1]
        layout = widgets.Layout(flex_flow="row wrap", grid_gap="0 30px")
        super().__init__([widgets.Box(choices, layout=layout), self._message, self._content])
        for choice in choices:
            choice.observe(self._open, "value")
        self._open()

    def _open(self, _: object = None) -> None:
        key = game, tab = self._game.value, self._tab.value
        if game is None:
            self._message.show("Choose a game.")
            return
        self._content.children = []
        with self._message.reporting():
            if key not in self._opened:
                self._message.show(WAIT)
                self._opened[key] = self._games[game][tab]()
            self._content.children = [self._opened[key]]


def from_environment() -> Launcher:
    """The launcher that `gamelab play` asked for. Saved games go to the folder it was run in."""
    os.chdir(os.environ.get(FOLDER) or Path.home())
    return Launcher(os.environ.get(GAME) or None)
