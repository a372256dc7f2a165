"""Text as people, Windows and spreadsheets save it: its lines, and where in it a fault lies."""

from __future__ import annotations

import contextlib
import os
import re
import sys
import unicodedata
from collections.abc import Iterator

from bs4 import UnicodeDammit

from ..errors import RulebookError
from .paths import existing_file

MAX_BYTES = 10_000_000
ENCODINGS = ["utf-8", "cp1252", "latin-1"]
"""Tried unless a byte-order mark names one. The last takes any bytes, so none is ever guessed."""
LINE_END = re.compile(r"\r\r\n|\r\n|\r|\n")
RETYPED = str.maketrans(
    {"\xa0": " ", "\u202f": " ", "…": "...", "−": "-", "\u200b": "", "\ufeff": ""}
)
RETYPED |= {ord("０") + digit: str(digit) for digit in range(10)}
"""What editors and keyboards put in the place of what was typed."""

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    r"\b(?:[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.](?:[0-9]{2}){1,2}\b"
    rf"|[0-9]{{1,2}}(?:st|nd|rd|th|\.)?[ -]{_MONTH}(?:[ -][0-9]{{2,4}})?"
    rf"|{_MONTH} [0-9]{{1,4}}(?:,? [0-9]{{4}})?)(?:[ T][0-9]{{1,2}}:[0-9:]{{2,5}})?",
    re.IGNORECASE,
)


def read_text(path: str | os.PathLike[str], most_bytes: int = MAX_BYTES) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252."""
    path = existing_file(path, most_bytes)
    raw = path.read_bytes() or b"\n"  # bs4 logs a warning about no bytes at all
    text = UnicodeDammit(raw, user_encodings=ENCODINGS).unicode_markup or ""
    if "\0" in text:
        raise ValueError(f"{path.name} is not a text file; save it as CSV or plain text")
    return text.rstrip("\x1a")


def as_typed(text: str) -> str:
    """Text with one spelling of each accent, and without what an editor put in."""
    return unicodedata.normalize("NFC", text).translate(RETYPED)


def lines_of(text: str) -> list[str]:
    """The lines of some text, with any line ends, as they were typed."""
    lines = LINE_END.split(as_typed(text))
    return ["" if line.startswith("```") else line for line in lines]  # as pasted from a chat


@contextlib.contextmanager
def located(where: str) -> Iterator[None]:
    """Begin the message of whatever is refused with its file or line.

    In a text, a value of the wrong type is a wrong value like any other.
    """
    try:
        yield
    except RulebookError:
        raise
    except (TypeError, ValueError, OverflowError) as error:
        joint = ", " if str(error).startswith(("line ", "row ")) else ": "
        raise ValueError(f"{where}{joint}{error}") from None


@contextlib.contextmanager
def opened(path: str | os.PathLike[str]) -> Iterator[list[str]]:
    """The lines of a user's file. Whatever is refused meanwhile gets the file's name."""
    lines = lines_of(read_text(path))
    with located(existing_file(path).name):
        yield lines


def announce(reading: str, path: str | os.PathLike[str]) -> None:
    """Say what was taken from a file, so that a wrong choice is seen at once."""
    print(f"gamelab: read {reading} of {existing_file(path).name}", file=sys.stderr)
