"""One game at a table: who sits where, what each may see, and what can be taken back."""

from __future__ import annotations

import copy
import functools
import itertools
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.model.agents import BEST
from gamelab.core.model.engine import Move
from gamelab.core.model.game import Game
from gamelab.core.model.rulebook import aim_of
from gamelab.core.native.kernels import CHANCE, SPECTATOR
from gamelab.core.wording import YOU, counted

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
    seen: str = "Undo deals nothing anew: what is hidden may have been seen."
    """Said after Undo has gone back past a moment at which hidden things may be shown."""


class Sitting:
    """A game with its players. It knows no widgets; `changed` is called at each new position."""

    pencilled: list[Any]
    """The parts of a move or roll that a person has begun. Undo takes back the last, and a new
    position clears them."""
    hint: pd.DataFrame | None
    """`Game.hint`'s table, once it has been asked for in this position."""
    once: Any
    """`once(function, *arguments)` calls the function once in each position."""
    plain = False
    """Whether the names alone tell people from the computer."""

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
        self.opening = len(game.history)
        self.marks: list[int] = []  # the length of the history before each thing a person did
        self.furthest = 0  # the most rounds that had ended when Undo was used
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

    @property
    def touched(self) -> bool:
        """Whether there is anything to lose: a person has played, or the game came with a past."""
        return bool(self.marks or self.opening)

    @property
    def seen(self) -> bool:
        """Whether what is hidden now was shown before Undo, which deals nothing anew."""
        return self.game.engine.hides and self._rounds() < self.furthest

    def _rounds(self) -> int:
        """How many moves have led to a roll or to the end, as a call does that shows the hands."""
        rolls = [step.dice is not None for step in self.game.history]
        rolls.append(self.game.to_move in (None, CHANCE))
        return sum(after and not before for before, after in itertools.pairwise(rolls))

    @property
    def tied(self) -> list[int]:
        """The seats with the winner's score, if a tie between them was broken."""
        scores, winners = self.game.scores if self.game.finished else (), self.game.winners
        level = [seat for seat, score in enumerate(scores) if score == scores[winners[0]]]
        return level if set(level) - set(winners) else []

    def who(self, seat: int) -> str:
        """A player's name, and who plays under it unless that is a person with a name."""
        name, label = self.game.names[seat], self.seats[seat].label
        usual = self.game.engine.seat_name(self.seats[seat].place)
        evident = label in (PERSON, BEST) if self.plain else label == PERSON and name != usual
        return name if evident else f"{name} ({label})"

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
        elif self.marks:
            self._back_to(self.marks.pop())
        else:
            raise ValueError("there is nothing to undo")

    def use_real_dice(self, wanted: bool) -> None:
        """Wait for real dice, or stop doing so. They count from the start unless play has begun."""
        self.real_dice = wanted
        if wanted and not self.marks:
            self._back_to(self.opening)

    def _back_to(self, steps: int) -> None:
        self.furthest = max(self.furthest, self._rounds())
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
            return self._ending()
        if game.to_move != CHANCE:
            who = self.who(game.to_move)
            return "Your move." if who == YOU else f"{who} to move."
        who = "the table" if game._roller() < 0 else self.who(game._roller())
        return f"Enter {game._due()} for {'yourself' if who == YOU else who}."

    def _ending(self) -> str:
        winners = [self.who(seat) for seat in self.game.winners]
        if not winners:
            return "Given up at the move limit."
        if aim_of(self.game.rules, self.game.players) == "score":
            points = (f"{self.who(seat)} {score:g}" for seat, score in enumerate(self.game.scores))
            return f"Game over: {', '.join(points)}."
        if len(winners) > 1:
            return f"Game over: a tie. {' and '.join(winners)} share the win."
        return "Game over: you win." if winners == [YOU] else f"Game over: won by {winners[0]}."

    def _marked(self, step: Callable[[], object]) -> None:
        mark = len(self.game.history)
        step()
        self.marks.append(mark)
        self._changed()

    def _changed(self) -> None:
        self.hint = None
        self.pencilled.clear()
        self.once.cache_clear()
        self._on_change()
