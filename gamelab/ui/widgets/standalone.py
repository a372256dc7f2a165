"""HTML that works without a kernel: frames made beforehand, and controls that choose among them."""

from __future__ import annotations

import base64
import gzip
import html
import io
import itertools
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from gamelab.core.files.paths import own_version

from ..plots.text import data_url

STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
SCRIPT = Path(__file__).with_name("player.js").read_text(encoding="utf-8")
OFFLINE = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"

Places = tuple[int, ...]
"""For each control, the place of one of its choices."""


def document(
    title: str, body: str, navigation: str = "", style: str = "", alone: bool = False
) -> str:
    """A whole page round some HTML. It has a script only if there are controls to work.

    A page that is exported `alone` is headed by its title, and may load nothing from elsewhere.
    """
    title = html.escape(title)
    policy = f'<meta http-equiv="Content-Security-Policy" content="{OFFLINE}">' if alone else ""
    heading = f"<h1>{title}</h1>" if alone else ""
    script = f"<script>{SCRIPT}</script>" if 'class="gamelab-player"' in body else ""
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">{policy}
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>{STYLE}{style}</style></head>
<body class="{"alone" if alone else "notebook"}">
{navigation}<main>{heading}{body}</main>{navigation}
<footer>Made with gamelab {html.escape(own_version())}</footer>{script}</body></html>
"""


class Control(NamedTuple):
    """A control of a page."""

    kind: str
    """"menu", "switch", "slider", or "steps": a slider with buttons and arrow keys."""
    label: str
    choices: list[str]
    start: int


class Still(NamedTuple):
    """One frame: its HTML, its data as CSV, and why its values were refused, if they were."""

    markup: str
    data: str = ""
    error: Exception | None = None


def picture(png: bytes, description: str) -> str:
    """HTML for the very pixels of a PNG, in fewer bytes."""
    image = Image.open(io.BytesIO(png)).convert("RGB")
    smaller = io.BytesIO()
    image.save(smaller, "webp", lossless=True, quality=40, method=2)
    address = data_url("image/webp", smaller.getvalue())
    return (
        f'<img class="figure" alt="{html.escape(description)}" width="{image.width}" '
        f'height="{image.height}" decoding="sync" src="{address}">'
    )


def packed(value: object) -> str:
    """JSON, compressed, in letters that mean nothing to HTML."""
    return base64.b64encode(gzip.compress(json.dumps(value).encode(), 6, mtime=0)).decode()


def player(
    name: str,
    controls: Sequence[Control],
    frames: Sequence[Still] | Mapping[Places, Still],
    note: str = "",
) -> str:
    """HTML for some controls and the frame that they choose. It needs `SCRIPT` on its page.

    `frames` holds some combinations by their places, or all of them with the last control changing
    fastest. `name` begins the names of downloads.
    """
    if not isinstance(frames, Mapping):
        every = itertools.product(*(range(len(control.choices)) for control in controls))
        frames = dict(zip(every, frames, strict=True))
    first = tuple(control.start for control in controls)
    content = {
        "name": name,
        "controls": [control._asdict() for control in controls],
        "places": list(frames),
        "frames": [(frame.markup, frame.data) for frame in frames.values()],
    }
    return (
        f'<div class="gamelab-player" data-frames="{packed(content)}">'
        '<div class="controls"><noscript>The controls need JavaScript.</noscript></div>'
        f'<div class="frame">{frames[first].markup}</div>'
        f'<p class="note">{html.escape(note)}</p></div>'
    )
