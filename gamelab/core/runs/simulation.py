"""Playing many games."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import os
import pickle
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import cloudpickle

from .. import checks
from ..errors import AgentError
from ..model.agents import AgentLike, warn_if_mistuned
from ..model.rules import BaseRules
from ..native.kernels import Array
from ..progress import progress as progress_bar
from .checkpoint import Checkpoint, checkpoint_at
from .intervals import NO_LUCK
from .parallel import checked_jobs, in_chunks
from .run import RowCollector, Run, runner_for
from .runner import Chunk, judge_of
from .spec import RunSpec, make_spec

MAX_GAMES = 20_000_000
MAX_RECORDED = 10_000

_stopped: list[Run] = []


def simulate(
    rules: BaseRules,
    agents: Sequence[AgentLike] | Mapping[str, AgentLike],
    games: int = 1000,
    seed: int | None = None,
    jobs: int = -1,
    *,
    shuffle_seats: bool | None = None,
    start: Any = None,
    record: int = 0,
    move_limit: int | None = None,
    on_error: str = "raise",
    checkpoint: str | os.PathLike[str] | None = None,
    progress: bool = True,
    luck: bool = False,
) -> Run:
    """Play games among `agents`: a list with one per player, or a dict of them by name.

    Seats are shuffled for each game, unless `shuffle_seats=False` or the games go on from the
    `Game` in `start`. The first `record` games keep their moves. A game is given up after
    `move_limit` rolls and moves. An agent's error stops the run, or with `on_error="skip"` leaves
    that game unfinished. A `checkpoint` file is written as the run goes, and resumed if it exists.
    With `luck=True` the rows gain `luck`, and the summary `adjusted`: the result without it.

    >>> from gamelab import mensch
    >>> run = simulate(mensch.Rules(), ["ad-eager", "random"], games=100, seed=1)
    >>> run.summary()["agent"].tolist()
    ['ad-eager', 'random']
    """
    spec = make_spec(rules, agents, seed, shuffle_seats, move_limit, start)
    if checks.flag("luck", luck):
        judge = judge_of(spec)
        spec = dataclasses.replace(spec, luck=True, judge_weights=judge and judge.weights)
    run = play_spec(spec, games, jobs, progress, record, on_error, checkpoint, seed is not None)
    if luck and not run.games["luck"].any():
        warnings.warn(NO_LUCK, stacklevel=2)
    return run


def recover() -> Run:
    """The games that were finished when the latest run was stopped, by you or by an error."""
    if not _stopped:
        raise ValueError("no run has been interrupted")
    return _stopped[0]


def play_spec(
    spec: RunSpec,
    games: int,
    jobs: int,
    progress: bool,
    record: int = 0,
    on_error: str = "raise",
    checkpoint: Any = None,
    seed_given: bool = True,
) -> Run:
    """`simulate`, once it is settled who plays what."""
    games = checks.whole("games", games, 1, MAX_GAMES)
    record = checks.whole("record", record, 0, MAX_RECORDED)
    go_on = checks.choice("on_error", on_error, ("raise", "skip")) == "skip"
    jobs, progress = checked_jobs(jobs), checks.flag("progress", progress)
    for agent, caveat in spec.caveats().items():
        warn_if_mistuned(agent, caveat)
    if checkpoint is None:
        return _gather(spec, games, jobs, progress, record, go_on, None)
    with checkpoint_at(checkpoint, spec, record, seed_given) as file:
        return _gather(file.spec, games, jobs, progress, record, go_on, file)


def _gather(
    spec: RunSpec,
    games: int,
    jobs: int,
    progress: bool,
    record: int,
    go_on: bool,
    file: Checkpoint | None,
) -> Run:
    collector = RowCollector(spec, games)
    if file and file.earlier is not None:
        collector.add_run(file.earlier)
        file.earlier = None
    pickled = _PickledSpec(spec)
    work = functools.partial(_play, pickled, record, go_on)
    chunks = in_chunks(
        work,
        collector.done,
        games,
        pickled.workers(jobs),
        threads=spec.compiled,
        parcels=pickled.solutions,
    )
    with _recoverable(collector, file), contextlib.closing(chunks):
        with progress_bar(games, "games", progress) as advance:
            advance(collector.done)
            for chunk in chunks:
                failure = None if go_on or not chunk.failures else chunk.failures.pop()
                collector.add(chunk)
                if failure:
                    raise failure.error(spec.seed)
                advance(len(chunk))
                if file:
                    file.save(collector)
        if file:
            file.save(collector, last=True)
    return collector.run()


@contextlib.contextmanager
def _recoverable(collector: RowCollector, file: Checkpoint | None) -> Iterator[None]:
    """Whatever stops a run, keep its games: first for `recover`, then in its checkpoint."""
    try:
        yield
    except BaseException as error:
        _stopped.clear()
        _stopped.append(collector.run())
        if isinstance(error, AgentError):
            error.run = _stopped[0]
        error.add_note(f"gamelab.recover() returns the {collector.done:,} games finished so far.")
        if file:
            try:
                file.save(collector, last=True)
            except Exception as fault:
                error.add_note(f"{file.path.name} holds only {file.saved:,} of them: {fault}")
        raise


class _PickledSpec:
    """A spec that travels by cloudpickle, which not every joblib back end uses by itself."""

    def __init__(self, spec: RunSpec | bytes) -> None:
        self.spec: RunSpec = pickle.loads(spec) if isinstance(spec, bytes) else spec

    @functools.cached_property
    def pickled(self) -> bytes:
        return cloudpickle.dumps(self.spec)

    def __reduce__(self) -> tuple[Any, ...]:
        return _PickledSpec, (self.pickled,)

    def workers(self, jobs: int) -> int:
        """`jobs`; but agents that cannot travel stay here, unless more workers were asked for."""
        try:
            if jobs != 1 and not self.spec.compiled:
                self.__reduce__()
        except Exception as error:
            if jobs == -1:
                return 1
            raise TypeError(
                f"agents cannot be sent to other processes ({error}); use jobs=1"
            ) from None
        return jobs

    def solutions(self) -> list[Array]:
        """What spares a rulebook's workers from solving it again."""
        if (spec := self.spec).engine.kernels:
            return []
        from ..solvers.solve import pack_solutions

        return [pack_solutions(spec.seated, spec.rules, spec.players, spec.luck)]


def _play(
    pickled: _PickledSpec, record: int, go_on: bool, first: int, count: int, *solutions: Array
) -> Chunk:
    if solutions:
        from ..solvers.solve import unpack_solutions

        unpack_solutions(*solutions)
    return runner_for(pickled.spec).play(first, count, record, go_on, pickled.spec.luck)
