"""Results of real games, from a spreadsheet or a DataFrame with a row per game and player."""

from __future__ import annotations

import os
import re
import unicodedata

import pandas as pd

from .. import checks
from ..files.paths import shipped
from ..files.tables import Cell, HeadedTable, number_in, read_table, whole_in
from ..files.text import announce
from ..wording import counted

GAME = {"game", "game id", "game no", "game number", "game #", "match", "match id"}
SITTING = ("date", "day", "night", "session", "round", "table")
"""Columns that tell games apart too, as when they are numbered anew each evening."""
PLAYER = {"player", "name", "player name", "who"}
PLACE = {"place", "rank", "position", "placing", "finish"}
SCORE = {"score", "points", "total"}
ORDINAL = re.compile(r"[=t#]?([0-9]{1,4})(?:st|nd|rd|th|\.|[.,]0+)?=?", re.IGNORECASE)
ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[ T0-9:.+]*")
WHOLE = re.compile(r"^([0-9]+)[.,]00?$")
NEEDED = "game, player, and place or score"


def sample_results() -> pd.DataFrame:
    """A season of a Perudo club, for `ratings`. It is simulated: agents played the games.

    >>> list(sample_results())
    ['date', 'game', 'player', 'place']
    """
    return pd.read_csv(shipped("data", "club", "results.csv"))


def read_results(source: pd.DataFrame | str | os.PathLike[str]) -> pd.DataFrame:
    """`game`, `name` and `rank`, the lower the better, with the games in their order."""
    if isinstance(source, pd.DataFrame):
        with read_table(_by_player(source), _is_header, NEEDED) as table:
            return _results(table)[0]
    with read_table(source, _is_header, NEEDED) as table:
        results, column = _results(table)
    games = counted(results["game"].nunique(), "game")
    announce(f"{games} of {results['name'].nunique():,} players, ranked by column {column}", source)
    return results


def _is_header(names: list[str]) -> bool:
    return all(set(names) & group for group in (GAME | set(SITTING), PLAYER, PLACE | SCORE))


def _by_player(frame: pd.DataFrame) -> pd.DataFrame:
    """A frame with its index among the columns. A run's players are its agents, told apart."""
    if any(frame.index.names) and not set(frame.index.names) & set(frame):
        frame = frame.reset_index()
    if not {"game", "player", "agent", "finished"} <= set(frame):
        return frame
    games = frame[frame["finished"]]
    names = games["agent"].astype(str)
    shared = games["player"].groupby(names).transform("nunique") > 1
    named = names.mask(shared, names + " (" + games["player"].astype(str) + ")")
    return games.filter(["game", "place", "score"]).assign(player=named)


def _numbers(cells: pd.Series) -> bool:
    return all(number_in(cell, small=True) is not None for cell in cells if cell)


def _results(table: HeadedTable) -> tuple[pd.DataFrame, str]:
    """The results, and the name of the column that ranks them."""
    if table.body.empty:
        raise ValueError("there are no results under the header")
    who = table.pick("player", PLAYER, lambda cells: not _numbers(cells))
    place = table.pick("place", PLACE, lambda cells: all(_place(c) is not None for c in cells))
    if place is not None and not any(table.cells(place)) and table.named(SCORE):
        place = None
    column = table.pick("score", SCORE, _numbers) if place is None else place
    assert who is not None
    assert column is not None
    spellings: dict[str, str] = {}
    rows = []
    players = zip(table.body[column].items(), table.cells(who), _games(table), strict=True)
    for (line, result), player, game in players:
        where, name = table.where(line), " ".join(player.split())
        if not name:
            raise ValueError(f"{where} has no player")
        rank = _rank_by_score(where, result) if place is None else _rank_by_place(where, result)
        rows.append((game, spellings.setdefault(_same_name(name), name), rank, where))
    results = pd.DataFrame(rows, columns=["game", "name", "rank", "where"])
    _check_tables(results)
    return _in_order(results.drop(columns="where")), table.names[column]


def _same_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _place(cell: Cell) -> int | None:
    if isinstance(cell, str):
        return int(found[1]) if (found := ORDINAL.fullmatch(cell)) else None
    return whole_in(cell)


def _rank_by_place(where: str, cell: Cell) -> float:
    place = _place(cell)
    if place is None or place < 1:
        raise ValueError(f"{where} has the place {checks.brief(str(cell))}; places are 1, 2, 3…")
    return place


def _rank_by_score(where: str, cell: Cell) -> float:
    score = number_in(cell)
    if score is None:
        raise ValueError(
            f"{where} has the score {checks.brief(str(cell))}; write a plain number, with no mark "
            "between thousands"
        )
    return -score


def _games(table: HeadedTable) -> list[tuple[str, ...]]:
    """What tells each row's game from the others."""
    sittings = [table.pick(name, [name]) for name in SITTING]
    columns = [column for column in sittings if column is not None and any(table.cells(column))]
    if (game := table.pick("game", GAME, _numbers)) is not None:
        columns.append(game)
    if not columns:
        raise ValueError(f"{table.where(table.body.index[0])} has no game")
    return list(zip(*(_unmerged(table, column) for column in columns), strict=True))


def _unmerged(table: HeadedTable, column: int) -> list[str]:
    """A column with a value in every row. Merged cells leave blanks below their value."""
    labels = [WHOLE.sub(r"\1", cell) or None for cell in table.cells(column)]
    cells = pd.Series(labels, table.body.index, dtype="string")
    if cells.hasnans and (labels[0] is None or (cells == cells.shift()).any()):
        raise ValueError(f"{table.where(cells.isna().idxmax())} has no {table.names[column]}")
    return cells.ffill().tolist()


def _check_tables(results: pd.DataFrame) -> None:
    for row in results[results.duplicated(["game", "name"])].head(1).itertuples():
        raise ValueError(
            f"{row.where} has {checks.brief(row.name)} a second time in the game "
            f"{' '.join(row.game)}: give each game a number of its own"
        )
    for row in results[~results.duplicated("game", keep=False)].head(1).itertuples():
        raise ValueError(
            f"{row.where} is the only one of the game {' '.join(row.game)}: list the others at "
            "the table too, under any names"
        )


def _in_order(results: pd.DataFrame) -> pd.DataFrame:
    """By date and number where all games have those, or else as they first come up."""
    games = list(dict.fromkeys(results["game"]))
    parts = {part for game in games for part in game}
    if all(part.isdecimal() or ISO_DATE.fullmatch(part) for part in parts):
        games.sort(key=lambda game: [p.zfill(30) if p.isdecimal() else p for p in game])
    labels = [" / ".join(game) for game in games]
    numbered = all(re.fullmatch("0|[1-9][0-9]{0,17}", label) for label in labels)
    order = {game: place for place, game in enumerate(games)}
    places = pd.Series([order[game] for game in results["game"]]).sort_values(kind="stable")
    ordered = results.loc[places.index].assign(game=[labels[place] for place in places])
    return ordered.astype({"game": "int64"}) if numbered else ordered
