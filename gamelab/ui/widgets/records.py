"""What a table offers of its game as a whole: Save, Open, the transcript and the post-mortem."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import ipywidgets as widgets

from gamelab.core.experiments.post_mortem import analyse
from gamelab.core.model.agents import Agent

from ..plots import svg
from ..plots.post_mortem import analysis_html
from ..plots.text import escaped
from . import controls
from .board import Files
from .controls import StatusLine
from .saved_sittings import saved_text, uploaded

if TYPE_CHECKING:
    from .table import GameTable

SECRET = "It holds what is still hidden, so do not read it before the game is over."
WITHHELD = "The transcript holds what is still hidden, so it shows here once the game is over."


class Records(widgets.VBox):
    """The panel that shows a transcript or a post-mortem. The table places its buttons."""

    def __init__(self, table: GameTable, message: StatusLine) -> None:
        self._table = table
        self._message = message
        self.text = widgets.HTML()
        self.files = Files(self._open)
        self.save = controls.button(
            "Save",
            lambda: self._download("json", lambda: saved_text(table.sitting)),
            "Download the game, to go on with it later",
        )
        self.transcript = controls.button(
            "Transcript", lambda: self._toggle(self._transcript), "The game, written down"
        )
        self.download = controls.button(
            "Download the transcript", lambda: self._download("txt", table.game.transcript)
        )
        self.post_mortem = controls.button(
            "Post-mortem", lambda: self._toggle(self._post_mortem), "Was it luck?"
        )
        self.buttons = [self.save, self.files, self.transcript]
        super().__init__([self.text, controls.row([self.download])])
        self.add_class("gamelab-records")
        self.hide()

    @property
    def _secret(self) -> bool:
        return self._table.game.engine.hides and not self._table.game.over

    def hide(self) -> None:
        """Close what is open."""
        self.text.value = ""
        controls.reveal(self, False)

    def _toggle(self, write: Callable[[], str]) -> None:
        with self._message.reporting():
            self._message.show("Looking back over the game…")
            page = self._table.sitting.once(write)
            self.text.value = "" if self.text.value == page else page
            controls.reveal(self, bool(self.text.value))
            controls.reveal(self.download, write == self._transcript)
            mark = self.add_class if write == self._transcript else self.remove_class
            mark("gamelab-transcript")

    def _post_mortem(self) -> str:
        adviser = self._table.adviser()
        with svg.laid_out(self._table._board.narrow):
            page = analysis_html(analyse(self._table.game, adviser))
        if self._message.plain and isinstance(adviser, Agent):
            return page.replace(escaped(adviser), escaped(adviser.name))
        return page

    def _transcript(self) -> str:
        return WITHHELD if self._secret else f"<pre>{escaped(self._table.game.transcript())}</pre>"

    def _download(self, ending: str, write: Callable[[], str]) -> None:
        name = f"{self._table.game.engine.name}-{time.strftime('%Y-%m-%d-%H%M')}.{ending}"
        with self._message.reporting():
            self.files.download(name, write())
        if self._message.error is None:
            self._message.show(f"Saved as {name}. {SECRET if self._secret else 'Open reads it.'}")

    def _open(self, name: str, content: bytes) -> None:
        rules, most = self._table.game.rules, self.files.most_bytes
        self._table._open(name, lambda: uploaded(name, content, rules, most))
