"""The rules in plain Python, to check against the box and to subclass for a house rule.

A *position* counts from a player's own start: WAITING, 0 to 39 on the ring, HOME to LAST in the
home row. A *square* counts round the ring from the first seat's start, alike for all players.
"""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable
from typing import NamedTuple, Self

from gamelab.core.model import rulebook, view
from gamelab.core.model.rolls import Dice
from gamelab.core.model.rules import BaseRules, rule
from gamelab.core.native.kernels import CHANCE

ARMS = 4
ARM = 10
"""The squares from one start to the next."""
RING = ARMS * ARM
HOME_ROW = 4
MAX_TOKENS = 4
SIX = 6

WAITING = -1
"""The position of a token that is not yet on the board."""
START = 0
HOME = RING
"""The position of the home row's first square."""
LAST = HOME + HOME_ROW - 1
POSITIONS = tuple(range(WAITING, LAST + 1))

COLOURS = ("blue", "yellow", "red", "green", "purple", "black", "sky", "grey")
"""By seat. Only a rulebook has more than four."""


def seated_arms(players: int) -> list[int]:
    """The arm at which each seat starts. The players spread out, so two sit opposite."""
    return [seat * ARMS // players for seat in range(players)]


HOME_RULES = ("bounce", "stay", "exact")
SWITCHES = ("start_on_board", "must_enter", "clear_start", "three_tries", "no_jumping", "must_hit")
TRIES = 3
DIE = Dice(1)


@dataclasses.dataclass(frozen=True)
class Rules(BaseRules):
    """The rules in play. The defaults are the article's; `Rules.official()` is the boxed game.

    >>> Rules(home="stay", no_jumping=True)
    Traceback (most recent call last):
    ValueError: home='stay' contradicts no_jumping=True: ...
    """

    home: str = rule("bounce", "home rule", HOME_RULES)
    """"bounce": a token bounces off the end of the home row, and may bounce out again. "stay": it
    bounces on the way in, but never moves once home. "exact": it may not overshoot."""
    tokens: int = rule(MAX_TOKENS, "tokens each", range(1, MAX_TOKENS + 1))
    """Tokens per player, 1 to 4."""
    start_on_board: bool = rule(False, "one token begins in play")
    """One token begins on the start square."""
    must_enter: bool = rule(False, "a six must enter a token")
    """A six must enter a token if it can."""
    clear_start: bool = rule(False, "the start must be cleared")
    """While tokens wait, the one on the start square must move if it can."""
    three_tries: bool = rule(False, "three tries for a six")
    """A player with nothing on the board that any die could move has three tries for a six."""
    no_jumping: bool = rule(False, "no jumping at home")
    """No token passes another in the home row."""
    must_hit: bool = rule(False, "compulsory hits")
    """A player who can hit must, unless `must_enter` or `clear_start` demands another move."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.home == "stay" and self.no_jumping and self.tokens > 1:
            raise ValueError(
                "home='stay' contradicts no_jumping=True: a token that stays on the first home "
                "square would shut the others out for ever; use home='exact', or allow jumping"
            )

    @classmethod
    def official(cls) -> Self:
        """The rules in the box. Add house rules with `replace`."""
        return cls(home="exact", start_on_board=True, must_enter=True, clear_start=True)


class State(NamedTuple):
    """Each token's position by seat, whose turn it is, the die to play and the tries used up."""

    tokens: tuple[tuple[int, ...], ...]
    turn: int = 0
    die: int | None = None
    misses: int = 0


class Move(NamedTuple):
    """Which token moves, from which position to which, and whether it hits an opponent there."""

    token: int
    source: int
    target: int
    hits: bool = False

    def __str__(self) -> str:
        way = "enters" if self.source == WAITING else f"from {self.source} to {self.target}"
        return f"token {self.token} {way}{' and hits' if self.hits else ''}"


class Rulebook(rulebook.Rulebook, Rules):
    """Mensch ärgere Dich nicht as a `gamelab.Rulebook`, with the fields of `Rules`. Seat 0 begins.

    >>> class ForSix(Rulebook):
    ...     player_counts = range(2, 7)
    ...     arms = 6
    ...     spacing = 8
    >>> ForSix().ring
    48
    """

    player_counts = range(2, ARMS + 1)
    seat_names = tuple(colour.capitalize() for colour in COLOURS)

    arms = ARMS
    """The start squares on the board."""
    spacing = ARM
    """The squares from one start to the next."""

    # The board

    @property
    def ring(self) -> int:
        """The squares of the ring, and so the first position in a home row."""
        return self.arms * self.spacing

    def starts(self, players: int) -> list[int]:
        """Each seat's start square. The players spread out over the arms, so two sit opposite."""
        return [seat * self.arms // players * self.spacing for seat in range(players)]

    def start(self, players: int) -> State:
        if players > self.arms:
            raise ValueError(f"{players} players need as many arms, but arms is {self.arms}")
        first = START if self.start_on_board else WAITING
        own = (first, *[WAITING] * (self.tokens - 1))
        return State((own,) * players)

    # A turn

    def to_move(self, state: State) -> int | None:
        if self.has_won(state):
            return None
        return CHANCE if state.die is None else state.turn

    def has_won(self, state: State) -> bool:
        """The first to have all tokens home wins."""
        return min(state.tokens[state.turn]) >= self.ring

    def roller(self, state: State) -> int:
        return state.turn

    def chances(self, state: State) -> Dice:
        return DIE

    def roll(self, state: State, outcome: tuple[int]) -> State:
        """A player who can move must."""
        rolled = state._replace(die=outcome[0])
        if self.moves(rolled):
            return rolled
        if self.three_tries and rolled.die != SIX and self.is_stuck(state):
            missed = state._replace(misses=state.misses + 1)
            return missed if missed.misses < TRIES else self.next_turn(state)
        return self.after_die(rolled)

    def is_stuck(self, state: State) -> bool:
        """Whether no die would move a token that is on the board."""
        on_board = [position for position in state.tokens[state.turn] if position != WAITING]
        faces = range(1, SIX + 1)
        return all(self.landing(state, p, die) is None for p in on_board for die in faces)

    def after_die(self, state: State) -> State:
        """A six gives another roll."""
        return state._replace(die=None) if state.die == SIX else self.next_turn(state)

    def next_turn(self, state: State) -> State:
        return State(state.tokens, (state.turn + 1) % len(state.tokens))

    # Moving

    def moves(self, state: State) -> list[Move]:
        moves = []
        for token in range(self.tokens):
            moves += self.moves_of(state, token)
        return self.duties(state, moves)

    def moves_of(self, state: State, token: int) -> list[Move]:
        """A token moves on by the die, if it can."""
        assert state.die is not None
        source = state.tokens[state.turn][token]
        target = self.landing(state, source, state.die)
        if target is None:
            return []
        return [Move(token, source, target, self.victim(state, target) is not None)]

    def route(self, position: int, die: int) -> list[int]:
        """The positions that a token steps on. It takes a six to enter, and home is a dead end."""
        if position == WAITING:
            return [START] if die == SIX else []
        if self.home == "stay" and position >= self.ring:
            return []
        last = self.ring + HOME_ROW - 1
        if position + die <= last:
            return list(range(position + 1, position + die + 1))
        if self.home == "exact":
            return []
        return [last - abs(last - position - step) for step in range(1, die + 1)]

    def landing(self, state: State, position: int, die: int) -> int | None:
        """Where a die takes a token. It may not land on its own colour, nor where it stood."""
        steps = self.route(position, die)
        own = state.tokens[state.turn]
        if not steps or steps[-1] in own:
            return None
        if self.no_jumping and any(p in own for p in steps if p >= self.ring and p != position):
            return None
        return steps[-1]

    def duties(self, state: State, moves: list[Move]) -> list[Move]:
        """Entering and clearing the start come before a compulsory hit."""
        if self.must_enter:
            moves = [move for move in moves if move.source == WAITING] or moves
        if self.clear_start and WAITING in state.tokens[state.turn]:
            moves = [move for move in moves if move.source == START] or moves
        if self.must_hit:
            moves = [move for move in moves if move.hits] or moves
        return moves

    def play(self, state: State, move: Move) -> State:
        if victim := move.hits and self.victim(state, move.target):
            state = self.put(state, *victim, WAITING)
        state = self.put(state, state.turn, move.token, move.target)
        return state._replace(die=None) if self.has_won(state) else self.after_die(state)

    def put(self, state: State, seat: int, token: int, position: int) -> State:
        """The state with one token on another position."""
        own = list(state.tokens[seat])
        own[token] = position
        tokens = list(state.tokens)
        tokens[seat] = tuple(own)
        return state._replace(tokens=tuple(tokens))

    # Hitting

    def victim(self, state: State, position: int) -> tuple[int, int] | None:
        """The seat and token of the opponent on one of the mover's positions. Home is safe."""
        ring = self.ring
        if not START <= position < ring:
            return None
        starts = self.starts(len(state.tokens))
        square = starts[state.turn] + position
        for seat, own in enumerate(state.tokens):
            there = (square - starts[seat]) % ring
            if there in own and seat != state.turn:
                return seat, own.index(there)
        return None

    def reach(self, position: int) -> list[int]:
        """The positions that a token threatens with one die, bounces and blocking aside."""
        if position == WAITING:
            return [START]
        return list(range(position + 1, min(position + SIX + 1, self.ring)))

    # The end

    def scores(self, state: State) -> list[int]:
        """The tokens that are home."""
        return [sum(position >= self.ring for position in own) for own in state.tokens]

    def standings(self, state: State) -> list[int]:
        """The steps that all of a player's tokens have made break ties."""
        steps = [sum(position - WAITING for position in own) for own in state.tokens]
        beyond_all = self.tokens * (self.ring + HOME_ROW + 1)
        homes = self.scores(state)
        return [home * beyond_all + made for home, made in zip(homes, steps, strict=True)]


class View(view.View):
    """Everything in Mensch is public.

    A position counts from its player's own start: −1 while it waits, 0 to 39 on the ring, and 40
    (`HOME`) to 43 in the home row. A rulebook may have a ring of another length.
    """

    __slots__ = ()

    tokens = view.state_field("tokens", "The position of each token, by seat.")
    turn = view.state_field(
        "turn", "Whose turn it is, before the roll too; at the end, the winner."
    )
    die = view.state_field("die", "The die to be played; None while no move is due.")

    @property
    def ring(self) -> int:
        """The squares of the ring, and so the first position in a home row."""
        return self._rulebook.ring

    @property
    def starts(self) -> tuple[int, ...]:
        """Each seat's start square. Its ring position p is the square (start + p) % ring."""
        return tuple(self._rulebook.starts(self.players))

    @property
    def colours(self) -> tuple[str, ...]:
        """Each seat's colour."""
        return COLOURS[: self.players]

    @property
    def in_danger(self) -> tuple[tuple[bool, ...], ...]:
        """Whether each token could be hit with one die, by seat."""
        found = []
        for seat, positions in enumerate(self.tokens):
            unsafe = self._unsafe_for(seat)
            found.append(tuple(position in unsafe for position in positions))
        return tuple(found)

    @property
    def unsafe(self) -> tuple[int, ...]:
        """The positions that are in danger for this seat: try `move.target in view.unsafe`."""
        return tuple(sorted(self._unsafe_for(self.turn if self.seat is None else self.seat)))

    def _unsafe_for(self, seat: int) -> set[int]:
        threatened = _threats_to(seat, self._rulebook, self.players)
        unsafe: set[int] = set()
        for other, positions in enumerate(self.state.tokens):
            if other != seat:
                for position in positions:
                    unsafe |= threatened(other, position)
        return unsafe


@functools.lru_cache(maxsize=128)
def _threats_to(seat: int, rules: Rulebook, players: int) -> Callable[[int, int], set[int]]:
    """The `reach` of another seat's token, as this seat counts. Agents ask at every move."""
    starts = rules.starts(players)

    @functools.cache
    def threatened(other: int, position: int) -> set[int]:
        return {(starts[other] + p - starts[seat]) % rules.ring for p in rules.reach(position)}

    return threatened
