"""One game at a table: who sits where, what each may see, and what can be taken back."""

from __future__ import annotations

import copy
import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.model.engine import Move
from gamelab.core.model.game import Game
from gamelab.core.native.kernels import CHANCE, SPECTATOR
from gamelab.core.wording import counted

PERSON = "person"


class Seat(NamedTuple):
    """Who takes a seat."""

    place: int
    """Its number among all the places of the table, empty ones included."""
    label: str
    agent: Any
    """None for a person."""


class Wording(NamedTuple):
    """A table's words for what is rolled, and on the buttons that roll it and look at it."""

    dice: str = "dice"
    roll: str = "Roll for me"
    look: str = "show my hand"


class Sitting:
    """A game with its players. It knows no widgets; `changed` is called at each new position."""

    pencilled: list[Any]
    """The parts of a move or roll that a person has begun. Undo takes back the last, and a new
    position clears them."""
    hint: pd.DataFrame | None
    """`Game.hint`'s table, once it has been asked for in this position."""
    once: Any
    """`once(function, *arguments)` calls the function once in each position."""

    def __init__(
        self,
        game: Game,
        seats: Sequence[Seat],
        real_dice: bool,
        wording: Wording,
        changed: Callable[[], object],
    ) -> None:
        game._manual = True  # the table rolls, so that real dice can begin at any time
        game.seat_places = tuple(seat.place for seat in seats)
        self.game = game
        self.seats = list(seats)
        self.agents = [copy.deepcopy(seat.agent) for seat in seats]
        self.people = [number for number, seat in enumerate(seats) if seat.agent is None]
        self.real_dice = real_dice
        self.pencilled = []
        self.hint = None
        self.once = functools.cache(operator.call)
        self._wording = wording
        self._on_change = changed
        self._opening = len(game.history)
        self._marks: list[int] = []  # the length of the history before each thing a person did
        self._looking: int | None = None  # which of several people has asked to see their dice

    @property
    def moves(self) -> list[Move]:
        """The moves that a person may make now."""
        seat = self.game.to_move
        visible = seat in self.people and (not self.game.engine.hides or self.viewer == seat)
        return self.game.legal_moves() if visible else []

    @property
    def entering(self) -> bool:
        """Whether the table waits for real dice. It rolls an agent's hidden dice by itself."""
        game = self.game
        if game.to_move != CHANCE or not self.real_dice:
            return False
        return not game.engine.hides or game._roller() in self.people

    @property
    def dice_to_tap(self) -> tuple[int, int]:
        """How many real dice are due, and their faces; zeros unless a key can stand for each."""
        count, faces = (self.entering and self.game._asked()) or (0, 0)
        return (count, faces) if faces and faces < 10 else (0, 0)

    @property
    def viewer(self) -> int:
        """Whose view is shown. People who share a screen see their dice only when they ask."""
        seat = self.game.to_move
        if not self.game.engine.hides:
            return SPECTATOR if seat is None or seat == CHANCE else seat
        if len(self.people) == 1:
            return self.people[0]
        return seat if seat in self.people and seat == self._looking else SPECTATOR

    def who(self, seat: int) -> str:
        """A player's name, and who plays under it unless that is a person with a name."""
        name, label = self.game.names[seat], self.seats[seat].label
        usual = self.game.engine.seat_name(self.seats[seat].place)
        return name if label == PERSON and name != usual else f"{name} ({label})"

    def needed_moves(self) -> list[Move]:
        """The moves of the person to move, or the error that says why there are none."""
        if self.game.over:
            raise ValueError("the game is over")
        if self.game.to_move == CHANCE:
            raise ValueError(f"enter the {self._wording.dice} first")
        if self.game.to_move not in self.people:
            raise ValueError("no person is to move")
        if not self.moves:
            raise ValueError(f'press "{self._wording.look}" first, once nobody else is looking')
        return self.moves

    def look(self) -> None:
        """Let the person to move see what is theirs."""
        self._looking = self.game.to_move
        self._changed()

    def play(self, move: Move | str) -> None:
        """Play a person's move."""
        self.needed_moves()
        self._marked(lambda: self.game.play(move))

    def roll(self, dice: Any = None) -> None:
        """Enter real dice; with none, the seed rolls them."""
        self._need_dice()
        self._marked(lambda: self.game.roll(dice))

    def tap(self, face: int) -> None:
        """Pencil in one real die. With the last of them, the roll is entered."""
        self._need_dice()
        count, faces = self.dice_to_tap
        checks.whole("a die", face, 1, faces or face)
        if len(self.pencilled) + 1 < count:
            self.pencilled.append(face)
        else:
            self.roll([*self.pencilled, face])

    def _need_dice(self) -> None:
        if self.game.to_move != CHANCE:
            why = "the game is over" if self.game.over else "a move is due"
            raise ValueError(f"the {self._wording.dice} cannot be entered now: {why}")

    def undo(self) -> None:
        """Rub out what was pencilled last, or else go back to before a person's last step."""
        if self.pencilled:
            self.pencilled.pop()
        elif self._marks:
            self._back_to(self._marks.pop())
        else:
            raise ValueError("there is nothing to undo")

    def use_real_dice(self, wanted: bool) -> None:
        """Wait for real dice, or stop doing so. They count from the start unless play has begun."""
        self.real_dice = wanted
        if wanted and not self._marks:
            self._back_to(self._opening)

    def _back_to(self, steps: int) -> None:
        self.game._rewind(steps)
        self._looking = None
        self._changed()

    def agent_moves(self) -> None:
        """Let the agent that is to move do so."""
        game = self.game
        if game.to_move is None or game.to_move in (CHANCE, *self.people):
            raise ValueError("no agent is to move")
        # Keyed like the dice, so that undoing a move does not give the agent another try.
        rng = np.random.default_rng([game.seed, len(game.history)])
        move = self.agents[game.to_move](game.view(), game.legal_moves(), rng)
        if self.people:
            game.play(move)
            self._changed()
        else:
            self._marked(lambda: game.play(move))

    def go_on(self, before_agent: Callable[[], object]) -> None:
        """Let dice and agents go on until a person is needed. Agents alone wait to be asked."""
        game = self.game
        while not game.over and game.to_move not in self.people and not self.entering:
            if game.to_move == CHANCE:
                game.roll()
                self._changed()
            elif self.people or self.real_dice:
                before_agent()
                self.agent_moves()
            else:
                return

    def status(self) -> str:
        """Who is to do what, or how the game ended."""
        game = self.game
        if game.finished and game.players == 1:
            return f"Game over: {counted(game.scores[0], 'point')}."
        if game.to_move is None:
            winners = " and ".join(map(self.who, game.winners))
            return f"Game over: won by {winners}." if winners else "Given up at the move limit."
        if game.to_move != CHANCE:
            return f"{self.who(game.to_move)} to move."
        seat = game._roller()
        return f"Enter {game._due()} for {'the table' if seat < 0 else self.who(seat)}."

    def _marked(self, step: Callable[[], object]) -> None:
        mark = len(self.game.history)
        step()
        self._marks.append(mark)
        self._changed()

    def _changed(self) -> None:
        self.hint = None
        self.pencilled.clear()
        self.once.cache_clear()
        self._on_change()
