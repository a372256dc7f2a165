"""What is printed can be printed on Windows, where a redirected stream is cp1252."""

import ast
from pathlib import Path

import pytest

import gamelab
from gamelab.core.runs.intervals import Interval
from tests.support.games import every_game, package

ROOT = Path(__file__).parents[1]
WORDING = ("__repr__", "__str__", "__format__")
SPEAKING = ("print", "warnings.warn")


def printed_parts(path):
    """All of a script, and of other code its reprs, messages and prints."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    if "gamelab" not in path.relative_to(ROOT).parts or path.stem in ("cli", "remake"):
        return [tree]
    return [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Raise)
        or (isinstance(node, ast.FunctionDef) and node.name in WORDING)
        or (isinstance(node, ast.Call) and ast.unparse(node.func) in SPEAKING)
    ]


def unprintable(part):
    nodes = list(ast.walk(part))
    docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Constant) and id(node) not in docstrings:
            text = str(node.value)
            if text.encode("cp1252", "replace").decode("cp1252") != text:
                yield node.lineno


@pytest.mark.parametrize("folder", ["gamelab", "benchmarks", "tools"])
def test_no_message_has_a_letter_outside_cp1252(folder):
    assert not [
        f"{path.relative_to(ROOT)}:{line}"
        for path in (ROOT / folder).rglob("*.py")
        for part in printed_parts(path)
        for line in unprintable(part)
    ]


def test_a_negative_interval_prints():
    assert format(Interval(-1, -2, 0), ".0f").encode("cp1252").startswith(b"-1")


@every_game
def test_a_games_results_print(name):
    rules = package(name).Rules()
    comparison = gamelab.compare(rules, "random", "random", 3, seed=1, jobs=1, measure="score")
    run = comparison.runs[0]
    game = run.replay(0)
    moves = [step.move for step in game.history]
    for result in [rules, comparison, run, run.summary(), game, game.view(), *moves]:
        f"{result} {result!r}".encode("cp1252")
