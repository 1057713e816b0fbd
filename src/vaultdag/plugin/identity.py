"""Telling when a rule's source has changed, so that its stored findings are dropped."""

import os
import sys
from functools import cache

from vaultdag.index.installation import list_files_in
from vaultdag.syntax.facts import checksum


def identify_module(name: str) -> str:
    """Return text that changes with a module's file, or with any file of its top-level package.

    Call it as the module is imported, since the files may change while the old code runs on. Where
    there is no source to read, the text is never the same twice.
    """
    package = sys.modules.get(name.partition(".")[0])
    folders = getattr(package, "__path__", None)
    file = getattr(package, "__file__", None)
    try:
        if folders and all(os.path.isdir(folder) for folder in folders):
            return _identify_folders(tuple(folders))
        if file:
            return _identify_files([file])
    except OSError:
        pass
    return os.urandom(16).hex()


@cache
def _identify_folders(folders: tuple[str, ...]) -> str:
    """Return a checksum of a package's files. It is read once, as its modules are."""
    return _identify_files([entry.path for folder in folders for entry in list_files_in(folder)])


def _identify_files(files: list[str]) -> str:
    parts = []
    for file in files:
        with open(file, "rb") as opened:
            parts.append(os.fsencode(os.path.basename(file)) + checksum(opened.read()))
    return checksum(b"".join(parts)).hex()
