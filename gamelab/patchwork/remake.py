"""`python -m gamelab.patchwork.remake` packs the stored experiment again."""

from __future__ import annotations

import functools

import pandas as pd

from gamelab.core.files.shipped import remake

from .analysis import SHIPPED_PROBLEMS, SHIPPED_SEED, experiment


def stored_experiment() -> pd.DataFrame:
    """The paper's combinations and the `expert` evaluation, with times in whole microseconds."""
    run = functools.partial(experiment, SHIPPED_PROBLEMS, SHIPPED_SEED, jobs=1)
    table = pd.concat([run(), run(["all"], ["expert"])], ignore_index=True)
    table["microseconds"] = (table.pop("seconds") * 1e6).round().astype(int)
    return table


if __name__ == "__main__":
    remake("patchwork", {"experiment.parquet": stored_experiment})
