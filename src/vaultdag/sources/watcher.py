"""Waiting for a vault to change."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from threading import Event

from vaultdag.sources.discovery import is_within

Folders = Callable[[], Sequence[str]]
Changes = set[str] | None  # the locations that changed; None if anything may have

_TICK_MS = 50
_QUIET_SECONDS = 0.1
_QUIET_AFTER_A_DELETION = 0.6  # an editor that saves by renaming takes the note away for a moment
_LONGEST_WAIT = 3.0
_POLLING_SECONDS = 1.0
_CHATTER = ("/.git/objects/", "/workspace.json", "/workspace-mobile.json")


def changes(folders: Folders, stop: Event, is_due: Callable[[], bool] = bool) -> Iterator[Changes]:
    """Yields as soon as the watch is in place, then after each burst of changes, and at midnight.

    The watch begins anew when `folders` gives others, or one is replaced. Where the system's own
    watch fails, as on a name that is not UTF-8, it polls.
    """
    while not stop.is_set():
        with suppress(OSError, RuntimeError):
            yield from _bursts(folders, stop, is_due)
            continue
        if not stop.wait(_POLLING_SECONDS):
            yield None


def _bursts(folders: Folders, stop: Event, is_due: Callable[[], bool]) -> Iterator[Changes]:
    import watchfiles

    identities = _identities(watched := folders())
    ticks = watchfiles.watch(
        *(folder for folder in watched if folder in identities),
        watch_filter=lambda change, path: _matters(
            path, is_modified=change == watchfiles.Change.modified
        ),
        step=_TICK_MS,
        rust_timeout=1,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    )
    day, first, last = None, 0.0, 0.0
    touched: set[str] = set()
    for tick in ticks if identities else ():
        now = time.monotonic()
        if tick:
            first, last = first if touched else now, now
            touched.update(
                spelling for _, path in tick for spelling in _spellings(path, watched[0])
            )
        is_whole = all(
            os.path.lexists(path) or os.path.basename(path).startswith(".") for path in touched
        )
        quiet = _QUIET_SECONDS if is_whole else _QUIET_AFTER_A_DELETION
        is_ripe = now - last >= quiet or now - first > _LONGEST_WAIT if touched else is_due()
        if is_ripe or day != date.today():
            yield touched if day else None
            day, touched = date.today(), set()
        if _identities(folders()) != identities:
            return
    if not stop.is_set():
        raise FileNotFoundError


def _identities(folders: Sequence[str]) -> dict[str, int]:
    return {folder: os.stat(folder).st_ino for folder in folders if os.path.exists(folder)}


def _matters(path: str, *, is_modified: bool) -> bool:
    """A folder counts as modified whenever a file in it is, which says nothing new."""
    is_readable_folder = is_modified and os.path.isdir(path) and os.access(path, os.R_OK | os.X_OK)
    return not is_readable_folder and not any(
        part in path.replace(os.sep, "/") for part in _CHATTER
    )


def _spellings(path: str, root: str) -> set[str]:
    """A folder that a symlink also names is watched once, and reported under either name."""
    real = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    real_root = os.path.realpath(root)
    return {root + real[len(real_root) :] if is_within(real, real_root) else path}
