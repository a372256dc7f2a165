"""A game as JSON, and the envelope that every saved file has."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import checks
from ..errors import RulebookError
from ..files.paths import atomically, check_ending, checked_path, free_path, own_version
from .engine import engine_named
from .rules import BaseRules, engine_of, plain
from .saved_rulebooks import (
    OtherRulesError,
    inexact_rules,
    require_code,
    saved_rulebook,
    state_in,
    state_text,
)
from .secrets import spoiler

if TYPE_CHECKING:
    from .game import Game

GAME_FORMAT = "gamelab game"
MAX_MOVE_LIMIT = 1_000_000


def envelope(kind: str, rules: BaseRules) -> dict[str, Any]:
    """The fields that say what a file is, and which game it is of."""
    return {
        "format": kind,
        "version": 1,
        "gamelab": own_version(),
        "game": engine_of(rules).name,
        "rules": plain(rules),
    } | ({} if engine_of(rules).kernels else {"rulebook": True, "inexact": inexact_rules(rules)})


def check_envelope(document: Any, kind: str, newest: int, name: str) -> None:
    """Refuse what another program wrote, or a gamelab with a later version than `newest`."""
    if not isinstance(document, dict) or document.get("format") != kind:
        raise ValueError(f"{name} was not saved by gamelab")
    version = document.get("version")
    if isinstance(version, int) and version > newest:
        raise ValueError(
            f"{name} was saved by a newer gamelab, in format {version}; "
            f"this one reads up to format {newest}, so upgrade it"
        )
    with contents_of(name):
        checks.whole("version", version, 1, newest)


@contextlib.contextmanager
def contents_of(name: str) -> Iterator[None]:
    """Turn whatever goes wrong with a file's contents into one message that names the file."""
    try:
        yield
    except OtherRulesError as error:
        raise OtherRulesError(f"{name}: {error}") from None
    except RulebookError:
        raise
    except KeyError as error:
        raise ValueError(f"{name} is damaged: it lacks {error}") from None
    except RecursionError:
        raise ValueError(f"{name} is damaged: its contents are nested too deeply") from None
    except (TypeError, ValueError, AttributeError, IndexError, OverflowError) as error:
        raise ValueError(f"{name} is damaged: {error}") from None


def rules_in(document: dict[str, Any], given: Any = None) -> Any:
    """The rules in an envelope. `given` is the user's rulebook, since no file holds its code."""
    if document.get("rulebook"):
        return saved_rulebook(document, given)
    rules = engine_named(document["game"]).rules(**document["rules"])
    if given is not None and given not in (rules, type(rules)):
        raise OtherRulesError(f"it was played under {rules}, not under {checks.brief(given)}")
    return rules


def move_fields(move: Any) -> dict[str, Any]:
    """A move as a file holds it."""
    fields = move._asdict() if hasattr(move, "_asdict") else move
    return {"move": type(move).__name__, "fields": plain(fields)}


def _beginning(game: Game) -> dict[str, Any]:
    if game._origin is not None:
        return game._origin
    if game.engine.kernels:
        raise ValueError("a game from view.sample() has no known beginning, so cannot be saved")
    state = game._positions[0].state
    return {"state": state_text(game.rules, game.players, state), "players": game.players}


def describe_game(game: Game) -> dict[str, Any]:
    """Where a game began and all that has happened since."""
    steps = [
        {"seat": step.seat}
        | (move_fields(step.move) if step.dice is None else {"dice": plain(step.dice)})
        for step in game.history
    ]
    for index, seen in game._unknown.items():
        steps[index] |= {"unknown": True, "seen": plain(seen)}
    return {
        "start": _beginning(game),
        "seed": game.seed,
        "number": game._number,
        "dice": "manual" if game._manual else "random",
        "move_limit": game._limit,
        **({"names": list(game._names)} if game._names else {}),
        "steps": steps,
    }


def _begun_at(start: dict[str, Any], rules: BaseRules, seed: int) -> Any:
    kind = engine_of(rules).game
    options = {"rules": rules, "seed": seed, "dice": "manual"}
    if "state" in start:
        players = engine_of(rules).checked_players(start["players"])
        state = state_in(rules, players, start["state"])
        return kind.from_position(state, players=players, **options)
    if "position" not in start:
        return kind(rules, start["players"], seed, "manual", start["first"])
    return kind._from_saved(**start["position"], **options)


def restore_game(rules: BaseRules, described: dict[str, Any]) -> Any:
    """Play a described game again, checking every step against the rules."""
    require_code(rules)
    seed = checks.whole("seed", described["seed"], 0, checks.MAX_SEED)
    game = _begun_at(described["start"], rules, seed)
    if "names" in described:
        game.names = described["names"]
    game._number = checks.whole("number", described["number"], 0, checks.MAX_SEED)
    game._limit = checks.whole("move_limit", described["move_limit"], 1, 100 * MAX_MOVE_LIMIT)
    for number, step in enumerate(checks.instance("steps", described["steps"], list), start=1):
        try:
            take_step(game, step)
        except RulebookError:
            raise
        except (TypeError, ValueError) as error:
            raise ValueError(f"step {number}: {error}") from None
    game._manual = checks.choice("dice", described["dice"], ("random", "manual")) == "manual"
    game._settle()
    return game


def take_step(game: Game, step: dict[str, Any]) -> None:
    """Make a saved roll or move."""
    if "dice" in step:
        game.roll(checks.instance("dice", step["dice"], list))
        if step.get("unknown"):
            seen = checks.wholes("seen", step["seen"], 1, 1000, fewest=0, most=len(step["dice"]))
            game._unknown = game._unknown | {len(game._steps) - 1: seen}
        return
    wanted = {"move": step["move"], "fields": step["fields"]}
    for move in game.legal_moves():
        if move_fields(move) == wanted:
            game.play(move)
            return
    raise ValueError(f"{step['move']} {checks.brief(step['fields'])} is not a legal move")


def game_json(game: Game, **more: Any) -> str:
    """A saved game's text, a step to a line. `more` adds fields, or replaces them."""
    warning = {"warning": said} if (said := spoiler(game, with_seed=True)) else {}
    document = envelope(GAME_FORMAT, game.rules) | warning | describe_game(game) | more
    steps = ",\n".join(f"  {json.dumps(step)}" for step in document.pop("steps"))
    fields = "".join(f' "{key}": {json.dumps(value)},\n' for key, value in document.items())
    return f'{{\n{fields} "steps": [\n{steps}\n ]\n}}\n'


def write_game(game: Game, path: Any, overwrite: bool) -> Path:
    """Save a game."""
    check_ending(checked_path(path), "game")
    path = free_path(path, overwrite)
    text = game_json(game)
    with atomically(path) as draft:
        draft.write_text(text, encoding="utf-8")
    return path


def game_in_json(text: str, name: str, rules: Any = None) -> Any:
    """The game in a saved file's text."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        if GAME_FORMAT in text[:200] or (text.startswith("{") and len(text) < 30):
            raise ValueError(f"{name} is truncated or damaged: {error}") from None
        raise ValueError(f"{name} was not saved by gamelab") from None
    check_envelope(document, GAME_FORMAT, 1, name)
    with contents_of(name):
        return restore_game(rules_in(document, rules), document)
