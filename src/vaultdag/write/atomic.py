"""Replacing one file so that a crash leaves it old or new, never torn."""

import os
import shutil
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress

# On Windows an indexer, a virus scanner or a sync client holds files for a moment.
_PAUSES = (0.02, 0.05, 0.1, 0.3, 0.6)
_ACL_AND_ATTRIBUTES = 5  # COPYFILE_ACL | COPYFILE_XATTR
Check = Callable[[], object]


def temporary_for(location: str) -> str:
    """Hidden from Obsidian, and always the same, so that the next write clears what a killed one left."""
    folder, name = os.path.split(location)
    return os.path.join(folder, f".vaultdag-{zlib.crc32(os.fsencode(name)):08x}.tmp")


def replace(location: str, data: bytes, *, private: bool = False, last_check: Check = int) -> None:
    """Write a file, keeping the mode, owner, attributes, hard links and creation time of the old one."""
    temporary = temporary_for(location)
    exists = os.path.exists(location)
    mode = 0o600 if private or exists else 0o666
    discard(temporary)
    try:
        with open(temporary, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        can_replace = not exists or private or _inherit(location, temporary)
        last_check()
        if can_replace:
            rename(temporary, location)
        else:
            _overwrite(location, data)
            discard(temporary)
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


def _overwrite(location: str, data: bytes) -> None:
    """The copy has shown that there is room, and the journal can mend a kill between these two calls."""
    with open(location, "r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def _inherit(original: str, copy: str) -> bool:
    """Whether the copy can take the original's place with nothing lost."""
    status = os.stat(original)
    if sys.platform != "win32":
        with suppress(OSError):  # only root may give a file away, and in a container not even root
            os.chown(copy, status.st_uid, status.st_gid)
    with suppress(OSError):  # some network and FAT mounts have no modes
        shutil.copystat(original, copy)
    if sys.platform == "darwin":  # there, copystat leaves out Finder's tags
        import ctypes

        ctypes.CDLL(None).copyfile(
            os.fsencode(original), os.fsencode(copy), None, _ACL_AND_ATTRIBUTES
        )
        os.utime(
            copy, (status.st_birthtime,) * 2
        )  # an earlier time of change moves the time of birth back
    os.utime(copy)
    given = os.stat(copy)
    return status.st_nlink <= 1 and (given.st_uid, given.st_gid) == (status.st_uid, status.st_gid)
