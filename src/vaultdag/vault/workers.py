"""Running one function over many files, on every core when that pays."""

import gc
import marshal
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from vaultdag.errors import reason

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Row = tuple[Any, ...]
Outcome = Row | str  # a result, or why the file could not be read
Job = Callable[[Sequence[Row]], list[Outcome]]  # works on a batch of argument rows
Progress = Callable[[int, int], None]

_BATCH = 50
_FILES_TO_PAY_FOR = {"fork": 300, "spawn": 2000}  # one more process
_MOST_PROCESSES = 8


class Workers(NamedTuple):
    """`may_spawn` promises that importing the program's main module does not run it again."""

    may_spawn: bool = False
    progress: Progress | None = None

    def map(self, job: Job, rows: Sequence[Row]) -> list[Outcome]:
        """This process takes a share too. A pool, with its threads and queues, was a fifth slower."""
        method = "fork" if _can_fork() else "spawn"
        shares = max(1, min(_cores(), len(rows) // _FILES_TO_PAY_FOR[method], _MOST_PROCESSES))
        shares = shares if method == "fork" or self.may_spawn else 1
        outcomes: list[Outcome] = [""] * len(rows)
        with _helpers(method, job, [rows[index::shares] for index in range(1, shares)]) as answers:
            outcomes[::shares] = _in_batches(job, rows[::shares], self.progress)
            for index in range(1, shares):
                try:
                    outcomes[index::shares] = marshal.loads(answers[index - 1].recv_bytes())
                except (IndexError, EOFError, OSError):  # it could not start, or it died
                    outcomes[index::shares] = _in_batches(job, rows[index::shares], self.progress)
        return outcomes


def _in_batches(job: Job, rows: Sequence[Row], progress: Progress | None = None) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for start in range(0, len(rows), _BATCH):
        outcomes += job(rows[start : start + _BATCH])
        if progress and (start % (4 * _BATCH) == 0 or len(outcomes) == len(rows)):
            progress(len(outcomes), len(rows))
    return outcomes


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
def _helpers(method: str, job: Job, shares: list[Sequence[Row]]) -> Iterator[list["Connection"]]:
    """A process for each share, as far as the system allows, and the pipes on which they answer."""
    answers: list[Connection] = []
    processes = []
    try:
        # Spawning needs a real stderr, which Textual replaces. A daemon may have no children at all.
        with suppress(OSError, AssertionError), redirect_stderr(sys.__stderr__ if shares else sys.stderr):
            for rows in shares:
                import multiprocessing

                context: Any = multiprocessing.get_context(method)
                answer, theirs = context.Pipe(duplex=False)
                inherited = [*answers, answer] if method == "fork" else []
                process = context.Process(target=_help, args=(job, rows, theirs, inherited), daemon=True)
                with theirs:
                    process.start()
                answers.append(answer)
                processes.append(process)
        yield answers
    finally:
        for answer, process in zip(answers, processes, strict=True):
            answer.close()
            process.kill()
            process.join()


def _help(job: Job, rows: Sequence[Row], answer: "Connection", inherited: list["Connection"]) -> None:
    import signal

    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    for other in inherited:  # or a helper whose parent was killed would wait for ever to be heard
        other.close()
    with suppress(Exception):  # the parent then does this share itself, and meets the error there
        answer.send_bytes(marshal.dumps(_in_batches(job, rows)))
