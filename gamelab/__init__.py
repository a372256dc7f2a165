"""Five board games, their exact analyses, and a workbench for your own agents."""

import sys as _sys

# `python -m gamelab` puts the working folder first, where a token.py would stand in for Python's.
if _sys.argv[:1] == ["-m"] and _sys.orig_argv[-len(_sys.argv)] == __name__:
    del _sys.path[: not _sys.flags.safe_path]

import functools as _functools
from typing import Any as _Any

import lazy_loader as _lazy_loader

from gamelab.core import wiring as _wiring

__version__ = "0.3.0"

# The public names are in __init__.pyi. Each is imported when first used.
__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)


def _rulebook_engine(kind: type) -> _Any:
    from gamelab.core.solvers.rulebook_engine import rulebook_engine

    return rulebook_engine(kind)


def _learned(rules: _Any, players: int) -> _Any:
    from gamelab.core.experiments.learning import learned

    return learned(rules, players)


def _board_html(view: _Any, game: _Any) -> str:
    from gamelab.ui.plots.boards import draw

    return draw(view, game=game).picture()


def _analysis_html(report: _Any) -> str:
    from gamelab.ui.plots.post_mortem import analysis_html

    return analysis_html(report)


_wiring.games = {
    name: _functools.partial(__getattr__, name)
    for name in ("crisscross", "mensch", "patchwork", "perudo", "pickomino")
}
_wiring.other_titles = {"heckmeck": "pickomino", "regenwormen": "pickomino", "mädn": "mensch"}
_wiring.rulebook_engine = _rulebook_engine
_wiring.learned = _learned
_wiring.board_html = _board_html
_wiring.analysis_html = _analysis_html
