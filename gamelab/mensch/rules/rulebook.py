"""The rules in plain Python, to check against the box and to subclass for a house rule."""

from __future__ import annotations

from typing import Any, NamedTuple

from gamelab.core.model.rolls import Dice
from gamelab.core.model.rulebook import Rulebook as BaseRulebook
from gamelab.core.native.kernels import CHANCE

from .moves import Move
from .options import TRIES, Rules
from .track import ARM, ARMS, COLOURS, HOME_ROW, SIX, START, WAITING
from .twin import PlainView

DIE = Dice(1)


class State(NamedTuple):
    """Each token's position by seat, whose turn it is, the die to play and the tries used up."""

    tokens: tuple[tuple[int, ...], ...]
    turn: int = 0
    die: int | None = None
    misses: int = 0


class Rulebook(BaseRulebook, Rules):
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
    view_type = PlainView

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

    def moves_of(self, state: Any, token: int) -> list[Move]:
        """A token moves on by the die, if it can."""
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
