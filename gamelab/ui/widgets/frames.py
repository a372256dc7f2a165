"""Which settings of an explorer's controls a page holds, within a budget of frames and bytes."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np

from gamelab.core import checks
from gamelab.core.progress import progress as progress_bar

from .controls import BLANK, SLIDERS, Choice, Number, choice_of, options_of, place_of, value_of
from .standalone import Control, Places, Still, packed, player

SHELL_BYTES = 20_000
"""An allowance for a page's style, script and words."""
MOST_LISTED = 1000
MAX_FRAMES = 20_000
WANTED = {"slider": 4, "number": 2}
WANTED_CHOICES = 8
"""How many further values make a control of use: by its kind, and for one that lists them."""
MOST_STOPS_ALONE = 20
MOST_IDLE = 2
"""After so many values that change nothing in some setting, a control has no effect there."""


@dataclasses.dataclass(frozen=True)
class Budget:
    """The most that an explorer's page may hold."""

    frames: int = 200
    megabytes: float = 5


class Input(NamedTuple):
    """What a page without a kernel needs to know of a control."""

    name: str
    kind: str
    """"slider", "number", "menu", "switch" or "text"."""
    label: str
    choices: list[Choice]
    """Its values in order. For text: its value and its examples. A longer range than `MOST_LISTED`
    gives that many: evenly spread, or for a box from its value on."""
    start: int
    """The place of its present value among them."""
    required: bool
    """Whether the user chose them, so that the page must offer them all."""
    disabled: bool


def described(name: str, control: widgets.Widget, values: Mapping[str, Any]) -> Input:
    """A control for a page. Its choices are those under its name in `values`, or else its own."""
    kind = _kind(control)
    if name in values:
        choices = _asked(f"values[{name!r}]", control, values[name])
    else:
        choices = options_of(control) or _usual(name, control, kind)
    if kind == "switch":
        choices.sort()
    label = getattr(control, "description", "") or name
    start, disabled = place_of(control.value, choices) or 0, getattr(control, "disabled", False)
    return Input(name, kind, label, choices, start, name in values, disabled)


def _kind(control: widgets.Widget) -> str:
    if isinstance(control, Number):
        return "slider" if control.slider in control.children else "number"
    if isinstance(control, SLIDERS | widgets.SelectionSlider):
        return "slider"
    if isinstance(control, widgets.Checkbox):
        return "switch"
    return "text" if isinstance(control, widgets.Text) else "menu"


def _asked(name: str, control: widgets.Widget, given: Any) -> list[Choice]:
    """The choices for a user's list of values, or for one value."""
    several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    one_option = isinstance(given, tuple) and place_of(given, options_of(control)) is not None
    values = checks.items(name, given, 1, MAX_FRAMES) if several and not one_option else [given]
    return list(dict(choice_of(f"each of {name}", control, value) for value in values).items())


def _usual(name: str, control: widgets.Widget, kind: str) -> list[Choice]:
    """The choices of a control that lists none. One of an unknown kind has only its value."""
    values = [value_of(control), *getattr(control, "examples", ())]
    if kind in ("slider", "number"):
        values = sorted({*values, *_numbers(control, kind)})
    return list(dict(choice_of(name, control, value) for value in values).items())


def _numbers(control: widgets.Widget, kind: str) -> list[float]:
    last = int((control.max - control.min) / control.step + 1e-9)
    places: Any = range(last + 1)
    if last >= MOST_LISTED and kind == "slider":
        places = map(round, np.linspace(0, last, MOST_LISTED))
    elif last >= MOST_LISTED:
        places = places[int((control.value - control.min) / control.step) :][:MOST_LISTED]
    return [min(round(control.min + place * control.step, 12), control.max) for place in places]


def _by_interest(control: Input) -> list[int]:
    """The places of a control's choices other than its `start`, the most telling first.

    A slider spreads over its range. For the others, neighbours are as good as any.
    """
    start = control.start
    left = [place for place in range(len(control.choices)) if place != start]
    if control.kind != "slider":
        return sorted(left, key=lambda place: (control.kind == "number" and place < start, place))
    distance = {place: abs(place - start) for place in left}
    order = []
    while distance:
        order.append(farthest := max(distance, key=distance.__getitem__))
        del distance[farthest]
        distance = {place: min(far, abs(place - farthest)) for place, far in distance.items()}
    return order


class Plan:
    """The frames of a page: those asked for, and then one more value of one control at a time.

    If the budget holds a useful grid of every combination, that is the plan. Otherwise each control
    first gets its values alone, with the others as they start, and a grid takes what is left.
    """

    def __init__(
        self, inputs: Sequence[Input], draw: Callable[[Places], Still], budget: Budget
    ) -> None:
        self.frames: dict[Places, Still] = {}
        self._inputs, self._draw, self._most = inputs, functools.cache(draw), budget.frames
        self._room, self._size = budget.megabytes * 1e6 - SHELL_BYTES, 0
        self._asked = [list(range(len(c.choices))) if c.required else [c.start] for c in inputs]
        self._others = [[] if c.required or c.disabled else _by_interest(c) for c in inputs]
        self._idle: dict[tuple[int, Places], set[Places]] = defaultdict(set)
        self._all_fit = self._fits(lambda _: MAX_FRAMES)

        if (count := math.prod(map(len, self._asked))) > budget.frames:
            raise ValueError(
                f"values has {count:,} combinations, and frames={budget.frames:,}: "
                "give fewer values, or more frames"
            )
        if not self._add(list(itertools.product(*self._asked))):
            raise ValueError(
                f"the page would be over {budget.megabytes:g} MB: "
                "give fewer values, or more megabytes"
            )
        if not self._fits(lambda control: 0 if control.name == "seed" else _wanted(control)):
            self._vary_each_alone()
        self._fill_grid()
        self._check_accepted()

    def _fits(self, further: Callable[[Input], int]) -> bool:
        """Whether there is room for a grid in which each control has so many further values."""
        parts = zip(self._inputs, self._asked, self._others, strict=True)
        counts = (len(asked) + len(others[: further(c)]) for c, asked, others in parts)
        return math.prod(counts) <= self._most

    def _vary_each_alone(self) -> None:
        """The controls take turns, and after the first round a slider takes two."""
        slides = [control.kind == "slider" for control in self._inputs]
        waiting = [
            others[: MOST_STOPS_ALONE if sliding else _wanted(control)]
            for control, others, sliding in zip(self._inputs, self._others, slides, strict=True)
        ]
        turns = [0.0] * len(waiting)
        while unfinished := [number for number, places in enumerate(waiting) if places]:
            number = min(unfinished, key=lambda n: turns[n])
            alone = _with(self._asked, number, waiting[number].pop(0))
            if not (self._has_room(alone) and self._add(alone)):
                waiting[number].clear()
            elif self.frames.keys() & alone:
                turns[number] += 0.5 if slides[number] and turns[number] else 1

    def _fill_grid(self) -> None:
        """Earlier controls get more values, and a seed what is left."""
        offered, waiting = list(map(list, self._asked)), list(map(list, self._others))

        def priority(number: int) -> tuple[bool, bool, int]:
            control, count = self._inputs[number], len(offered[number])
            return control.name == "seed", count > _wanted(control), count * (2 + number)

        while unfinished := [number for number, places in enumerate(waiting) if places]:
            number = min(unfinished, key=priority)
            place = waiting[number].pop(0)
            alone, combined = _with(self._asked, number, place), _with(offered, number, place)
            if not (self._has_room(combined) and self._add(alone)):
                waiting[number].clear()
            elif self._all_fit or self.frames.keys() & alone:
                offered[number].append(place)
                if not self._add(combined):
                    waiting[number].clear()

    def _has_room(self, wanted: list[Places]) -> bool:
        """Whether these frames are likely to fit too, going by the size of those so far."""
        count = len(self.frames.keys() | wanted)
        return count <= self._most and self._size * count <= self._room * len(self.frames)

    def _add(self, wanted: list[Places]) -> bool:
        """Take those of these that show something new; or none, if they have too many bytes."""
        frames, size = dict(self.frames), self._size
        for places in wanted:
            if places not in frames and self._is_new(places, frames):
                still = frames[places] = self._draw(places)
                size += len(packed([still.markup, still.data]))
                # One is there twice, to show without a script.
                if size + len(still.markup.encode()) > self._room:
                    return False
        self.frames, self._size = frames, size
        return True

    def _is_new(self, places: Places, frames: Mapping[Places, Still]) -> bool:
        """Whether a setting gives no error; and, if room is short, each control has an effect."""
        unmoved = [
            (number, (*places[:number], control.start, *places[number + 1 :]))
            for number, control in enumerate(self._inputs)
            if places[number] != control.start and not (control.required or self._all_fit)
        ]
        if any(len(self._idle[each]) >= MOST_IDLE for each in unmoved):
            return False
        still = self._draw(places)
        idle = [(n, at) for n, at in unmoved if at in frames and frames[at].markup == still.markup]
        for each in idle:
            self._idle[each].add(places)
        return still.error is None and not idle

    def _check_accepted(self) -> None:
        """Raise the explorer's own error if it gives no frame, or none for a user's value."""
        lacking = [] if self.frames else list(itertools.product(*self._asked))
        for number, control in enumerate(self._inputs):
            shown = {places[number] for places in self.frames}
            for place in set(self._asked[number]) - shown if control.required else ():
                lacking += _with(self._asked, number, place)
        for places in lacking:
            if error := self._draw(places).error:
                raise error


def _wanted(control: Input) -> int:
    return WANTED.get(control.kind, WANTED_CHOICES)


def _with(grid: Sequence[Sequence[int]], number: int, place: int) -> list[Places]:
    """Every combination in a grid, with one control at one place."""
    return list(itertools.product(*grid[:number], [place], *grid[number + 1 :]))


def explorer_player(
    name: str,
    controls: Mapping[str, widgets.Widget],
    still_at: Callable[[dict[str, Any]], Still],
    values: Mapping[str, Any],
    budget: Budget,
    progress: bool,
) -> str:
    """A player for an explorer with these controls. `still_at` makes the frame for their values.

    `values` gives some controls the values to offer, in the place of those that would be chosen.
    """
    for key in values:
        checks.choice("a control in values", key, controls)
    inputs = [described(key, control, values) for key, control in controls.items()]
    most = min(budget.frames, math.prod(len(control.choices) for control in inputs))
    with progress_bar(most, "frames", progress) as advance:

        def draw(places: Places) -> Still:
            still = still_at({c.name: c.choices[n][1] for c, n in zip(inputs, places, strict=True)})
            advance(1)
            return still

        frames = Plan(inputs, draw, budget).frames
    offered = [sorted(set(places)) for places in zip(*frames, strict=True)]
    movable = [number for number, places in enumerate(offered) if len(places) > 1]
    first = min(frames, key=lambda at: sum(c.start != n for c, n in zip(inputs, at, strict=True)))
    shown = [_control(inputs[number], offered[number], first[number]) for number in movable]
    stills = {
        tuple(offered[number].index(places[number]) for number in movable): frames[places]
        for places in sorted(frames)
    }
    return player(name, shown, stills, _note(inputs, offered, len(frames)))


def _control(control: Input, places: list[int], start: int) -> Control:
    labels = [control.choices[place][0] for place in places]
    kind = control.kind if control.kind in ("slider", "switch") else "menu"
    return Control(kind, control.label, labels, places.index(start))


def _note(inputs: Sequence[Input], offered: list[list[int]], frames: int) -> str:
    """What the page's controls cannot do that the explorer's can."""
    fixed, fewer, typed = [], [], []
    for control, places in zip(inputs, offered, strict=True):
        name, value = f"“{control.label}”", control.choices[places[0]][0]
        if len(places) == 1:
            if value != BLANK and not control.disabled:
                fixed.append(f"{control.label} = {value}")
        elif control.kind == "text":
            typed.append(name)
        elif len(places) < len(control.choices) or (control.required and control.kind != "switch"):
            fewer.append(name)
    sentences = {
        "Not every combination is here, so moving one control may move another.": (
            frames < math.prod(map(len, offered))
        ),
        "Fixed on this page: {}.": "; ".join(fixed),
        "Only some values are here for {}.": ", ".join(fewer),
        "A list of examples stands in for {}.": ", ".join(typed),
    }
    return " ".join(sentence.format(words) for sentence, words in sentences.items() if words)
