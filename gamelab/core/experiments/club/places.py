"""Who finished ahead of whom, from places, scores and wins, which must agree."""

from __future__ import annotations

import collections
import itertools
import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ... import checks
from ...files.tables import Cell, number_in
from .columns import folded, place_in

ABSENT = {"", "-", "--", "–", "—", "/", "n/a", "na", "dnp", "absent", "abwesend", "fehlt", "bye"}
DRAWN = {"draw", "drawn", "tie", "tied", "remis", "unentschieden"}
WON = "1 1.0 w win won winner yes y true x * ✓ ✔ 🏆 s g sieg sieger gewonnen ja j wahr"
LOST = "0 0.0 l loss lost lose loser no n false v niederlage verloren nein falsch"
OUTCOMES = (
    dict.fromkeys(WON.split(), 1.0)
    | dict.fromkeys(LOST.split(), 0.0)
    | dict.fromkeys([*DRAWN, "d", "u", "0.5", "0,5", folded("½"), "1/2"], 0.5)
)
GAVE_UP = {"dnf", "dq", "out", "last", "raus", "aufgegeben", "letzter"}
HIGHEST_PLACE = 100
"""A larger number, unless so many played, is a rating or a score."""
LEADS = ("place", "position", "win", "winner", "score", "penalty", "total")
"""Which measure decides, of several that agree. The next ones break ties, except a place's."""
PLACES, WINS = LEADS[:2], LEADS[2:4]

Ranks: TypeAlias = list[float]
"""A game's results, the lower the better. NaN is a cell that does not tell."""


class Entry(NamedTuple):
    """One player in one game."""

    where: str
    name: str
    cells: list[Cell]


class Game(NamedTuple):
    """The entries that belong together, and what tells them from others."""

    where: str
    date: str
    labels: tuple[str, ...]
    counting: int
    """So many of the first labels may tell the order of the games."""
    entries: list[Entry]


class Measure(NamedTuple):
    """A column of results, or one for each player or game."""

    role: str
    title: str | list[str]
    told: bool
    """Whether the user said that it is what it is."""

    def naming(self, role: str | None = None) -> str:
        """How a user says that this is the column to go by."""
        role = role or {"position": "place", "total": "score"}.get(self.role, self.role)
        return f"columns={{{role!r}: {checks.brief(self.title)}}}"


def _rank(role: str, cell: Cell) -> float:
    text = folded(str(cell))
    if role in PLACES:
        return math.inf if text in GAVE_UP else place_in(text) or math.nan
    if role in WINS and text in OUTCOMES:
        return -OUTCOMES[text]
    if isinstance(cell, str):
        cell = re.sub(r" ?(?:points|pts|vp|punkte|pkt|p)$", "", text).replace("–", "-")
        cell = {folded("½"): 0.5, "1/2": 0.5}.get(cell, cell)
    number = number_in(cell)
    if number is None or (role in WINS and not 0 <= number <= 1):
        return math.nan
    return number if role == "penalty" else -number


def ranks_of(role: str, cells: list[Cell]) -> Ranks:
    """Where only the winners are noted, a blank stands for a loss."""
    ranks = [_rank(role, cell) for cell in cells]
    blank = [folded(str(cell)) in ABSENT for cell in cells]
    noted = {rank for rank, empty in zip(ranks, blank, strict=True) if not empty}
    if (role in PLACES and noted == {1}) or (role in WINS and noted):
        loss = 2.0 if role in PLACES else 0.0
        return [loss if empty else rank for rank, empty in zip(ranks, blank, strict=True)]
    return ranks


def _is_ranking(places: Ranks, dense: bool = False) -> bool:
    """Whether places run 1, 2, 2, 4, or if `dense` also 1, 2, 2, 3."""
    ordered = sorted(place for place in places if place != math.inf)
    steps = enumerate(itertools.pairwise(ordered), 2)
    follows = all(b in (a, nth) or (dense and b == a + 1) for nth, (a, b) in steps)
    return len(places) > 1 and ordered[:1] == [1] and follows


def _role_by_content(measure: Measure, games: list[Game], cells: list[list[Cell]]) -> str:
    """Whether a column that may hold any of them has wins, places or scores."""
    places = [ranks_of("place", game) for game in cells]
    if all(folded(str(cell)) in {*OUTCOMES, *ABSENT} for game in cells for cell in game):
        return "win"
    odd = [game for game, own in zip(games, places, strict=True) if not _is_ranking(own, True)]
    if not odd and not any(math.isnan(place) for own in places for place in own):
        return "place"
    most = max(map(len, cells))
    small = [sorted(place for place in own if place <= most + 1) for own in places]
    like_places = sum(len(own) > 1 and own[0] == 1 and own[1] <= 3 for own in small)
    if 2 * like_places < len(games):
        return "score"
    unread = [g for g, own in zip(games, places, strict=True) if any(map(math.isnan, own))]
    game = (odd or unread)[0]
    raise ValueError(
        f"{game.where} has {checks.brief(cells[games.index(game)])}, but other results look like "
        f"places: mend it, or say what they are with {measure.naming('place')} or 'score'"
    )


def holds_places(places: list[Ranks]) -> bool:
    """Whether most games have a first place, and none beyond their number of players."""
    noted = [own for own in places if any(map(math.isfinite, own))]
    fit = [1 in own and max(filter(math.isfinite, own)) <= len(own) for own in noted]
    return 2 * sum(fit) > len(fit)


def reversed_pair(one: Ranks, other: Ranks) -> tuple[int, int] | None:
    """Two entries of whom each measure has another ahead."""
    both = enumerate(zip(one, other, strict=True))
    known = sorted((a, b, n) for n, (a, b) in both if not (math.isnan(a) or math.isnan(b)))
    return next(((x[2], y[2]) for x, y in itertools.pairwise(known) if x[1] > y[1]), None)


class Judge:
    """Ranks each game by those of a sheet's measures that hold results."""

    def __init__(self, games: list[Game], measures: list[Measure]) -> None:
        found: dict[int, Measure] = {}
        doubted = []
        for at, measure in enumerate(measures):
            cells = [[entry.cells[at] for entry in game.entries] for game in games]
            if measure.role == "result":
                measure = measure._replace(role=_role_by_content(measure, games, cells))
            ranks = [ranks_of(measure.role, own) for own in cells]
            found[at] = measure
            unread = all(math.isnan(rank) for own in ranks for rank in own)
            if unread or (measure.role == "position" and not holds_places(ranks)):
                doubted.append(at)
        order = sorted(found, key=lambda at: LEADS.index(found[at].role))
        self.measures = {at: found[at] for at in order if at not in doubted}
        if not self.measures:
            self._refuse_all(games, order[0], found[order[0]])
        self._find_penalties(games)

    @staticmethod
    def _refuse_all(games: list[Game], at: int, measure: Measure) -> None:
        if measure.role == "position":
            cells = [entry.cells[at] for entry in games[0].entries]
            raise ValueError(
                f"{games[0].where}: {checks.brief(cells)} do not look like the places of a game; "
                f"if they are, pass {measure.naming()}, or if the highest wins, "
                f"{measure.naming('score')}"
            )
        _refuse_cell(games[0].entries[0], at, measure)

    def _find_penalties(self, games: list[Game]) -> None:
        """Where the places say throughout that the lowest score wins, it does."""
        (lead, first), *others = self.measures.items()
        for at, measure in others:
            if first.role == "place" and measure.role in ("score", "total") and not measure.told:
                self.measures[at] = measure._replace(role="penalty")
                if any(reversed_pair(self._of(g, lead), self._of(g, at)) for g in games):
                    self.measures[at] = measure

    def _of(self, game: Game, at: int) -> Ranks:
        return ranks_of(self.measures[at].role, [entry.cells[at] for entry in game.entries])

    def ranks(self, game: Game) -> list[tuple[float, ...]]:
        """A key for each entry, the lower the better."""
        ranks = {at: self._of(game, at) for at in self.measures}
        for one, other in itertools.combinations(ranks, 2):
            if pair := reversed_pair(ranks[one], ranks[other]):
                refuse_pair(game, pair, self.measures[one], self.measures[other])
        whole = []
        for at, own in ranks.items():
            measure, blank = self.measures[at], False
            highest = max(HIGHEST_PLACE, len(own)) if not measure.told else math.inf
            for entry, rank in zip(game.entries, own, strict=True):
                empty = folded(str(entry.cells[at])) in ABSENT
                too_high = measure.role in PLACES and highest < rank < math.inf
                if too_high or (math.isnan(rank) and not empty):
                    _refuse_cell(entry, at, measure)
                blank |= empty
            whole += [] if any(map(math.isnan, own)) else [own]
            if measure.role in PLACES and not blank:
                break
        if not whole:
            at = next(iter(ranks))
            entry = game.entries[list(map(math.isnan, ranks[at])).index(True)]
            _refuse_cell(entry, at, self.measures[at])
        return list(zip(*whole, strict=True))

    def apart(self, game: Game) -> Iterator[Game]:
        """The games among rows that have no number: places begin anew, or a player is back."""
        at, measure = next(iter(self.measures.items()))
        names, ranks = [folded(entry.name) for entry in game.entries], self._of(game, at)
        if measure.role in WINS:
            ranks = [1 if rank < 0 else 2 for rank in ranks]
        placed = measure.role in (*PLACES, *WINS) and not any(map(math.isnan, ranks))
        lines = [int(entry.where.split()[-1]) for entry in game.entries]

        def sound(block: list[int]) -> bool:
            distinct = len({names[row] for row in block}) == len(block) > 1
            return distinct and (not placed or _is_ranking([ranks[row] for row in block]))

        def back(block: list[int], row: int) -> bool:
            return any(names[row] == names[other] for other in block)

        everyone = list(range(len(names)))
        rounds = _cut(everyone, back)
        ways = [[everyone], _cut(everyone, lambda block, row: lines[row] > lines[block[-1]] + 1)]
        ways += [rounds] if all(len(block) == len(set(names)) for block in rounds) else []
        if placed:
            ways.append(_cut(everyone, lambda b, row: back(b, row) or ranks[row] < ranks[b[-1]]))
            ways.append(_cut(everyone, lambda b, row: any(ranks[row] == ranks[o] for o in b)))
            ways.append(rounds)
        blocks = next((way for way in ways if all(map(sound, way))), [everyone])
        counts = collections.Counter(ranks)
        if len(blocks) == 1 and placed and measure.role in PLACES and min(counts[1], counts[2]) > 1:
            raise ValueError(
                f"{game.where} begins several first and second places: give each game a number of "
                "its own, in a column 'game'"
            )
        for block in blocks:
            entries = [game.entries[row] for row in block]
            yield game._replace(where=entries[0].where, entries=entries)


def _cut(rows: Sequence[int], begins: Callable[[list[int], int], bool]) -> list[list[int]]:
    blocks = [[rows[0]]]
    for row in rows[1:]:
        if begins(blocks[-1], row):
            blocks.append([])
        blocks[-1].append(row)
    return blocks


def refuse_pair(game: Game, pair: tuple[int, int], a: Measure, b: Measure) -> None:
    """Ask which of two measures counts, as each has another of two entries ahead."""
    first, second = (game.entries[number] for number in pair)
    raise ValueError(
        f"{first.where}: by {checks.brief(a.title)} {first.name} is ahead of "
        f"{second.name}, and by {checks.brief(b.title)} behind; name the column that "
        f"counts, with {a.naming()} or {b.naming()}"
    )


def _refuse_cell(entry: Entry, at: int, measure: Measure) -> None:
    cell = checks.brief(str(entry.cells[at]))
    if measure.role in PLACES:
        fault = f"the place {cell}; places are 1, 2, 3…, for all who played or for the winner alone"
    elif measure.role in WINS:
        fault = f"{cell} for whether {entry.name} won; write 1 or 0, or yes or no"
    else:
        fault = f"the score {cell}; write a plain number, with no mark between thousands"
    raise ValueError(f"{entry.where} has {fault}")
