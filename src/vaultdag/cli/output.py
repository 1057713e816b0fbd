"""Printing. Results go to stdout and all else to stderr; colour and progress need a terminal."""

import errno
import json
import os
import re
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from vaultdag.errors import describe_os_error
from vaultdag.reports.paint import Paint, paint_in_colour, paint_plain
from vaultdag.text import make_printable

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_BEFORE_PROGRESS = 0.7
# JSON leaves these characters as they are, but a terminal or another program may act on them.
_UNSAFE_IN_JSON = "[\x7f-\x9f\u2028\u2029\ud800-\udfff]"


class OutputError(Exception):
    """stdout cannot be written. Unlike an error in one vault, it ends a run over many."""


def print_lines(lines: Iterable[str]) -> None:
    """Write lines to stdout. Raise `BrokenPipeError` if its reader has gone, or `OutputError`."""
    text = "\n".join([*lines, ""])
    if not text:
        return
    if sys.stdout is None:
        raise BrokenPipeError
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        _discard_further_output()
        is_closed_on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
        if isinstance(error, BrokenPipeError) or is_closed_on_windows:
            raise BrokenPipeError from None
        raise OutputError(f"cannot write the output: {describe_os_error(error)}") from None


def _discard_further_output() -> None:
    """Point stdout at the null device, or Python would try the failed write again as it exits."""
    with suppress(OSError, AttributeError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_json(payload: object) -> None:
    """Write a payload to stdout as one line of JSON."""
    text = json.dumps(payload, ensure_ascii=False, separators=(",", ":"))
    if not text.isprintable():
        text = re.sub(_UNSAFE_IN_JSON, lambda match: f"\\u{ord(match[0]):04x}", text)
    print_lines([text])


def print_result(payload: object, lines: Iterable[str], *, as_json: bool) -> None:
    """Write a command's result to stdout: its payload for `--json`, or else its lines."""
    if as_json:
        print_json(payload)
    else:
        print_lines(lines)


def print_notice(message: str) -> None:
    """Write one line to stderr. A failure to do so is ignored."""
    with suppress(OSError):
        if sys.stderr:
            print(make_printable(message), file=sys.stderr, flush=True)


def print_problem(message: str) -> None:
    """Write an error or a warning to stderr, under the program's name."""
    print_notice(f"vaultdag: {message}")


def is_terminal() -> bool:
    """Return whether stdout is a terminal."""
    return bool(sys.stdout and sys.stdout.isatty())


def choose_paint() -> Paint:
    """Return the function that styles text: in colour where stdout can show it, else plain."""
    if not is_terminal() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return paint_plain
    if sys.platform == "win32":
        from rich.console import detect_legacy_windows  # Rich is slow to import

        if detect_legacy_windows():
            return paint_plain
    return paint_in_colour


class ProgressBar:
    """A progress bar on stderr, which appears only once a run has proved to be long."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._bar: Progress | None = None

    def update(self, done: int, total: int, task: str) -> None:
        """Show that `done` of a task's `total` steps are done. The bar goes when all are."""
        is_slow = time.monotonic() - self._started > _SECONDS_BEFORE_PROGRESS
        if self._bar is None and done < total and is_slow:
            self._bar = _start_bar(task, total)
        if self._bar is None:
            return
        self._bar.update(self._bar.task_ids[0], completed=done, refresh=True)
        if done == total:
            self._bar.stop()
            self._bar = None


def _start_bar(task: str, total: int) -> "Progress":
    """Draw an empty bar for one task."""
    from rich.console import Console  # Rich is slow to import
    from rich.progress import Progress

    # Refreshing by hand needs no thread, and a thread would rule out forking the next workers.
    bar = Progress(
        console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
    )
    bar.add_task(task, total=total)
    bar.start()
    return bar
