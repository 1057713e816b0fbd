"""Replacing one file so that a crash leaves it old or new, never torn."""

import os
import shutil
import sys
import time
import zlib
from collections.abc import Callable
from contextlib import suppress

# Seconds to wait before each new try at a rename. On Windows an indexer, a virus scanner or a
# sync client can hold a file for a moment.
RETRY_PAUSES: tuple[float, ...] = (0.02, 0.05, 0.1, 0.3, 0.6)

_COPYFILE_ACL_AND_XATTR = 5  # flags of macOS's copyfile()


def replace(
    location: str,
    data: bytes,
    *,
    private: bool = False,
    before_replace: Callable[[], object] | None = None,
) -> None:
    """Create or replace a file, by way of a temporary one beside it.

    The old file's mode, owner, attributes, hard links and creation time are kept, unless the file
    is `private`, and so readable only by this user. `before_replace` is called at the last moment,
    and may raise an error to leave the file alone.
    """
    temporary = temporary_location_of(location)
    exists = os.path.exists(location)
    discard(temporary)
    try:
        # A replacement is private until it has been given the old file's mode.
        _create(temporary, data, mode=0o600 if private or exists else 0o666)
        can_rename = True
        if exists and not private:
            _copy_metadata(location, temporary)
            can_rename = _can_take_place_of(location, temporary)
        if before_replace:
            before_replace()
        if can_rename:
            rename(temporary, location)
        else:
            _overwrite_in_place(location, data)
            discard(temporary)
    except BaseException:
        with suppress(OSError):
            discard(temporary)
        raise


def rename(old: str, new: str) -> None:
    """Rename a file or folder, replacing any file at `new`. Try again if it is held briefly."""
    for pause in RETRY_PAUSES:
        try:
            os.replace(old, new)
        except PermissionError:
            time.sleep(pause)
        else:
            return
    os.replace(old, new)


def discard(location: str) -> None:
    """Delete a file, if it exists."""
    with suppress(FileNotFoundError, NotADirectoryError):
        os.unlink(location)


def temporary_location_of(location: str) -> str:
    """Return where a file's new content is written before it replaces the old.

    The name is hidden from Obsidian. It is always the same for one file, so that the next write
    clears what a killed one left.
    """
    folder, name = os.path.split(location)
    return os.path.join(folder, f".vaultdag-{zlib.crc32(os.fsencode(name)):08x}.tmp")


def _create(location: str, data: bytes, *, mode: int) -> None:
    """Write a file that must not exist yet, and wait until it is on the disk."""
    with open(location, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _overwrite_in_place(location: str, data: bytes) -> None:
    """Write over a file's content, so that it keeps its owner and its hard links.

    The temporary copy has shown that there is room. If the process is killed between the write and
    the truncation, the journal can repair the file.
    """
    with open(location, "r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def _copy_metadata(original: str, copy: str) -> None:
    """Give a copy the original's owner, mode, attributes and creation time, where allowed."""
    status = os.stat(original)
    if sys.platform != "win32":
        with suppress(OSError):  # only root may give a file away, and in a container not even root
            os.chown(copy, status.st_uid, status.st_gid)
    with suppress(OSError):  # some network and FAT mounts have no modes
        shutil.copystat(original, copy)
    if sys.platform == "darwin":
        import ctypes  # slow to import

        # On macOS, copystat leaves out Finder's tags.
        libc = ctypes.CDLL(None)
        libc.copyfile(os.fsencode(original), os.fsencode(copy), None, _COPYFILE_ACL_AND_XATTR)
        # Setting an earlier modification time moves the creation time back with it.
        os.utime(copy, (status.st_birthtime, status.st_birthtime))
    os.utime(copy)  # the content is new, so its modification time is now


def _can_take_place_of(original: str, copy: str) -> bool:
    """Return whether renaming a copy over the original would lose no hard link and no owner."""
    old = os.stat(original)
    new = os.stat(copy)
    return old.st_nlink <= 1 and new.st_uid == old.st_uid and new.st_gid == old.st_gid
