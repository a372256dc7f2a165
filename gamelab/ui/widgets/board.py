"""The clickable board, the box for typed moves and dice, and files to and from the browser."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

HARMLESS_KEYS = ("u", "h")
"""Undo and hint, which play nothing and so count in any position."""


def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


class Board(anywidget.AnyWidget):
    """Shows an `svg.Drawing`, and reports clicks and keys that were meant for its position."""

    _esm = _source("board.js")
    _css = _source("board.css")

    svg = traitlets.Unicode("").tag(sync=True)
    edition = traitlets.Int(0).tag(sync=True)
    narrow = traitlets.Bool(False).tag(sync=True)
    """Set by the page, if it has little room or is played by touch."""
    if_gone = traitlets.Unicode("The kernel has stopped. Run this cell again.").tag(sync=True)

    def __init__(
        self,
        on_click: Callable[[str], object] = lambda target: None,
        on_key: Callable[[str], object] = lambda key: None,
        on_reason: Callable[[str], object] = lambda reason: None,
        on_miss: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__()
        listeners = {"target": on_click, "key": on_key, "reason": on_reason}
        listeners["miss"] = lambda _: on_miss()

        def receive(_: Any, message: dict[str, Any], buffers: Any) -> None:
            if message.get("edition") == self.edition or message.get("key") in HARMLESS_KEYS:
                for kind in listeners.keys() & message.keys():
                    listeners[kind](str(message[kind]))

        self.on_msg(receive)

    def show(self, drawing: str, new_position: bool = True) -> None:
        """Replace the drawing. Input that is on its way from an earlier position is dropped."""
        with self.hold_sync():
            self.edition += new_position
            self.svg = str(drawing)


class Entry(anywidget.AnyWidget):
    """A box that reports its text on Enter alone, and keeps the focus.

    `on_enter(text, purpose)` gets the `purpose` that the box had on screen.
    """

    _esm = _source("entry.js")

    label = traitlets.Unicode("").tag(sync=True)
    placeholder = traitlets.Unicode("").tag(sync=True)
    purpose = traitlets.Unicode("").tag(sync=True)

    def __init__(self, on_enter: Callable[[str, str], object]) -> None:
        super().__init__()
        self.on_msg(lambda _, message, __: on_enter(str(message["text"]), message["purpose"]))

    def offer(self, text: str) -> None:
        """Put text back to be corrected, unless more has been typed since."""
        self.send({"offer": text})

    def clear(self) -> None:
        """Drop what has been typed."""
        self.send({"clear": True})


class Files(anywidget.AnyWidget):
    """An Open button, and downloads. Neither file becomes part of the page or of the notebook.

    `on_open(name, content)` gets one byte more than `most_bytes` of a file that is larger.
    """

    _esm = _source("files.js")

    most_bytes = traitlets.Int(5_000_000).tag(sync=True)

    def __init__(self, on_open: Callable[[str, bytes], object]) -> None:
        super().__init__()
        self.on_msg(lambda _, message, buffers: on_open(message["name"], b"".join(buffers)))

    def download(self, name: str, text: str) -> None:
        """Have the browser save some text under a name."""
        self.send({"name": name, "text": text})
