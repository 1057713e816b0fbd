"""The vault's files: one walk, in neuro's order, and access to their bytes."""

import errno
import os
import stat
import time
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from operator import attrgetter

from vaultdag.errors import UsageError, reason
from vaultdag.notes.kinds import MANIFEST, MAX_BYTES, PARSED
from vaultdag.vault.discovery import is_within

Source = str | bytes  # where a file is on disk, or the bytes that it is about to have

# An edit within one tick of the file system's clock leaves the times as they were. FAT's is 2 s.
SETTLING_NS = 2_000_000_000
_EVICTED = ".icloud"


class Files:
    def __init__(self, root: str) -> None:
        self.root = root
        self.paths: list[str] = []
        self.folders: list[str] = []
        # For each file that is parsed: a number that changes when it does, or None if it may not.
        self.signatures: dict[str, int | None] = {}
        self.faults: dict[str, str] = {}  # folders that cannot be listed, and notes that are not files
        self.symlinks: list[str] = []
        self._sources: dict[str, Source] = {}
        self._now = time.time_ns()

    @classmethod
    def walk(cls, root: str, start: str = "") -> "Files":
        """Every file beneath `start`, a path from `root` that is empty or ends in a slash."""
        files = cls(root)
        try:
            files._walk(start)
        except OSError as error:
            raise UsageError(f"{files.locate(start)}: {reason(error)}") from None
        return files

    def locate(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def exists(self, path: str) -> bool:
        return os.path.lexists(self.locate(path))

    def source(self, path: str) -> Source:
        return self._sources.get(path, f"{self.root}{os.sep}{path}")

    def signature(self, path: str) -> int | None:
        if path in self.signatures:
            return self.signatures[path]
        source = self.source(path)
        try:
            return None if isinstance(source, bytes) else self._signature(os.stat(source))
        except OSError:
            return None

    @cached_property
    def names(self) -> bytes:
        return os.fsencode("\0".join(self.paths))

    def fingerprint(self) -> tuple[object, ...] | None:
        """Equal for two walks only if no file came or went and no parsed file changed. None if in doubt."""
        signatures = list(self.signatures.values())
        if None in signatures:
            return None
        return self.names, "\0".join(self.folders), signatures, self.faults

    def after(self, contents: Mapping[str, bytes], moved: Callable[[str], str] = str) -> "Files":
        """The files as they would be with these contents written, and then moved."""
        later = Files(self.root)
        earlier = {moved(path): path for path in (*self.paths, *contents)}
        later.paths = sorted(earlier, key=lambda path: path.split("/"))
        later.folders = [moved(folder) for folder in self.folders]
        later.faults = self.faults
        for path in later.paths:
            old = earlier[path]
            if old in contents or old != path or old in self._sources:
                later._sources[path] = contents[old] if old in contents else self.source(old)
            if path.lower().endswith(PARSED):
                later.signatures[path] = None if old in contents else self.signatures.get(old)
        return later

    def _walk(self, start: str) -> None:
        followed = [os.path.realpath(self.locate(start))]
        trail = [(start, _entries(self.locate(start)))]
        while trail:
            prefix, entries = trail[-1]
            for entry in entries:
                name = entry.name
                if name[0] == "." and name != MANIFEST:
                    if name.endswith(_EVICTED):
                        self._add_fault(prefix + name[1 : -len(_EVICTED)], "it is not downloaded from iCloud")
                    continue
                path = prefix + name
                try:
                    if entry.is_symlink():
                        self.symlinks.append(path)
                    if not entry.is_dir():
                        if name.endswith(".md") or name.lower().endswith(PARSED):
                            self.signatures[path] = self._signature(entry.stat())
                        self.paths.append(path)
                    elif name != "node_modules" and _should_enter(entry, followed):
                        self.folders.append(path)
                        trail.append((path + "/", _entries(entry.path)))
                        break
                except OSError as error:
                    if self.folders[-1:] == [path]:
                        self.faults[path + "/"] = reason(error)
                    else:
                        self._add_fault(
                            path, "its link leads nowhere" if entry.is_symlink() else reason(error)
                        )
            else:
                trail.pop()

    def _add_fault(self, path: str, why: str) -> None:
        self.paths.append(path)
        if path.lower().endswith(PARSED):
            self.faults[path] = why

    def _signature(self, status: os.stat_result) -> int | None:
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "It is not a regular file")
        modified, changed = status.st_mtime_ns, status.st_ctime_ns
        if abs(self._now - modified) < SETTLING_NS or abs(self._now - changed) < SETTLING_NS:
            return None
        return hash((status.st_size, modified, changed, status.st_ino))


def _entries(folder: str) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return iter(sorted(entries, key=attrgetter("name")))


def _should_enter(folder: os.DirEntry[str], followed: list[str]) -> bool:
    """Like Obsidian, follow a symlink only to a place that nothing else in the vault covers."""
    if not folder.is_symlink():
        return True
    real = os.path.realpath(folder.path)
    if any(is_within(real, other) or is_within(other, real) for other in followed):
        return False
    followed.append(real)
    return True


def read(source: Source) -> bytes:
    """A file's bytes, cut just past the size limit."""
    if isinstance(source, bytes):
        return source
    # A file object would cost as much as the read. Without O_NONBLOCK, a named pipe would wait for ever.
    descriptor = os.open(source, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0))
    try:
        size = min(os.fstat(descriptor).st_size, MAX_BYTES + 1)
        data = os.read(descriptor, size)
        while len(data) < size and (more := os.read(descriptor, size - len(data))):
            data += more
        return data
    finally:
        os.close(descriptor)
