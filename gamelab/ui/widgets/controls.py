"""Controls that look alike and fit side by side, and the status line beside them."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from typing import Any, TypeVar

import ipywidgets as widgets
import traitlets

from gamelab.core import checks
from gamelab.core.errors import MissingExtraError, TuningWarning
from gamelab.core.model.notation import numbers_in, read_numbers
from gamelab.core.model.rules import BaseRules, allowed_in
from gamelab.core.progress import reporter
from gamelab.core.wording import number_text

from ..plots.text import escaped

WIDTH = 340
LABEL_WIDTH = 120
LETTER_WIDTH = 7
"""Pixels for an average letter of a label, in the widest of the usual fonts."""
BLANK = "(blank)"
NUMBER_LAYOUT = {"margin": "2px", "overflow": "visible"}
LABEL_LAYOUT = {"flex": "0 0 auto", "margin": "0 6px 0 0", "justify_content": "flex-end"}
GROWING = {"flex": "1 1 auto"}
SLIDER_LAYOUT = GROWING | {"width": "auto", "margin": "0 4px 0 0"}
BOX_LAYOUT = {"flex": "none", "width": "60px", "margin": "0 0 0 2px"}
MOST_OPTIONS = 10_000
MISTUNED = "The computer learned under other rules, and may play these less well."
SLIDERS = widgets.IntSlider | widgets.FloatSlider
WHOLE = widgets.IntSlider | widgets.BoundedIntText
REAL = widgets.FloatSlider | widgets.BoundedFloatText

Widget = TypeVar("Widget", bound=widgets.DOMWidget)
Choice = tuple[str, Any]
"""A control's value, after its label."""


class Number(widgets.HBox, widgets.ValueWidget):
    """A box for a number from `min` to `max`, beside a slider if it `slides`.

    Unlike the controls of ipywidgets, it never changes what was typed: `value` holds whatever was
    entered, and `checked` says what is wrong with it.
    """

    value = traitlets.Any().tag(sync=True)  # so that `jslink` can drive it
    min = traitlets.Any()
    max = traitlets.Any()
    disabled = traitlets.Bool(False)

    def __init__(
        self, label: str, value: float, low: float, high: float, step: float, slides: bool
    ) -> None:
        self.description = label
        self.step = step
        self.whole = all(isinstance(each, Integral) for each in (value, low, high, step))
        kind = widgets.IntSlider if self.whole else widgets.FloatSlider
        both = {"continuous_update": False, "tooltip": label}
        self.slider = kind(
            value, min=low, max=high, step=step, readout=False, layout=SLIDER_LAYOUT, **both
        )
        self.box = widgets.Text(
            _box_text(value), layout=BOX_LAYOUT if slides else BOX_LAYOUT | GROWING, **both
        )
        name = widgets.Label(label, layout=LABEL_LAYOUT)
        parts = [name, self.slider, self.box] if slides else [name, self.box]
        super().__init__(parts, value=value, min=low, max=high, layout=NUMBER_LAYOUT)
        narrow(self, WIDTH, LABEL_WIDTH)
        self.add_class("gamelab-number")
        for part in (self.slider, self.box):
            traitlets.dlink((part, "value"), (self, "value"))
            traitlets.dlink((self, "disabled"), (part, "disabled"))
        for end in ("min", "max"):
            traitlets.dlink((self, end), (self.slider, end))
        self.observe(self._show, ["value", "min", "max"])

    def checked(self, value: Any) -> float:
        """A value that this control allows."""
        check: Any = checks.whole if self.whole else checks.number
        try:
            return check(self.description or "the number", value, self.min, self.max)
        except TypeError as error:  # to a reader, 2.5 in a box is a wrong value like any other
            raise ValueError(str(error)) from None

    @traitlets.validate("value")
    def _read(self, proposal: Any) -> Any:
        """The one number that was entered, or else the entry as text."""
        typed = _box_text(proposal.value)
        try:
            (number,) = numbers_in(self.description, typed, self.whole)
        except ValueError:
            return typed
        return typed if "%" in typed else number

    def _show(self, _: object) -> None:
        self.box.value = _box_text(self.value)
        try:
            self.slider.value = self.checked(self.value)
            self.box.layout.border = None
        except ValueError:
            self.box.layout.border = "2px solid var(--jp-error-color1)"


def _box_text(value: object) -> str:
    """An entry as its box shows it, without the noise in a float's last digits."""
    return f"{value:.15g}" if isinstance(value, float) else str(value)


class Typed(widgets.Text):
    """A box for text."""

    examples = traitlets.Tuple()
    """Valid entries, among which a page without a kernel lets its reader choose."""
    read = traitlets.Callable(str)
    """Turns the text into what an explorer's function is given."""
    blank = traitlets.Unicode(BLANK)
    """What the box means when nothing is in it."""


class Menu(widgets.Dropdown):
    """A menu that always shows a choice. To ipywidgets the value None is none, even if offered."""

    @traitlets.observe("value")
    def _propagate_value(self, change: Any) -> None:
        if change.new is None and self.options:
            self.index = place_of(None, options_of(self)) or 0
            self.value = self._options_values[self.index]
        else:
            super()._propagate_value(change)


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> Number:
    """A number to slide or type; a whole one if all its figures are. It redraws when let go."""
    return Number(label, value, low, high, step, slides=True)


def number(label: str, value: int, low: int, high: int) -> Number:
    """A typed whole number."""
    return Number(label, value, low, high, 1, slides=False)


def seed(value: int = 1) -> Number:
    """A seed."""
    return number("seed", value, 0, 2**31 - 1)


def steps(label: str, value: float, options: Iterable[float]) -> widgets.SelectionSlider:
    """A slider over a few chosen numbers, such as sample sizes."""
    named = [(f"{option:,}", option) for option in options]
    both = {"description": label, "continuous_update": False}
    return narrow(widgets.SelectionSlider(options=named, value=value, **both), WIDTH, LABEL_WIDTH)


def menu(label: str, value: Any, options: Iterable[Any]) -> Menu:
    """One of some values, or of some (label, value) pairs. It is as wide as the longest needs."""
    made = Menu(options=list(options), description=label)
    made.options = [(words if words.strip() else BLANK, each) for words, each in options_of(made)]
    made.value = value if value is None else choice_of(label or "value", made, value)[1]
    return narrow(made, WIDTH, LABEL_WIDTH)


def switch(label: str, value: bool = False) -> widgets.Checkbox:
    """On or off."""
    return narrow(widgets.Checkbox(value, description=label), WIDTH, LABEL_WIDTH)


def text(
    label: str,
    value: str = "",
    placeholder: str = "",
    examples: Iterable[str] = (),
    width: int = WIDTH,
    blank: str = "",
) -> Typed:
    """Typed text. It redraws on Enter, or when the reader leaves the box.

    `blank` says what an empty box means, such as "all".
    """
    box = Typed(value, description=label, examples=tuple(examples), continuous_update=False)
    box.placeholder, box.blank = placeholder or blank, blank or BLANK
    return narrow(box, width, LABEL_WIDTH)


def numbers(
    label: str,
    value: str = "",
    examples: Iterable[str] = (),
    whole: bool = False,
    spans: bool = False,
    blank: str = "",
) -> Typed:
    """A typed list such as `50%, 30%` or `1,000 500`, which an explorer hands on as a tuple.

    With `spans`, `21-23` is three whole numbers.
    """
    box = text(label, value, examples=examples, blank=blank)
    box.read = lambda typed: tuple(read_numbers(label, typed, whole=whole, spans=spans))
    return box


def for_rules(rules: BaseRules) -> dict[str, widgets.Widget]:
    """A control for each of some rules that is a switch, a count or a choice, by its name."""
    made = {}
    for name, (label, values) in allowed_in(checks.instance("rules", rules, BaseRules)).items():
        value = getattr(rules, name)
        if isinstance(values, range):
            made[name] = slider(label, value, values[0], values[-1])
        else:
            made[name] = menu(label, value, values) if values else switch(label, value)
    return made


def button(label: str, action: Callable[[], object], tooltip: str = "") -> widgets.Button:
    """A button as wide as its label."""
    made = widgets.Button(description=label, tooltip=tooltip, layout=widgets.Layout(width="auto"))
    made.on_click(lambda _: action())
    return made


def row(children: Iterable[widgets.Widget]) -> widgets.Box:
    """Controls side by side, on as many lines as they need."""
    layout = widgets.Layout(flex_flow="row wrap", align_items="center", max_width="1050px")
    return widgets.Box(list(children), layout=layout)


def snug(control: widgets.Checkbox) -> widgets.Checkbox:
    """A switch that takes no more room than its label."""
    control.indent = False
    control.layout.width, control.layout.min_width = "auto", None
    return control


def narrow(control: Widget, width: int, label: int) -> Widget:
    """A control, with these widths in pixels for itself and its label, or more if words need it."""
    switches = isinstance(control, widgets.Checkbox)  # whose label comes after the box
    lacking = 0 if switches else max(0, LETTER_WIDTH * len(control.description) - label)
    label_width = "max-content" if lacking else f"{label}px"
    if isinstance(control, Number):
        control.children[0].layout.width = label_width
    else:
        control.style.description_width = label_width
    control.layout.max_width = "calc(100% - 4px)"
    if switches or isinstance(control, widgets.Dropdown):
        control.layout.width, control.layout.min_width = "max-content", f"min({width}px, 85vw)"
    else:
        control.layout.width = f"{width + lacking}px"
    return control


def watch(watched: Iterable[widgets.Widget], action: Callable[[], object]) -> None:
    """Call `action` whenever the value of one of these controls changes."""
    for control in watched:
        control.observe(lambda _: action(), "value")


def reveal(widget: widgets.DOMWidget, shown: bool) -> None:
    """Show or hide a widget."""
    widget.layout.display = None if shown else "none"


def value_of(control: widgets.DOMWidget) -> Any:
    """A control's value; or the error that says why what was typed in it is none."""
    return control.checked(control.value) if isinstance(control, Number) else control.value


def error_text(error: Exception) -> str:
    """An exception in one line. Its type is named unless it is one that bad input raises."""
    expected = isinstance(error, ValueError | TypeError | OSError | MissingExtraError)
    return " ".join((str(error) if expected else f"{type(error).__name__}: {error}").split())


class StatusLine(widgets.HTML):
    """Status line for progress, warnings and errors."""

    error: Exception | None = None
    """What went wrong in the latest action, if anything did."""
    plain = False
    """Whether its reader sees no code, and so cannot follow advice on arguments."""

    def show(self, words: str, colour: str = "--jp-ui-font-color1") -> None:
        """Show one sentence, as text."""
        style = f"color:var({colour});line-height:1.4"
        words = words[:1].upper() + words[1:] if self.plain else words
        self.value = words and f'<div role="status" style="{style}">{escaped(words)}</div>'

    def clear(self) -> None:
        """Forget the latest action."""
        self.error = None
        self.show("")

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """Run an action, keeping its exception in `error`: a widget's callback would lose it."""

        def report(what: str, done: int, total: int) -> None:
            self.show(f"{done:,} of {total:,} {what}…")

        self.error, token = None, reporter.set(report)
        try:
            with warnings.catch_warnings(record=True) as warned:
                warnings.simplefilter("always", TuningWarning)
                yield
        except Exception as error:
            self.error = error
            self.show(error_text(error), "--jp-error-color1")
        except KeyboardInterrupt:
            self.show("Interrupted.")
            raise
        else:
            said = (
                MISTUNED if self.plain and each.category is TuningWarning else f"{each.message}."
                for each in warned
            )
            self.show(" ".join(dict.fromkeys(said)), "--jp-warn-color1")
        finally:
            reporter.reset(token)


def control_for(name: str, given: Any, usual: object) -> widgets.Widget:
    """A ready-made control as it is, or the one that `ipywidgets.interact` would make."""
    if isinstance(given, widgets.ValueWidget | widgets.fixed):
        return given
    if not isinstance(given, str | tuple | dict) and hasattr(given, "__iter__"):
        given = checks.items(name, given, 1, MOST_OPTIONS)
    try:
        made = widgets.interactive.widget_from_abbrev(given, usual)
    except (ValueError, TypeError, OverflowError) as error:
        raise ValueError(f"{name}={checks.brief(given)} makes no control: {error}") from None
    label = name.replace("_", " ")
    if isinstance(made, SLIDERS):
        return slider(label, made.value, made.min, made.max, _step(made, given))
    if isinstance(made, widgets.Checkbox):
        return switch(label, made.value)
    if isinstance(made, widgets.Text):
        return text(label, made.value)
    if isinstance(made, widgets.Dropdown) and made.options:
        return menu(label, made.value, options_of(made))
    raise TypeError(
        f"{name} must be a range (low, high), a list to choose from, a number, text, True or "
        f"False, or a widget, not {checks.brief(given)}"
    )


def _step(slider: widgets.Widget, given: Any) -> float:
    """The step that was asked for. The usual 0.1 is too coarse for a narrow range."""
    if isinstance(slider, widgets.IntSlider) or (isinstance(given, tuple) and len(given) == 3):
        return slider.step
    return min(slider.step, (slider.max - slider.min) / 10) or slider.step


def options_of(control: widgets.Widget) -> list[Choice]:
    """What a control offers, if it is a choice of one among several."""
    if isinstance(control, widgets.Checkbox):
        return [("off", False), ("on", True)]
    if not hasattr(control, "_options_values") or isinstance(control.index, tuple):
        return []
    return list(zip(control._options_labels, control._options_values, strict=True))


def place_of(value: Any, choices: list[Choice]) -> int | None:
    same = (n for n, (_, other) in enumerate(choices) if other is value or other == value)
    return next(same, None)


def choice_of(name: str, control: widgets.Widget, value: Any) -> Choice:
    """A value for a control. One that it would change to fit, or could not show, is refused."""
    if options := options_of(control):
        if (place := place_of(value, options)) is None:
            listed = ", ".join(checks.brief(option) for _, option in options[:30])
            raise ValueError(f"{name} must be one of {listed}, not {checks.brief(value)}")
        return options[place]
    if isinstance(control, Number):
        checked = control.checked(value)
    elif isinstance(control, WHOLE | REAL):
        check: Any = checks.whole if isinstance(control, WHOLE) else checks.number
        checked = check(name, value, control.min, control.max)
    elif isinstance(control, widgets.Text):
        typed = checks.instance(name, value, str, "text")
        return typed if typed.strip() else getattr(control, "blank", BLANK), value
    else:
        return str(value), value
    return number_text(checked), checked
