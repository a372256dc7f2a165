"""The board: where each position lies, in squares from its upper left, and its picture as SVG."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from gamelab.core.model.engine import Seats
from gamelab.core.model.view import legal_in
from gamelab.core.wording import possessive
from gamelab.ui.plots import colours, svg
from gamelab.ui.plots.labels import shortened

from .notation import obstacle
from .rules import ARM, ARMS, COLOURS, HOME, HOME_ROW, MAX_TOKENS, RING, START, WAITING, Move, View

Point = tuple[float, float]

_PALETTE = colours.BLUE, colours.YELLOW, colours.RED, colours.GREEN
_PALETTE_FOR_MORE = colours.PURPLE, colours.INK, colours.SKY, colours.GREY
PAINT = dict(zip(COLOURS, _PALETTE + _PALETTE_FOR_MORE, strict=True))
PALE = ("yellow", "sky")
CELL, MARGIN, LINE = 44, 10, 18
WIDEST = 600
SQUARE_RADIUS, TOKEN_RADIUS = 19, 15
LONGEST_NAME = 11
_FIRST_ARM = [(x, 4) for x in range(5)] + [(4, y) for y in (3, 2, 1, 0)] + [(5, 0)]


class Cross:
    """The board in the box. A player is known by its `start` square."""

    side: float = 11

    def place(self, start: int, position: int, token: int = 0) -> Point:
        """A position's centre. Each token has a place of its own to wait."""
        if position == WAITING:
            return self._turned((token % 2, token // 2), start)
        if position >= HOME:
            return self._turned((1 + position - HOME, self.side // 2), start)
        return self._turned(_FIRST_ARM[position % ARM], start + position)

    def label(self, start: int) -> Point:
        """Where a player's name stands."""
        x, y = self._turned((0.5, 0.5), start)
        return x, y + (1.4 if y < self.side / 2 else -1.4)

    def _turned(self, point: Point, square: int) -> Point:
        x, y = point
        for _ in range(square // ARM % ARMS):
            x, y = self.side - 1 - y, x
        return x, y


@dataclasses.dataclass(frozen=True)
class Wheel:
    """Any other board: a circle, with the home rows as spokes and the waiting tokens between."""

    ring: int

    @property
    def radius(self) -> float:
        return max(self.ring / math.tau, 7.0)

    @property
    def side(self) -> float:
        return 2 * self.radius + 1

    def place(self, start: int, position: int, token: int = 0) -> Point:
        """A position's centre. Each token has a place of its own to wait."""
        if position == WAITING:
            x, y = self._yard(start)
            return x + token % 2 - 0.5, y + token // 2 - 0.5
        if position >= self.ring:
            return self._polar(start - 1, self.radius - 1 - position + self.ring)
        return self._polar(start + position, self.radius)

    def label(self, start: int) -> Point:
        """Where a player's name stands."""
        x, y = self._yard(start)
        return x, y + (1.3 if y < self.radius else -1.3)

    def _yard(self, start: int) -> Point:
        return self._polar(start - 1 + self.ring / 15, self.radius - 2)

    def _polar(self, square: float, radius: float) -> Point:
        angle = math.tau * (square + 1) / self.ring
        return self.radius - radius * math.cos(angle), self.radius - radius * math.sin(angle)


CROSS = Cross()


def layout_for(ring: int, starts: Sequence[int]) -> Cross | Wheel:
    """The cross if a board fits it, and otherwise a wheel."""
    fits = ring == RING and all(start % ARM == 0 for start in starts)
    return CROSS if fits else Wheel(ring)


def colours_for(seats: Seats) -> list[str]:
    """Each player's colour: the one that it is named after, else its place's, else a free one."""
    wanted = [name.casefold() for name in seats.names]
    free = [colour for colour in COLOURS if colour not in wanted]
    usual = [COLOURS[place] for place in seats.places]
    own = {seat: colour for seat, colour in enumerate(usual) if colour in free}
    own |= {seat: name for seat, name in enumerate(wanted) if name in COLOURS}
    spare = (colour for colour in free if colour not in own.values())
    return [own.get(seat) or next(spare) for seat in range(len(wanted))]


def _warning(x: float, y: float) -> str:
    """The sign on a token that is in danger."""
    corners = f"{x:.0f},{y - 9:.0f} {x + 9:.0f},{y + 7:.0f} {x - 9:.0f},{y + 7:.0f}"
    sign = svg.tag("polygon", points=corners, fill="white", stroke=colours.INK, stroke_width=1.3)
    stroke = {"stroke": colours.INK, "stroke_width": 2}
    mark = svg.tag("path", d=f"M{x:.0f} {y - 4:.0f}v6m0 1.5v2", **stroke)
    return svg.tag("g", sign, mark, role="img", aria_label="in danger")


def _arrow(tail: Point, tip: Point) -> str:
    """From the rim of one square to the rim of another."""
    length = math.dist(tail, tip) - TOKEN_RADIUS / 2
    angle = math.degrees(math.atan2(tip[1] - tail[1], tip[0] - tail[0]))
    path = f"M{TOKEN_RADIUS} 0H{length:.0f}m-10 -7l10 7l-10 7"
    placed = f"translate({tail[0]:.0f} {tail[1]:.0f}) rotate({angle:.0f})"
    return svg.tag(
        "path", d=path, transform=placed, fill="none", pointer_events="none", css="hinted"
    )


class _Painter:
    """The shapes of one position."""

    def __init__(self, view: View, seats: Seats) -> None:
        self.view = view
        self.names = [shortened(name, LONGEST_NAME) for name in seats.names]
        self.colours = colours_for(seats)
        self.starts = view.starts
        self.layout = layout_for(view.ring, view.starts)
        self.side = round(self.layout.side * CELL + 2 * MARGIN)
        self.scale = min(1, (svg.NARROW if svg.narrow.get() else WIDEST) / self.side)

    def size(self, usual: float) -> float:
        """A size of type, raised if it could not be read on a phone."""
        return max(usual, 11.2 / self.scale) if svg.narrow.get() else usual

    def pixels(self, point: Point) -> Point:
        return MARGIN + (point[0] + 0.5) * CELL, MARGIN + (point[1] + 0.5) * CELL

    def centre(self, seat: int, position: int, token: int = 0) -> Point:
        return self.pixels(self.layout.place(self.starts[seat], position, token))

    def squares(self) -> Iterator[str]:
        """The empty board, numbered with the positions of the seat whose turn it is."""
        ring = [self.centre(0, position) for position in range(self.view.ring)]
        home = range(len(ring), len(ring) + HOME_ROW)
        path = " ".join(f"{x:.0f},{y:.0f}" for x, y in ring)
        yield svg.tag("polygon", points=path, fill="none", stroke_width=3, css="rule")
        for centre in ring:
            yield svg.circle(*centre, SQUARE_RADIUS, css="panel rule")
        for seat, paint in enumerate(map(PAINT.get, self.colours)):
            own = [self.centre(seat, position) for position in (START, *home)]
            own += [self.centre(seat, WAITING, token) for token in range(MAX_TOKENS)]
            for centre in own:
                yield svg.circle(*centre, SQUARE_RADIUS, fill=paint, fill_opacity=0.3, stroke=paint)
        for position in range(home.stop):
            yield svg.text(
                *self.centre(self.view.turn, position), position, self.size(11), css="muted"
            )

    def labels(self) -> Iterator[str]:
        """Each player's name beside its waiting tokens, and the die."""
        view, size = self.view, self.size(14)
        for seat, name in enumerate(self.names):
            x, y = self.pixels(self.layout.label(self.starts[seat]))
            half = 0.35 * size * len(name)
            x, weight = min(max(x, half), self.side - half), "bold" if seat == view.turn else None
            yield svg.text(x, y, name, size, font_weight=weight)
        if view.die:
            yield svg.die(self.side / 2 - 18, self.side / 2 - 18, 36, view.die)

    def foot(self) -> list[str]:
        """What the sign and the numbers mean, a line each on a phone."""
        whose = possessive(self.names[self.view.turn])
        lines = ["can be hit with one die.", f"Squares count from {whose} start."]
        return lines if svg.narrow.get() else [" ".join(lines)]

    def token(self, seat: int, token: int, in_danger: bool) -> str:
        x, y = self.centre(seat, self.view.tokens[seat][token], token)
        colour = self.colours[seat]
        ink = colours.INK if colour in PALE else "white"
        body = svg.circle(x, y, TOKEN_RADIUS, fill=PAINT[colour], stroke_width=1.5, css="outline")
        number = svg.text(x, y, token, self.size(15), fill=ink, font_weight="bold")
        return body + number + (_warning(x + 13, y - 13) if in_danger else "")

    def choice(self, token: str, moves: Sequence[Move], advised: Move | None) -> Iterator[str]:
        """A token to click and where it would land. If it has several moves, click the landing."""
        seat = self.view.turn
        here = self.centre(seat, moves[0].source, moves[0].token)
        halo = svg.circle(*here, SQUARE_RADIUS + 2, css="ink mark" + " hinted" * (advised in moves))
        reach = max(SQUARE_RADIUS, 16.5 / self.scale)  # of a finger
        halo += svg.circle(*here, reach, fill="transparent")
        ring: dict[str, Any] = {"fill": "none", "pointer_events": "none", "css": "outline"}
        for move in moves:
            there = self.centre(seat, move.target, move.token)
            yield svg.circle(*there, SQUARE_RADIUS + 1, stroke_dasharray="3 3", **ring)
            if len(moves) > 1:
                mark = svg.circle(*there, SQUARE_RADIUS + 2, fill="none", css="mark")
                area = svg.circle(*there, reach, fill="transparent")
                yield svg.button(str(move), str(move), mark, area)
        preview = svg.circle(*there, SQUARE_RADIUS + 1, stroke_width=4, **ring)
        label = ", or ".join(map(str, moves))
        yield svg.button(str(moves[0].token), label, halo, token, preview=preview)
        if advised and advised in moves:
            yield _arrow(here, self.centre(seat, advised.target, advised.token))


def draw(view: View, moves: list[Move], hint: pd.DataFrame | None, seats: Seats) -> svg.Drawing:
    """The board, with the tokens of `moves` to click on and the first move of `hint` marked."""
    painter = _Painter(view, seats)
    advised = None if hint is None else hint["move"].iloc[0]
    movable = {move.token for move in legal_in(view)} if moves else None
    shapes = [*painter.squares(), *painter.labels()]
    choices: list[str] = []
    for seat, dangers in enumerate(view.in_danger):
        for token, in_danger in enumerate(dangers):
            shape = painter.token(seat, token, in_danger)
            offered = [move for move in moves if move.token == token]
            if seat == view.turn and offered:
                choices += painter.choice(shape, offered, advised)
            elif seat == view.turn and movable and token not in movable:
                shapes.append(svg.greyed(obstacle(view, token), shape))
            else:
                shapes.append(shape)
    side, foot = round(painter.scale * painter.side), painter.foot()
    whole = [
        svg.moved(0, 0, *shapes, *choices, scale=painter.scale),
        _warning(MARGIN + 14, side + 8),
    ]
    for row, line in enumerate(foot):
        whole.append(svg.text(MARGIN + 30, side + 9 + row * LINE, line, 12, "start", css="muted"))
    return svg.Drawing(side, side + 8 + LINE * len(foot), whole, "Mensch ärgere Dich nicht")
