"""Controls, the figure that they redraw, and its export."""

from __future__ import annotations

import base64
import functools
import html
import inspect
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

from gamelab.core import checks

from ..figures import player
from ..figures.export import FORMATS, export, unused_path, write
from ..figures.text import download_link
from ..figures.theme import SIZE
from . import controls
from .coverage import Budget
from .frames import Frame, render, table_figure
from .inputs import choice_of, control_for
from .live_page import live_html
from .message import Message, complaint
from .number import Number

EXPORTS = Path("exports")
KINDS = FORMATS | {"html": "text/html"}
FRAME = 8
"""Pixels of white round the picture, which keep its labels off a dark page."""
FILE_NAME = re.compile(r"\w[\w .-]{0,99}")


def explore(
    function: Callable[..., object],
    name: str | None = None,
    size: tuple[float, float] = SIZE,
    /,
    **controls: Any,
) -> Explorer:
    """Give a function controls, a line for its errors, and Export.

    Each keyword makes the control for the parameter of its name, as in `ipywidgets.interact`:
    `(low, high)` or `(low, high, step)` is a slider, a list or dict a menu, a bool a switch, text a
    box; a widget stands as it is. The function may take `ax`, draw with pyplot, print, call `show`
    and `say`, or return a table or a sentence. `name` begins the names of exported files, and
    `size` is the figure's, in inches.
    """
    if not callable(function):
        raise TypeError(f"function must be a function, not {checks.brief(function)}")
    title = str(getattr(function, "__name__", "figure"))
    signature = inspect.signature(function)
    takes_ax = {"ax": None} if "ax" in signature.parameters else {}
    try:
        signature.bind(**takes_ax, **controls)
    except TypeError as error:
        raise TypeError(f"the controls must be the parameters of {title}: {error}") from None
    if name is None:
        name = title if FILE_NAME.fullmatch(title) else "figure"
    if not FILE_NAME.fullmatch(checks.instance("name", name, str, "text")):
        raise ValueError(f"name must be a plain name for a file, not {checks.brief(name)}")
    sides = checks.items("size", size, 2, 2)
    width, height = (checks.number("each side in size", side, 1, 40) for side in sides)
    usual = {key: parameter.default for key, parameter in signature.parameters.items()}
    inputs = {
        key: control_for(key, given, usual.get(key, inspect.Parameter.empty))
        for key, given in controls.items()
    }
    return Explorer(function, inputs, name, (width, height))


class Explorer(widgets.VBox):
    """What `explore` makes: a figure or table that follows its `controls`.

    When the function raises, its message takes the figure's place, and `error` holds the exception.
    """

    def __init__(
        self,
        function: Callable[..., object],
        inputs: Mapping[str, Any],
        name: str,
        size: tuple[float, float],
    ) -> None:
        self._fixed = {k: c.value for k, c in inputs.items() if isinstance(c, widgets.fixed)}
        self.controls = {k: control for k, control in inputs.items() if k not in self._fixed}
        self._function = function
        self._name = name
        self._size = size
        self._held = False
        self._frame: Frame | None = None
        super().__init__(self._lay_out())
        self.add_class("gamelab-explorer")
        self._redraw()
        controls.watch(self.controls.values(), self._on_change)

    def _lay_out(self) -> list[Any]:
        self._message = Message()
        self._read = widgets.HTML()
        layout = widgets.Layout(max_width="100%", border=f"{FRAME}px solid white")
        self._image = widgets.Image(format="png", layout=layout)
        self._below = widgets.HTML()
        self._format = widgets.Dropdown(
            options=[(kind.upper(), kind) for kind in KINDS], layout=widgets.Layout(width="80px")
        )
        self._export = controls.button("Export", self._on_export, "Save what is on screen")
        self._link = widgets.HTML()
        self._export_message = Message()  # of its own, so that a warning about the figure stays
        self._exporting = controls.row(
            [self._format, self._export, self._link, self._export_message]
        )
        inputs = controls.row(self.controls.values())
        return [inputs, self._message, self._read, self._image, self._below, self._exporting]

    @property
    def error(self) -> Exception | None:
        """What the latest redraw or export raised, if anything."""
        return self._message.error or self._export_message.error

    @property
    def figure(self) -> Figure:
        """The figure on screen. There is none while an entry is wrong."""
        if self._frame is None:
            why = complaint(self.error) if self.error else "it was interrupted"
            raise ValueError(f"the explorer shows no figure: {why}")
        return self._frame.figure or table_figure(self._frame)

    def set(self, **values: Any) -> None:
        """Move several controls and redraw once."""
        for name, value in values.items():
            control = self.controls[checks.choice("a control", name, self.controls)]
            if not isinstance(control, Number):  # which shows a wrong value, as if it were typed
                _, values[name] = choice_of(name, control, value)
        self._held = True
        try:
            for name, value in values.items():
                self.controls[name].value = value
        finally:
            self._held = False
            self._on_change()

    def _on_change(self) -> None:
        if not self._held:
            with self._message.reporting():
                self._redraw()

    def _redraw(self) -> None:
        frame = None
        try:
            frame = self.frame_at()
        finally:
            self._show(frame)

    def _show(self, frame: Frame | None) -> None:
        self._frame = frame
        self._read.value = frame.read if frame else ""
        self._below.value = frame.below if frame else ""
        self._link.value = ""
        self._export_message.clear()
        self._image.value = frame.picture if frame else b""
        if frame and frame.figure:
            self._image.layout.width = f"{frame.figure.bbox.width + 2 * FRAME:.0f}px"
        controls.reveal(self._image, bool(self._image.value))
        exportable = frame is not None and (frame.figure is not None or frame.table is not None)
        controls.reveal(self._exporting, exportable)

    def _on_export(self) -> None:
        if self._frame is None:  # the click that left a box with a wrong entry in it
            return
        self._link.value = ""
        with self._export_message.reporting():
            kind = self._format.value
            path = unused_path(EXPORTS, self._name, kind)
            if kind == "html":
                write(path, self.live_page(None, {}, Budget()))
            else:
                export(self.figure, path)
            self._link.value = f"Saved as {html.escape(path.as_posix())} · " + download_link(
                path.name, KINDS[kind], path.read_bytes()
            )

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget, and its picture or table for readers without a kernel."""
        still = {"text/html": self._message.value + self._below.value}
        if self._image.value:
            still = {"image/png": base64.b64encode(self._image.value).decode()}
        shown = super()._repr_mimebundle_(**options)
        return shown | {"text/plain": f"<explorer: {self._name}>"} | still

    def frame_at(self, /, **changed: Any) -> Frame:
        """What it would show with some controls changed. The screen stays as it is."""
        shown = {k: controls.value_of(c) for k, c in self.controls.items() if k not in changed}
        boxes = {k: c.read for k, c in self.controls.items() if isinstance(c, controls.Typed)}

        @functools.wraps(self._function)
        def call(**values: Any) -> object:
            return self._function(**values | {k: read(values[k]) for k, read in boxes.items()})

        return render(call, self._fixed | shown | changed, self._size)

    def live_html(self, values: Mapping[str, Any], budget: Budget, progress: bool = True) -> str:
        """HTML whose controls work without a kernel."""
        return live_html(self._name, self.controls, self.frame_at, values, budget, progress)

    def live_page(self, title: str | None, values: Mapping[str, Any], budget: Budget) -> str:
        """A whole page for `live_html`, headed by the explorer's name unless by a title."""
        usual = re.sub(r"[-_]", " ", self._name).capitalize()
        return player.document(usual if title is None else title, self.live_html(values, budget))
