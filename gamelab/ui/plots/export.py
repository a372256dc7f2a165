"""Writing a figure as a picture, and a table or a figure's data as CSV, LaTeX, Markdown or HTML."""

from __future__ import annotations

import copy
import io
import json
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.collections import Collection
from matplotlib.colors import ListedColormap, to_rgba
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text

from gamelab.core import checks
from gamelab.core.files.paths import atomically, free_path, own_version
from gamelab.core.model.rules import plain
from gamelab.core.wording import distinct

from . import latex
from .colours import SERIES
from .labels import spelled_out
from .layout import fit
from .text import cell_text, grid_html, head_texts, label_formats, with_labels
from .theme import add_fallback_fonts, literal, retitle, sources, themed

PICTURES = {
    "png": "image/png",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "pgf": "application/x-tex",
}
TABLES = {"csv": "text/csv", "tex": "application/x-tex", "md": "text/markdown"}
FORMATS = PICTURES | TABLES
MAX_PIXELS = 100_000_000
DPI = 200
MAX_ROWS = 5000
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
MARKDOWN = re.compile(r"[\\`*_\[\]|#$~]")
USUAL_FORMATS = {"win": ".1%", "ahead": ".1%", "score": ",.2f", "lead": "+.2f", "rating": ".0f"}
"""For the estimates that mean the same in every table of gamelab's."""

LUMA = np.array([0.299, 0.587, 0.114])
# By lightness alone several colours of the palette would merge, so each has a grey of its own.
PALETTE = np.array([to_rgba(colour)[:3] for colour in SERIES])
PALETTE_GREYS = np.array([0.15, 0.68, 0.42, 0.29, 0.56, 0.79, 0.9, 0.48])  # set by hand
COLOUR_PROPERTIES = {
    Text: ["color"],
    Line2D: ["markerfacecolor", "markeredgecolor", "color"],
    Collection: ["facecolor", "edgecolor"],
    Patch: ["facecolor", "edgecolor"],
}

TEX_SYSTEMS = ("pdflatex", "lualatex", "xelatex")
PGF_PREAMBLE = "\\providecommand{\\mathdefault}[1]{#1}%\n"


def write(path: Path, content: bytes | str) -> Path:
    """Write a whole file, or none."""
    with atomically(path) as draft:
        draft.write_bytes(
            content if isinstance(content, bytes) else content.encode(errors="replace")
        )
    return path


def save_picture(
    figure: Figure,
    path: Path,
    size: tuple[float, float] | None = None,
    dpi: int = DPI,
    title: str | None = None,
    greyscale: bool = False,
    overwrite: bool = False,
) -> Path:
    """Write a figure in the format that `path` ends in. Only a copy of it is changed."""
    kind = path.suffix.lower()[1:]
    width, height = figure.get_size_inches() if size is None else size
    if width * height * dpi**2 > MAX_PIXELS and kind == "png":
        raise ValueError(f"size {width:g} × {height:g} at dpi={dpi} is over {MAX_PIXELS:,} pixels")

    def make_copy() -> Figure:
        made = _copy_of(figure)
        made.set_size_inches(width, height)
        # Without pixels, letters have the widths that they have at a high resolution.
        made.set_dpi(dpi if kind == "png" else min(300, int(4000 / max(width, height))))
        _set_title(made, title)
        return made

    parameters = json.dumps(parameters_of(figure))
    # Journals ask for TrueType fonts; the inline back end's tight box would change the size.
    with mpl.rc_context({"pdf.fonttype": 42, "savefig.bbox": None}):
        fitted = fit(make_copy, resized=size is not None)
        if greyscale:
            _make_grey(fitted)
        if kind == "pgf":
            files = _pgf_files(fitted, path.name, dpi, parameters)
        else:
            content = io.BytesIO()
            metadata = {"Subject" if kind == "pdf" else "Description": parameters}
            fitted.savefig(content, format=kind, dpi=dpi, metadata=metadata)
            files = {path.name: content.getvalue()}
    for beside in files.keys() - {path.name}:
        free_path(path.with_name(beside), overwrite)
    for name, data in files.items():
        write(path.with_name(name), data)
    return path


def _copy_of(figure: Figure) -> Figure:
    """A deep copy, which shares its data and parameters, and which pyplot does not know."""
    shared = {id(part): part for plot in sources(figure) for part in (plot.data, plot.parameters)}
    manager, figure.canvas.manager = figure.canvas.manager, None
    try:
        return copy.deepcopy(figure, shared)
    finally:
        figure.canvas.manager = manager


def _set_title(figure: Figure, title: str | None) -> None:
    """Wrap the plots' titles to the figure. `title` replaces a lone one, or heads several."""
    titles = {plot.ax: plot.title for plot in sources(figure) if plot.ax}
    axes = list(titles) or figure.axes
    with themed():
        if title is not None and len(axes) == 1 and not figure.get_suptitle():
            titles = {axes[0]: title}
        elif title is not None:
            figure.suptitle(literal(title))
        for ax, text in titles.items():
            retitle(ax, text)
        add_fallback_fonts(figure)


def _grey(colours: Any) -> np.ndarray:
    """RGB or RGBA values from 0 to 1, in an array of any shape, as greys."""
    result = np.array(colours, float)
    if result.size:
        level = np.asarray(result[..., :3] @ LUMA)
        for colour, shade in zip(PALETTE, PALETTE_GREYS, strict=True):
            level = np.where(np.abs(result[..., :3] - colour).max(axis=-1) < 1e-3, shade, level)
        result[..., :3] = level[..., None]
    return result


def _make_grey(figure: Figure) -> None:
    """Take the colour out of everything on a figure."""
    artists: list[Any] = figure.findobj()
    for text in figure.findobj(Text):
        artists += [text.get_bbox_patch(), getattr(text, "arrow_patch", None)]
    for artist in artists:
        if isinstance(artist, Collection | AxesImage):
            _make_map_grey(artist)
        for kind, names in COLOUR_PROPERTIES.items():
            for name in names if isinstance(artist, kind) else ():
                # A 3D collection's own getter would sort its colours by depth.
                colours = getattr(kind, f"get_{name}")(artist)
                rows = np.reshape(colours, (-1, 4)) if kind is Collection else [to_rgba(colours)]
                if (greys := _grey(rows))[:, 3].any():
                    artist.set(**{name: greys if kind is Collection else tuple(greys[0])})


def _make_map_grey(artist: Any) -> None:
    """Take the colour out of an image, or out of the map that colours a collection's values."""
    colours, values = artist.get_cmap(), artist.get_array()
    if np.ndim(values) == 3:  # colours already
        artist.set_array(_grey(artist.to_rgba(values)))
    elif values is not None:
        under, over, bad = map(tuple, _grey(colours([-np.inf, np.inf, np.nan])))
        greys = ListedColormap(_grey(colours(np.arange(colours.N))))
        artist.set_cmap(greys.with_extremes(under=under, over=over, bad=bad))


def _tex_system() -> str:
    for name in (mpl.rcParams["pgf.texsystem"], *TEX_SYSTEMS):
        if shutil.which(name):
            return name
    raise FileNotFoundError(
        "a .pgf file needs LaTeX, to measure its words: install TeX Live, MacTeX or MiKTeX (on "
        "Debian and Ubuntu, texlive-latex-recommended and texlive-pictures), or export as .pdf"
    )


def _escape_for_latex(figure: Figure) -> None:
    """matplotlib hands words to LaTeX as they are, where "&" or "\\input" would be commands."""
    draw = figure.draw

    def draw_escaped(renderer: Any) -> None:
        put, measure = renderer.draw_text, renderer.get_text_width_height_descent
        renderer.draw_text = lambda gc, x, y, text, *args, **options: put(
            gc, x, y, text if options.get("ismath") else latex.escaped(text), *args, **options
        )
        renderer.get_text_width_height_descent = lambda text, font, ismath: measure(
            text if ismath else latex.escaped(text), font, ismath
        )
        draw(renderer)

    vars(figure)["draw"] = draw_escaped


def _pgf_files(figure: Figure, name: str, dpi: float, comment: str) -> dict[str, bytes]:
    """The file `name` and, by their names, the PNGs of any parts that are not lines or words."""
    from matplotlib.backends.backend_pgf import LatexError

    words = (text.get_text() for text in figure.findobj(Text) if text.get_visible())
    engine = latex.engine_needed(latex.escaped(" ".join(words)))
    system = _tex_system()
    _escape_for_latex(figure)
    with tempfile.TemporaryDirectory() as scratch:
        stem = re.sub(r"[^\w.-]", "-", Path(name).stem)  # LaTeX reads the PNGs' names
        drawn = Path(scratch, f"{stem}.pgf")
        try:
            with mpl.rc_context({"pgf.texsystem": system}):
                figure.savefig(drawn, format="pgf", dpi=dpi)
        except (LatexError, ValueError) as error:
            said = re.search(r"^! *(.*)", str(error), re.MULTILINE)
            cause = said[1] if said else str(error).partition("\n")[0]
            if engine and system == "pdflatex":
                cause = f"it needs {engine}; install one, and name it in pgf.texsystem"
            raise ValueError(f"{system} cannot set this figure: {cause}") from error
        pictures = {path.name: path.read_bytes() for path in Path(scratch).glob("*.png")}
        needs = engine and f"%% Needs {engine}.\n"
        head = f"{needs}%% {comment}\n{PGF_PREAMBLE}"
        return pictures | {name: head.encode() + drawn.read_bytes()}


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
    parts = [with_labels(source.data) for source in shown]
    titles = distinct([source.title for source in shown])
    return pd.concat(parts, keys=titles, names=["plot", None]).droplevel(1).reset_index()


def table_file(
    table: pd.DataFrame,
    kind: str,
    parameters: Mapping[str, Any],
    caption: str | None = None,
    formats: Mapping[str, str] | None = None,
    inches: float | None = None,
) -> bytes:
    """A table as the contents of a file of one of the `TABLES`. `inches` is its width in LaTeX."""
    if kind == "csv":
        return as_csv(table, parameters)
    parts = *_as_text(table, formats), _cell(caption), json.dumps(parameters)
    return (latex.table(*parts, inches) if kind == "tex" else _as_markdown(*parts)).encode()


def _no_formula(value: object) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if isinstance(value, int | float | np.number | np.bool_) or value is None or value is pd.NA:
        return value
    text = str(value)
    return f"'{text}" if FORMULA.match(text) and not NUMBER.fullmatch(text) else text


def as_csv(data: pd.DataFrame, parameters: Mapping[str, Any]) -> bytes:
    """Every digit of a table, and its parameters in `parameter_…` columns."""
    table = with_labels(data)
    for name, value in parameters.items():
        table[f"parameter_{name}"] = json.dumps(value) if isinstance(value, list | dict) else value
    for place, kind in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(kind):
            table.isetitem(place, table.iloc[:, place].astype(object).map(_no_formula))
    # The byte-order mark makes Excel read UTF-8.
    return (
        table.rename(columns=_no_formula)
        .to_csv(index=False, lineterminator="\n")
        .encode("utf-8-sig")
    )


def _usual_formats(table: pd.DataFrame) -> dict[str, str]:
    estimates = table.select_dtypes("float")
    formats = {name: style for name, style in USUAL_FORMATS.items() if name in estimates}
    if "adjusted" in estimates and "win" in estimates:
        alone = (table["win"] == 1).all()
        formats["adjusted"] = USUAL_FORMATS["score" if alone else "win"]
    return formats


def _cell(value: object, style: str | None = None) -> str:
    """An entry on one line. With no format, a tiny number keeps two digits."""
    if style is None and isinstance(value, float | np.floating) and 0 < abs(float(value)) < 0.001:
        style = ".2g"
    return " ".join(spelled_out(cell_text(value, style)).split())


def _column(
    table: pd.DataFrame, place: int, style: str | None, ends: tuple[str, str] | None
) -> list[str]:
    words = [_cell(value, style) for value in table.iloc[:, place]]
    if not ends:
        return words
    lows, highs = ([_cell(value, style) for value in table[end]] for end in ends)
    rows = zip(words, lows, highs, strict=True)
    return [f"{word} [{low}, {high}]" if low and high else word for word, low, high in rows]


def _as_text(data: pd.DataFrame, formats: Mapping[str, str] | None) -> tuple[pd.DataFrame, str]:
    """A table as text, each interval in its figure's cell; and "l" or "r" for each column."""
    table = with_labels(data, unnamed="").rename(columns=str)
    if len(table) > MAX_ROWS or table.columns.empty:
        size = f"{len(table):,} rows and {table.shape[1]} columns"
        raise ValueError(
            f"a table to print needs a column and at most {MAX_ROWS:,} rows, not {size}"
        )
    names = list(table.columns)
    given = checks.instance("formats", {} if formats is None else formats, Mapping, "a dict")
    for name, style in given.items():
        checks.choice("a column in formats", name, names)
        checks.instance("a format", style, str, 'text such as ".1%"')
    single = table.loc[:, ~table.columns.duplicated(keep=False)]
    styles = _usual_formats(single) | data.attrs.get("formats", {}) | dict(given)
    labels = label_formats(data, table)
    ends = {name: (f"{name}_low", f"{name}_high") for name in single}
    bounds = {name: pair for name, pair in ends.items() if set(pair) <= set(single)}
    merged = {end for pair in bounds.values() for end in pair}
    kept = [(place, name) for place, name in enumerate(names) if name not in merged]
    columns = [
        _column(table, place, styles.get(name, labels.get(place)), bounds.get(name))
        for place, name in kept
    ]
    heads = head_texts(_cell(name) for _, name in kept)
    levels = table.shape[1] - data.shape[1]
    if levels and (across := ", ".join(str(name) for name in data.columns.names if name)):
        heads[levels - 1] += f" \\ {_cell(across)}"  # the corner of a cross table
    sides = "".join("r" if table.dtypes.iloc[place].kind in "iuf" else "l" for place, _ in kept)
    return pd.DataFrame(zip(*columns, strict=True), columns=heads, dtype=object), sides


def _plain_markdown(text: str) -> str:
    marked = MARKDOWN.sub(r"\\\g<0>", text)
    marked = re.sub(r"\\\[([^\\]*)\\\]$", r"[\1]", marked)  # an interval is no link
    return marked.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _as_markdown(words: pd.DataFrame, sides: str, caption: str, comment: str) -> str:
    """A table as GitHub and Pandoc read it."""
    head, *body = (map(_plain_markdown, row) for row in [words.columns, *words.to_numpy()])
    rule = ("---:" if side == "r" else ":---" for side in sides)
    lines = [f"| {' | '.join(row)} |" for row in [head, rule, *body]]
    above = [f"**{_plain_markdown(caption)}**", ""] if caption else []
    inert = comment.replace("<", r"\u003c").replace(">", r"\u003e")
    return "\n".join([*above, *lines, "", f"<!-- {inert} -->", ""])


def as_html(table: pd.DataFrame, formats: Mapping[str, str] | None) -> str:
    """A table for a page."""
    words, sides = _as_text(table, formats)
    return grid_html(words.columns, words.to_numpy(), sides)
