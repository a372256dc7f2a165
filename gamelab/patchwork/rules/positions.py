"""A position that someone entered from a real table."""

from __future__ import annotations

import functools
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from gamelab.core import checks
from gamelab.core.model.rules import packed
from gamelab.core.native.kernels import Record
from gamelab.core.wording import counted

from .bitboards import free_words
from .compiled import STATE, start
from .options import MAX_LEATHER, Rules
from .patches import UNKNOWN, Patch
from .squares import SQUARES, checked_quilt, fills_seven_by_seven

MAX_BUTTONS = 1_000_000
MAX_INCOME = 10_000


class Position(NamedTuple):
    """The arguments of `Game.from_position`, checked and complete."""

    circle: tuple[int, ...]
    quilts: list[tuple[int, ...]]
    buttons: tuple[int, ...]
    income: tuple[int, ...]
    positions: tuple[int, ...]
    leather_due: int
    to_move: int
    bonus_seat: int | None


def checked_position(
    rules: Rules, circle: Any, quilts: Any, buttons: Any, income: Any, positions: Any,
    to_move: Any, leather_due: Any, bonus_seat: Any,
) -> Position:  # fmt: skip
    """A position from a user's arguments, or an error that says why there is none like it."""
    patches = len(rules.patches)
    circle = checks.wholes("circle", circle, 1, patches, fewest=0, most=patches)
    if len(set(circle)) < len(circle):
        raise ValueError(f"circle must name each patch once, not {checks.brief(circle)}")
    given = checks.items("quilts", quilts, 2, 2)
    quilts = [checked_quilt(f"quilts[{seat}]", quilt) for seat, quilt in enumerate(given)]
    pair = functools.partial(checks.wholes, low=0, fewest=2, most=2)
    buttons = pair("buttons", [rules.buttons] * 2 if buttons is None else buttons, high=MAX_BUTTONS)
    income = pair("income", income, high=MAX_INCOME)
    positions = pair("positions", positions, high=rules.track)
    leather_due = checks.whole("leather_due", leather_due, 0, MAX_LEATHER)
    usual = np.argmax(positions) if leather_due else np.argmin(positions)
    to_move = checks.whole("to_move", usual if to_move is None else to_move, 0, 1)
    bonus_seat = _checked_bonus(quilts, bonus_seat)
    position = Position(
        circle, quilts, buttons, income, positions, leather_due, to_move, bonus_seat
    )
    _check_mover(rules, position)
    return position


def _check_mover(rules: Rules, position: Position) -> None:
    seat, due = position.to_move, position.leather_due
    own, other = position.positions[seat], position.positions[1 - seat]
    if due:
        passed = sum(other < step <= own for step in rules.leather_steps)
        most = min(passed, SQUARES - len(position.quilts[seat]))
        if due > most:
            raise ValueError(f"leather_due is {due}, but seat {seat} can have {most} to place")
    elif own > other:
        raise ValueError(f"to_move must be the seat further back, {1 - seat}, not {seat}")
    elif own == rules.track:
        raise ValueError(f"positions has both seats at {own}, where the game is over")


def check_income(rules: Rules, position: Position) -> None:
    """Refuse more income than the patches that have left the circle can pay on these quilts."""
    sold = [patch for n, patch in enumerate(rules.patches, start=1) if n not in position.circle]
    for seat, (income, quilt) in enumerate(zip(position.income, position.quilts, strict=True)):
        if income > (most := _most_income(sold, len(quilt))):
            raise ValueError(
                f"income[{seat}] is {income:,}, but the patches that are not in the circle can "
                f"pay at most {most} on that quilt's {counted(len(quilt), 'covered square')}"
            )
    if sum(position.income) > (most := _most_income(sold, sum(map(len, position.quilts)))):
        raise ValueError(
            f"income is {sum(position.income):,} in all, but the patches that are not in the "
            f"circle can pay at most {most} on both quilts together"
        )


def _most_income(patches: list[Patch], squares: int) -> int:
    """The income of the richest squares of some patches, which no real quilt of them exceeds."""
    rates = [Fraction(patch.income, patch.area) for patch in patches for _ in range(patch.area)]
    return int(sum(sorted(rates, reverse=True)[:squares]))


def _checked_bonus(quilts: list[tuple[int, ...]], bonus_seat: object) -> int | None:
    filled = [seat for seat in (0, 1) if fills_seven_by_seven(quilts[seat])]
    if bonus_seat is None:
        if len(filled) == 2:
            raise ValueError("both quilts have a 7×7 area: say who was first with bonus_seat")
        return filled[0] if filled else None
    seat = checks.whole("bonus_seat", bonus_seat, 0, 1)
    if seat not in filled:
        raise ValueError(f"bonus_seat is {seat}, but that quilt has no full 7×7 area")
    return seat


def state_at(rules: Rules, position: Position) -> Record:
    """The compiled game's record of a position."""
    state = np.zeros(1, STATE)[0]
    start(packed(rules), state)
    state["players"] = 2
    state["first"] = state["to_move"] = position.to_move
    state["buttons"] = position.buttons
    state["income"] = position.income
    state["position"] = position.positions
    state["leather_due"] = position.leather_due
    state["unsold"] = len(position.circle)
    state["circle"][: len(position.circle)] = position.circle
    for seat, squares in enumerate(position.quilts):
        state["free"][seat] = free_words(squares)
        state["sewn"][seat].flat[list(squares)] = UNKNOWN
        if position.positions[seat] == rules.track:
            state["first_home"] = seat
    if position.bonus_seat is not None:
        state["bonus_seat"] = position.bonus_seat
    return state
