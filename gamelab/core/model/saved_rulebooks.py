"""A rulebook in a file, which holds its name, its fields and a state, but never its code."""

from __future__ import annotations

import ast
import contextlib
import json
import re
import sys
from typing import Any, ClassVar, NoReturn

from .. import checks, wiring
from .rulebook import Rulebook, aim_of
from .rules import BaseRules, engine_of, plain, rule_names


class OtherRulesError(ValueError):
    """A file is whole, but the rules that it was played under are not at hand."""


class _Absent(Rulebook):
    """Stands in for a rulebook's class, so that a run's rows open without it."""

    _document: ClassVar[dict[str, Any]]

    def _refuse(self, *_: Any) -> NoReturn:
        name = type(self).__name__
        raise OtherRulesError(
            f"the code of {name} is in no file: define it, and open this with rules={name}"
        )

    start = to_move = moves = play = scores = _refuse  # type: ignore[assignment]


def has_code(rules: BaseRules) -> bool:
    """Whether games can be played under these rules."""
    return not isinstance(rules, _Absent)


def require_code(rules: BaseRules) -> None:
    """Refuse to play under a rulebook that was loaded without its class."""
    if isinstance(rules, _Absent):
        rules._refuse()


def as_saved(rules: BaseRules) -> dict[str, Any]:
    """The fields of a run's file that cannot be worked out again without its rulebook's code."""
    if not isinstance(rules, _Absent):
        return {"aim": "score"} if aim_of(rules, 2) == "score" else {}
    kept = ("aim", "rules", "inexact", "start", "agents", "weights")
    return {name: rules._document[name] for name in kept if name in rules._document}


def without_addresses(text: str) -> str:
    """A `repr` without the addresses in it, which differ from process to process."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", text)


def alike(one: Any, other: Any) -> bool:
    """Whether two saved values are the same, but for the addresses in what was saved by `repr`."""
    texts = (json.dumps(value, sort_keys=True) for value in (one, other))
    return len(set(map(without_addresses, texts))) == 1 or one == other


def inexact_rules(rules: BaseRules) -> list[str]:
    """The rules whose values JSON cannot bring back, such as a fraction or a function."""

    def survives(name: str) -> bool:
        try:
            return bool(rules.replace(**{name: plain(getattr(rules, name))}) == rules)
        except Exception:  # a rulebook's own checks may raise anything
            return False

    return [name for name in rule_names(rules) if not survives(name)]


def _stand_in(name: str, document: dict[str, Any]) -> Rulebook:
    fields = document["rules"]
    for field in fields:
        if not field.isidentifier() or field.startswith("__"):
            raise ValueError(f"{checks.brief(field)} is no name of a rule")
    members = {"__annotations__": dict.fromkeys(fields, "Any"), "_document": document}
    kind = type(name, (_Absent,), members | ({"aim": "score"} if "aim" in document else {}))
    return kind(**{field: _hashable(value) for field, value in fields.items()})


def _hashable(value: Any) -> Any:
    if isinstance(value, dict):
        return _hashable(list(value.items()))
    return tuple(map(_hashable, value)) if isinstance(value, list | tuple) else value


def saved_rulebook(document: dict[str, Any], given: Any) -> Rulebook:
    """The rulebook that a file names: from the class or the rules `given`, or else a stand-in."""
    name = str(document["game"])
    fields = document["rules"]
    game = name.removesuffix(".Rulebook")
    if given is None and game != name and game in wiring.games:
        given = wiring.games[game]().Rulebook
    if given is None:
        return _stand_in(name, document)
    if engine_of(given).kernels or engine_of(given).name != name:
        raise OtherRulesError(f"it holds games of {name}, not of {engine_of(given).name}")
    if not isinstance(given, type):
        if not alike(plain(given), fields):
            raise OtherRulesError(f"it was played under the rules {fields}, not under {given}")
        return given
    if unknown := fields.keys() - rule_names(given):
        raise OtherRulesError(f"it has the rule {min(unknown)}, which {name} no longer has")
    usual = {field: plain(getattr(given, field)) for field in fields if hasattr(given, field)}
    changed = {n: v for n, v in fields.items() if n not in usual or not alike(usual[n], v)}
    for field in document.get("inexact", ()):
        if field in changed:
            raise OtherRulesError(
                f"its rule {field} was {changed[field]}, which a file cannot bring back: "
                f"pass the rules themselves, as in rules={name}({field}=...)"
            )
    return given(**changed)


def state_text(rules: BaseRules, players: int, state: Any) -> str:
    """A state's `repr`, if `state_in` can bring it back."""
    with contextlib.suppress(ValueError):
        if state_in(rules, players, repr(state)) == state:
            return repr(state)
    raise ValueError(
        f"the position {checks.brief(state)} cannot be written down: it may hold only numbers, "
        "text, tuples, named tuples and frozensets"
    )


def state_in(rules: Any, players: int, text: str) -> Any:
    """The state that some text stands for."""
    modules = [sys.modules.get(kind.__module__) for kind in type(rules).__mro__]
    members = [member for module in modules if module for member in vars(module).values()]
    members += getattr(type(rules).start, "__globals__", {}).values()
    kinds = [*members[::-1], type(rules.start(players))]
    makers = {kind.__name__: kind for kind in filter(_is_named_tuple, kinds)}
    makers["frozenset"] = frozenset
    try:
        state = _built(ast.parse(text.strip(), mode="eval").body, makers)
        hash(state)
    except (SyntaxError, KeyError, TypeError, ValueError, RecursionError, MemoryError):
        raise ValueError(f"{checks.brief(text)} is no state of {type(rules).__name__}") from None
    return state


def _is_named_tuple(kind: Any) -> bool:
    return type(kind) is type and issubclass(kind, tuple) and hasattr(kind, "_fields")


def _built(node: ast.expr, makers: dict[str, Any]) -> Any:
    if isinstance(node, ast.Call):
        named: dict[Any, Any] = {field.arg: _built(field.value, makers) for field in node.keywords}
        return makers[ast.unparse(node.func)](*(_built(a, makers) for a in node.args), **named)
    if isinstance(node, ast.Tuple | ast.Set):
        entries = [_built(entry, makers) for entry in node.elts]
        return tuple(entries) if isinstance(node, ast.Tuple) else frozenset(entries)
    return ast.literal_eval(node)
