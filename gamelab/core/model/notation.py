"""Dice and lists of numbers as people type them."""

from __future__ import annotations

import collections
import contextvars
import math
import numbers
import re
from collections.abc import Iterator, Mapping
from typing import Any, NoReturn

from .. import checks
from ..errors import NotationError
from ..wording import number_text

MAX_TYPED = 1000
MAX_LETTERS = 5000
SEPARATORS = re.compile(r"""[\s,;{}\[\]()'"]+""")
PIPS = {symbol: face for face, symbol in enumerate("⚀⚁⚂⚃⚄⚅", start=1)}

_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
NUMBER_WORDS = {
    word: number
    for number, word in enumerate(f"{_SMALL} sixteen seventeen eighteen nineteen twenty".split(), 1)
}
PLURALS = {"ones": 1, "twos": 2, "threes": 3, "fours": 4, "fives": 5, "sixes": 6}
COUNTS = NUMBER_WORDS | {"a": 1, "an": 1, "double": 2, "pair": 2, "triple": 3}
BETWEEN_DICE = {"a", "an", "and", "of", "the", "with", "+", "&", "/", "|"}


def short_text(name: str, text: str, most: int = MAX_LETTERS) -> str:
    """Typed text, unless it is too long to be read quickly."""
    if len(text) > most:
        raise ValueError(f"{name} must be at most {most:,} characters, not {len(text):,}")
    return text


def parse_dice(
    dice: Any, faces: int = 6, words: Mapping[str, int] | None = None, name: str = "dice"
) -> tuple[int, ...]:
    """Dice as numbers, in the order given. `words` names faces in lower case.

    >>> parse_dice("{1, 2, 2, Worm}", words={"w": 6, "worm": 6})
    (1, 2, 2, 6)
    >>> parse_dice("122w", words={"w": 6})
    (1, 2, 2, 6)
    >>> parse_dice("2 worms, three 4s and a five", words={"w": 6, "worm": 6})
    (6, 6, 4, 4, 4, 5)
    """
    if isinstance(dice, set | frozenset):
        raise TypeError(f"{name} must be text or a list, not a set, which loses equal dice")
    spelled = {str(face): face for face in range(1, faces + 1)}
    named = {word: face for word, face in (words or {}).items() if face <= faces}
    known = spelled | named | {symbol: face for symbol, face in PIPS.items() if face <= faces}
    known |= {word: face for word, face in NUMBER_WORDS.items() if face <= faces}

    def read(entry: Any) -> Iterator[int]:
        if not isinstance(entry, str):
            yield checks.whole(f"each die in {name}", entry, 1, faces)
            return
        text = _counted_out(short_text(name, entry, 10 * MAX_TYPED).lower(), known)
        for word in filter(None, SEPARATORS.split(text)):
            if word in BETWEEN_DICE and word not in known:
                continue
            # With ten faces or more, "12" is one die, so digits are not taken apart.
            parts = [word] if word in known or faces >= 10 else word
            if not set(parts) <= known.keys():
                allowed = ", ".join([f"1 to {faces}", *map(repr, named)])
                raise NotationError(
                    f"{name} has {checks.brief(word)}, which is no face of a die: use {allowed}"
                )
            yield from (known[part] for part in parts)

    single = isinstance(dice, str | numbers.Number)
    entries = [dice] if single else checks.items(name, dice, 0, MAX_TYPED)
    return tuple(face for entry in entries for face in read(entry))


def _counted_out(text: str, known: Mapping[str, int]) -> str:
    """Text with each die of "2 worms", "three 4s", "3x4" or "double 4" on its own.

    A count of one needs no plural, and so is taken for a die unless others beside it are counts.
    """
    if set(text) <= {*known, " ", ","}:
        return text
    text = re.sub(r"(?<=\w)['’]s\b", "s", " ".join(text.split()))
    text = re.sub(r"(?<=\w)(?<!\w\w)[-+/](?=\w(?!\w))", " ", text)
    text = re.sub(r"\b([0-9]{1,2}) ?[x×] ?(\w)\b", r"\1 \2s", text)
    text = re.sub(r"\b(double|pair|triple) (?:of )?(\w*[^\Ws])s?\b", r"\1 \2s", text)
    plurals = {f"{word}s": face for word, face in known.items()} | PLURALS
    count = rf"[0-9]{{1,2}}|{'|'.join(COUNTS)}"
    faces = "|".join(map(re.escape, plurals))
    some = re.compile(rf"(?<![\w.])({count}) ({faces})(?!\w)")
    if some.search(text):
        named = "|".join(word for word in known if len(word) > 2)
        text = re.sub(rf"\b(?:one (?=\w)|1 (?=(?:{named})\b))", "", text)
    pictures = "|".join(w for w in known if len(w) > 2 and w not in NUMBER_WORDS) or "(?!)"
    text = re.sub(rf"\bone (?=(?:{pictures})\b)", "", text)
    return some.sub(lambda d: f"{plurals[d[2]]} " * (COUNTS.get(d[1]) or int(d[1])), text)


def dice_due(count: int, faces: int | None) -> str:
    """What to ask a person for. No `faces` stands for a shuffle."""
    if faces is None:
        return f"the numbers 1 to {count} in their order"
    return "1 die" if count == 1 else f"{count} dice"


def entered_dice(
    typed: Any, count: int, faces: int | None, words: Mapping[str, int] | None = None
) -> tuple[int, ...]:
    """A typed roll of exactly `count` dice. No `faces` stands for a shuffle."""
    if faces is None:
        return _entered_order(typed, count)
    dice = parse_dice(typed, faces, words)
    if len(dice) > count and isinstance(typed, str):  # "a" may be a face, or begin "a 4"
        without = parse_dice(re.sub(r"(?i)\ba (?=[0-9]|\w\w)", "", typed), faces, words)
        dice = without if len(without) == count else dice
    if len(dice) != count:
        due = "1 die is" if count == 1 else f"{count} dice are"
        raise ValueError(f"{due} due, but {checks.brief(typed)} has {len(dice)}")
    return dice


def _entered_order(typed: Any, count: int) -> tuple[int, ...]:
    """Each of the numbers 1 to `count` once, or the error that says which are not."""
    wanted = f"a shuffle is due: give each number from 1 to {count} once"
    try:
        order = parse_dice(typed, count, name="the order")
    except ValueError:
        words = SEPARATORS.split(typed) if isinstance(typed, str) else []
        known = {"", *map(str, range(1, count + 1))}
        stray = next((word for word in words if word not in known), typed)
        raise NotationError(f"{wanted}, not {checks.brief(stray)}") from None
    times = collections.Counter(order)
    repeated = [number for number in sorted(times) if times[number] > 1]
    missing = [number for number in range(1, count + 1) if number not in times]
    faults = [
        f"{fault}: {', '.join(map(str, found[:10]))}{'…' * (len(found) > 10)}"
        for fault, found in (("repeated", repeated), ("missing", missing))
        if found
    ]
    if faults:
        raise ValueError(f"{wanted} ({'; '.join(faults)})")
    return order


MAX_SPAN = 1000
NOTHING = {"", "none", "nothing", "no", "nil", "-"}
CURRENCY = "[$€£¥]"
NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]{1,3})?")
THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
DECIMAL_COMMA = re.compile(r"[+-]?[0-9]+,[0-9]+")
DOTTED_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}\.[0-9]00")
EUROS = re.compile(
    r"(?<![0-9.])(?<![0-9],)(€ ?)?"
    r"([0-9]{1,3}(?:\.[0-9]{3})+|[0-9]+),([0-9]{1,2}|-)(?![0-9])(?(1)(?!,[0-9])|(?= ?€))"
)
"""An amount with a decimal comma. Beside the euro's sign, that is no list of two."""
SPAN = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")

readings: contextvars.ContextVar[dict[str, str] | None] = contextvars.ContextVar(
    "readings", default=None
)
"""Set by a widget that shows how each typed entry was read."""


def note_reading(name: str, read_as: str) -> None:
    """Let the widget in which an entry was typed, if there is one, show how it was read."""
    if (noted := readings.get()) is not None:
        noted[name] = read_as


def is_nothing(typed: Any) -> bool:
    """Whether an entry is left out: None, blank, or a word such as "none"."""
    return typed is None or (isinstance(typed, str) and typed.strip(" .\t\n").lower() in NOTHING)


def read_numbers(name: str, typed: Any, *, whole: bool = False, spans: bool = False) -> Any:
    """Text as a list of numbers; anything else as it is, for the caller's own check.

    Currency and percent signs are dropped. With `spans`, "21-23" is three whole numbers. Text that
    can be read in two ways is refused, with a question.

    >>> read_numbers("payouts", "1,000 500"), read_numbers("payouts", "50%, 30%")
    ([1000.0, 500.0], [50.0, 30.0])
    >>> read_numbers("tiles", "21-23, 28", spans=True), read_numbers("tiles", "none")
    ([21, 22, 23, 28], [])
    """
    if isinstance(typed, set | frozenset):
        raise TypeError(f"{name} must be text or a list, not a set, which has no order")
    if not isinstance(typed, str):
        return typed
    numbers = numbers_in(name, typed, whole or spans, spans)
    note_reading(name, " · ".join(map(number_text, numbers)) or "none")
    return numbers


def numbers_in(name: str, typed: str, whole: bool, spans: bool = False) -> list[Any]:
    """The numbers in some text."""
    words = _words(name, typed, whole, spans)
    numbers: list[Any] = []
    for word in words:
        for part in _without_commas(name, word, whole, alone=len(words) == 1):
            if numbers and re.fullmatch(r"0[0-9]{2}", part):
                both = f"{number_text(numbers[-1])} {part}"
                _ask(name, both, both.replace(" ", ""), f"{both[:-4]} {int(part)}")
            span = SPAN.fullmatch(part) if spans else None
            numbers += _span(name, span) if span else [_number(name, part, whole)]
    return numbers


def _words(name: str, typed: str, whole: bool, spans: bool) -> list[str]:
    """The entries, without signs of money or percent. A comma between digits is still in them."""
    text = " ".join(re.sub(r"[\[\](){}]", " ", short_text(name, typed).lower()).split())
    text = re.sub("[−–]", "-", text)
    text = re.sub(r"(?<![a-z])eur(?:os?)?(?![a-z])", "€", text)
    if is_nothing(text):
        return []
    if not whole:
        text = EUROS.sub(lambda m: f"€{m[2].replace('.', '')}.{m[3].replace('-', '0')}", text)
        if marked := re.search(
            rf"^{CURRENCY} ?([0-9]+,[0-9]{{1,2}})$|^([0-9]+,[0-9]{{1,2}}) ?[%$£¥]$", text
        ):
            both = marked[1] or marked[2]
            _ask(name, both, both.replace(",", "."), both.replace(",", " "))
    if "%" in text and re.search(CURRENCY, text):
        raise ValueError(f"{name} must be money or percentages, not both: {checks.brief(typed)}")
    if spans:
        text = re.sub(r"(?<=[0-9]) ?(?:-|\.\.|to) ?(?=[0-9])", "-", text)
    text = re.sub(rf",(?![0-9])|(?<![0-9.]),|;| and |%|(?<![+-]){CURRENCY}", " ", text)
    text = re.sub(CURRENCY, "", text)
    # Slashes part a list such as 50/30/20. Beside other separators they would be fractions.
    parts = [part.strip() for part in text.split("/")]
    return parts if all(part and " " not in part for part in parts) else text.split()


def _without_commas(name: str, word: str, whole: bool, alone: bool) -> list[str]:
    """One number whose commas mark thousands, or several that commas part."""
    parts = word.split(",")
    one, several = "".join(parts), " ".join(parts)
    if THOUSANDS.fullmatch(word):
        padded = [part.startswith("0") for part in parts]
        short = len(parts[0].lstrip("+-")) < 3
        if padded[-1] or (not alone and (short or any(padded))):
            return [one]
        if short or any(padded) or not alone:
            _ask(name, word, one, "the numbers with spaces between")
    elif DECIMAL_COMMA.fullmatch(word) and not whole:
        like_cents = len(parts[1]) == 2 and (parts[1] < "10" or float(parts[0]) < int(parts[1]))
        if parts[0] == "0" or like_cents or not alone:
            _ask(name, word, word.replace(",", "."), several)
    return parts


def _ask(name: str, word: str, first: str, second: str) -> NoReturn:
    raise ValueError(
        f"{checks.brief(word)} in {name} can be read in two ways: type {first}, or {second}"
    )


def _span(name: str, span: re.Match[str]) -> list[int]:
    low, high = int(span[1]), int(span[2])
    if not 0 <= high - low < MAX_SPAN:
        raise ValueError(f"{span[0]} in {name} must rise, by less than {MAX_SPAN:,}")
    return list(range(low, high + 1))


def _number(name: str, word: str, whole: bool) -> float:
    if DOTTED_THOUSANDS.fullmatch(word):
        _ask(name, word, word.replace(".", ""), number_text(float(word)))
    number = float(word) if NUMBER.fullmatch(word) else math.nan
    if not math.isfinite(number) or (whole and not number.is_integer()):
        wanted = "whole numbers" if whole else "numbers"
        raise ValueError(f"{name} must be {wanted} with spaces between, not {checks.brief(word)}")
    if not whole:
        return number
    return int(word) if word.isdigit() else int(number)
