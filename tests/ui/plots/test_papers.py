"""Tables and figures for a paper hold the right figures, keep names as text, and compile."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import matplotlib as mpl
import mistune
import pandas as pd
import pig
import pytest
from bs4 import BeautifulSoup
from matplotlib import pyplot

import gamelab
from gamelab.ui.plots import latex as tex

NAMES = ["</script><b>", "=1+1", "50% & #1_", r"[a|b] $x$ \input{y}~^*"]
PAPER = r"""\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs,pgf}
\pdfcompresslevel=0 \begin{document} %s \end{document}"""

PLAIN = r"""\documentclass[%s]{article}\usepackage{%s}\pdfcompresslevel=0
\begin{document} %%s \end{document}"""
SENTENCE = "With enough for a tile, rolling on is right far more often than the article says."


@pytest.fixture(scope="module")
def run():
    return gamelab.simulate(pig.Rules(), dict.fromkeys(NAMES, "random"), 100, seed=77, jobs=1)


@pytest.fixture
def latex():
    """Compiles some files in a paper, and gives the letters on its pages."""
    if not shutil.which("pdflatex"):
        how = "no LaTeX: install texlive-latex-recommended, texlive-pictures and lmodern"
        (pytest.fail if os.environ.get("GAMELAB_NEED_LATEX") else pytest.skip)(how)

    def compiled(*paths, paper=PAPER):
        body = "\n\n".join(rf"\input{{{path}}}" for path in paths)
        Path("paper.tex").write_text(paper % body, encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
        done = subprocess.run(command, capture_output=True, encoding="latin-1")
        assert done.returncode == 0, done.stdout[-1500:]
        assert not re.findall("Overfull.*|Float too large.*", done.stdout)
        return Path("paper.pdf").read_bytes()

    with mpl.rc_context({"pgf.texsystem": "pdflatex"}):
        yield compiled


def rows_of(path):
    markup = mistune.create_markdown(escape=False, plugins=["table"])(path.read_text("utf-8"))
    rows = BeautifulSoup(markup, "html.parser").find_all("tr")
    return [[cell.get_text() for cell in row.find_all(["th", "td"])] for row in rows]


def test_a_summary_in_markdown_has_each_interval_beside_its_figure(run):
    head, *rows = rows_of(gamelab.export(run.summary(), "summary.md"))
    first = run.summary().iloc[0]
    assert [row[head.index("agent")] for row in rows] == NAMES
    assert (
        rows[0][head.index("win")] == f"{first.win:.1%} [{first.win_low:.1%}, {first.win_high:.1%}]"
    )
    assert "win low" not in head


def test_a_run_is_written_as_its_summary_with_its_seed(run):
    written = gamelab.export(run, "run.tex", title="A & B").read_text(encoding="utf-8")
    for part in (r"\toprule", r"\caption{A \& B}", r"50\% \& \#1\_", '"seed": 77'):
        assert part in written
    assert pd.read_csv(gamelab.export(run, "run.csv"))["agent"][1] == "'=1+1"


def test_a_comparison_is_one_row_with_its_interval():
    found = gamelab.compare(pig.Rules(), "expert", "random", 50, 1, 1)
    _, row = rows_of(gamelab.export(found, "comparison.md"))
    assert f"{found.difference:+.1%} [{found.low:+.1%}, {found.high:+.1%}]" in row


def test_a_share_adjusted_for_luck_is_in_percent_like_the_share():
    table = pd.DataFrame({"win": [0.5], "adjusted": [0.25], "seed": [12345]})
    assert rows_of(gamelab.export(table, "a.md"))[1] == ["50.0%", "25.0%", "12345"]


def test_formats_are_the_users_to_choose():
    table = pd.DataFrame(
        {"p": [0.25, None], "p_low": [0.2, None], "p_high": [0.3, None], "n": [-1, 2000]}
    )
    rows = rows_of(gamelab.export(table, "a.md", formats={"p": ".0%"}))
    assert rows == [["p", "n"], ["25% [20%, 30%]", "−1"], ["", "2,000"]]
    with pytest.raises(ValueError, match="does not suit"):
        gamelab.export(table, "b.md", formats={"p": "d"})
    with pytest.raises(ValueError, match="'csv', 'tex', 'md'"):
        gamelab.export(table, "b.png")


@pytest.mark.slow
def test_tables_and_figures_compile_with_any_name(run, latex):
    signs = pd.DataFrame({"a_b": ["[x]", "*y", "≥ 5 × 2 – “é” --"], "n": [-1.5, 0, 1e-9]})
    pdf = latex(
        gamelab.export(run, "summary.tex", title="100% sure"),
        gamelab.export(signs, "signs.tex"),
        gamelab.export(gamelab.plot_summary(run), "summary.pgf", size=(3.3, 2.2)),
        gamelab.export(gamelab.plot_head_to_head(run), "grid.pgf", size=(4.4, 4), greyscale=True),
    )
    assert pdf.count(b"(=1+1)") >= 4  # in the table, the summary, and on both sides of the grid
    assert pdf.count(b"(#1_)") >= 4


def awkward_tables(run):
    """Tables that are too wide in each way that a table can be."""
    claims = {"claim": [SENTENCE, "Short."], "article": "50%", "ours": SENTENCE * 2, "ok": True}
    return {
        "summary": run,
        "claims": pd.DataFrame(claims),
        "columns": pd.DataFrame({f"mean_of_{n}": {"Ada": n * 1e3, "Ben": 0.5} for n in range(20)}),
        "word": pd.DataFrame({"name": ["W" * 90, "m" * 70], "link": "a/b_c" * 30, "n": 1e30}),
    }


@pytest.mark.slow
@pytest.mark.parametrize("size", ["10pt", "11pt", "12pt"])
def test_a_table_fits_an_article_with_only_booktabs(run, latex, size):
    paths = [
        gamelab.export(table, f"{name}{len(title)}.tex", title=title)
        for name, table in awkward_tables(run).items()
        for title in ("", "A caption")
    ]
    pdf = latex(*paths, paper=PLAIN % (size, "booktabs"))
    assert pdf.count(b"(19,000.000)") == 2


@pytest.mark.slow
def test_a_table_takes_the_width_of_a_column_and_a_long_one_goes_on_overleaf(run, latex):
    tables = awkward_tables(run)
    narrow = [gamelab.export(tables[n], f"{n}.tex", size=(3.1, 1)) for n in ("summary", "claims")]
    latex(*narrow, paper=PLAIN % ("twocolumn", "booktabs"))
    rows = pd.DataFrame({"n": range(150), "words": SENTENCE})
    long = gamelab.export(rows, "long.tex", title="Many rows")
    assert long.read_text("utf-8").startswith(r"% Needs \usepackage{booktabs,longtable}")
    assert latex(long, paper=PLAIN % ("10pt", "booktabs,longtable")).count(b"(149)") == 1


def test_a_table_that_fits_is_a_plain_tabular():
    written = gamelab.export(pd.DataFrame({"a": ["x"], "n": [1]}), "a.tex").read_text("utf-8")
    assert r"\begin{tabular}{@{}lr@{}}" in written
    assert r"\small" not in written


@pytest.mark.parametrize("kind", ["tex", "md", "csv", "html"])
def test_pandas_options_change_no_file(run, kind):
    options = {"styler.format.escape": "latex", "styler.render.max_rows": 1}
    options |= {"styler.latex.environment": "longtable", "display.max_colwidth": 5}
    with pd.option_context(*(part for option in options.items() for part in option)):
        changed = gamelab.export(run, f"changed.{kind}", title="50% & more").read_bytes()
    assert changed == gamelab.export(run, f"usual.{kind}", title="50% & more").read_bytes()


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_pdflatex_sets_every_letter_that_is_written_without_a_warning(latex):
    letters = [chr(code) for code in range(0xA1, 0x2800)]
    known = [c for c in letters if not tex.FOREIGN.search(tex.escaped(c))]
    assert set("ąðřßεΔ≠") <= set(known)
    names = [" ".join(known[n : n + 20]) for n in range(0, len(known), 20)]
    table = pd.DataFrame({"name": [*names, "Wałęsa", "Rene\u0301", "ε-greedy"]})
    latex(gamelab.export(table, "names.tex", title="Þór"), paper=PLAIN % ("10pt", "booktabs"))


@pytest.mark.parametrize(("name", "letters"), [("李", "李"), ("Σοφία", "Σοφία"), ("Nguyễn", "ễ")])
def test_a_name_that_pdflatex_cannot_set_says_what_it_needs(name, letters):
    needs = f"XeLaTeX or LuaLaTeX, and a font that has {letters} "
    with pytest.warns(UserWarning, match=needs):
        written = gamelab.export(pd.DataFrame({"name": [name]}), "a.tex").read_text("utf-8")
    assert needs in written.splitlines()[0]
    assert name in written


@pytest.mark.slow
def test_a_figure_with_such_a_name_says_so_too(latex):
    ax = gamelab.caption(pyplot.gca(), "Nguyễn wins", pd.DataFrame({"n": [1]}))
    needs = "XeLaTeX or LuaLaTeX, and a font that has ễ"
    with pytest.warns(UserWarning, match=needs), pytest.raises(ValueError, match=needs):
        gamelab.export(ax, "a.pgf")


def test_without_latex_pgf_says_what_to_install(run, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(FileNotFoundError, match="install TeX Live"):
        gamelab.export(gamelab.plot_summary(run), "figure.pgf")
    assert not list(Path().iterdir())
