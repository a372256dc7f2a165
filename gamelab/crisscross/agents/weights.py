"""The weights that the expert plays by: its user's, those that ship, or some learned in a hurry."""

from __future__ import annotations

import functools

from gamelab.core.files.paths import shipped
from gamelab.core.solvers.weights import Weights

from ..rules.options import USUAL, Rules
from .training import load_agent, train, usual_games

SHIPPED = {
    USUAL: "advanced.weights",
    Rules(penalty=0, diagonal=0): "basic.weights",
    Rules(table={2: 2, 3: 4, 4: 8, 5: 16}): "richer.weights",
}
"""The rules that `data/crisscross` has weights for, and the names of their files."""
HURRY = 20
"""Under rules with no weights the expert practises this many times less than `train` does."""


def for_a_sheet(rules: Rules) -> Rules:
    """The rules without the one that makes no difference to a single sheet."""
    return rules.replace(distinct_starts=False)


def are_shipped(rules: Rules) -> bool:
    """Whether weights ship for these rules."""
    return for_a_sheet(rules) in SHIPPED


@functools.lru_cache(maxsize=24)
def usual_weights(rules: Rules, head_start: bool = False) -> Weights:
    """The weights that ship, or else the same ones every time, learned in a hurry.

    That takes about a second, or a few with a head start.
    """
    if rules in SHIPPED:
        return load_agent(shipped("data", "crisscross", SHIPPED[rules])).parameters["weights"]
    games = max(1, usual_games(rules) // HURRY)
    trained = train(rules, games, seed=0, progress=head_start, head_start=head_start)
    return trained.parameters["weights"]


def best_weights(rules: Rules) -> Weights:
    """The weights of `adaptive`, and so of "best"."""
    return usual_weights(for_a_sheet(rules), head_start=True)


def weights_for(rules: Rules, given: Weights | None) -> tuple[Weights, str | None]:
    """The weights that the expert plays by, and what it has to say about them."""
    if given is None:
        weights = usual_weights(for_a_sheet(rules))
        hurried = (
            f"has no weights for these rules, and practised only {weights.games:,} games; "
            '"best" is stronger, and crisscross.train(rules, head_start=True) stronger still'
        )
        return weights, None if are_shipped(rules) else hurried
    if given.rules.size != rules.size:
        raise ValueError(
            f"weights trained for size={given.rules.size} cannot play on a grid of {rules.size}"
        )
    return given, given.caveat(rules.replace(distinct_starts=given.rules.distinct_starts))
