"""Running one job over many files, on every core when that pays."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stderr, suppress
from functools import partial
from typing import Any, NamedTuple, TypeVar

from vaultdag.errors import reason
from vaultdag.garbage_collector import collector_paused

Result = TypeVar("Result")
Arguments = tuple[Any, ...]
Progress = Callable[[int, int, str], None]  # how many are done, of how many, and of what

_THREADS = "/proc/self/task"
_BATCH = 100
_FILES_TO_PAY_FOR = {"fork": 300, "spawn": 1500}  # each process
_MOST_PROCESSES = 8


class Workers(NamedTuple):
    """`may_spawn` promises that importing the program's main module does not run it again."""

    may_spawn: bool = False
    progress: Progress | None = None

    def report(self, done: int, total: int, task: str = "Reading notes") -> None:
        if self.progress:
            self.progress(done, total, task)

    def map(self, job: Callable[..., Result], rows: Sequence[Arguments]) -> Iterator[Result | str]:
        """For each row, the job's result, or why its file could not be read. It works ahead meanwhile."""
        batches = [rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)]
        method = "fork" if len(batches) > 1 and _can_fork() else "spawn"
        count = min(_cores(), len(rows) // _FILES_TO_PAY_FOR[method], _MOST_PROCESSES)
        is_parallel = count > 1 and (method == "fork" or self.may_spawn)
        pooled = _pooled(partial(_run, job), batches, method, count) if is_parallel else iter(())
        for number, batch in enumerate(batches):
            outcomes = next(pooled, None) or _run(job, batch)
            self.report(number * _BATCH + len(batch), len(rows))
            yield from outcomes
        next(pooled, None)  # which lets the pool shut down


def _run(job: Callable[..., Result], rows: Sequence[Arguments]) -> list[Result | str]:
    outcomes: list[Result | str] = []
    with collector_paused():
        for row in rows:
            try:
                outcomes.append(job(*row))
            except OSError as error:
                outcomes.append(reason(error))
    return outcomes


def _pooled(
    run: Callable[..., Result], batches: list[Any], method: str, count: int
) -> Iterator[Result]:
    """It ends early if processes cannot be had or one dies, and the caller does the rest itself."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    with suppress(OSError, AssertionError, NotImplementedError, BrokenExecutor):
        with redirect_stderr(sys.__stderr__):  # spawning needs the real one, which Textual replaces
            pool = ProcessPoolExecutor(count, get_context(method), _serve_only_the_parent)
            results = pool.map(run, batches)
        try:
            yield from results
        finally:
            pool.shutdown(cancel_futures=True)


def _serve_only_the_parent() -> None:
    """Ctrl-C is the parent's to handle, and a worker must not outlive it with its lock."""
    import multiprocessing
    import signal
    import threading

    def leave() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave, daemon=True).start()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _can_fork() -> bool:
    """Only on Linux, and with no other thread: a library's own threads count too."""
    return sys.platform == "linux" and os.path.isdir(_THREADS) and len(os.listdir(_THREADS)) == 1
