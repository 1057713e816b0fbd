"""What an evaluation read, so that only a change to one of those things repeats it.

Each read is a short key. Whoever stores a result files it under its keys, and after an update
works out again the results that are filed under any of `list_changed_keys`.
"""

from datetime import date

from vaultdag.index.delta import Delta, Topic
from vaultdag.index.terms import stem

NOW_KEY = "now"  # the time of day, which is never the same twice
ALL_FILES_KEY = "all files"  # which files there are
ANY_CHANGE_KEY = "any change"  # stands for more reads than are worth filing
FILE_PREFIX = "file:"
_TODAY_PREFIX = "today:"


def file_key(path: str) -> str:
    """Return the key for what a file says, and for its size and times."""
    return f"{FILE_PREFIX}{path}"


def metadata_key(path: str) -> str:
    """Return the key for a file's tags and properties, which most edits leave alone."""
    return f"metadata:{path}"


def backlinks_key(path: str) -> str:
    """Return the key for which files link to a file."""
    return f"backlinks:{path}"


def name_key(target: str) -> str:
    """Return the key for which file a link's target reaches."""
    return f"name:{stem(target)}"


def today_key(today: date) -> str:
    """Return the key for the date. Its results are out of date once that is no longer today."""
    return f"{_TODAY_PREFIX}{today.isoformat()}"


def is_clock_key(key: str) -> bool:
    """Return whether a key is for the date or the time of day, which no delta changes."""
    return key == NOW_KEY or key.startswith(_TODAY_PREFIX)


def list_changed_keys(delta: Delta) -> set[str]:
    """Return the keys of all that a delta may have changed. The clock is no part of a delta."""
    keys = {file_key(path) for path in delta.edited}
    keys.update(backlinks_key(path) for path in delta.files)
    if delta.affects(Topic.NAMES, Topic.TAGS, Topic.PROPERTIES):
        keys.update(metadata_key(path) for path in delta.edited)
    if delta.affects(Topic.NAMES):
        keys.add(ALL_FILES_KEY)
        keys.update(name_key(path) for path in delta.edited)
    if keys:
        keys.add(ANY_CHANGE_KEY)
    return keys
