"""The few exceptions and warnings that gamelab adds to Python's own."""

from __future__ import annotations

import importlib
from types import ModuleType
from typing import Any


class TuningWarning(UserWarning):
    """An agent is playing under other rules than those it was tuned for."""


class AgentError(ValueError):
    """An agent raised, or returned something that is not a legal move.

    `run` holds the games that were finished by then.
    """

    run: Any = None


class RulebookError(ValueError):
    """A rulebook's method raised, or its answer breaks the contract."""


class NotationError(ValueError):
    """Typed text cannot be read. A notebook shows the message alone, since no code is at fault."""

    def _render_traceback_(self) -> list[str]:
        return [f"{type(self).__name__}: {self}"]


class MissingExtraError(ImportError):
    """An optional library is not installed."""


def require(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{purpose} needs the '{extra}' extra: "
            f'run pip install ".[{extra}]" in your copy of gamelab'
        ) from error
