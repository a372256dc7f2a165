"""Squares, quilts and moves as people type them, and why a move is not legal."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from gamelab.core import checks
from gamelab.core.model.game import Step
from gamelab.core.model.language import Event, Language
from gamelab.core.model.rules import rulebook_of
from gamelab.core.wording import counted

from .rules import (
    EMPTY,
    LEATHER,
    MAX_TEXT,
    NAMES,
    SIDE,
    SQUARES,
    Advance,
    Buy,
    Leather,
    Move,
    View,
    named,
    normalised,
    orientations,
    placements,
    rectangle,
)

FORMS = "'advance', 'buy 1 on a1 b1' or 'leather on c3'"
NO_SQUARES = re.compile(r"\s*(none|empty|-)\s*", re.IGNORECASE)
FILLERS = ("buy", "take", "put", "to", "->", "→")
SQUARE_WORDS = re.compile(r"(?:[a-z][0-9]+|[-–/])+")

PAID = "{who} paid {n} buttons"
EARNED = "{who} got {n} buttons"
INCOME = "{who} got an income of {n}"
MOVED = "{who} moved {n} steps"
GOT_LEATHER = "{who} got a leather patch"
BUTTONS = "{who} has {n} buttons"
POSITION = "{who} is on step {n}"
BONUS = "{who} has the 7×7 bonus"


def events(before: View, step: Step, after: View) -> Iterator[Event]:
    """What a move brought about. Buttons may be told for the steps, as income, or as their sum."""
    seat, book = step.seat, rulebook_of(before.rules)
    if seat is None or not isinstance(step.move, Advance | Buy):
        return
    steps = after.positions[seat] - before.positions[seat]
    paid = book.price(step.move.patch) if isinstance(step.move, Buy) else 0
    got = after.buttons[seat] - before.buttons[seat] + paid
    for_steps = steps if isinstance(step.move, Advance) else 0
    if isinstance(step.move, Buy):
        yield Event(PAID, seat, paid)
    yield from (Event(EARNED, seat, n) for n in (got, for_steps, got - for_steps) if n)
    if got > for_steps:
        yield Event(INCOME, seat, got - for_steps)
    yield Event(MOVED, seat, steps)
    if after.leather_due:
        yield Event(GOT_LEATHER, seat)


def facts(view: View) -> Iterator[Event]:
    """Each seat's buttons and step, and who has the bonus."""
    yield from (Event(BUTTONS, seat, count) for seat, count in enumerate(view.buttons))
    yield from (Event(POSITION, seat, step) for seat, step in enumerate(view.positions))
    if view.bonus_seat is not None:
        yield Event(BONUS, view.bonus_seat)


LANGUAGE = Language(
    same={
        "": "patch piece tile number no square squares onto ahead forward special",
        "buy": "buys bought",
        "take": "takes took get gets got earn earns earned collect collects collected receive "
        "receives received",
        "put": "puts place places placed sew sews sewed lay lays laid",
        "advance": "advances advanced adv pass passes passed skip skips",
        "move": "moves moved",
        "pay": "pays paid for costs",
        "button": "buttons",
        "step": "steps space spaces",
        "income": "payday",
        "leather": "",
        "bonus": "",
        "left": "",
        "to": "",
    },
    verbs="buy take put advance move pay have win",
    phrases={
        PAID: r"pay(?: #)? button|pay #",
        EARNED: r"take(?: #)? button|take #",
        INCOME: r"(?:take )?(?:income(?: #)?(?: button)?|#(?: button)? income)",
        MOVED: r"move #(?: step)?",
        GOT_LEATHER: r"take (?:leather|1[x×]1)",
        BUTTONS: r"have # button(?: left)?|# button left",
        POSITION: r"move to(?: step)? #|step #",
        BONUS: r"(?:take |have |win )?(?:7[x×]7(?: bonus)?|bonus)",
    },
    events=events,
    facts=facts,
)


def checked_square(name: str, square: object) -> int:
    """A square, from its number or its name."""
    if not isinstance(square, str):
        return checks.whole(name, square, 0, SQUARES - 1)
    if square.lower() not in NAMES:
        raise ValueError(f"{name} must be a square from 'a1' to 'i9', not {checks.brief(square)}")
    return NAMES.index(square.lower())


def squares_in(name: str, words: Iterable[str]) -> list[int]:
    """The squares in words such as "a1", "a1b1" and "a1-c2"."""
    squares = []
    for word in words:
        for part in re.split(r"(?<=[0-9])(?=[A-Za-z])", word):
            corners = [checked_square(f"each square of {name}", end) for end in part.split("-", 1)]
            squares += rectangle(corners[0], corners[-1])
    return squares


def checked_quilt(name: str, quilt: Any) -> tuple[int, ...]:
    """The covered squares of a quilt, in order.

    It is given as squares, by name or number, where "a1-c2" is a rectangle; as a 9×9 array of
    booleans; or as a picture of nine rows, the top one first, with "." for an empty square.
    """
    if getattr(quilt, "ndim", None) == 2:
        quilt = np.asarray(quilt)
        if quilt.shape != (SIDE, SIDE) or quilt.dtype != bool:
            raise ValueError(f"as an array, {name} must be 9×9 booleans, such as `board >= 0`")
        return tuple(np.flatnonzero(quilt).tolist())
    if isinstance(quilt, str):
        if len(quilt) > MAX_TEXT:
            raise ValueError(f"{name} must be at most {MAX_TEXT:,} characters, not {len(quilt):,}")
        words = re.findall(r"[^\s,;/]+", re.sub(r"\s*[-–]\s*", "-", quilt))
        if any(re.fullmatch(r"[^0-9]{5,}", word) for word in words):
            return _pictured(name, words)
        quilt = [] if NO_SQUARES.fullmatch(quilt) else squares_in(name, words)
    entries = checks.items(name, quilt, 0, SQUARES)
    squares = sorted(checked_square(f"each square of {name}", entry) for entry in entries)
    if twice := [square for square in squares if squares.count(square) > 1]:
        raise ValueError(f"{name} has the square {NAMES[twice[0]]} twice")
    return tuple(squares)


def _pictured(name: str, rows: list[str]) -> tuple[int, ...]:
    for number, row in enumerate(rows, start=1):
        if not re.fullmatch(r"[.#A-Za-z]{9}", row):
            raise ValueError(
                f"row {number} of {name} must be nine marks, '.' for an empty square and '#' or "
                f"a letter for a covered one, not {checks.brief(row)}"
            )
    if len(rows) != SIDE:
        raise ValueError(f"a picture of {name} must have nine rows, not {len(rows)}")
    return tuple(square for square, mark in enumerate("".join(reversed(rows))) if mark != ".")


def parse(view: View, text: str) -> Move:
    """A move from its text: "a", "c3", "1 a1 b1", "1 a1b1", "10 a1-b2" and longer forms."""
    said = LANGUAGE.plain(text.replace("#", " ")) if len(text) <= MAX_TEXT else ""
    if advance := re.fullmatch(r"advance(?: (to )?(?:step )?([0-9]{1,3})(?: step)?)?", said):
        return _advance(view, int(advance[2]), bool(advance[1])) if advance[2] else Advance()
    if text.strip().lower() in ("a", "p") or said == "move":
        return Advance()
    said = re.sub(r"(?<=[a-i][1-9]) to ", "-", said)
    words = [word for word in said.split() if word not in FILLERS]
    squares = words[1:] if len(words) > 1 else words
    if squares and all(map(SQUARE_WORDS.fullmatch, squares)):
        match words:
            case ["leather" | "l" | "1x1" | "1×1", square] | [square]:
                return Leather(checked_square("the leather's square", square))
            case [number, *_] if re.fullmatch("[0-9]{1,3}", number):
                return Buy(int(number), checked_quilt("the move", " ".join(squares)))
    raise LANGUAGE.no_move(text, FORMS)


def _advance(view: View, number: int, is_target: bool) -> Advance:
    """The advance, if it goes so many steps or to that one."""
    seat = view.state.queue[0]
    target = rulebook_of(view.rules).advance(view.state, seat).seats[seat].position
    steps = target - view.positions[seat]
    if number != (target if is_target else steps) and not view.leather_due:
        raise ValueError(f"advancing here goes {counted(steps, 'step')}, to step {target}")
    return Advance()


def explain(view: View, move: object) -> str | None:
    """Why a move is not legal, where a rule says so."""
    if view.leather_due and not isinstance(move, Leather):
        return "the 1×1 leather patch must be placed first, as in 'leather on c3'"
    if isinstance(move, Leather):
        if not view.leather_due:
            return "no leather patch is due"
        return _obstacle(view, LEATHER, [checks.whole("square", move.square, 0, SQUARES - 1)])
    if not isinstance(move, Buy):
        return None
    number = checks.whole("patch", move.patch, 1, len(view.rules.patches))
    squares = checked_quilt("squares", move.squares)
    return (
        why_not(view, number)
        or _obstacle(view, number, squares)
        or f"write the move as {Buy(number, squares)!r}"
    )


def why_not(view: View, number: int) -> str | None:
    """What keeps the seat to move from buying a patch, if anything does."""
    patch = view.rules.patches[number - 1]
    player = view.state.seats[view.to_move]
    purse, empty = player.buttons, set(player.empty())
    if view.leather_due:
        return "place the 1×1 patch first"
    if number not in view.offer:
        offer = ", ".join(map(str, view.offer)) or "none"
        return f"patch {number} is not on offer; these are: {offer}"
    if patch.buttons > purse:
        return f"patch {number} costs {counted(patch.buttons, 'button')}, and you have {purse}"
    if not any(map(empty.issuperset, placements(patch.shape))):
        return f"patch {number} does not fit your quilt"
    return None


def _obstacle(view: View, piece: int, squares: Iterable[int]) -> str | None:
    cells = [divmod(square, SIDE) for square in squares]
    if piece != LEATHER:
        shape = view.rules.patches[piece - 1].shape
        if not cells or normalised(cells) not in orientations(shape):
            return f"the squares {named(squares)} do not have the shape of patch {piece}, {shape}"
    quilt = view.quilts[view.to_move]
    taken = [square for square in squares if quilt.flat[square] != EMPTY]
    return f"the quilt is already covered at {named(taken)}" if taken else None
