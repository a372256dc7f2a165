"""Spreading numbered pieces of work over cores or a cluster, in short chunks."""

from __future__ import annotations

import contextlib
import itertools
import os
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

import joblib

from .. import checks

T = TypeVar("T")

MAX_JOBS = 1024
CHUNK_SECONDS = 0.1
"""Chunks are short because threads cannot be interrupted, and finished work should not be lost."""
MAX_CHUNK = 20_000
PROCESS_START_SECONDS = 4.0
"""Less work than this is done sooner than new processes can start and load the game."""
OWN_PROCESSES = tuple(joblib.parallel.BACKENDS.get(name) for name in ("loky", "multiprocessing"))


def checked_jobs(jobs: object) -> int:
    """A number of workers; −1 stands for all cores, −2 for all but one."""
    count = checks.whole("jobs", jobs, -MAX_JOBS, MAX_JOBS)
    if count == 0:
        raise ValueError("jobs must be a number of workers, or -1 for all cores, not 0")
    return count


def _backend_chosen() -> bool:
    """Whether the caller is inside `joblib.parallel_config(backend=...)`."""
    backend, _ = joblib.parallel.get_active_backend(prefer="threads")
    return not getattr(backend, "uses_threads", False)


def in_chunks(
    work: Callable[..., T],
    first: int,
    end: int,
    jobs: int,
    *,
    threads: bool = True,
    parcels: Callable[[], Iterable[object]] = tuple,
) -> Generator[T, None, None]:
    """Yield `work(start, count)` for consecutive chunks from `first` up to `end`, in order.

    The first few run here, to compile what is needed and to learn how long a piece takes. The
    result for a piece must not depend on its chunk. `threads` suits work that releases the GIL.
    Workers in other processes get the `parcels()` as further arguments: joblib sends a large array
    among them only once.
    """
    size, pace = 1, 0.0
    chosen = _backend_chosen()
    alone = jobs == 1 or (not chosen and joblib.effective_n_jobs(jobs) == 1)
    here = end if alone else first + max(1, (end - first) // 8)
    for attempt in range(end - first):
        count, began = min(size, here - first), time.perf_counter()
        result = work(first, count)
        pace = max(time.perf_counter() - began, 1e-6) / count
        yield result
        first += count
        size = max(1, min(8 * count, int(CHUNK_SECONDS / pace), MAX_CHUNK))
        timed = attempt > 0 and (pace * count > CHUNK_SECONDS / 5 or count == MAX_CHUNK)
        if first == here or (timed and not alone):
            break
    if first == end:
        return
    worthwhile = pace * (end - first) > (0.02 if threads else PROCESS_START_SECONDS)
    if jobs == -1 and not chosen and not worthwhile:
        yield from in_chunks(work, first, end, 1)
        return
    workers = joblib.effective_n_jobs(jobs)
    size = min(int(CHUNK_SECONDS / pace), MAX_CHUNK, (end - first) // (4 * workers)) or 1
    prefer = "threads" if threads else "processes"
    backend, _ = joblib.parallel.get_active_backend(prefer=prefer)
    sent = () if getattr(backend, "uses_threads", False) else tuple(parcels())
    chunks = ((start, min(size, end - start), *sent) for start in range(first, end, size))
    yield from _by_workers(work, chunks, jobs, backend, prefer)


def _by_workers(
    work: Callable[..., T],
    chunks: Iterable[tuple[object, ...]],
    jobs: int,
    backend: Any,
    prefer: str,
) -> Generator[T, None, None]:
    options: dict[str, Any] = {"prefer": prefer, "batch_size": 1}
    if type(backend) in OWN_PROCESSES and "initializer" not in backend.backend_kwargs:
        options |= {"initializer": _end_with, "initargs": (os.getpid(),)}
    if not backend.supports_return_generator:  # so it is given a few chunks at a time
        portable = joblib.wrap_non_picklable_objects(work, keep_wrapper=False)
        tasks = (joblib.delayed(portable)(*chunk) for chunk in chunks)
        with joblib.Parallel(jobs, **options) as pool:
            while wave := list(itertools.islice(tasks, 4 * joblib.effective_n_jobs(jobs))):
                yield from pool(wave)
        return
    pool = joblib.Parallel(jobs, return_as="generator", **options)
    results: Any = pool(joblib.delayed(work)(*chunk) for chunk in chunks)
    try:
        for result in results:  # noqa: UP028, as `yield from` would close it before the filter
            yield result
    finally:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # joblib remarks on the chunks that were dropped
            results.close()


def _end_with(owner: int) -> None:
    """Have this worker end when the process that it works for does, even if that is killed."""
    import psutil

    def watch() -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            process = psutil.Process(owner)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
