"""Numbers, labels and verdicts as a reader should see them."""

from __future__ import annotations

import itertools
from collections.abc import Iterable

from .checks import flag

VERDICTS = "holds", "partly holds", "cannot be told", "does not hold"
ROUNDING = 1e-12
"""How far from 1 a sum of chances may fall and still be certain."""
YOU = "You"
"""The name of a lone person on the play page."""


class ChanceUnit(str):
    """The unit of values that are chances, which hints and reviews show in percent."""


def percent(chance: float, digits: int = 0) -> str:
    """A chance with `digits` decimals. Only the impossible is 0%, and only the certain 100%.

    >>> [percent(chance) for chance in (0, 0.00001, 0.001, 0.25, 0.998, 0.99999, 1)]
    ['0%', '<0.1%', '0.1%', '25%', '99.8%', '>99.9%', '100%']
    >>> percent(0.25, 1), percent(-0.25)
    ('25.0%', '−25%')
    """
    if not 0 < chance < 1 - ROUNDING:
        return f"{chance:z.{digits}%}".replace("-", "−")
    for decimals in (digits, digits + 1):
        shown = f"{100 * chance:.{decimals}f}"
        if 0 < float(shown) < 100:
            return f"{shown}%"
    least = 10.0**-decimals
    return f"<{least:.{decimals}f}%" if chance < 0.5 else f">{100 - least:.{decimals}f}%"


def counted(number: float, noun: str, plural: str | None = None) -> str:
    """A number of things.

    >>> counted(1, "button"), counted(-1200, "point"), counted(2, "die", "dice")
    ('1 button', '−1,200 points', '2 dice')
    """
    things = noun if abs(number) == 1 else plural or f"{noun}s"
    return f"{number_text(number)} {things}"


def number_text(number: float) -> str:
    """A number with all its digits, but no needless ones.

    >>> number_text(1000.0), number_text(-0.25)
    ('1,000', '−0.25')
    """
    whole = float(number).is_integer()
    return (f"{int(number):,}" if whole else f"{number:,.12g}").replace("-", "−")


def possessive(name: str) -> str:
    """Whose something is, within a sentence.

    >>> possessive("Red"), possessive(YOU)
    ("Red's", 'your')
    """
    return "your" if name == YOU else f"{name}'s"


def distinct(labels: Iterable[str]) -> tuple[str, ...]:
    """Labels with the repeated ones numbered."""
    found: list[str] = []
    for label in labels:
        numbered = (f"{label} ({number})" for number in itertools.count(2))
        found.append(next(n for n in itertools.chain([label], numbered) if n not in found))
    return tuple(found)


def verdict(holds: bool, partly: bool = False, undecided: bool = False) -> str:
    """The verdict on a claim: that of the first of these tests that it passes.

    >>> verdict(False, partly=True), verdict(False)
    ('partly holds', 'does not hold')
    """
    tests = {"holds": holds, "partly": partly, "undecided": undecided}
    passed = [flag(name, test) for name, test in tests.items()]
    return VERDICTS[[*passed, True].index(True)]
