"""A game in plain Python."""

from __future__ import annotations

import dataclasses
import functools
import inspect
import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from .. import checks, wiring
from ..native.kernels import MAX_PLAYERS
from .rules import BaseRules, allowed_in, rule_names

REQUIRED = ("start", "to_move", "moves", "play", "scores")
OPTIONAL = (
    *("chances", "roll", "roller", "standings", "visible", "redraw", "draw"),
    *("estimate", "features", "without_points"),
)
_CHECKED_TYPES = {"int": numbers.Integral, "float": numbers.Real, "bool": bool, "str": str}


class Rulebook(BaseRules):
    """The rules of a game, as a few pure methods over any hashable state.

    Annotated fields are its house rules, and are frozen; other attributes are constants. Write
    `start`, `to_move`, `moves`, `play` and `scores`; with dice, also `chances` and `roll`.

    With the constant `aim = "score"` each seat plays for its mean score, and not for the win. A
    method `features(state)` gives `gamelab.train` more numbers to learn from. A method
    `without_points(state)` takes the points so far out of a state, for `gamelab.solve`.

    >>> class Nim(Rulebook):
    ...     matches: int = 10
    ...
    ...     def start(self, players):
    ...         return self.matches, 0
    ...
    ...     def to_move(self, state):
    ...         return state[1] if state[0] else None
    ...
    ...     def moves(self, state):
    ...         return range(1, min(state[0], 3) + 1)
    ...
    ...     def play(self, state, move):
    ...         return state[0] - move, 1 - state[1]
    ...
    ...     def scores(self, state):
    ...         return state[1], 1 - state[1]
    >>> Nim(matches=5)
    Nim(matches=5)
    """

    player_counts: ClassVar[range] = range(1, MAX_PLAYERS + 1)
    """The numbers of players that the game is for."""
    seat_names: ClassVar[tuple[str, ...]] = ()
    """What the seats are called, such as their colours."""

    def __init_subclass__(cls) -> None:
        annotated = dict(inspect.get_annotations(cls))
        for field in dataclasses.fields(cls):
            if field.name in vars(cls):  # `goal = 20` gives an inherited rule a new default
                annotated.setdefault(field.name, field.type)
        for name, annotation in annotated.items():
            if "ClassVar" in str(annotation):
                continue
            if name in vars(Rulebook) or name in vars(BaseRules):
                raise TypeError(f"{cls.__name__} cannot have a rule named {name}: Rulebook uses it")
            if name in vars(cls):
                setattr(cls, name, _frozen(vars(cls)[name]))
        for name, allowed in allowed_in(cls).items():
            if name in vars(cls):  # with its new default, it still allows what it did
                field = dataclasses.field(default=vars(cls)[name], metadata={"allowed": allowed})
                setattr(cls, name, field)
        cls.__annotations__ = annotated
        dataclasses.dataclass(frozen=True)(cls)
        cls.__init__ = _checking(cls.__init__)  # type: ignore[method-assign]

    @classmethod
    def _own_engine(cls) -> Any:
        return wiring.rulebook_engine(cls)

    def start(self, players: int) -> Any:
        """The first state: any hashable value."""
        raise NotImplementedError

    def to_move(self, state: Any) -> int | None:
        """A seat, `gamelab.CHANCE` when dice are due, or None at the end."""
        raise NotImplementedError

    def moves(self, state: Any) -> Sequence[Any]:
        """The legal moves, at least one and always in the same order: any hashable values."""
        raise NotImplementedError

    def play(self, state: Any, move: Any) -> Any:
        """The state after a move."""
        raise NotImplementedError

    def chances(self, state: Any) -> Mapping[Any, Any]:
        """Each outcome's weight, with any sum; or `gamelab.Dice(...)` or `gamelab.Shuffle(...)`."""
        raise NotImplementedError("to_move gives CHANCE, so chances and roll are needed")

    def roll(self, state: Any, outcome: Any) -> Any:
        """The state after one of the outcomes."""
        raise NotImplementedError("to_move gives CHANCE, so chances and roll are needed")

    def scores(self, state: Any) -> Sequence[float]:
        """One for each seat. The highest wins, and a tie is shared."""
        raise NotImplementedError

    def standings(self, state: Any) -> Sequence[float]:
        """What decides the places, where ties are broken. By default the scores do."""
        return self.scores(state)

    def roller(self, state: Any) -> int | None:
        """The seat that throws the dice that are due. By default they belong to the table."""
        return None

    def visible(self, state: Any, seat: int | None) -> Any:
        """The state without what a seat, or a spectator (None), cannot see."""
        return state

    def redraw(self, state: Any, seat: int | None, rng: np.random.Generator) -> Any:
        """A whole state that the seat would see as this one, its hidden part drawn anew."""
        raise NotImplementedError("visible hides something, so redraw is needed to look ahead")

    def draw(self, state: Any) -> str:
        """The board, as text or SVG."""
        return repr(state)

    def estimate(self, state: Any) -> Sequence[float]:
        """Each seat's expected result, for post-mortems of a game that is too large to solve."""
        raise NotImplementedError


def defines(rules: BaseRules | type[BaseRules], method: str) -> bool:
    """Whether a rulebook, or its class, has a method of its own by this name."""
    kind = rules if isinstance(rules, type) else type(rules)
    own = getattr(kind, method, None) is not getattr(Rulebook, method, None)
    return own and method not in rule_names(kind)  # a house rule may be called `features`


def aim_of(rules: BaseRules, players: int) -> str:
    """What each seat plays for: its share of the "win", or its "score"."""
    aim = getattr(rules, "aim") if defines(rules, "aim") else "win"  # noqa: B009
    aim = checks.choice(f"{type(rules).__name__}.aim", aim, ("win", "score"))
    return "score" if players == 1 else aim


def _frozen(value: Any) -> Any:
    """Lists and sets, as people write them and JSON returns them, in their hashable forms."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, list):
        return tuple(map(_frozen, value))
    return frozenset(value) if isinstance(value, set) else value


def _checking(init: Callable[..., None]) -> Callable[..., None]:
    """A dataclass's `__init__` that names unknown rules, and takes only values that fit."""

    @functools.wraps(init)
    def check_and_init(self: Any, *values: Any, **named: Any) -> None:
        for name in named:
            if not rule_names(self):
                raise TypeError(f"{type(self).__name__} has no rule {name}: annotate it to be one")
            checks.choice(f"a rule of {type(self).__name__}", name, rule_names(self))
        init(self, *map(_frozen, values), **{name: _frozen(named[name]) for name in named})
        for field in dataclasses.fields(self):
            _check_field(field, getattr(self, field.name))

    return check_and_init


def _check_field(field: dataclasses.Field[Any], value: Any) -> None:
    annotation = field.type.__name__ if isinstance(field.type, type) else field.type
    if annotation in _CHECKED_TYPES and value is not field.default:
        checks.instance(field.name, value, _CHECKED_TYPES[annotation], f"of type {annotation}")
    try:
        hash(value)
    except TypeError:
        raise TypeError(
            f"{field.name} must be hashable, such as a number, text or a tuple, "
            f"not {checks.brief(value)}"
        ) from None
