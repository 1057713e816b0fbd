"""Running one job over many files, on every core when that pays."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, suppress
from enum import StrEnum
from functools import partial
from typing import NamedTuple, TypeVar

from vaultdag.errors import describe_os_error

Result = TypeVar("Result")
Arguments = tuple[object, ...]  # those of one call of a job
Progress = Callable[[int, int, str], None]  # takes how many are done, of how many, and the task


class StartMethod(StrEnum):
    """How `multiprocessing` starts a worker process."""

    FORK = "fork"
    SPAWN = "spawn"


# How many files a process must be given to repay the time that it takes to start.
FILES_PER_PROCESS = {StartMethod.FORK: 300, StartMethod.SPAWN: 1500}

_MOST_PROCESSES = 8
_BATCH_SIZE = 100  # files that are sent to a process at a time
_SAFE_PATH = "PYTHONSAFEPATH"
_THREADS_FOLDER = "/proc/self/task"  # on Linux, it has an entry for each thread of this process


class ReadFailure(NamedTuple):
    """What a job gives in place of a result when its file cannot be read."""

    reason: str  # in the system's words, such as "permission denied"


class Workers(NamedTuple):
    """Runs jobs over files, in other processes if there are many, and reports its progress."""

    # Whether processes may be spawned where they cannot be forked. It is a promise that importing
    # the program's main module does not run the program again.
    may_spawn: bool = False
    progress: Progress | None = None

    def report_progress(self, done: int, total: int, task: str = "Reading notes") -> None:
        """Tell the `progress` callback, if there is one, how far a task has got."""
        if self.progress:
            self.progress(done, total, task)

    def run(
        self, job: Callable[..., Result], rows: Sequence[Arguments]
    ) -> Iterator[Result | ReadFailure]:
        """Yield `job(*row)` for each row in order, or a ReadFailure where that raised OSError.

        Other processes work ahead while the caller handles each result.
        """
        batches = [rows[start : start + _BATCH_SIZE] for start in range(0, len(rows), _BATCH_SIZE)]
        done = 0
        for results in self._run_batches(job, batches, len(rows)):
            done += len(results)
            self.report_progress(done, len(rows))
            yield from results

    def _run_batches(
        self, job: Callable[..., Result], batches: list[Sequence[Arguments]], file_count: int
    ) -> Iterator[list[Result | ReadFailure]]:
        """Yield each batch's results: from a pool while that works, and then from this process."""
        method = StartMethod.FORK if len(batches) > 1 and _can_fork() else StartMethod.SPAWN
        processes = min(_count_cores(), file_count // FILES_PER_PROCESS[method], _MOST_PROCESSES)
        finished = 0
        if processes > 1 and (method is StartMethod.FORK or self.may_spawn):
            for results in _run_in_pool(job, batches, method, processes):
                finished += 1
                yield results
        for batch in batches[finished:]:
            yield _run_batch(job, batch)


def _run_batch(job: Callable[..., Result], rows: Sequence[Arguments]) -> list[Result | ReadFailure]:
    """Return the job's result for each row, or a ReadFailure where it raised OSError."""
    results: list[Result | ReadFailure] = []
    for row in rows:
        try:
            results.append(job(*row))
        except OSError as error:
            results.append(ReadFailure(describe_os_error(error)))
    return results


def _run_in_pool(
    job: Callable[..., Result],
    batches: list[Sequence[Arguments]],
    method: StartMethod,
    processes: int,
) -> Iterator[list[Result | ReadFailure]]:
    """Yield each batch's results, in order, from a pool of processes.

    Stop early, with no error, if the processes cannot be started or one of them dies.
    """
    # These are slow to import, and most runs need no pool.
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    with suppress(OSError, AssertionError, NotImplementedError, BrokenExecutor):
        # Spawning needs the real stderr, which Textual replaces.
        with redirect_stderr(sys.__stderr__), _keeping_current_folder_off_path():
            pool = ProcessPoolExecutor(processes, get_context(method.value), _set_up_worker)
            results = pool.map(partial(_run_batch, job), batches)
        try:
            yield from results
        finally:
            pool.shutdown(cancel_futures=True)


@contextmanager
def _keeping_current_folder_off_path() -> Iterator[None]:
    """Have any Python that starts in a block import nothing from the current folder.

    A spawned worker would otherwise run a file such as socket.py in the vault, as it starts.
    """
    if os.environ.get(_SAFE_PATH):
        yield
        return
    os.environ[_SAFE_PATH] = "1"
    try:
        yield
    finally:
        os.environ.pop(_SAFE_PATH, None)


def _set_up_worker() -> None:
    """Prepare a new worker process to ignore Ctrl-C, collect no garbage, and end with its parent.

    Ctrl-C is the parent's to handle. A worker that outlived its parent would keep the vault's lock.
    """
    # Only a worker needs these.
    import gc
    import multiprocessing
    import signal
    import threading

    def exit_with_parent() -> None:
        parent = multiprocessing.parent_process()
        if parent:
            parent.join()
        os._exit(1)

    gc.disable()  # parsing makes many objects and no cycles, so collecting would only cost time
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _count_cores() -> int:
    """Return the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _can_fork() -> bool:
    """Return whether forking is safe: on Linux, with no other thread, not even a library's own."""
    if sys.platform != "linux" or not os.path.isdir(_THREADS_FOLDER):
        return False
    return len(os.listdir(_THREADS_FOLDER)) == 1
