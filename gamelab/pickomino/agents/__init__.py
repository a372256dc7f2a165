"""The built-in agents, by name."""

from __future__ import annotations

import functools

from gamelab.core import checks
from gamelab.core.model.agents import RANDOM, listing
from gamelab.core.model.engine import AgentSpec, Parameter
from gamelab.core.solvers.weights import weights_parameter
from gamelab.core.wording import ChanceUnit

from ..rules import Rules
from .expert import play_to_win, prepare_expert
from .turn import keep_highest, play_for_points, play_for_worms, prepare_points, prepare_worms

WINNING = ChanceUnit("chance of winning")

SPECS = {
    "random": RANDOM,
    "highest": AgentSpec(
        keep_highest, "Keeps the highest face, and stops as soon as it can.", unit="rank"
    ),
    "points": AgentSpec(
        play_for_points,
        "Plays each turn for the most points on average, blind to the tiles.",
        prepare_points,
        unit="points",
    ),
    "worms": AgentSpec(
        play_for_worms,
        "Plays each turn for the most worms on average, on the table as it is.",
        prepare_worms,
        {"steal": Parameter(1.0, functools.partial(checks.number, low=0, high=100))},
        unit="worms",
    ),
    "expert": AgentSpec(
        play_to_win,
        "Plays each turn for its learned chance of winning the game.",
        prepare_expert,
        {"weights": weights_parameter(Rules)},
        unit=WINNING,
        tuned=True,
    ),
    "master": AgentSpec(
        play_to_win,
        "Plays as expert does, but solves a duel exactly once five tiles are left in play.",
        functools.partial(prepare_expert, solves_endgames=True),
        {"weights": weights_parameter(Rules)},
        unit=WINNING,
        tuned=True,
    ),
}
AGENTS = listing(SPECS)
"""Each built-in agent's name, and how it plays."""
