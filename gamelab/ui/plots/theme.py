"""One look for every figure, applied only while a plot is drawn."""

from __future__ import annotations

import contextlib
import contextvars
import dataclasses
import functools
import inspect
import io
import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar, cast

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import Colormap, LinearSegmentedColormap, is_color_like, to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.legend import Legend
from matplotlib.text import Text

from gamelab.core import checks

from .colours import FAINT, GREY, INK, SERIES
from .labels import spelled_out
from .layout import WrappingLayout, share_of_width, wrap_text
from .text import as_table

F = TypeVar("F", bound=Callable[..., Axes])

SIZE = (7.5, 4.2)
DPI = 96
MOST_COLOURS = 256
FONT_SIZE = 10
"""Plots state their sizes for text of this many points."""
FALLBACK_FONT = "DejaVu Sans"
"""It comes with matplotlib, and has the signs that the figures use, such as − and ×."""
SIZE_SETTINGS: list[Any] = ["font.size", "axes.titlesize", "axes.labelsize", "legend.fontsize"]
SIZE_SETTINGS += ["xtick.labelsize", "ytick.labelsize"]
TITLE_SHARE = 0.88
"""How much of its plot's width a title takes, unless the layout knows better."""
LONG_WORD = re.compile(r"(\S{18})\S{12,}(\S{12})")

THEME: dict[Any, Any] = {
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlepad": 10,
    "text.color": INK,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "grid.color": FAINT,
    "legend.frameon": False,
    "lines.linewidth": 2,
}
PALETTE: dict[Any, Any] = {"axes.prop_cycle": mpl.rcsetup.cycler(color=SERIES)}
"""Ours, for a user who has not chosen one."""
_chosen: contextvars.ContextVar[tuple[str, ...]] = contextvars.ContextVar("chosen", default=())
"""The `color` of the plot that is being drawn."""


@dataclasses.dataclass
class Source:
    """What a figure shows: the axes that bear its title, its data and its parameters."""

    ax: Axes | None
    """None where the title stands above the whole figure."""
    title: str
    data: pd.DataFrame
    parameters: dict[Any, Any]


def sources(figure: Figure) -> list[Source]:
    """One entry for each plot that was drawn on a figure."""
    return vars(figure).setdefault("_gamelab_sources", [])


def _font_settings() -> dict[Any, Any]:
    """The theme's fonts. Whatever the user has set in `rcParams` stays as it is."""
    scale = mpl.rcParams["font.size"] / FONT_SIZE
    ours: dict[Any, Any] = {
        "axes.titlesize": 11.5 * scale,
        "axes.titleweight": "bold",
        "legend.fontsize": 9 * scale,
    }
    unset = {name: ours[name] for name in ours if mpl.rcParams[name] == mpl.rcParamsDefault[name]}
    usual = font_manager.get_font(font_manager.findfont(FontProperties()))
    if usual.family_name == FALLBACK_FONT:  # naming it twice would slow every text down
        return unset
    return unset | {
        "font.family": list(dict.fromkeys([*mpl.rcParams["font.family"], FALLBACK_FONT]))
    }


@contextlib.contextmanager
def _scaled_text(figure: Figure) -> Iterator[None]:
    """Text that is written inside, at a size of its own, is scaled to the user's `font.size`."""
    scale = mpl.rcParams["font.size"] / FONT_SIZE
    earlier = set(figure.findobj(Text) if scale != 1 else ())
    yield
    followed = {FontProperties(size=mpl.rcParams[name]).get_size() for name in SIZE_SETTINGS}
    for text in set(figure.findobj(Text) if scale != 1 else ()) - earlier:
        size = text.get_fontproperties().get_size()
        if size not in followed and not hasattr(text, "_gamelab_scaled"):  # plots may be nested
            text.set_fontsize(size * scale)
            vars(text)["_gamelab_scaled"] = True


@functools.cache
def _family_with(letter: str) -> str:
    """An installed font that has a letter. If none has, matplotlib warns when it draws it."""
    fonts = sorted(
        font_manager.fontManager.ttflist, key=lambda f: (f.name != FALLBACK_FONT, f.name)
    )
    for font in (f for f in fonts if f.style == "normal" and "Last Resort" not in f.name):
        with contextlib.suppress(OSError, RuntimeError):  # removed, or one that cannot be scaled
            if font_manager.get_font(font.fname).get_char_index(ord(letter)):
                return font.name
    return FALLBACK_FONT


def add_fallback_fonts(figure: Figure) -> None:
    """Give matplotlib a font to fall back on for each rare letter in a figure."""
    for text in figure.findobj(Text):
        needed = {_family_with(letter) for letter in text.get_text() if not letter.isascii()}
        if more := needed - {FALLBACK_FONT, *text.get_fontfamily()}:
            text.set_fontfamily([*text.get_fontfamily(), *sorted(more)])


def figure_of(ax: Axes) -> Figure:
    """The whole figure that axes are on, even if they are in a subfigure."""
    return cast(Figure, ax.get_figure(root=True))


def _colours_in(settings: mpl.RcParams) -> list[str]:
    return list(map(to_hex, settings["axes.prop_cycle"].by_key().get("color", SERIES)))


def _settings() -> dict[Any, Any]:
    unchosen = _colours_in(mpl.rcParams) == _colours_in(mpl.rcParamsDefault)
    return THEME | _font_settings() | (PALETTE if unchosen else {})


def set_theme() -> None:
    """From now on, give figures made with matplotlib or seaborn the look of gamelab's own.

    Its colours are Okabe and Ito's, for colour-blind readers. `seaborn.set_palette` changes them.
    """
    mpl.rcParams.update(_settings())
    mpl.rc("figure", figsize=SIZE, dpi=DPI, **{"constrained_layout.use": True})


def palette(count: int = len(SERIES)) -> list[str]:
    """So many colours for the plot that is being drawn: its `color`, then the user's or ours."""
    usual = _colours_in(mpl.rcParams)
    colours = [*_chosen.get(), *(colour for colour in usual if colour not in _chosen.get())]
    return list(itertools.islice(itertools.cycle(colours), count))


def row_colours(rows: int) -> list[str]:
    """A colour for each row of that plot: all alike, unless its `color` has one for each."""
    return palette(rows) if len(_chosen.get()) == rows else palette(1) * rows


def shades(usual: str | None = None) -> Colormap:
    """The colour map for that plot: towards its `color`, or else `usual` or the user's."""
    if chosen := _chosen.get():
        return LinearSegmentedColormap.from_list(chosen[0], ["whitesmoke", chosen[0]])
    return mpl.colormaps.get_cmap(usual or mpl.rcParams["image.cmap"])


@contextlib.contextmanager
def _coloured(color: Any) -> Iterator[None]:
    given = [color] if isinstance(color, str) or is_color_like(color) else color
    entries = _chosen.get() if color is None else checks.items("color", given, 1, MOST_COLOURS)
    if not all(map(is_color_like, entries)):
        raise ValueError(f"color must be a colour or a list of colours, not {checks.brief(color)}")
    token = _chosen.set(tuple(map(to_hex, entries)))
    try:
        yield
    finally:
        _chosen.reset(token)


@contextlib.contextmanager
def themed() -> Iterator[None]:
    """The theme, for as long as something is being drawn."""
    settings = _settings()
    usual = {name: mpl.rcParams[name] for name in settings}
    mpl.rcParams.update(settings)
    try:
        yield
    finally:
        # Not rc_context: that would also undo what pyplot sets when it first picks a back end.
        mpl.rcParams.update(usual)


def detached_axes(size: tuple[float, float]) -> Axes:
    """Axes on a figure that pyplot does not know, so that it is neither shown nor kept alive."""
    with themed():
        return Figure(size, DPI, layout=WrappingLayout()).add_subplot()


def png(figure: Figure) -> bytes:
    """A figure as it shows on screen."""
    picture = io.BytesIO()
    with themed():  # savefig would lay the figure out and draw it twice
        FigureCanvasAgg(figure).print_png(picture, pil_kwargs={"compress_level": 2})
    return picture.getvalue()


def plot(width: float = SIZE[0], height: float = SIZE[1]) -> Callable[[F], F]:
    """Marks a plot function: it draws in the theme, and gets new axes when `ax` is None.

    It also gains the keyword `color`, a colour or a list of them, for `palette` and `shades`.
    """

    def decorate(function: F) -> F:
        position = function.__code__.co_varnames.index("ax")

        @functools.wraps(function)
        def draw(*args: Any, color: Any = None, **options: Any) -> Axes:
            positional = len(args) > position
            ax = args[position] if positional else options.get("ax")
            with (
                themed(),
                _coloured(color),
                _axes(ax, (width, height)) as ax,
                _scaled_text(figure_of(ax)),
            ):
                ax.set_prop_cycle(color=palette())
                if positional:
                    return function(*args[:position], ax, *args[position + 1 :], **options)
                return function(*args, **options | {"ax": ax})

        signature = inspect.signature(function)
        keyword = inspect.Parameter("color", inspect.Parameter.KEYWORD_ONLY, default=None)
        parameters = [*signature.parameters.values(), keyword]
        vars(draw)["__signature__"] = signature.replace(parameters=parameters)
        return cast(F, draw)

    return decorate


@contextlib.contextmanager
def _axes(given: object, size: tuple[float, float]) -> Iterator[Axes]:
    if given is not None:
        yield checks.instance("ax", given, Axes, "matplotlib axes")
        return
    from matplotlib import pyplot

    figure, ax = pyplot.subplots(figsize=size, dpi=DPI, layout=WrappingLayout())
    try:
        yield ax
    except BaseException:
        pyplot.close(figure)
        raise


def literal(text: object) -> str:
    """A user's text for a label, which shows as it was typed.

    Dollar signs start no formula, and a leading underscore does not hide it from a legend.
    """
    shown = spelled_out(text).replace("$", r"\$")
    return f" {shown}" if shown.startswith("_") else shown


def retitle(ax: Axes, title: str) -> None:
    """Word the title of axes anew, wrapped to the share of the figure that they have."""
    ax.title.set_text(literal(" ".join(LONG_WORD.sub(r"\1…\2", title).split())))
    wrap_text(ax.title, TITLE_SHARE * 72 * figure_of(ax).get_figwidth() * share_of_width(ax))


def finish(
    ax: Any,
    title: str,
    data: pd.DataFrame,
    xlabel: str | None = None,
    ylabel: str | None = None,
    parameters: Mapping[str, Any] | None = None,
) -> Axes:
    """End a plot: state the finding, label the axes, and keep what an export will write.

    `data.attrs` count as parameters too, which is how an analysis passes on its seed.
    """
    ax.set_title("", y=1)  # which gives it the theme's font, and spares the search for its place
    retitle(ax, title)
    if xlabel is not None:
        ax.set_xlabel(xlabel)
    if ylabel is not None:
        ax.set_ylabel(ylabel)
    add_fallback_fonts(figure_of(ax))
    kept = sources(figure_of(ax))
    kept[:] = [source for source in kept if source.ax is not ax]
    recorded = {str(name): value for name, value in data.attrs.items()} | dict(parameters or {})
    kept.append(Source(ax, title, data.copy(), recorded))
    return ax


def caption(
    plot: Any,
    title: str,
    data: pd.DataFrame | pd.Series,
    xlabel: str | None = None,
    ylabel: str | None = None,
) -> Any:
    """Give a figure of your own its title, and the data that an export writes beside it.

    `plot` is axes, or for a title above several of them a figure or a seaborn grid. It is returned.
    `data.attrs`, such as a seed, go into every export too.

    >>> import seaborn as sns
    >>> wins = pd.DataFrame({"seat": [0, 1], "win": [0.53, 0.47]})
    >>> caption(sns.barplot(wins, x="seat", y="win"), "Going first helps", wins).get_title()
    'Going first helps'
    """
    checks.instance("title", title, str, "text")
    checks.instance("data", data, pd.DataFrame | pd.Series, "a DataFrame or a Series")
    table = as_table(data) if isinstance(data, pd.Series) else data
    for name, label in {"xlabel": xlabel, "ylabel": ylabel}.items():
        checks.instance(name, label, str | None, "text")
    with themed():
        if isinstance(plot, Axes):
            return finish(plot, title, table, xlabel, ylabel)
        described = "axes, a figure or a seaborn grid"
        figure = checks.instance("plot", getattr(plot, "figure", plot), Figure, described)
        figure.set_layout_engine(WrappingLayout())
        if isinstance(legend := getattr(plot, "legend", None), Legend) and legend.axes is None:
            legend.set_loc("outside right center")  # a grid's, for which the layout must make room
        size, weight = mpl.rcParams["axes.titlesize"], mpl.rcParams["axes.titleweight"]
        figure.suptitle(literal(title), size=size, weight=weight)
        for write, label in ((figure.supxlabel, xlabel), (figure.supylabel, ylabel)):
            if label is not None:
                write(label, size="medium")
    sources(figure)[:] = [Source(None, title, table.copy(), dict(table.attrs))]
    return plot


def is_upright(ax: Axes) -> bool:
    """Whether there is more room down than across, as on a phone, so that panels should stack."""
    return bool(ax.bbox.height > 1.25 * ax.bbox.width)


def panels(ax: Any, rows: int, columns: int, **grid: Any) -> Any:
    """Small multiples in the place of `ax`, as a flat array; `grid` goes to `subgridspec`.

    `ax` shrinks to a strip above them, which bears the title: still end with `finish(ax, ...)`.
    """
    whole = ax.get_subplotspec()
    if whole is None:
        raise ValueError("ax must come from subplots(), since this plot has several panels")
    outer = whole.subgridspec(2, 1, height_ratios=[0.001, 1], hspace=0)
    ax.set_subplotspec(outer[0])
    ax.set_axis_off()
    ax.set(xticks=[], yticks=[])  # hidden ticks take as long to make as any
    return np.ravel(outer[1].subgridspec(rows, columns, **grid).subplots(squeeze=False))
