import sys
from pathlib import Path

import nbformat
import pytest

from gamelab import cli


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "required"),
        (["dance"], "invalid choice"),
        (["run", "07_perudo_imc"], "did you mean '07_perudo_icm'"),
        (["run", "missing.ipynb"], "there is no file"),
        (["run", "file.ipynb"], "is not a notebook"),
        (["run", "--out", "file.ipynb"], "must be a folder"),
        (["lab", "file.ipynb"], "must be a folder"),
        (["lab", "--port", "0"], "--port must be"),
        (["play", "prudo"], "did you mean 'perudo'"),
        (["compile", "prudo"], "did you mean 'perudo'"),
        (["play", "missing.py"], "there is no file"),
        (["site", "file.ipynb"], "is not a notebook"),
        (["site", "--frames", "0"], "--frames must be"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, message, capsys):
    Path("file.ipynb").write_bytes(b"[1]")
    assert cli.main(arguments) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_a_users_edits_to_the_notebooks_are_kept():
    folder = cli.place_notebooks("mine")
    (folder / cli.START).write_bytes(b"edited")
    (folder / "07_perudo_icm.ipynb").unlink()
    cli.place_notebooks("mine")
    assert (folder / cli.START).read_bytes() == b"edited"
    assert (folder / "07_perudo_icm.ipynb").exists()


def test_earlier_results_are_not_replaced_unasked(capsys):
    Path("00_start_here.html").write_bytes(b"mine")
    assert cli.main(["run", "start", "--out", "."]) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert Path("00_start_here.html").read_bytes() == b"mine"


@pytest.mark.slow
def test_a_users_notebook_that_raises_is_named_with_its_error(capsys):
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 / 0")]), "my.ipynb")
    assert cli.main(["run", "my.ipynb"]) == 2
    assert "my.ipynb stopped at ZeroDivisionError" in capsys.readouterr().err


def test_without_or_tools_the_lab_comes_up_and_says_what_is_missing(monkeypatch, capsys):
    started = []
    monkeypatch.setitem(sys.modules, "ortools", None)
    monkeypatch.setattr(cli, "_serve", lambda given, app, *_: started.append(app) or 0)
    assert cli.main(["lab", "mine"]) == 0
    assert started == ["jupyterlab"]
    assert 'pip install ".[cp]"' in capsys.readouterr().err
