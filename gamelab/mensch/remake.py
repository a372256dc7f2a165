"""`python -m gamelab.mensch.remake [FILE…]` remakes the networks in `data/mensch`."""

from __future__ import annotations

import functools
from collections.abc import Callable

import joblib
import numpy as np

from gamelab.core.files.shipped import remake
from gamelab.core.native.kernels import Array

from .agents.training import expert_for, master_for
from .rules import HOME_RULES


def networks(learn: Callable[[str], Array]) -> Array:
    """A row of weights for each home rule."""
    return np.array(joblib.Parallel(-1)(joblib.delayed(learn)(home) for home in HOME_RULES))


MAKERS: dict[str, Callable[[], object]] = {
    "expert.npy": functools.partial(networks, expert_for),
    "master.npy": functools.partial(networks, master_for),
}

if __name__ == "__main__":
    remake("mensch", MAKERS)
