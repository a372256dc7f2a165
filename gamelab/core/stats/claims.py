"""The table in which a notebook passes judgement on its article."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from .. import checks
from ..storage.files import shipped

HOLDS, PARTLY, FAILS, UNDECIDED = "holds", "partly holds", "does not hold", "cannot be told"


class Finding(NamedTuple):
    """Our figure for a claim, exact or with its interval, and the verdict that follows from it."""

    ours: str
    verdict: str


def verdict(holds: bool, partly: bool = False, undecided: bool = False) -> str:
    """The verdict on a claim: that of the first of these tests that it passes.

    >>> verdict(False, partly=True), verdict(False)
    ('partly holds', 'does not hold')
    """
    tests = {"holds": holds, "partly": partly, "undecided": undecided}
    passed = [checks.flag(name, test) for name, test in tests.items()]
    return (HOLDS, PARTLY, UNDECIDED, FAILS)[[*passed, True].index(True)]


def claims_table(game: str, findings: Mapping[str, Finding]) -> pd.DataFrame:
    """The claims in `data/claims/<game>.csv`, each beside the finding with its key."""
    path = shipped("data", "claims", f"{game}.csv")
    claims = pd.read_csv(path, index_col="key", dtype=str, keep_default_na=False)
    if unmatched := set(claims.index) ^ findings.keys():
        raise ValueError(f"claims and findings differ in {', '.join(sorted(unmatched))}")
    return claims[["claim", "article"]].join(pd.DataFrame(findings.values(), list(findings)))
