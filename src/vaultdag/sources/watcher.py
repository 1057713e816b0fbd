"""Waiting for a vault to change."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from threading import Event
from typing import NamedTuple

from vaultdag.sources.discovery import is_within

FolderLister = Callable[[], Sequence[str]]  # returns the folders to watch, the vault's root first
ChangedLocations = set[str] | None  # None if anything may have changed

_TICK_MS = 50
_POLLING_SECONDS = 1.0  # between looks at the disk, where the system's own watch fails

# A burst of changes is over once nothing has happened for a moment. An editor that saves by
# renaming takes the note away briefly, so the wait is longer while a changed file is missing.
_QUIET_SECONDS = 0.1
_QUIET_SECONDS_AFTER_DELETION = 0.6
_LONGEST_BURST_SECONDS = 3.0

# When events come faster than they are read, the system drops some, and `watchfiles` does not say
# so. The signs of it are a flood of events, or events that came while this process was
# not running. In case there was neither, the whole vault is also looked at now and then.
_FLOOD_EVENTS = 1000
_LATE_TICK_SECONDS = 0.25
_FULL_LOOK_SECONDS = 300.0

_GIT_OBJECTS = "/.git/objects/"  # git writes there all the time, and that alone means nothing


class _Tick(NamedTuple):
    """What the system has reported since the last tick."""

    locations: list[str]
    may_have_lost_events: bool


class _Burst:
    """Changes that come close together, gathered so that they are reported as one."""

    def __init__(self) -> None:
        self.locations: set[str] = set()
        self._first_time = 0.0
        self._last_time = 0.0

    def add(self, location: str, now: float) -> None:
        """Record that a location changed at this time."""
        if not self.locations:
            self._first_time = now
        self._last_time = now
        self.locations.add(location)

    def is_over(self, now: float) -> bool:
        """Return whether the disk has been quiet for long enough, or busy for too long."""
        if now - self._first_time > _LONGEST_BURST_SECONDS:
            return True
        has_deletion = any(_is_deleted(location) for location in self.locations)
        quiet_seconds = _QUIET_SECONDS_AFTER_DELETION if has_deletion else _QUIET_SECONDS
        return now - self._last_time >= quiet_seconds


def watch_changes(
    list_folders: FolderLister, stop: Event, is_due: Callable[[], bool] | None = None
) -> Iterator[ChangedLocations]:
    """Yield the locations that have changed in some folders, until `stop` is set.

    It yields None as soon as the watch is in place. After that it yields at the end of each burst
    of changes, at midnight, and whenever nothing is changing and `is_due` returns True.

    The watch starts again when `list_folders` gives other folders, when one is replaced, and when
    events may have been lost, since a new folder would then be left unwatched. Where the system's
    own watch fails, as on a name that is not UTF-8, it yields None every second.
    """
    while not stop.is_set():
        try:
            yield from _watch_while_folders_last(list_folders, stop, is_due)
        except (OSError, RuntimeError):
            if not stop.wait(_POLLING_SECONDS):
                yield None


def _watch_while_folders_last(
    list_folders: FolderLister, stop: Event, is_due: Callable[[], bool] | None
) -> Iterator[ChangedLocations]:
    """Yield as `watch_changes` does, until the watch must start again or `stop` is set.

    Raise OSError or RuntimeError if they cannot be watched.
    """
    folders = list_folders()
    root = folders[0]
    inodes = _read_inodes(folders)
    if not inodes:
        raise FileNotFoundError("none of the folders exists")
    burst = _Burst()
    last_reported_day = None
    next_full_look = time.monotonic()
    may_have_lost_events = False
    for tick in _watch_ticks([folder for folder in folders if folder in inodes], stop):
        now = time.monotonic()
        for location in tick.locations:
            burst.add(_respell_from_root(location, root), now)
        if now >= next_full_look and (last_reported_day is None or not burst.locations):
            yield None
            next_full_look = time.monotonic() + _FULL_LOOK_SECONDS
            last_reported_day = date.today()
            burst = _Burst()
        elif _should_report(burst, now, is_due) or last_reported_day != date.today():
            yield burst.locations
            last_reported_day = date.today()
            burst = _Burst()
        may_have_lost_events = may_have_lost_events or tick.may_have_lost_events
        if may_have_lost_events and not burst.locations:
            return
        if _read_inodes(list_folders()) != inodes:
            return
    if not stop.is_set():
        raise RuntimeError("the watch ended by itself")


def _should_report(burst: _Burst, now: float, is_due: Callable[[], bool] | None) -> bool:
    """Return whether a burst of changes is over or, if there is none, whether `is_due` says so."""
    if burst.locations:
        return burst.is_over(now)
    return is_due is not None and is_due()


def _watch_ticks(folders: list[str], stop: Event) -> Iterator[_Tick]:
    """Yield, many times a second, what the system has reported since last time."""
    import watchfiles  # slow to import

    ticks = watchfiles.watch(
        *folders,
        watch_filter=None,
        step=_TICK_MS,
        rust_timeout=1,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    )
    last_idle_time = None  # the first tick is always late, since the watch must be set up
    was_late = False
    for events in ticks:
        idle_time = time.monotonic() - time.process_time()  # time spent at work is no pause
        is_late = last_idle_time is not None and idle_time - last_idle_time > _LATE_TICK_SECONDS
        last_idle_time = idle_time
        # What happened during a pause comes in the late tick, or in the one after it.
        is_after_pause = bool(events) and (is_late or was_late)
        was_late = is_late
        locations = [
            location
            for change, location in events
            if _is_relevant(location, is_modified=change == watchfiles.Change.modified)
        ]
        yield _Tick(locations, may_have_lost_events=is_after_pause or len(events) >= _FLOOD_EVENTS)


def _read_inodes(folders: Sequence[str]) -> dict[str, int]:
    """Return the inode of each folder that exists. It changes if the folder is replaced."""
    return {folder: os.stat(folder).st_ino for folder in folders if os.path.exists(folder)}


def _is_deleted(location: str) -> bool:
    """Return whether a file is missing, other than a hidden one such as an editor's temporary."""
    return not os.path.lexists(location) and not os.path.basename(location).startswith(".")


def _is_relevant(location: str, *, is_modified: bool) -> bool:
    """Return whether an event that the system reports could matter to vaultdag.

    A folder counts as modified whenever a file in it is, which says nothing new. That matters
    only if the folder can no longer be read.
    """
    if is_modified and os.path.isdir(location) and os.access(location, os.R_OK | os.X_OK):
        return False
    return _GIT_OBJECTS not in location.replace(os.sep, "/")


def _respell_from_root(location: str, root: str) -> str:
    """Return a location as it is reached from the vault's root without a symlink, if it can be.

    A folder that a symlink also names is watched once, and may be reported under either name.
    """
    folder, name = os.path.split(location)
    real_location = os.path.join(os.path.realpath(folder), name)
    real_root = os.path.realpath(root)
    if not is_within(real_location, real_root):
        return location
    return root + real_location[len(real_root) :]
