"""One game, step by step: what is the same whether its rules are compiled or plain."""

from __future__ import annotations

import copy
import importlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from .. import checks
from ..native.compiled import Array
from ..native.state import CHANCE, OVER, SCORE, SHARED, SPECTATOR, STANDING
from ..storage.saved_games import write_game
from ..storage.transcripts.writing import transcript_of
from .agents import BEST, AgentLike, checked_adviser, unit_of, weigh
from .engine import Move
from .move_table import MoveTable
from .moves import locate, understand

MAX_NAME = 200


class Step(NamedTuple):
    """An entry of a game's history: a move, or a roll. A roll for all has no seat."""

    seat: int | None
    move: Move | None = None
    dice: tuple[Any, ...] | None = None

    def __str__(self) -> str:
        who = "table" if self.seat is None else f"seat {self.seat}"
        if self.dice is None:
            return f"{who}: {self.move}"
        return f"{who} rolls {' '.join(map(str, self.dice))}"


class BaseGame:
    """A game in progress. A subclass holds the position, through the methods that come first."""

    engine: Any
    _book: Any

    def _begin(
        self, rules: Any, players: int | None, seed: int, number: int, dice: str, first: int | None
    ) -> None:
        """Start game `number` of a seed."""
        raise NotImplementedError

    def _snapshot(self) -> Any:
        """The position, as a value that never changes."""
        raise NotImplementedError

    def _restore(self, snapshot: Any) -> None:
        raise NotImplementedError

    def _raw_to_move(self) -> int:
        """A seat, CHANCE or OVER."""
        raise NotImplementedError

    def _roller(self) -> int:
        """The seat that the due roll is for, or SHARED."""
        raise NotImplementedError

    def _asked(self) -> tuple[int, int | None] | None:
        """The number of dice that are due and their faces, None for a shuffle's; or no dice."""
        raise NotImplementedError

    def _due(self) -> str:
        """The roll that is due, to follow "Enter"."""
        raise NotImplementedError

    def _find_options(self) -> tuple[list[int], list[Move]]:
        """The legal moves' codes, which a run records, and the moves."""
        raise NotImplementedError

    def _apply(self, code: int) -> None:
        raise NotImplementedError

    def _drawn(self) -> Any:
        """The roll that the seed gives."""
        raise NotImplementedError

    def _entered(self, typed: Any) -> Any:
        """The roll that a person typed, checked."""
        raise NotImplementedError

    def _roll(self, roll: Any) -> None:
        raise NotImplementedError

    def _outcome(self) -> Array:
        """A row per seat, with at least the columns SCORE and STANDING."""
        raise NotImplementedError

    def _view(self, seat: int) -> Any:
        raise NotImplementedError

    def _open(
        self, snapshot: Any, players: int, origin: Any, seed: int, number: int, dice: str
    ) -> None:
        self.engine = self._book.engine
        self._players = players
        self._origin = origin  # how to set the game up again; None if that cannot be said
        self._seed = seed
        self._number = number
        self._manual = checks.choice("dice", dice, ("random", "manual")) == "manual"
        self._limit = self.engine.move_limit
        self._names: tuple[str, ...] | None = None
        self.seat_places = tuple(range(players))  # a table may leave places empty between them
        self._steps: list[Step] = []
        self._before: list[Any] = []  # the snapshot before each step
        self._unknown: dict[int, tuple[int, ...]] = {}  # the dice seen, by step; never changed
        self._legal: tuple[list[int], list[Move]] | None = None
        self._restore(snapshot)
        self._settle()

    @property
    def rules(self) -> Any:
        """The rules in play."""
        return self._book.rules

    @property
    def seed(self) -> int:
        """The seed of the dice, drawn if none was given."""
        return self._seed

    @property
    def players(self) -> int:
        """The number of seats."""
        return self._players

    @property
    def names(self) -> tuple[str, ...]:
        """What each seat's player is called. Assign a list to give them names of their own."""
        return self._names or tuple(map(self.engine.seat_name, range(self.players)))

    @names.setter
    def names(self, names: Sequence[str]) -> None:
        given = checks.items("names", names, self.players, self.players)
        tidied = [" ".join(checks.instance("a name", name, str, "text").split()) for name in given]
        for name in tidied:
            if not 0 < len(name) <= MAX_NAME:
                raise ValueError(
                    f"a name must have 1 to {MAX_NAME} characters, not {checks.brief(name)}"
                )
        if len({name.casefold() for name in tidied}) < len(tidied):
            raise ValueError(f"names must differ from each other, not {checks.brief(tidied)}")
        self._names = tuple(tidied)

    @property
    def to_move(self) -> int | None:
        """The seat to move, `gamelab.CHANCE` before a roll, or None once the game is over."""
        return None if self.over else self._raw_to_move()

    @property
    def finished(self) -> bool:
        """Whether the game has ended by its rules."""
        return self._raw_to_move() == OVER

    @property
    def over(self) -> bool:
        """Whether the game has finished, or was given up at the move limit."""
        return self.finished or len(self._steps) >= self._limit

    @property
    def history(self) -> tuple[Step, ...]:
        """Every roll and move so far, hidden dice included."""
        return tuple(self._steps)

    @property
    def unknown(self) -> tuple[int, ...]:
        """The steps of the rolls that a transcript left open. `history` has stand-ins for them."""
        return tuple(sorted(self._unknown))

    @property
    def scores(self) -> tuple[float, ...]:
        """Each seat's score as things stand."""
        return tuple(int(s) if s.is_integer() else s for s in self._outcome()[:, SCORE].tolist())

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won; none unless the game has finished."""
        if not self.finished:
            return ()
        standing = self._outcome()[:, STANDING]
        return tuple(np.flatnonzero(standing == standing.max()).tolist())

    def view(self, seat: int | None = None) -> Any:
        """What a seat sees. The default is the seat to move, or a spectator if there is none."""
        if seat is None:
            return self._view(max(self._raw_to_move(), SPECTATOR))
        return self._view(checks.whole("seat", seat, 0, self.players - 1))

    def _view_before(self, step: int) -> Any:
        """What the seat that took a step of the history saw just before it."""
        now, seat = self._snapshot(), self._steps[step].seat
        self._restore(self._before[step])
        try:
            return self._view(SPECTATOR if seat is None else seat)
        finally:
            self._restore(now)

    def legal_moves(self) -> list[Move]:
        """The moves of the seat to move; none before a roll or once the game is over."""
        return list(self._options()[1])

    def _options(self) -> tuple[list[int], list[Move]]:
        if self._legal is None:
            self._legal = ([], []) if self.to_move in (None, CHANCE) else self._find_options()
        return self._legal

    def _need_a_move(self) -> tuple[list[int], list[Move]]:
        codes, moves = self._options()
        if not codes:
            raise ValueError("the game is over" if self.over else "dice are due: roll first")
        return codes, moves

    def play(self, move: Move | str) -> None:
        """Play a legal move, or its text. An illegal one leaves the game as it was."""
        codes, moves = self._need_a_move()
        index = locate(move, moves)
        self._apply(codes[understand(move, moves, self.view()) if index is None else index])
        self._settle()

    def roll(self, dice: Any = None) -> None:
        """Enter the dice that are due, as people type them. With none, the seed rolls them."""
        if self.to_move != CHANCE:
            why = "a move is due" if self._manual else "Game(dice='manual') waits for dice"
            raise ValueError(f"no roll is due: {'the game is over' if self.over else why}")
        self._roll(self._drawn() if dice is None else self._entered(dice))

    def _note_move(self, move: Move) -> None:
        self._note(Step(self._raw_to_move(), move))

    def _note_roll(self, dice: tuple[Any, ...]) -> None:
        seat = self._roller()
        self._note(Step(None if seat == SHARED else seat, None, dice))

    def _note(self, step: Step) -> None:
        """Add a step that is about to be taken to the history."""
        self._steps.append(step)
        self._before.append(self._snapshot())
        self._legal = None

    def _settle(self) -> None:
        """Roll until a seat is to move, unless the dice are entered by hand."""
        while not self._manual and self.to_move == CHANCE:
            self._roll(self._drawn())

    def undo(self) -> None:
        """Take back the last move, or the last entered roll. The same dice come again."""
        for index in reversed(range(len(self._steps))):
            if self._manual or self._steps[index].dice is None:
                return self._rewind(index)
        raise ValueError("there is nothing to undo")

    def _rewind(self, steps: int) -> None:
        """Keep only the first `steps` entries of the history."""
        if steps < len(self._steps):
            self._restore(self._before[steps])
            self._legal = None
            del self._steps[steps:], self._before[steps:]
            self._unknown = {step: seen for step, seen in self._unknown.items() if step < steps}

    def copy(self) -> Self:
        """An independent game with the same past and the same dice to come."""
        return copy.copy(self)

    def __getstate__(self) -> dict[str, Any]:
        own = {"_steps": list(self._steps), "_before": list(self._before), "_legal": None}
        return vars(self) | own | {"_position": self._snapshot()}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        self._restore(fields["_position"])

    def hint(self, agent: AgentLike = BEST) -> pd.DataFrame:
        """The legal moves as a built-in agent ranks them: `move` and `value`, its choice first."""
        self._need_a_move()
        adviser = checked_adviser(self.engine, agent)
        moves, values, chosen = weigh(adviser, self.view(), len(self._steps))
        order = [chosen, *(i for i in np.argsort(-values, kind="stable") if i != chosen)]
        ranked = pd.Series([moves[i] for i in order], dtype=object)
        table = MoveTable({"move": ranked, "value": values[order]})
        table.attrs["unit"] = unit_of(adviser, self.rules, self.players)
        return table

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Write the rules, rolls and moves as JSON, which `gamelab.load` reads."""
        return write_game(self, path, overwrite)

    def transcript(self) -> str:
        """The game as a person would write it down, which `gamelab.read_game` reads."""
        return transcript_of(self)

    def __repr__(self) -> str:
        if self.over:
            status = f"scores {self.scores}" if self.finished else "given up at the move limit"
        else:
            status = "dice are due" if self.to_move == CHANCE else f"seat {self.to_move} to move"
        return f"<{self.engine.title} for {self.players}: {status}>"

    def _repr_html_(self) -> str | None:
        if not self.engine.board:
            return None
        boards = importlib.import_module("gamelab.ui.figures.boards")
        return boards.draw(self._view(SPECTATOR), game=self).picture()


def unseen_moves(game: BaseGame) -> set[int]:
    """The steps of the moves whose player had seen a roll that is unknown to us."""
    blind: dict[int | None, bool] = {}
    found = set()
    for index, step in enumerate(game.history):
        if step.dice is not None:
            blind[step.seat] = index in game._unknown
        elif blind.get(step.seat) or blind.get(None):
            found.add(index)
    return found


def ranked_moves(game: BaseGame, agent: AgentLike = BEST) -> pd.DataFrame:
    """A game's `advise`: a hint, with each move's `cost` against the agent's own choice."""
    table = game.hint(agent)
    table["cost"] = (table["value"][0] - table["value"]).clip(lower=0)
    return table
