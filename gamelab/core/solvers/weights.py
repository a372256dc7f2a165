"""What a training learned, and its file: a zip archive of a JSON header and 32-bit floats."""

from __future__ import annotations

import functools
import hashlib
import io
import json
import re
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from .. import checks
from ..files.paths import atomically, existing_file, free_path
from ..model.agents import Agent
from ..model.engine import Engine, Parameter
from ..model.rules import BaseRules, engine_of, plain, rule_names
from ..model.saved_games import check_envelope, contents_of, envelope, rules_in
from ..model.saved_rulebooks import require_code
from ..native.kernels import Array
from . import network


class Weights:
    """One flat array of numbers, with the rules, games and seed that it was learned from.

    Those of a rulebook have `notes` too, in the forms that JSON has.
    """

    def __init__(
        self, rules: BaseRules, numbers: Array, games: int, seed: int, notes: Any = None
    ) -> None:
        self.rules = rules
        self.numbers = numbers
        self.games = games
        self.seed = seed
        self.notes = notes
        described = plain(rules) if notes is None else [notes, games, seed]
        content = json.dumps(described).encode() + numbers.astype("<f4").tobytes()
        self.digest = hashlib.sha256(content).hexdigest()[:12]

    def noting(self, **notes: Any) -> Weights:
        """The same with some notes changed."""
        return Weights(self.rules, self.numbers, self.games, self.seed, self.notes | notes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Weights) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return f"<{self.digest}>"

    def caveat(self, rules: BaseRules) -> str | None:
        """What to warn of when they play under `rules`; None if they were learned for those."""
        if self.notes is not None:
            advice = "gamelab.train(rules) gives a stronger agent"
            same = repr(self.rules) == repr(rules) or self.rules == rules
            return None if same else f"was trained for {self.rules}; {advice}"
        other = [n for n in rule_names(rules) if getattr(self.rules, n) != getattr(rules, n)]
        if not other:
            return None
        trained = ", ".join(f"{name}={getattr(self.rules, name)!r}" for name in other)
        advice = f"{engine_of(rules).name}.train(rules) gives a stronger agent"
        return f"was trained for {trained}; {advice}"


def weights_parameter(kind: type[BaseRules]) -> Parameter:
    """An agent's `weights`: None, or those of an agent that was trained for this game.

    A saved run holds only their digest. That is refused here, so a loaded run asks for the agent
    and never replays with other weights in its place.
    """
    return Parameter(None, functools.partial(_checked_weights, kind))


def _checked_weights(kind: type[BaseRules], name: str, value: Any) -> Weights | None:
    weights = value.parameters.get("weights", value) if isinstance(value, Agent) else value
    if weights is None or (isinstance(weights, Weights) and isinstance(weights.rules, kind)):
        return weights
    game = engine_of(kind).name
    raise TypeError(
        f"{name} must be an agent from {game}.train or {game}.load_agent, not {checks.brief(value)}"
    )


FORMAT = "gamelab {game} weights"
LEARNED = "gamelab learned weights"
"""The format of any rulebook's."""
VERSION = 1
HEADER = "header.json"
NUMBERS = "weights.f32"
MAX_BYTES = 20_000_000
MAX_TRAINING_GAMES = 1_000_000_000


def archived(weights: Weights) -> bytes:
    """The bytes of their file, which are the same for the same weights."""
    header = {
        "format": FORMAT.format(game=engine_of(weights.rules).name),
        "version": VERSION,
        "rules": plain(weights.rules),
        "games": weights.games,
        "seed": weights.seed,
        "digest": weights.digest,
    }
    if weights.notes is not None:
        header |= envelope(LEARNED, weights.rules) | {"notes": weights.notes}
    members = {
        HEADER: json.dumps(header).encode(),
        NUMBERS: weights.numbers.astype("<f4").tobytes(),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def write_weights(weights: Weights, path: Any, overwrite: bool) -> Path:
    """Save weights."""
    path = free_path(path, overwrite)
    with atomically(path) as draft:
        draft.write_bytes(archived(weights))
    return path


def read_weights(path: Any, engine: Engine, weight_count: Callable[[Any], int]) -> Weights:
    """A game's weights in a file, checked against their rules and their digest."""
    path = existing_file(path)
    with path.open("rb") as file:
        header, content = _members(file, path.name)
    _check_format(header, engine, path.name)
    with contents_of(path.name):
        rules = engine.rules(**header["rules"])
        return _checked(rules, header, content, weight_count(rules))


def read_learned(file: BinaryIO, name: str, rules: Any, as_given: bool = False) -> Weights:
    """A rulebook's weights. `rules` is the user's rulebook or its class, as no file holds code.

    With `as_given` they are taken to be for these very rules, whatever they were trained for.
    """
    header, content = _members(file, name)
    _check_format(header, None, name)
    with contents_of(name):
        require_code(rules := rules if as_given else rules_in(header, rules))
        notes = header["notes"]
        players = engine_of(rules).checked_players(notes["players"])
        checks.whole("width", notes["width"], 1, 10**6)
        rows = len(checks.items("names", notes["names"], 1, 10**6))
        return _checked(rules, header, content, network.weight_count(rows, players))


def _checked(rules: BaseRules, header: dict[str, Any], content: bytes, count: int) -> Weights:
    numbers = np.frombuffer(content, "<f4").astype(np.float32)
    fewest = 0 if "notes" in header else 1  # a learner may be interrupted in its first game
    games = checks.whole("games", header["games"], fewest, MAX_TRAINING_GAMES)
    seed = checks.whole("seed", header["seed"], 0, checks.MAX_SEED)
    weights = Weights(rules, numbers, games, seed, header.get("notes"))
    fits = len(numbers) == count and np.isfinite(numbers).all()
    if not fits or weights.digest != header["digest"]:
        raise ValueError("its weights are not those that its header describes")
    return weights


def _members(file: BinaryIO, name: str) -> tuple[Any, bytes]:
    """A weights file's header and the bytes of its numbers; None and none for another file."""
    ours = HEADER.encode() in file.read(100)
    try:
        with zipfile.ZipFile(file) as archive:
            header = json.loads(archive.open(HEADER).read(MAX_BYTES))
            return header, archive.open(NUMBERS).read(MAX_BYTES)
    except MemoryError:
        raise
    except Exception:  # zipfile has many kinds of error for a broken archive
        if ours:
            raise ValueError(f"{name} is truncated or damaged") from None
        return None, b""


def _check_format(header: Any, engine: Engine | None, name: str) -> None:
    """Refuse what another program wrote, another game, or a later gamelab."""
    stated = str(header.get("format")) if isinstance(header, dict) else ""
    if stated != (FORMAT.format(game=engine.name) if engine else LEARNED):
        if not (other := re.fullmatch(FORMAT.format(game=r"(\w{1,40})"), stated)) and not engine:
            raise ValueError(f"{name} was not saved by gamelab")
        opener = other and ("gamelab.load" if stated == LEARNED else f"{other[1]}.load_agent")
        advice = f": open it with {opener}" if opener else ""
        whose = engine.title if engine else "a rulebook's"
        raise ValueError(f"{name} is not a file of {whose} weights{advice}")
    check_envelope(header, stated, VERSION, name)
