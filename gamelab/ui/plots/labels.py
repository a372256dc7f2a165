"""Numbers and names as figures, boards and tables show them."""

from __future__ import annotations

import re
from typing import Any

from gamelab.core.wording import percent

CHANCE_FORMAT = re.compile(r"\.([0-9])%")
UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def formatted(number: Any, style: str = "") -> str:
    """A number in a format, with a true minus sign. A chance is 0% or 100% only if it is so.

    >>> formatted(-2), formatted(-0.01, ".1f"), formatted(0.998, ".0%"), formatted(0.1, "+.0%")
    ('−2', '0.0', '99.8%', '+10%')
    """
    if chance := CHANCE_FORMAT.fullmatch(style):
        return percent(number, int(chance[1]))
    text = format(number, style)
    return text.lstrip("-") if set(text) <= set("-0.%") else text.replace("-", "−")


def shortened(text: str, letters: int) -> str:
    """Text of at most so many letters.

    >>> shortened("Alexandra", 5), shortened("Alex", 5)
    ('Alex…', 'Alex')
    """
    return text if len(text) <= letters else f"{text[: letters - 1]}…"


def spelled_out(text: object) -> str:
    """Text with each control character as its escape, since SVG and LaTeX cannot hold one."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))
