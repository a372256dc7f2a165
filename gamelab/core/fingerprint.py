"""Telling whether a user's agent or rulebook is still the one that began a run."""

from __future__ import annotations

import contextlib
import copyreg
import dis
import functools
import hashlib
import io
import random
import sys
import sysconfig
import threading
import types
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

VERSION = 2
"""Raise it whenever the same code would get another digest."""
MAX_DEPTH = 100
LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
SAID_BY_REPR = {type(None), bool, float, complex, str, bytes, range, type(...)}
KNOWN_BY_TYPE = (
    type(threading.Lock()),
    type(threading.RLock()),
    types.MemberDescriptorType,
    types.GetSetDescriptorType,
    random.Random,
    np.random.Generator,
    np.random.RandomState,
)
"""Things that hold no setting. What a generator of random numbers holds is never the same twice."""


class Fingerprint:
    """A `digest` of some code, and of all the values and helpers that the code refers to.

    It ignores file names, line numbers and addresses, so it is the same in a new process. Code from
    installed libraries counts by name. `unseen` names the types that it could not look into.
    """

    def __init__(self, subject: Any) -> None:
        self.unseen: set[str] = set()
        self._home = getattr(getattr(subject, "func", subject), "__module__", None)
        self._seen: dict[int, tuple[Any, str]] = {}  # a value is kept, so that its id stays its own
        self.digest = _hashed(self._describe(subject, 0))
        self._seen.clear()

    def _describe(self, value: Any, depth: int) -> str:
        if type(value) is int:
            return hex(value)
        if type(value) in SAID_BY_REPR or isinstance(value, np.generic):
            return repr(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = value, f"the {type(value).__name__} at depth {depth}"
            parts = [self._describe(part, depth + 1) for part in self._parts(value, depth)]
            if isinstance(value, set | frozenset):
                parts.sort()
            self._seen[id(value)] = value, _hashed("\0".join([type(value).__name__, *parts]))
        return self._seen[id(value)][1]

    def _parts(self, value: Any, depth: int) -> Any:
        if depth < MAX_DEPTH:
            with contextlib.suppress(Exception):  # an object may refuse in any way that it likes
                return self._contents(value)
        self.unseen.add(type(value).__name__)
        return []

    def _contents(self, value: Any) -> Any:
        if type(value) in (list, tuple, set, frozenset):
            return value
        if type(value) in (dict, types.MappingProxyType):
            return [part for item in value.items() for part in item]
        if isinstance(value, types.FunctionType):
            return self._function(value)
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, types.CodeType):
            return [value.co_code, value.co_names, value.co_consts]
        if isinstance(value, types.ModuleType):
            return [value.__name__]
        if isinstance(value, property):
            return [value.fget]
        if isinstance(value, functools.cached_property):
            return [value.func]
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, types.MethodType):
            return [value.__func__, value.__self__]
        if "__wrapped__" in getattr(value, "__dict__", ()) and not self._own(
            type(value).__module__
        ):
            return [value.__wrapped__]  # the function inside a cache or a compiler
        return _data_in(value)

    def _own(self, module: str | None) -> bool:
        """Whether a module is the user's, who may have edited it."""
        name = module or ""
        if name.partition(".")[0] in ("gamelab", *sys.builtin_module_names):
            return False
        file = getattr(sys.modules.get(name), "__file__", None) or ""
        installed = file.startswith(LIBRARIES) or "site-packages" in file
        return name in (self._home, "__main__") or not installed

    def _class(self, kind: type) -> list[Any]:
        if not self._own(kind.__module__):
            return [kind.__qualname__]
        members = [
            (name, member)
            for name, member in sorted(vars(kind).items())
            if not name.startswith(("__", "_abc_")) or isinstance(member, types.FunctionType)
        ]
        return [*kind.__bases__, *members]

    def _function(self, function: types.FunctionType) -> list[Any]:
        used = []
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):  # a variable that is not set yet
                used.append(cell.cell_contents)
        if not self._own(function.__globals__.get("__name__")):
            return [function.__qualname__, *used]
        codes = list(_with_inner(function.__code__))
        for step in (step for code in codes for step in dis.get_instructions(code)):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                used.append(function.__globals__.get(step.argval))
        names = [name for code in codes for name in code.co_names if not name.startswith("__")]
        for value in used:  # which grows, as `settings.weights` is followed into its module
            if isinstance(value, types.ModuleType) and self._own(value.__name__):
                members = [vars(value)[name] for name in names if name in vars(value)]
                used += [new for new in members if not any(new is old for old in used)]
        defaults = function.__defaults__, function.__kwdefaults__
        return [function.__code__, *defaults, vars(function), *used]


def _with_inner(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _with_inner(constant)


def _data_in(value: Any) -> list[Any]:
    """What an object holds. It raises if the object does not tell."""
    if isinstance(value, KNOWN_BY_TYPE) or (isinstance(value, io.IOBase) and not value.readable()):
        return []
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return [value.shape, value.dtype.str, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, pd.Series | pd.DataFrame):
        return [*(axis.to_numpy() for axis in value.axes), value.to_numpy()]
    if hasattr(type(value), "__dlpack__") and hasattr(value, "tolist"):  # any library's tensor
        return [value.tolist()]
    if hasattr(type(value), "_fingerprinted"):  # rules and built-in agents say what counts
        return value._fingerprinted()
    if isinstance(value, set | frozenset):
        return list(value)
    # As `copy` does, which sees into slots and into the types of compiled libraries.
    reducer: Mapping[type, Any] = copyreg.dispatch_table
    reduced = reducer[type(value)](value) if type(value) in reducer else value.__reduce_ex__(4)
    if isinstance(reduced, str):
        return [reduced]
    entries = [list(part) for part in reduced[3:5] if part is not None]
    return [*reduced[:3], *entries]


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
