"""Where compiled code is kept between runs.

numba notices an edit only in the file that defines a function, not in the files that it calls
into. So each module gets a folder named after its own source, the sources of everything that it
imports from its own package, core's compiled sources and the bounds-check flag.
"""

from __future__ import annotations

import atexit
import contextlib
import functools
import hashlib
import os
import re
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

import filelock
import numba
import platformdirs
from numba.core.caching import FunctionCache

CORE = Path(__file__).parent
SHARED_SOURCES = ("compiled.py", "chance.py", "state.py")
KEEP_SECONDS = 30 * 24 * 3600
IMPORTS = re.compile(r"^\s*(?:from\s+[\w.]+\s+)?import\s+(?:\([^)]*\)|.*)", re.MULTILINE)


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


def sources(module: Path) -> set[Path]:
    """A module and the files beside it that it imports, directly or not."""
    siblings = {path.stem: path for path in module.parent.glob("*.py")}
    found, waiting = {module}, [module]
    while waiting:
        statements = " ".join(IMPORTS.findall(waiting.pop().read_text(encoding="utf-8")))
        names = set(re.findall(r"\w+", statements)) & siblings.keys()
        new = {siblings[name] for name in names} - found
        found |= new
        waiting += new
    return found


def key(module: Path) -> str:
    """A digest of everything that the module's machine code depends on."""
    digest = hashlib.sha256(f"{numba.__version__} {bool(numba.config.BOUNDSCHECK)}".encode())
    for path in sorted(sources(module) | {CORE / name for name in SHARED_SOURCES}):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@functools.cache
def folder(module: Path) -> Path:
    """The module's cache folder. Its siblings that went unused for a month are removed."""
    parent = root() / f"{module.parent.name}.{module.stem}"
    current = parent / key(module)
    current.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(OSError):
        os.utime(current)
        for other in parent.iterdir():
            if time.time() - other.stat().st_mtime > KEEP_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
    return current


class KernelCache(FunctionCache):
    """numba's cache of one function, in a folder of our choice."""

    def __init__(self, function: Any, where: Path) -> None:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(where)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = usual
        self.lock = where / "lock"

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Two processes that save different signatures at once would pick the same file name.
        # A cache that cannot be written only costs time.
        with contextlib.suppress(OSError), filelock.FileLock(self.lock, timeout=30):
            super().save_overload(signature, compiled)
