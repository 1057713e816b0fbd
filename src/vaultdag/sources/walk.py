"""One walk over a folder: each file's signature, and what could not be listed."""

import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from vaultdag.errors import describe_os_error
from vaultdag.sources.discovery import is_within
from vaultdag.sources.files import Signature, signature_of
from vaultdag.syntax.file_names import MANIFEST_ENDING

# For a file that it has not downloaded, iCloud leaves a placeholder called `.NAME.icloud`.
_PLACEHOLDER_SUFFIX = ".icloud"


class Listing(NamedTuple):
    """What a walk found. Every path starts at the vault's root."""

    signatures: dict[str, Signature]  # of each file, by its path
    folders: list[str]  # without their final slashes
    faults: dict[str, str]  # why a file cannot be read, or why a `folder/` cannot be listed
    symlinks: list[str]  # to files and to folders, whether or not they were followed


class _Subfolder(NamedTuple):
    """A folder that the walk has come to, and has not entered yet."""

    path: str
    is_link: bool  # a symlink, or a junction on Windows


def walk_order(path: str) -> list[str]:
    """Return the sort key that puts paths depth first, with each folder's names in order.

    That is the order of neuro's nodes.
    """
    return path.split("/")


def walk(root: str, start: str = "") -> Listing:
    """List every file beneath `start`, a path from `root` that is empty or ends in a slash.

    Names that begin with a dot are skipped, except for a manifest, and so is node_modules.
    Raise OSError if `start` itself cannot be listed.
    """
    listing = Listing(signatures={}, folders=[], faults={}, symlinks=[])
    now = time.time_ns()
    covered = [os.path.realpath(os.path.join(root, start))]  # the real folders that are walked
    pending = [start]
    while pending:
        folder = pending.pop()
        try:
            with _scan(os.path.normpath(os.path.join(root, folder))) as items:
                subfolders = _add_files(listing, folder, items, now)
        except OSError as error:
            if folder == start:
                raise
            listing.faults[folder] = describe_os_error(error)
            continue

        entered = []
        for subfolder in sorted(subfolders):
            if subfolder.is_link:
                # Like Obsidian, follow a link only to a place that the vault does not cover yet.
                target = os.path.realpath(os.path.join(root, subfolder.path))
                if _overlaps_any(target, covered):
                    continue
                covered.append(target)
            entered.append(subfolder.path)
        listing.folders.extend(entered)
        pending.extend(f"{path}/" for path in reversed(entered))
    return listing


@contextmanager
def _scan(location: str) -> Iterator[Iterable[os.DirEntry[str]]]:
    """Yield the items in a folder, as `os.scandir` does.

    Where it can, it scans through a descriptor. The system then need not look up each file by its
    whole path, which saves a twentieth of a cached run.
    """
    if sys.platform == "win32":
        with os.scandir(location) as items:
            yield items
        return
    descriptor = os.open(location, os.O_RDONLY | os.O_DIRECTORY)
    try:
        with os.scandir(descriptor) as items:
            yield items
    finally:
        os.close(descriptor)


def _add_files(
    listing: Listing, folder: str, items: Iterable[os.DirEntry[str]], now: int
) -> list[_Subfolder]:
    """Add the files among one folder's items to the listing, and return its subfolders."""
    subfolders = []
    for item in items:
        name = item.name
        if name[0] == "." and name != MANIFEST_ENDING:
            if name.endswith(_PLACEHOLDER_SUFFIX):
                real_name = name.removesuffix(_PLACEHOLDER_SUFFIX).removeprefix(".")
                _add_unreadable(listing, folder + real_name, "it is not downloaded from iCloud")
            continue
        path = folder + name
        try:
            if item.is_symlink():
                listing.symlinks.append(path)
            if not item.is_dir():
                listing.signatures[path] = signature_of(item.stat(), now)
            elif name != "node_modules":
                subfolders.append(_Subfolder(path, is_link=item.is_symlink() or _is_junction(item)))
        except OSError as error:
            fault = "its link leads nowhere" if item.is_symlink() else describe_os_error(error)
            _add_unreadable(listing, path, fault)
    return subfolders


def _add_unreadable(listing: Listing, path: str, fault: str) -> None:
    """Add to the listing a file that cannot be read, and why not."""
    listing.signatures[path] = None
    listing.faults[path] = fault


def _is_junction(folder: os.DirEntry[str]) -> bool:
    """Return whether a folder is a junction, which is Windows' other kind of link."""
    if sys.platform == "win32":
        return folder.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
    return False


def _overlaps_any(folder: str, others: list[str]) -> bool:
    """Return whether a folder contains one of the others, or lies inside one."""
    return any(is_within(folder, other) or is_within(other, folder) for other in others)
