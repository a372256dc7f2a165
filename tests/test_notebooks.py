"""Every notebook runs cleanly, and what is committed is what it shows."""

import ast
import difflib
import re
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from gamelab.core import wiring
from gamelab.ui.pages import notebooks, site
from gamelab.ui.plots.text import DISAGREE

PACKAGES = ["gamelab", *wiring.games, "sns", "plt", "stats"]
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


@pytest.mark.slow
@every_notebook
def test_a_notebook_runs_without_a_warning_and_gives_its_figures_and_page(path, monkeypatch):
    monkeypatch.delenv("NUMBA_BOUNDSCHECK")
    committed = nbformat.read(path, as_version=4)
    notebook = notebooks.execute(path, Path.cwd(), Path("figures").resolve())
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
