"""A released agent keeps its moves, since saved runs replay by playing again."""

import json
from pathlib import Path

import pytest

from tests.support.released import digest

RUNS = json.loads(
    (Path(__file__).parent / "samples/released/runs.json").read_text(encoding="utf-8")
)


@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"{run[0]}-{run[1]}-{run[3]}")
def test_a_released_agent_keeps_its_moves(run):
    *arguments, released = run
    assert digest(*arguments) == released
