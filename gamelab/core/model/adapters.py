"""The two ways in which rules are written, kernels and a rulebook, as `Game` needs them."""

from __future__ import annotations

import abc
import functools
import re
from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from .. import checks
from ..errors import NotationError
from ..native.chance import DICE, roll_for, starter, stream
from ..native.kernels import COUNTS, HEADER, SHARED, SHUFFLE, SPECTATOR, Array, Record, thaw
from .engine import Engine, Move
from .moves import codebook
from .notation import dice_due, entered_dice
from .referee import Referee
from .rolls import Dice, Throw, Turns, draw, subkey
from .rulebook import Rulebook, defines
from .rules import BaseRules, engine_of, plain, twin_rules
from .view import View

P = TypeVar("P")
LISTED = 12


class Adapter(abc.ABC, Generic[P]):
    """Rules at a table of `players`. Its positions, of type P, never change."""

    def __init__(self, rules: BaseRules, players: int) -> None:
        self.rules = rules
        self.players = players
        self.engine: Engine = engine_of(rules)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.rules, self.players)

    @abc.abstractmethod
    def start(self, seed: int, number: int, first: int | None) -> tuple[P, int | None]:
        """The first position of game `number` of a seed, and the seat that was chosen to begin."""

    @abc.abstractmethod
    def state(self, position: P) -> Any:
        """A position as a rulebook's state, with what is hidden."""

    @abc.abstractmethod
    def to_move(self, position: P) -> int:
        """A seat, CHANCE or OVER."""

    @abc.abstractmethod
    def options(self, position: P) -> tuple[list[int], list[Move]]:
        """The legal moves' codes, which a run records, and the moves."""

    @abc.abstractmethod
    def play(self, position: P, code: int, move: Move) -> P:
        """The position after a legal move."""

    @abc.abstractmethod
    def roller(self, position: P) -> int:
        """The seat that the due roll is for, or SHARED."""

    @abc.abstractmethod
    def asked(self, position: P) -> tuple[int, int | None] | None:
        """The number of dice that are due and their faces, None for a shuffle's; or no dice."""

    @abc.abstractmethod
    def due(self, position: P) -> str:
        """The roll that is due, to follow "Enter"."""

    @abc.abstractmethod
    def drawn(self, position: P, seed: int, number: int) -> Any:
        """The roll that game `number` of a seed has here."""

    @abc.abstractmethod
    def entered(self, position: P, typed: Any) -> Any:
        """The roll that a person typed, checked."""

    @abc.abstractmethod
    def roll(self, position: P, outcome: Any) -> P:
        """The position after a roll."""

    @abc.abstractmethod
    def outcome(self, position: P) -> Array:
        """A row per seat, with at least the columns SCORE and STANDING."""

    @abc.abstractmethod
    def view(self, position: P, seat: int) -> View:
        """What a seat, or a SPECTATOR, sees."""

    @abc.abstractmethod
    def legal(self, seen: Any, seat: int) -> list[Move]:
        """The legal moves, from what the view of the seat to move holds."""

    @abc.abstractmethod
    def redrawn(self, seen: Any, seat: int, seed: int) -> P:
        """A position that a seat would see as it sees this one."""


class KernelAdapter(Adapter[bytes]):
    """Compiled rules. A position is the bytes of a record."""

    def __init__(self, rules: BaseRules, players: int) -> None:
        super().__init__(rules, players)
        self.book = codebook(rules)
        self.kernels = self.book.kernels

    def record(self, position: bytes) -> Record:
        """A copy of a position that kernels can write to."""
        return thaw(self.kernels.state, position)

    def start(self, seed: int, number: int, first: int | None) -> tuple[bytes, int]:
        if first is None:
            first = starter(seed, number, self.players) if self.engine.random_start else 0
        first = checks.whole("first", first, 0, self.players - 1)
        record = self.kernels.blank(self.players, first)
        self.kernels.start(self.book.record, record)
        return record.tobytes(), first

    def state(self, position: bytes) -> Any:
        return self.kernels.unpack(self.rules, np.frombuffer(position, self.kernels.state)[0])

    def to_move(self, position: bytes) -> int:
        return memoryview(position)[:4].cast("i")[0]

    def options(self, position: bytes) -> tuple[list[int], list[Move]]:
        codes = self.book.legal(self.record(position))
        return codes, [self.book[code] for code in codes]

    def play(self, position: bytes, code: int, move: Move) -> bytes:
        after = bytearray(position)
        self.kernels.apply(self.book.record, np.frombuffer(after, self.kernels.state)[0], code)
        return bytes(after)

    def roller(self, position: bytes) -> int:
        return int(_header(position)["roll_seat"])

    def asked(self, position: bytes) -> tuple[int, int | None]:
        header = _header(position)
        faces = int(header["roll_faces"])
        return int(header["roll_count"]), None if faces == SHUFFLE else faces

    def due(self, position: bytes) -> str:
        return dice_due(*self.asked(position))

    def drawn(self, position: bytes, seed: int, number: int) -> tuple[int, ...]:
        header = _header(position)
        dice = np.zeros(header["roll_count"], np.int64)
        roll_for(seed, number, header, dice)
        return tuple(dice.tolist())

    def entered(self, position: bytes, typed: Any) -> tuple[int, ...]:
        return entered_dice(typed, *self.asked(position), self.engine.faces)

    def roll(self, position: bytes, outcome: tuple[int, ...]) -> bytes:
        after, dice = bytearray(position), np.array(outcome, np.int64)
        self.kernels.roll(self.book.record, np.frombuffer(after, self.kernels.state)[0], dice)
        return bytes(after)

    def outcome(self, position: bytes) -> Array:
        table = np.zeros((self.players, COUNTS + len(self.engine.counts)))
        self.kernels.outcome(self.book.record, self.record(position), table)
        return table

    def view(self, position: bytes, seat: int) -> View:
        if self.kernels.hide:
            record = self.record(position)
            self.kernels.hide(self.book.record, record, seat)
            position = record.tobytes()
        return self.engine.view(self, position, seat, self.to_move(position))

    def legal(self, seen: bytes, seat: int) -> list[Move]:
        return self.options(seen)[1]

    def redrawn(self, seen: bytes, seat: int, seed: int) -> bytes:
        record = self.record(seen)
        if self.kernels.redraw:
            self.kernels.redraw(self.book.record, record, seat, stream(seed))
        return record.tobytes()


def _header(position: bytes) -> Record:
    return np.frombuffer(position, HEADER, count=1)[0]


class Position(NamedTuple):
    """A rulebook's state, who is to move in it, and the turns that led to it."""

    state: Any
    to_move: int
    turns: Turns


class RulebookAdapter(Adapter[Position]):
    """Rules in plain Python, each of whose answers the referee checks."""

    def __init__(self, rules: Rulebook, players: int) -> None:
        super().__init__(rules, players)
        self.referee = Referee(rules, players)

    def at(self, state: Any, turns: Turns | None = None) -> Position:
        """A state as a position, by default one that a game begins in."""
        return Position(state, self.referee.to_move(state), turns or Turns(self.players))

    def start(self, seed: int, number: int, first: int | None) -> tuple[Position, None]:
        if first is not None:
            raise ValueError(
                f"first must be None, not {checks.brief(first)}: start says who begins"
            )
        return self.at(self.referee.start()), None

    def state(self, position: Position) -> Any:
        return position.state

    def to_move(self, position: Position) -> int:
        return position.to_move

    def options(self, position: Position) -> tuple[list[int], list[Move]]:
        moves = self.referee.moves(position.state)
        return list(range(len(moves))), moves

    def play(self, position: Position, code: int, move: Move) -> Position:
        state, seat, turns = position
        if seat != turns.seat or self.players == 1:
            turns = turns.copy()
            turns.begin(seat)
        return self.at(self.referee.play(state, move), turns)

    def roller(self, position: Position) -> int:
        return self.referee.roller(position.state)

    def chances(self, position: Position) -> Mapping[Any, Any]:
        """The outcomes of the roll that is due, and their weights."""
        return self.referee.chances(position.state)

    def asked(self, position: Position) -> tuple[int, int | None] | None:
        chances = self.chances(position)
        return (chances.count, chances.faces) if isinstance(chances, Throw) else None

    def due(self, position: Position) -> str:
        asked = self.asked(position)
        return dice_due(*asked) if asked else f"the roll ({_listed(self.chances(position))})"

    def _turns_at_roll(self, position: Position) -> Turns:
        turns, roller = position.turns.copy(), self.roller(position)
        if roller not in (SHARED, turns.seat):
            turns.begin(roller)
        return turns

    def drawn(self, position: Position, seed: int, number: int) -> Any:
        dice_key = subkey(subkey(subkey(0, seed), number), DICE)
        return draw(self.chances(position), self._turns_at_roll(position).next_key(dice_key))

    def entered(self, position: Position, typed: Any) -> Any:
        chances = self.chances(position)
        if isinstance(chances, Throw):
            dice = entered_dice(typed, chances.count, chances.faces, self.engine.faces)
            return chances._outcome(dice) if isinstance(chances, Dice) else dice
        return _typed_outcome(typed, chances)

    def roll(self, position: Position, outcome: Any) -> Position:
        turns = self._turns_at_roll(position)
        turns.rolls += 1
        return self.at(self.referee.roll(position.state, outcome), turns)

    def outcome(self, position: Position) -> Array:
        per_seat = self.referee.per_seat
        return np.transpose([per_seat(m, position.state) for m in ("scores", "standings")])

    def view(self, position: Position, seat: int) -> View:
        return self.view_of(position.state, seat, position.to_move)

    def view_of(self, state: Any, seat: int, to_move: int) -> View:
        """`view`, for loops that keep bare states."""
        seen = self.referee.visible(state, seat) if self.engine.hides else state
        return self.engine.view(self, seen, seat, to_move, seen)

    def legal(self, seen: Any, seat: int) -> list[Move]:
        whole = self.redrawn(seen, seat, 0).state if defines(self.rules, "redraw") else seen
        return self.referee.moves(whole)

    def redrawn(self, seen: Any, seat: int, seed: int) -> Position:
        return self.at(self.referee.redraw(seen, seat, np.random.default_rng(seed)))


def as_dice(outcome: Any) -> tuple[Any, ...]:
    """An outcome as a history holds it."""
    return outcome if isinstance(outcome, tuple) else (outcome,)


def _words(value: Any) -> list[str]:
    text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return re.findall(r"""[^\s,;{}\[\]()'"]+""", text.casefold())


def _listed(chances: Mapping[Any, Any]) -> str:
    texts = [" ".join(map(str, as_dice(outcome))) for outcome in chances]
    more = f" and {len(texts) - LISTED:,} more" if len(texts) > LISTED else ""
    return ", ".join(texts[:LISTED]) + more


def _typed_outcome(typed: Any, chances: Mapping[Any, Any]) -> Any:
    """The one outcome that a value, its saved form or its text stands for."""
    saved, words = plain(typed), _words(typed)
    readings = (
        lambda outcome: saved == plain(outcome),
        lambda outcome: saved == plain(as_dice(outcome)),
        lambda outcome: words in (_words(outcome), _words(plain(outcome))),
        lambda outcome: sorted(words) == sorted(_words(outcome)),  # dice fall in any order
        lambda outcome: words == ["".join(_words(outcome))],
    )
    for fits in readings:
        if len(found := [outcome for outcome in chances if fits(outcome)]) == 1:
            return found[0]
    raise NotationError(
        f"{checks.brief(typed)} cannot be rolled here; these can: {_listed(chances)}"
    )


kernel_adapter = functools.lru_cache(maxsize=64)(KernelAdapter)


def adapter_for(rules: Any, players: int | None) -> Adapter[Any]:
    """The adapter for some rules, and a user's number of players."""
    make = RulebookAdapter if isinstance(rules, Rulebook) else kernel_adapter
    return make(rules, engine_of(rules).checked_players(players))


def compiled_view(view: View) -> View | None:
    """A view as a game's kernels read it; None if a house rule has led where they cannot go."""
    if isinstance(view._adapter, KernelAdapter):
        return view
    rules = twin_rules(view.rules)
    record = rules and engine_of(rules).kernels.pack(view.rules, view.state)
    if record is None:
        return None
    seat = SPECTATOR if view.seat is None else view.seat
    return kernel_adapter(rules, view.players).view(record.tobytes(), seat)


def view_record(view: View) -> Record:
    """A copy of the record behind a view of compiled rules, without what its seat cannot see."""
    return view._adapter.record(view._seen)


def usual_moves(view: View, moves: list[Move]) -> list[Move] | None:
    """Those of some moves that a game's usual rules allow; None if they have no such position."""
    usual = compiled_view(view)
    if usual is None:
        return None
    if usual is view or not moves:
        return moves
    known = {(type(move), move) for move in usual._legal()}
    return [move for move in moves if (type(move), move) in known]
