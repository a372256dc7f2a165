"""The board for any view: the game's own wherever it can show the position."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from gamelab.core import (
    Move,
    RulebookView,
    board_of,
    counted,
    defines,
    drawing_of,
    engine_of,
    legal_in,
    twin_engine,
    twin_view,
)

from . import rulebook_board, svg

Scene = Callable[[Any, list[Move], pd.DataFrame | None], svg.Drawing]


def _own_board(rules: Any) -> Any:
    """The module that draws a compiled game, for its rules and for rulebooks derived from them."""
    engine = twin_engine(type(rules))
    return board_of(engine.rules) if engine else rules._compiled and board_of(rules)


def usual_scene(view: Any, moves: list[Move], hint: pd.DataFrame | None, game: Any) -> svg.Drawing:
    """A game's own board, with nothing pencilled in."""
    board = _own_board(view.rules)
    if not board:
        return rulebook_board.with_buttons(rulebook_board.position(repr(view)), moves, hint)
    players = {"names": game.names, "places": game.seat_places} if game else {}
    taken = inspect.signature(board.draw).parameters.keys() & players.keys()
    return board.draw(view, moves, hint, **{name: players[name] for name in taken})


def _plain_board(view: RulebookView, game: Any) -> svg.Drawing:
    """What a rulebook's `draw` gives; without one, the state's fields and the scores."""
    if defines(view.rules, "draw"):
        return rulebook_board.position(drawing_of(view))
    state, engine = view.state, engine_of(view.rules)
    fields = getattr(state, "_fields", None) or getattr(state, "__dataclass_fields__", ())
    lines = [f"{name.replace('_', ' ')}: {getattr(state, name)}" for name in fields]
    lines = lines or [f"state: {state}"]
    if not engine.hide:  # or the scores might tell what is hidden
        names = game.names if game else [engine.seat_name(seat) for seat in range(view.players)]
        scores = zip(names, view._book.per_seat("scores", state), strict=True)
        lines += ["", *(f"{name}: {counted(score, 'point')}" for name, score in scores)]
    return rulebook_board.position("\n".join(lines))


def draw(
    view: Any,
    moves: Sequence[Move] = (),
    hint: pd.DataFrame | None = None,
    game: Any = None,
    scene: Scene | None = None,
) -> svg.Drawing:
    """A position, with the moves to offer. `game` says who its players are.

    `scene` stands in for the game's own `draw`. A game's board also shows the rulebooks derived
    from it. Moves that only a house rule allows become buttons under it.
    """
    scene = scene or functools.partial(usual_scene, game=game)
    if not isinstance(view, RulebookView):
        return scene(view, list(moves), hint)
    board = None if defines(view.rules, "draw") else _own_board(view.rules)
    if getattr(board, "DRAWS_RULEBOOKS", False):
        return scene(view, list(moves), hint)
    twin = twin_view(view) if board else None
    if twin is None:
        return rulebook_board.with_buttons(_plain_board(view, game), moves, hint)
    known = {(type(move), move) for move in legal_in(twin)} if moves else set()
    usual = [move for move in moves if (type(move), move) in known]
    others = [move for move in moves if (type(move), move) not in known]
    advises_usual = hint is not None and hint["move"].iloc[0] in usual
    own_hint = hint[[move in usual for move in hint["move"]]] if advises_usual else None  # type: ignore[index]
    return rulebook_board.with_buttons(scene(twin, usual, own_hint), others, hint)
