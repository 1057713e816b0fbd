"""One walk over a folder: each file's signature, and what could not be listed."""

import os
import stat
import sys
import time
from typing import NamedTuple

from vaultdag.errors import reason
from vaultdag.sources.discovery import is_within
from vaultdag.sources.files import Signature, signature_of
from vaultdag.syntax.kinds import MANIFEST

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
    signatures, folders, faults, symlinks = listing = Listing({}, [], {}, [])
    now, followed, pending = time.time_ns(), [os.path.realpath(os.path.join(root, start))], [start]
    while pending:
        prefix, inner = pending.pop(), []
        try:
            entries = list(os.scandir(os.path.normpath(os.path.join(root, prefix))))
        except OSError as error:
            if prefix == start:
                raise
            faults[prefix] = reason(error)
            continue
        for entry in entries:
            name = entry.name
            if name[0] == "." and name != MANIFEST:
                if name.endswith(_EVICTED):
                    path = prefix + name[1 : -len(_EVICTED)]
                    signatures[path], faults[path] = None, "it is not downloaded from iCloud"
                continue
            path = sys.intern(prefix + name)  # so that every table of the index shares it, once loaded too
            try:
                if entry.is_symlink():
                    symlinks.append(path)
                if not entry.is_dir():
                    signatures[path] = signature_of(entry.stat(), now)
                elif name != "node_modules":
                    inner.append((path, entry))
            except OSError as error:
                signatures[path] = None
                faults[path] = "its link leads nowhere" if entry.is_symlink() else reason(error)
        entered = [path for path, entry in sorted(inner) if _should_enter(entry, followed)]
        folders += entered
        pending += [f"{path}/" for path in reversed(entered)]
    return listing


def _should_enter(folder: os.DirEntry[str], followed: list[str]) -> bool:
    """Like Obsidian, follow a link only to a place that nothing else in the vault covers."""
    is_link = folder.is_symlink()
    if sys.platform == "win32":
        is_link |= folder.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    if not is_link:
        return True
    real = os.path.realpath(folder.path)
    if any(is_within(real, other) or is_within(other, real) for other in followed):
        return False
    followed.append(real)
    return True
