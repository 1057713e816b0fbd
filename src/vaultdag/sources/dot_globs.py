"""Globs that ask for dot files, such as `d/.env*`, which the walk of the vault cannot answer."""

import os
from contextlib import suppress
from fnmatch import fnmatchcase

from vaultdag.sources.discovery import is_hidden, is_outside
from vaultdag.sources.files import Files, Signature
from vaultdag.sources.patterns import base_folder_of
from vaultdag.sources.shared_state import STATE_FOLDER
from vaultdag.sources.walk import walk
from vaultdag.syntax.file_names import folders_above
from vaultdag.text import fold

_ANY_FOLDERS = "**"
# These change with each commit or review, so a note that read them could never be fresh.
_NEVER_MATCHED = (".git", STATE_FOLDER)


def is_dot_glob(pattern: str) -> bool:
    """Return whether a glob has a hidden name at or after its first wildcard."""
    return is_hidden(pattern.removeprefix("./").removeprefix(base_folder_of(pattern)))


def match_dot_glob(files: Files, pattern: str) -> dict[str, Signature]:
    """Return the signature of each file that a glob matches, by path, on disk or in the overlay.

    As in a shell, only a part of the glob that begins with a dot matches a name that does.
    """
    start = base_folder_of(pattern)
    parts = fold(pattern.removeprefix("./").removeprefix(start)).rstrip("/").split("/")
    paths = {start}
    for part in parts:
        folders = [path for path in paths if _is_folder(path)]
        if part == _ANY_FOLDERS:
            paths = {below for folder in folders for below in _list_folders(files, folder)}
        else:
            paths = {path for folder in folders for path in _match_names(files, folder, part)}

    signatures: dict[str, Signature] = {}
    for path in paths:
        with suppress(OSError):  # it has just gone, or is a link that leads nowhere
            if _is_folder(path):
                signatures |= {
                    path + rest: None for rest in _list_overlaid(files, path) if not is_hidden(rest)
                }
                signatures |= walk(files.root, path).signatures
            elif not pattern.endswith("/"):
                signatures[path] = files.signature(path)
    return {
        path: None if path in files.overlay else signature
        for path, signature in signatures.items()
        if not files.is_deleted(path)
    }


def _is_folder(path: str) -> bool:
    return not path or path.endswith("/")


def _list_overlaid(files: Files, folder: str) -> list[str]:
    """Return the files that the overlay puts beneath a folder, by their paths from it."""
    return [
        path.removeprefix(folder)
        for path in files.overlay
        if path.startswith(folder) and not files.is_deleted(path)
    ]


def _list_folders(files: Files, folder: str) -> set[str]:
    """Return a folder and the visible ones beneath it, each with its final slash."""
    folders = {
        folder + below
        for path in _list_overlaid(files, folder)
        for below in folders_above(path)
        if not is_hidden(below) and not is_outside(below)
    }
    with suppress(OSError):
        folders.update([folder], (f"{below}/" for below in walk(files.root, folder).folders))
    return folders


def _match_names(files: Files, folder: str, part: str) -> list[str]:
    """Return what one folded part of a glob matches in a folder. A folder ends in a slash."""
    endings = {}  # a slash or nothing, by name
    for path in _list_overlaid(files, folder):
        name, slash, _ = path.partition("/")
        endings[name] = slash
    with suppress(OSError), os.scandir(files.locate(folder)) as items:
        endings.update((item.name, "/" if item.is_dir() else "") for item in items)
    paths = []
    for name, ending in endings.items():
        if name in _NEVER_MATCHED or (is_hidden(name) and not is_hidden(part)):
            continue
        if name != ".." and fnmatchcase(fold(name), part):
            paths.append(folder + name + ending)
    return paths
