"""The few things that lower layers need of higher ones. `gamelab/__init__.py` supplies them."""

from __future__ import annotations

from collections.abc import Callable
from types import ModuleType
from typing import Any

games: dict[str, Callable[[], ModuleType]] = {}
"""The games that come with gamelab. Each name's function imports its package."""
other_titles: dict[str, str] = {}
"""The game that each other title on a box stands for."""
rulebook_engine: Callable[[type], Any]
"""The engine for a subclass of `Rulebook`, whose agents need the solvers."""
learned: Callable[[Any, int], Any]
"""`learned(rules, players)`: the weights of a rulebook's "best", whose choice plays a trial."""
board_html: Callable[[Any, Any], str | None]
"""`board_html(view, game)`: how a notebook shows a position."""
analysis_html: Callable[[Any], str]
"""How a notebook shows a post-mortem."""
