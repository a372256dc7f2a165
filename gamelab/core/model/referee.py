"""Asking a rulebook, so that a mistake in it is reported with the method and the state."""

from __future__ import annotations

import math
import numbers
import reprlib
import traceback
from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np

from .. import checks
from ..errors import RulebookError
from ..native.kernels import CHANCE, OVER, SHARED, SPECTATOR
from .rolls import Throw
from .rulebook import OPTIONAL, REQUIRED, Rulebook, aim_of
from .rules import engine_of

_STATE = reprlib.Repr()
_STATE.maxother = _STATE.maxstring = 400
_STATE.maxtuple = _STATE.maxlist = _STATE.maxfrozenset = 40


def shown(state: Any) -> str:
    """A state as a message shows it."""
    return _STATE.repr(state)


def blamed(rules: Rulebook, state: Any, error: Exception) -> Exception:
    """What to raise, from `error`, for an exception that came out of a rulebook's method.

    Loops that call the methods directly, for speed, catch once and come here.
    """
    if not isinstance(error, RulebookError):
        for frame, _ in traceback.walk_tb(error.__traceback__):
            code = frame.f_code
            own = code.co_argcount and frame.f_locals.get(code.co_varnames[0]) is rules
            if own and code.co_name in REQUIRED + OPTIONAL:
                return _raised(rules, code.co_name, state, error)
    return error


def _raised(rules: Rulebook, method: str, state: Any, error: Exception) -> RulebookError:
    where = f"for {state} players" if method == "start" else f"in the state {shown(state)}"
    return RulebookError(
        f"{type(rules).__name__}.{method} raised {type(error).__name__} {where}: {error}"
    )


class Referee:
    """A rulebook at a table of `players`. Each of its answers is checked."""

    def __init__(self, rules: Rulebook, players: int) -> None:
        self.rules = rules
        self.players = players
        self.engine = engine_of(rules)
        self.aim = aim_of(rules, players)

    def ask(self, method: str, state: Any, *more: Any) -> Any:
        """A method's answer, as it is."""
        try:
            return getattr(self.rules, method)(state, *more)
        except RulebookError:
            raise
        except Exception as error:
            raise _raised(self.rules, method, state, error) from error

    def refuse(self, method: str, state: Any, problem: str) -> NoReturn:
        """Report a breach of the contract."""
        where = "" if method == "start" else f", in the state {shown(state)}"
        raise RulebookError(f"{type(self.rules).__name__}.{method} {problem}{where}") from None

    def _state_from(self, method: str, state: Any, *more: Any) -> Any:
        found = self.ask(method, state, *more)
        if found is None:
            self.refuse(method, state, "returned None instead of a state")
        try:
            hash(found)
        except TypeError:
            advice = "use tuples and frozensets, not lists, sets or dicts"
            self.refuse(method, state, f"gave {shown(found)}, which is not hashable ({advice})")
        return found

    def _seat_from(self, method: str, state: Any, others: str) -> Any:
        seat = self.ask(method, state)
        lowest = CHANCE if method == "to_move" else 0
        whole = type(seat) is int or isinstance(seat, numbers.Integral)
        if seat is not None and not (whole and lowest <= seat < self.players):
            allowed = f"a seat from 0 to {self.players - 1}{others}"
            self.refuse(method, state, f"must give {allowed}, not {checks.brief(seat)}")
        return seat

    def start(self) -> Any:
        """The first state."""
        return self._state_from("start", self.players)

    def to_move(self, state: Any) -> int:
        """A seat, CHANCE or OVER."""
        seat = self._seat_from("to_move", state, ", gamelab.CHANCE or None")
        return OVER if seat is None else int(seat)

    def roller(self, state: Any) -> int:
        """A seat, or SHARED."""
        seat = self._seat_from("roller", state, " or None")
        return SHARED if seat is None else int(seat)

    def _listed(self, method: str, state: Any) -> list[Any]:
        answer = self.ask(method, state)
        if isinstance(answer, set | frozenset):
            self.refuse(method, state, "gave a set, whose order differs from run to run: sort it")
        if not hasattr(answer, "__iter__"):
            self.refuse(method, state, f"must give a list, not {checks.brief(answer)}")
        try:
            return list(answer)
        except Exception as error:  # a generator runs only now
            raise _raised(self.rules, method, state, error) from error

    def moves(self, state: Any) -> list[Any]:
        """The legal moves."""
        moves = self._listed("moves", state)
        if not moves:
            advice = 'skip the seat in to_move, or offer a move such as "pass"'
            self.refuse("moves", state, f"leaves the seat to move with no move ({advice})")
        return moves

    def play(self, state: Any, move: Any) -> Any:
        """The state after a move."""
        return self._state_from("play", state, move)

    def chances(self, state: Any) -> Mapping[Any, Any]:
        """The outcomes and their weights."""
        chances = self.ask("chances", state)
        if isinstance(chances, Throw):
            return chances
        if not isinstance(chances, Mapping) or not chances:
            wanted = "a dict of outcomes and their weights"
            self.refuse("chances", state, f"must give {wanted}, not {checks.brief(chances)}")
        for outcome, weight in chances.items():
            if not (isinstance(weight, numbers.Real) and 0 < weight < math.inf):  # type: ignore[operator]
                problem = f"gives {checks.brief(outcome)} the weight {checks.brief(weight)}"
                self.refuse("chances", state, f"{problem}, but weights must be positive numbers")
        return chances

    def roll(self, state: Any, outcome: Any) -> Any:
        """The state after a roll."""
        return self._state_from("roll", state, outcome)

    def per_seat(self, method: str, state: Any) -> list[float]:
        """The `scores`, `standings` or `estimate`."""
        values = self._listed(method, state)
        try:
            if len(values) == self.players and all(map(math.isfinite, values)):
                return list(map(float, values))
        except (TypeError, OverflowError):
            pass
        wanted = f"a finite number for each of the {self.players} seats"
        self.refuse(method, state, f"must give {wanted}, not {checks.brief(values)}")

    def so_far(self, method: str, state: Any) -> list[float]:
        """The `scores` or `standings` in any state; zeros where they are known only at the end."""
        try:
            return self.per_seat(method, state)
        except RulebookError:
            if self.to_move(state) == OVER:
                raise
            return [0.0] * self.players

    def features(self, state: Any) -> list[float]:
        """A rulebook's own numbers for the learner."""
        values = self._listed("features", state)
        if not all(isinstance(v, numbers.Real | np.bool_) and math.isfinite(v) for v in values):
            self.refuse("features", state, f"must give finite numbers, not {checks.brief(values)}")
        return list(map(float, values))

    def results(self, state: Any) -> list[float]:
        """Each seat's share of the win at the end; or its score, if that is the aim."""
        if self.aim == "score":
            return self.per_seat("scores", state)
        standings = self.per_seat("standings", state)
        best = max(standings)
        return [(standing == best) / standings.count(best) for standing in standings]

    def without_points(self, state: Any) -> Any:
        """The state with its points so far taken out."""
        return self._state_from("without_points", state)

    def visible(self, state: Any, seat: int) -> Any:
        """What a seat, or a SPECTATOR, sees."""
        if not self.engine.hides:
            return state
        return self._state_from("visible", state, None if seat == SPECTATOR else seat)

    def redraw(self, seen: Any, seat: int, rng: Any) -> Any:
        """A whole state that a seat could be in."""
        if not self.engine.hides:
            return seen
        return self._state_from("redraw", seen, None if seat == SPECTATOR else seat, rng)
