"""Moves and positions as people type them, and why a token cannot move."""

from __future__ import annotations

import re
from collections.abc import Iterator

from gamelab.core import checks
from gamelab.core.model.game import Step
from gamelab.core.model.language import Event, Language
from gamelab.core.model.notation import read_numbers, short_text
from gamelab.core.model.rules import rulebook_of
from gamelab.core.model.view import legal_in
from gamelab.core.native.kernels import CHANCE

from .rules import ARM, ARMS, COLOURS, HOME, LAST, RING, WAITING, Move, View, seated_arms

STUCK = "{who} could not move"
HIT = "{who} hit {other}"
WAS_HIT = "{who} was sent back by {other}"
CAME_HOME = "{who} brought token {n} home"
AT_HOME = "{who} has {n} home"
TO_ROLL = "{who} is to roll"


def events(before: View, step: Step, after: View) -> Iterator[Event]:
    """What a roll or a move brought about."""
    seat = before.turn
    if step.dice is not None and after.die is None:
        yield Event(STUCK, seat)
    for owner, (was, now) in enumerate(zip(before.tokens, after.tokens, strict=True)):
        for token, (source, target) in enumerate(zip(was, now, strict=True)):
            if owner != seat and target == WAITING != source:
                yield Event(HIT, seat, token, other=owner)
                yield Event(WAS_HIT, owner, token, other=seat)
            elif source < before.ring <= target:
                yield Event(CAME_HOME, owner, token)


def facts(view: View) -> Iterator[Event]:
    """Each seat's tokens at home, and whose die is due."""
    for seat, positions in enumerate(view.tokens):
        yield Event(AT_HOME, seat, sum(position >= view.ring for position in positions))
    if view.to_move == CHANCE:
        yield Event(TO_ROLL, view.turn)


LANGUAGE = Language(
    same={
        "": "new another position number board possible get gets got bring brings brought put puts "
        "come comes came reach reaches reached into onto forward ahead land lands landed",
        "move": "moves moved advance advances advanced",
        "token": "tokens piece pieces pawn pawns figure man",
        "enter": "enters entered",
        "hit": "hits hitting capture captures captured capturing knock knocks knocked kick "
        "kicks kicked take takes took throws send sends sent",
        "no": "not cannot can't cant couldn't could nothing",
        "pass": "passes passed stuck blocked skip skips skipped",
        "square": "squares step steps space spaces field fields",
        "home": "",
        "back": "",
        **dict.fromkeys(["to", "from", "in", "out"], ""),
    },
    verbs="roll move enter hit no pass home win",
    phrases={
        STUCK: r"(?:no )+(?:move|enter)|no|pass",
        HIT: r"hit(?: out)?(?: @)?(?: token(?: #)?)?(?: out| home| back(?: to start)?)?",
        WAS_HIT: r"hit(?: out| home| back)?(?: @)?",
        CAME_HOME: r"(?:move )?(?:token(?: #)? )?home",
        AT_HOME: r"have #(?: token)? home",
        TO_ROLL: r"(?:to )?roll(?: again)?|again",
    },
    events=events,
    facts=facts,
)

_HIT = r"(?: *(?:x|\*|(?P<hit>hit)))?"
_TOKEN = r"(?:token|t) *"
_FROM = r"(?:from )?(?P<source>-1|[0-9]{1,2})"
_TO = r"(?:to|-+>?|>|[x/→–]) *(?P<target>[0-9]{1,2})"
BY_NUMBER = re.compile(rf"(?:{_TOKEN})?(?P<token>[0-9]){_HIT}")
ENTERING = re.compile(
    rf"(?:(?:{_TOKEN})?(?P<token>[0-9]) |token )?(?:enter|e|in|out)"
    rf"(?: token(?: (?P<named>[0-9]))?)?{_HIT}"
)
BY_PLACES = (
    re.compile(rf"(?:{_TOKEN}(?P<token>[0-9]) +|token )?{_FROM} *{_TO}{_HIT}"),
    re.compile(rf"(?:token )?from (?P<source>[0-9]{{1,2}}){_HIT}"),
    re.compile(rf"(?:{_TOKEN}(?P<token>[0-9]) |token )?to (?P<target>[0-9]{{1,2}}){_HIT}"),
    re.compile(rf"(?:{_TOKEN}(?P<token>[0-9]) |token )?(?P<steps>[0-9]) square{_HIT}"),
)
SPELLED_OUT = {
    r"\b(?:(?:lands?|landed) (?:on|at)|onto|into|reach\w*) (?=[0-9])": "to ",
    r"\b(?:on|at) (?=[0-9])": "from ",
    r"\b(?:by|forward|ahead) (\w+)$": r"\1 squares",
    r"^(?:mov|advanc|go)\w* (\w+) (?:forward|ahead)$": r"\1 squares",
}
"""Small words that tell a position or a number of steps from a token's number."""
FORMS = 'a token\'s number, positions such as "18-21", or "enter"'


def parse(view: View, text: str) -> Move:
    """A move by its token ("2"), by its positions ("18-21", "from 18", "to 21"), or "enter"."""
    moves = legal_in(view)
    try:
        said = _said(view, text)
        move = _move_of(view, moves, _token_of(view, moves, said, text), said.get("target"))
        if "hit" in said and not move.hits:
            raise ValueError(f"{move} hits no one")
    except ValueError as error:
        raise type(error)(f"{error}; the moves are: {', '.join(map(str, moves))}") from None
    return move


def _said(view: View, text: str) -> dict[str, int]:
    """What a text says of a move: its token, source, target or steps, and whether it hits."""
    text = " ".join(short_text("a move", text).split())
    spelled = text.lower()
    for short, long in SPELLED_OUT.items():
        spelled = re.sub(short, long, spelled)
    plain = LANGUAGE.plain(spelled)
    words = " ".join(re.sub(r"\bmove\b", "", plain).split())
    if plain in ("move", "move token", f"move {view.die}"):
        return {"steps": view.die}  # which in "moves 3" could also be the token
    entering = ENTERING.fullmatch(words)
    forms = (form.fullmatch(words) for form in (BY_NUMBER, *BY_PLACES))
    found = entering or next(filter(None, forms), None)
    groups = found.groupdict().items() if found else ()
    said = {name: 1 if name == "hit" else int(value) for name, value in groups if value}
    if "named" in said:
        said["token"] = said.pop("named")
    if not found or said.get("token", 0) >= len(view.tokens[view.turn]):
        raise LANGUAGE.no_move(text, FORMS)
    return said | {"source": WAITING} if entering else said


def _token_of(view: View, moves: list[Move], said: dict[str, int], text: str) -> int:
    """The token that is named, that stands on the source, or that alone can move so."""
    if said.get("steps", view.die) != view.die:
        raise ValueError(f"the die shows {view.die}, not {said['steps']}")
    if "source" in said:
        source = said["source"]
        for token, position in enumerate(view.tokens[view.turn]):
            if position == source and said.get("token") in (None, token):
                return token
        subject = f"token {said['token']} is not" if "token" in said else "no token is"
        raise ValueError(f"{subject} {'waiting' if source == WAITING else f'on {source}'}")
    if "token" in said:
        return said["token"]
    fitting = [move for move in moves if said.get("target") in (None, move.target)]
    fitting = [move for move in fitting if "steps" not in said or move.source != WAITING] or fitting
    if len({move.source for move in fitting}) != 1:
        raise ValueError(f"{checks.brief(text)} fits {'several' if fitting else 'no'} tokens")
    return fitting[0].token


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
