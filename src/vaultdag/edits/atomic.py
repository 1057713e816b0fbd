"""Replacing one file so that a crash leaves it old or new, never torn."""

import os
import shutil
import time
import zlib
from collections.abc import Callable
from contextlib import suppress

# On Windows an indexer, a virus scanner or a sync client holds files for a moment.
_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.6)


def temporary_for(location: str) -> str:
    """Hidden from Obsidian, and always the same, so that the next write clears what a killed one left."""
    folder, name = os.path.split(location)
    return os.path.join(folder, f".vaultdag-{zlib.crc32(os.fsencode(name)):08x}.tmp")


def replace(
    location: str, data: bytes, *, private: bool = False, last_check: Callable[[], object] = int
) -> None:
    """Write a file, keeping the mode, owner and creation time of the one that it replaces."""
    temporary = temporary_for(location)
    exists = os.path.exists(location)
    mode = 0o600 if private or exists else 0o666
    discard(temporary)
    try:
        with open(temporary, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if exists:
            _inherit(location, temporary)
        last_check()
        rename(temporary, location)
    except BaseException:
        with suppress(OSError):
            discard(temporary)
        raise


def rename(old: str, new: str) -> None:
    for pause in _PAUSES:
        try:
            return os.replace(old, new)
        except PermissionError:
            time.sleep(pause)
    return os.replace(old, new)


def discard(location: str) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        os.unlink(location)


def _inherit(original: str, copy: str) -> None:
    status = os.stat(original)
    if hasattr(os, "chown"):
        with suppress(PermissionError):  # only root may give a file away
            os.chown(copy, status.st_uid, status.st_gid)
    with suppress(PermissionError):  # some network and FAT mounts have no modes
        shutil.copystat(original, copy)
    # macOS moves a file's birth back to any earlier modification time. NTFS carries it over itself.
    if born := getattr(status, "st_birthtime", None):
        os.utime(copy, (born, born))
    os.utime(copy)
