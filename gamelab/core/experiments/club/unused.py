"""The columns that were not read, and a question where one of them could change the results."""

from __future__ import annotations

import collections
import itertools
import re

from ... import checks
from ...files.tables import Cell
from .columns import LABELS, Columns, folded
from .layouts import Listing, names_in
from .places import (
    ABSENT,
    OUTCOMES,
    Game,
    Judge,
    Measure,
    holds_places,
    ranks_of,
    refuse_pair,
    reversed_pair,
)

SURELY_DURATION = re.compile(r"(?:0|2[5-9]|[3-9]\d)[:.]")


def unused_titles(columns: Columns, listing: Listing, judge: Judge) -> list[str]:
    """The headers of the columns that tell neither the games, the players nor the results."""
    used = {*listing.used, *columns.of("date", "time", *LABELS)}
    titles = [columns.title(c) for c in columns.roles if c not in used]
    doubted = [m.title for at, m in enumerate(listing.measures) if at not in judge.measures]
    return [title for title in (*titles, *doubted) if title and isinstance(title, str)]


def _cells(columns: Columns, column: int, games: list[Game]) -> list[list[Cell]]:
    """For each game, the cell in each entry's row."""
    by_row = {columns.table.where(line): cell for line, cell in columns.table.body[column].items()}
    return [[by_row.get(entry.where, "") for entry in game.entries] for game in games]


def check_results(columns: Columns, listing: Listing, games: list[Game], judge: Judge) -> None:
    """Refuse an unknown column that looks like a result and has another player ahead.

    Places and wins leave no doubt. But the lowest score may win, and a position may be a seat.
    """
    lead, *others = judge.measures.values()
    if any(m.told or m.role in ("place", "win", "winner") for m in (lead, *others)):
        return
    seat = lead.role == "position" and not others and folded(str(lead.title)).startswith("pos")
    for column in (c for c in columns.of(None) if c not in listing.used and columns.title(c)):
        role, cells = _as_results(games, _cells(columns, column, games))
        for game, own in zip(games, cells, strict=True) if seat or role != "score" else ():
            keys = judge.ranks(game)
            if pair := reversed_pair(list(map(sorted(keys).index, keys)), ranks_of(role, own)):
                refuse_pair(game, pair, lead, Measure(role, columns.title(column), told=False))


def _as_results(games: list[Game], cells: list[list[Cell]]) -> tuple[str, list[list[Cell]]]:
    """The role that most games' cells fit, and the cells. Names become marks of who is named."""
    marks: list[list[Cell]] = []
    for game, own in zip(games, cells, strict=True):
        playing = [folded(entry.name) for entry in game.entries]
        named = {folded(name) for cell in set(own) for name in names_in(str(cell), set(playing))}
        marks.append([int(name in named and not name.isdecimal()) for name in playing])
    if 2 * sum(map(any, marks)) > len(games):
        return "winner", marks
    words = [{folded(str(cell)) for cell in own} - ABSENT for own in cells]
    won = sum(1 in map(OUTCOMES.get, own) for own in words)
    if 2 * won > len(games) and all(own <= OUTCOMES.keys() for own in words):
        return "win", cells
    return "place" if holds_places([ranks_of("place", own) for own in cells]) else "score", cells


def check_times(columns: Columns, games: list[Game], order_matters: bool) -> None:
    """Refuse what may be durations, if as times of day they would part or reorder the games."""
    for column in columns.of("duration") if columns.of("date") else ():
        if any(map(SURELY_DURATION.match, columns.table.cells(column))):
            continue
        times = [list(filter(None, map(_clock, own))) for own in _cells(columns, column, games)]
        timed = [(game, own) for game, own in zip(games, times, strict=True) if own]
        doubted = [g for g, own in timed if 1 < min(collections.Counter(own).values()) < len(own)]
        for (before, earlier), (game, own) in itertools.pairwise(timed if order_matters else []):
            if _occasion(before) == _occasion(game) and own[0] < earlier[0]:
                doubted.append(game)
        if doubted:
            title = checks.brief(columns.title(column))
            raise ValueError(
                f"{doubted[0].where}: {title} may be the time of day or a duration, and the games "
                f"depend on it; pass columns={{'time': {title}}} or columns={{'time': None}}"
            )


def _clock(cell: Cell) -> tuple[int, ...]:
    found = re.search(r"(\d\d?)[:.](\d\d)", str(cell))
    return tuple(map(int, found.groups())) if found else ()


def _occasion(game: Game) -> tuple[str, list[str]]:
    """What puts a game in order without a time."""
    return game.date, re.findall(r"\d+", " ".join(game.labels[: game.counting]))
