"""When `watch` may add a line: not for each keystroke that is saved."""

import time

_FIRST_WAIT, _LONGEST_WAIT = 5.0, 600.0  # seconds


class Patience:
    """A line waits until its inputs have been quiet. Each further line for one note waits twice as long."""

    def __init__(self) -> None:
        self._due: dict[
            str, tuple[str, float]
        ] = {}  # by note: the token of its next line, and when
        self._asked: set[str] = set()
        self._waits: dict[str, float] = {}

    def is_quiet(self, path: str, token: str) -> bool:
        self._asked.add(path)
        if self._due.get(path, ("", 0))[0] != token:
            self._due[path] = token, time.monotonic() + self._waits.get(path, _FIRST_WAIT)
        return self.has_waited(path)

    def has_waited(self, path: str) -> bool:
        return path in self._due and time.monotonic() >= self._due[path][1]

    def is_due(self) -> bool:
        return any(map(self.has_waited, self._due))

    def forget(self) -> None:
        self._due, self._asked = {}, set()

    def end_round(self, added: set[str], queued: set[str]) -> None:
        """`added` got a line, and `queued` are still not fresh."""
        self._waits |= {
            path: min(2 * self._waits.get(path, _FIRST_WAIT), _LONGEST_WAIT) for path in added
        }
        self._waits = {path: wait for path, wait in self._waits.items() if path in queued}
        self._due, self._asked = {path: self._due[path] for path in self._asked - added}, set()
