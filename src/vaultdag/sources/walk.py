"""One walk over a folder: each file's signature, and what could not be listed."""

import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from vaultdag.errors import reason
from vaultdag.sources.discovery import is_within
from vaultdag.sources.files import Signature, signature_of
from vaultdag.syntax.file_names import MANIFEST

Entries = Iterable[os.DirEntry[str]]
_EVICTED = ".icloud"


class Listing(NamedTuple):
    signatures: dict[str, Signature]
    folders: list[str]
    faults: dict[str, str]  # why a file is no file, or why a `folder/` cannot be listed
    symlinks: list[str]


def walk_order(path: str) -> list[str]:
    """Depth first, with each folder's entries sorted, which is the order of neuro's nodes."""
    return path.split("/")


def walk(root: str, start: str = "") -> Listing:
    """Every file beneath `start`, a path from `root` that is empty or ends in a slash.

    Raises OSError if `start` itself cannot be listed.
    """
    listing, now = Listing({}, [], {}, []), time.time_ns()
    followed, pending = [os.path.realpath(os.path.join(root, start))], [start]
    while pending:
        prefix = pending.pop()
        try:
            folder = os.path.normpath(os.path.join(root, prefix))
            with _opened(folder) as handle, os.scandir(handle) as entries:
                inner = sorted(_take(entries, prefix, listing, now))
        except OSError as error:
            if prefix == start:
                raise
            listing.faults[prefix] = reason(error)
            continue
        entered = [path for path, is_link in inner if not is_link or _follows(root, path, followed)]
        listing.folders.extend(entered)
        pending += [f"{path}/" for path in reversed(entered)]
    return listing


@contextmanager
def _opened(folder: str) -> Iterator[Any]:
    """By its descriptor, the system need not find each file by its whole path: a twentieth of a later run."""
    if sys.platform == "win32":
        yield folder
        return
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _take(entries: Entries, prefix: str, listing: Listing, now: int) -> Iterator[tuple[str, bool]]:
    """Add one folder's files to the listing. Yields its folders, each with whether it is a link."""
    signatures, _, faults, symlinks = listing
    for entry in entries:
        name = entry.name
        if name[0] == "." and name != MANIFEST:
            if name.endswith(_EVICTED):
                path = prefix + name[1 : -len(_EVICTED)]
                signatures[path], faults[path] = None, "it is not downloaded from iCloud"
            continue
        path = prefix + name
        try:
            if entry.is_symlink():
                symlinks.append(path)
            if not entry.is_dir():
                signatures[path] = signature_of(entry.stat(), now)
            elif name != "node_modules":
                yield path, entry.is_symlink() or _is_junction(entry)
        except OSError as error:
            signatures[path] = None
            faults[path] = "its link leads nowhere" if entry.is_symlink() else reason(error)


def _is_junction(folder: os.DirEntry[str]) -> bool:
    if sys.platform == "win32":
        return folder.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


def _follows(root: str, link: str, followed: list[str]) -> bool:
    """Like Obsidian, follow a link only to a place that nothing else in the vault covers."""
    real = os.path.realpath(os.path.join(root, link))
    if any(is_within(real, other) or is_within(other, real) for other in followed):
        return False
    followed.append(real)
    return True
