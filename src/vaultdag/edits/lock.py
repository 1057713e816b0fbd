"""One writer at a time."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from vaultdag.errors import StateError, reason
from vaultdag.vault.local import make_private

_PATIENCE_SECONDS = 600


@contextmanager
def locked(folder: str, name: str) -> Iterator[None]:
    """Wait for a lock in a folder of local state. The system frees it if its holder dies."""
    from filelock import FileLock, Timeout

    lock = FileLock(os.path.join(folder, f"{name}.lock"), timeout=_PATIENCE_SECONDS)
    try:
        make_private(folder)
        lock.acquire()
    except Timeout:
        raise StateError(f"another vaultdag has held {lock.lock_file} for ten minutes") from None
    except OSError as error:
        raise StateError(f"cannot keep state in {folder}: {reason(error)}; set VAULTDAG_HOME") from None
    try:
        yield
    finally:
        lock.release()
