"""Running one job over many files, on every core when that pays."""

import gc
import marshal
import os
import sys
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from contextlib import contextmanager, redirect_stderr, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from vaultdag.errors import reason

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Row = tuple[Any, ...]
Outcome = Row | str  # a result, or why the file could not be read
Job = Callable[[Sequence[Row]], list[Outcome]]  # works on a batch of argument rows
Progress = Callable[[int, int, str], None]  # how many are done, of how many, and of what
Claims = MutableSequence[int]  # for each batch, whether some process has taken it

_THREADS = "/proc/self/task"
_BATCH = 50
_FILES_TO_PAY_FOR = {"fork": 300, "spawn": 2000}  # one more process
_MOST_PROCESSES = 8
_MOST_PROGRESS_REPORTS = 100


class Workers(NamedTuple):
    """`may_spawn` promises that importing the program's main module does not run it again."""

    may_spawn: bool = False
    progress: Progress | None = None

    def report(self, done: int, total: int, task: str = "Reading notes") -> None:
        if self.progress:
            self.progress(done, total, task)

    def map(self, job: Job, rows: Sequence[Row]) -> list[Outcome]:
        """This process works beside its helpers. A pool, with its threads and queues, is a fifth slower."""
        batches = [rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH)]
        method = "fork" if _can_fork() else "spawn"
        count = min(_cores(), len(rows) // _FILES_TO_PAY_FOR[method], _MOST_PROCESSES) - 1
        done: dict[int, list[Outcome]] = {}
        with _helpers(method, count if method == "fork" or self.may_spawn else 0, job, batches) as (
            claims,
            answers,
        ):
            for index in _unclaimed(claims):
                done[index] = job(batches[index])
                if self.progress and len(done) % (1 + len(batches) // _MOST_PROGRESS_REPORTS) == 0:
                    self.report(index * _BATCH, len(rows))
                _collect(answers, done, wait=False)
            _collect(answers, done, wait=True)
        outcomes = [found for index, batch in enumerate(batches) for found in done.get(index) or job(batch)]
        self.report(len(rows), len(rows))
        return outcomes


def _collect(answers: list["Connection"], done: dict[int, list[Outcome]], *, wait: bool) -> None:
    """Take in helpers' batches. What one that died had claimed stays undone, for the caller to do."""
    for answer in answers:
        with suppress(EOFError, OSError):
            while wait or answer.poll():
                index, outcomes = marshal.loads(answer.recv_bytes())
                done[index] = outcomes


def one_by_one(function: Callable[..., Row]) -> Job:
    return partial(_run_each, function)


def _run_each(function: Callable[..., Row], rows: Sequence[Row]) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for row in rows:
        try:
            outcomes.append(function(*row))
        except OSError as error:
            outcomes.append(reason(error))
    return outcomes


def _unclaimed(claims: Claims) -> Iterator[int]:
    """A faster core takes more batches. There is no lock, since doing one twice does no harm."""
    for index in range(len(claims)):
        if not claims[index]:
            claims[index] = 1
            yield index


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _can_fork() -> bool:
    """Only on Linux, and with no other thread: a library's own threads count too."""
    return sys.platform == "linux" and os.path.isdir(_THREADS) and len(os.listdir(_THREADS)) == 1


@contextmanager
def _helpers(
    method: str, count: int, job: Job, batches: list[Sequence[Row]]
) -> Iterator[tuple[Claims, list["Connection"]]]:
    """As many of `count` processes as the system allows, and the pipes on which they answer."""
    claims: Claims = bytearray(len(batches))
    answers: list[Connection] = []
    processes = []
    try:
        if count > 0:
            import multiprocessing

            context: Any = multiprocessing.get_context(method)
            # Spawning needs a real stderr, which Textual replaces. A daemon may have no children at all.
            with suppress(OSError, AssertionError), redirect_stderr(sys.__stderr__):
                claims = context.RawArray("b", len(batches))
                for _ in range(count):
                    answer, theirs = context.Pipe(duplex=False)
                    inherited = [*answers, answer] if method == "fork" else []
                    process = context.Process(
                        target=_help, args=(job, batches, claims, theirs, inherited), daemon=True
                    )
                    with theirs:
                        process.start()
                    answers.append(answer)
                    processes.append(process)
        yield claims, answers
    finally:
        for answer, process in zip(answers, processes, strict=True):
            answer.close()
            process.kill()


def _help(
    job: Job,
    batches: list[Sequence[Row]],
    claims: Claims,
    answer: "Connection",
    inherited: list["Connection"],
) -> None:
    import signal

    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    for other in inherited:  # or a helper whose parent was killed would wait for ever to be heard
        other.close()
    with suppress(Exception):  # the parent then does these batches itself, and meets the error there
        for index in _unclaimed(claims):
            answer.send_bytes(marshal.dumps((index, job(batches[index]))))
    answer.close()
