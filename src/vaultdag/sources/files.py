"""The bytes of a vault's files: those on disk, and unsaved or planned ones laid over them."""

import errno
import os
import stat
import sys
import time
from collections.abc import Mapping
from enum import Enum, auto
from typing import Final

from vaultdag.syntax.file_names import MAX_BYTES


class Deleted(Enum):
    """Stands in an overlay for a file that a planned edit deletes."""

    DELETED = auto()


DELETED: Final = Deleted.DELETED

# Where a file's bytes come from: its location on disk, the bytes themselves, or nowhere.
Source = str | bytes | Deleted

# A number that changes when a file does. None means that no number can be trusted to change,
# so the file must be read.
Signature = int | None

# How long after an edit a file's times can be trusted. A second edit within one tick of the file
# system's clock leaves them as they were, and FAT's tick is two seconds.
SETTLING_NS = 2_000_000_000

# On Windows `st_ctime` is the time of creation, so an edit can leave no trace in a file's status.
HAS_CHANGE_TIME = sys.platform != "win32"

# Without O_NONBLOCK, opening a named pipe would wait for ever.
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Files:
    """A vault's files, by their paths from its root.

    `overlay` holds the files whose source is not their own place on disk. A vault with an empty
    `root` has no disk at all, and holds only what its overlay does.
    """

    def __init__(self, root: str, overlay: Mapping[str, Source] | None = None) -> None:
        self.root = root
        self.overlay = dict(overlay or {})

    def locate(self, path: str) -> str:
        """Return the location on disk of a path in the vault, whatever the overlay says."""
        return os.path.normpath(os.path.join(self.root, path))

    def source(self, path: str) -> Source:
        """Return where a file's bytes come from: the overlay if it has the path, else the disk."""
        if path in self.overlay:
            return self.overlay[path]
        if not self.root:
            return DELETED
        return f"{self.root}{os.sep}{path}"

    def read(self, path: str) -> bytes:
        """Return a file's bytes, cut just past the size limit. Raise OSError if that fails."""
        return read(self.source(path))

    def exists(self, path: str) -> bool:
        """Return whether anything is at this path, even a symlink that leads nowhere."""
        source = self.source(path)
        if source is DELETED:
            return False
        return isinstance(source, bytes) or os.path.lexists(source)

    def is_deleted(self, path: str) -> bool:
        """Return whether the overlay deletes this file."""
        return self.overlay.get(path) is DELETED

    def signature(self, path: str) -> Signature:
        """Return a file's signature. Raise OSError if there is no such file."""
        source = self.source(path)
        if source is DELETED:
            raise _make_not_found_error()
        if isinstance(source, bytes):
            return None
        return signature_of(os.stat(source), time.time_ns())


def signature_of(status: os.stat_result, now: int) -> Signature:
    """Return the signature of the file with this status, or None if it changed a moment ago.

    `now` is the time in nanoseconds. Raise OSError if it is not a regular file.
    """
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "It is not a regular file")
    modified = status.st_mtime_ns
    changed = status.st_ctime_ns
    if abs(now - modified) < SETTLING_NS or abs(now - changed) < SETTLING_NS:
        return None
    inode = status.st_ino if HAS_CHANGE_TIME else 0
    return hash((status.st_size, modified, changed, inode))


def read(source: Source) -> bytes:
    """Return a source's bytes. Raise OSError if they cannot be read.

    A file on disk is cut one byte past the size limit, which is enough to tell that it is too big.
    """
    if source is DELETED:
        raise _make_not_found_error()
    if isinstance(source, bytes):
        return source
    descriptor = os.open(source, _READ_FLAGS)  # a file object would cost as much as the read
    try:
        size = min(os.fstat(descriptor).st_size, MAX_BYTES + 1)
        data = os.read(descriptor, size)
        while len(data) < size:
            more = os.read(descriptor, size - len(data))
            if not more:
                break
            data += more
        return data
    finally:
        os.close(descriptor)


def _make_not_found_error() -> FileNotFoundError:
    """Return the error that the system gives for a missing file."""
    return FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
