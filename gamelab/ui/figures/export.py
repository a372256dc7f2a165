"""Writing a figure, or the data behind it, to a file."""

from __future__ import annotations

import contextlib
import io
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gamelab.core import atomically, checks, distinct, free_path, own_version, plain

from . import table_files, tex
from .greyscale import in_greyscale
from .shrinking import fitted
from .theme import literal, retitle, sources, themed

PICTURES = {
    "png": "image/png",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "pgf": "application/x-tex",
}
TABLES = {"csv": "text/csv", "tex": "application/x-tex", "md": "text/markdown"}
FORMATS = PICTURES | TABLES
MAX_PIXELS = 100_000_000


def export(
    figure: Any,
    path: str | os.PathLike[str],
    *,
    size: tuple[float, float] | None = None,
    dpi: int = 200,
    title: str | None = None,
    greyscale: bool = False,
    overwrite: bool = False,
    formats: Mapping[str, str] | None = None,
) -> Path:
    """Write a figure, or its data, in the format that `path` ends in. It stays as it was."""
    whole = figure_of(figure)
    path = free_path(path, overwrite)
    kind = checks.choice("the file's ending", path.suffix.lower()[1:], FORMATS)
    if kind in TABLES:
        return write(path, table_file(data_of(whole), kind, parameters_of(whole), title, formats))
    width, height = whole.get_size_inches() if size is None else size
    if width * height * dpi**2 > MAX_PIXELS and kind == "png":
        raise ValueError(f"size {width:g} × {height:g} at dpi={dpi} is over {MAX_PIXELS:,} pixels")
    # Without pixels, letters have the widths that they have at a high resolution.
    measuring_dpi = dpi if kind == "png" else min(300, int(4000 / max(width, height)))
    with contextlib.ExitStack() as stack:
        # Journals ask for TrueType fonts; the inline back end's tight box would change the size.
        stack.enter_context(mpl.rc_context({"pdf.fonttype": 42, "savefig.bbox": None}))
        stack.enter_context(_restyled(whole, (width, height), title))
        stack.enter_context(fitted(whole, measuring_dpi, resized=size is not None))
        if greyscale:
            stack.enter_context(in_greyscale(whole))
        files = _picture_files(whole, path.name, kind, dpi)
    for beside in files.keys() - {path.name}:
        free_path(path.with_name(beside), overwrite)
    for name, content in files.items():
        write(path.with_name(name), content)
    return path


def write(path: Path, content: bytes | str) -> Path:
    """Write a whole file, or none."""
    with atomically(path) as draft:
        draft.write_bytes(
            content if isinstance(content, bytes) else content.encode(errors="replace")
        )
    return path


def figure_of(shown: Any) -> Figure:
    """The figure of axes, of an explorer, or itself."""
    figure = shown.get_figure(root=True) if isinstance(shown, Axes) else shown
    described = "a plot's axes, a figure or an explorer"
    return checks.instance("figure", getattr(figure, "figure", figure), Figure, described)


@contextlib.contextmanager
def _restyled(figure: Figure, size: tuple[float, float], title: str | None) -> Iterator[None]:
    titles = {source.ax: source.title for source in sources(figure) if source.ax}
    axes = list(titles) or figure.axes
    was = {ax: ax.get_title() for ax in axes}
    usual_size, heading = figure.get_size_inches().copy(), figure.get_suptitle()
    refitted = figure.get_layout_engine() is not None and tuple(usual_size) != size
    try:
        with themed():
            figure.set_size_inches(size, forward=False)
            if title is not None and len(axes) == 1 and not heading:
                titles = {axes[0]: title}
            elif title is not None:
                figure.suptitle(literal(title))
            for ax, text in titles.items():
                retitle(ax, text, wrapped=not refitted)
        yield
    finally:
        figure.set_size_inches(tuple(usual_size), forward=False)
        if figure.get_suptitle() != heading:
            figure.suptitle(heading)
        for ax, text in was.items():
            ax.title.set_text(text)


def with_version(parameters: Mapping[Any, Any]) -> dict[str, Any]:
    """Parameters as JSON can hold them, and the version that used them."""
    found = {str(name): plain(value) for name, value in parameters.items() if name != "formats"}
    return found | {"gamelab": own_version()}


def parameters_of(figure: Figure) -> dict[str, Any]:
    """The parameters of all plots on a figure, and the version that drew them."""
    return with_version({k: v for plot in sources(figure) for k, v in plot.parameters.items()})


def data_of(figure: Figure) -> pd.DataFrame:
    """What a figure shows. With several plots, the column `plot` tells them apart."""
    shown = sources(figure)
    if not shown:
        raise ValueError("only a figure that gamelab drew has data to write as a table")
    if len(shown) == 1:
        return shown[0].data
    parts = [table_files.flat(source.data) for source in shown]
    titles = distinct([source.title for source in shown])
    return pd.concat(parts, keys=titles, names=["plot", None]).reset_index(level="plot")


def table_file(
    table: pd.DataFrame,
    kind: str,
    parameters: Mapping[str, Any],
    caption: str | None = None,
    formats: Mapping[str, str] | None = None,
) -> bytes:
    """A table as the contents of a file of one of the `TABLES`."""
    if kind == "csv":
        return table_files.as_csv(table, parameters)
    writer = table_files.as_latex if kind == "tex" else table_files.as_markdown
    words, sides = table_files.worded(table, formats)
    return writer(words, sides, caption, json.dumps(parameters)).encode()


def _picture_files(figure: Figure, name: str, kind: str, dpi: float) -> dict[str, bytes]:
    parameters = json.dumps(parameters_of(figure))
    if kind == "pgf":
        return tex.pgf_files(figure, name, dpi, parameters)
    content = io.BytesIO()
    described = {"Subject" if kind == "pdf" else "Description": parameters}
    figure.savefig(content, format=kind, dpi=dpi, metadata=described)
    return {name: content.getvalue()}


def unused_path(folder: Path, name: str, kind: str) -> Path:
    """`name.kind` in a folder, or `name-2.kind` and so on if that is taken."""
    path, number = folder / f"{name}.{kind}", 1
    while path.exists():
        number += 1
        path = folder / f"{name}-{number}.{kind}"
    return path
