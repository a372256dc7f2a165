"""`gamelab play`: the tables and advisers, with no code in sight."""

from __future__ import annotations

import functools
import hashlib
import html
import importlib.util
import inspect
import os
import random
import re
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import anywidget
import ipywidgets as widgets
import platformdirs
import traitlets

from gamelab.core import checks, wiring
from gamelab.core.files.paths import atomically, existing_file
from gamelab.core.model.game import Game
from gamelab.core.model.rulebook import Rulebook
from gamelab.core.model.rules import BaseRules
from gamelab.core.wording import YOU

from ..plots import boards, svg
from ..widgets.any_table import Table
from ..widgets.controls import StatusLine, error_text
from ..widgets.explorer import Explorer
from ..widgets.seating import COMPUTER
from ..widgets.table import GameTable
from .server import FOLDER, GAME

WAIT = "Setting up. The first time, a game takes up to a minute to get ready."
GONE = (
    "The connection to gamelab is lost. Your game is kept: reload this page, or if that fails, "
    "start gamelab play again."
)
KEPT = 20
"""How many pages' games are kept, of each kind."""
PICTURED_MOVES = 9
PHONE_FIGURE = 3.9, 5.8


class Offer(NamedTuple):
    """A game on the front page."""

    title: str
    how_to_play: str
    pictured: BaseRules
    """Plain rules, so that the front page waits for no compiler."""
    table: Callable[[], GameTable]
    adviser: Callable[[], Explorer] | None = None


def _module_in(path: Path) -> ModuleType:
    sys.path.append(str(path.resolve().parent))  # it may import the files beside it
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


def _bundled(name: str) -> Offer:
    package = wiring.games[name]()
    title, table = package.Game.engine.title, package.Table
    return Offer(title, table.how_to_play, package.Rulebook(), table, package.explore_advice)


def offered(given: str | None) -> tuple[dict[str, Offer], str]:
    """The games by their names in the address, and the one that was asked for, if any."""
    if given and (given.endswith(".py") or ".py:" in given):
        rules = _own_rulebook(given)
        kind = type(rules)
        source = Path(inspect.getfile(kind)).read_bytes() + kind.__name__.encode()
        name = f"own{hashlib.sha256(source).hexdigest()[:10]}"  # an edit begins a new game
        return {name: Offer(kind.__name__, "", rules, lambda: Table(rules))}, name
    games = {name: _bundled(name) for name in wiring.games}
    if given is None:
        return games, ""
    typed = "".join(filter(str.isalnum, given.lower()))
    named = [name for name, offer in games.items() if given == offer.title]
    return games, named[0] if named else checks.choice("GAME", typed, games)


def _card(name: str, offer: Offer) -> str:
    """A link to a game, with its board some moves in and its rules."""
    game, chooser = Game(offer.pictured, seed=1), random.Random(1)
    for _ in range(PICTURED_MOVES):
        game.play(chooser.choice(game.legal_moves()))
    others = [f"{COMPUTER} {seat}" for seat in range(1, game.players)]
    game.names = [YOU, *(others if len(others) != 1 else [COMPUTER])]
    drawing = boards.draw(game.view(0), game=game)
    with svg.laid_out(drawing.width > 3 * drawing.height):  # a strip would be lost on a card
        picture = boards.draw(game.view(0), game=game).picture()
    title, rules = html.escape(offer.title), html.escape(offer.how_to_play)
    return f'<a href="#{name}">{picture}<h2>{title}</h2><p>{rules}</p></a>'


class Navigation(anywidget.AnyWidget):
    """The page's heading and links. It tells Python which page this is, and where its reader is."""

    _esm = Path(__file__).with_name("launcher.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("launcher.css").read_text(encoding="utf-8")

    markup = traitlets.Unicode("").tag(sync=True)
    first = traitlets.Unicode("").tag(sync=True)
    """Where a reader begins."""

    def __init__(self, first: str, on_visit: Callable[..., object]) -> None:
        super().__init__(first=first)
        self.on_msg(lambda _, message, __: on_visit(**message))


class Launcher(widgets.VBox):
    """The front page, and each game's table and adviser, made when first opened.

    A reload brings a new kernel, so each table keeps its game in `folder`. It stays there, and not
    in the browser, because it holds the hidden dice.
    """

    def __init__(self, given: str | None, folder: Path) -> None:
        self._games, first = offered(given)
        self._folder = folder
        self._opened: dict[str, widgets.Widget] = {}
        self._navigation = Navigation(first, self.visit)
        self._message = StatusLine()
        self._content = widgets.VBox()
        super().__init__([self._navigation, self._message, self._content])
        self.add_class("gamelab-play")

    def visit(self, place: str, page: str, on_phone: bool = False) -> None:
        """Show the front page, a table such as "perudo", or "perudo/advice".

        `page` tells the browser's tabs apart, and outlasts a reload.
        """
        name, _, part = place.partition("/")
        if name not in self._games and len(self._games) == 1:
            (name,) = self._games
        self._content.children = []
        self._message.clear()
        if name not in self._games:
            self._navigation.markup = self._front_page
            return
        adviser = self._games[name].adviser if part == "advice" else None
        place = f"{name}/advice" if adviser else name
        self._navigation.markup = self._heading(name, place)
        with self._message.reporting():
            if place not in self._opened:
                self._message.show(WAIT)
                made = _fitted(adviser(), on_phone) if adviser else self._table(name, page)
                self._opened[place] = made
            self._content.children = [self._opened[place]]

    @functools.cached_property
    def _front_page(self) -> str:
        cards = "".join(_card(name, offer) for name, offer in self._games.items())
        return (
            "<h1>Choose a game</h1><p>Play against the computer or each other, or ask for advice "
            f'on a game at a real table.</p><div class="gamelab-cards">{cards}</div>'
        )

    def _heading(self, name: str, place: str) -> str:
        links = {name: "Play", f"{name}/advice": "Ask for advice", "games": "All games"}
        tabs = "".join(
            f'<a href="#{to}" aria-current="{"page" if to == place else "false"}">{words}</a>'
            for to, words in (links if self._games[name].adviser else {}).items()
        )
        return f"<nav><h1>{html.escape(self._games[name].title)}</h1>{tabs}</nav>"

    def _table(self, name: str, page: str) -> GameTable:
        """A table with the game that this page played last, or else with the latest of any."""
        table = self._games[name].table()
        table._speak_plainly(GONE)
        folder = self._folder / name
        own = folder / f"{re.sub('[^0-9a-z]', '', page)[:32]}-game.json"
        kept = sorted(folder.glob("*-game.json"), key=lambda path: path.stat().st_mtime_ns)
        if kept:
            last = own if own in kept else kept[-1]
            try:
                table._resume(last.read_text(encoding="utf-8"))
            except (ValueError, TypeError) as error:
                last.replace(last.with_suffix(".unread"))  # a newer gamelab may have written it
                table._message.show(f"Your last game could not be taken up: {error_text(error)}")
        for old in set(kept[:-KEPT]) - {own}:
            old.unlink(missing_ok=True)
        table._keep = functools.partial(_keep, table, own)
        table._keep()
        return table


def _fitted(adviser: Explorer, on_phone: bool) -> Explorer:
    """An adviser in plain words, with its figure drawn for a phone and not shrunk to one."""
    adviser._message.plain = True
    if on_phone:
        adviser._size = PHONE_FIGURE
        adviser.set()
    return adviser


def _keep(table: GameTable, path: Path) -> None:
    """Write a table's game down. Where that fails, play goes on with a warning."""
    try:
        with atomically(path) as draft:
            draft.write_text(table._snapshot(), encoding="utf-8")
    except (OSError, ValueError) as error:
        warnings.warn(f"This game will not outlast a reload: {error_text(error)}", stacklevel=1)


def from_environment() -> Launcher:
    """The launcher that `gamelab play` asked for. Exports go to the folder that it was run in."""
    sys.path[:] = filter(None, sys.path)  # a file in that folder must not stand in for a library
    os.chdir(os.environ.get(FOLDER) or Path.home())
    kept = os.environ.get("GAMELAB_TABLES") or platformdirs.user_state_path("gamelab") / "tables"
    return Launcher(os.environ.get(GAME) or None, Path(kept))
