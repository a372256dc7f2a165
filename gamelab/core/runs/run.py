"""The result of a simulation, and opening whatever gamelab has saved."""

from __future__ import annotations

import dataclasses
import os
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..errors import TuningWarning
from ..files.paths import check_ending, checked_path, existing_file, own_version
from ..files.text import read_text
from ..model.agents import is_best
from ..model.game import view_before
from ..model.moves import MoveTable
from ..model.rules import BaseRules
from ..model.saved_games import contents_of, game_in_json
from ..model.saved_rulebooks import require_code
from ..native.kernels import Array
from ..progress import progress
from ..solvers.training import LearnedAgent
from ..solvers.weights import read_learned
from .runner import BaseRunner, Chunk, Failure, column_types, rebuild
from .saved_runs import SavedRecord, read_run, recorded_game, write_run
from .spec import RunSpec, named_agents
from .summary import summarise


def runner_for(spec: RunSpec) -> BaseRunner:
    """What plays a run's games in this thread. Only that one is imported, for a quick start."""
    if spec.engine.kernels:
        from .compiled_runner import CompiledRunner

        return CompiledRunner(spec)
    from .rulebook_runner import RulebookRunner

    return RulebookRunner(spec)


STEP_COLUMNS = ["game", "step", "seat", "player", "move", "dice"]
MAX_LISTED = 20_000
"""The most games in `Run.moves`, which holds every step of them in memory."""


class Run:
    """The games of `gamelab.simulate` or `gamelab.tournament`.

    `games` has a row per game and player: `game`, `player`, `agent`, `seat`, `score`, `win` (split
    when shared), `place`, `started`, `turns`, `finished` and the game's own counts. An unfinished
    game has `win` and `place` 0.
    """

    def __init__(
        self,
        plan: RunSpec,
        games: pd.DataFrame,
        recorded: Mapping[int, Array | SavedRecord],
        failures: Sequence[Failure],
        version: str | None = None,
    ) -> None:
        self.games = games
        self.version = version or own_version()
        self._spec = plan
        self._recorded = dict(recorded)  # the codes of a game's moves, or its record in a file
        self._failures = list(failures)

    @property
    def rules(self) -> Any:
        """The rules that were played."""
        return self._spec.rules

    @property
    def agents(self) -> tuple[str, ...]:
        """Each player's name."""
        return self._spec.labels

    @property
    def seed(self) -> int:
        """The seed, drawn if none was given."""
        return self._spec.seed

    @property
    def failures(self) -> pd.DataFrame:
        """The games that an agent spoiled: `game`, `agent` and `problem`."""
        rows = [(failure.game, failure.agent, failure.problem) for failure in self._failures]
        return pd.DataFrame(rows, columns=["game", "agent", "problem"])

    def __len__(self) -> int:
        return len(self.games) // self._spec.players

    def __repr__(self) -> str:
        players = ", ".join(self.agents)
        return f"<{len(self):,} games of {self._spec.engine.title}: {players}; seed {self.seed}>"

    def summary(self, by: str | Sequence[str] | None = None) -> pd.DataFrame:
        """Win shares and mean scores with 95% intervals, per player or per value of `by`.

        An unfinished game counts as no one's win, and its scores are left out.
        """
        table = summarise(self.games, self._spec.aim, by)
        table.attrs = settings_of(self)
        return table

    def replay(self, game: int, agents: Any = None) -> Any:
        """Game number `game` as a `Game`, at its end.

        One that was not recorded is played again and checked against its rows. A loaded run has
        only its built-in agents; pass all its `agents` again if it had others.
        """
        require_code(self.rules)
        game = checks.whole("game", game, 0, checks.MAX_SEED)
        rows = self.games[self.games["game"] == game]
        if len(rows) != self._spec.players:
            raise ValueError(f"game must be one of this run's {len(self):,}, from 0, not {game}")
        kept = self._recorded.get(game)
        if kept is None:
            kept = self._play_again(game, rows.sort_values("player"), agents)
        if not isinstance(kept, SavedRecord):
            return rebuild(self._spec, game, kept)
        doubt = "" if self._spec.engine.kernels else f"{type(self.rules).__name__} has changed, or "
        with contents_of(f"{doubt}the record of game {game}"):
            restored = recorded_game(self._spec, game, kept)
            scores = tuple(rows.sort_values("seat")["score"])
            if kept.is_list and restored.scores != scores:  # a list holds no dice of its own
                raise ValueError(f"it ends with {restored.scores}, not {scores}")
        return restored

    def moves(
        self,
        columns: Callable[[Any], Mapping[str, Any] | None] | None = None,
        games: int | None = None,
        agents: Any = None,
    ) -> pd.DataFrame:
        """A row per roll and move: `game`, `step`, `seat`, `player`, and the `move` or the `dice`.

        `columns(view)` gives a dict of further columns, or None, from that seat's view before it.
        A roll for the whole table has no seat and no player, and its view is a spectator's. `games`
        takes only the first so many, and `agents` is as for `replay`.

        >>> from gamelab import mensch, simulate
        >>> run = simulate(mensch.Rules(), ["random"] * 2, games=3, seed=1)
        >>> list(run.moves(lambda view: {"die": view.die}))
        ['game', 'step', 'seat', 'player', 'move', 'dice', 'die']
        """
        if columns is not None and not callable(columns):
            raise TypeError(f"columns must be a function of a view, not {checks.brief(columns)}")
        most = min(len(self), MAX_LISTED)
        games = checks.whole("games", len(self) if games is None else games, 0, most)
        skipped = len(self._spec.start.history) if self._spec.start else 0
        seats = self.games.head(games * self._spec.players)
        rows = []
        with progress(games, "games") as advance:
            for number, seated in seats.groupby("game"):
                player = dict(zip(seated["seat"], seated["player"], strict=True))
                game = self.replay(number, agents)
                for index, step in enumerate(game.history[skipped:], skipped):
                    row = number, index, step.seat, player.get(step.seat), step.move, step.dice
                    own = _checked(columns(view_before(game, index))) if columns else {}
                    rows.append({**dict(zip(STEP_COLUMNS, row, strict=True)), **own})
                advance(1)
        table = MoveTable(rows or None, columns=None if rows else STEP_COLUMNS)
        table = table.astype({"seat": "Int64", "player": "Int64"})
        table.attrs = settings_of(self) | {"games": games}
        return table

    def _play_again(self, game: int, rows: pd.DataFrame, agents: Any) -> Array:
        spec = self._spec
        if agents is not None:
            given, _ = named_agents(spec.engine, agents, len(spec.agents), len(spec.agents))
            agents = [  # "best" is the agent that it was, whatever it would be today
                saved if saved and is_best(new) else new
                for saved, new in zip(spec.agents, given, strict=True)
            ]
            spec = dataclasses.replace(spec, agents=tuple(agents))
        for agent, label in zip(spec.agents, spec.labels, strict=True):
            if agent is None:
                raise ValueError(
                    f"game {game} was not recorded, and its agent {label!r} is missing: "
                    f"pass the run's agents, as in replay({game}, agents=[...])"
                )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", TuningWarning)  # no one is choosing the agent now
            again = runner_for(spec).play(game, 1, record=game + 1, go_on=True)
        if difference := again.difference(rows):
            raise ValueError(
                f"game {game} cannot be replayed: an agent plays differently now, so that "
                f"{difference}"
            )
        return again.logs[game]

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Write the run as Parquet, which `gamelab.load` and plain pandas both read."""
        check_ending(checked_path(path), "run")
        return write_run(self, path, overwrite)


def _checked(own: Mapping[str, Any] | None) -> Mapping[str, Any]:
    """The columns that a user's function adds to a row of `Run.moves`."""
    checks.instance("what columns returns", own, Mapping | None, "a dict of columns, or None")
    if taken := (own or {}).keys() & STEP_COLUMNS:
        raise ValueError(f"columns must not return {min(taken)!r}, which the table already has")
    return own or {}


def settings_of(run: Run) -> dict[str, Any]:
    """What an exported figure records about the run behind it."""
    return {"rules": repr(run.rules), "games": len(run), "seed": run.seed}


def open_run(path: Path, rules: Any = None) -> tuple[Run, dict[str, Any] | None]:
    """A saved run, and what a checkpoint holds besides."""
    *parts, resume = read_run(path, rules)
    return Run(*parts), resume


class RowCollector:
    """Collects a run's games in place, so that memory holds the result only once."""

    def __init__(self, spec: RunSpec, games: int) -> None:
        self.spec = spec
        self.done = 0
        shape = games, spec.players
        self.columns = {
            n: np.empty(shape, kind) for n, kind in column_types(spec.engine, spec.luck).items()
        }
        self.recorded: dict[int, Any] = {}
        self.failures: list[Failure] = []

    def add(self, chunk: Chunk) -> None:
        """Take the next games."""
        for name, column in self.columns.items():
            column[self.done : self.done + len(chunk)] = chunk.columns[name]
        self.recorded |= chunk.logs
        self.failures += chunk.failures
        self.done += len(chunk)

    def add_run(self, run: Run) -> None:
        """Begin with as many of an earlier run's games as there is room for."""
        count, players = min(len(run), len(self.columns["seat"])), self.spec.players
        columns = {n: run.games[n].to_numpy().reshape(-1, players)[:count] for n in self.columns}
        logs: Any = {game: kept for game, kept in run._recorded.items() if game < count}
        self.add(Chunk(columns, logs, [f for f in run._failures if f.game < count]))

    def run(self) -> Run:
        """The games so far."""
        spec, done = self.spec, self.done
        names = list(dict.fromkeys(spec.labels))
        codes = np.array([names.index(label) for label in spec.labels], np.int8)
        columns = {name: column[:done].reshape(-1) for name, column in self.columns.items()}
        table = {
            "game": np.repeat(np.arange(done, dtype=np.int32), spec.players),
            "player": columns["player"],
            "agent": pd.Categorical.from_codes(codes[columns["player"]], names),
        } | columns
        return Run(spec, pd.DataFrame(table, copy=False), self.recorded, self.failures)


def replays(run: Run, games: int | None = None) -> Iterator[Any]:
    """The first so many games of a run, by default all, each at its end. It shows progress."""
    games = len(run) if games is None else games
    with progress(games, "games") as advance:
        for number in range(games):
            yield run.replay(number)
            advance(1)


PARQUET, ZIP = b"PAR1", b"PK\x03\x04"


def load(path: str | os.PathLike[str], rules: Any = None) -> Any:
    """The `Run`, the `Game` or a rulebook's trained agent in a saved file of any name.

    A file holds no code, so to replay the games of your own rulebook, pass its class as `rules`.
    """
    if rules is not None and not (isinstance(rules, type) and issubclass(rules, BaseRules)):
        checks.instance("rules", rules, BaseRules, "a Rulebook or its class")
    path = existing_file(path)
    with path.open("rb") as file:
        opening = file.read(len(PARQUET))
    if not opening:
        raise ValueError(f"{path.name} is truncated: it is empty")
    if PARQUET.startswith(opening):
        return open_run(path, rules)[0]
    if opening == ZIP:
        with path.open("rb") as file:
            return LearnedAgent._of(read_learned(file, path.name, rules))
    try:
        text = read_text(path, most_bytes=200_000_000)
    except ValueError:
        raise ValueError(f"{path.name} was not saved by gamelab") from None
    return game_in_json(text.strip(), path.name, rules)
