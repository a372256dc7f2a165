"""Controls that look alike and fit side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets
import traitlets

from gamelab.core import read_numbers

from .number import Number

STYLE = {"description_width": "120px"}
WIDTH = 340


class Typed(widgets.Text):
    """A box for text."""

    examples = traitlets.Tuple()
    """Valid entries, among which a page without a kernel lets its reader choose."""
    read = traitlets.Callable(str)
    """Turns the text into what an explorer's function is given."""


def _common(label: str, width: int = WIDTH) -> dict[str, Any]:
    return {"description": label, "style": STYLE, "layout": widgets.Layout(width=f"{width}px")}


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> Any:
    """A number to slide or type; a whole one if all its figures are. It redraws when let go."""
    return Number(label, value, low, high, step, slides=True)


def number(label: str, value: int, low: int, high: int) -> Any:
    """A typed whole number."""
    return Number(label, value, low, high, 1, slides=False)


def seed(value: int = 1) -> Any:
    """A seed."""
    return number("seed", value, 0, 2**31 - 1)


def steps(label: str, value: float, options: Iterable[float]) -> Any:
    """A slider over a few chosen numbers, such as sample sizes."""
    named = [(f"{option:,}", option) for option in options]
    return widgets.SelectionSlider(
        options=named, value=value, continuous_update=False, **_common(label)
    )


def menu(label: str, value: Any, options: Iterable[Any]) -> Any:
    """One of some values, or of some (label, value) pairs."""
    return widgets.Dropdown(options=list(options), value=value, **_common(label))


def switch(label: str, value: bool = False) -> Any:
    """On or off."""
    return widgets.Checkbox(value, **_common(label))


def text(
    label: str,
    value: str = "",
    placeholder: str = "",
    examples: Iterable[str] = (),
    width: int = WIDTH,
) -> Any:
    """Typed text. It redraws on Enter, or when the reader leaves the box."""
    options = {"placeholder": placeholder, "examples": tuple(examples), "continuous_update": False}
    return Typed(value, **options, **_common(label, width))


def numbers(label: str, value: str = "", examples: Iterable[str] = (), whole: bool = False) -> Any:
    """A typed list such as `50%, 30%` or `1,000 500`, which an explorer hands on as a tuple."""
    box = text(label, value, examples=examples)
    box.read = lambda typed: tuple(read_numbers(label, typed, whole=whole))
    return box


def button(label: str, action: Callable[[], object], tooltip: str = "") -> Any:
    """A button as wide as its label."""
    made = widgets.Button(description=label, tooltip=tooltip, layout=widgets.Layout(width="auto"))
    made.on_click(lambda _: action())
    return made


def row(children: Iterable[Any]) -> Any:
    """Controls side by side, on as many lines as they need."""
    layout = widgets.Layout(flex_flow="row wrap", align_items="center", max_width="1050px")
    return widgets.Box(list(children), layout=layout)


def snug(control: Any) -> Any:
    """A switch that takes no more room than its label."""
    control.indent = False
    control.layout.width = "auto"
    return control


def narrow(control: Any, width: int, label: int) -> Any:
    """A control, with these widths in pixels for itself and its label."""
    control.layout.width = f"{width}px"
    if isinstance(control, Number):
        control.children[0].layout.width = f"{label}px"
    else:
        control.style.description_width = f"{label}px"
    return control


def watch(watched: Iterable[Any], action: Callable[[], object]) -> None:
    """Call `action` whenever the value of one of these controls changes."""
    for control in watched:
        control.observe(lambda _: action(), "value")


def reveal(widget: Any, shown: bool) -> None:
    """Show or hide a widget."""
    widget.layout.display = None if shown else "none"


def value_of(control: Any) -> Any:
    """A control's value; or the error that says why what was typed in it is none."""
    return control.checked(control.value) if isinstance(control, Number) else control.value
