"""Points at which long work on a background thread can stand still, so that keys stay quick.

Python runs one thread at a time, and a key needs dozens of turns before it is drawn. So background
work calls a checkpoint between its steps, which sleeps for as long as a key is being answered.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Checkpoint = Callable[[], None]
Item = TypeVar("Item")

_ITEMS_BETWEEN_CHECKPOINTS = 500  # a few milliseconds of making or filtering rows


def with_checkpoints(items: Iterable[Item], checkpoint: Checkpoint | None) -> Iterator[Item]:
    """Yield the items, calling `checkpoint` before the first and again every few hundred."""
    for number, item in enumerate(items):
        if checkpoint and number % _ITEMS_BETWEEN_CHECKPOINTS == 0:
            checkpoint()
        yield item
