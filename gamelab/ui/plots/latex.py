"""Text as LaTeX prints it, and tables that fit a page with no package but booktabs."""

from __future__ import annotations

import math
import re
import unicodedata
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

TIE, BREAK = "\u00a0", "\u200b"
"""A space at which no line breaks, and a place without a space at which one may."""
SPELLINGS = {letter: f"\\{letter}" for letter in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    TIE: "~",
    BREAK: r"\allowbreak{}",
}
SIGNS = {"−": "-", "×": r"\times", "≤": r"\le", "≥": r"\ge", "≈": r"\approx", "±": r"\pm"}
SIGNS |= {"→": r"\rightarrow", "←": r"\leftarrow", "∞": r"\infty", "≠": r"\ne", "′": "{}'"}
SIGNS |= {"★": r"\star", "●": r"\bullet", "▲": r"\bigtriangleup", "▼": r"\bigtriangledown"}
SIGNS |= {"✓": r"\surd"} | {
    letter: "\\" + unicodedata.name(letter).split()[-1].replace("MDA", "MBDA").lower()
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
}
SIGNS |= {letter: SIGNS[letter.lower()].title() for letter in "ΓΔΘΛΞΠΣΦΨΩ"}
SPELLINGS |= {sign: rf"\ensuremath{{{command}}}" for sign, command in SIGNS.items()}
PIECE = re.compile(r"[\u0370-\u03ff]{2,}|.", re.DOTALL)
"""A letter; or a Greek word, which is no row of mathematical signs."""
FOREIGN = re.compile(r"[^\0-\u017fȘșȚț‐‑‒–—‘’‚“”„‹›†‡•…‰€№™↑↓]|[ĦħĸĿŀŉŦŧſ]")
"""What pdflatex cannot set."""
ONLY_IN_T1 = re.compile(r"[«»ÐÞðþĄąĐđĘęĮįŊŋŲų‚„‹›]")
TO_T1 = r"\ifdefined\Umathcode\else\fontencoding{T1}\selectfont\fi"
"""Leaves pdflatex's default encoding, and does nothing in an engine that knows Unicode."""

# Lengths are in em, of Computer Modern, which is as wide as a paper's type gets.
WIDTHS = {" -fjil.,:;!'[]|" + TIE: 0.32, "()rstI": 0.4, "0123456789acegoz/*?$": 0.5}
WIDTHS |= {"bdhknpquvxy_": 0.56, "ABCDEFGHJKLNOPQRSTUVXYZw+−=<>&": 0.78, "m%#": 0.84}
WIDTH_OF = {letter: width for letters, width in WIDTHS.items() for letter in letters}
WIDEST_LETTER = 1.03
ARTICLE = 32.8
"""The text of the class `article`, at whichever of its three sizes has the least room."""
EMS_PER_INCH = 7.227
SMALL = 1.07
"""How many more letters a line holds in `\\small`."""
GAP, SMALL_GAP = 1.2, 0.8
SHAPE = 3
"""A wrapped cell is at least so many times as wide, in em, as it has lines."""
PAGE_LINES = 44


def escaped(text: str) -> str:
    """Text that LaTeX prints as it stands."""
    pieces = PIECE.findall(unicodedata.normalize("NFC", text))
    spelled = re.sub(r"-(?=-)", "-{}", "".join(SPELLINGS.get(piece, piece) for piece in pieces))
    if ONLY_IN_T1.search(spelled):
        return f"{{{TO_T1} {spelled}}}"
    # After the end of a row, LaTeX would take these for its options.
    return "{}" + spelled if spelled.startswith(("[", "*")) else spelled


def engine_needed(source: str) -> str:
    """Nothing if pdflatex can set some escaped text; or else what it needs, also as a warning."""
    letters = "".join(dict.fromkeys(FOREIGN.findall(source)))
    if not letters:
        return ""
    some = letters[:12] + ("…" if letters[12:] else "")
    needs = f"XeLaTeX or LuaLaTeX, and a font that has {some} (\\setmainfont, from fontspec)"
    warnings.warn(f"pdflatex cannot set this file: it needs {needs}", stacklevel=2)
    return needs


def _width(text: str) -> float:
    letters = unicodedata.normalize("NFD", text)
    return sum(WIDTH_OF.get(c, WIDEST_LETTER) for c in letters if not unicodedata.combining(c))


class Column(NamedTuple):
    """A column of a table, with its head as the first of its cells."""

    cells: list[str]
    side: str
    natural: float
    """Its width with each cell on one line."""
    least: float
    """Its width when it is wrapped as far as it can be."""


def _column(cells: list[str], side: str, widest: float) -> Column:
    """No word stays wider than `widest`, and an interval stays on one line if it can."""

    def breakable(cell: str) -> str:
        tied = re.sub(r"(\[\S+,) (\S+\])$", rf"\1{TIE}\2", cell)
        words = (tied if _width(tied.split(" ")[-1]) <= widest else cell).split(" ")
        return " ".join(word if _width(word) <= widest else BREAK.join(word) for word in words)

    broken = list(map(breakable, cells))
    widths = list(map(_width, cells))
    word = max(_width(word) for cell in broken for word in re.split(f"[ {BREAK}]", cell))
    prose = min(math.sqrt(SHAPE * max(widths)), max(widths), widest)
    return Column(broken, side, max(widths), max(word, prose))


def _span(widths: Sequence[float], gap: float = SMALL_GAP) -> float:
    return sum(widths) + gap * (len(widths) - 1)


def _blocks(columns: list[Column], room: float) -> list[list[Column]]:
    """The columns in groups that fit. Each begins with those that tell the rows apart."""
    keys = columns[:1]
    for column in columns[1:]:
        rows = list(zip(*(key.cells for key in keys), strict=True))
        if len(set(rows)) == len(rows) or _span([c.least for c in [*keys, column]]) > room / 2:
            break
        keys.append(column)
    blocks = [list(keys)]
    for column in columns[len(keys) :]:
        if _span([each.least for each in [*blocks[-1], column]]) > room:
            blocks.append(list(keys))
        blocks[-1].append(column)
    return blocks


def _shares(block: list[Column], room: float) -> list[float]:
    """Each column's width. They share what is spare equally, as far as they need it."""
    widths = [column.least for column in block]
    by_need = sorted(range(len(block)), key=lambda n: block[n].natural - block[n].least)
    for done, place in enumerate(by_need):
        share = (room - _span(widths)) / (len(block) - done)
        widths[place] = min(block[place].natural, widths[place] + max(share, 0))
    return widths


class Tabular(NamedTuple):
    """The LaTeX for some columns, and about how many lines high it is."""

    layout: str
    head: str
    rows: list[str]
    lines: float


def _tabular(block: list[Column], widths: Sequence[float]) -> Tabular:
    layout, cells, heights = "", [], []
    for column, width in zip(block, widths, strict=True):
        if width >= column.natural:
            layout += column.side
            cells.append([escaped(c.replace(BREAK, "").replace(TIE, " ")) for c in column.cells])
            heights.append([1] * len(column.cells))
            continue
        layout += f"p{{{width:.2f}em}}"
        ragged = r"\raggedright" if column.side == "l" else r"\raggedleft"
        cells.append([f"{ragged} {escaped(cell)}" for cell in column.cells])
        heights.append([math.ceil(_width(c.replace(BREAK, "")) / width) or 1 for c in column.cells])
    lines = [max(row) for row in zip(*heights, strict=True)]
    # After \raggedright, \\ would end a line of the cell, and not the row.
    end = r"\tabularnewline" if layout.endswith("}") else r"\\"
    head, *rows = (f"{' & '.join(row)} {end}" for row in zip(*cells, strict=True))
    if max(lines[1:], default=1) > 1:
        rows[:-1] = [rf"{row} \addlinespace" for row in rows[:-1]]
        lines = [*lines, len(rows) // 2]
    return Tabular(f"@{{}}{layout}@{{}}", head, rows, sum(lines) + 1)


def _environment(part: Tabular, long: bool, caption: str) -> str:
    head = [r"\toprule", part.head, r"\midrule"]
    if long and caption:
        head = [caption + r" \\", *head, r"\endfirsthead", *head]
    name = "longtable" if long else "tabular"
    lines = [rf"\begin{{{name}}}{{{part.layout}}}", *head, *[r"\endhead"] * long, *part.rows]
    lines += [r"\bottomrule", rf"\end{{{name}}}"]
    if long and not caption:  # it takes a number all the same
        lines.append(r"\addtocounter{table}{-1}")
    return "\n".join(lines)


def table(
    words: pd.DataFrame, sides: str, caption: str, comment: str, inches: float | None = None
) -> str:
    """A booktabs table of some text, at most `inches` wide, or as wide as an article's text.

    One that is too wide gets smaller type, then wraps, and then goes on in a block below. One that
    is too long for a page is a `longtable`.
    """
    room = ARTICLE if inches is None else inches * EMS_PER_INCH
    columns = [
        _column([head, *words.iloc[:, place]], sides[place], room * SMALL / 2 - SMALL_GAP)
        for place, head in enumerate(words.columns)
    ]
    natural = [column.natural for column in columns]
    settings, parts = "", [_tabular(columns, natural)]
    if _span(natural, GAP) > room:
        room *= SMALL
        settings = rf"\small\setlength{{\tabcolsep}}{{{SMALL_GAP / 2}em}}"
        parts = [_tabular(block, _shares(block, room)) for block in _blocks(columns, room)]

    long = sum(part.lines for part in parts) > PAGE_LINES
    caption = caption and rf"\caption{{{escaped(caption)}}}"
    body = ("\n" if long else "\n\\par\\medskip\\noindent\n").join(
        _environment(part, long, caption if part is parts[0] else "") for part in parts
    )
    needs = rf"\usepackage{{{'booktabs,longtable' if long else 'booktabs'}}}"
    if engine := engine_needed(caption + body):
        needs += f", {engine}"
    if caption and not long:
        lines = [r"\begin{table}", r"\centering", caption, settings, body, r"\end{table}"]
    else:
        lines = [("{" if long else r"\noindent{") + settings + "%", body + "}"]
    return "\n".join([f"% Needs {needs}. {comment}", *filter(None, lines), ""])
