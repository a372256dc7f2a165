"""Telling whether a user's agent or rulebook is still the one that began a run."""

from __future__ import annotations

import contextlib
import copyreg
import dis
import functools
import hashlib
import importlib.util
import io
import os
import random
import sys
import sysconfig
import threading
import types
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

VERSION = 3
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
IMPORTS_BY_NAME = {"import_module", "__import__", "modules"}
READS_ANY_MEMBER = {"getattr", "vars", "__dict__"}
READS_ENVIRONMENT = {"environ", "getenv"}
SETTINGS_FILES = (".json", ".toml", ".yaml", ".yml", ".ini", ".cfg", ".npy", ".npz")
WRITES_FILES = {"dump", "save", "savez", "savez_compressed", "to_json", "write_text"}
"""The files of such code may be its log or its cache, which change as it plays."""


class Fingerprint:
    """A `digest` of some code, and of all the values and helpers that the code refers to.

    It ignores file names, line numbers and addresses, so it is the same in a new process. Code from
    installed libraries counts by name. `unseen` names the types that it could not look into.
    """

    def __init__(self, subject: Any) -> None:
        self.unseen: set[str] = set()
        self._home = getattr(getattr(subject, "func", subject), "__module__", None)
        self._seen: dict[int, tuple[Any, str]] = {}  # a value is kept, so that its id stays its own
        self._names: set[str] = set()
        self._texts: set[str] = set()
        self._modules: dict[str, types.ModuleType] = {}
        self.digest = _hashed(self._describe(subject, 0) + self._looked_up())
        self._seen.clear()

    def _looked_up(self) -> str:
        """What the code can look up by a name that it holds, wherever a module is passed to.

        That is members of the user's modules, files of settings, and environment variables.
        """
        found: dict[str, str] = {}
        while members := {
            f"{home}.{name}": vars(module)[name]
            for home, module in self._modules.items()
            for name in sorted(vars(module).keys() & (self._names | self._texts))
            if f"{home}.{name}" not in found and not name.startswith("__")
        }:
            found |= {name: self._describe(members[name], 1) for name in sorted(members)}
        if self._names & READS_ENVIRONMENT:
            found |= {f"${name}": os.environ[name] for name in self._texts & os.environ.keys()}
        files = [text for text in self._texts if text.endswith(SETTINGS_FILES)]
        files = [] if self._names & WRITES_FILES else files
        folders = {Path(), *(Path(file).parent for file in self._texts if file.endswith(".py"))}
        paths = [folder / file for folder in folders for file in files]
        contents = {_hashed(path.read_bytes().hex()) for path in paths if os.path.isfile(path)}
        return repr([sorted(found.items()), sorted(contents)])

    def _describe(self, value: Any, depth: int) -> str:
        if isinstance(value, str | Path):
            self._texts.add(str(value))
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
            if self._own(value.__name__):
                self._modules[value.__name__] = value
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
        return self._own_file(name, getattr(sys.modules.get(name), "__file__", None) or "")

    def _own_file(self, module: str, file: str) -> bool:
        if module.partition(".")[0] in ("gamelab", *sys.builtin_module_names):
            return False
        installed = file.startswith(LIBRARIES) or "site-packages" in file
        return module in (self._home, "__main__") or not installed

    def _imported(self, name: str, package: str | None) -> list[types.ModuleType]:
        """A module of the user's that a function imports when it runs, with its packages.

        It is imported now, so that the digest is the same before the first call and after it.
        """
        with contextlib.suppress(Exception, SystemExit):  # the function may do without it
            parts = importlib.util.resolve_name(name, package).split(".")
            spec = None if parts[0] in sys.modules else importlib.util.find_spec(parts[0])
            if self._own_file(parts[0], spec.origin or "") if spec else self._own(parts[0]):
                names = (".".join(parts[: end + 1]) for end in range(len(parts)))
                return list(map(importlib.import_module, names))
        return []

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
        names = {name for code in codes for name in code.co_names}
        self._names |= names
        for step in (step for code in codes for step in dis.get_instructions(code)):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval != "__file__":
                used.append(function.__globals__.get(step.argval))
        if "__file__" in names:
            self._texts.add(function.__globals__.get("__file__", ""))
        imports = [name for code in codes for name in _imports_in(code)]
        if names & IMPORTS_BY_NAME:
            held = [*used, *(function.__defaults__ or ()), *(x for c in codes for x in c.co_consts)]
            imports += [text for text in held if isinstance(text, str)]
        for name in imports:
            used += self._imported(name, function.__globals__.get("__package__"))
        if names & READS_ANY_MEMBER:
            modules = [value for value in used if isinstance(value, types.ModuleType)]
            self._names.update(*(vars(module) for module in modules if self._own(module.__name__)))
        defaults = function.__defaults__, function.__kwdefaults__
        return [function.__code__, *defaults, vars(function), *used]


def _with_inner(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _with_inner(constant)


def _imports_in(code: types.CodeType) -> Iterator[str]:
    """The modules that its import statements may mean: `from .a import b` gives .a and .a.b."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, members, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname == "IMPORT_NAME":
            module = "." * level.argval + step.argval
            yield module
            joint = "." if step.argval else ""
            yield from (module + joint + member for member in members.argval or ())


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
