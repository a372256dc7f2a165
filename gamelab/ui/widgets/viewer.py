"""Stepping through a game that has been played."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import checks
from gamelab.core.experiments.post_mortem import Analysis, analyse, review
from gamelab.core.model.agents import BEST, AgentLike, checked_adviser, resolve_best
from gamelab.core.model.game import Game, position_before, unseen_moves
from gamelab.core.model.secrets import is_secret_move, open_steps
from gamelab.core.native.kernels import SPECTATOR
from gamelab.core.runs.run import Run
from gamelab.core.wording import distinct

from ..plots import boards
from ..plots.post_mortem import GRAPH_DESCRIPTION, compact_graph
from ..plots.svg import Drawing, laid_out
from ..plots.text import escaped, hint_html, image_html, value_text
from ..plots.theme import figure_of, png
from . import controls
from .board import Board
from .controls import StatusLine

EVERYONE = "everyone"  # not None, which a menu shows as blank
ALL = "all"
GRAPH_SIZE = (4.4, 3.3)
RESULTS = ("lost", "won")


class Viewer(widgets.VBox):
    """Game number `game` of a run, or one `Game`, with a slider over its rolls and moves.

    A switch marks the moves where `against`, a built-in agent, would have played otherwise: all,
    or those of one `player`. With `only="lost"` or `"won"` it leafs through the games that this
    player lost or won, from the first at or after `game`. `agents` is for a loaded run, as in
    `Run.replay`. With `graph`, the chances through the game stand beside the board. `error`
    holds what the latest action raised.
    """

    game: Game
    _drawing: Drawing | None

    def __init__(
        self,
        source: Run | Game,
        game: int = 0,
        *,
        player: int | None = None,
        against: AgentLike = BEST,
        mark: bool = False,
        agents: Any = None,
        only: str | None = None,
        graph: bool = True,
    ) -> None:
        self._source = checks.instance("source", source, Run | Game, "a Run or a Game")
        self._agents = agents
        self._rows = _rows_of(source)
        last = int(self._rows["game"].to_numpy().max(initial=0))
        self._open(checks.whole("game", game, 0, last))
        adviser = checked_adviser(self.game.engine, against)
        self._adviser = resolve_best(adviser, self.game.rules, self.game.players)
        names = distinct(source.agents) if isinstance(source, Run) else source.names
        if player is not None:
            player = checks.whole("player", player, 0, len(names) - 1)
        whose = [(EVERYONE, EVERYONE), *zip(names, range(len(names)), strict=True)]
        which = [("all games", ALL), *((f"those they {result}", result) for result in RESULTS)]
        only = ALL if only is None else checks.choice("only", only, RESULTS)
        self.controls = {
            "game": controls.number("game", game, 0, last),
            "step": controls.slider("step", 0, 0, len(self.game.history)),
            "mark": controls.switch(
                f"mark where {self._adviser.name} differs", checks.flag("mark", mark)
            ),
            "player": controls.menu("player", EVERYONE if player is None else player, whose),
            "only": controls.menu("games", only, which),
            "graph": controls.switch("graph", checks.flag("graph", graph)),
        }
        super().__init__(self._lay_out())
        self.add_class("gamelab-viewer")
        self._leaf(0)
        self._show()
        filters = [self.controls["player"], self.controls["only"]]
        controls.watch(filters, lambda: self._redraw(leaf=0))
        controls.watch([c for c in self.controls.values() if c not in filters], self._redraw)

    def _lay_out(self) -> list[widgets.Widget]:
        game, step, mark, player, only, graph = self.controls.values()
        for control, width in ((game, 130), (step, 330), (player, 200), (only, 180)):
            controls.narrow(control, width, label=50)
        step.slider.continuous_update = True
        self._message = StatusLine()
        self._caption = widgets.HTML()
        self._board = Board()
        self._board.observe(lambda _: self._redraw(), "narrow")
        self._notes = widgets.HTML()
        self._graph = Graph()
        beside = widgets.VBox([self._graph, self._notes]).add_class("gamelab-notes")
        games = [
            game,
            controls.button("Previous game", lambda: self._redraw(leaf=-1)),
            controls.button("Next game", lambda: self._redraw(leaf=1)),
        ]
        choosing = [*games, player, only] if isinstance(self._source, Run) else [player]
        stepping = [
            step,
            controls.button("◀ Back", lambda: self._shift(-1)),
            controls.button("Forward ▶", lambda: self._shift(1)),
            controls.button("Next difference", self.next_difference),
        ]
        playing = widgets.Box([self._board, beside]).add_class("gamelab-playing")
        rows = [
            controls.row([*choosing, controls.snug(graph)]),
            controls.row([*stepping, controls.snug(mark)]),
        ]
        return [*rows, self._message, self._caption, playing]

    @property
    def error(self) -> Exception | None:
        """What the latest action raised, if anything."""
        return self._message.error

    def next_difference(self) -> None:
        """Go to the next marked move, or round to the first."""
        self.controls["mark"].value = True
        if self.error is None:
            steps, slider = self._differences().index, self.controls["step"]
            slider.value = int(next(iter([*steps[steps > slider.value], *steps]), slider.value))

    def _open(self, number: int) -> None:
        source = self._source
        rows = self._rows[self._rows["game"] == number].sort_values("seat")
        if isinstance(source, Run):
            self.game = source.replay(number, self._agents)
            players = zip(self.game.names, rows["agent"], strict=True)
            self._who = [f"{name} ({agent})" for name, agent in players]
        else:
            self.game = source.copy()
            self._who = list(source.names)
        self._players = rows["player"].tolist()
        self._number = number
        self._reviewed: pd.DataFrame | None = None
        self._plotted = False

    def _chosen_games(self) -> np.ndarray:
        """The numbers of the games to leaf through. One that was given up is not lost."""
        rows, player, only = self._rows, self.controls["player"], self.controls["only"].value
        if only == ALL:
            return np.unique(rows["game"])
        if player.value == EVERYONE:
            raise ValueError(f"choose a player, to see the games that they {only}")
        rows = rows[(rows["player"] == player.value) & rows["finished"]]
        numbers = np.unique(rows["game"][(rows["win"] > 0) == (only == "won")])
        if not len(numbers):
            raise ValueError(f"{player.label} {only} none of these games")
        return numbers

    def _leaf(self, direction: int) -> None:
        """Go round the chosen games by one; for no direction, to one of them from this one on."""
        numbers = self._chosen_games()
        side: Any = "right" if direction > 0 else "left"
        place = np.searchsorted(numbers, self._number, side) + min(direction, 0)
        self.controls["game"].value = int(numbers[place % len(numbers)])

    def _shift(self, steps: int) -> None:
        self.controls["step"].value = min(max(self._step + steps, 0), len(self.game.history))

    def _redraw(self, leaf: int | None = None) -> None:
        with self._message.reporting():
            try:
                if leaf is not None:
                    self._leaf(leaf)
                self._show()
            except Exception:
                self._drawing = None
                self._board.show("")
                controls.reveal(self._graph, False)
                self._caption.value = self._notes.value = ""
                raise

    def _differences(self) -> pd.DataFrame:
        if self._reviewed is None:
            table = review(self.game, self._adviser)
            self._reviewed = table[table["differs"]].set_index("step")
        chosen = self.controls["player"].value
        seats = [seat for seat, player in enumerate(self._players) if chosen in (EVERYONE, player)]
        return self._reviewed[self._reviewed["seat"].isin(seats)]

    def _show(self) -> None:
        slider = self.controls["step"]
        if (number := controls.value_of(self.controls["game"])) != self._number:
            self._open(number)
            slider.value = 0
            slider.max = len(self.game.history)
        index = self._step = controls.value_of(slider)
        then = position_before(self.game, index)
        marking = self.controls["mark"].value
        self._show_graph(index)
        marked = marking and index in self._differences().index
        moves = then.legal_moves() if marked else []
        hint = then.hint(self._adviser) if marked else None
        with laid_out(self._board.narrow):
            self._drawing = boards.draw(view_at(self.game, index), moves, hint, then)
        self._board.show(self._drawing)
        self._notes.value = "" if hint is None else hint_html(hint)
        lines = [f"<b>{escaped(event(self.game, index, self._who))}</b> {escaped(self._place())}"]
        if marking:
            lines.append(self._remark(index if marked else None))
        self._caption.value = f'<div style="line-height:1.6">{"<br>".join(lines)}</div>'

    def _show_graph(self, index: int) -> None:
        wanted = self.controls["graph"].value and self.game.history
        controls.reveal(self._graph, bool(wanted))
        if wanted and not self._plotted:
            try:
                self._graph.plot(analyse(self.game, self._adviser))
            except ValueError as error:
                self._graph.clear(f"There is no graph: {error}.")
            self._plotted = True
        self._graph.point_at(index)

    def _place(self) -> str:
        """Which of the chosen games this is."""
        only, player = self.controls["only"].value, self.controls["player"].label
        if only == ALL:
            return ""
        numbers = self._chosen_games()
        those = f"{len(numbers):,} that {player} {only}"
        place = np.flatnonzero(numbers == self._number)
        return (
            f"· Number {place[0] + 1:,} of the {those}" if len(place) else f"· Not of the {those}"
        )

    def _remark(self, index: int | None) -> str:
        table, adviser = self._differences(), escaped(self._adviser.name)
        if index is None:
            return f"{adviser} would have played {len(table)} of these moves differently."
        row, unit = table.loc[index], table.attrs["unit"]
        said = str(row["advice"])
        if np.isfinite(row["cost"]):
            said += f", better by {value_text(row['cost'], unit)} ({unit})"
        sign = '<span style="color:var(--jp-warn-color1)">▲</span>'
        return f"{sign} {adviser} prefers: {escaped(said)}"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The live widget, and its board for readers without a kernel."""
        still = self._caption.value + (self._drawing.picture() if self._drawing else "")
        if self._plotted and self.controls["graph"].value:
            still += self._graph.picture.value
        return super()._repr_mimebundle_(**options) | {"text/plain": "<viewer>", "text/html": still}


def _rows_of(source: Run | Game) -> pd.DataFrame:
    """A row per game and player, as a run has them."""
    if isinstance(source, Run):
        return source.games
    seats = range(source.players)
    won = [seat in source.winners for seat in seats]
    return pd.DataFrame(
        {"game": 0, "player": seats, "seat": seats, "win": won, "finished": source.finished}
    )


def view_at(game: Game, index: int) -> Any:
    """The position before an entry of the history, as its player saw it if that may be known."""
    then = position_before(game, index)
    hidden = (not game.over and index >= open_steps(game)) or index in unseen_moves(game)
    return then._view(SPECTATOR) if hidden else then.view()


def event(game: Game, index: int, who: Sequence[str] = ()) -> str:
    """An entry of the history in words, or after the last how the game ended."""
    who = who or game.names
    if index == len(game.history):
        winners = " and ".join(who[seat] for seat in game.winners)
        return f"Won by {winners}." if winners else "The record ends here."
    step = game.history[index]
    player = "The table" if step.seat is None else who[step.seat]
    secret = index >= open_steps(game)
    if step.dice is None:
        unseen = secret and is_secret_move(game, index)
        return f"{player} plays in secret" if unseen else f"{player} plays: {step.move}"
    if secret:
        return f"{player} rolls"
    faces = ["?"] * len(step.dice) if index in game.unknown else map(str, step.dice)
    return f"{player} rolls {' '.join(faces)}"


class Graph(widgets.VBox):
    """The chances through a game. The picture is sent once, and only the line at the step moves."""

    _ax: Axes | None = None

    def __init__(self) -> None:
        self.picture = widgets.HTML(layout={"margin": "0"})
        self.line = widgets.HTML(layout={"margin": "0"})
        super().__init__([self.picture, self.line])
        self.add_class("gamelab-graph")

    def plot(self, report: Analysis) -> None:
        """Show a game's graph."""
        self._ax = compact_graph(report, GRAPH_SIZE)
        self.picture.value = image_html(png(figure_of(self._ax)), GRAPH_DESCRIPTION)

    def clear(self, why: str = "") -> None:
        """Show a sentence, or nothing, in the graph's place."""
        self._ax = None
        self.picture.value = escaped(why)
        self.line.value = ""

    def point_at(self, steps: int) -> None:
        """Put the line at the position after this many steps."""
        if self._ax is None:
            return
        box = self._ax.get_position()
        left = self._ax.transData.transform((steps - 1, 0))[0] / self._ax.figure.bbox.width
        place = f"left:{left:.2%};top:{1 - box.y1:.2%};height:{box.height:.2%}"
        self.line.value = f'<div class="gamelab-line" style="{place}"></div>'
