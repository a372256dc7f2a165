"""Finding the files that ship with gamelab, and writing users' files safely."""

from __future__ import annotations

import contextlib
import glob
import importlib.resources
import os
import secrets
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import filelock

from .. import checks

PACKAGE = Path(str(importlib.resources.files("gamelab")))
INSTALLED = (PACKAGE / "_shipped").is_dir()
PAUSES = (0.02, 0.05, 0.1, 0.3, 0.5)
"""Seconds between tries to replace a file, which Windows refuses while anything has it open."""
PICTURES = {".png", ".jpg", ".gif", ".svg", ".pdf", ".pgf"}
ENDINGS = {".json", ".parquet", ".txt", ".csv", ".xlsx", ".md", ".tex", ".html", ".htm", *PICTURES}
"""Those that promise a format which someone might hope `save` to write."""
SAVED_AS = {
    "game": ("JSON", "game.transcript() gives it as text"),
    "run": ("Parquet", "run.games is its table"),
}


class FileInUseError(PermissionError):
    """Another program holds a file open, so that it cannot be replaced."""


def own_version() -> str:
    """This release of gamelab."""
    return sys.modules["gamelab"].__version__


def shipped(*parts: str) -> Path:
    """A path under `data/` or `notebooks/`, inside an installed package or in the checkout."""
    return (PACKAGE / "_shipped" if INSTALLED else PACKAGE.parent).joinpath(*parts)


def checked_path(path: object, name: str = "path") -> Path:
    """A user's path, with `~` expanded."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be a file's name, not {checks.brief(path)}")
    text = os.fsdecode(path)
    if not text.strip() or "\0" in text or len(Path(text).name.encode(errors="replace")) > 200:
        raise ValueError(f"{name} must be a file's name, not {checks.brief(text)}")
    return Path(os.path.expanduser(text))


def existing_file(path: object, most_bytes: int | None = None) -> Path:
    """A user's path to a file that is there, and not too large."""
    path = checked_path(path)
    if not path.exists():
        raise FileNotFoundError(f"there is no file {path}")
    if not path.is_file():
        raise ValueError(f"{path} is not a file")
    if most_bytes is not None and path.stat().st_size > most_bytes:
        raise ValueError(f"{path.name} is larger than the limit of {most_bytes // 10**6} MB")
    return path


def free_path(path: object, overwrite: bool) -> Path:
    """A user's path to write to. What is there already is replaced only on request."""
    path = checked_path(path)
    if path.is_dir():
        raise ValueError(f"{path} is a folder; give a file's name")
    if not checks.flag("overwrite", overwrite) and path.exists():
        raise FileExistsError(f"{path} exists; choose another name, or pass overwrite=True")
    return path


def check_ending(path: Path, what: str) -> None:
    """Refuse to save a "game" or a "run" under the ending of another format."""
    written, as_text = SAVED_AS[what]
    usual = f".{written.lower()}"
    if path.suffix.lower() in ENDINGS - {usual}:
        raise ValueError(
            f"a {what} is saved as {written}, which {path.name} would not be taken for: call it "
            f"{path.stem}{usual}. gamelab.export writes pages, pictures and tables, and {as_text}"
        )


def remove_drafts(path: Path) -> None:
    """Clear away what killed writers of a file left. The caller holds its lock."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.part"):
        with contextlib.suppress(OSError):
            draft.unlink()


@contextlib.contextmanager
def locked(path: Path, wait: float) -> Iterator[None]:
    """Be the only writer of a file. The system frees the lock if this process is killed."""
    marker = path.resolve().with_name(f".{path.name}.lock")
    marker.parent.mkdir(parents=True, exist_ok=True)
    left_behind = marker.exists()
    lock = filelock.FileLock(marker, is_singleton=True)  # so a checkpoint can save under its lock
    try:
        lock.acquire(timeout=wait)
    except filelock.Timeout:
        raise ValueError(
            f"{path.name} is in use by another run; wait for it to end, or choose another name"
        ) from None
    except (NotImplementedError, OSError):
        left_behind = False  # some network drives have no locks, and are written without
    try:
        if left_behind:
            remove_drafts(path)
        yield
    finally:
        if lock.lock_counter <= 1:
            with contextlib.suppress(OSError):  # on Windows, releasing it removes it
                marker.unlink()
        lock.release()


def _replace(draft: Path, path: Path) -> None:
    for pause in (0, *PAUSES):
        time.sleep(pause)
        with contextlib.suppress(PermissionError):
            os.replace(draft, path)
            return
    raise FileInUseError(f"{path} cannot be replaced: close the program that has it open")


@contextlib.contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` only once it is whole."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    with locked(path, wait=5):
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            _replace(draft, path)
        finally:
            draft.unlink(missing_ok=True)
