"""A post-mortem as a graph of the chances, and as a whole report."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import checks
from gamelab.core.experiments.post_mortem import Analysis
from gamelab.core.model.game import Game, position_before

from . import boards, charts
from .colours import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED
from .labels import formatted
from .text import escaped, image_html, table_html, value_format
from .theme import SIZE, detached_axes, figure_of, finish, literal, palette, plot, png

NAMED = {"blue": BLUE, "yellow": ORANGE, "red": RED, "green": GREEN, "purple": PURPLE, "black": INK}
MARKS = {"mistake": "o", "blunder": "X"}
DASHES = ("-", "--", "-.", ":")
GRAPH_DESCRIPTION = "The chances through the game"
PARTS = ["start", "luck", "own", "others", "result"]


def _headline(report: Analysis) -> str:
    game, players = report.game, report.players
    best = players.loc[players["result"].idxmax()]
    if game.players == 1:
        ending = "ends on" if game.finished else "is heading for"
        effects = f"the dice were worth {best['luck']:+.1f}, and the moves {best['own']:+.1f}"
        return f"{best['name']} {ending} {best['result']:.0f}: {effects}"
    if not game.finished:
        return f"{best['name']} is ahead after {len(report.steps)} rolls and moves"
    if len(game.winners) > 1:
        return f"{' and '.join(game.names[seat] for seat in game.winners)} shared the win"
    cause = "the dice" if best["luck"] > best["own"] + best["others"] else "the moves"
    if max(best["luck"], best["own"] + best["others"]) <= 0:
        return f"{best['name']} won, as was to be expected from the start"
    return f"{best['name']} won, and {cause} did most of it"


def _colours(game: Game) -> list[str]:
    """The players' colours, if they are called by colours or the board gives them some."""
    usual = map(game.engine.seat_name, game.seat_places)
    pairs = zip(game.names, usual, strict=True)
    own = [NAMED.get(name.lower()) or NAMED.get(place.lower(), "") for name, place in pairs]
    return own if all(own) and len(set(own)) == len(own) else palette()


@plot(height=3.8)
def plot_analysis(report: Analysis, ax: Any = None) -> Axes:
    """Each player's chance to win through a game, or a lone player's expected score."""
    checks.instance("report", report, Analysis, "what gamelab.analyse returns")
    steps, game = report.steps, report.game
    if steps.empty:
        raise ValueError("report is of a game in which nothing has happened yet")
    for seat, name in enumerate(game.names):
        values = [report.players["start"][seat], *steps[f"value_{seat}"]]
        colour = _colours(game)[seat]
        style = {"color": colour, "linestyle": DASHES[seat % len(DASHES)], "linewidth": 1.6}
        ax.plot(np.arange(-1, len(steps)), values, label=literal(name), **style)
    for grade, marker in MARKS.items():
        moves = steps[steps["grade"] == grade]
        values = [move[f"value_{move['seat']}"] for _, move in moves.iterrows()]
        if values:
            style = {"marker": marker, "c": INK, "edgecolors": "white", "zorder": 3}
            ax.scatter(moves["step"], values, s=60, label=f"a {grade}", **style)
    if game.players > 1:
        ax.axhline(1 / game.players, color=GREY, linewidth=0.8, zorder=1)
        ax.set_ylim(-0.03, 1.03)
        charts.shares(ax.yaxis)
    charts.counts(ax.xaxis)
    charts.legend_beside(ax)
    ax.grid(axis="y")
    measure = "chance to win" if game.players > 1 else "expected final score"
    kind = "exact" if report.players.attrs["exact"] else "estimated"
    return finish(ax, _headline(report), steps, "rolls and moves", f"{measure} ({kind})")


def _worst_move(report: Analysis, row: pd.Series) -> str:
    """A move that cost much, beside the better one."""
    then, unit = position_before(report.game, row["step"]), report.steps.attrs["unit"]
    cost = f"{formatted(row['cost'], value_format(unit))} in {unit}"
    heading = f"Step {row['step']}, {then.names[row['seat']]}: {row['grade']}, at a cost of {cost}"
    figures = []
    for word, move in (("Played", row["move"]), ("Better", row["best"])):
        hint = pd.DataFrame({"move": pd.Series([move], dtype=object), "value": [np.nan]})
        hint.attrs["unit"] = unit
        picture = boards.draw(then.view(), [move], hint, then).picture()
        figures.append(
            f'<div style="flex:1 1 240px;max-width:380px"><div>{word}: {escaped(move)}</div>'
            f"""{picture.replace("<img ", '<img style="max-width:100%" ')}</div>"""
        )
    pair = f'<div style="display:flex;flex-wrap:wrap;gap:12px">{"".join(figures)}</div>'
    return f"<p><b>{escaped(heading)}</b></p>{pair}"


def _graph_html(report: Analysis) -> str:
    """The graph as a picture that needs no kernel."""
    ax = plot_analysis(report, ax=detached_axes((SIZE[0], 3.4)))
    return image_html(png(figure_of(ax)), GRAPH_DESCRIPTION)


def analysis_html(report: Analysis, graph: bool = True) -> str:
    """The graph, a sentence and a row per player, the three worst moves, and what it rests on."""
    style = "+.1%" if report.game.players > 1 else "+.1f"
    formats = dict.fromkeys(PARTS, style) | dict.fromkeys(["start", "result"], style[1:])
    table = table_html(report.players[["name", *PARTS]], formats)
    parts = [
        _graph_html(report) if graph and len(report.steps) else "",
        *(f"<p>{escaped(sentence)}</p>" for sentence in report.sentences),
        f'<div style="overflow-x:auto;margin-bottom:1em">{table}</div>',
        *(_worst_move(report, row) for _, row in report.worst().iterrows()),
        f'<p style="opacity:0.75"><small>{escaped(report.basis)}</small></p>',
    ]
    return f'<div style="max-width:780px;line-height:1.5">{"".join(parts)}</div>'
