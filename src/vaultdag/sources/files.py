"""The bytes of a vault's files: those on disk, and unsaved or planned ones laid over them."""

import errno
import os
import stat
import sys
import time
from collections.abc import Mapping

from vaultdag.syntax.file_names import MAX_BYTES

Source = str | bytes  # where a file is on disk, or the bytes that it is about to have
Signature = (
    int | None
)  # changes when the file does. None if it may not, so that the file must be read

# An edit within one tick of the file system's clock leaves the times as they were. FAT's is 2 s.
SETTLING_NS = 2_000_000_000
HAS_CHANGE_TIME = sys.platform != "win32"
_READING = (
    os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
)  # a pipe would block
GONE = ""  # the source of a file that a planned edit deletes


class Files:
    def __init__(self, root: str, overlay: Mapping[str, Source] | None = None) -> None:
        self.root = root
        self.overlay = dict(overlay or {})

    def locate(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def source(self, path: str) -> Source:
        return self.overlay.get(path, f"{self.root}{os.sep}{path}" if self.root else GONE)

    def read(self, path: str) -> bytes:
        return read(self.source(path))

    def exists(self, path: str) -> bool:
        source = self.source(path)
        return isinstance(source, bytes) or os.path.lexists(source)

    def signature(self, path: str) -> Signature:
        """Raises OSError if there is no such file."""
        source = self.source(path)
        return None if isinstance(source, bytes) else signature_of(os.stat(source), time.time_ns())


def signature_of(status: os.stat_result, now: int) -> Signature:
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "It is not a regular file")
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    if abs(now - modified) < SETTLING_NS or abs(now - changed) < SETTLING_NS:
        return None
    return hash((status.st_size, modified, changed, status.st_ino if HAS_CHANGE_TIME else 0))


def read(source: Source) -> bytes:
    """A file's bytes, cut just past the size limit."""
    if isinstance(source, bytes):
        return source
    descriptor = os.open(source, _READING)  # a file object would cost as much as the read
    try:
        size = min(os.fstat(descriptor).st_size, MAX_BYTES + 1)
        data = os.read(descriptor, size)
        while len(data) < size and (more := os.read(descriptor, size - len(data))):
            data += more
        return data
    finally:
        os.close(descriptor)
