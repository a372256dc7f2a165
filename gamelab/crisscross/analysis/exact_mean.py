"""What does a random grid score on average, exactly?"""

from __future__ import annotations

from gamelab.core.model.rules import checked_rules

from ..rules.options import Rules
from ..rules.scoring import every_joining, line_points, runs_in, times_counted


def expected_score(rules: Rules | None = None) -> float:
    """The exact mean of `random_scores`.

    In a random line each cell matches the one before with chance 1/faces, whatever the others do.

    >>> round(expected_score(), 4), round(expected_score(Rules(faces=5)), 4)
    (-13.5185, -6.1056)
    """
    rules = checked_rules(rules, Rules)
    match = 1 / rules.faces
    per_line = 0.0
    for line in every_joining(rules.size):
        changes = len(set(line)) - 1
        chance = match ** (rules.size - 1 - changes) * (1 - match) ** changes
        per_line += chance * line_points(rules, runs_in(line))
    return per_line * sum(times_counted(rules))
