"""The built-in agents of Mensch ärgere Dich nicht."""

from __future__ import annotations

import functools
from typing import Any

from gamelab.core import checks
from gamelab.core.model.agents import RANDOM, listing
from gamelab.core.model.engine import AgentSpec, Parameter
from gamelab.core.solvers.weights import weights_parameter
from gamelab.core.wording import ChanceUnit

from ..rules import Rules
from . import network, strategies

PREFERENCES = {
    "ad": "Prefers a safe hit, a hit, an escape, a safe square",
    "da": "Prefers a safe hit, an escape, a safe square, a hit",
}


def _from_the_article(name: str) -> AgentSpec:
    style, tactic = name.split("-")
    settings: dict[str, Any] = {"styles": strategies.ARTICLE_STYLES[style], "tactic": tactic}
    return AgentSpec(
        strategies.choose_by_style,
        f"{PREFERENCES[style]}; among equals it will {strategies.TACTICS[tactic]}.",
        functools.partial(strategies.prepare, **settings),
        unit="preference",
        plain=functools.partial(strategies.choose_on_any_board, **settings),
    )


def _by_network(name: str, summary: str, **parameters: Parameter) -> AgentSpec:
    nodes = Parameter(1, functools.partial(checks.whole, low=1, high=network.MAX_NODES))
    return AgentSpec(
        network.choose_by_chances,
        summary,
        functools.partial(network.prepare, name),
        {"nodes": nodes} | parameters,
        unit=ChanceUnit("chance to win"),
        plain=functools.partial(network.choose_on_any_board, name),
        tuned=True,
    )


SPECS = {
    "random": RANDOM,
    **{name: _from_the_article(name) for name in strategies.BATTLE},
    "expert": _by_network(
        "expert",
        "Plays for the best chance to win, as judged by a network that learned from self-play.",
        weights=weights_parameter(Rules),
    ),
    "master": _by_network(
        "master", "Plays as the expert does, by a network that also weighs its rivals' standing."
    ),
    "strategy": AgentSpec(
        strategies.choose_by_style,
        "Follows some styles and a tactic.",
        strategies.prepare,
        {
            "styles": Parameter((), strategies.checked_styles),
            "tactic": Parameter(
                "eager", functools.partial(checks.choice, allowed=strategies.TACTICS)
            ),
        },
        unit="preference",
        listed=False,
        plain=strategies.choose_on_any_board,
    ),
}
AGENTS = listing(SPECS)
"""Each built-in agent's name, and how it plays."""
