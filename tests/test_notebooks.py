"""Every notebook runs cleanly, and what is committed is what it shows."""

import ast
import difflib
import os
import re
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from gamelab.core import wiring
from gamelab.ui.pages import notebooks, site
from gamelab.ui.plots.text import DISAGREE

PACKAGES = ["gamelab", *wiring.games, "sns", "plt", "stats"]
FEWER_GAMES = {
    "02": {
        "games=300, seed=6": "games=60, seed=6",
        "100_000": "30_000",
        "300, 5000]": "40, 5000]",
        "games=600, seed=4, record=600": "games=200, seed=4, record=200",
        "games=1000, seed=8, record=1000": "games=400, seed=8, record=400",
    },
    "05": {"games=20_000": "games=8000", "games=10_000": "games=3000"},
    "06": {
        "games=1_000_000": "games=150_000",
        "games=15_000": "games=3000",
        "games=50_000": "games=10_000",
        "games=100_000": "games=20_000",
        "games=10_000": "games=2500",
    },
    "08": {
        "games=400, seed=1": "games=100, seed=1",
        "games=20_000": "games=8000",
        "games=400, fresh=200": "games=100, fresh=60",
        "games=500": "games=100",
    },
    "10": {
        "games=120": "games=24",
        "games=40": "games=10",
        "range(80)": "range(30)",
        "games=2000": "games=500",
    },
    "11": {
        "games=3000": "games=600",
        "games=1500": "games=400",
        "games=600, seed=3": "games=150, seed=3",
        "games=2000": "games=500",
    },
    "12": {"games=600": "games=100", "games=2000": "games=700", "games=5000": "games=2000"},
    "13": {"games=150": "games=30"},
}
"""For the longest notebooks, sizes at which they still say what was committed, but for digits."""
every_notebook = pytest.mark.parametrize("path", notebooks.bundled().values(), ids=lambda p: p.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def shown(notebook, kind):
    return [output.data[kind] for output in outputs(notebook) if kind in output.get("data", {})]


def wording(notebook):
    """The computed prose without its digits: a learned agent's games differ between processors."""
    return re.sub(r"[\d.,]+", "", " ".join(shown(notebook, "text/markdown"))).split()


def check_clean(notebook):
    for output in outputs(notebook):
        assert output.output_type != "error"
        assert output.get("name") != "stderr", output.text
    assert not [text for text in shown(notebook, "text/plain") if "array(" in text]
    assert not [text for text in shown(notebook, "text/markdown") if DISAGREE in text]


@every_notebook
def test_a_committed_notebook_reads_without_a_kernel(path):
    notebook = nbformat.read(path, as_version=4)
    check_clean(notebook)
    assert path.stat().st_size < 1_000_000
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    assert shown(notebook, "image/png")
    assert not shown(notebook, notebooks.WIDGET)
    for cell in notebook.cells:
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", cell.source):
            assert link in {other.name for other in path.parent.iterdir()}, "the lab ends here"


def code_cells(path, hidden):
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    return [c.source for c in cells if c.metadata.get("jupyter", {}).get("source_hidden") == hidden]


def names(source, context):
    nodes = ast.walk(ast.parse(source))
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


@every_notebook
def test_no_cell_is_longer_than_thirty_lines_but_a_rulebook(path):
    for cell in code_cells(path, True) + code_cells(path, None):
        assert len(cell.splitlines()) <= 30 or re.search(r"class \w+\(.*Rulebook\)", cell), cell


@every_notebook
def test_a_hidden_cell_only_words_what_a_visible_one_computed(path):
    visible = "\n".join(code_cells(path, None))
    for cell in code_cells(path, True):
        statements = {type(statement) for statement in ast.parse(cell).body}
        assert statements <= {ast.Assign, ast.Expr}, cell
        called = set(re.findall(rf"\b(?:{'|'.join(PACKAGES)})\.\w+(?=\()", cell))
        assert called
        assert called <= {"gamelab.say", "gamelab.show"}, cell
        defined = re.findall(r"^def (\w+)", visible, re.MULTILINE)
        assert not [name for name in defined if re.search(rf"\b{name}\(", cell)], cell
        only_hidden = names(cell, ast.Store) - names(visible, ast.Store)
        assigned = {name for name in only_hidden if re.search(rf"^{name}\b", cell, re.MULTILINE)}
        arguments = {n.arg for n in ast.walk(ast.parse(visible)) if isinstance(n, ast.arg)}
        assert not assigned & names(visible, ast.Load) - arguments, cell


def with_fewer_games(path):
    text = path.read_text(encoding="utf-8")
    fewer = FEWER_GAMES.get(path.stem[:2], {})
    assert all(size in text for size in fewer)
    if fewer:
        text = re.sub("|".join(map(re.escape, fewer)), lambda found: fewer[found[0]], text)
    Path(path.name).write_text(text, encoding="utf-8")
    return Path(path.name)


def hide_or_tools(monkeypatch):
    """From kernels that start after this, as if it were not installed."""
    Path("hiding").mkdir()
    Path("hiding/ortools.py").write_text("raise ModuleNotFoundError", encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(Path("hiding").resolve()), prepend=os.pathsep)


@pytest.mark.slow
@every_notebook
def test_a_notebook_runs_without_a_warning_and_gives_its_figures_and_page(path, monkeypatch):
    monkeypatch.delenv("NUMBA_BOUNDSCHECK")
    if "packing" not in path.stem:  # which has the one model that needs it
        hide_or_tools(monkeypatch)
    committed = nbformat.read(path, as_version=4)
    notebook = notebooks.execute(with_fewer_games(path), Path.cwd(), Path("figures").resolve())
    check_clean(notebook)

    pictures = sorted(Path("figures").glob("*.png"))
    figures, markup = len(shown(notebook, "image/png")), " ".join(shown(notebook, "text/html"))
    reports = sum("Luck is" in text for text in shown(notebook, "text/plain"))
    assert figures == len(shown(committed, "image/png"))
    assert len(pictures) == figures + reports
    for picture in pictures:
        assert not pd.read_csv(picture.with_suffix(".csv")).empty
    page = site.page_of(notebook, path).html()
    assert page.count('src="data:image/png') == figures + markup.count('src="data:image/png')
    assert not re.search(r"<script|<link|src=\"http", page)

    then, now = wording(committed), wording(notebook)
    assert difflib.SequenceMatcher(None, then, now, autojunk=False).ratio() > 0.95, "make notebooks"
