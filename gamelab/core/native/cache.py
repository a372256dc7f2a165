"""Where compiled code is kept between runs.

numba notices an edit only in the file that defines a function, not in the files that it calls
into. So a game's machine code lies in a folder named by one digest: of its rules and agents, of
this package and of the bounds-check flag. No path enters that name, so two copies of the same
source share their machine code.
"""

from __future__ import annotations

import atexit
import contextlib
import functools
import hashlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import filelock
import numba
import platformdirs
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserProvidedCacheLocator

KEEP_SECONDS = 30 * 24 * 3600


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


def _callable_from(module: str) -> Iterable[Path]:
    """The files of its own game, or of a user's package, whose kernels a module may call."""
    top, _, rest = module.partition(".")
    folders = [Path(folder) for folder in getattr(sys.modules[top], "__path__", ())]
    if top != "gamelab":
        return [path for folder in folders for path in folder.rglob("*.py")]
    game = folders[0] / rest.partition(".")[0]
    return [*game.glob("rules.py"), *game.glob("compiled.py"), *game.glob("agents/*.py")]


def key(module: str) -> str:
    """A digest of everything that the module's machine code depends on."""
    own = Path(sys.modules[module].__file__ or "")
    files = {own, *_callable_from(module), *Path(__file__).parent.glob("*.py")}
    digest = hashlib.sha256(f"{numba.__version__} {bool(numba.config.BOUNDSCHECK)}".encode())
    for source in sorted(path.read_bytes() for path in files):
        digest.update(source)
    return digest.hexdigest()[:16]


@functools.cache
def folder(module: str) -> Path:
    """The module's cache folder. Its siblings that went unused for a month are removed."""
    parent = root() / module.removeprefix("gamelab.").partition(".")[0]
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
