"""Telling when a rule's source has changed, so that its stored findings are dropped."""

import os
import sys
from functools import cache
from pathlib import Path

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
            return _identify_files([Path(file)])
    except OSError:
        pass
    return os.urandom(16).hex()


@cache
def _identify_folders(folders: tuple[str, ...]) -> str:
    """Return a checksum of a package's files. It is read once, as its modules are."""
    paths = sorted(path for folder in folders for path in Path(folder).rglob("*"))
    return _identify_files([path for path in paths if path.is_file() and path.suffix != ".pyc"])


def _identify_files(files: list[Path]) -> str:
    parts = [os.fsencode(file.name) + checksum(file.read_bytes()) for file in files]
    return checksum(b"".join(parts)).hex()
