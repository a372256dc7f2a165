"""Dates and times as people write them, in English or German."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection
from datetime import UTC, datetime, timedelta, timezone
from typing import TypeAlias

from dateutil import parser

Reading: TypeAlias = dict[str, datetime]
"""The moment of each text that has one."""

ORDERS = ("dmy", "mdy", "ymd")
GERMAN_MONTHS = (
    "januar jänner jän|februar feber|märz maerz mär mrz||mai|juni|juli|||oktober okt||dezember dez"
)
MONTHS = [
    (*english, *german.split())
    for english, german in zip(parser.parserinfo.MONTHS, GERMAN_MONTHS.split("|"), strict=True)
]
ZONES = {"CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "BST": 1, "EST": -5, "EDT": -4, "CST": -6}
ZONES |= {"CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "UTC": 0, "GMT": 0}
NO_YEAR = 4
"""Stands in where none is written. It is a leap year."""
SPREADSHEET_ZERO = datetime(1899, 12, 30)

WEEKDAY = re.compile(
    r"\(?\b(?:mo|di|mi|do|fr|sa|so|mittwoch|sonnabend|(?:mon|diens|donners|frei|sams|sonn)tag"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)\b[.,)]*(?: den\b)?",
    re.IGNORECASE,
)
IN_FIGURES = re.compile(r"(\d{4}|\d\d?)([-/.]) ?(\d\d?)(?!\d)(?:\2 ?(\d{4}|\d\d?)(?![\d:]))?\.?")
MONTH = re.compile(rf"(?<![a-z])(?:{'|'.join(sum(MONTHS, ()))})(?![a-zäöü])", re.IGNORECASE)
RESPELLED = {
    r"^((?:19|20)\d\d)(\d\d)(\d\d)(?!\d)": r"\1-\2-\3",
    r"(?<![\d:])(\d\d?)(?:[.:](\d\d))? ?uhr": lambda found: f"{found[1]}:{found[2] or '00'}",
    r"(?<=\d )(\d\d?)\.(\d\d)$": r"\1:\2",
    r"(?:gmt|utc)(?=[-+])|\bum\b|\([a-zä ]{6,}\)": "",  # dateutil takes GMT+1 to lie west
}


class _Words(parser.parserinfo):
    MONTHS = MONTHS


def _zone(name: str | None, offset: int | None) -> timezone | None:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    return timezone(timedelta(hours=ZONES[name])) if name in ZONES else None


_PARSER = parser.parser(_Words())


def _moment(text: str, order: str, dots: str) -> datetime | None:
    """`order` is that of 01/02/03, and `dots` that of 01.02.03."""
    if re.fullmatch(r"[2-6]\d{4}(?:[.,]\d+)?", text):
        return SPREADSHEET_ZERO + timedelta(days=float(text.replace(",", ".")))
    if re.fullmatch(r"1\d{9}(?:\d{3})?", text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    text = WEEKDAY.sub("", text[:100]).strip()
    for spelling, plain in RESPELLED.items():
        text = re.sub(spelling, plain, text, flags=re.IGNORECASE)  # type: ignore[call-overload]
    if found := IN_FIGURES.match(text):
        first, mark, second, third = found.groups()
        order = "ymd" if len(first) == 4 else dots if mark == "." else order
        parts = dict(zip(order, (first, second, third), strict=True))
        year = int(parts["y"] or NO_YEAR) + 2000 * (len(parts["y"] or "") == 2)
        if not 1 <= int(parts["m"]) <= 12:
            return None
        text = f"{year:04}-{parts['m']}-{parts['d'] or 1} {text[found.end() :].lstrip('T,_')}"
    elif not (MONTH.search(text) and re.search(r"\d", text)):
        return None
    with contextlib.suppress(ValueError, OverflowError):
        return _PARSER.parse(text.upper(), datetime(NO_YEAR, 1, 1), tzinfos=_zone)
    return None


def is_date(text: str) -> bool:
    """Whether a text is a date, and could not as well be a number or a score.

    >>> [is_date(text) for text in ("5. Mai", "5.1.", "1/13/24", "May", "5.1", "1-0", "45296")]
    [True, True, True, False, False, False, False]
    """
    if re.fullmatch(r"(?!20\d{6}$)\d*[-.,]?\d*", text):
        return False
    return any(_moment(text, order, order) for order in ORDERS[:2])


def _reading(texts: Collection[str], order: str, dots: str) -> Reading:
    """All in one zone. A date with no year is in the one nearest to the date before it."""
    found = {text: moment for text in texts if (moment := _moment(text, order, dots))}
    zone = next((moment.tzinfo for moment in found.values() if moment.tzinfo), None)
    before = next((m for m in found.values() if m.year != NO_YEAR), datetime(2000, 7, 1))
    before = before.replace(tzinfo=None)
    for text, moment in found.items():
        moment = moment.astimezone(zone).replace(tzinfo=None) if moment.tzinfo else moment
        if moment.year == NO_YEAR:
            in_year = moment - datetime(NO_YEAR, 1, 1)
            near = [datetime(before.year + step, 1, 1) + in_year for step in (0, -1, 1)]
            moment = min((abs(each - before), each) for each in near)[1]
        found[text] = before = moment
    return found


def readings(texts: Collection[str], order: str | None = None) -> list[Reading]:
    """The ways to read a column's dates, the usual one first. `order` leaves only one.

    With dots the day is first. The year is tried first only where that brings the dates closer.

    >>> [str(reading["01/02/2024"].date()) for reading in readings(["01/02/2024"])]
    ['2024-02-01', '2024-01-02']
    >>> len(readings(["01/02/2024", "01/13/2024"]))
    1
    """
    if order:
        return [_reading(texts, order, order)]
    found = [_reading(texts, each, "dmy") for each in ORDERS]
    whole = [reading for reading in found if len(reading) == max(map(len, found))]
    spans = [max(each.values()) - min(each.values()) for each in whole if each]
    if whole[-1] is found[-1] and len(spans) > 1 and spans[-1] >= min(spans[:-1]):
        whole.pop()
    return [reading for number, reading in enumerate(whole) if reading not in whole[:number]]
