"""Prose and tables for a notebook."""

from __future__ import annotations

import base64
import collections
import contextvars
import html
import inspect
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import HTML, Markdown, display

from gamelab.core import checks
from gamelab.core.wording import ChanceUnit, number_text, percent

from .labels import formatted

MAX_ROWS = 500
HINT_LINES = 5
TIE = 1e-6
MOST_DIFFERENCES = 12
DISAGREE = "**The code above and the package differ**,"
LABEL = re.compile(r"(?!per |pro )(?:\w+ )?(?:year|season|seed|id|\w*jahr|saison)|year of \w+|game")
"""The head of a column whose numbers name things and do not count them."""

collected: contextvars.ContextVar[list[str | tuple[pd.DataFrame, str]] | None] = (
    contextvars.ContextVar("collected", default=None)
)
"""Set by an explorer, which shows under its figure the HTML of what is said, and each table."""


def say(text: str) -> None:
    """Show Markdown with computed figures in it, as part of a notebook's prose."""
    text = inspect.cleandoc(checks.instance("text", text, str, "text"))
    if (below := collected.get()) is None:
        display(Markdown(text))
    else:
        from nbconvert.filters import markdown2html

        below.append(markdown2html(html.escape(text, quote=False)))


def show(table: pd.DataFrame, formats: Mapping[str, str] | None = None, index: bool = True) -> None:
    """Show a table whole, its text wrapped. `formats` gives a column a format such as ".1%".

    `index=False` leaves out the rows' labels, such as the numbers that a filter left behind.
    """
    if not checks.flag("index", index):
        table = checks.instance("table", table, pd.DataFrame).reset_index(drop=True)
    markup = table_html(table, formats)
    if (below := collected.get()) is None:
        display(HTML(markup))
    else:
        below.append((table, markup))


def cross_check(plain: Any, package: Any, tolerance: float = 1e-9) -> None:
    """Say whether a notebook's own result equals the package's, number for number.

    Each is a number, a list, an array, a dict or a Series. If they differ, as they should once a
    reader has changed the method, both are shown side by side and the notebook goes on.
    """
    tolerance = checks.number("tolerance", tolerance, 0)
    both = pd.DataFrame({"here": _numbers("plain", plain), "package": _numbers("package", package)})
    same = np.isclose(both["here"], both["package"], rtol=0, atol=tolerance)
    if same.all():
        count = f" on all {len(both):,} numbers" if len(both) > 1 else ""
        return say(f"✓ The code above and the package agree{count}.")
    say(f"{DISAGREE} in {(~same).sum():,} of {len(both):,}. The package keeps to its own method.")
    differing = both[~same].head(MOST_DIFFERENCES)
    show(differing.set_axis(pd.Index(map(str, differing.index), name="entry")))


def _numbers(name: str, given: Any) -> pd.Series:
    """Numbers by their labels, or by their places."""
    values = pd.Series(given if isinstance(given, Mapping | pd.Series) else np.ravel(given))
    if values.empty or not pd.api.types.is_numeric_dtype(values) or values.isna().any():
        raise ValueError(f"{name} must be one number or more, not {checks.brief(given)}")
    return values.astype(float)


def data_url(kind: str, content: bytes) -> str:
    """An address that holds its content, of this media type."""
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def image_html(png: bytes, description: str) -> str:
    """A PNG as HTML."""
    return f'<img alt="{description}" style="max-width:100%" src="{data_url("image/png", png)}">'


def download_link(name: str, kind: str, content: bytes) -> str:
    """HTML for a link that saves `content`, of this media type, under a name."""
    address = data_url(kind, content)
    style = "color:var(--jp-content-link-color);text-decoration:underline"
    return f'<a download="{html.escape(name)}" href="{address}" style="{style}">Download</a>'


def escaped(text: object) -> str:
    """Text as HTML that shows just that text."""
    # Jupyter would typeset whatever stands between two dollar signs in one element.
    return html.escape(str(text)).replace("$", "<span>$</span>")


def cell_text(value: object, style: str | None = None) -> str:
    """A table's entry in words. `style` is the format for a number."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if not isinstance(value, int | float | np.integer | np.floating):
        return str(value)
    usual = "," if isinstance(value, int | np.integer) else ",.3f"
    try:
        return formatted(value, style or usual)
    except ValueError:
        raise ValueError(f"the format {style!r} does not suit the number {value}") from None


def grid_html(head: Iterable[str], rows: Iterable[Iterable[str]], sides: str) -> str:
    """Rows of text as HTML. `sides` aligns each column, by "l" or "r"."""
    styles = [f"text-align:{'right' if side == 'r' else 'left'};padding:3px 10px" for side in sides]

    def line(tag: str, row: Iterable[str]) -> str:
        pairs = zip(styles, map(escaped, row), strict=True)
        cells = (f'<{tag} style="{style}">{cell}</{tag}>' for style, cell in pairs)
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line("td", row) for row in rows)
    return (
        '<table style="margin:0;line-height:1.4;table-layout:auto;border-collapse:collapse">'
        f"<thead>{line('th', head)}</thead><tbody>{body}</tbody></table>"
    )


def as_table(series: pd.Series) -> pd.DataFrame:
    """A series as a table whose index counts as labels, even if they are 0, 1, 2 and so on."""
    table = series.to_frame("value" if series.name is None else series.name)
    if isinstance(table.index, pd.RangeIndex):
        table.index = pd.Index(table.index.to_numpy(), name=table.index.name)
    return table


def with_labels(table: pd.DataFrame, unnamed: str = "index") -> pd.DataFrame:
    """A table with one row of heads, and its index as its first columns.

    Left out are the row numbers that pandas gives a table with no index, and a level of the index
    that a column repeats.

    >>> with_labels(pd.DataFrame({"win": {21: 0.4, 30: 0.1}})).to_dict("list")
    {'index': [21, 30], 'win': [0.4, 0.1]}
    """
    index, flat = table.index, table.reset_index(drop=True)
    if isinstance(flat.columns, pd.MultiIndex):
        flat.columns = pd.Index([" ".join(map(str, levels)).strip() for levels in flat.columns])
    numbered = isinstance(index, pd.RangeIndex) and index.equals(flat.index)
    if index.names == [None] and (numbered or index.empty):
        return flat
    for level, name in reversed(list(enumerate(index.names))):
        labels = index.get_level_values(level)
        namesakes = (flat.iloc[:, n] for n, head in enumerate(flat.columns) if head == name)
        if not any(labels.equals(pd.Index(column)) for column in namesakes):
            usual = unnamed if index.nlevels == 1 else unnamed and f"level_{level}"
            words = labels.astype(str) if isinstance(labels, pd.DatetimeIndex) else labels
            flat.insert(0, usual if name is None else name, words, allow_duplicates=True)
    return flat


def label_formats(table: pd.DataFrame, flat: pd.DataFrame) -> dict[int, str]:
    """Formats, by place, that neither round nor group: for the index, and for years or seeds."""
    formats = {}
    for place, (name, column) in enumerate(flat.items()):
        floats = column.dtype.kind == "f"
        named = LABEL.fullmatch(str(name).lower().replace("_", " "))
        whole = not floats or (column.dropna() % 1 == 0).all()
        if place < flat.shape[1] - table.shape[1] or (named and whole):
            formats[place] = ".15g" if floats else "-"
    return formats


def head_texts(names: Iterable[object]) -> list[str]:
    """Heads with spaces for underscores, unless two would then read the same."""
    spaced = [(str(name), str(name).replace("_", " ")) for name in names]
    alike = collections.Counter(text for _, text in set(spaced))
    return [text if alike[text] == 1 else name for name, text in spaced]


def table_html(table: pd.DataFrame, formats: Mapping[str, str] | None = None) -> str:
    """A table as HTML in which all text stays text. An index of labels is its first column."""
    checks.instance("table", table, pd.DataFrame)
    formats = checks.instance("formats", {} if formats is None else formats, Mapping, "a dict")
    for name in formats:
        checks.choice("a column in formats", name, map(str, table.columns))
    given, table = table, with_labels(table, unnamed="")
    labels = label_formats(given, table)
    sides = "".join("r" if pd.api.types.is_numeric_dtype(kind) else "l" for kind in table.dtypes)
    styles = [formats.get(str(name), labels.get(n)) for n, name in enumerate(table.columns)]
    head = head_texts(table.columns)
    rows = (map(cell_text, row, styles) for row in table.head(MAX_ROWS).astype(object).to_numpy())
    more = f"<p>and {len(table) - MAX_ROWS:,} more rows</p>" if len(table) > MAX_ROWS else ""
    return grid_html(head, rows, sides) + more


def value_format(unit: str) -> str:
    """The format for an agent's values."""
    return ".1%" if isinstance(unit, ChanceUnit) else ",.2f"


def value_text(value: float, unit: str) -> str:
    """An agent's value, or a difference of two, with three digits that count."""
    return percent(value, 1) if isinstance(unit, ChanceUnit) else number_text(float(f"{value:.3g}"))


def hint_html(hint: pd.DataFrame) -> str:
    """The best few moves of a hint. Of those that were not weighed, only its choice shows."""
    unit = hint.attrs["unit"]
    weighed = hint["value"].notna()
    best = hint[weighed | (hint.index == hint.index[0])].head(HINT_LINES).reset_index(drop=True)
    table = pd.DataFrame({"best moves": best["move"].map(str), unit: best["value"]})
    if not weighed.any():
        return table_html(table[["best moves"]].set_axis(["best move"], axis=1))
    note = ""
    if best["value"].iloc[0] < best["value"].max() - TIE:
        note = "<p>The first is the adviser's choice, which does not go by these values alone.</p>"
    return table_html(table, {unit: value_format(unit)}) + note
