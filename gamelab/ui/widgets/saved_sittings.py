"""A game at a table as a file: a saved game, with one more field for who played it and how."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path
from typing import NamedTuple

from gamelab.core import checks
from gamelab.core.files.text import located, read_text
from gamelab.core.model.game import Game
from gamelab.core.model.rules import BaseRules, engine_of, plain
from gamelab.core.model.saved_games import contents_of, game_in_json, game_json
from gamelab.core.model.transcripts.reading import read_game

from .sitting import Sitting


class Saved(NamedTuple):
    """A game, and what its file says of the `Sitting`; one that no table wrote says nothing."""

    game: Game
    seats: tuple[tuple[int, str], ...] = ()
    """Each seat's place and label."""
    real_dice: bool | None = None
    furthest: int = 0
    opening: int = 0
    marks: tuple[int, ...] = ()


def saved_text(sitting: Sitting) -> str:
    """JSON that `gamelab.load` reads as a game, and `saved_in` with its players."""
    table = {
        "places": [seat.place for seat in sitting.seats],
        "players": [seat.label for seat in sitting.seats],
        "furthest": sitting.furthest,
        "opening": sitting.opening,
        "marks": sitting.marks,
    }
    return game_json(sitting.game, dice="manual" if sitting.real_dice else "random", table=table)


def saved_in(text: str, name: str, rules: BaseRules) -> Saved:
    """What a saved game holds, for a table that now plays by `rules`."""
    game = _fitting(game_in_json(text, name, _code_for(text, rules)), name, rules)
    if (table := json.loads(text).get("table")) is None:
        return Saved(game)
    players, steps = game.players, len(game.history)
    with contents_of(name):
        last = game.engine.players[-1] - 1
        places = checks.wholes("places", table["places"], 0, last, fewest=players, most=players)
        if list(places) != sorted(set(places)):
            raise ValueError(f"places must rise, unlike {places}")
        labels = map(str, checks.items("players", table["players"], players, players))
        return Saved(
            game,
            tuple(zip(places, labels, strict=True)),
            game._manual,
            checks.whole("furthest", table["furthest"], 0, game._limit),
            checks.whole("opening", table["opening"], 0, steps),
            checks.wholes("marks", table["marks"], 0, steps, fewest=0, most=steps),
        )


def _code_for(text: str, rules: BaseRules) -> BaseRules | type[BaseRules] | None:
    """The rulebook to open a file with. Only the rules themselves bring back a rule like 1/3."""
    if engine_of(rules).kernels:
        return None
    return rules if f'"rules": {json.dumps(plain(rules))},' in text else type(rules)


def _fitting(game: Game, name: str, rules: BaseRules) -> Game:
    own = engine_of(rules)
    if game.engine is not own:
        raise ValueError(f"{name} holds a game of {game.engine.title}, not of {own.title}")
    return game


def uploaded(name: str, content: bytes, rules: BaseRules, most_bytes: int) -> Saved:
    """What is in a file that a player has chosen: a saved game or a transcript."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "it")
        path.write_bytes(content)
        with located(name):
            text = read_text(path, most_bytes).strip()
    if text.startswith("{"):
        return saved_in(text, name, rules)
    with located(name):
        if not text:
            raise ValueError("it is empty")
        # The line ends keep one line from being taken for a file's name.
        return Saved(read_game(f"{text}\n\n", type(rules)))
