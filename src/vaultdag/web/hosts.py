"""Being polite to a host, and not waiting for ever on one that hangs."""

import asyncio
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

REQUESTS_PER_HOST = 2
TIMEOUT_SECONDS = 10.0
# After a timeout a host gets this share of the time, until it answers. After this many timeouts
# in a row, it is left alone. So a host that hangs costs little more than one timeout.
_SHORT_TIMEOUT_SHARE = 0.15
_MOST_TIMEOUTS = 8
LONGEST_PAUSE_SECONDS = 30.0  # A host that asks for a longer one is left for a later run.


class Host:
    """How one host has behaved in this run."""

    def __init__(self, *, is_paused: bool) -> None:
        self.slots = asyncio.Semaphore(REQUESTS_PER_HOST)
        self.is_paused_for_long = is_paused
        self._timeouts_in_a_row = 0
        self._paused_until = 0.0
        self._seconds_paused = 0.0

    @property
    def timeout(self) -> float:
        """How many seconds the next request may take."""
        return TIMEOUT_SECONDS * (_SHORT_TIMEOUT_SHARE if self._timeouts_in_a_row else 1)

    @property
    def is_hanging(self) -> bool:
        """Whether so many requests have timed out that no more are worth making."""
        return self._timeouts_in_a_row >= _MOST_TIMEOUTS

    def record_answer(self) -> None:
        """Note that the host has answered, whatever it said."""
        self._timeouts_in_a_row = 0

    def record_timeout(self) -> None:
        """Note that a request has timed out."""
        self._timeouts_in_a_row += 1

    def pause(self, seconds: float) -> None:
        """Make no request for some time, or for the rest of the run if the pauses add up."""
        now = time.monotonic()
        self._seconds_paused += max(0.0, now + seconds - max(now, self._paused_until))
        self._paused_until = max(self._paused_until, now + seconds)
        if self._seconds_paused > LONGEST_PAUSE_SECONDS:
            self.is_paused_for_long = True

    async def wait_out_pause(self) -> None:
        """Return once any short pause is over."""
        while not self.is_paused_for_long and self._paused_until > time.monotonic():
            await asyncio.sleep(self._paused_until - time.monotonic())


def parse_retry_after(header: str) -> float | None:
    """Return the seconds that a `Retry-After` header asks for, or None if it makes no sense."""
    if header.isascii() and header.isdigit():
        return float(header)
    try:
        return max(0.0, (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError, OverflowError):
        return None
