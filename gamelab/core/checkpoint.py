"""Saving a long run as it goes, and taking it up again."""

from __future__ import annotations

import dataclasses
import time
from typing import Any

from .agents import Agent
from .files import free_path
from .fingerprint import fingerprint
from .plan import Plan
from .run import Ledger, open_run
from .run_files import describe_plan

SECONDS = 5.0
"""The least time between two saves. Large runs save less often, to spend a tenth at most on it."""

SETTINGS = ("game", "rules", "agents", "seed", "shuffle_seats", "move_limit", "start")


class Checkpoint:
    """A run's file. It is an ordinary saved run, with a fingerprint of each of a user's agents."""

    def __init__(self, path: Any, plan: Plan, record: int, seed_given: bool) -> None:
        self.path = free_path(path, overwrite=True)
        self.earlier: Any
        self.earlier, resume = open_run(self.path) if self.path.exists() else (None, None)
        if self.earlier is not None and not seed_given:
            plan = dataclasses.replace(plan, seed=self.earlier.seed)
        self.plan = plan
        described = describe_plan(plan)
        self.resume: dict[str, Any] = {name: described[name] for name in SETTINGS} | {
            "record": record,
            "code": [None if isinstance(a, Agent) else fingerprint(a) for a in plan.agents],
        }
        self.saved, self.due = -1, 0.0
        if self.earlier is not None:
            self._check(resume)
            self.saved = len(self.earlier)

    def _check(self, earlier: dict[str, Any] | None) -> None:
        advice = "choose another checkpoint, or delete this one to start again"
        if not isinstance(earlier, dict):
            raise ValueError(f"{self.path.name} is a saved run, not a checkpoint; {advice}")
        for name, now in self.resume.items():
            was = earlier.get(name)
            if was == now:
                continue
            if name == "code":
                pairs = zip(self.plan.labels, now, was or [], strict=False)
                changed = ", ".join(repr(label) for label, new, old in pairs if new != old)
                difference = f"other agents: the code of {changed}, or a value it uses, has changed"
            elif name == "rules":
                difference = f"other rules: {self.earlier.rules}"
            elif name == "agents":
                difference = f"other agents: {', '.join(self.earlier.agents)}"
            else:
                difference = "another start" if name == "start" else f"{name}={was!r}, not {now!r}"
            raise ValueError(f"{self.path.name} was begun with {difference}; {advice}")

    def save(self, ledger: Ledger, now: bool = False) -> None:
        """Write the games so far, if there are new ones and it is time."""
        began = time.monotonic()
        if ledger.done > self.saved and (now or began >= self.due):
            run = ledger.run()
            run._write(self.path, True, self.resume)
            ledger.recorded, self.saved = run._recorded, ledger.done
            self.due = time.monotonic() + max(SECONDS, 10 * (time.monotonic() - began))
