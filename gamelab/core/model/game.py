"""One game, step by step."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from .. import checks, wiring
from ..errors import NotationError
from ..native.kernels import CHANCE, OVER, SCORE, SHARED, SPECTATOR, STANDING, Array, Record
from .adapters import Adapter, RulebookAdapter, adapter_for, as_dice, kernel_adapter
from .agents import BEST, AgentLike, checked_adviser, evaluate_moves, unit_of
from .engine import Engine, Move
from .moves import MoveTable, locate, understand
from .rulebook import Rulebook
from .rules import BaseRules, checked_engine, checked_rules, plain
from .saved_games import write_game
from .transcripts.typed import after_typed
from .transcripts.writing import transcript_of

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


class Game:
    """A game in progress, under a game's `Rules()` or any rulebook.

    With `dice="manual"` it waits for `roll` whenever dice are due. `first` is the seat that begins;
    by default the rules decide. Each compiled game has a subclass, which sets `engine` and has a
    `from_position` of its own.
    """

    engine: Engine

    def __init_subclass__(cls) -> None:
        if "engine" in vars(cls):
            cls.engine.game = cls
            cls.engine.rules._engine = cls.engine

    def __new__(  # it repeats the arguments of __init__, since help() shows these
        cls,
        rules: Any = None,
        players: int | None = None,
        seed: int | None = None,
        dice: str = "random",
        first: int | None = None,
    ) -> Self:
        own = checked_engine(rules).game if cls is Game and rules is not None else cls
        return super().__new__(own)

    def __init__(
        self,
        rules: Any = None,
        players: int | None = None,
        seed: int | None = None,
        dice: str = "random",
        first: int | None = None,
    ) -> None:
        if hasattr(self, "engine"):
            rules = checked_rules(rules, self.engine.rules)
        checked_engine(rules)
        self._begin(adapter_for(rules, players), checks.seed(seed), 0, dice, first)

    @classmethod
    def from_position(
        cls,
        state: Any,
        *,
        rules: Rulebook,
        players: int | None = None,
        seed: int | None = None,
        dice: str = "random",
    ) -> Self:
        """The game from one of a rulebook's states."""
        engine = checked_engine(checks.instance("rules", rules, Rulebook))
        adapter = RulebookAdapter(rules, engine.checked_players(players))
        return cls._at(adapter, adapter.at(state), None, checks.seed(seed), 0, dice)

    @classmethod
    def _from_saved(cls, **arguments: Any) -> Self:
        """`from_position` for a file, which must open even if its position is now refused."""
        return cls.from_position(**arguments)

    @classmethod
    def _at(cls, *opening: Any) -> Self:
        game = cls.__new__(cls)
        game._open(*opening)
        return game

    def _begin(
        self, adapter: Adapter[Any], seed: int, number: int, dice: str, first: int | None
    ) -> None:
        """Start game `number` of a seed."""
        position, first = adapter.start(seed, number, first)
        origin = {"players": adapter.players, "first": first}
        self._open(adapter, position, origin, seed, number, dice)

    def _open(
        self, adapter: Adapter[Any], position: Any, origin: Any, seed: int, number: int, dice: str
    ) -> None:
        self.engine = adapter.engine
        self._adapter = adapter
        self._origin = origin  # how to set the game up again; None if that cannot be said
        self._seed = seed
        self._number = number
        self._manual = checks.choice("dice", dice, ("random", "manual")) == "manual"
        self._limit = self.engine.move_limit
        self._names: tuple[str, ...] | None = None
        self.seat_places = tuple(range(self.players))  # a table may leave places empty
        self._steps: list[Step] = []
        self._positions = [position]  # before each step, and after the last
        self._unknown: dict[int, tuple[int, ...]] = {}  # the dice seen, by step; never changed
        self._arrive()
        self._settle()

    def _arrive(self) -> None:
        """Make the last position the present one."""
        self._position = self._positions[-1]
        self._mover = self._adapter.to_move(self._position)  # a seat, CHANCE or OVER
        self._legal: tuple[list[int], list[Move]] | None = None

    @property
    def rules(self) -> Any:
        """The rules in play."""
        return self._adapter.rules

    @property
    def seed(self) -> int:
        """The seed of the dice, drawn if none was given."""
        return self._seed

    @property
    def players(self) -> int:
        """The number of seats."""
        return self._adapter.players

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
        return None if self.over else self._mover

    @property
    def finished(self) -> bool:
        """Whether the game has ended by its rules."""
        return self._mover == OVER

    @property
    def over(self) -> bool:
        """Whether the game has finished, or was given up at the move limit."""
        return self.finished or len(self._steps) >= self._limit

    @property
    def state(self) -> Any:
        """The position as the rulebook's state, with what is hidden."""
        return self._adapter.state(self._position)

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
            return self._view(max(self._mover, SPECTATOR))
        return self._view(checks.whole("seat", seat, 0, self.players - 1))

    def _view(self, seat: int) -> Any:
        return self._adapter.view(self._position, seat)

    def _outcome(self) -> Array:
        return self._adapter.outcome(self._position)

    def _roller(self) -> int:
        return self._adapter.roller(self._position)

    def _asked(self) -> tuple[int, int | None] | None:
        return self._adapter.asked(self._position)

    def _due(self) -> str:
        return self._adapter.due(self._position)

    def _entered(self, typed: Any) -> Any:
        return self._adapter.entered(self._position, typed)

    def legal_moves(self) -> list[Move]:
        """The moves of the seat to move; none before a roll or once the game is over."""
        return list(self._options()[1])

    def _options(self) -> tuple[list[int], list[Move]]:
        if self._legal is None:
            self._legal = (
                ([], [])
                if self.to_move in (None, CHANCE)
                else self._adapter.options(self._position)
            )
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
        try:
            index = understand(move, moves, self.view()) if index is None else index
        except NotationError as error:
            self._adopt(after_typed(self, move, error))
        else:
            self._apply(codes[index], moves[index])
        self._settle()

    def roll(self, dice: Any = None) -> None:
        """Enter the dice that are due, as people type them. With none, the seed rolls them."""
        if self.to_move != CHANCE:
            why = "a move is due" if self._manual else "Game(dice='manual') waits for dice"
            raise ValueError(f"no roll is due: {'the game is over' if self.over else why}")
        try:
            outcome = self._drawn() if dice is None else self._entered(dice)
        except NotationError as error:
            if not isinstance(dice, str):
                raise
            self._adopt(after_typed(self, dice, error))
        else:
            self._roll(outcome)

    def _adopt(self, after: Game) -> None:
        """Take the one step by which a copy of this game is ahead."""
        self._unknown = after._unknown
        self._take(after._steps[-1], after._position)

    def _drawn(self) -> Any:
        return self._adapter.drawn(self._position, self._seed, self._number)

    def _apply(self, code: int, move: Move) -> None:
        self._take(Step(self._mover, move), self._adapter.play(self._position, code, move))

    def _roll(self, outcome: Any) -> None:
        seat, after = self._roller(), self._adapter.roll(self._position, outcome)
        self._take(Step(None if seat == SHARED else seat, None, as_dice(outcome)), after)

    def _take(self, step: Step, position: Any) -> None:
        self._steps.append(step)
        self._positions.append(position)
        self._arrive()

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
            del self._steps[steps:], self._positions[steps + 1 :]
            self._arrive()
            self._unknown = {step: seen for step, seen in self._unknown.items() if step < steps}

    def copy(self) -> Self:
        """An independent game with the same past and the same dice to come."""
        return copy.copy(self)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_steps": list(self._steps), "_positions": list(self._positions)}

    def hint(self, agent: AgentLike = BEST) -> pd.DataFrame:
        """The legal moves as a built-in agent ranks them: `move` and `value`, its choice first."""
        self._need_a_move()
        adviser = checked_adviser(self.engine, agent)
        moves, values, chosen = evaluate_moves(adviser, self.view(), len(self._steps))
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
        return wiring.board_html(self._view(SPECTATOR), self)


def unseen_rolls(game: Game) -> tuple[int, ...]:
    """The steps of the unknown rolls whose dice matter. Those of a bust, say, do not."""
    return game.unknown if game.engine.hides else ()


def unseen_moves(game: Game) -> set[int]:
    """The steps of the moves whose player had seen a roll that is unknown to us."""
    blind: dict[int | None, bool] = {}
    found = set()
    for index, step in enumerate(game.history):
        if step.dice is not None:
            blind[step.seat] = index in game._unknown
        elif blind.get(step.seat) or blind.get(None):
            found.add(index)
    return found


def advise(game: Game, agent: AgentLike = BEST) -> pd.DataFrame:
    """A position's `move`s, ranked, with their `value`, and `cost` against the agent's choice."""
    table = game.hint(agent)
    table["cost"] = (table["value"][0] - table["value"]).clip(lower=0)
    return table


def game_at(
    rules: BaseRules, state: Record, position: Mapping[str, Any] | None, seed: int | None, dice: str
) -> Any:
    """A compiled game from a valid record. `position` has the `from_position` arguments for it."""
    adapter = kernel_adapter(rules, int(state["players"]))
    origin = None if position is None else {"position": plain(position)}
    return adapter.engine.game._at(adapter, state.tobytes(), origin, checks.seed(seed), 0, dice)


def whole_state(game: Game) -> Record:
    """A copy of a compiled game's record, with what is hidden."""
    return kernel_adapter(game.rules, game.players).record(game._position)


def share_dice(game: Game, source: Game) -> None:
    """Let a game's coming rolls be those that another game's seed gives."""
    game._seed = source._seed
    game._number = source._number


def position_before(game: Game, step: int) -> Any:
    """A copy of a game as it stood before an entry of its history."""
    position = game.copy()
    position._rewind(step)
    return position


def before_moves(game: Game) -> Iterator[tuple[Any, Move]]:
    """A copy of a game as it stood before each of its moves, and that move."""
    for index, step in enumerate(game.history):
        if step.dice is None:
            yield position_before(game, index), step.move


def view_before(game: Game, step: int) -> Any:
    """What the seat that took a step of the history saw just before it."""
    seat = game._steps[step].seat
    return game._adapter.view(game._positions[step], SPECTATOR if seat is None else seat)
