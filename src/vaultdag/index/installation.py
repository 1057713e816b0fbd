"""Tells whether a cache was written by the same code as is running now.

A cache must survive a reinstall of the same version at another path, and never a change to the
code, whatever the version numbers say. So it is matched by the code's contents. Reading those
would slow every run, so the files' sizes and times are compared first.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from zlib import crc32

# The packages whose every byte can change what is stored, by their folders on `sys.path`.
_PARSERS = ("frontmatter", "pyromark", "ruamel/yaml", "yaml")

# Other libraries whose answers are stored, by how the names of their `.dist-info` folders begin.
_LIBRARIES = ("mistune-", "pathspec-", "rapidfuzz-", "regex-")


@cache
def checksum_file_times() -> int:
    """Return a quick number that changes whenever the code may have, even by a mere reinstall."""
    statuses = [entry.stat() for entry in _list_code_files()]
    times = [(status.st_size, status.st_mtime_ns, status.st_ctime_ns) for status in statuses]
    # Installing or upgrading a library changes the folder that holds it.
    library_times = [os.stat(folder).st_mtime_ns for folder in _list_library_folders()]
    return hash((sys.hexversion, *times, *library_times))


@cache
def checksum_code() -> int:
    """Return a number that changes only when Python, vaultdag or one of its parsers does."""
    versions = [
        name
        for folder in _list_library_folders()
        for name in os.listdir(folder)
        if name.lower().startswith(_LIBRARIES)
    ]
    checksum = crc32(repr((sys.hexversion, sys.platform, sorted(versions))).encode())
    for entry in _list_code_files():
        with open(entry.path, "rb") as file:
            checksum = crc32(os.fsencode(entry.name) + file.read(), checksum)
    return checksum


def _list_library_folders() -> list[str]:
    """Return the folders on `sys.path` in which libraries are installed."""
    return [path for path in sys.path if path.endswith("-packages") and os.path.isdir(path)]


def _list_code_files() -> Iterator[os.DirEntry[str]]:
    """Yield the files of vaultdag and of its parsers, in an order that no path affects."""
    yield from _list_files_in(os.path.dirname(os.path.dirname(__file__)))
    for parser in _PARSERS:
        for folder in sys.path:
            yield from _list_files_in(os.path.join(folder, parser))


def _list_files_in(folder: str) -> Iterator[os.DirEntry[str]]:
    """Yield the files beneath a folder by name, without bytecode. A missing folder has none."""
    entries: list[os.DirEntry[str]] = []
    with suppress(OSError), os.scandir(folder) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    for entry in entries:
        if entry.is_file():
            yield entry
        elif entry.name != "__pycache__":
            yield from _list_files_in(entry.path)
