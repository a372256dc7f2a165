"""Where compiled code is kept between runs.

numba notices an edit only in the file that defines a function, not in the files that it calls
into. So each module gets a folder named after its own source, the sources of everything that it
imports from its own package, core's compiled sources and the bounds-check flag. No path enters
that name, so two copies of the same source share their machine code.
"""

from __future__ import annotations

import atexit
import contextlib
import functools
import hashlib
import importlib.util
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import numba
import platformdirs
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserProvidedCacheLocator

SHARED_MODULES = (
    "gamelab.core.native.bits",
    "gamelab.core.native.chance",
    "gamelab.core.native.kernels",
)
"""The modules of core whose code a game's kernels may call."""

KEEP_SECONDS = 30 * 24 * 3600
IMPORTS = re.compile(r"^\s*(?:from\s+([\w.]+)\s+)?import\s+(\([^)]*\)|.*)", re.MULTILINE)


@functools.cache
def root() -> Path:
    """The first writable of GAMELAB_CACHE, the user's cache folder and a temporary one."""
    for folder in (os.environ.get("GAMELAB_CACHE"), platformdirs.user_cache_dir("gamelab")):
        if folder:
            with contextlib.suppress(OSError):
                Path(folder).mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=folder).close()
                return Path(folder)
    folder = tempfile.mkdtemp(prefix="gamelab-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _package_of(module: str) -> str:
    """What a module's imports are followed within: a part of gamelab, or a user's package."""
    return ".".join(module.split(".")[: 2 if module.startswith("gamelab.") else 1])


def _file_of(module: str) -> Path:
    """Where a module of a package that has been imported would be."""
    top, *inner = module.split(".")
    own = Path(sys.modules[top].__file__ or next(iter(sys.modules[top].__path__)) + "/__init__.py")
    path = own.parent.joinpath(*inner) if inner else own
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def _imported(module: str, source: str) -> Iterator[str]:
    """All that a module's import statements may name, whether it is a module or not."""
    package = module if _file_of(module).stem == "__init__" else module.rpartition(".")[0]
    for base, listed in IMPORTS.findall(source):
        names = re.findall(r"\w[\w.]*", listed)
        if not base:
            yield from names
            continue
        with contextlib.suppress(ImportError):  # an example in a docstring
            base = importlib.util.resolve_name(base, package)
            yield base
            yield from (f"{base}.{name}" for name in names)


@functools.cache
def _read(module: str) -> tuple[str, list[str]]:
    """A module's source, and the modules of its own package that it imports."""
    source, package = _file_of(module).read_text(encoding="utf-8"), _package_of(module)
    near = [name for name in set(_imported(module, source)) if _package_of(name) == package]
    return source, [name for name in near if _file_of(name).is_file()]


def dependencies(module: str) -> set[str]:
    """A module and those of its own package that it imports, directly or not."""
    found, waiting = {module}, [module]
    while waiting:
        new = set(_read(waiting.pop())[1]) - found
        found |= new
        waiting += new
    return found


def key(module: str) -> str:
    """A digest of everything that the module's machine code depends on."""
    digest = hashlib.sha256(f"{numba.__version__} {bool(numba.config.BOUNDSCHECK)}".encode())
    for name in sorted(dependencies(module).union(SHARED_MODULES)):
        digest.update(_read(name)[0].encode())
    return digest.hexdigest()[:16]


@functools.cache
def folder(module: str) -> Path:
    """The module's cache folder. Its siblings that went unused for a month are removed."""
    parent = root() / module.removeprefix("gamelab.")
    current = parent / key(module)
    current.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(OSError):
        os.utime(current)
        for other in parent.iterdir():
            if time.time() - other.stat().st_mtime > KEEP_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
    return current


class _Locator(UserProvidedCacheLocator):
    def __init__(self, function: Any, source: str) -> None:
        super().__init__(function, source)
        self._cache_path = str(folder(function.__module__))

    @classmethod
    def from_function(cls, function: Any, source: str) -> _Locator:
        return cls(function, source)

    def get_source_stamp(self) -> str:
        return "the folder's name says which source this is"


class _Storage(CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class KernelCache(FunctionCache):
    """numba's cache of one function, in its module's folder."""

    _impl_class = _Storage

    def _locked(self) -> Any:
        # Two processes that save different signatures at once would pick the same file name.
        return filelock.FileLock(Path(self.cache_path, "lock"), timeout=30)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with contextlib.suppress(OSError), self._locked():
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # A cache that cannot be written or mended only costs time.
        with contextlib.suppress(Exception), self._locked():
            super().save_overload(signature, compiled)
