"""Waiting for a vault to change."""

import os
import time
from collections.abc import Iterable, Iterator
from datetime import date
from threading import Event

from vaultdag.errors import StateError
from vaultdag.notes.kinds import MANIFEST
from vaultdag.vault.discovery import is_within

_TICK_MS = 50
_QUIET_SECONDS = 0.1
_QUIET_AFTER_A_DELETION = 0.6  # an editor that saves by renaming takes the note away for a moment
_LONGEST_WAIT = 3.0
_HIDDEN_BUT_READ = (".vaultdag", ".neuro-pil", ".obsidian", MANIFEST)


def changes(folders: Iterable[str], stop: Event) -> Iterator[None]:
    """Yields as soon as the watch is in place, then after each burst of changes, and at midnight."""
    import watchfiles

    watched = [os.path.realpath(folder) for folder in folders if os.path.isdir(folder)]
    ticks = watchfiles.watch(
        *watched,
        watch_filter=lambda _, path: any(_matters(path, folder) for folder in watched),
        step=_TICK_MS,
        rust_timeout=1,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    )
    day, first, last = None, 0.0, 0.0
    touched: set[str] = set()
    try:
        for tick in ticks:
            now = time.monotonic()
            if tick:
                first, last = first if touched else now, now
                touched.update(path for _, path in tick if _is_visible(path))
                touched.add(watched[0])
            quiet = _QUIET_SECONDS if all(map(os.path.lexists, touched)) else _QUIET_AFTER_A_DELETION
            if day != date.today() or (touched and (now - last >= quiet or now - first > _LONGEST_WAIT)):
                day = date.today()
                touched.clear()
                yield
    except OSError as error:
        raise StateError(f"cannot watch {watched[0]}: {error}") from None


def _is_visible(path: str) -> bool:
    return not os.path.basename(path).startswith(".")


def _matters(path: str, folder: str) -> bool:
    if not is_within(path, folder):
        return False
    parts = path[len(folder) :].split(os.sep)
    if ".obsidian" in parts and parts[-1].startswith("workspace"):  # rewritten at every click
        return False
    return all(part in _HIDDEN_BUT_READ or not part.startswith(".") for part in parts)
