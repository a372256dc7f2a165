"""Reading a game that someone wrote down."""

from __future__ import annotations

import os
import warnings
from typing import TYPE_CHECKING, Any

from ... import checks, wiring
from ...errors import NotationError, RulebookError
from ...files.paths import shipped
from ...files.text import MAX_BYTES, lines_of, opened
from ..notation import short_text
from ..rules import BaseRules, engine_of
from ..saved_rulebooks import state_in
from .entries import Entry, Kind, Reader, in_order
from .following import finish_if_forced
from .heading import Heading, heading_of, on, speakers_in
from .house_rules import pairs_in
from .stand_ins import Search
from .syntax import Line, meaningful_lines, name_in, names_in, seat_of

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
    try:
        game, open_end = _game_at(text_or_path, rules)
    except RulebookError:
        raise
    except ValueError as error:  # the text is at fault, and the calls that found it say nothing
        raise NotationError(str(error)) from None
    if open_end:
        warnings.warn(
            "the rolls that were never shown leave open how this game stands, and one way was "
            "taken: add what came of the last call, as in 'there were 4', or the next line",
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


def _game_at(text_or_path: str | os.PathLike[str], rules: Any) -> tuple[Game, bool]:
    if isinstance(text_or_path, str) and _is_text(text_or_path):
        return _game_in(lines_of(short_text("text_or_path", text_or_path, MAX_BYTES)), rules)
    with opened(text_or_path) as lines:
        return _game_in(lines, rules)


def _is_text(given: str) -> bool:
    """Whether this is a transcript rather than a file's name. One line must have a colon."""
    if not given.strip():
        raise ValueError(f"text_or_path must be a transcript or a file's name, not {given!r}")
    return len(lines_of(given)) > 1 or (": " in given and not os.path.exists(given))


def _game_in(lines: list[str], given: Any) -> tuple[Any, bool]:
    """The game that these lines tell of, and whether it could also stand otherwise."""
    if "".join(lines).lstrip().startswith("{"):
        raise ValueError("this is JSON, not a transcript: gamelab.load opens a saved game")
    heading = heading_of(meaningful_lines(lines), given)
    if listed := heading.lines.get("players"):
        names = [] if listed.text.isdecimal() else names_in(listed.text)
        return _game_of(heading, names)
    read, refused = [], []
    for names in (seatings := speakers_in(heading)):
        try:
            read.append(_game_of(heading, names))
        except RulebookError:
            raise
        except ValueError as error:
            refused.append(error)
    if len(read) > 1:
        raise ValueError(
            f"the lines may name {checks.brief(seatings[0])} or {checks.brief(seatings[1])}: "
            "list everyone, as in 'players: Red, Blue'"
        )
    if not read:
        raise refused[0]
    return read[0]


def _game_of(heading: Heading, names: list[str]) -> tuple[Any, bool]:
    """`_game_in`, with these players."""
    game = _seated(heading, names)
    reader = Reader(game.engine, game.names)
    entries = []
    for line in heading.body:
        with on(line):
            entries += reader.entries(line)
    entries = in_order(entries, game.engine.hides)
    with on(first := heading.lines.get("first")):
        starts = _starts(game, first, entries)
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
    furthest = max(failed, key=lambda follower: follower.index)
    raise ValueError(f"line {entries[furthest.index].line}: {furthest.problem}")


def _seated(heading: Heading, names: list[str]) -> Any:
    """The game before its first step."""
    rules, listed, position = heading.rules, *map(heading.lines.get, ("players", "position"))
    with on(listed):
        count = len(names) or (int(listed.text or 0) if listed else None)
    with on(position or listed):
        if position:
            game = _at_position(rules, count, pairs_in(position.text))
        else:
            game = engine_of(rules).game(rules, count, SEED, "manual")
    with on(listed):
        if names and tuple(names) != game.names:
            game.names = names
    return game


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
