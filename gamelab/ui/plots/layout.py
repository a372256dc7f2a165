"""Making a figure's words fit: constrained layout, wrapped text, and smaller type if need be."""

from __future__ import annotations

import functools
import re
import textwrap
import warnings
from collections.abc import Callable, Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
from matplotlib.text import Text
from matplotlib.ticker import FixedFormatter, FixedLocator

# The shares and scales below were set by hand, by looking at figures 3.3 inches wide.
NAME_SHARE = {"x": 0.3, "y": 0.4, "legend": 0.35}
"""How much of a plot's width a name may take."""
NAME_LINES = 3
SCALES = (1, 0.88, 0.77, 0.67, 0.58, 0.5)
WHOLE_NAMES_SCALE = 0.7
"""Down to this scale, smaller type is better than a split word or a name without its middle."""
SMALLEST_POINTS = 4.5
LEAST_AREA = 0.12
"""The share of the figure that labels must leave to the axes."""
MOST_COVERED = 0.25
"""How much of its axes a legend may hide."""
FORMULA = re.compile(r"(?<!\\)\$")


@functools.lru_cache(4096)
def wrap(text: str, font: FontProperties, dpi: float, points: int, most_lines: int = 99) -> str:
    """Text in even lines of at most so many points. If there are too many, it loses its middle."""
    measure = RendererAgg(1, 1, dpi).get_text_width_height_descent

    def width(lines: Iterable[str]) -> float:
        with warnings.catch_warnings(action="ignore"):  # drawing will report a missing letter
            return max((measure(line, font, False)[0] for line in lines), default=0) * 72 / dpi

    words = text.replace(r"\$", "$")
    if FORMULA.search(text) or width(words.splitlines()) <= points:
        return text
    words = " ".join(words.splitlines())
    for letters in range(max(int(len(words) * points / width([words])) + 2, 4), 3, -1):
        lines = _lines(words, letters, most_lines)
        if width(lines) <= points:
            break
    return "\n".join(lines).replace("$", r"\$")


def _lines(words: str, letters: int, most_lines: int) -> list[str]:
    """As few lines as will do, and those as narrow as can be, so that no word is left alone."""
    count = len(textwrap.wrap(words, letters))
    if count <= most_lines:
        narrowest = min(letters, max([letters // 2, *map(len, words.split())]))
        choices = (textwrap.wrap(words, width) for width in range(narrowest, letters + 1))
        return next(lines for lines in choices if len(lines) <= count)
    if len(words) > (room := letters * most_lines):  # names often differ only at their ends
        words = f"{words[: room // 2]}…{words[-((room - 1) // 2) :]}"
    return [words[start : start + letters] for start in range(0, len(words), letters)]


def _rewrap(owner: object, shown: list[str], like: Text, points: float, lines: int) -> list[str]:
    """Wrap texts from their whole wording, which `owner` remembers for the next time."""
    whole, wrapped = vars(owner).get("_gamelab_wrapped", (None, None))
    whole = whole if wrapped == shown else shown
    font = like.get_fontproperties().copy()
    wrapped = [wrap(text, font, like.figure.dpi, round(points), lines) for text in whole]
    vars(owner)["_gamelab_wrapped"] = whole, wrapped
    return wrapped


def wrap_text(text: Text, points: float, most_lines: int = 99) -> bool:
    """Wrap a title or a label, and say whether that changed it."""
    before = text.get_text()
    text.set_text(*_rewrap(text, [before], text, points, most_lines))
    return text.get_text() != before


def share_of_width(ax: Axes) -> float:
    """How much of its figure's width belongs to a plot, with its labels and all its panels."""
    if (spec := ax.get_subplotspec()) is None:
        return ax.get_position().width
    whole = spec.get_topmost_subplotspec()
    widths = np.asarray(whole.get_gridspec().get_width_ratios())
    return float(widths[whole.colspan].sum() / widths.sum())


def _named_axes(ax: Axes) -> dict[str, Axis]:
    """The visible axes whose ticks were put there one by one, as those of names are."""
    both: dict[str, Axis] = {"x": ax.xaxis, "y": ax.yaxis} if ax.axison else {}
    return {
        name: axis
        for name, axis in both.items()
        if isinstance(axis.get_major_locator(), FixedLocator) and len(axis.get_majorticklocs())
    }


def _wrap_names(ax: Axes, width: float, height: float) -> None:
    """Wrap the names on the ticks and in the legend, for a figure of this size in points."""
    width *= max(share_of_width(ax), 0.6)
    for name, axis in _named_axes(ax).items():
        shown = list(map(str, axis.get_major_formatter().format_ticks([*axis.get_ticklocs()])))
        label = axis.get_major_ticks()[0].label1
        rows = int(0.5 * height / len(shown) / label.get_fontproperties().get_size())
        lines = min(max(rows, 1), NAME_LINES) if name == "y" else 2
        wrapped = _rewrap(axis.major, shown, label, width * NAME_SHARE[name], lines)
        if wrapped != shown:
            axis.set_major_formatter(FixedFormatter(wrapped))
    if legend := ax.get_legend():
        for text in legend.get_texts():
            wrap_text(text, width * NAME_SHARE["legend"], NAME_LINES)


def _wrap_captions(figure: Figure, captions: dict[Axes, Text], along: int) -> bool:
    """Wrap texts, centred on their axes along x (0) or y (1), up to an edge or a neighbour's."""
    boxes = {text: ax.bbox.get_points() for ax, text in captions.items() if text.get_text()}
    changed = False
    for text, box in boxes.items():
        centre = box[:, along].mean()
        in_line = [other for other in boxes.values() if abs(other - box)[:, 1 - along].min() < 10]
        gaps = [gap for other in in_line if (gap := abs(other[:, along].mean() - centre)) > 10]
        pixels = min(2 * centre, 2 * (figure.bbox.size[along] - centre), *gaps)
        changed |= wrap_text(text, max(pixels * 72 / figure.dpi - 6, 20))
    return changed


def _wrap_and_lay_out(figure: Figure, lay_out: Callable[[Figure], object]) -> None:
    width, height = figure.get_size_inches() * 72
    for text in figure.texts:
        if text.get_text() in (figure.get_suptitle(), figure.get_supxlabel()):
            wrap_text(text, width - 6)
        elif text.get_text() == figure.get_supylabel():
            wrap_text(text, height - 6)
    for ax in figure.axes:
        _wrap_names(ax, width, height)
    for _ in range(3):  # a caption's room depends on the layout, and the layout on its lines
        lay_out(figure)
        titles = _wrap_captions(figure, {ax: ax.title for ax in figure.axes}, 0)
        across = _wrap_captions(figure, {ax: ax.xaxis.label for ax in figure.axes}, 0)
        upright = _wrap_captions(figure, {ax: ax.yaxis.label for ax in figure.axes}, 1)
        if not (titles or across or upright):
            break


class WrappingLayout(ConstrainedLayoutEngine):
    """Constrained layout, which also wraps the words that are too long for their place."""

    def execute(self, fig: Figure) -> None:
        _wrap_and_lay_out(fig, super().execute)


def _is_clipped(figure: Figure) -> bool:
    drawn, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    return min(drawn.x0, drawn.y0, width - drawn.x1, height - drawn.y1) < -0.01


def _overlap(texts: Iterable[Text], leeway: float = 1) -> bool:
    """Whether any two overlap, by more than `leeway` pixels each. Slanted ones are passed over."""
    level = [text for text in texts if text.get_text() and not text.get_rotation() % 90]
    boxes = [text.get_window_extent().padded(-leeway) for text in level if text.get_visible()]
    return any(box.count_overlaps(boxes) > 1 for box in boxes)


def _is_crowded(figure: Figure) -> bool:
    """Whether labels have left the axes no room, hide them, or run into each other."""
    area = float(sum(np.prod(ax.get_position().size) for ax in figure.axes))
    groups = [[text for ax in figure.axes for text in (ax.title, ax.yaxis.label)]]
    for ax in figure.axes:
        groups.append([text for text in ax.texts if not text.get_in_layout()])
        groups += [ax.get_xticklabels(), ax.get_yticklabels()] if ax.axison else []
        for box in (part.get_window_extent() for part in [*ax.texts, ax.get_legend()] if part):
            across, up = np.divide(box.size, ax.bbox.size)
            if box.overlaps(ax.bbox) and (across > 1 or across * up > MOST_COVERED):
                return True
    return 0 < area < LEAST_AREA or any(map(_overlap, groups))


def _is_abridged(figure: Figure) -> bool:
    """Whether a word of a title has been split, or a name has lost its middle."""
    for ax in figure.axes:
        [whole], [shown] = vars(ax.title).get("_gamelab_wrapped", ([""], [""]))
        if shown.replace("-\n", "-").split() != whole.replace("-\n", "-").split():
            return True
    axes = (axis for ax in figure.axes for axis in _named_axes(ax).values())
    return any("…" in label.get_text() for axis in axes for label in axis.get_ticklabels())


def _separate_inner_words(ax: Axes) -> None:
    """Make the words inside a plot, such as a heatmap's figures, small enough not to touch."""
    ax.apply_aspect()  # until it is drawn, a board is as wide as its place
    sizes = {text: text.get_fontproperties().get_size() for text in ax.texts}
    scale = 1.0
    while _overlap(sizes, 0) and scale * max(sizes.values()) > SMALLEST_POINTS:
        scale *= SCALES[1]
        for text, size in sizes.items():
            text.set_fontsize(size * scale)


def fit(make_copy: Callable[[], Figure], resized: bool) -> Figure:
    """A copy of a figure, laid out for good in the largest type that fits.

    At the size that it was drawn for, it need only be whole. If `resized`, it must not be crowded.
    """
    for scale in SCALES:
        figure = make_copy()
        FigureCanvasAgg(figure)  # which measures the words
        engine = figure.get_layout_engine()
        if engine is None and scale == 1 and not _is_clipped(figure):
            return figure  # its owner has laid it out
        for text in figure.findobj(Text):
            text.set_fontsize(text.get_fontproperties().get_size() * scale)
        lay_out = (engine or TightLayoutEngine()).execute
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "(constrained_|Tight )layout not applied")
            for _ in range(2):  # axes of a fixed shape settle only the second time
                if isinstance(engine, WrappingLayout):
                    lay_out(figure)
                else:
                    _wrap_and_lay_out(figure, lay_out)
        figure.set_layout_engine("none")  # saving must not lay it out again
        for ax in figure.axes if resized else ():
            _separate_inner_words(ax)
        abridged = scale > WHOLE_NAMES_SCALE and _is_abridged(figure)
        if not (_is_clipped(figure) or (resized and (abridged or _is_crowded(figure)))):
            return figure
    if _is_clipped(figure):
        warnings.warn("The labels do not fit: give a larger size", stacklevel=4)
    return figure
