"""The list of Patchwork's built-in agents."""

from __future__ import annotations

import functools

from gamelab.core import checks
from gamelab.core.model.agents import RANDOM, listing
from gamelab.core.model.engine import AgentSpec, Parameter

from .greedy import greedy, prepare_greedy
from .placing import EVALUATIONS, POLICIES
from .search import MAX_WIDTH, doubt, error, expert, prepare_expert, ranks

MAX_NODES = 2_000_000
BUDGET = {
    "nodes": Parameter(120_000, functools.partial(checks.whole, low=1, high=MAX_NODES)),
    "width": Parameter(2, functools.partial(checks.whole, low=1, high=MAX_WIDTH)),
}


def _one_of(default: str, allowed: tuple[str, ...]) -> Parameter:
    return Parameter(default, functools.partial(checks.choice, allowed=allowed))


SPECS = {
    "random": RANDOM,
    "greedy": AgentSpec(
        greedy,
        "The paper's agent: takes the most points per time step, and places by regret.",
        prepare_greedy,
        {
            "policy": _one_of("bottom-left-every", POLICIES),
            "evaluation": _one_of("regret", EVALUATIONS),
            "formula": _one_of("points", ("points", "code")),
        },
        unit="points per step",
    ),
    "expert": AgentSpec(
        expert,
        "Searches the game tree by alpha-beta, over the snuggest placements.",
        prepare_expert,
        BUDGET,
        unit="expected lead",
        doubt=doubt,
        error=error,
        ranks=ranks,
        tuned=True,
    ),
    "watchful": AgentSpec(
        expert,
        "The expert with a closer estimate, which does not wait for someone who seldom buys.",
        functools.partial(prepare_expert, watchful=True),
        BUDGET,
        unit="expected lead",
        doubt=doubt,
        error=error,
        ranks=ranks,
        tuned=True,
    ),
}
AGENTS = listing(SPECS)
"""Each built-in agent's name, and how it plays."""
