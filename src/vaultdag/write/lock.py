"""One writer at a time. The system frees a lock if its holder dies."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from vaultdag.errors import StateError

_PATIENCE_SECONDS = 600.0
_PAUSE_SECONDS = 0.02


@contextmanager
def locked(folder: str, *, wait: bool = True) -> Iterator[None]:
    """Lock the folder itself, so that every user and every spelling of its path share one lock."""
    deadline = time.monotonic() + _PATIENCE_SECONDS * wait
    with StateError.for_os_errors(f"cannot lock {folder}"):
        while (descriptor := _take(folder)) is None:
            if time.monotonic() >= deadline:
                raise StateError(f"another vaultdag has been writing to {folder} for ten minutes")
            time.sleep(_PAUSE_SECONDS)
    try:
        yield
    finally:
        _release(descriptor)


if sys.platform == "win32":

    def _take(folder: str) -> int | None:
        """Windows cannot lock a folder, but deletes this file when it is closed, even by a crash."""
        location = os.path.join(folder, ".vaultdag.lock")
        try:
            return os.open(location, os.O_CREAT | os.O_EXCL | os.O_WRONLY | os.O_TEMPORARY)
        except FileExistsError:
            return None
        except PermissionError:  # so it is too while the file is being deleted
            if os.path.basename(location) in os.listdir(folder):
                return None
            return os.open(location, os.O_CREAT | os.O_EXCL | os.O_WRONLY | os.O_TEMPORARY)

    def _release(descriptor: int) -> None:
        os.close(descriptor)

else:
    import fcntl

    def _take(folder: str) -> int | None:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            os.close(descriptor)
            if isinstance(error, BlockingIOError):
                return None
            raise
        return descriptor

    def _release(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # a forked worker may still have it open
        os.close(descriptor)
