"""What every game's `Rules`, and every rulebook, has in common."""

from __future__ import annotations

import dataclasses
import enum
import functools
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np

from .. import checks
from ..native.kernels import Record

T = TypeVar("T")
R = TypeVar("R", bound="BaseRules")


class Allowed(NamedTuple):
    """What a table's control calls a rule, and its values; None for a switch."""

    label: str
    values: range | tuple[str, ...] | None


def rule(
    default: T, label: str, values: range | tuple[str, ...] | None = None, newer: bool = False
) -> T:
    """A field of a game's `Rules`: a switch, a whole number in a range, or one of some words.

    It is checked, and gets its control at a table. One that is `newer` than the file formats is
    saved only where it is used.
    """
    metadata = {"allowed": Allowed(label, values), "newer": newer}
    return dataclasses.field(default=default, metadata=metadata)


@dataclasses.dataclass(frozen=True)
class BaseRules:
    """The base of a game's frozen `Rules` dataclass.

    A field that is no `rule` is checked in `__post_init__`, and stored hashably with `set_fields`.
    It must be taken back as JSON returns it: a list for a tuple, and text for a mapping's keys.
    """

    _engine: ClassVar[Any] = None
    """Set by the game's `Game`. The game's rulebook, and every house rule, inherits it."""

    def __post_init__(self) -> None:
        for name, (_, values) in allowed_in(self).items():
            checked: Callable[[str, Any], Any] = checks.flag
            if isinstance(values, range):
                checked = functools.partial(checks.whole, low=values[0], high=values[-1])
            elif values:
                checked = functools.partial(checks.choice, allowed=values)
            set_fields(self, **{name: checked(name, getattr(self, name))})

    @classmethod
    def _own_engine(cls) -> Any:
        """The engine that plays by rules of this very class."""
        if cls._engine is None or cls._engine.rules is not cls:
            raise TypeError(f"rules must be a game's Rules() or a Rulebook, not a {cls.__name__}")
        return cls._engine

    def _fingerprinted(self) -> list[Any]:
        return [type(self), *(getattr(self, name) for name in rule_names(self))]

    def replace(self, **changes: Any) -> Self:
        """These rules with some fields changed."""
        for name in changes:
            checks.choice("a rule", name, rule_names(self))
        return dataclasses.replace(self, **changes)


def set_fields(rules: BaseRules, **fields: Any) -> None:
    """Store checked values in frozen rules, from their `__post_init__`."""
    for name, value in fields.items():
        object.__setattr__(rules, name, value)


def rule_names(rules: BaseRules | type[BaseRules]) -> list[str]:
    """The fields of a game's rules."""
    return [field.name for field in dataclasses.fields(rules)]


def allowed_in(rules: BaseRules | type[BaseRules]) -> dict[str, Allowed]:
    """What each field that is a `rule` allows."""
    fields = dataclasses.fields(rules)
    return {f.name: f.metadata["allowed"] for f in fields if "allowed" in f.metadata}


def engine_of(rules: BaseRules | type[BaseRules]) -> Any:
    """The `Engine` that plays by these rules, or by rules of this class."""
    return rules._own_engine()


def checked_engine(rules: object) -> Any:
    """The `Engine` for a user's `rules` argument."""
    if isinstance(rules, type) and issubclass(rules, BaseRules):
        raise TypeError(f"rules must be {rules.__name__}(), with brackets, not the class itself")
    return engine_of(checks.instance("rules", rules, BaseRules, "a game's Rules() or a Rulebook"))


def checked_rules(rules: object, kind: type[R]) -> R:
    """A user's `rules` argument for one compiled game, or its default rules for None."""
    if rules is None:
        return kind()
    game = engine_of(kind).name
    if isinstance(rules, BaseRules) and not engine_of(rules).kernels:
        raise TypeError(
            f"rules must be {game}.Rules(), not the rulebook {checks.brief(rules)}: this runs on "
            "the compiled rules, and rulebooks work with the functions in gamelab itself"
        )
    return checks.instance("rules", rules, kind, f"{game}.Rules()")


@functools.lru_cache(maxsize=128)
def packed(rules: BaseRules) -> Record:
    """The record that a game's kernels read, shared by all who ask: never write to it."""
    return engine_of(rules).kernels.pack_rules(rules)


@functools.lru_cache(maxsize=128)
def twin_rules(rules: BaseRules) -> Any:
    """The compiled rules with a rulebook's fields; None if there are none, or they refuse them."""
    try:
        return rules._engine and _with_fields_of(rules, rules._engine.rules)
    except (TypeError, ValueError):
        return None


@functools.lru_cache(maxsize=128)
def rulebook_of(rules: BaseRules) -> Any:
    """A game's rulebook with the fields of its compiled rules; a rulebook as it is."""
    engine = engine_of(rules)
    return _with_fields_of(rules, engine.rulebook) if engine.kernels else rules


def _with_fields_of(rules: BaseRules, kind: type[R]) -> R:
    return kind(**{name: getattr(rules, name) for name in rule_names(kind)})


def plain(value: Any) -> Any:
    """A value in the forms that JSON has. Anything else becomes its `repr`."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, enum.Enum):
        return value.name
    if value is None or isinstance(value, str | int | float):
        return value
    if dataclasses.is_dataclass(value):
        unused = {f.name: f.default for f in dataclasses.fields(value) if f.metadata.get("newer")}
        fields = [(f.name, getattr(value, f.name)) for f in dataclasses.fields(value)]
        return {name: plain(v) for name, v in fields if name not in unused or v != unused[name]}
    if isinstance(value, Mapping):
        return {str(key): plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(entry) for entry in value]
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=repr)
    return repr(value)
