"""The built-in agents of Criss Cross. Each plays for its own highest mean score."""

from __future__ import annotations

import functools

from gamelab.core import checks
from gamelab.core.model.agents import RANDOM, listing
from gamelab.core.model.engine import AgentSpec, Parameter
from gamelab.core.solvers.weights import weights_parameter

from ..rules.options import Rules
from . import expert, greedy, montecarlo
from .weights import are_shipped

SPAN = 40
"""About the points between a sure loss and a sure win: four standard deviations of a score."""


def _count(default: int, low: int, high: int) -> Parameter:
    return Parameter(default, functools.partial(checks.whole, low=low, high=high))


def _nodes_or_none(name: str, nodes: object) -> int | None:
    return None if nodes is None else checks.whole(name, nodes, 0, expert.MAX_NODES)


SPECS = {
    "random": RANDOM,
    "greedy": AgentSpec(
        greedy.choose, "Makes the move that scores most now.", greedy.prepare, unit="score now"
    ),
    "montecarlo": AgentSpec(
        montecarlo.choose,
        "Finishes the sheet at random many times after each move, and takes the best mean.",
        montecarlo.prepare,
        {"playouts": _count(100, 1, montecarlo.MAX_PLAYOUTS)},
        unit="mean score of random play",
    ),
    "expert": AgentSpec(
        expert.choose,
        "Has learned what a sheet is worth, looks one roll ahead, and solves the end exactly.",
        expert.prepare,
        {"nodes": _count(expert.NODES, 0, expert.MAX_NODES), "weights": weights_parameter(Rules)},
        unit="expected score",
        span=SPAN,
    ),
    "adaptive": AgentSpec(
        expert.choose,
        "The expert, with a few seconds of better training where it has no weights.",
        expert.prepare_adaptive,
        {"nodes": Parameter(None, _nodes_or_none)},
        unit="expected score",
        span=SPAN,
    ),
}
AGENTS = listing(SPECS)
"""Each built-in agent's name, and how it plays."""


def best(rules: Rules, players: int) -> tuple[str, dict[str, object]]:
    """The agent that "best" stands for."""
    return "expert" if are_shipped(rules) else "adaptive", {}
