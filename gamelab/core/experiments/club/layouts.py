"""Who played in which game, from each way to lay out a club's sheet."""

from __future__ import annotations

import collections
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ... import checks
from ...files.dates import is_date, readings
from ...files.tables import Cell, number_in
from .columns import (
    EXAMPLE,
    LABELS,
    MEASURES,
    NO_PERSON,
    Columns,
    folded,
    names_a_game,
    place_in,
    role_of,
    seat_role_of,
)
from .places import ABSENT, DRAWN, OUTCOMES, Entry, Game, Measure

WHOLE = re.compile(r"^([0-9]+)[.,]00?$")
AND = re.compile(r"[;/&+|\n]|\s(?:and|und|vs\.?)\s", re.IGNORECASE)
LAST = 1_000_000
TELLING_GAMES = 5
"""In so many games, the scores of one player hardly ever lie apart from all the others'."""
WITH_SCORE = re.compile(r"\(-?\d+\)")
TALLIES = {"games", "wins", "points", "place", "rank", "spiele", "siege", "punkte", "platz", "rang"}
SCORELINE = re.compile(r"(?<=[\d½]) ?[-–:] ?")


class Listing(NamedTuple):
    """A sheet's games in its order. Each entry has a cell for each of the `measures`."""

    games: list[Game]
    measures: list[Measure]
    used: list[int]
    """The columns from which the players and their results were taken."""
    unnumbered: bool = False
    """Whether nothing but their results tells the games of one evening apart."""
    by_header: bool = False
    """Whether the players' names are headers."""


def listing_of(columns: Columns) -> Listing:
    """The games, by the layout that the columns fit."""
    columns = _without_sums(columns)
    for layout in (_column_per_game, _seats, _podium, _row_per_player, _column_per_player):
        if listing := layout(columns):
            return listing
    raise ValueError(
        f"of the columns {checks.brief(list(filter(None, columns.table.header)))} it is not clear "
        f"which hold the players and their results; say so, as in {EXAMPLE}"
    )


def _without_sums(columns: Columns) -> Columns:
    body = columns.table.body
    firsts = [next(str(cell) for cell in row if cell != "") for row in body.to_numpy().tolist()]
    sums = {first for first in set(firsts) if role_of(folded(first)) in ("total", "average")}
    sums |= {first for first in set(firsts) if folded(first).rstrip(":") in TALLIES}
    table = columns.table._replace(body=body[[first not in sums for first in firsts]])
    return Columns(table, columns.roles, columns.told)


def _measure(columns: Columns, column: int) -> Measure:
    role = columns.roles[column] or "result"
    return Measure(role, columns.title(column), role in columns.told)


def _unlabelled(columns: Columns) -> list[int]:
    """The columns that are not known to say which game it was, or to be beside the point."""
    return columns.of(None, "player", "side", "opponent", *MEASURES)


# Which game a row belongs to


def _unmerged(columns: Columns, column: int, rows_per_game: bool) -> list[str]:
    """A column's cells. Merged cells, and a date that is written once, leave blanks below."""
    cells = [WHOLE.sub(r"\1", cell) for cell in columns.table.cells(column)]
    repeated = any(cell and cell == below for cell, below in itertools.pairwise(cells))
    if rows_per_game and "" in cells and (repeated or not cells[0]):
        if columns.roles[column] not in ("date", "game", "play"):
            return cells
        where = columns.table.where(columns.table.body.index[cells.index("")])
        raise ValueError(f"{where} has no {columns.table.names[column]}")
    return _filled_down(cells)


def _filled_down(cells: list[str]) -> list[str]:
    above = ""
    return [above := cell or above for cell in cells]


def _dates(columns: Columns, rows_per_game: bool) -> list[str]:
    """Each row's date, with its time of day if that has a column."""
    if len(found := columns.of("date")) > 1:
        columns.table.refuse(found, "date", "name one, as in columns={'date': ...}")
    if not found:
        return [""] * len(columns.table.body)
    dates = _unmerged(columns, found[0], rows_per_game)
    for column in columns.of("time"):
        times = _unmerged(columns, column, rows_per_game)
        return [f"{date} {time}".strip() for date, time in zip(dates, times, strict=True)]
    return dates


def _games_by_row(columns: Columns, labels: Iterable[int], rows_per_game: bool) -> list[Game]:
    """For each row its game, as yet without players."""
    table = columns.table
    ordered = sorted(labels, key=lambda column: LABELS.index(columns.roles[column]))
    counting = sum(columns.roles[column] != "table" for column in ordered)
    cells = [_unmerged(columns, column, rows_per_game) for column in ordered]
    rows = zip(table.body.index, _dates(columns, rows_per_game), *cells, strict=True)
    return [Game(table.where(line), date, tuple(rest), counting, []) for line, date, *rest in rows]


def _one_game_a_row(
    columns: Columns,
    entries: Iterable[Iterable[tuple[str, Sequence[Cell]]]],
    measures: list[Measure],
    used: list[int],
) -> Listing:
    """From each row's players with their cells."""
    games = _games_by_row(columns, columns.of(*LABELS), rows_per_game=False)
    for game, players in zip(games, entries, strict=True):
        game.entries.extend(Entry(game.where, name, list(cells)) for name, cells in players)
    return Listing(games, measures, used)


def _with_winners(columns: Columns, listing: Listing, seats: Sequence[int] = ()) -> Listing:
    """A listing with a game for each row, and one more measure for a column that names winners."""
    for column in columns.of("winner"):
        listing.measures.append(_measure(columns, column))
        listing.used.append(column)
        for game, cell in zip(listing.games, columns.table.cells(column), strict=True):
            if len(game.entries) == len(seats):  # so "White" or "2" may stand for a player
                aliases = [{folded(columns.title(s)), str(n)} for n, s in enumerate(seats, 1)]
                pairs = zip(game.entries, aliases, strict=True)
                meant = [entry.name for entry, alias in pairs if folded(cell) in alias]
                playing = folded(cell) in {folded(entry.name) for entry in game.entries}
                cell = meant[0] if meant and not playing else cell
            _mark_winners(game.entries, [cell] * len(game.entries))
    return listing


def _mark_winners(entries: list[Entry], cells: list[str]) -> None:
    """Give each entry a cell that says whether it won, from cells that name the winners."""
    playing = {folded(entry.name) for entry in entries}
    own = all(folded(c) in ("", folded(e.name)) for e, c in zip(entries, cells, strict=True))
    if not own:
        cells = _filled_down([next(filter(None, cells)), *cells])[1:]
    for entry, cell in zip(entries, cells, strict=True):
        winners = {folded(name) for name in names_in(cell, playing)}
        if winners - playing and folded(cell) not in DRAWN:
            raise ValueError(f"{entry.where} has the winner {checks.brief(cell)}, who did not play")
        entry.cells.append(int(folded(entry.name) in winners) if cell else "")


def names_in(cell: str, alone: set[str], surely_several: bool = True) -> list[str]:
    """The names in a cell. A comma may be one name's, as in "Lovelace, Ada"."""
    if folded(cell) in alone:
        return [cell]
    parts = AND.split(cell)
    by_comma = [name for part in parts for name in part.split(",")]
    several = surely_several or any(folded(name) in alone for name in by_comma)
    return [name for name in (by_comma if several else parts) if folded(name) not in ABSENT]


# The layouts


def _row_per_player(columns: Columns) -> Listing | None:
    """`game,player,place`."""
    table, results = columns.table, columns.of(*MEASURES)
    players = columns.of("player")
    players = list(filter(columns.holds_names, players)) or players
    if not players or not results or (len(players) > 1 and "player" in columns.told):
        return None
    if len(players) > 1:
        table.refuse(players, "player", "name one, as in columns={'player': ...}")
    counts_them = results == columns.of("winner") and not columns.holds_names(players[0])
    if counts_them and columns.of(None) and "player" not in columns.told:
        return None
    return _by_game(columns, players[0], results)


def _by_game(columns: Columns, player: int, results: list[int]) -> Listing:
    table, names = columns.table, columns.table.cells(player)
    labels = [column for column in columns.of(*LABELS) if _tells_games(columns, column, names)]
    playing = set(map(folded, names))
    naming = [
        column
        for column in columns.of("winner")
        if any(folded(c) in playing or folded(c) not in OUTCOMES for c in table.cells(column) if c)
    ]
    results = [column for column in results if column not in naming]
    rows = _games_by_row(columns, labels, rows_per_game=True)
    moments = readings(dict.fromkeys(row.date for row in rows))[0]
    games: dict[tuple[object, ...], tuple[Game, list[int]]] = {}
    cells = table.body[results].to_numpy().tolist()
    for number, (row, name) in enumerate(zip(rows, names, strict=True)):
        key = moments.get(row.date) or folded(row.date), *map(folded, row.labels)
        game, numbers = games.setdefault(key, (row, []))
        game.entries.append(Entry(row.where, name, cells[number]))
        numbers.append(number)
    for winners in map(table.cells, naming):
        for game, numbers in games.values():
            _mark_winners(game.entries, [winners[number] for number in numbers])
    numbers_of_games = set(labels) & set(columns.of("count", "game"))
    numbered = any(
        all(cell[-1].isdecimal() for cell in table.cells(column) if cell)
        for column in numbers_of_games
    )
    numbered |= "game" in columns.told or bool(columns.of("play"))
    if not (labels or columns.of("date")) and len(playing) == len(names) and columns.of(None):
        raise ValueError("no column tells the games apart; name it, as in columns={'game': ...}")
    measures = [_measure(columns, column) for column in (*results, *naming)]
    used = [player, *results, *naming]
    return Listing([game for game, _ in games.values()], measures, used, not numbered)


def _tells_games(columns: Columns, column: int, names: list[str]) -> bool:
    """An `id` may be the row's, and a `year` or a `group` the player's and not the game's."""
    if columns.roles[column] == "count":
        cells = _unmerged(columns, column, rows_per_game=True)
        return all(len(list(run)) > 1 for _, run in itertools.groupby(cells))
    if columns.roles[column] == "season" and columns.of("play", "game"):
        others = columns.of("date", "session", "round", "play", "game", "table")
        keys = (_unmerged(columns, other, rows_per_game=True) for other in others)
        return len(set(zip(names, *keys, strict=True))) < len(names)
    return True


def _seats(columns: Columns) -> Listing | None:
    """`player 1,score 1,player 2,score 2`, `white,black,result` or `player,opponent,winner`."""
    table = columns.table
    seat_roles = {column: seat_role_of(table.names[column]) for column in _unlabelled(columns)}
    seats = [column for column, role in seat_roles.items() if role == "player"]
    if len(seats) < 2 or "player" in columns.told:
        seats = columns.of("player") + columns.of("opponent")
        names = {table.names[column] for column in columns.of("player")}
        if (len(names) > 1 and "player" not in columns.told) or _mirrored(columns, seats):
            return None
    seats = list(filter(columns.holds_names, seats))
    if len(seats) < 2:
        return None
    by_role = collections.defaultdict(list)
    for column, seat_role in seat_roles.items():
        role = columns.roles[column] or (None if columns.told & set(MEASURES) else seat_role)
        if role in MEASURES and columns.roles[column] != "winner":
            by_role[role].append(column)
    measures, grids, used = [], [], list(seats)
    for role, found in by_role.items():
        grid = table.body[found].to_numpy().tolist()
        if len(found) == 1 and len(seats) == 2:
            grid = [_both_sides(cell) for (cell,) in grid]
            role = "score"
        if len(grid[0]) == len(seats) and any(any(cell != "" for cell in row) for row in grid):
            measures.append(Measure(role, columns.title(found[0]), role in columns.told))
            grids.append(grid)
            used += found
    if not measures and not columns.of("winner"):
        return None
    entries = (
        [
            (name, [row[seat] for row in rows])
            for seat, name in enumerate(cells)
            if folded(name) not in ABSENT
        ]
        for (_, cells), *rows in zip(table.cut(seats), *grids, strict=True)
    )
    return _with_winners(columns, _one_game_a_row(columns, entries, measures, used), seats)


def _mirrored(columns: Columns, seats: list[int]) -> bool:
    """Whether each game is there twice, once for each of its players."""
    occasion = columns.of("date", "round", "play", "game")
    rows = [cells for _, cells in columns.table.cut([*seats, *occasion])]
    other_way = [[*cells[1::-1], *cells[2:]] for cells in rows]
    return bool(columns.of("opponent")) and sorted(rows) == sorted(other_way)


def _both_sides(cell: Cell) -> list[Cell]:
    """Two scores from `3:1` or `½-½`, or from whether the first player won."""
    if (outcome := OUTCOMES.get(folded(str(cell)))) is not None:
        return [outcome, 1 - outcome]
    scores = SCORELINE.split(str(cell))
    return list(scores) if len(scores) == 2 else [cell, ""]


def _podium(columns: Columns) -> Listing | None:
    """`winner,second,third`, `winner,loser`, or `players,winner` with all names in one cell."""
    table = columns.table
    places: dict[int, float | None] = {c: place_in(table.names[c]) for c in columns.of(None)}
    places |= dict.fromkeys(columns.of("winner"), 1)
    if "place" in columns.told:
        places |= {c: n for n, c in enumerate(columns.of("place"), 1 + bool(columns.of("winner")))}
    places |= dict.fromkeys(columns.of("loser", "opponent"), LAST)
    places = {c: place for c, place in places.items() if place and columns.holds_names(c)}
    everyone = list(filter(columns.holds_names, columns.of("player")))
    alone = {folded(c) for column in places for c in table.cells(column) if "," not in c}
    alone = {name for name in alone if name not in ABSENT and not AND.search(name)}
    lists = [names_in(cell, alone) for column in everyone for cell in table.cells(column) if cell]
    one_each = any(len(names) < 2 for names in lists) or not alone
    if not places or len(places) + len(everyone) < 2 or (everyone and one_each):
        return None

    def entries(line: int, cells: list[str]) -> Iterator[tuple[str, Sequence[Cell]]]:
        listed = [name for cell in cells[len(places) :] for name in names_in(cell, alone)]
        rest = {folded(name): name for name in listed}
        placed = set()
        for place, cell in zip(places.values(), cells, strict=False):
            drawn = folded(cell) in DRAWN
            for name in [] if drawn else names_in(WITH_SCORE.sub("", cell), alone, False):
                if place == LAST and folded(name) in placed:
                    continue
                placed.add(folded(name))
                if not rest.pop(folded(name), None) and listed:
                    where = table.where(line)
                    raise ValueError(f"{where} has {checks.brief(name)}, who is not of its players")
                yield name, [place or ""]
        if listed and len(rest) == len(listed) and folded(cells[0]) not in DRAWN:
            raise ValueError(f"{table.where(line)} has no winner")
        yield from ((name, [LAST - 1]) for name in rest.values())

    used = [*places, *everyone]
    first = min(places, key=lambda column: places[column] or LAST)
    measure = Measure("place", columns.title(first), told=True)
    return _one_game_a_row(columns, itertools.starmap(entries, table.cut(used)), [measure], used)


def _column_per_player(columns: Columns) -> Listing | None:
    """`date,Anna,Jörg`, with a place or a score under each one who played."""
    table = columns.table
    told = [role for role in ("player", *MEASURES) if role in columns.told and role != "winner"]
    if told:
        players, role = columns.of(told[-1]), told[-1].replace("player", "result")
    else:
        players = [column for column in columns.of(None, "side") if table.names[column]]
        players = [column for column in players if not NO_PERSON.search(table.names[column])]
        role = "result"
    if len(players) < 2 or not all(_holds_results(columns, column) for column in players):
        return None
    other_layout = columns.of("place", "score", "penalty", "win", "result", "opponent")
    other_layout += filter(columns.holds_names, columns.of("player"))
    if not told and (other_layout or any(names_a_game(table.names[c]) for c in players)):
        return None
    grid = table.body[players].to_numpy().tolist()
    sums = len(grid) > 3 and all(map(_ends_in_its_sum, zip(*grid, strict=True)))
    if sums and not _ends_in_a_game(columns):
        grid[-1] = [""] * len(players)
    names = list(map(columns.title, players))
    if not told:
        _check_scales(names, grid)
    measure = Measure(role, names, role in columns.told)
    listing = _one_game_a_row(columns, _present(names, grid), [measure], players)
    if "winner" in columns.told and not told:
        listing.measures.clear()
        for entry in (entry for game in listing.games for entry in game.entries):
            entry.cells.clear()
    return _with_winners(columns, listing._replace(by_header=True))


def _check_scales(names: list[str], grid: list[list[Cell]]) -> None:
    """Ask about a column whose numbers all lie above, or all below, the others' scores."""
    numbers = [[n for n in map(number_in, own) if n is not None] for own in zip(*grid, strict=True)]
    for at, own in enumerate(numbers if len(names) > 2 else []):
        rest = [number for other in numbers if other is not own for number in other]
        scores = len(own) >= TELLING_GAMES and rest and max(own + rest) > len(names)
        if scores and (min(own) > max(rest) or max(own) < min(rest)):
            others = names[:at] + names[at + 1 :]
            raise ValueError(
                f"the numbers under {checks.brief(names[at])} are unlike the others, so it may be "
                f"no player; list the players, as in columns={{'player': {checks.brief(others)}}}"
            )


def _holds_results(columns: Columns, column: int) -> bool:
    words = {folded(cell) for cell in columns.table.cells(column)}
    return not columns.holds_names(column) or words <= {*OUTCOMES, *ABSENT}


def _ends_in_a_game(columns: Columns) -> bool:
    """Whether the last row has a date, or is numbered as a row above it is."""
    for column in columns.of("date", "session", "round", "play", "count", "game"):
        cells = columns.table.cells(column)
        *above, last = (re.sub(r"\d+", "0", folded(cell)) for cell in cells)
        if is_date(cells[-1]) or ("0" in last and last in above):
            return True
    return False


def _ends_in_its_sum(cells: Sequence[Cell]) -> bool:
    *above, last = (number_in(cell) or 0 for cell in cells)
    return math.isclose(sum(above), last)


def _present(names: list[str], grid: list[list[Cell]]) -> list[list[tuple[str, Sequence[Cell]]]]:
    """Each game's players with their cell. Where only winners have one, everyone played."""
    games: list[list[tuple[str, Sequence[Cell]]]] = [
        [(n, [cell]) for n, cell in zip(names, row, strict=True) if folded(str(cell)) not in ABSENT]
        for row in grid
    ]
    marks = [OUTCOMES.get(folded(str(cell))) for game in games for _, (cell,) in game]
    if set(marks) == {1} and len(marks) < 2 * sum(map(bool, games)):
        return [[(n, [int(n in dict(game))]) for n in names] if game else [] for game in games]
    return games


def _column_per_game(columns: Columns) -> Listing | None:
    """`player,game 1,game 2`, or with a date above each column."""
    table = columns.table
    told = [role for role in MEASURES if role in columns.told]
    games = [column for column in columns.of(None) if names_a_game(table.header[column].lower())]
    games = columns.of(*told) if told else games
    players = columns.of("player") or [c for c in columns.of(None) if c not in games][:1]
    if len(games) < 2 or len(players) != 1 or columns.of("date", "play", "game"):
        return None
    if not columns.holds_names(players[0]) or not all(_holds_results(columns, c) for c in games):
        return None
    titles = list(map(columns.title, games))
    grid = table.body[games].to_numpy().T.tolist()
    found = []
    for title, entries in zip(titles, _present(table.cells(players[0]), grid), strict=True):
        where = f"the column {checks.brief(title)}"
        date, labels = (title, ()) if is_date(title) else ("", (title,))
        listed = [Entry(where, name, list(cells)) for name, cells in entries]
        found.append(Game(where, date, labels, len(labels), listed))
    measure = Measure(told[0] if told else "result", titles, bool(told))
    return Listing(found, [measure], [*players, *games])
