"""Rolls that someone wrote down: a text file or a spreadsheet with a roll on each line."""

from __future__ import annotations

import contextlib
import functools
import itertools
import os
import re
from collections.abc import Sequence

from gamelab.core import checks
from gamelab.core.files.paths import existing_file, shipped
from gamelab.core.files.tables import HeadedTable, Row, column_name, read_table, rows_of, whole_in
from gamelab.core.files.text import DATE, announce
from gamelab.core.model.notation import NUMBER_WORDS
from gamelab.core.wording import counted

from .notation import FACES, MAX_ROLLS, read_dice
from .rules import MAX_DICE, WORM

# The names of columns
ONE_DIE = re.compile(r"(?:die|dice|d)[ #]*\d+")
FACE = {"face", "faces", "side", "pips"}
DICE = {"dice", "die", "roll", "rolls", "rolled", "result", "results", "throw", "outcome", "value"}
COUNT = {"count", "counts", "times", "frequency", "freq", "tally", "seen", "observed"}
COUNT_OF_A_FACE = COUNT | {"rolls", "throws", "dice", "n", "number", "total"}
PLAYER = "player", "who", "seat", "name"

AS_SAVED = re.compile(
    r"(?<!\S)(?:(\d+)(?=[.,e])(?:[.,]0+)?(?:e\+?0+)?|nan|na|<na>)(?!\S)", re.IGNORECASE
)
LINE_NUMBER = re.compile(r"(?:roll )?#?\d+(?:[):]|\.(?!\d))\s*", re.IGNORECASE)
NAME_THEM = "put a header above that calls the column 'dice', or them 'die 1', 'die 2' and so on"
SAY_WHICH = "say which, as in column='result'"

Roll = tuple[int, ...]


def read_rolls(
    path: str | os.PathLike[str],
    player: str | None = None,
    *,
    column: str | None = None,
    dice_only: bool = False,
) -> list[Roll]:
    """The rolls in a text, CSV or .xlsx file, one to a line; with `player`, only that one's.

    A file with other columns needs a header, and `column` names the dice where two columns could
    be them. A tally of faces gives a roll for each die. With `dice_only`, a first line or column
    that counts 1, 2, 3… is dice too.
    """
    for argument, value in (("player", player), ("column", column)):
        checks.instance(argument, value, str | None, "a name, as text")
    dice_only = checks.flag("dice_only", dice_only)
    with read_table(existing_file(path), functools.partial(_is_header, column)) as table:
        no_remark = [not cell.startswith("# ") for cell in table.cells(0)]
        table = table._replace(body=table.body.loc[no_remark])
        if table.names:
            rolls, source = _under_header(_of_player(table, player), column)
        elif player is not None or column is not None:
            lacking = "player" if column is None else checks.brief(column)
            raise ValueError(f"there is no header with the dice and a column named {lacking}")
        else:
            rolls, source = _without_header(rows_of(table.body), dice_only)
        if not rolls:
            raise ValueError("there are no rolls; write one on each line, such as 1 2 2 4 w")
    announce(f"{counted(len(rolls), 'roll')} from {source}", path)
    return rolls


def sample_rolls(player: str | None = None) -> list[Roll]:
    """The rolls of one game with fair dice, which "expert" played against "casual".

    >>> len(sample_rolls("expert")[0])
    8
    """
    checks.instance("player", player, str | None, "a name, as text")
    path = shipped("data", "pickomino", "sample_rolls.csv")
    with read_table(path, {"dice"}.issubset) as table:
        return _under_header(_of_player(table, player), "dice")[0]


# Cells as dice


def _text(cells: Sequence[str]) -> str:
    """Cells as one text. A die that was saved as 4.0 or 4e+00 is 4 again, and a gap is left out."""
    return " ".join(AS_SAVED.sub(r"\1", " ".join(cells)).split())


@functools.lru_cache(maxsize=4096)
def _dice(text: str) -> Roll:
    """The dice in some text; none if it holds anything else."""
    with contextlib.suppress(ValueError):
        return read_dice("dice", _text([text]))
    return ()


def _looks_like_dice(cells: Sequence[str]) -> bool:
    """Whether a line is a roll, perhaps mistyped or with a name in front, and so no title."""
    text = re.sub(r"\d+(?:st|nd|rd|th)\b", "day", DATE.sub("day", _text(cells)))
    words = re.findall(r"[0-9wW]*[0-9][0-9wW]*|[^\W\d]+", text)
    counts = [0 if word.lower() in NUMBER_WORDS else len(_dice(word)) for word in words]
    if text.startswith("# ") or not words:
        return False
    if counts[0] or max(counts) > 2 or not any(word.isalpha() for word in words):
        return True
    return sum(map(bool, counts)) > counts.count(0)


def _each_face_once(cells: Sequence[str]) -> bool:
    """Whether a column has different faces and nothing else, as that of a tally has."""
    faces = list(map(_dice, cells))
    return len(set(faces)) == len(faces) > 1 and {len(face) for face in faces} == {1}


def _counts_up(cells: Sequence[str], restarts: bool = False) -> bool:
    """Whether each cell is one more than the one before; with `restarts`, or else 0 or 1."""
    numbers = [number for cell in cells if (number := whole_in(cell)) is not None]
    steps = itertools.pairwise(numbers)
    counts = all(new == old + 1 or (restarts and new in (0, 1)) for old, new in steps)
    return counts and len(numbers) == len(cells)


def _check_limit(rolls: int) -> None:
    if rolls > MAX_ROLLS:
        raise ValueError(f"there are more than the limit of {MAX_ROLLS:,} rolls")


def _rolls(rows: Sequence[Row]) -> list[Roll]:
    """The roll in each row, or the error that names its line."""
    _check_limit(len(rows))
    rolls = []
    for line, cells in rows:
        dice = _dice(" ".join(cells)) or read_dice(f"line {line}", _text(cells))
        if not 1 <= len(dice) <= MAX_DICE:
            raise ValueError(f"line {line} has {len(dice)} dice, and a roll has 1 to {MAX_DICE}")
        rolls.append(dice)
    return rolls


def _tallied(rows: Sequence[Row]) -> list[Roll]:
    """A roll for each die, from rows of a face and its count. A right total may follow."""
    rolls: list[Roll] = []
    for line, (face, count) in rows:
        times = whole_in(count or "0")
        if face.lower() in ("", "total", "sum", "all") and times == len(rolls):
            continue
        if len(_dice(face)) != 1 or times is None or times < 0:
            found = f"{checks.brief(face)} and {checks.brief(count)}"
            raise ValueError(f"line {line} has {found}, and a tally has a face and a plain count")
        _check_limit(len(rolls) + times)
        rolls += [_dice(face)] * times
    return rolls


# Under a header: which columns are the dice, or a tally of them


def _is_header(column: str | None, names: list[str]) -> bool:
    """Whether a line names a column of dice, or the `column` that the user asked for."""
    if column is not None:
        return column_name(column) in filter(None, names)
    return any(name in DICE | FACE or ONE_DIE.fullmatch(name) for name in names)


def _of_player(table: HeadedTable, player: str | None) -> HeadedTable:
    """The table with only this player's rows, if one is named."""
    if player is None or table.body.empty:
        return table
    who = next((table.pick("player", [name]) for name in PLAYER if name in table.names), None)
    if who is None:
        raise ValueError(f"there is no column named player, in which to look for {player!r}")
    players = [cell.lower() for cell in table.cells(who)]
    wanted = checks.choice("player", player.strip().lower(), dict.fromkeys(players))
    return table._replace(body=table.body[[name == wanted for name in players]])


def _under_header(table: HeadedTable, column: str | None) -> tuple[list[Roll], str]:
    """The rolls in a table, and where they were found."""
    for line, cells in table.titles:
        if _looks_like_dice(cells):
            raise ValueError(f"line {line} looks like a roll, but line {table.line} like a header")
    chosen = None if column is None else table.pick("dice", [column_name(column)])
    if chosen is None and (tally := _tally_columns(table)):
        table.check_whole()
        return _tallied(table.cut(tally)), f"the tally in column {table.names[tally[1]]}"
    columns = _dice_columns(table) if chosen is None else table.spill(chosen)
    table.check_whole(spill=columns)
    names = [table.names[each] for each in columns if table.names[each]]
    source = f"column {names[0]}" if len(names) == 1 else f"columns {names[0]} to {names[-1]}"
    return _rolls(table.cut(columns)), source


def _tally_columns(table: HeadedTable) -> list[int] | None:
    """The faces and their counts, if the table is a tally."""
    faces = [c for c in table.named(FACE | DICE) if _most_dice(table.cells(c)) == 1]
    pairs = [
        [face, count]
        for face in faces
        for count in table.named(COUNT_OF_A_FACE if table.names[face] in FACE else COUNT)
        if table.names[count] in COUNT or not _counts_up(table.cells(count))
    ]
    if len(pairs) > 1:
        table.refuse([column for pair in pairs for column in pair], "tally", "keep face and count")
    return pairs[0] if pairs else None


def _most_dice(cells: Sequence[str]) -> int:
    """The most dice in any of these cells; 0 unless at least half of the cells are dice."""
    counts = [len(_dice(cell)) for cell in cells if cell]
    return max(counts) if counts and 2 * counts.count(0) <= len(counts) else 0


def _is_whole_roll(text: str) -> bool:
    """A sum or a counter can pass for a die or two, but not for more."""
    return len(_dice(text)) > (2 if text.isdigit() else 1)


def _dice_columns(table: HeadedTable) -> list[int]:
    """The columns that hold the rolls, by their names and their contents."""
    headed = [c for c, name in enumerate(table.names) if name]
    texts = {c: [_text(row.cells) for row in table.cut(table.spill(c))] for c in headed}
    fitting = [c for c in headed if _most_dice(texts[c])]
    others = [c for c in headed if not _counts_up(texts[c], restarts=True)]
    whole = [c for c in fitting if c in others and any(map(_is_whole_roll, texts[c]))]
    named = table.named(DICE | FACE)
    likely = [c for c in named if c in whole]
    if numbered := [c for c in headed if ONE_DIE.fullmatch(table.names[c])]:
        return table.refuse([numbered[0], *likely], "dice", SAY_WHICH) if likely else numbered
    if len(named) > 1 and len({table.names[c] for c in named}) == 1:  # dice,dice,dice
        return named
    likely = likely or [c for c in named if c in fitting and c in others] + whole
    first, *rivals = likely or sorted({*named, *fitting})
    if rivals and len(table.body):
        table.refuse([first, *rivals], "dice", SAY_WHICH)
    if first not in named:
        table.refuse([*named, first], "dice", SAY_WHICH)
    beside = (table.cells(c) for c in others if c != first)
    if _each_face_once(table.cells(first)) and any(None not in map(whole_in, b) for b in beside):
        raise ValueError(
            f"line {table.line}: if this is a tally, call its columns face and count; "
            f"if not, pass column={table.names[first]!r}"
        )
    return table.spill(first)


# With no header: telling dice from titles, and from numbers that count lines or columns


def _without_header(rows: list[Row], dice_only: bool) -> tuple[list[Roll], str]:
    """The rolls in rows that should hold nothing else, and where they were found."""
    first = next((i for i, row in enumerate(rows) if _looks_like_dice(row.cells)), len(rows))
    titles, rows = rows[:first], rows[first:]
    if not rows:
        return [], ""
    width = max(sum(map(bool, row.cells)) for row in rows)
    if titles and width > 1 and sum(map(bool, titles[-1].cells)) >= max(width - 1, 2):
        raise ValueError(
            f"line {titles[-1].line} does not say which columns hold dice: {NAME_THEM}"
        )
    rows = [Row(line, [cell for cell in cells if cell]) for line, cells in _unnumbered(rows)]
    if not dice_only:
        if tally := _tally_across(rows):
            return _tallied(tally), f"the tally on line {rows[1].line}"
        rows = _without_counter(_without_column_numbers(rows))
        for line, cells in rows:
            if len(cells) > 1 and any(len(_dice(cell)) > 1 for cell in cells):
                raise ValueError(f"line {line} has more than a roll: {NAME_THEM}")
    return _rolls(rows), f"lines {rows[0].line} to {rows[-1].line}"


def _numbers_columns(cells: list[str]) -> bool:
    """Whether cells count up from 0 or 1, as a header of pandas' does."""
    return cells[:1] in (["0"], ["1"]) and _counts_up(cells)


def _unnumbered(rows: list[Row]) -> list[Row]:
    """Lines without the "1." or "1)" that each begins with; pandas' table without its index."""
    if all(LINE_NUMBER.match(cells[0]) for _, cells in rows):
        return [Row(line, [LINE_NUMBER.sub("", c[0], count=1), *c[1:]]) for line, c in rows]
    (_, (corner, *header)), *body = rows
    if body and not corner and _numbers_columns(header) and all(c[0].isdigit() for _, c in body):
        return [Row(line, cells[1:]) for line, cells in body]
    return rows


def _tally_across(rows: list[Row]) -> list[Row] | None:
    """The faces and counts of a tally that has the faces in one row and their counts below."""
    every_face = [(face,) for face in range(1, WORM + 1)]
    if len(rows) != 2 or list(map(_dice, rows[0].cells)) != every_face:
        return None
    line, counts = rows[1]
    if len(counts) != len(every_face) or all(len(_dice(count)) == 1 for count in counts):
        return None
    return [Row(line, list(pair)) for pair in zip(rows[0].cells, counts, strict=True)]


def _without_column_numbers(rows: list[Row]) -> list[Row]:
    """The rows under a header that only numbers the columns. One that may be dice is refused."""
    (line, cells), *body = rows
    numbers = [str(FACES.get(word, word)) for word in _text(cells).lower().split()]
    if not body or not _numbers_columns(numbers):
        return rows
    if not _dice(_text(cells)):
        return body
    if len(cells) > 3 and any(row.cells != cells for row in body):
        raise ValueError(
            f"line {line} could be a roll or a header: delete it, or pass dice_only=True"
        )
    return rows


def _without_counter(rows: list[Row]) -> list[Row]:
    """The rows without a first column that numbers them. One that may be dice is refused."""
    split = [cells if len(cells) > 1 else _text(cells).split() for _, cells in rows]
    if len(rows) < 2 or any(len(cells) < 2 for cells in split):
        return rows
    firsts = [_text(cells[:1]) for cells in split]
    seconds = {len(_dice(cells[1])) for cells in split}
    each_once = _each_face_once(firsts)
    if each_once and seconds != {1} and all(len(c) == 2 and c[1].isdigit() for c in split):
        raise ValueError(f"line {rows[0].line} may begin a tally: put face,count above it if so")
    if not _counts_up(firsts):
        return rows
    if max(seconds) > 1 or not each_once:
        return [Row(line, cells[1:] or _text(cells).split(" ", 1)[1:]) for line, cells in rows]
    if firsts[0] == "1" and (len(rows) > 2 or len(rows[0].cells) > 1):
        raise ValueError(
            f"line {rows[0].line} and those below begin 1, 2…, which could be dice or their "
            "numbers: delete the numbers, or pass dice_only=True"
        )
    return rows
