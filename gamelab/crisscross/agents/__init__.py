"""The built-in agents of Criss Cross. Each plays for its own highest mean score."""

from __future__ import annotations

import functools

from gamelab.core import checks
from gamelab.core.model.agents import RANDOM, listing
from gamelab.core.model.engine import AgentSpec, Parameter
from gamelab.core.solvers.weights import weights_parameter

from ..rules import Rules
from . import search
from .training import are_shipped

EXPECTED_SCORE = "expected score"
SPAN = 40
"""The points from a sure loss to a sure win: about four standard deviations. Set by hand."""


def _count(default: int, low: int, high: int) -> Parameter:
    return Parameter(default, functools.partial(checks.whole, low=low, high=high))


def _nodes_or_none(name: str, nodes: object) -> int | None:
    return None if nodes is None else checks.whole(name, nodes, 0, search.MAX_NODES)


SPECS = {
    "random": RANDOM,
    "greedy": AgentSpec(
        search.choose_greedily,
        "Makes the move that scores most now.",
        search.prepare_greedy,
        unit="score now",
    ),
    "montecarlo": AgentSpec(
        search.choose_by_playouts,
        "Finishes the sheet at random many times after each move, and takes the best mean.",
        search.prepare_playouts,
        {"playouts": _count(100, 1, search.MAX_PLAYOUTS)},
        unit="mean score of random play",
    ),
    "expert": AgentSpec(
        search.choose_as_expert,
        "Has learned what a sheet is worth, looks one roll ahead, and solves the end exactly.",
        search.prepare_expert,
        {"nodes": _count(search.NODES, 0, search.MAX_NODES), "weights": weights_parameter(Rules)},
        unit=EXPECTED_SCORE,
        span=SPAN,
        ranks=search.ranks,
        tuned=True,
    ),
    "adaptive": AgentSpec(
        search.choose_as_expert,
        "The expert, with a few seconds of better training where it has no weights.",
        search.prepare_adaptive,
        {"nodes": Parameter(None, _nodes_or_none)},
        unit=EXPECTED_SCORE,
        span=SPAN,
        ranks=search.ranks,
        tuned=True,
    ),
}
AGENTS = listing(SPECS)
"""Each built-in agent's name, and how it plays."""


def best(rules: Rules, players: int) -> tuple[str, dict[str, object]]:
    """The agent that "best" stands for."""
    return "expert" if are_shipped(rules) else "adaptive", {}
