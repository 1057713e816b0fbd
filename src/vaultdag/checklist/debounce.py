"""Holding a checklist line back until the typing stops, so that each save does not add one."""

import time
from collections.abc import Callable
from typing import NamedTuple

_FIRST_WAIT_SECONDS = 5.0
_LONGEST_WAIT_SECONDS = 600.0


class _PendingLine(NamedTuple):
    """A line that is waiting to be added."""

    token: str  # it changes whenever one of the note's inputs does
    deadline: float  # the time at which the wait is over


class Debouncer:
    """Makes a note's line wait until its inputs have been quiet for a while.

    Each further line for one note waits twice as long, until that note is fresh again. The work
    goes in rounds: call `poll` for each note that needs a line, and then `end_round`.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._pending: dict[str, _PendingLine] = {}  # by the note's path
        self._waits: dict[str, float] = {}  # in seconds, for the notes that have had a line
        self._polled: set[str] = set()  # in this round

    def poll(self, path: str, token: str) -> bool:
        """Start a note's wait, or restart it if the token is new, and return whether it is over."""
        self._polled.add(path)
        pending = self._pending.get(path)
        if pending is None or pending.token != token:
            self._pending[path] = _PendingLine(token, self._clock() + self._wait_for(path))
        return self.has_waited(path)

    def has_waited(self, path: str) -> bool:
        """Return whether a note has a line pending whose wait is over."""
        return path in self._pending and self._clock() >= self._pending[path].deadline

    def is_due(self) -> bool:
        """Return whether any line's wait is over."""
        return any(self.has_waited(path) for path in self._pending)

    def cancel_waits(self) -> None:
        """Drop every pending line, so that none is due until it has been polled and has waited."""
        self._pending = {}
        self._polled = set()

    def end_round(self, added: set[str], queued: set[str]) -> None:
        """Double the wait of the notes that got a line, and drop the lines that are not needed.

        `added` are the notes that got a line in this round, and `queued` are all the notes that
        are still in the review queue.
        """
        for path in added:
            self._waits[path] = min(2 * self._wait_for(path), _LONGEST_WAIT_SECONDS)
        self._waits = {path: wait for path, wait in self._waits.items() if path in queued}
        self._pending = {path: self._pending[path] for path in self._polled - added}
        self._polled = set()

    def _wait_for(self, path: str) -> float:
        """Return how many seconds a note's next line must wait."""
        return self._waits.get(path, _FIRST_WAIT_SECONDS)
