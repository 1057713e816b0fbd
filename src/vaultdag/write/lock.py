"""The lock that lets one writer work at a time. The system frees it if its holder dies."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from vaultdag.errors import StateError

_TIMEOUT_SECONDS = 600.0
_RETRY_SECONDS = 0.02


@contextmanager
def locked(folder: str, *, wait: bool = True) -> Iterator[None]:
    """Hold a folder's lock for the length of a `with` block.

    Raise StateError if another process holds it for ten minutes or, without `wait`, holds it now.
    The lock is on the folder itself, so every user and every spelling of its path share it.
    """
    descriptor = _acquire(folder, timeout=_TIMEOUT_SECONDS if wait else 0.0)
    try:
        yield
    finally:
        _release(descriptor)


def _acquire(folder: str, timeout: float) -> int:
    """Wait up to `timeout` seconds for a folder's lock, and return the descriptor that holds it."""
    deadline = time.monotonic() + timeout
    with StateError.for_os_errors(f"cannot lock {folder}"):
        while True:
            descriptor = _try_to_acquire(folder)
            if descriptor is not None:
                return descriptor
            if time.monotonic() >= deadline:
                raise StateError(f"another vaultdag has been writing to {folder} for ten minutes")
            time.sleep(_RETRY_SECONDS)


if sys.platform == "win32":
    # Windows cannot lock a folder, so the lock is a file in it. With O_TEMPORARY the system
    # deletes that file when it is closed, even by a crash.
    _LOCK_FILE = ".vaultdag.lock"
    _LOCK_FLAGS = os.O_CREAT | os.O_EXCL | os.O_WRONLY | os.O_TEMPORARY

    def _try_to_acquire(folder: str) -> int | None:
        """Return a descriptor that holds the folder's lock, or None if another holds it."""
        location = os.path.join(folder, _LOCK_FILE)
        try:
            return os.open(location, _LOCK_FLAGS)
        except FileExistsError:
            return None
        except PermissionError:  # which is also the error while the file is being deleted
            if _LOCK_FILE in os.listdir(folder):
                return None
            return os.open(location, _LOCK_FLAGS)

    def _release(descriptor: int) -> None:
        """Give up the lock that a descriptor holds."""
        os.close(descriptor)

else:
    import fcntl

    def _try_to_acquire(folder: str) -> int | None:
        """Return a descriptor that holds the folder's lock, or None if another holds it."""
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
        """Give up the lock that a descriptor holds."""
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # closing is not enough: a forked worker shares it
        os.close(descriptor)
