"""The built-in agents of Perudo."""

from __future__ import annotations

import functools

from gamelab.core import checks
from gamelab.core.model.agents import RANDOM, listing
from gamelab.core.model.engine import AgentSpec, Parameter
from gamelab.core.wording import ChanceUnit

from .balanced import choose_in_balance, error, mix, ranks
from .expert import TABLES, choose_expertly, prepare_expert
from .odds import OPENINGS, choose_by_idm, choose_naively, prepare_idm

CHANCE_OF_BEING_RIGHT = ChanceUnit("chance of being right")
SPECS = {
    "random": RANDOM,
    "naive": AgentSpec(
        choose_naively,
        "Calls dudo when the bid is more likely false than true, or else makes the safest raise.",
        unit=CHANCE_OF_BEING_RIGHT,
    ),
    "idm": AgentSpec(
        choose_by_idm,
        "The article's bot: calls when that raises its ICM value, or else makes the safest raise.",
        prepare_idm,
        {"opening": Parameter("article", functools.partial(checks.choice, allowed=OPENINGS))},
        unit=CHANCE_OF_BEING_RIGHT,
    ),
    "expert": AgentSpec(
        choose_expertly,
        "Reads the others' bids and habits, bluffs, and values tables by how games really end.",
        prepare_expert,
        {
            "mix": Parameter(0.1, functools.partial(checks.number, low=0, high=10)),
            "tables": Parameter("played", functools.partial(checks.choice, allowed=TABLES)),
        },
        unit="expected payout",
        tuned=True,
    ),
    "balanced": AgentSpec(
        choose_in_balance,
        "Plays duels near equilibrium, so that studying it gains little, and mixes its bids.",
        unit=ChanceUnit("chance to win"),
        compiled=False,
        error=error,
        mix=mix,
        ranks=ranks,
        tuned=True,
    ),
}
AGENTS = listing(SPECS)
"""Each built-in agent's name, and how it plays."""
