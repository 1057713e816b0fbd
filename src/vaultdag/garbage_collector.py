"""Control of Python's garbage collector, for front ends that own their process.

Reading a vault makes millions of objects and no garbage, so collecting meanwhile can double its
time. The library never changes the collector's settings, because it belongs to the host program.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# How many objects may be made, and not freed, before a collection is worth its pause.
_OBJECTS_BEFORE_IDLE_COLLECTION = 50_000
_OBJECTS_BEFORE_FORCED_COLLECTION = 2_000_000


@contextmanager
def collector_paused(*, keep: bool = False) -> Iterator[None]:
    """Turn the collector off for the length of a block.

    With `keep`, the objects that exist at its end are expected to live long, and later
    collections pass them by.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if keep:
            gc.freeze()
        if was_enabled:
            gc.enable()


def collect_only_when_asked() -> None:
    """Stop automatic collections, each of which could freeze the screen for 100 ms.

    The caller must then call `collect_if_due` from time to time.
    """
    gc.set_threshold(0)


def collect_if_due(*, is_at_rest: bool) -> None:
    """Collect garbage if enough may have built up. The limit is lower while the user is idle."""
    limit = _OBJECTS_BEFORE_IDLE_COLLECTION if is_at_rest else _OBJECTS_BEFORE_FORCED_COLLECTION
    new_objects, _, _ = gc.get_count()
    if new_objects > limit:
        gc.collect()
