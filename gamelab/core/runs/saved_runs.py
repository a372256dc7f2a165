"""A run as a Parquet file: its rows, with a JSON description in the file's metadata.

A recorded game is a list of numbers, and its dice are drawn again from the seed. In a compiled game
a number points into the file's one list of moves, which does not depend on how a release encodes
them. Under a rulebook it is the move's place among the legal ones.
"""

from __future__ import annotations

import base64
import dataclasses
import errno
import io
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import checks
from ..files.paths import atomically, free_path
from ..model.agents import Agent, built_in
from ..model.moves import codebook
from ..model.rulebook import Rulebook
from ..model.rules import engine_of, plain
from ..model.saved_games import (
    check_envelope,
    contents_of,
    describe_game,
    envelope,
    move_fields,
    restore_game,
    rules_in,
    take_step,
)
from ..model.saved_rulebooks import as_saved, has_code
from ..native.kernels import Array
from ..native.loop import MAX_ENTRANTS
from ..solvers.weights import archived, read_learned
from .runner import Failure, column_types, rebuild
from .spec import RunSpec, make_spec


class SavedRecord(NamedTuple):
    """A recorded game from a file: its JSON, and the file's list of moves."""

    text: str
    moves: list[dict[str, Any]]

    @property
    def is_list(self) -> bool:
        """Whether it has only the numbers of its moves, and not the game in full."""
        return self.text.lstrip().startswith("[")


def as_lists(
    spec: RunSpec, recorded: Mapping[int, Array | SavedRecord]
) -> tuple[dict[int, str], list[dict[str, Any]]]:
    """Each game's JSON, and the list of moves that they point into."""
    saved = {game: kept for game, kept in recorded.items() if isinstance(kept, SavedRecord)}
    played: dict[int, Any] = {game: kept for game, kept in recorded.items() if game not in saved}
    moves = next(iter(saved.values())).moves if saved else []
    texts = {game: kept.text for game, kept in saved.items()}
    if not played:
        return texts, moves
    numbers, codes = pd.factorize(np.concatenate(list(played.values())))
    meanings = codes.tolist()
    if spec.engine.kernels:
        book = codebook(spec.rules)
        places = {json.dumps(move): place for place, move in enumerate(moves)}
        described = [json.dumps(move_fields(book[code])) for code in meanings]
        meanings = [places.setdefault(move, len(places)) for move in described]
        moves = list(map(json.loads, places))
    lists = _json_lists(meanings, numbers, list(map(len, played.values())))
    return texts | dict(zip(played, lists, strict=True)), moves


def _json_lists(values: list[int], picks: Array, lengths: list[int]) -> list[str]:
    """`values[picks]`, cut into lists of these lengths. Arrow joins millions at once."""
    import pyarrow.compute

    words = pyarrow.array(list(map(str, values)), pyarrow.string()).take(picks)
    lists = pyarrow.LargeListArray.from_arrays(np.cumsum([0, *lengths]), words)
    return [f"[{text}]" for text in pyarrow.compute.binary_join(lists, ",").to_pylist()]


def recorded_game(spec: RunSpec, number: int, kept: Array | SavedRecord) -> Any:
    """Game `number` of a run. Every move that comes from a file is checked against the rules."""
    if not isinstance(kept, SavedRecord):
        return rebuild(spec, number, kept)
    described = json.loads(kept.text)
    if not kept.is_list:
        return restore_game(spec.rules, described)
    game = rebuild(spec, number, np.zeros(0, np.int64))
    for entry in described:
        if spec.engine.kernels:
            take_step(game, kept.moves[checks.whole("a move", entry, 0, len(kept.moves) - 1)])
        else:
            legal = game.legal_moves()
            game.play(legal[checks.whole("a move", entry, 0, len(legal) - 1)])
    return game


RUN_FORMAT = "gamelab run"
VERSION = 3
"""1 has recorded games in full, 2 as lists of moves, and 3 counts turns as each game does."""
METADATA_KEY = b"gamelab"
HISTORY = "history"
"""The column that holds a recorded game's JSON, in its first row."""
OUT_OF_MEMORY = re.compile(r"alloc|memory|launch worker thread", re.IGNORECASE)
"""How Arrow and its codecs say so, in errors of any type."""


def describe_spec(spec: RunSpec) -> dict[str, Any]:
    """All that decides a run's games, except a user's code."""
    agents = [
        {"label": label}
        | (
            {"built_in": agent.name, "parameters": plain(agent.parameters)}
            if isinstance(agent, Agent)
            else {}
        )
        for agent, label in zip(spec.seated, spec.labels, strict=True)
    ]
    return envelope(RUN_FORMAT, spec.rules) | {
        "agents": agents,
        "seed": spec.seed,
        "shuffle_seats": spec.shuffle_seats,
        "move_limit": spec.move_limit,
        "start": None if spec.start is None else describe_game(spec.start),
        "schedule": plain(spec.schedule),
    }


def _learned_weights(spec: RunSpec) -> dict[str, str]:
    """The files of the rulebook's learners that are seated, in Base64, by their digests."""
    found = [agent.parameters.get("weights") for agent in spec.seated if isinstance(agent, Agent)]
    learned = {weights for weights in found if weights and weights.notes}
    return {repr(weights): base64.b64encode(archived(weights)).decode() for weights in learned}


def _saved_agent(rules: Any, described: dict[str, Any], files: dict[str, str]) -> Agent | None:
    """A built-in agent again, unless it had a parameter that text cannot bring back."""
    try:
        parameters = dict(described["parameters"])
        if file := files.get(parameters.get("weights", "")):
            content = io.BytesIO(base64.b64decode(file))
            parameters["weights"] = read_learned(content, "weights", rules, as_given=True)
        return built_in(engine_of(rules), described["built_in"], parameters)
    except (KeyError, TypeError, ValueError, OSError):
        return None


def _spec_in(described: dict[str, Any], given: Any) -> RunSpec:
    rules = rules_in(described, given)
    begun = described["start"] is not None and has_code(rules)
    start = restore_game(rules, described["start"]) if begun else None
    settings = described["seed"], described["shuffle_seats"], described["move_limit"], start
    entrants = seats = len(checks.items("agents", described["agents"], 1, MAX_ENTRANTS))
    files = checks.instance("weights", described.get("weights", {}), dict)
    schedule = described["schedule"]
    if schedule is not None:
        seats = len(schedule[0])
        for row in schedule:
            checks.wholes("a seating", row, 0, entrants - 1, fewest=seats, most=seats)
    return dataclasses.replace(
        make_spec(rules, ["random"] * seats, *settings),
        schedule=None if schedule is None else np.array(schedule, np.int64),
        agents=tuple(_saved_agent(rules, agent, files) for agent in described["agents"]),
        labels=tuple(str(agent["label"]) for agent in described["agents"]),
        keyed_turns=described["version"] < 3 and isinstance(rules, Rulebook),
    )


def write_run(run: Any, path: Any, overwrite: bool, resume: dict[str, Any] | None = None) -> Path:
    """Save a run. `resume` is what a checkpoint holds besides."""
    import pyarrow.parquet

    path = free_path(path, overwrite)
    spec, recorded = run._spec, run._recorded
    described = describe_spec(spec) | {"weights": _learned_weights(spec)} | as_saved(spec.rules)
    described |= {
        "version": 2 if spec.keyed_turns else VERSION,
        "gamelab": run.version,
        "failures": [[failure.game, failure.agent, failure.problem] for failure in run._failures],
        "resume": resume,
    }
    table = pyarrow.Table.from_pandas(run.games, preserve_index=False)
    if recorded:
        texts, described["moves"] = as_lists(spec, recorded)
        table = table.append_column(HISTORY, _history_column(run.games["game"], texts))
    metadata = table.schema.metadata | {METADATA_KEY: json.dumps(described).encode()}
    with atomically(path) as draft, draft.open("wb") as file:
        table = table.replace_schema_metadata(metadata)
        pyarrow.parquet.write_table(table, file, compression="zstd", write_page_checksum=True)
    return path


def _history_column(game: pd.Series, texts: Mapping[int, str]) -> Any:
    """Each recorded game's text in its first row. Only the rows up to the last such are made."""
    import pyarrow

    first_rows = game.reset_index(drop=True)[game.to_numpy() <= max(texts)].drop_duplicates()
    head: list[str | None] = [None] * (first_rows.index[-1] + 1 if len(first_rows) else 0)
    for row, number in first_rows.items():
        head[row] = texts.get(number)
    text = pyarrow.large_string()
    tail = pyarrow.nulls(len(game) - len(head), text)
    return pyarrow.chunked_array([pyarrow.array(head, text), tail])


def _read_parquet(path: Path) -> tuple[pd.DataFrame | None, Any]:
    """A file's rows and its description; None for both if gamelab did not write it."""
    import pyarrow.parquet

    try:
        with path.open("rb") as file:
            parquet = pyarrow.parquet.ParquetFile(file, page_checksum_verification=True)
            metadata = parquet.schema_arrow.metadata or {}
            if METADATA_KEY not in metadata:
                return None, None
            table = parquet.read()
        with contents_of(path.name):
            return table.to_pandas(), json.loads(metadata[METADATA_KEY])
    except (pyarrow.ArrowException, OSError, MemoryError, UnicodeError) as error:
        if isinstance(error, MemoryError) or OUT_OF_MEMORY.search(str(error)):
            raise MemoryError(
                f"there is not enough free memory to open {path.name}; keep the file, and close "
                "other programs or read some of its columns with pandas.read_parquet"
            ) from error
        if getattr(error, "errno", None) not in (None, errno.EINVAL):  # the system's, not Arrow's
            raise
        raise ValueError(f"{path.name} is truncated or damaged: it is not whole Parquet") from None


def read_run(path: Path, rules: Any = None) -> tuple[Any, ...]:
    """The arguments of a saved `Run`, and then its `resume`."""
    games: Any
    games, described = _read_parquet(path)
    check_envelope(described, RUN_FORMAT, VERSION, path.name)
    with contents_of(path.name):
        spec = _spec_in(described, rules)
        for name in ("game", "agent", *column_types(spec.engine)):
            if games[name].isna().any():
                raise ValueError(f"the column {name} has gaps")
        recorded = {}
        if HISTORY in games:
            histories = games.pop(HISTORY).dropna()
            numbers = np.asarray(games["game"][histories.index]).tolist()
            moves = checks.instance("moves", described.get("moves", []), list)
            records = [SavedRecord(checks.instance(HISTORY, t, str), moves) for t in histories]
            recorded = dict(zip(numbers, records, strict=True))
        failures = [
            Failure(checks.whole("a failed game", game, 0, checks.MAX_SEED), str(agent), str(why))
            for game, agent, why in described["failures"]
        ]
        return spec, games, recorded, failures, str(described["gamelab"]), described["resume"]
