"""The explorer: controls, what a function draws and says for their values, and its export."""

from __future__ import annotations

import base64
import contextlib
import html
import inspect
import io
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets as widgets
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from gamelab.core import checks
from gamelab.core.model.notation import readings

from ..plots.export import (
    FORMATS,
    PICTURES,
    as_csv,
    data_of,
    parameters_of,
    save_picture,
    table_file,
    with_version,
    write,
)
from ..plots.text import as_table, collected, download_link, escaped, image_html, show
from ..plots.theme import DPI, SIZE, Source, detached_axes, figure_of, png, sources, themed
from . import controls, standalone
from .controls import Number, StatusLine, choice_of, control_for, error_text
from .frames import Budget, explorer_player
from .standalone import Still

ROWS_PICTURED = 40
EXPORTS = Path("exports")
KINDS = FORMATS | {"html": "text/html"}
BORDER = 8
"""Pixels of white round the picture, which keep its labels off a dark page."""
FILE_NAME = re.compile(r"\w[\w .-]{0,99}")


class Frame(NamedTuple):
    """What an explorer shows for one setting of its controls."""

    figure: Figure | None
    picture: bytes
    """The figure as a PNG; empty if there is none."""
    read: str
    """HTML that says how typed entries were read."""
    below: str
    """HTML for the tables and sentences under the picture."""
    table: pd.DataFrame | None
    values: dict[str, Any]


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
        inputs: Mapping[str, widgets.Widget],
        name: str,
        size: tuple[float, float],
    ) -> None:
        self._fixed = {k: c.value for k, c in inputs.items() if isinstance(c, widgets.fixed)}
        self.controls = {k: control for k, control in inputs.items() if k not in self._fixed}
        self._function = function
        self._takes_ax = "ax" in inspect.signature(function).parameters
        self._name = name
        self._size = size
        self._held = False
        self._frame: Frame | None = None
        super().__init__(self._lay_out())
        self.add_class("gamelab-explorer")
        self._redraw()
        controls.watch(self.controls.values(), self._on_change)

    def _lay_out(self) -> list[widgets.Widget]:
        self._message = StatusLine()
        self._read = widgets.HTML()
        layout = widgets.Layout(max_width="100%", border=f"{BORDER}px solid white")
        self._image = widgets.Image(format="png", layout=layout)
        self._below = widgets.HTML()
        kinds = [(kind.upper(), kind) for kind in KINDS]
        self._format = controls.narrow(controls.menu("", "png", kinds), 80, label=0)
        self._export = controls.button("Export", self._on_export, "Save what is on screen")
        self._link = widgets.HTML()
        self._export_message = StatusLine()  # of its own, so that a warning about the figure stays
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
            why = error_text(self.error) if self.error else "it was interrupted"
            raise ValueError(f"the explorer shows no figure: {why}")
        return self._frame.figure or _table_figure(self._frame)

    @property
    def has_picture(self) -> bool:
        """Whether a figure is on screen, and not just a table, a sentence or an error."""
        return bool(self._image.value)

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
            self._image.layout.width = f"{frame.figure.bbox.width + 2 * BORDER:.0f}px"
        controls.reveal(self._image, bool(self._image.value))
        exportable = frame is not None and (frame.figure is not None or frame.table is not None)
        controls.reveal(self._exporting, exportable)

    def _on_export(self) -> None:
        if self._frame is None:  # the click that left a box with a wrong entry in it
            return
        self._link.value = ""
        with self._export_message.reporting():
            kind = self._format.value
            path = _unused_path(self._name, kind)
            if kind == "html":
                write(path, self.live_page(None, {}, Budget()))
            elif kind in PICTURES:
                save_picture(self.figure, path)
            else:
                write(path, table_file(data_of(self.figure), kind, parameters_of(self.figure)))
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

        def call(**values: Any) -> object:
            return self._function(**values | {k: read(values[k]) for k, read in boxes.items()})

        return _render(call, self._fixed | shown | changed, self._size, self._takes_ax)

    def _still_at(self, values: dict[str, Any]) -> Still:
        """A frame for a page: the figure with any warning, or else the error."""
        frame = None
        with contextlib.closing(StatusLine()) as status, status.reporting():
            frame = self.frame_at(**values)
        if frame is None:
            return Still("", error=status.error)
        plots = sources(frame.figure) if frame.figure else []
        data = b""
        if frame.figure and plots:
            data = as_csv(data_of(frame.figure), parameters_of(frame.figure))
        elif frame.table is not None:
            data = as_csv(frame.table, with_version(frame.values))
        title = plots[0].title if plots else "A figure"
        picture = standalone.picture(frame.picture, title) if frame.picture else ""
        return Still(status.value + frame.read + picture + frame.below, data.decode())

    def live_html(self, values: Mapping[str, Any], budget: Budget, progress: bool = True) -> str:
        """HTML whose controls work without a kernel."""
        return explorer_player(self._name, self.controls, self._still_at, values, budget, progress)

    def live_page(self, title: str | None, values: Mapping[str, Any], budget: Budget) -> str:
        """A whole page for `live_html`, headed by the explorer's name unless by a title."""
        usual = re.sub(r"[-_]", " ", self._name).capitalize()
        return standalone.document(
            usual if title is None else title, self.live_html(values, budget), alone=True
        )


def _render(
    function: Callable[..., object],
    values: dict[str, Any],
    size: tuple[float, float],
    takes_ax: bool,
) -> Frame:
    """The frame that a function makes of the controls' values."""
    noted: dict[str, str] = {}
    parts: list[Any] = []
    printed = io.StringIO()
    with contextlib.ExitStack() as stack:
        stack.callback(readings.reset, readings.set(noted))
        stack.callback(collected.reset, collected.set(parts))
        stack.enter_context(contextlib.redirect_stdout(printed))
        stack.enter_context(themed())
        figures, result = _call(function, values, size, takes_ax)
        _show_result(result)
        pictures = [png(figure) for figure in figures]
    tables = [part[0] for part in parts if isinstance(part, tuple)]
    below = [image_html(picture, "A further figure") for picture in pictures[1:]]
    below += [f"<pre>{escaped(printed.getvalue())}</pre>"] if printed.getvalue() else []
    below += [part[1] if isinstance(part, tuple) else part for part in parts]
    frame = Frame(
        None, b"", _readings_html(noted), "".join(below), tables[0] if tables else None, values
    )
    if not figures:
        return frame
    _note_sources(figures[0], frame)
    return frame._replace(figure=figures[0], picture=pictures[0])


def _call(
    function: Callable[..., object],
    values: dict[str, Any],
    size: tuple[float, float],
    takes_ax: bool,
) -> tuple[list[Figure], object]:
    """The figures that have something on them, and what the function returned."""
    if takes_ax:
        ax = detached_axes(size)
        figures: list[Any] = [figure_of(ax)]
        result = function(ax=ax, **values)
    else:
        with _own_pyplot(size) as figures:
            result = function(**values)
    if isinstance(result, Artist) and result.get_figure(root=True) is not None:
        figures = [result.get_figure(root=True), *figures]
    return [figure for figure in dict.fromkeys(figures) if figure.axes], result


@contextlib.contextmanager
def _own_pyplot(size: tuple[float, float]) -> Iterator[list[Figure]]:
    """Gives a list that in the end holds the figures that were made, which pyplot then forgets."""
    from matplotlib import pyplot

    made: list[Figure] = []
    earlier, usual_show = set(pyplot.get_fignums()), pyplot.show
    # A notebook's first figure turns interactive mode on, which must outlast `ioff`.
    pyplot.figure(figsize=size, dpi=DPI, layout="constrained")
    with pyplot.ioff():
        pyplot.show = lambda *_, **__: None  # it would send the figure to the log, and close it
        try:
            yield made
        finally:
            pyplot.show = usual_show
            for number in sorted(set(pyplot.get_fignums()) - earlier):
                made.append(pyplot.figure(number))
                pyplot.close(number)


def _show_result(result: object) -> None:
    """Add what was returned to what is shown, unless it is a part of the figure."""
    if isinstance(result, pd.Series):
        result = as_table(result)
    if isinstance(result, pd.DataFrame):
        show(result)
    elif isinstance(result, tuple) and any(isinstance(part, pd.DataFrame | str) for part in result):
        for part in result:
            _show_result(part)
    elif result is not None and not _is_drawn(result):
        markup = getattr(result, "_repr_html_", lambda: None)()
        collected.get().append(markup or f"<div>{escaped(result)}</div>")  # type: ignore[union-attr]


def _is_drawn(result: object) -> bool:
    """Whether it is something that a call of matplotlib or seaborn returns."""
    parts = result if isinstance(result, list | tuple) else [result]
    kinds = [type(part) for part in [result, *parts]]
    return any(kind.__module__.startswith(("matplotlib", "seaborn")) for kind in kinds)


def _readings_html(noted: dict[str, str]) -> str:
    entries = "; ".join(f"{escaped(name)} <b>{escaped(read)}</b>" for name, read in noted.items())
    return entries and f'<div style="line-height:1.4;opacity:0.8">Read as: {entries}</div>'


def _note_sources(figure: Figure, frame: Frame) -> None:
    """Let an export of the figure hold the controls' values, and the table if it has no data."""
    if frame.table is not None and not sources(figure):
        ax = figure.axes[0]
        sources(figure).append(Source(ax, ax.get_title(), frame.table, {}))
    for source in sources(figure):
        source.parameters = frame.values | source.parameters


def _table_figure(frame: Frame) -> Figure:
    """A picture of the table in a frame that has no figure, to export."""
    if frame.table is None:
        raise ValueError("there is nothing to export: the function gives no figure and no table")
    lines = frame.table.to_string(max_rows=ROWS_PICTURED).splitlines()
    size = max(1, 0.4 + 0.085 * max(map(len, lines))), max(1, 0.4 + 0.18 * len(lines))
    ax = detached_axes(size)
    ax.set_axis_off()
    ax.text(0, 1, "\n".join(lines), family="DejaVu Sans Mono", va="top", parse_math=False)
    figure = figure_of(ax)
    _note_sources(figure, frame)
    return figure


def _unused_path(name: str, kind: str) -> Path:
    """`name.kind` among the exports, or `name-2.kind` and so on if that is taken."""
    path, number = EXPORTS / f"{name}.{kind}", 1
    while path.exists():
        number += 1
        path = EXPORTS / f"{name}-{number}.{kind}"
    return path
