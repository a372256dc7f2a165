"""A post-mortem as a graph of the chances, and as a whole report."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import checks
from gamelab.core.experiments.accounts import plays_to_win
from gamelab.core.experiments.narration import amount, luck_word
from gamelab.core.experiments.post_mortem import Analysis
from gamelab.core.model.game import Game, position_before
from gamelab.core.model.secrets import open_steps
from gamelab.core.wording import YOU

from . import boards, charts, svg
from .colours import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED
from .labels import formatted
from .text import data_url, escaped, image_html
from .theme import SIZE, detached_axes, figure_of, finish, literal, palette, plot, png, themed

NAMED = {"blue": BLUE, "yellow": ORANGE, "red": RED, "green": GREEN, "purple": PURPLE, "black": INK}
MARKS = {"mistake": "o", "blunder": "X"}
MOST_MARKS = 15
DASHES = ("-", "--", "-.", ":")
GRAPH_DESCRIPTION = "The chances through the game"
PARTS = ["start", "luck", "own", "others", "unexplained", "result"]
WIDE, NARROW = (SIZE[0], 3.4), (3.5, 3.6)
"""The graph's sizes in inches. Shrunk to a phone, the wide one's text could not be read."""
SHORT_NAME = 7
"""Four names of so many letters fit across a phone."""


def _headline(report: Analysis) -> str:
    game, players = report.game, report.players
    best = players.loc[players["result"].idxmax()]
    luck, moves = best["luck"], best["own"] + best["others"]
    if not plays_to_win(game):
        ending = "ends on" if game.finished else "is heading for"
        if best["name"] == YOU:
            ending = "end on" if game.finished else "are heading for"
        effects = f"{formatted(luck, '+.1f')} from luck, and {formatted(moves, '+.1f')} from moves"
        return f"{best['name']} {ending} {formatted(best['result'], '.0f')}: {effects}"
    if not game.finished:
        verb = "are" if best["name"] == YOU else "is"
        return f"{best['name']} {verb} ahead after {open_steps(game)} rolls and moves"
    if len(game.winners) > 1:
        return f"{' and '.join(game.names[seat] for seat in game.winners)} shared the win"
    if max(luck, moves) < best["unexplained"]:
        return f"{best['name']} won, and most of that is unexplained"
    if max(luck, moves) <= 0:
        return f"{best['name']} won, as was to be expected from the start"
    cause = luck_word(game) if luck > moves else "the others' errors"
    return f"{best['name']} won, and {cause} did most of it"


def _colours(game: Game) -> list[str]:
    """The players' colours, if they are called by colours or the board gives them some."""
    usual = map(game.engine.seat_name, game.seat_places)
    pairs = zip(game.names, usual, strict=True)
    own = [NAMED.get(name.lower()) or NAMED.get(place.lower(), "") for name, place in pairs]
    return own if all(own) and len(set(own)) == len(own) else palette()


@plot(height=3.8)
def plot_analysis(report: Analysis, ax: Any = None) -> Axes:
    """Each player's chance to win through a game, or their expected score if that is the aim.

    The fifteen worst moves are marked, as far as they are mistakes or blunders.
    """
    checks.instance("report", report, Analysis, "what gamelab.analyse returns")
    steps, game = report.steps, report.game
    if steps.empty:
        raise ValueError("report is of a game in which nothing has happened yet")
    for seat, name in enumerate(game.names):
        values = [report.players["start"][seat], *steps[f"value_{seat}"]]
        colour = _colours(game)[seat]
        style = {"color": colour, "linestyle": DASHES[seat % len(DASHES)], "linewidth": 1.6}
        ax.plot(np.arange(-1, len(steps)), values, label=literal(name), **style)
    worst = report.worst(MOST_MARKS)
    for grade, marker in MARKS.items():
        moves = worst[worst["grade"] == grade]
        values = [move[f"value_{move['seat']}"] for _, move in moves.iterrows()]
        if values:
            style = {"marker": marker, "c": INK, "edgecolors": "white", "zorder": 3}
            ax.scatter(moves["step"], values, s=60, label=f"a {grade}", **style)
    if plays_to_win(game):
        ax.axhline(1 / game.players, color=GREY, linewidth=0.8, zorder=1)
        ax.set_ylim(-0.03, 1.03)
        charts.shares(ax.yaxis)
    charts.counts(ax.xaxis)
    charts.legend_beside(ax)
    ax.grid(axis="y")
    measure = "chance to win" if plays_to_win(game) else "expected final score"
    kind = "exact" if report.players.attrs["exact"] else "estimated"
    return finish(ax, _headline(report), steps, "rolls and moves", f"{measure} ({kind})")


def compact_graph(report: Analysis, size: tuple[float, float]) -> Axes:
    """The graph on a small figure of its own, with the legend under it."""
    ax = plot_analysis(report, ax=detached_axes(size))
    charts.counts(ax.xaxis, most=5)
    ax.legend().remove()
    with themed():
        figure_of(ax).legend(loc="outside lower center", ncols=int(size[0] / 1.4))
    return ax


def _graph_html(report: Analysis) -> str:
    """The graph as a picture that needs no kernel, and another for a narrow screen."""
    wide = png(figure_of(plot_analysis(report, ax=detached_axes(WIDE))))
    narrow = data_url("image/png", png(figure_of(compact_graph(report, NARROW))))
    source = f'<source media="(max-width:720px)" srcset="{narrow}">'
    return f"<picture>{source}{image_html(wide, GRAPH_DESCRIPTION)}</picture>"


def _sums_html(players: pd.DataFrame, style: str) -> str:
    """Some players' parts, a column each, which adds up downwards."""

    def line(label: str, cells: Iterable[str], look: str = "") -> str:
        cell = f'<td style="padding:2px 5px;text-align:right;{look}">'
        row = "".join(f"{cell}{escaped(text)}</td>" for text in cells)
        return f'<tr><th style="padding:2px 5px;text-align:left">{label}</th>{row}</tr>'

    lines = [line("", players["name"], "font-weight:bold;overflow-wrap:anywhere")]
    for part in PARTS:
        signed = style if part in ("start", "result") else f"+{style}"
        cells = (formatted(value, signed if value else style) for value in players[part])
        lines.append(line(part, cells))
    return (
        f'<table style="margin:0 0 1em;font-size:12px;table-layout:auto">{"".join(lines)}</table>'
    )


def _worst_move(report: Analysis, row: pd.Series) -> str:
    """A move that cost much, beside the better one."""
    then = position_before(report.game, row["step"])
    heading = (
        f"{then.names[row['seat']]} in {row['when']}: {row['grade']}, "
        f"at a cost of {amount(then, row['effect'])}"
    )
    figures = []
    for word, move in (("Played", row["move"]), ("Better", row["best"])):
        hint = pd.DataFrame({"move": pd.Series([move], dtype=object), "value": [np.nan]})
        hint.attrs["unit"] = report.steps.attrs["unit"]
        with svg.laid_out(for_phone=True):  # two of these fit side by side on a desktop
            picture = boards.draw(then.view(), [move], hint, then).picture()
        figures.append(
            f'<div style="max-width:min(100%,{svg.NARROW}px)"><div>{word}: {escaped(move)}</div>'
            f"""{picture.replace("<img ", '<img style="max-width:100%" ')}</div>"""
        )
    return f"<p><b>{escaped(heading)}</b></p>{_side_by_side(figures)}"


def _side_by_side(parts: Iterable[str]) -> str:
    return f'<div style="display:flex;flex-wrap:wrap;gap:12px">{"".join(parts)}</div>'


def analysis_html(report: Analysis) -> str:
    """The graph, each player's sentences and parts, the three worst moves, and what it rests on."""
    style = ".1%" if plays_to_win(report.game) else ".1f"
    across = 4 if max(map(len, report.game.names)) <= SHORT_NAME else 2
    groups = report.players.groupby(report.players["seat"] // across)
    parts = [
        _graph_html(report) if len(report.steps) else "",
        *(f"<p>{escaped(sentence)}</p>" for sentence in report.sentences),
        _side_by_side(_sums_html(players, style) for _, players in groups),
        *(_worst_move(report, row) for _, row in report.worst().iterrows()),
        f'<p style="opacity:0.75;font-size:13px">{escaped(report.basis)}</p>',
    ]
    return f'<div style="max-width:780px;line-height:1.5">{"".join(parts)}</div>'
