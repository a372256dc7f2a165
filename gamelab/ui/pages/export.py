"""`export`, which writes whatever gamelab shows in the format that a file's name asks for."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from IPython import get_ipython
from matplotlib.figure import Figure, FigureBase

from gamelab.core import checks
from gamelab.core.experiments.accounts import plays_to_win
from gamelab.core.experiments.comparison import Comparison
from gamelab.core.experiments.narration import amount
from gamelab.core.experiments.post_mortem import FAULTS, Analysis
from gamelab.core.files.paths import free_path
from gamelab.core.model.game import Game
from gamelab.core.model.secrets import open_steps
from gamelab.core.runs.run import Run
from gamelab.core.wording import percent

from ..plots import boards, svg
from ..plots import export as files
from ..plots.post_mortem import PARTS, analysis_html, plot_analysis
from ..plots.text import as_table, escaped
from ..plots.theme import SIZE, detached_axes, sources
from ..widgets import standalone
from ..widgets.explorer import Explorer
from ..widgets.frames import MAX_FRAMES, Budget
from ..widgets.table import GameTable
from ..widgets.viewer import Viewer, event, view_at

LIVE = "text/x-gamelab-live"
"""The media type of an explorer or viewer whose controls work without its kernel."""
KEYS = "The arrow keys step through the game."
MAX_TITLE = 500
TABULAR = pd.DataFrame | pd.Series | Run | Comparison | Analysis


def export(
    figure: Any,
    path: str | os.PathLike[str],
    *,
    size: tuple[float, float] | None = None,
    dpi: int = files.DPI,
    title: str | None = None,
    greyscale: bool = False,
    overwrite: bool = False,
    formats: Mapping[str, str] | None = None,
    values: Mapping[str, Any] | None = None,
    frames: int = Budget.frames,
    megabytes: float = Budget.megabytes,
) -> Path:
    """Write what gamelab shows to a file, in the format that `path` ends in.

    A plot's axes, a figure or an explorer becomes a picture (.png, .svg, .pdf, .pgf), for which
    `size` is in inches and `title=""` leaves the title out. Its data, a DataFrame, a run, a
    comparison or a post-mortem becomes a table (.csv, .tex, .md), in which `formats` gives a column
    a format such as ".1%", and `size` a .tex table its width. Each file records its parameters and
    seed.

    An explorer, a game or a post-mortem becomes a page (.html) whose controls need no Python. An
    explorer's has at most so many `frames` and `megabytes`; `values` lists what a control offers.
    """
    path = free_path(path, overwrite)
    kind = path.suffix.lower()[1:]
    dpi = checks.whole("dpi", dpi, 30, 2400)
    greyscale = checks.flag("greyscale", greyscale)
    if size is not None:
        sides = checks.items("size", size, 2, 2)
        width, height = (checks.number("each side in size", side, 1, 100) for side in sides)
        size = width, height
    if title is not None and len(checks.instance("title", title, str, "text")) > MAX_TITLE:
        raise ValueError(f"title must be at most {MAX_TITLE} characters, not {len(title):,}")
    for name, given in {"formats": formats, "values": values}.items():
        checks.instance(name, {} if given is None else given, Mapping, "a dict")
    frames = checks.whole("frames", frames, 1, MAX_FRAMES)
    budget = Budget(frames, checks.number("megabytes", megabytes, 0.1, 500))
    if values and not (kind == "html" and isinstance(figure, Explorer)):
        raise ValueError("values is for an explorer's page: give an explorer, and a name in .html")

    shown = figure.game if isinstance(figure, Viewer | GameTable) else figure
    checks.choice("the file's ending", kind, _endings_of(shown))
    if kind == "html":
        return files.write(path, _page(shown, title, formats, values, budget))
    if kind in files.PICTURES:
        return files.save_picture(_figure_of(shown), path, size, dpi, title, greyscale, overwrite)
    if isinstance(shown, TABULAR):
        table = _table_of(shown)
        parameters = files.with_version(table.attrs)
    else:
        whole = _figure_of(shown)
        table, parameters = files.data_of(whole), files.parameters_of(whole)
    inches = None if size is None else size[0]
    return files.write(path, files.table_file(table, kind, parameters, title, formats, inches))


def _figure_of(shown: Any) -> Figure:
    """The whole figure of axes, an explorer, a seaborn grid or a post-mortem; or itself."""
    if isinstance(shown, Analysis):
        shown = plot_analysis(shown, ax=detached_axes(SIZE))
    return shown.figure.get_figure(root=True)


def _endings_of(shown: object) -> list[str]:
    if isinstance(shown, Game):
        return ["html"]
    if isinstance(shown, Explorer | Analysis):
        return [*files.FORMATS, "html"]
    if isinstance(shown, TABULAR):
        return [*files.TABLES, "html"]
    described = "a plot's axes, a figure, an explorer, a table, a run, a comparison or a game"
    checks.instance("figure", getattr(shown, "figure", shown), FigureBase, described)
    return list(files.FORMATS)


def _page(
    shown: Any,
    title: str | None,
    formats: Mapping[str, str] | None,
    values: Mapping[str, Any] | None,
    budget: Budget,
) -> str:
    if isinstance(shown, Explorer):
        return shown.live_page(title, values or {}, budget)
    if isinstance(shown, Game):
        usual, body = _title_of(shown), _game_html(shown)
    elif isinstance(shown, Analysis):
        usual, body = _title_of(shown.game), _post_mortem_html(shown)
    else:
        usual, body = "A table", files.as_html(_table_of(shown), formats)
    return standalone.document(usual if title is None else title, body, alone=True)


def _table_of(result: pd.DataFrame | pd.Series | Run | Comparison | Analysis) -> pd.DataFrame:
    if isinstance(result, Run):
        return result.summary()
    if isinstance(result, Comparison):
        return _comparison_table(result)
    if isinstance(result, Analysis):
        table = result.players.copy()
        table.attrs["formats"] = dict.fromkeys(PARTS, ".1%" if plays_to_win(result.game) else ".1f")
        return table
    return as_table(result) if isinstance(result, pd.Series) else result


def _comparison_table(comparison: Comparison) -> pd.DataFrame:
    first, second = comparison.agents
    row = {
        "agent": first,
        "against": second,
        "measure": comparison.measure,
        "difference": comparison.difference,
        "difference_low": comparison.low,
        "difference_high": comparison.high,
        "pairs": len(comparison.pairs),
    }
    table = pd.DataFrame([row])
    style = "+.1%" if comparison.measure == "win" else "+.2f"
    table.attrs = comparison.pairs.attrs | {"formats": {"difference": style}}
    return table


def _title_of(game: Game) -> str:
    """The game's name, and its players'."""
    return f"{game.engine.title}: {', '.join(game.names)}"


def _player(game: Game, remarks: list[str]) -> str:
    """The board before each step, under what happens next and a remark in HTML."""
    frames = []
    for index, remark in enumerate(remarks):
        view, board = view_at(game, index), ""
        for screen in ("desktop", "phone"):
            with svg.laid_out(for_phone=screen == "phone"):
                board += f'<div class="on-{screen}">{boards.draw(view, game=game)}</div>'
        caption = f'<div class="caption"><b>{escaped(event(game, index))}</b><br>{remark}</div>'
        frames.append(standalone.Still(caption + board))
    steps = standalone.Control("steps", "step", [str(index) for index in range(len(frames))], 0)
    return standalone.player("game", [steps], frames, KEYS)


def _game_html(game: Game) -> str:
    """A player for a game. While it lasts, what is hidden stays hidden."""
    return _player(game, [""] * (len(game.history) + 1))


def _remark(report: Analysis, row: Any) -> str:
    """What a roll or move was worth, and how the players stand after it."""
    game, to_win = report.game, plays_to_win(report.game)
    values = (getattr(row, f"value_{seat}") for seat in range(game.players))
    each = zip(game.names, map(percent if to_win else "{:z.1f}".format, values), strict=True)
    said = []
    if row.grade in FAULTS:
        better = f"{row.best} was better by {amount(game, row.effect)}"
        said.append(f"{row.grade.capitalize()}: {better}.")
    if row.dice is not None or row.luck:
        luck = f"{100 * row.luck:+z.1f} percentage points" if to_win else f"{row.luck:+z.1f}"
        said.append(f"Luck: {luck.replace('-', '−')}.")
    measure = "Chances" if to_win else "Expected scores"
    said.append(f"{measure} after it: {', '.join(map(' '.join, each))}.")
    return escaped(" ".join(said))


def _post_mortem_html(report: Analysis) -> str:
    """The report, and a player that judges each step and can jump to the costliest."""
    game = report.game
    remarks = [_remark(report, row) for row in report.steps[: open_steps(game)].itertuples()]
    jumps = " ".join(
        f'<button data-step="{row.step}">{escaped(game.names[row.seat])} in {row.when}</button>'
        for row in report.worst().itertuples()
    )
    stepping = _player(game, remarks + [""] * (len(game.history) + 1 - len(remarks)))
    costliest = jumps and f"<p>Go to the costliest moves: {jumps}</p>"
    return f"{analysis_html(report)}<h2>Step by step</h2>{costliest}{stepping}"


def _watch(watcher: Callable[[Any], dict[str, Any] | None]) -> None:
    """From now on, call `watcher` with all that is shown. It may return further forms of it."""
    formatter = get_ipython().display_formatter
    usual = formatter.format

    def format_and_watch(shown: Any, *args: Any, **options: Any) -> Any:
        more = watcher(shown) or {}
        forms, metadata = usual(shown, *args, **options)
        return forms | more, metadata

    formatter.format = format_and_watch


def save_figures(folder: str) -> None:
    """In a kernel: from now on, write every figure shown as PNG, and its data as CSV."""
    numbers = itertools.count(1)

    def keep(shown: object) -> None:
        if isinstance(shown, Analysis) and len(shown.steps):
            shown = _figure_of(shown)
        if isinstance(shown, Figure) or (isinstance(shown, Explorer) and shown.has_picture):
            figure = _figure_of(shown)
            plots = sources(figure)
            words = re.findall(r"[a-z0-9]+", plots[0].title.lower())[:6] if plots else ["figure"]
            name = "-".join([f"{next(numbers):02}", *words])[:80]
            for kind in ("png", "csv") if plots else ("png",):
                export(figure, Path(folder, f"{name}.{kind}"), dpi=150, overwrite=True)

    _watch(keep)


def embed_explorers(frames: int) -> None:
    """In a kernel: from now on, also show each explorer and viewer as `LIVE` HTML."""
    budget = Budget(frames)

    def live(shown: object) -> dict[str, Any] | None:
        if isinstance(shown, Explorer) and shown.error is None:
            return {LIVE: shown.live_html({}, budget, progress=False)}
        return {LIVE: _game_html(shown.game)} if isinstance(shown, Viewer) else None

    _watch(live)
