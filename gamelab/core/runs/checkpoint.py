"""Saving a long run as it goes, and taking it up again."""

from __future__ import annotations

import contextlib
import dataclasses
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from .. import checks
from ..files.paths import FileInUseError, check_ending, free_path, locked, remove_drafts
from ..fingerprint import VERSION, Fingerprint
from ..model.agents import Agent, is_best
from ..model.rulebook import Rulebook
from ..model.saved_games import contents_of
from ..model.saved_rulebooks import alike, has_code
from ..progress import progress
from .run import RowCollector, Run, open_run, runner_for
from .runner import column_types
from .saved_runs import describe_spec, write_run
from .spec import RunSpec

SECONDS = 5.0
"""The least time between two saves. Large runs save less often, to spend a tenth at most on it."""

SETTINGS = ("game", "rules", "agents", "seed", "shuffle_seats", "move_limit", "start", "schedule")


@contextlib.contextmanager
def checkpoint_at(path: Any, spec: RunSpec, record: int, seed_given: bool) -> Iterator[Checkpoint]:
    """A run's checkpoint, which no other run can use meanwhile."""
    path = free_path(path, overwrite=True)
    if not path.exists():
        check_ending(path, "run")
    with locked(path, wait=0):
        remove_drafts(path)
        yield Checkpoint(path, spec, record, seed_given)


def _with_best_as_begun(spec: RunSpec, path: Path) -> RunSpec:
    """A rulebook's "best" goes on as the agent that it was, which may have been trained anew."""
    if any(map(is_best, spec.agents)) and isinstance(spec.rules, Rulebook):
        with contextlib.suppress(ValueError):  # whatever else differs is refused later
            begun = open_run(path, spec.rules)[0]._spec
            seats = zip(begun.labels, spec.labels, begun.agents, spec.agents, strict=True)
            agents = [
                (old or new) if is_best(new) and label == now else new
                for label, now, old, new in seats
            ]
            return dataclasses.replace(spec, agents=tuple(agents))
    return spec


class Checkpoint:
    """A run's file. It is an ordinary saved run, with fingerprints of a user's code.

    An agent may fill a cache or a counter as it plays, so it is known both as it was when the run
    began, as a new process has it, and as it was when the run stopped. A file whose
    fingerprints are of another version is resumed once all its games have been played again.
    """

    def __init__(self, path: Path, spec: RunSpec, record: int, seed_given: bool) -> None:
        self.path = path
        self.earlier: Run | None
        self.earlier, resume = open_run(path) if path.exists() else (None, None)
        if self.earlier is not None and not seed_given:
            spec = dataclasses.replace(spec, seed=self.earlier.seed)
        self.spec = spec = spec if self.earlier is None else _with_best_as_begun(spec, path)
        described = describe_spec(spec)
        self.settings = {name: described[name] for name in SETTINGS} | {"record": record}
        self.unseen: set[str] = set()
        self.known = [self._fingerprints()]
        self.saved = 0
        self.outdated = False  # whether the file must be written even with no new games
        self.due = 0.0
        if self.unseen:
            _warn(
                f"a checkpoint cannot tell whether a {', '.join(sorted(self.unseen))} that this "
                f"run uses has changed, so resuming {path.name} plays all its games again"
            )
        if self.earlier is not None:
            self._take_up(self.earlier, resume)

    def _take_up(self, earlier: Run, resume: Any) -> None:
        self._check_settings(earlier, resume)
        self.outdated = resume.get("fingerprint") != VERSION
        if not self.outdated:
            self._check_code(resume)
        self._check_rows(earlier, every_game=self.outdated or bool(self.unseen))
        self.saved = len(earlier)
        if self.outdated and (self.spec.luck or earlier._spec.keyed_turns):
            self.earlier = None  # the same games, but their luck or turns are measured anew

    def _fingerprints(self) -> list[str | None]:
        """One for each agent, and one for the rules. What is built in has None."""
        rules = self.spec.rules
        own = [None if isinstance(agent, Agent) else agent for agent in self.spec.agents]
        prints = [
            None if subject is None else Fingerprint(subject)
            for subject in [*own, rules if isinstance(rules, Rulebook) else None]
        ]
        self.unseen.update(*(found.unseen for found in prints if found))
        return [found.digest if found else None for found in prints]

    def _refuse(self, why: str) -> NoReturn:
        advice = "choose another checkpoint, or delete this one to start again"
        raise ValueError(f"{self.path.name} {why}; {advice}")

    def _check_settings(self, earlier: Run, resume: Any) -> None:
        if resume is None:
            self._refuse("is a saved run, not a checkpoint")
        with contents_of(self.path.name):
            begun = dict(checks.instance("resume", resume, dict))
        if has_code(earlier.rules):  # as this release says it, which may know more switches
            today = describe_spec(earlier._spec)
            begun |= {name: today[name] for name in ("rules", "start")}
        if (measured := "luck" in earlier.games) != self.spec.luck:
            self._refuse(f"was begun with luck={measured}")
        told = {
            "rules": f"other rules: {earlier.rules}",
            "agents": f"other agents: {', '.join(earlier.agents)}",
            "start": "another start",
            "schedule": "other tables",
        }
        for name, now in self.settings.items():
            if not alike(was := begun.get(name), now):
                self._refuse(f"was begun with {told.get(name, f'{name}={was!r}, not {now!r}')}")

    def _check_code(self, resume: Any) -> None:
        now = self.known[0]
        with contents_of(self.path.name):
            listed = checks.items("fingerprints", resume["fingerprints"], 1, 10**6)
            known = [checks.items("fingerprints", entry, len(now), len(now)) for entry in listed]
        if now not in known:
            names = [*map(repr, self.spec.labels), type(self.spec.rules).__name__]
            changed = [i for i, digest in enumerate(now) if digest != known[0][i]]
            what = "agents" if changed[0] < len(self.spec.agents) else "rules"
            self._refuse(
                f"was begun with other {what}: the code of {', '.join(names[i] for i in changed)}, "
                "or a value that it uses, has changed"
            )
        self.known = known

    def _check_rows(self, earlier: Run, every_game: bool) -> None:
        if not rows_in_order(earlier, self.spec):
            self._refuse("has been edited: its rows are no longer all there and in order")
        try:
            as_counted = dataclasses.replace(self.spec, keyed_turns=earlier._spec.keyed_turns)
            difference = changed_game(earlier, as_counted, every_game)
        except UnrepeatableError:
            why = "an agent plays the same game differently each time, as if it did not use its rng"
            if every_game:
                self._refuse(f"cannot be checked: {why}")
            _warn(f"{self.path.name} is resumed on its fingerprints alone: {why}")
            return
        if difference:
            self._refuse(f"holds other games than these agents and rules play now: {difference}")

    def save(self, collector: RowCollector, last: bool = False) -> None:
        """Write the games so far, if there are new ones and it is time."""
        began = time.monotonic()
        news = collector.done > self.saved
        if last and (now := self._fingerprints()) not in self.known:
            self.known.append(now)
            self.outdated = True
        if self.outdated:
            news = collector.done >= max(self.saved, 1)
        if news and (last or began >= self.due):
            try:
                resume = self.settings | {"fingerprint": VERSION, "fingerprints": self.known}
                write_run(collector.run(), self.path, overwrite=True, resume=resume)
                self.saved, self.outdated = collector.done, False
            except FileInUseError as error:
                _warn(f"{error}. The checkpoint still holds only {self.saved:,} games")
            self.due = time.monotonic() + max(SECONDS, 10 * (time.monotonic() - began))


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=2)


FEWEST, MOST = 4, 100
SAMPLE_SECONDS = 2.0
"""A sample has `MOST` games, or as many from `FEWEST` up as are played in this time."""
REPEATS = 8


class UnrepeatableError(Exception):
    """The same game comes out differently each time, so playing it again shows nothing."""


def rows_in_order(run: Run, spec: RunSpec) -> bool:
    """Whether the rows are those of games 0, 1, 2…, each with all its players in order."""
    if len(run.games) % spec.players or not set(column_types(spec.engine)) <= set(run.games):
        return False
    game, player = (run.games[n].to_numpy().reshape(-1, spec.players) for n in ("game", "player"))
    return bool((game == np.arange(len(run))[:, None]).all() and (np.diff(player) > 0).all())


def _sample(count: int) -> list[int]:
    """The first game, the last, and others from all over the run."""
    drawn = np.random.default_rng(count).choice(count, min(count, MOST), replace=False)
    return list(dict.fromkeys([0, count - 1, *drawn.tolist()]))[: min(count, MOST)]


def changed_game(run: Run, spec: RunSpec, every_game: bool) -> str | None:
    """Play a sample of the games again, and describe the first that differs from its rows."""
    numbers = range(len(run)) if every_game else _sample(len(run))
    stored = {name: run.games[name].to_numpy() for name in run.games if name != "agent"}
    spoiled = set(run.failures["game"])
    runner = runner_for(spec)
    deadline = None
    with progress(len(numbers), "games checked") as advance:
        for played, game in enumerate(numbers):
            if deadline and played >= FEWEST and not every_game and time.monotonic() > deadline:
                break
            if game in spoiled:
                continue
            rows = slice(game * spec.players, (game + 1) * spec.players)
            again = runner.play(game, 1, go_on=True)
            if difference := again.difference({name: stored[name][rows] for name in stored}):
                today = {name: column[0] for name, column in again.columns.items()}
                if any(runner.play(game, 1, go_on=True).difference(today) for _ in range(REPEATS)):
                    raise UnrepeatableError
                return f"in game {game}, {difference}"
            deadline = (
                deadline or time.monotonic() + SAMPLE_SECONDS
            )  # the first game may have compiled
            advance(1)
    return None
