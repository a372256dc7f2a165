"""The board for any view: the game's own wherever it can show the position."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import pandas as pd

from gamelab.core.model.engine import Move, Seats
from gamelab.core.model.game import Game
from gamelab.core.model.referee import Referee
from gamelab.core.model.rulebook import defines
from gamelab.core.model.rules import engine_of
from gamelab.core.model.view import View
from gamelab.core.wording import counted

from . import rulebook_board, svg

Scene = Callable[[View, list[Move], pd.DataFrame | None], svg.Drawing]


def seats_of(view: View, game: Game | None) -> Seats:
    """A game's players; without one, what the seats are called."""
    if game:
        return Seats(game.names, game.seat_places)
    places = tuple(range(view.players))
    return Seats(tuple(map(engine_of(view.rules).seat_name, places)), places)


def usual_scene(
    view: View, moves: list[Move], hint: pd.DataFrame | None, game: Game | None
) -> svg.Drawing:
    """A game's own board, with nothing pencilled in."""
    return engine_of(view.rules).board.draw(view, moves, hint, seats_of(view, game))


def _plain_board(view: View, names: Sequence[str]) -> svg.Drawing:
    """What a rulebook's `draw` gives; without one, the state's fields and the scores."""
    state, engine = view.state, engine_of(view.rules)
    referee = None if engine.kernels else Referee(view.rules, view.players)
    if referee and defines(view.rules, "draw"):
        return rulebook_board.position(str(referee.ask("draw", state)))
    fields = getattr(state, "_fields", None) or getattr(state, "__dataclass_fields__", ())
    lines = [f"{name.replace('_', ' ')}: {getattr(state, name)}" for name in fields]
    lines = lines or [f"state: {state}"]
    if referee and not engine.hides:  # or the scores might tell what is hidden
        scores = zip(names, referee.per_seat("scores", state), strict=True)
        lines += ["", *(f"{name}: {counted(score, 'point')}" for name, score in scores)]
    return rulebook_board.position("\n".join(lines))


def draw(
    view: View,
    moves: Sequence[Move] = (),
    hint: pd.DataFrame | None = None,
    game: Game | None = None,
    scene: Scene | None = None,
) -> svg.Drawing:
    """A position, with the moves to offer. `game` says who its players are.

    `scene` stands in for the game's own `draw`. Moves that it cannot mark become buttons under it.
    """
    board = engine_of(view.rules).board
    marked = board.marks(view, list(moves)) if board else None
    if marked is None:
        plain = _plain_board(view, seats_of(view, game).names)
        return rulebook_board.with_buttons(plain, moves, hint)
    known = {(type(move), move) for move in marked}
    others = [move for move in moves if (type(move), move) not in known]
    own_hint = hint
    if hint is not None and others:
        is_marked = [(type(move), move) in known for move in hint["move"]]
        own_hint = hint[is_marked] if is_marked[0] else None
    own = scene(view, marked, own_hint) if scene else usual_scene(view, marked, own_hint, game)
    return rulebook_board.with_buttons(own, others, hint)
