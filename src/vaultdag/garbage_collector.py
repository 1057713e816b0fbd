"""The one place where the garbage collector is held back."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_DUE, _OVERDUE = (
    50_000,
    2_000_000,
)  # objects that have been made, and not freed, since the last collection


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


def collect_only_when_asked() -> None:
    """A collection can stop the screen for 100 ms, so the TUI chooses its moments, with `collect_if_due`."""
    gc.set_threshold(0)


def collect_if_due(*, is_at_rest: bool) -> None:
    if gc.get_count()[0] > (_DUE if is_at_rest else _OVERDUE):
        gc.collect()
