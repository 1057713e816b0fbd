"""The one place where the garbage collector is held back."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_USUALLY_DUE, _NEVER = 100, 1 << 30  # collections of young objects since the last of old ones


@contextmanager
def collector_paused(*, keep: bool = False) -> Iterator[None]:
    """Reading a vault makes millions of objects and no garbage, so collecting would double its time.

    With `keep` they are to live long, and later collections pass them by.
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


def postpone_old_collections() -> None:
    """Each stops the screen for up to 50 ms, so the TUI makes them at rest, with `collect_if_due`."""
    gc.set_threshold(gc.get_threshold()[0], _NEVER, _NEVER)


def collect_if_due() -> None:
    if gc.get_count()[1] > _USUALLY_DUE:
        gc.collect()
