"""Running one function over many files, on every core when that pays."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from vaultdag.errors import reason

if TYPE_CHECKING:
    from concurrent.futures import Executor

Row = tuple[Any, ...]
Outcome = Row | str  # a result, or why the file could not be read
Job = Callable[[Sequence[Row]], list[Outcome]]  # works on a batch of argument rows
Progress = Callable[[int, int], None]

_BATCH = 200
_FILES_TO_PAY_FOR = {"fork": 500, "spawn": 2000}  # one more process
_MOST_PROCESSES = 8


class Workers(NamedTuple):
    """`may_spawn` promises that importing the program's main module does not run it again."""

    may_spawn: bool = False
    progress: Progress | None = None

    def map(self, function: Job, jobs: Sequence[Row]) -> list[Outcome]:
        batches = [jobs[start : start + _BATCH] for start in range(0, len(jobs), _BATCH)]
        outcomes: list[Outcome] = []
        for batch in self._results(function, batches, len(jobs)):
            outcomes += batch
            if self.progress:
                self.progress(len(outcomes), len(jobs))
        return outcomes

    def _results(self, function: Job, batches: list[Sequence[Row]], count: int) -> Iterator[list[Outcome]]:
        done = 0
        method = "fork" if _can_fork() else "spawn"
        processes = min(_cores(), count // _FILES_TO_PAY_FOR[method], _MOST_PROCESSES)
        if processes > 1 and (method == "fork" or self.may_spawn):
            # Some sandboxes forbid processes or semaphores; what is left is then done here.
            with suppress(OSError, ImportError, RuntimeError, ValueError), _pool(method, processes) as pool:
                for batch in pool.map(function, batches):
                    done += 1
                    yield batch
        for remaining in batches[done:]:
            yield function(remaining)


def one_by_one(function: Callable[..., Row]) -> Job:
    return partial(_run_each, function)


def _run_each(function: Callable[..., Row], jobs: Sequence[Row]) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for job in jobs:
        try:
            outcomes.append(function(*job))
        except OSError as error:
            outcomes.append(reason(error))
    return outcomes


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _can_fork() -> bool:
    threading = sys.modules.get("threading")
    return sys.platform == "linux" and (threading is None or threading.active_count() == 1)


@contextmanager
def _pool(method: str, processes: int) -> Iterator["Executor"]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    with redirect_stderr(sys.__stderr__):  # spawning needs a real stderr, and Textual replaces it
        pool = ProcessPoolExecutor(processes, multiprocessing.get_context(method), _start_worker)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    import gc
    import multiprocessing
    import signal
    import threading

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
