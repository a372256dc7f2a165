"""`python -m gamelab.crisscross.remake [FILE…]` remakes the weights in `data/crisscross`."""

from __future__ import annotations

import functools

from gamelab.core.files.shipped import remake

from .agents.training import SHIPPED, train
from .rules import USUAL

MAKERS = {
    file: functools.partial(train, rules, games=4_000_000 if rules == USUAL else 1_500_000, seed=1)
    for rules, file in SHIPPED.items()
}

if __name__ == "__main__":
    remake("crisscross", MAKERS)
