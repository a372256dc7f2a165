"""Playing a chunk of a run's games in one thread: what compiled and plain rules share."""

from __future__ import annotations

import copy
import dataclasses
import inspect
import traceback
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..errors import AgentError, RulebookError
from ..model.adapters import adapter_for
from ..model.agents import Agent
from ..model.engine import Engine, Move
from ..model.moves import codebook, locate, understand
from ..model.view import View
from ..native.kernels import COUNTS, SCORE, STANDING, TURNS, Array
from .spec import RunSpec


@dataclasses.dataclass(frozen=True)
class Failure:
    """A game that an agent spoiled."""

    game: int
    agent: str
    problem: str
    trace: str = ""

    def error(self, seed: int) -> AgentError:
        """What to raise for it, in a run of this seed."""
        where = f"in game {self.game} of seed {seed}"
        error = AgentError(f"{where}, agent {self.agent!r} {self.problem}")
        if self.trace:
            error.add_note(self.trace)
        return error


@dataclasses.dataclass
class Chunk:
    """Consecutive games: a (games, players) array per column, and the moves of recorded ones."""

    columns: dict[str, Array]
    logs: dict[int, Array]
    failures: list[Failure]

    def __len__(self) -> int:
        return len(self.columns["seat"])

    def difference(self, rows: Any) -> str | None:
        """How its first game differs from the same game's earlier rows, if it does."""
        for name, column in self.columns.items():
            if not np.array_equal(column[0], rows[name], equal_nan=True):
                return f"{name} is {column[0].tolist()} and was {rows[name].tolist()}"
        return None


class Outcomes(NamedTuple):
    """What games write as they end, with a row for each game."""

    seatings: Array
    """The player in each seat."""
    tables: Array
    """For each seat: SCORE, STANDING, TURNS and the game's counts."""
    endings: Array
    """The seat that began, and whether the game finished."""

    def rows(self, which: slice) -> Outcomes:
        """Some of the games, in the same memory."""
        return Outcomes(*(part[which] for part in self))


def column_types(engine: Engine, luck: bool = False) -> dict[str, Any]:
    """The columns of a result that the games fill."""
    return (
        {
            "player": np.int16,
            "seat": np.int16,
            "score": np.float64,
            "win": np.float64,
            "place": np.int16,
            "started": np.bool_,
            "turns": np.int32,
            "finished": np.bool_,
        }
        | dict.fromkeys(engine.counts, np.int32)
        | ({"luck": np.float64} if luck else {})
    )


def judge_of(spec: RunSpec) -> Any:
    """What measures a run's luck, for this thread."""
    from ..solvers.judges import judge_for

    start = spec.start and spec.start._position
    return judge_for(spec.rules, spec.players, start, spec.judge_weights)


class BaseRunner:
    """Plays a run's games. It belongs to the thread that made it."""

    def __init__(self, spec: RunSpec) -> None:
        self.spec = spec

    def _play_one(self, game: int, row: int, outcomes: Outcomes, logging: bool) -> Any:
        """Play a game into a row. Returns its log if `logging`, and the `Failure` if any."""
        raise NotImplementedError

    def _play_many(self, first: int, outcomes: Outcomes) -> None:
        """Play games among compiled agents into all rows, with no return to Python."""
        raise NotImplementedError

    def _add_luck(self, game: int, log: Array, judge: Any, luck: Array) -> None:
        """Add up each seat's luck in the game that was just played."""
        raise NotImplementedError

    def _begin_chunk(self, first: int, outcomes: Outcomes) -> None:
        """Do what is quicker for many games at once."""

    def _end_chunk(self, outcomes: Outcomes) -> None:
        """Write what is quicker to write for many games at once."""

    def play(
        self, first: int, count: int, record: int = 0, go_on: bool = False, luck: bool = False
    ) -> Chunk:
        """Play `count` games from number `first`, logging those numbered below `record`.

        A failing agent ends the chunk before its game, unless `go_on`.
        """
        spec = self.spec
        outcomes = Outcomes(
            np.zeros((count, spec.players), np.int64),
            np.zeros((count, spec.players, COUNTS + len(spec.engine.counts))),
            np.zeros((count, 2), np.int64),
        )
        self._begin_chunk(first, outcomes)
        logs, failures = {}, []
        judge = judge_of(spec) if luck else None
        luck_by_seat = np.zeros((count * luck, spec.players))
        singly = min(max(record - first, 0), count) if spec.compiled and not judge else count
        for row, game in enumerate(range(first, first + singly)):
            log, failure = self._play_one(game, row, outcomes, game < record or luck)
            if failure:
                failures.append(failure)
                if not go_on:
                    outcomes = outcomes.rows(slice(row))
                    break
            if judge:
                self._add_luck(game, log, judge, luck_by_seat[row])
            if game < record:
                logs[game] = log
        if singly < count:
            self._play_many(first + singly, outcomes.rows(slice(singly, None)))
        self._end_chunk(outcomes)
        columns = _columns(spec.engine, outcomes)
        if luck:
            seats = columns["seat"]
            columns["luck"] = np.take_along_axis(luck_by_seat[: len(seats)], seats, axis=1)
        return Chunk(columns, logs, failures)


class PythonSeats:
    """The agents in Python at one game, each with a fresh memory and random numbers of its own."""

    def __init__(self, spec: RunSpec, game: int, seating: Sequence[int]) -> None:
        self.spec = spec
        self.game = game
        self.seating = seating
        self.seated: dict[int, Any] = {}

    def choose(self, seat: int, view: View, moves: Sequence[Move]) -> int | Failure:
        """Where the seat's choice is among the moves, or how it spoiled the game."""
        try:
            if seat not in self.seated:
                rng = np.random.default_rng([self.spec.seed, self.game, seat])
                self.seated[seat] = _fresh(self.spec.seated[self.seating[seat]]), rng
            agent, rng = self.seated[seat]
            move = agent(view, list(moves), rng)
        except RulebookError:
            raise
        except (Exception, SystemExit) as error:
            problem = f"raised {type(error).__name__}: {error}"
            return self._failure(seat, problem, traceback.format_exc())
        index = locate(move, moves)
        try:
            return understand(move, moves, view) if index is None else index
        except (TypeError, ValueError) as error:
            return self._failure(seat, f"moved illegally: {error}")

    def _failure(self, seat: int, problem: str, trace: str = "") -> Failure:
        return Failure(self.game, self.spec.labels[self.seating[seat]], problem, trace)


def _fresh(agent: Any) -> Any:
    """A callable object as it was before any game; a function or a built-in as it is."""
    return agent if inspect.isfunction(agent) or isinstance(agent, Agent) else copy.deepcopy(agent)


def _columns(engine: Engine, outcomes: Outcomes) -> dict[str, Array]:
    """The games' rows by seat, as the result's columns by player."""
    seatings, tables, endings = outcomes
    seats = np.argsort(seatings, axis=1)
    by_player = np.arange(len(seats))[:, None], seats
    tables = tables[by_player]
    finished = np.broadcast_to(endings[:, 1:] == 1, seats.shape)
    standing = tables[:, :, STANDING]
    ahead = sum(standing[:, [other]] > standing for other in range(seats.shape[1]))
    best = np.equal(ahead, 0)
    columns = {
        "player": seatings[by_player],
        "seat": seats,
        "score": tables[:, :, SCORE],
        "win": finished * best / best.sum(axis=1, keepdims=True),
        "place": finished * (1 + ahead),
        "started": seats == endings[:, :1],
        "turns": tables[:, :, TURNS],
        "finished": finished,
    } | {name: tables[:, :, column] for column, name in enumerate(engine.counts, COUNTS)}
    return {name: columns[name].astype(kind) for name, kind in column_types(engine).items()}


def rebuild(spec: RunSpec, number: int, codes: Array) -> Any:
    """Game `number` of a run as a `Game`, from the codes of its moves."""
    if spec.start is None:
        game = object.__new__(spec.engine.game)
        game._begin(adapter_for(spec.rules, spec.players), spec.seed, number, "manual", None)
    else:
        game = spec.start.copy()
        game._seed = spec.seed
        game._number = number
    game._manual = False
    game._limit = len(game._steps) + spec.move_limit
    game._legal = None
    game._settle()
    book = spec.engine.kernels and codebook(spec.rules)
    for code in codes.tolist():
        game._apply(code, game.legal_moves()[code] if book is None else book[code])
        game._settle()
    return game
