"""Reading a game that someone wrote down."""

from __future__ import annotations

import contextlib
import os
import re
import warnings
from typing import TYPE_CHECKING, Any

from ... import checks, wiring
from ...files.paths import shipped
from ...files.text import MAX_BYTES, lines_of, located, opened
from ..engine import engine_named
from ..notation import short_text
from ..rules import BaseRules, engine_of
from ..saved_rulebooks import state_in
from .following import Search, finish_if_forced
from .syntax import (
    HEADING,
    RESERVED,
    ROLL,
    Entry,
    Kind,
    Line,
    entries_of,
    meaningful_lines,
    name_in,
    names_in,
    pairs_in,
    rules_from,
    seat_of,
)

if TYPE_CHECKING:
    from ..game import Game

SEED = 0
"""Of the dice that `roll()` throws when a game that was read goes on."""


def read_game(text_or_path: str | os.PathLike[str], rules: Any = None) -> Any:
    """The `Game` in a transcript, as `game.transcript()` writes one or a person types it.

    For a rulebook of your own, pass its class as `rules`. A game that is not over waits for `roll`.

    >>> game = read_game('''Perudo
    ...     players: Red, Blue
    ...     Red: rolls 2 2 4 5 6, two 2s
    ...     Blue: 3x2''')
    >>> game.view(0).bid, game.unknown
    (Bid(quantity=3, face=2), (1,))
    """
    if rules is not None and not (isinstance(rules, type) and issubclass(rules, BaseRules)):
        checks.instance("rules", rules, BaseRules, "a game's Rules(), a Rulebook or its class")
    checks.instance("text_or_path", text_or_path, str | os.PathLike, "text or a file's name")
    if isinstance(text_or_path, str) and _is_text(text_or_path):
        lines = lines_of(short_text("text_or_path", text_or_path, MAX_BYTES))
        game, open_end = _game_in(lines, rules)
    else:
        with opened(text_or_path) as lines:
            game, open_end = _game_in(lines, rules)
    if open_end:
        warnings.warn(
            "the rolls that were never shown leave open how this game stands, and one way was "
            "taken: add the next line, the number of dice as in 'rolls ? (4 dice)', or the winner",
            stacklevel=2,
        )
    return game


def sample_game(name: str) -> Any:
    """A whole game of one of the five, from its transcript in `data/transcripts`. Agents played it.

    >>> sample_game("pickomino").finished
    True
    """
    name = checks.choice("name", name, wiring.games)
    return read_game(shipped("data", "transcripts", f"{name}.txt"))


def _is_text(given: str) -> bool:
    """Whether this is a transcript rather than a file's name. One line must have a colon."""
    if not given.strip():
        raise ValueError(f"text_or_path must be a transcript or a file's name, not {given!r}")
    return len(lines_of(given)) > 1 or (": " in given and not os.path.exists(given))


def _on(line: Line | None) -> contextlib.AbstractContextManager[None]:
    """Begin the message of whatever is refused with the line's number."""
    return located(f"line {line.number}") if line else contextlib.nullcontext()


def _game_in(lines: list[str], given: Any) -> tuple[Any, bool]:
    """The game that these lines tell of, and whether it could also stand otherwise."""
    if "".join(lines).lstrip().startswith("{"):
        raise ValueError("this is JSON, not a transcript: gamelab.load opens a saved game")
    heading, body = _heading_and_body(meaningful_lines(lines), given)
    with _on(line := heading.get("game")):
        kind = _rules_class(line, given)
    with _on(line := heading.get("rules")):
        rules = rules_from(pairs_in(line.text) if line else {}, kind)
    game = _seated(rules, heading, body)
    entries = []
    for line in body:
        with _on(line):
            entries += entries_of(line, game.names)
    with _on(line := heading.get("first")):
        starts = _starts(game, line, entries)
    return _played(starts, entries)


def _played(starts: list[Any], entries: list[Entry]) -> tuple[Any, bool]:
    """The game from the first of these starts that the entries fit, and whether its end is open."""
    failed = []
    for start in starts:
        search = Search(start, entries)
        if game := search.next_ending():
            if not entries or entries[-1].kind is not Kind.UNFINISHED:
                finish_if_forced(game)
            return game, bool(game.unknown and search.next_ending())
        if search.furthest is None:
            raise ValueError("no dice were found that fit the unknown rolls")
        failed.append(search.furthest)
        if any(step.dice is None for step in search.furthest.game.history):
            break  # a move was made, so this was the player who began
    raise ValueError(max(failed, key=lambda follower: follower.index).problem)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _bundled_in(text: str) -> str | None:
    return next((name for name in wiring.games if _letters(text).startswith(name)), None)


def _heading_and_body(lines: list[Line], given: Any) -> tuple[dict[str, Line], list[Line]]:
    """The heading's lines by keyword, and the lines below it. Titles in it are passed over."""
    own = None if given is None else _letters(engine_of(given).title)
    heading: dict[str, Line] = {}
    end = 0
    for index, line in enumerate(lines):
        keyword = HEADING.get(line.keyword)
        titled = line.label is None and (_bundled_in(line.text) or _letters(line.text) == own)
        if keyword is None and titled and "game" not in heading:
            keyword = "game"
        if keyword in heading:
            raise ValueError(f"line {line.number}: {keyword} is given twice; one game to a file")
        if keyword:
            heading[keyword] = line
            end = index + 1
    players = names_in(heading["players"].text.casefold()) if "players" in heading else []
    speakers = {*players, *(line.keyword for line in lines[end:] if line.label)} - RESERVED
    for line in lines[:end]:
        if line not in heading.values() and _is_step(line, speakers):
            raise ValueError(f"line {line.number}: the heading must come first, but goes on below")
    return heading, lines[end:]


def _is_step(line: Line, speakers: set[str]) -> bool:
    """Whether a line among the heading's may hold a roll or a move, and so is no title."""
    if line.label:
        return not speakers or any(name.startswith(line.keyword) for name in speakers)
    name, _, said = line.text.partition(" ")
    return bool(ROLL.fullmatch(said if name.casefold() in speakers else line.text))


def _rules_class(line: Line | None, given: Any) -> Any:
    """The class of the rules that a line names; or the rules `given`, if they are of that game."""
    names = ", ".join(wiring.games)
    if line is None:
        if given is None:
            raise ValueError(f"the first line must name the game ({names}), unless rules are given")
        return given
    bundled = _bundled_in(line.text)
    if given is not None:
        engine = engine_of(given)
        named = _letters(line.text) in map(_letters, (engine.name, engine.title))
        if not named and bundled != (given._engine or engine).name:
            raise ValueError(f"this is a game of {line.text}, not of {engine.title}")
        return given
    if bundled is None:
        with contextlib.suppress(ValueError):  # a compiled game of the user's, once imported
            return engine_named(line.text).rules
        raise ValueError(
            f"{checks.brief(line.text)} is none of {names}; for a rulebook, pass its class as rules"
        )
    package = wiring.games[bundled]()
    return package.Rulebook if _letters(line.text).endswith("rulebook") else package.Rules


def _seated(rules: BaseRules, heading: dict[str, Line], body: list[Line]) -> Any:
    """The game before its first step."""
    with _on(line := heading.get("players")):
        names, count = _players(rules, line, body)
    position = heading.get("position")
    with _on(position or line):
        if position:
            game = _at_position(rules, count, pairs_in(position.text))
        else:
            game = engine_of(rules).game(rules, count, SEED, "manual")
    with _on(line):
        if names and tuple(names) != game.names:
            game.names = names
    return game


def _players(rules: BaseRules, line: Line | None, body: list[Line]) -> tuple[list[str], int | None]:
    """The players' names and their number. Unlisted, they sit in the order of their first lines."""
    if line:
        names = [] if line.text.isdecimal() else names_in(line.text)
        return names, len(names) or int(line.text or 0)
    labels = [line.label for line in body if line.label and line.keyword not in RESERVED]
    names = list({name.casefold(): name for name in map(name_in, labels)}.values())
    if names and len(names) not in engine_of(rules).players:
        found = checks.brief(names)
        raise ValueError(f"the lines name {found}: list everyone, as in 'players: Red, Blue'")
    return names, len(names) or None


def _at_position(rules: BaseRules, players: int | None, pairs: dict[str, Any]) -> Any:
    arguments = {name.lower(): value for name, value in pairs.items()}
    if not engine_of(rules).kernels:
        players = engine_of(rules).checked_players(players)
        text = checks.instance("state", arguments.get("state"), str, "text in quotes")
        arguments = {"state": state_in(rules, players, text), "players": players}
    return engine_of(rules).game.from_position(**arguments, rules=rules, seed=SEED, dice="manual")


def _starts(game: Game, first: Line | None, entries: list[Entry]) -> list[Any]:
    """The game with each player who may have begun it, the likeliest first."""
    if (game._origin or {}).get("first") is None:
        if first:
            raise ValueError(
                "a position, or a rulebook's start, already says who begins: delete this line, and "
                "list the players in its order"
            )
        return [game]
    speakers = dict.fromkeys([0, *(entry.seat for entry in entries if entry.seat is not None)])
    seats = [seat_of(name_in(first.text), game.names)] if first else speakers
    starts = [type(game)(game.rules, game.players, SEED, "manual", seat) for seat in seats]
    for start in starts:
        start._names = game._names
    return starts
