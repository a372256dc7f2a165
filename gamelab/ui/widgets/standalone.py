"""HTML that works without a kernel: frames made beforehand, and controls that choose among them."""

from __future__ import annotations

import base64
import dataclasses
import gzip
import html
import io
import itertools
import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np
from PIL import Image

from gamelab.core import checks
from gamelab.core.files.paths import own_version
from gamelab.core.progress import progress as progress_bar

from ..plots.text import data_url
from .controls import SLIDERS, Choice, Number, choice_of, options_of, place_of, value_of

STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
SCRIPT = Path(__file__).with_name("player.js").read_text(encoding="utf-8")
OFFLINE = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
SHELL_BYTES = 20_000
"""An allowance for a page's style, script and words."""
MOST_LISTED = 1000
MAX_FRAMES = 20_000

Places = tuple[int, ...]
"""For each control, the place of one of its choices."""


def document(
    title: str, body: str, navigation: str = "", style: str = "", alone: bool = False
) -> str:
    """A whole page round some HTML. It has a script only if there are controls to work.

    A page that is exported `alone` is headed by its title, and may load nothing from elsewhere.
    """
    title = html.escape(title)
    policy = f'<meta http-equiv="Content-Security-Policy" content="{OFFLINE}">' if alone else ""
    heading = f"<h1>{title}</h1>" if alone else ""
    script = f"<script>{SCRIPT}</script>" if 'class="gamelab-player"' in body else ""
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">{policy}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>{STYLE}{style}</style></head>
<body class="{"alone" if alone else "notebook"}">
{navigation}<main>{heading}{body}</main>{navigation}
<footer>Made with gamelab {html.escape(own_version())}</footer>{script}</body></html>
"""


class Control(NamedTuple):
    """A control of a page."""

    kind: str
    """"menu", "switch", "slider", or "steps": a slider with buttons and arrow keys."""
    label: str
    choices: list[str]
    start: int


class Still(NamedTuple):
    """One frame: its HTML, its data as CSV, and why its values were refused, if they were."""

    markup: str
    data: str = ""
    error: Exception | None = None


def picture(png: bytes, description: str) -> str:
    """HTML for the very pixels of a PNG, in fewer bytes."""
    image = Image.open(io.BytesIO(png)).convert("RGB")
    smaller = io.BytesIO()
    image.save(smaller, "webp", lossless=True, quality=40, method=2)
    address = data_url("image/webp", smaller.getvalue())
    return (
        f'<img class="figure" alt="{html.escape(description)}" width="{image.width}" '
        f'height="{image.height}" decoding="sync" src="{address}">'
    )


def _packed(value: object) -> str:
    """JSON, compressed, in letters that mean nothing to HTML."""
    return base64.b64encode(gzip.compress(json.dumps(value).encode(), 6, mtime=0)).decode()


def player(name: str, controls: Sequence[Control], frames: Sequence[Still], note: str = "") -> str:
    """HTML for some controls and the frame that they choose. It needs `SCRIPT` on its page.

    `frames` holds every combination, the last control changing fastest. `name` begins the names of
    downloads.
    """
    first = 0
    for control in controls:
        first = first * len(control.choices) + control.start
    stills = [(frame.markup, frame.data) for frame in frames]
    content = {"name": name, "controls": [c._asdict() for c in controls], "frames": stills}
    return (
        f'<div class="gamelab-player" data-frames="{_packed(content)}">'
        '<div class="controls"><noscript>The controls need JavaScript.</noscript></div>'
        f'<div class="frame">{frames[first].markup}</div>'
        f'<p class="note">{html.escape(note)}</p></div>'
    )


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
    return Input(name, kind, label, choices, place_of(control.value, choices) or 0, name in values)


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


def _choose_frames(
    inputs: Sequence[Input], draw: Callable[[Places], Still], budget: Budget
) -> dict[Places, Still]:
    """A full grid of frames: those asked for, and then one more value of one control at a time."""
    offered = [list(range(len(c.choices))) if c.required else [c.start] for c in inputs]
    waiting = [[] if control.required else _by_interest(control) for control in inputs]
    all_fit = math.prod(len(control.choices) for control in inputs) <= budget.frames
    if (count := math.prod(map(len, offered))) > budget.frames:
        raise ValueError(
            f"values has {count:,} combinations, and frames={budget.frames:,}: "
            "give fewer values, or more frames"
        )
    free = budget.megabytes * 1e6 - SHELL_BYTES
    frames, size = _draw_within(itertools.product(*offered), draw, free)
    if not frames:
        raise ValueError(
            f"the page would be over {budget.megabytes:g} MB: give fewer values, or more megabytes"
        )

    def priority(number: int) -> tuple[bool, int]:
        """Earlier controls get more values, and a seed gets only what is left."""
        return inputs[number].name == "seed", len(offered[number]) * (2 + number)

    while unfinished := [number for number, places in enumerate(waiting) if places]:
        number = min(unfinished, key=priority)
        place = waiting[number].pop(0)
        added = list(itertools.product(*offered[:number], [place], *offered[number + 1 :]))
        count = len(frames) + len(added)
        likely_to_fit = count <= budget.frames and size * count / len(frames) <= free
        made, more = _draw_within(added if likely_to_fit else [], draw, free - size)
        if not made:
            waiting[number].clear()
        elif all_fit or any(still.error is None for still in made.values()):
            offered[number].append(place)
            frames, size = frames | made, size + more
    return frames


def _draw_within(
    wanted: Iterable[Places], draw: Callable[[Places], Still], free: float
) -> tuple[dict[Places, Still], int]:
    """The frames at all these places, and their bytes; or none, if they take more than `free`."""
    made, size = {}, 0
    for places in wanted:
        still = made[places] = draw(places)
        size += len(_packed([still.markup, still.data]))
        if size + len(still.markup.encode()) > free:  # one is there twice, to show without a script
            return {}, 0
    return made, size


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

        frames = _choose_frames(inputs, draw, budget)
    _check_accepted(inputs, frames)
    offered = [sorted(set(places)) for places in zip(*frames, strict=True)]
    pairs = zip(inputs, offered, strict=True)
    movable = [_control(control, places) for control, places in pairs if len(places) > 1]
    stills = [frames[places] for places in sorted(frames)]
    return player(name, movable, stills, _note(inputs, offered))


def _check_accepted(inputs: Sequence[Input], frames: Mapping[Places, Still]) -> None:
    """Raise the explorer's own error if it gives no frame at all, or none for a user's value."""
    groups = [list(frames)]
    for number, control in enumerate(inputs):
        for place in range(len(control.choices)) if control.required else ():
            groups.append([places for places in frames if places[number] == place])
    for group in groups:
        errors = [error for places in group if (error := frames[places].error)]
        if len(errors) == len(group):
            raise errors[0]


def _control(control: Input, places: list[int]) -> Control:
    labels = [control.choices[place][0] for place in places]
    kind = control.kind if control.kind in ("slider", "switch") else "menu"
    return Control(kind, control.label, labels, places.index(control.start))


def _note(inputs: Sequence[Input], offered: list[list[int]]) -> str:
    """What the page's controls cannot do that the explorer's can."""
    fixed, fewer, typed = [], [], []
    for control, places in zip(inputs, offered, strict=True):
        name = f"“{control.label}”"
        if len(places) == 1:
            fixed.append(f"{control.label} = {control.choices[places[0]][0] or 'empty'}")
        elif control.kind == "text":
            typed.append(name)
        elif len(places) < len(control.choices) or (control.required and control.kind != "switch"):
            fewer.append(name)
    sentences = {
        "Fixed on this page: {}.": "; ".join(fixed),
        "Only some values are here for {}.": ", ".join(fewer),
        "A list of examples stands in for {}.": ", ".join(typed),
    }
    return " ".join(sentence.format(words) for sentence, words in sentences.items() if words)
