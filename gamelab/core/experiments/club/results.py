"""A club's games in their order, from a file or a DataFrame."""

from __future__ import annotations

import collections
import os
import re
from datetime import datetime

import pandas as pd

from ... import checks
from ...files.dates import Reading, readings
from ...files.paths import shipped
from ...files.tables import HeadedTable, column_name, read_table, rows_of
from ...files.text import announce
from ...wording import counted
from .columns import Named, checked_names, columns_of, folded, is_header
from .layouts import listing_of
from .places import Game, Judge, Measure
from .unused import check_results, check_times, unused_titles

READ_AS = {"place": "places", "position": "places", "win": "wins", "winner": "winners"}
READ_AS |= {"score": "highest score", "total": "highest score", "penalty": "lowest score"}


def sample_results() -> pd.DataFrame:
    """A season of a Perudo club, for `ratings`. It is simulated: agents played the games.

    >>> list(sample_results())
    ['date', 'game', 'player', 'place']
    """
    return pd.read_csv(shipped("data", "club", "results.csv"))


def read_results(
    source: pd.DataFrame | str | os.PathLike[str],
    columns: Named | None = None,
    date_order: str | None = None,
    order_matters: bool = False,
) -> pd.DataFrame:
    """`game`, `name` and `place`, with the games in order of time as far as that can be told."""
    told = checked_names(columns)
    frame = isinstance(source, pd.DataFrame)
    if isinstance(source, pd.DataFrame):
        source = _by_player(source)
    with read_table(source, lambda names: frame or is_header(told, names)) as table:
        sheet = columns_of(_headed(table), told)
        listing = listing_of(sheet)
        if not (games := [game for game in listing.games if game.entries]):
            raise ValueError("there are no results under the header")
        _check_names(games)
        if not listing.unnumbered:
            _check_tables(games)
        judge = Judge(games, listing.measures)
        if listing.unnumbered:
            games = [part for game in games for part in judge.apart(game)]
            _check_tables(games)
        games = _in_order(games, date_order, order_matters)
        check_times(sheet, games, order_matters)
        results = _table(games, judge)
        check_results(sheet, listing, games, judge)
    if not isinstance(source, pd.DataFrame):
        names = results["name"].unique()
        players = f"{len(names):,} players" + (f" ({', '.join(names)})" * listing.by_header)
        ranking = " and ".join(map(_described, judge.measures.values()))
        unused = unused_titles(sheet, listing, judge)
        without = f" without {', '.join(map(checks.brief, unused))}," * bool(unused)
        announce(f"{counted(len(games), 'game')} of {players}, by {ranking},{without}", source)
    return results


def _described(measure: Measure) -> str:
    where = f" in column {measure.title}" if isinstance(measure.title, str) else ""
    return f"the {READ_AS[measure.role]}{where}"


def _by_player(frame: pd.DataFrame) -> pd.DataFrame:
    """A frame with its index among the columns. A run's players are its agents, told apart."""
    labelled = any(frame.index.names) or not pd.api.types.is_numeric_dtype(frame.index)
    if labelled and not set(frame.index.names) & set(frame):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names])
    if not {"game", "player", "agent", "finished"} <= set(frame):
        return frame
    games = frame[frame["finished"]]
    names = games["agent"].astype(str)
    shared = games["player"].groupby(names).transform("nunique") > 1
    named = names.mask(shared, names + " (" + games["player"].astype(str) + ")")
    return games.filter(["game", "place" if "place" in games else "score"]).assign(player=named)


def _headed(table: HeadedTable) -> HeadedTable:
    """A table with a header. Where no names are known, that is the first row that is about full."""
    if not table.names and not table.body.empty:
        rows = rows_of(table.body.head(100))
        filled = [sum(map(bool, row.cells)) for row in rows]
        full = min(max(max(filled) - 1, 2), max(filled))
        top = next(number for number, count in enumerate(filled) if count >= full)
        line, header = rows[top]
        names = list(map(column_name, header))
        table = HeadedTable(line, names, table.body.iloc[top + 1 :], rows[:top], header)
    if table.body.empty:
        raise ValueError("there are no results under the header")
    if table.line:
        table.check_whole()
    return table


def _check_names(games: list[Game]) -> None:
    for entry in (entry for game in games for entry in game.entries if not entry.name.strip()):
        raise ValueError(f"{entry.where} has no player")


def _check_tables(games: list[Game]) -> None:
    for game in games:
        seen: dict[str, str] = {}
        which = f"the game {_label(game)}".strip()
        for where, name, _ in game.entries:
            if folded(name) in seen:
                raise ValueError(
                    f"{where} has {checks.brief(seen[folded(name)])} a second time in {which}: "
                    "give each game a number of its own"
                )
            seen[folded(name)] = name.strip()
        if len(seen) < 2:
            raise ValueError(
                f"{game.where} has only one player of {which}: list the others at the table too, "
                "under any names"
            )


def _label(game: Game) -> str:
    return " / ".join(filter(None, [game.date, *game.labels]))


def _order(games: list[Game], moments: Reading) -> list[int]:
    """By time, then by the numbers in each label, then as in the file.

    Labels compare by their numbers only if they are otherwise the same, as "Heat 9" and "Heat 10".
    Dates that are none, as "week 3", are labels too.
    """
    labels = [("" if moments else game.date, *game.labels[: game.counting]) for game in games]
    counting = [
        any(re.search(r"\d", x) for x in set(column)) for column in zip(*labels, strict=True)
    ]
    first: dict[tuple[object, ...], int] = {}
    keys = []
    for game, own in zip(games, labels, strict=True):
        key: list[object] = [moments.get(game.date, datetime.min)]
        for label in (folded(label) for label, counts in zip(own, counting, strict=True) if counts):
            kind = first.setdefault((*key, re.sub(r"\d+", "", label)), len(first))
            key += [kind, tuple(map(int, re.findall(r"\d{1,30}", label)))]
        keys.append(tuple(key))
    return sorted(range(len(games)), key=keys.__getitem__)


def _in_order(games: list[Game], date_order: str | None, order_matters: bool) -> list[Game]:
    dates = dict.fromkeys(game.date for game in games)
    usual, *others = readings(dates, date_order)
    order = _order(games, usual)
    if order_matters and (usual or any(re.search(r"\d\D+\d{4}", date) for date in dates)):
        for game in (game for game in games if game.date not in usual):
            raise ValueError(
                f"{game.where} has the date {checks.brief(game.date)}, which cannot be read along "
                "with the others: write it as 2024-01-31, or give date_order"
            )
        for reading in (reading for reading in others if _order(games, reading) != order):
            game = next(game for game in games if reading.get(game.date) != usual[game.date])
            either = (f"{each[game.date]:%d %B %Y}".lstrip("0") for each in (usual, reading))
            raise ValueError(
                f"{game.where}: {checks.brief(game.date)} may be {' or '.join(either)}, and the "
                "order of the games depends on it; pass date_order='dmy', 'mdy' or 'ymd'"
            )
    return [games[number] for number in order]


def _table(games: list[Game], judge: Judge) -> pd.DataFrame:
    """A player keeps the first spelling of their name. Games of one label are numbered."""
    spellings: dict[str, str] = {}
    counts: collections.Counter[str] = collections.Counter()
    repeated = collections.Counter(map(_label, games))
    rows = []
    for game in games:
        label = _label(game)
        counts[label] += 1
        if not label or repeated[label] > 1:
            label = f"{label} ({counts[label]})" if label else str(counts[label])
        ranks = judge.ranks(game)
        place = {rank: nth for nth, rank in reversed(list(enumerate(sorted(ranks), 1)))}
        for (_, name, _), rank in zip(game.entries, ranks, strict=True):
            name = spellings.setdefault(folded(name), " ".join(name.split()))
            rows.append((label, name, place[rank]))
    table = pd.DataFrame(rows, columns=["game", "name", "place"])
    numbered = table["game"].str.fullmatch("0|[1-9][0-9]{0,17}").all()
    return table.astype({"game": "int64"}) if numbered else table
