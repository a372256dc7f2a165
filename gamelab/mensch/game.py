"""Mensch ärgere Dich nicht under the game contract."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np

from gamelab.core import checks
from gamelab.core.model.adapters import view_record
from gamelab.core.model.agents import Agent, agent_function
from gamelab.core.model.engine import Engine, Kernels
from gamelab.core.model.game import Game as CoreGame
from gamelab.core.model.game import game_at
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.model.TRANSITION import no_unpack, old_board, record_field, state_of
from gamelab.core.model.view import View as CoreView
from gamelab.core.native.kernels import Array, Record

from . import notation
from .agents.catalogue import SPECS
from .agents.estimate import ESTIMATOR
from .rules import compiled
from .rules.compiled import pack_rules
from .rules.danger import unsafe_positions
from .rules.moves import decode
from .rules.options import Rules
from .rules.rulebook import Rulebook
from .rules.sets import members
from .rules.track import (
    ARM,
    ARMS,
    COLOURS,
    HOME,
    MAX_TOKENS,
    POSITIONS,
    RING,
    SIX,
    SQUARE,
    WAITING,
    seated_arms,
)
from .rules.twin import record_of as pack


class View(CoreView):
    """Everything in Mensch is public.

    A position counts from its player's own start: −1 while it waits, 0 to 39 on the ring, and 40
    (`HOME`) to 43 in the home row.
    """

    __slots__ = ()

    turn = record_field(
        "roll_seat", "Whose turn it is, before the roll too; at the end, the winner."
    )

    @property
    def tokens(self) -> tuple[tuple[int, ...], ...]:
        """The position of each token, by seat."""
        state = state_of(self)
        rows = state["tokens"][: state["players"], : self.rules.tokens]
        return tuple(map(tuple, rows.tolist()))

    @property
    def die(self) -> int | None:
        """The die to be played; None while no move is due."""
        state = state_of(self)
        return int(state["die"]) if state["to_move"] >= 0 else None

    @property
    def ring(self) -> int:
        """The squares of the ring, and so the first position in a home row."""
        return RING

    @property
    def starts(self) -> tuple[int, ...]:
        """Each seat's start square. Its ring position p is the square (start + p) % 40."""
        return tuple(ARM * arm for arm in seated_arms(self.players))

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
        return self._unsafe_for(self.turn if self.seat is None else self.seat)

    def _unsafe_for(self, seat: int) -> tuple[int, ...]:
        return members(unsafe_positions(view_record(self), seat))


def _features(view: View) -> Array:
    """A flag for each token and position, from the view's own seat on, and one for each die."""
    flags = np.zeros((ARMS, MAX_TOKENS, len(POSITIONS)), np.float32)
    seated = seated_arms(view.players)
    for arm, positions in zip(seated, view.tokens, strict=True):
        flags[arm - seated[view.seat or 0], range(len(positions)), positions] = 1
    return np.append(flags, np.arange(1, SIX + 1) == view.die)


KERNELS = Kernels(
    state=compiled.STATE,
    start=compiled.start,
    roll=compiled.roll,
    moves=compiled.moves,
    apply=compiled.apply,
    outcome=compiled.outcome,
    decode=decode,
    max_moves=MAX_TOKENS,
    estimator=ESTIMATOR,
    pack_rules=pack_rules,
    pack=pack,
    unpack=no_unpack,
)


class Game(CoreGame):
    """A game of Mensch ärgere Dich nicht for 2 to 4 players. A random seat begins.

    >>> game = Game(players=2, dice="manual", first=0)
    >>> game.roll(6)
    >>> game.play("token 0")
    >>> game.view().tokens[0]
    (0, -1, -1, -1)
    """

    engine = Engine(
        name="mensch",
        title="Mensch ärgere Dich nicht",
        rules=Rules,
        view=View,
        board=old_board("gamelab.mensch.plots.board", True),
        players=range(2, ARMS + 1),
        usual_players=ARMS,
        seat_names=tuple(colour.capitalize() for colour in COLOURS[:ARMS]),
        counts=compiled.COUNTED,
        agents=SPECS,
        actions=lambda rules, players: rules.tokens,
        action=lambda rules, players, move: move.token,
        random_start=True,
        parse=notation.parse,
        alike=lambda move: (move.source, move.target),
        best=lambda rules, players: ("master", {}),
        features=_features,
        kernels=KERNELS,
        rulebook=Rulebook,
    )

    @classmethod
    def from_position(
        cls,
        tokens: Sequence[Sequence[int] | str] | str,
        to_move: int = 0,
        die: int | None = None,
        *,
        rules: Rules | None = None,
        seed: int | None = None,
        dice: str = "random",
    ) -> Self:
        """The game with each seat's tokens on these positions; those left out wait.

        They may be typed, as "3 18 / 1". `to_move` is about to roll, or has just rolled `die`.

        >>> game = Game.from_position([[3, 18], [1]], die=3)
        >>> [str(move) for move in game.legal_moves()]
        ['token 0 from 3 to 6', 'token 1 from 18 to 21 and hits']
        """
        rules = checked_rules(rules, Rules)
        seats = notation.read_tokens(tokens, rules.tokens)
        to_move = checks.whole("to_move", to_move, 0, len(seats) - 1)
        state = KERNELS.blank(len(seats), to_move)
        compiled.set_up(packed(rules), state)
        for seat, positions in enumerate(seats):
            _place(state, seat, positions)
            if state["home"][seat] == rules.tokens:
                raise ValueError(
                    f"{COLOURS[seat]}'s tokens are all home, so the game is over: {positions}"
                )
        if die is not None:
            die = checks.whole("die", die, 1, SIX)
            compiled.take_die(packed(rules), state, die)
        position = {"tokens": seats, "to_move": to_move, "die": die}
        return game_at(rules, state, position, seed, dice)


def _place(state: Record, seat: int, positions: tuple[int, ...]) -> None:
    """Put a seat's tokens on the board, one to a square."""
    for token, position in enumerate(positions):
        if position == WAITING:
            continue
        if position in positions[:token]:
            raise ValueError(f"{COLOURS[seat]} has two tokens on position {position}")
        other, its_token = compiled.occupant_at(state, seat, position)
        if position < HOME and other != compiled.NO_ONE:
            square = SQUARE[state["arms"][seat], position]
            raise ValueError(
                f"{COLOURS[seat]}'s token {token} and {COLOURS[other]}'s token {its_token} both "
                f"stand on ring square {square}; each seat counts positions from its own start"
            )
        compiled.put(state, seat, token, WAITING, position)


agent = agent_function(Game.engine, __name__)


def strategy(*styles: str, tactic: str = "eager") -> Agent:
    """An agent made of some `STYLES` and one of the `TACTICS`, which plays at compiled speed.

    The first style that suits any move picks the candidates, and the tactic picks among them.

    >>> strategy("enter", "aggressive", tactic="hedge")
    strategy(styles=('enter', 'aggressive'), tactic='hedge')
    """
    return agent("strategy", styles=styles, tactic=tactic)
