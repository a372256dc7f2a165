"""The rules in plain Python, to read against the box and to change by subclassing.

Square `9 * row + column` is called "a1" to "i9". Row 0 is at the bottom, as on a chessboard.
"""

from __future__ import annotations

import dataclasses
import functools
import itertools
import re
import struct
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

import numpy as np

from gamelab.core import checks
from gamelab.core.files.paths import shipped
from gamelab.core.model import rulebook, view
from gamelab.core.model.rolls import Shuffle
from gamelab.core.model.rules import BaseRules, rule, set_fields
from gamelab.core.native.kernels import CHANCE, MAX_DICE, Array

SIDE = 9
SQUARES = SIDE * SIDE
COLUMNS = "abcdefghi"
NAMES = tuple(f"{column}{row + 1}" for row in range(SIDE) for column in COLUMNS)
MAX_TEXT = 2000


def named(squares: Iterable[int]) -> str:
    """Squares as people say them."""
    return " ".join(NAMES[square] for square in squares)


def rectangle(corner: int, opposite: int) -> list[int]:
    """The squares between two corners."""
    bottom, top = sorted([corner // SIDE, opposite // SIDE])
    left, right = sorted([corner % SIDE, opposite % SIDE])
    return [SIDE * row + c for row in range(bottom, top + 1) for c in range(left, right + 1)]


SEVEN_BY_SEVENS = [
    frozenset(rectangle(corner, corner + NAMES.index("g7")))
    for corner in rectangle(NAMES.index("a1"), NAMES.index("c3"))
]


def fills_seven_by_seven(covered: Iterable[int]) -> bool:
    """Whether some 7×7 area lies within the covered squares."""
    covered = set(covered)
    return any(area <= covered for area in SEVEN_BY_SEVENS)


MAX_PATCHES = MAX_DICE
MAX_AMOUNT = 99
PIECES = MAX_PATCHES + 1

LEATHER = 0
"""The number of the 1×1 leather patch among the pieces. The patches count from 1."""
EMPTY = -1
"""What a quilt has on a square that no piece covers."""
UNKNOWN = PIECES
"""What a quilt has on a square that was entered as covered."""

Cells: TypeAlias = tuple[tuple[int, int], ...]
"""A shape's (row, column) pairs in order, pushed against the bottom and the left."""


class Patch(NamedTuple):
    """A patch's price in buttons and time, its income, and its shape, such as ".#/##"."""

    buttons: int
    time: int
    income: int
    shape: str

    @property
    def area(self) -> int:
        """The number of squares that it covers."""
        return self.shape.count("#")


LEATHER_PATCH = Patch(0, 0, 0, "#")


def normalised(cells: Iterable[tuple[int, int]]) -> Cells:
    """Some cells, pushed into the corner."""
    cells = sorted(cells)
    bottom, left = cells[0][0], min(column for _, column in cells)
    return tuple((row - bottom, column - left) for row, column in cells)


def extent(cells: Cells) -> tuple[int, int]:
    """A shape's height and width."""
    return cells[-1][0] + 1, max(column for _, column in cells) + 1


def cells_of(shape: str) -> Cells:
    """The cells of a shape, whose text has the top row first."""
    rows = enumerate(reversed(shape.split("/")))
    return normalised((r, c) for r, row in rows for c, mark in enumerate(row) if mark == "#")


def turned(cells: Cells) -> Cells:
    """A shape after a quarter turn clockwise."""
    return normalised((-column, row) for row, column in cells)


def flipped(cells: Cells) -> Cells:
    """A shape's mirror image."""
    return normalised((row, -column) for row, column in cells)


@functools.lru_cache(maxsize=1024)
def orientations(shape: str) -> tuple[Cells, ...]:
    """The different ways in which a shape can lie."""
    found = [cells_of(shape)]
    for _ in range(3):
        found.append(turned(found[-1]))
    return tuple(dict.fromkeys(found + [flipped(cells) for cells in found]))


def spots(cells: Cells) -> list[tuple[int, ...]]:
    """The squares of each place where a shape, as it lies, can go on an empty quilt."""
    height, width = extent(cells)
    corners = itertools.product(range(SIDE + 1 - height), range(SIDE + 1 - width))
    return [tuple(SIDE * (row + r) + column + c for r, c in cells) for row, column in corners]


@functools.lru_cache(maxsize=256)
def placements(shape: str) -> tuple[tuple[int, ...], ...]:
    """The squares of each place where a shape can go on an empty quilt, whichever way it lies."""
    return tuple(squares for cells in orientations(shape) for squares in spots(cells))


def _connected(cells: Cells) -> bool:
    unreached, waiting = set(cells[1:]), [cells[0]]
    while waiting:
        r, c = waiting.pop()
        beside = unreached & {(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)}
        unreached -= beside
        waiting += beside
    return not unreached


def _checked_shape(shape: object) -> str:
    """A shape without empty margins, with "#" for each of its squares."""
    text = checks.instance("shape", shape, str, "text such as '.#/##'")
    said = f"the shape {checks.brief(text)}"
    if len(text) > MAX_TEXT:
        raise ValueError(f"{said} is oversized: it must fit the {SIDE}×{SIDE} quilt")
    text = re.sub(r"\s*/\s*", "/", text.strip()).lower().replace("x", "#")
    if stray := re.search(r"[^#./]", text):
        raise ValueError(
            f"{said} has {stray[0]!r}: use '#' for a square, '.' for a gap and '/' between rows"
        )
    if "#" not in text:
        raise ValueError(f"{said} is empty: it needs at least one '#'")
    if len({len(row) for row in text.split("/")}) > 1:
        raise ValueError(f"{said} has rows of different lengths: fill them up with '.'")
    cells = cells_of(text)
    height, width = extent(cells)
    if max(height, width) > SIDE:
        raise ValueError(f"{said} is oversized: {height}×{width} does not fit {SIDE}×{SIDE}")
    if not _connected(cells):
        raise ValueError(f"{said} is disconnected: its squares must join along their sides")
    rows = reversed(range(height))
    return "/".join("".join(".#"[(r, c) in cells] for c in range(width)) for r in rows)


def checked_patch(where: str, fields: object) -> Patch:
    """A patch, from a list or dict of its fields. `where` begins any message."""
    try:
        if isinstance(fields, Mapping):
            fields = [fields.get(name) for name in Patch._fields]
        buttons, time, income, shape = checks.items("(buttons, time, income, shape)", fields, 4, 4)
        return Patch(
            checks.whole("buttons", buttons, 0, MAX_AMOUNT),
            checks.whole("time", time, 1, MAX_AMOUNT),
            checks.whole("income", income, 0, MAX_AMOUNT),
            _checked_shape(shape),
        )
    except (TypeError, ValueError) as error:
        raise type(error)(f"{where}: {error}") from None


def checked_patches(patches: object) -> tuple[Patch, ...]:
    """A patch set, from `Patch` values, or lists or dicts of their fields."""
    entries = checks.items("patches", patches, 1, MAX_PATCHES)
    return tuple(checked_patch(f"patches[{i}]", entry) for i, entry in enumerate(entries))


def _published() -> tuple[Patch, ...]:
    lines = shipped("data", "patchwork", "patches.csv").read_text(encoding="utf-8").splitlines()
    rows = (line.split(",") for line in lines[1:])
    return tuple(Patch(int(price), int(time), int(pay), shape) for price, time, pay, shape in rows)


PATCHES = _published()
"""The 33 patches of the published game. Patch number n is `PATCHES[n - 1]`."""


MAX_TRACK = 200
MAX_LEATHER = 20
OFFERED = 3
"""How many patches past the marker can be bought."""
PENALTY = 2
"""The points that an empty square costs."""


@dataclasses.dataclass(frozen=True, repr=False)
class Rules(BaseRules):
    """The patches, the time track from 0 to `track`, the starting `buttons` and the 7×7 `bonus`.

    Income is paid at each of `income_steps`, and a 1×1 patch lies at each of `leather_steps`.

    >>> Rules(leather_steps=[26, 32, 38, 44, 50])
    Rules(leather_steps=(26, 32, 38, 44, 50))
    """

    patches: tuple[Patch, ...] = PATCHES
    track: int = rule(53, "track", range(1, MAX_TRACK + 1))
    income_steps: tuple[int, ...] = (5, 11, 17, 23, 29, 35, 41, 47, 53)
    leather_steps: tuple[int, ...] = (20, 26, 32, 44, 50)
    buttons: int = rule(5, "buttons", range(MAX_AMOUNT + 1))
    bonus: int = rule(7, "7×7 bonus", range(MAX_AMOUNT + 1))

    def __post_init__(self) -> None:
        super().__post_init__()
        set_fields(
            self,
            patches=PATCHES if self.patches is PATCHES else checked_patches(self.patches),
            income_steps=_checked_steps("income_steps", self.income_steps, MAX_TRACK),
            leather_steps=_checked_steps("leather_steps", self.leather_steps, MAX_LEATHER),
        )

    @classmethod
    def official(cls) -> Self:
        """The rules in the box, which are also the default."""
        return cls()

    def __repr__(self) -> str:
        shown = {
            field.name: repr(getattr(self, field.name))
            for field in dataclasses.fields(self)
            if getattr(self, field.name) != field.default
        }
        if "patches" in shown:
            shown["patches"] = f"<{len(self.patches)} of your own>"
        fields = ", ".join(f"{name}={value}" for name, value in shown.items())
        return f"{type(self).__name__}({fields})"


def _checked_steps(name: str, steps: object, most: int) -> tuple[int, ...]:
    found = checks.wholes(name, steps, 1, MAX_TRACK, fewest=0, most=most)
    if len(set(found)) < len(found):
        raise ValueError(f"{name} must name each step once, not {checks.brief(found)}")
    return tuple(sorted(found))


def pieces_of(rules: Rules) -> tuple[Patch, ...]:
    """Every piece by its number: the leather patch, then the patches."""
    return LEATHER_PATCH, *rules.patches


class Advance(NamedTuple):
    """Move to one step past the opponent, for a button a step."""

    def __bool__(self) -> bool:
        return True  # like any other move, though it is an empty tuple

    def __str__(self) -> str:
        return "advance"


class Buy(NamedTuple):
    """Buy patch number `patch`, and sew it on `squares`, each `9 * row + column`, in order."""

    patch: int
    squares: tuple[int, ...]

    def __str__(self) -> str:
        return f"buy {self.patch} on {named(self.squares)}"


class Leather(NamedTuple):
    """Sew a 1×1 patch from the time track on a square."""

    square: int

    def __str__(self) -> str:
        return f"leather on {NAMES[self.square]}"


Move = Advance | Buy | Leather


class Player(NamedTuple):
    """What one seat has."""

    buttons: int
    income: int = 0
    position: int = 0
    quilt: tuple[int, ...] = (EMPTY,) * SQUARES
    """The piece on each square: −1 for none, 0 for leather, or a patch's number."""

    def empty(self) -> list[int]:
        """The squares that are not covered."""
        return [square for square, piece in enumerate(self.quilt) if piece == EMPTY]

    def covered(self) -> list[int]:
        """The squares that a piece lies on."""
        return [square for square, piece in enumerate(self.quilt) if piece != EMPTY]


class State(NamedTuple):
    """The whole table."""

    seats: tuple[Player, ...]
    queue: tuple[int, ...]
    """The seats from the back of the track to the front. On one step, the latest comes first."""
    circle: tuple[int, ...] | None = None
    """The unsold patches from the marker on; None until they are shuffled."""
    leather_due: int = 0
    """How many 1×1 patches the seat in front must sew before play goes on."""
    bonus_seat: int | None = None

    def __repr__(self) -> str:
        """The quilts side by side, each under its player's figures; then the rest of the table."""
        columns = []
        for seat, player in enumerate(self.seats):
            marks = "".join("." if piece == EMPTY else "#" for piece in player.quilt)
            rows = [marks[SIDE * row : SIDE * (row + 1)] for row in reversed(range(SIDE))]
            figures = [f"{n} {getattr(player, n)}" for n in ("buttons", "income", "position")]
            columns.append([f"seat {seat}", *figures, *rows])
        across = zip(*columns, strict=True)
        lines = ["".join(f"{cell:14}" for cell in line).rstrip() for line in across]
        rest = [f"{name}: {getattr(self, name)}" for name in self._fields[1:]]
        return "\n".join(lines + rest)

    def changed(self, seat: int, **changes: Any) -> State:
        """The table with some of one player's things changed."""
        seats = list(self.seats)
        seats[seat] = seats[seat]._replace(**changes)
        return self._replace(seats=tuple(seats))


class Rulebook(rulebook.Rulebook, Rules):
    """Patchwork with the fields of `Rules`. Override a method for a house rule.

    The box is for two. With more, advancing goes one step past the next player.

    >>> class FourOnOffer(Rulebook):
    ...     def offer(self, state):
    ...         return state.circle[:4]
    """

    player_counts: ClassVar[range] = range(2, 9)

    def start(self, players: int) -> State:
        return State(seats=(Player(self.buttons),) * players, queue=tuple(range(players)))

    def chances(self, state: State) -> Shuffle:
        return Shuffle(len(self.patches))

    def roll(self, state: State, outcome: tuple[int, ...]) -> State:
        """The patches lie in a circle, with the marker just after the smallest."""
        smallest = min(sorted(outcome), key=lambda number: self.patch(number).area)
        marker = outcome.index(smallest) + 1
        return state._replace(circle=outcome[marker:] + outcome[:marker])

    def to_move(self, state: State) -> int | None:
        """Whoever is furthest back moves, until all are at the end of the track."""
        if state.circle is None:
            return CHANCE
        if state.leather_due:
            return state.queue[-1]
        last = state.queue[0]
        return last if state.seats[last].position < self.track else None

    def moves(self, state: State) -> list[Move]:
        """Leather is sewn at once. Otherwise, advance or buy a patch that is on offer."""
        if state.leather_due:
            return [Leather(square) for square in state.seats[state.queue[-1]].empty()]
        player = state.seats[state.queue[0]]
        affordable = [n for n in self.offer(state) if self.price(n) <= player.buttons]
        return [Advance(), *(Buy(n, place) for n in affordable for place in self.places(player, n))]

    def patch(self, number: int) -> Patch:
        """The patch with a number."""
        return self.patches[number - 1]

    def offer(self, state: State) -> tuple[int, ...]:
        """The three patches after the marker."""
        return (state.circle or ())[:OFFERED]

    def price(self, number: int) -> int:
        """What a patch costs in buttons."""
        return self.patch(number).buttons

    def places(self, player: Player, number: int) -> list[tuple[int, ...]]:
        """A patch may be turned and flipped, and must lie on empty squares."""
        empty = set(player.empty())
        return [place for place in placements(self.patch(number).shape) if empty.issuperset(place)]

    def play(self, state: State, move: Move) -> State:
        if isinstance(move, Leather):
            state = self.sew(state, state.queue[-1], LEATHER, (move.square,))
            return state._replace(leather_due=state.leather_due - 1)
        seat = state.queue[0]
        return self.buy(state, seat, move) if isinstance(move, Buy) else self.advance(state, seat)

    def advance(self, state: State, seat: int) -> State:
        """Go to one step past the opponent, and take a button for each step."""
        player, opponent = state.seats[seat], state.seats[state.queue[1]]
        steps = min(opponent.position + 1, self.track) - player.position
        state = state.changed(seat, buttons=player.buttons + steps)
        return self.spend_time(state, seat, steps)

    def buy(self, state: State, seat: int, move: Buy) -> State:
        """Move the marker to the patch, pay for it, sew it on, and spend its time."""
        player, patch = state.seats[seat], self.patch(move.patch)
        circle = state.circle or ()
        place = circle.index(move.patch)
        state = state._replace(circle=circle[place + 1 :] + circle[:place])
        state = state.changed(seat, buttons=player.buttons - self.price(move.patch))
        state = state.changed(seat, income=player.income + patch.income)
        state = self.sew(state, seat, move.patch, move.squares)
        return self.spend_time(state, seat, patch.time)

    def sew(self, state: State, seat: int, piece: int, squares: tuple[int, ...]) -> State:
        """Cover some squares. The first to earn the bonus keeps it."""
        old = state.seats[seat].quilt
        quilt = tuple(piece if square in squares else old[square] for square in range(SQUARES))
        state = state.changed(seat, quilt=quilt)
        if state.bonus_seat is None and self.earns_bonus(state.seats[seat]):
            return state._replace(bonus_seat=seat)
        return state

    def earns_bonus(self, player: Player) -> bool:
        """The bonus is for a 7×7 area without a gap."""
        return fills_seven_by_seven(player.covered())

    def spend_time(self, state: State, seat: int, steps: int) -> State:
        """Move on. Income steps pay, and leather goes to the first who comes and has room."""
        player = state.seats[seat]
        position = min(player.position + steps, self.track)
        front = max(other.position for other in state.seats)
        paydays = sum(player.position < step <= position for step in self.income_steps)
        leather = sum(front < step <= position for step in self.leather_steps)
        buttons = player.buttons + paydays * player.income
        state = state.changed(seat, position=position, buttons=buttons)
        queue = tuple(sorted(state.queue, key=lambda other: state.seats[other].position))
        return state._replace(queue=queue, leather_due=min(leather, len(player.empty())))

    def score(self, state: State, seat: int) -> int:
        """The buttons and any bonus, less 2 for each empty square."""
        player = state.seats[seat]
        bonus = self.bonus if seat == state.bonus_seat else 0
        return player.buttons + bonus - PENALTY * player.quilt.count(EMPTY)

    def scores(self, state: State) -> list[int]:
        return [self.score(state, seat) for seat in range(len(state.seats))]

    def standings(self, state: State) -> list[float]:
        """A tie goes to whoever finished first."""
        ahead = [state.queue.index(seat) / len(state.queue) for seat in range(len(state.seats))]
        return [
            score + tie_break for score, tie_break in zip(self.scores(state), ahead, strict=True)
        ]

    __repr__ = Rules.__repr__  # which does not list the 33 patches

    def __init_subclass__(cls) -> None:
        cls.__repr__ = cls.__repr__  # type: ignore[method-assign]  # so that it is not replaced
        super().__init_subclass__()


QUILT_BYTES = struct.Struct(f"{SQUARES}b")


class View(view.View):
    """Everything in Patchwork is public. A tuple has an entry for each seat."""

    __slots__ = ()

    leather_due = view.state_field("leather_due", "The 1×1 patches that the mover must sew first.")
    bonus_seat = view.state_field("bonus_seat", "The seat that was first to fill a 7×7 area.")

    @property
    def buttons(self) -> tuple[int, ...]:
        """The buttons in hand."""
        return tuple([player.buttons for player in self.state.seats])

    @property
    def income(self) -> tuple[int, ...]:
        """The buttons that each quilt pays at an income step."""
        return tuple([player.income for player in self.state.seats])

    @property
    def positions(self) -> tuple[int, ...]:
        """The steps on the time track."""
        return tuple([player.position for player in self.state.seats])

    @property
    def quilts(self) -> Array:
        """[seat, row, column]: −1 if empty, 0 for leather, a patch's number, or 65 if entered."""
        quilts = [QUILT_BYTES.pack(*player.quilt) for player in self.state.seats]
        return np.ndarray((len(quilts), SIDE, SIDE), np.int8, b"".join(quilts))  # np.array is slow

    @property
    def empty(self) -> tuple[int, ...]:
        """The number of empty squares on each quilt."""
        return tuple([player.quilt.count(EMPTY) for player in self.state.seats])

    @property
    def scores(self) -> tuple[int, ...]:
        """The scores if the game ended now, by the usual rules."""
        return tuple([Rulebook.score(self.rules, self.state, seat) for seat in range(self.players)])

    @property
    def circle(self) -> tuple[int, ...]:
        """The numbers of the unsold patches, from the marker on."""
        return self.state.circle or ()

    @property
    def offer(self) -> tuple[int, ...]:
        """The next three patches of the circle."""
        return self.circle[:OFFERED]

    @property
    def leather_ahead(self) -> tuple[int, ...]:
        """The steps at which a 1×1 patch still lies."""
        front = max(self.positions)
        return tuple(step for step in self.rules.leather_steps if front < step <= self.rules.track)

    @property
    def first_home(self) -> int | None:
        """The seat that was first to reach the end of the track, and so wins a tie."""
        return self.state.queue[-1] if self.rules.track in self.positions else None
