"""TEMPORARY: what games that have no `unpack` yet still lean on. Deleted once all five have."""

import importlib
import inspect

import numpy as np

from .adapters import compiled_view, usual_moves
from .engine import Board
from .view import View


class RulebookView(View):
    __slots__ = ()

    def __getattr__(self, name):
        if not name.startswith("_") and hasattr(twin := compiled_view(self), name):
            return getattr(twin, name)
        return super().__getattr__(name)


def state_of(view):
    return np.frombuffer(view._seen, view._adapter.kernels.state)[0]


def nested(values):
    return tuple(map(nested, values)) if isinstance(values, list) else values


def record_field(name, meaning, per_seat=False):
    def read(view):
        state = state_of(view)
        return nested((state[name][: state["players"]] if per_seat else state[name]).tolist())

    return property(read, doc=meaning)


def no_unpack(rules, record):
    raise AttributeError("state")


def old_board(module, any_rulebook=False):
    def draw(view, moves=(), hint=None, seats=None):
        function = importlib.import_module(module).draw
        given = seats._asdict() if seats else {}
        taken = inspect.signature(function).parameters.keys() & given.keys()
        view = view if any_rulebook else compiled_view(view)
        return function(view, moves, hint, **{name: given[name] for name in taken})

    return Board(draw, (lambda view, moves: moves) if any_rulebook else usual_moves)
