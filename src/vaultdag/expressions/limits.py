"""The limits that stop an expression from running away.

Work is counted, not timed, so that an expression passes or fails alike on every machine. Only
that of a regular expression cannot be counted, and has to be timed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from time import thread_time

from vaultdag.expressions.errors import RunawayError
from vaultdag.expressions.values import Link, Value

MAX_LENGTH = 1_000_000  # of a string or a list
MAX_STEPS_AT_ONCE = 1_000_000
# Each file adds this many steps to what is left, so a long run may cost only this much a file.
STEPS_PER_FILE = 5_000
_CHARACTERS_PER_STEP = 100
_STEPS_PER_SECOND = 500_000


class Budget:
    """The steps of work that an expression may still take."""

    def __init__(self) -> None:
        self._steps_left = MAX_STEPS_AT_ONCE

    def start_file(self) -> None:
        """Allow for the work on one more file."""
        self._steps_left = min(MAX_STEPS_AT_ONCE, self._steps_left + STEPS_PER_FILE)

    def spend(self, steps: int) -> None:
        """Count some steps. Raise RunawayError if that is more than are left."""
        self._steps_left -= steps
        if self._steps_left < 0:
            raise RunawayError("it takes too many steps")

    @contextmanager
    def timing_regex(self) -> Iterator[None]:
        """Count the processor's time in a block, since a regex may be slow on every file."""
        started = thread_time()
        yield
        self._steps_left -= int((thread_time() - started) * _STEPS_PER_SECOND)
        if self._steps_left < 0:
            raise RunawayError("its regular expression takes too long")

    def spend_on(self, value: Value) -> None:
        """Count the steps of going through a value, with all that is nested in it."""
        if value is None or isinstance(value, (bool, float)):
            return
        pending: list[Value] = [value]
        while pending:
            part = pending.pop()
            if isinstance(part, str):
                check_length(len(part))
                self.spend(len(part) // _CHARACTERS_PER_STEP)
            elif isinstance(part, list):
                self.spend(len(part))
                pending.extend(part)
            elif isinstance(part, Link):
                pending.append(part.text)
            elif isinstance(part, dict):
                pending.append(list(part.values()))


def check_length(length: float) -> None:
    """Raise RunawayError if a string or a list of this length is too long to make."""
    if length > MAX_LENGTH:
        raise RunawayError(f"it makes a value of more than {MAX_LENGTH:,} characters or items")
