"""Globs that ask for dot files, such as `d/.env*`, which the walk of the vault cannot answer."""

import os
from contextlib import suppress
from fnmatch import fnmatchcase

from vaultdag.sources.discovery import is_hidden
from vaultdag.sources.files import DELETED, Files, Signature
from vaultdag.sources.patterns import base_folder_of
from vaultdag.sources.shared_state import STATE_FOLDER
from vaultdag.sources.walk import walk
from vaultdag.text import fold

_ANY_FOLDERS = "**"
# These change with each commit or review, so a note that read them could never be fresh.
_NEVER_MATCHED = (".git", STATE_FOLDER)


def is_dot_glob(pattern: str) -> bool:
    """Return whether a glob has a hidden name at or after its first wildcard."""
    return is_hidden(pattern.removeprefix("./").removeprefix(base_folder_of(pattern)))


def match_dot_glob(files: Files, pattern: str) -> dict[str, Signature]:
    """Return the signature of each file on disk that a glob matches, by path.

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
                signatures |= walk(files.root, path).signatures
            elif not pattern.endswith("/"):
                signatures[path] = files.signature(path)
    return {path: signatures[path] for path in signatures if files.source(path) is not DELETED}


def _is_folder(path: str) -> bool:
    return not path or path.endswith("/")


def _list_folders(files: Files, folder: str) -> list[str]:
    """Return a folder and the visible ones beneath it, each with its final slash."""
    try:
        return [folder, *(f"{below}/" for below in walk(files.root, folder).folders)]
    except OSError:
        return []


def _match_names(files: Files, folder: str, part: str) -> list[str]:
    """Return what one folded part of a glob matches in a folder. A folder ends in a slash."""
    paths = []
    with suppress(OSError), os.scandir(files.locate(folder)) as items:
        for item in items:
            if item.name in _NEVER_MATCHED or (is_hidden(item.name) and not is_hidden(part)):
                continue
            if fnmatchcase(fold(item.name), part):
                paths.append(folder + item.name + ("/" if item.is_dir() else ""))
    return paths
