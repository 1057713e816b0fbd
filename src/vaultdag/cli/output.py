"""Results go to stdout, all else to stderr. Colour and progress are for terminals only."""

import errno
import json
import os
import re
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from vaultdag.errors import reason
from vaultdag.reports.paint import Paint, coloured, plain
from vaultdag.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE_SECONDS = 0.7
_UNSAFE = (
    "[\x7f-\x9f\u2028\u2029\ud800-\udfff]"  # what JSON lets be, and a terminal or a reader may not
)


class OutputError(Exception):
    """stdout cannot be written. Unlike an error in one vault, it ends a run over many."""


def show(lines: Iterable[str]) -> None:
    text = "\n".join([*lines, ""])
    try:
        if text:
            if sys.stdout is None:
                raise BrokenPipeError
            sys.stdout.write(text)
            sys.stdout.flush()
    except OSError as error:
        with suppress(OSError, AttributeError):  # or Python would try again as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError) or (
            sys.platform == "win32" and error.errno == errno.EINVAL
        ):
            raise BrokenPipeError from None
        raise OutputError(f"cannot write the output: {reason(error)}") from None


def show_json(payload: object) -> None:
    text = json.dumps(payload, ensure_ascii=False, separators=(",", ":"))
    show(
        [
            text
            if text.isprintable()
            else re.sub(_UNSAFE, lambda found: f"\\u{ord(found[0]):04x}", text)
        ]
    )


def answer(as_json: bool, payload: object, lines: Iterable[str]) -> None:
    if as_json:
        show_json(payload)
    else:
        show(lines)


def tell(message: str) -> None:
    with suppress(OSError):
        if sys.stderr:
            print(printable(message), file=sys.stderr, flush=True)


def complain(message: str) -> None:
    tell(f"vaultdag: {message}")


def is_terminal() -> bool:
    return bool(sys.stdout and sys.stdout.isatty())


def painter() -> Paint:
    if not is_terminal() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return plain
    if sys.platform == "win32":
        from rich.console import detect_legacy_windows

        if detect_legacy_windows():
            return plain
    return coloured


class ProgressBar:
    """Appears only once a run has proved to be long."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._bar: Progress | None = None

    def __call__(self, done: int, total: int, task: str) -> None:
        if (
            self._bar is None
            and done < total
            and time.monotonic() - self._started > _PATIENCE_SECONDS
        ):
            from rich.console import Console
            from rich.progress import Progress

            # Refreshing by hand needs no thread, and a thread would rule out forking the next workers.
            console = Console(stderr=True)
            self._bar = Progress(
                console=console, transient=True, auto_refresh=False, redirect_stdout=False
            )
            self._bar.add_task(task, total=total)
            self._bar.start()
        if self._bar is not None:
            self._bar.update(self._bar.task_ids[0], completed=done, refresh=True)
            if done == total:
                self._bar.stop()
                self._bar = None
