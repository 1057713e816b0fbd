"""The one place where the garbage collector is held back."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_USUALLY_DUE, _NEVER = 10, 1 << 30  # younger collections since the last full one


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


def postpone_full_collections() -> None:
    """Each stops the screen for 50 ms, so the TUI makes them at rest, with `collect_if_due`."""
    gc.set_threshold(*gc.get_threshold()[:2], _NEVER)


def collect_if_due() -> None:
    if gc.get_count()[2] > _USUALLY_DUE:
        gc.collect()
