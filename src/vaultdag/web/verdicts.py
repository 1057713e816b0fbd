"""What a check can find out about an address."""

from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    """Whether an address leads to a page."""

    ALIVE = "alive"
    DEAD = "dead"
    UNKNOWN = "unknown"  # A block, an error or a timeout, none of which shows that it is dead.
    SKIPPED = "skipped"  # It was not fetched, by a setting or for safety.


class Verdict(NamedTuple):
    """An address's status, and the words that say how it was reached."""

    status: Status
    reason: str = ""


ALIVE = Verdict(Status.ALIVE)
# It is dead only if the network proves to work, since with none every name seems not to exist.
NO_SUCH_NAME = Verdict(Status.DEAD, "its host's name does not exist")
