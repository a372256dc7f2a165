"""A progress bar for work that turns out to be long."""

from __future__ import annotations

import contextlib
import contextvars
from collections.abc import Callable, Iterator

Report = Callable[[str, int, int], None]

reporter: contextvars.ContextVar[Report | None] = contextvars.ContextVar("reporter", default=None)
"""Set by a widget that shows progress itself, as `report(what, done, total)`."""

PATIENCE = 1.5
"""Seconds before a bar appears."""


@contextlib.contextmanager
def progress(total: int | None, what: str, show: bool = True) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each amount done. Work inside it shows no bar of its own.

    `total` is None where it is not known beforehand.
    """
    report, done = reporter.get(), 0

    def tell(amount: int) -> None:
        nonlocal done
        done += amount
        if report and show:
            report(what, done, done if total is None else total)

    with contextlib.ExitStack() as stack:
        stack.callback(reporter.reset, reporter.set(lambda *_: None))
        if report or not show:
            yield tell
        else:
            from tqdm.auto import tqdm

            bar = tqdm(total=total, desc=what, unit="", delay=PATIENCE, leave=False, disable=None)
            yield stack.enter_context(bar).update
            # Work may end early, and a notebook would then keep a short bar, in red.
            bar.n = total or bar.n
