"""Moves and positions as people type them, and why a token cannot move."""

from __future__ import annotations

import re

from gamelab.core import checks
from gamelab.core.model.notation import read_numbers
from gamelab.core.model.rules import rulebook_of
from gamelab.core.model.view import legal_in

from .rules import ARM, ARMS, COLOURS, HOME, LAST, RING, WAITING, Move, View, seated_arms

_HIT = r"(?: *(?:x|\*|!|(?:and )?hits?))?"
_TOKEN = r"(?:token|t) *"
_FROM = r"(?:from )?(?P<source>-1|[0-9]{1,2})"
_TO = r"(?:to|-+>?|>|[x/→–]) *(?P<target>[0-9]{1,2})"
BY_NUMBER = re.compile(rf"(?:{_TOKEN})?([0-9]){_HIT}")
BY_PLACES = (
    re.compile(rf"(?:(?:{_TOKEN})?(?P<token>[0-9]) +)?(?:enters?|e|in|out){_HIT}"),
    re.compile(rf"(?:{_TOKEN}(?P<token>[0-9]) +)?{_FROM} *{_TO}{_HIT}"),
    re.compile(rf"from (?P<source>[0-9]{{1,2}}){_HIT}"),
)


def parse(view: View, text: str) -> Move:
    """A move by its token ("2"), by its positions ("18-21", "from 18"), or "enter"."""
    moves = legal_in(view)
    try:
        return _move_of(view, moves, *_meant(view, text))
    except ValueError as error:
        raise ValueError(f"{error}; the moves are: {', '.join(map(str, moves))}") from None


def _meant(view: View, text: str) -> tuple[int, int | None]:
    """The token that a text names, and its target if it gives one."""
    words = " ".join(text.casefold().split())
    positions = view.tokens[view.turn]
    if (found := BY_NUMBER.fullmatch(words)) and int(found[1]) < len(positions):
        return int(found[1]), None
    if not (found := next(filter(None, (form.fullmatch(words) for form in BY_PLACES)), None)):
        forms = 'a token\'s number, positions such as "18-21", or "enter"'
        raise ValueError(f"{checks.brief(text)} is no move: give {forms}")
    said = {name: int(number) for name, number in found.groupdict().items() if number}
    source = said.get("source", WAITING)
    for token, position in enumerate(positions):
        if position == source and said.get("token") in (None, token):
            return token, said.get("target")
    subject = f"token {said['token']} is not" if "token" in said else "no token is"
    raise ValueError(f"{subject} {'waiting' if source == WAITING else f'on {source}'}")


def _move_of(view: View, moves: list[Move], token: int, target: int | None) -> Move:
    own = [move for move in moves if move.token == token]
    fitting = [move for move in own if target in (None, move.target)]
    if not own:
        raise ValueError(obstacle(view, token))
    if not fitting:
        raise ValueError(f"a {view.die} does not take token {token} to {target}")
    if len(fitting) > 1:
        raise ValueError(f"token {token} can move in several ways, so choose where it lands")
    return fitting[0]


def obstacle(view: View, token: int) -> str:
    """Why a token of the seat to move has no move."""
    rules = rulebook_of(view.rules)
    position = view.tokens[view.turn][token]
    steps = rules.route(position, view.die)
    if not steps and position == WAITING:
        reason = "it takes a six to enter"
    elif not steps:
        reason = "it is home" if rules.home == "stay" else f"a {view.die} would overshoot"
    elif steps[-1] == position:
        reason = "it would bounce back to where it stands"
    elif rules.landing(view.state, position, view.die) is None:
        reason = "another token of its colour is in the way"
    else:
        reason = "the rules demand another move"
    return f"token {token} cannot move, since {reason}"


def read_tokens(tokens: object, most: int) -> list[tuple[int, ...]]:
    """Each seat's positions, from lists or from text such as "3 18 / 1"."""
    seats = re.split(r"[/|\n]", tokens.strip()) if isinstance(tokens, str) else tokens
    found = []
    for seat, given in enumerate(checks.items("tokens", seats, 2, ARMS)):
        name = f"{COLOURS[seat]}'s tokens" if isinstance(given, str) else f"tokens[{seat}]"
        positions = read_numbers(name, given, whole=True) if isinstance(given, str) else given
        found.append(checks.wholes(name, positions, WAITING, LAST, fewest=0, most=most))
    _check_squares(found, most)
    return found


def _check_squares(seats: list[tuple[int, ...]], most: int) -> None:
    """Refuse two tokens on one square, and a game that is over."""
    standing: dict[int, str] = {}
    for colour, arm, positions in zip(COLOURS, seated_arms(len(seats)), seats, strict=False):
        for token, position in enumerate(positions):
            if position != WAITING and position in positions[:token]:
                raise ValueError(f"{colour} has two tokens on position {position}")
            name, square = f"{colour}'s token {token}", (ARM * arm + position) % RING
            if WAITING < position < HOME and standing.setdefault(square, name) != name:
                raise ValueError(
                    f"{name} and {standing[square]} both stand on ring square {square}; "
                    "each seat counts positions from its own start"
                )
        if sum(position >= HOME for position in positions) == most:
            raise ValueError(f"{colour}'s tokens are all home, so the game is over: {positions}")
