"""What lies off the walk: dot folders, vaultdag's own state, git and the date.

Whatever has been asked about is looked at again on each update, and its key is a topic of the delta.
"""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from vaultdag.index.store import Table
from vaultdag.sources.files import GONE, Files, Signature
from vaultdag.sources.walk import walk

FILE, FOLDER, EXISTS, TODAY, GIT = "file", "folder", "exists", "today", "git"
_GIT_FILES = ("HEAD", "logs/HEAD", "index")


class Probes:
    def __init__(self, files: Files, answers: Table[dict[str, Signature]]) -> None:
        self._files = files
        self._answers = answers

    def topic(self, kind: str, path: str = "") -> str:
        """Begin to follow something. The delta will have this topic whenever it changes."""
        self._answer(key := f"{kind}:{path}")
        return key

    def has_file(self, path: str) -> bool:
        return path in self._answer(f"{FILE}:{path}")

    def files_in(self, folder: str) -> list[str]:
        return list(self._answer(f"{FOLDER}:{folder}"))

    def exists(self, path: str) -> bool:
        return bool(self._answer(f"{EXISTS}:{path}"))

    def changes(self) -> Iterator[tuple[str, set[str], set[str]]]:
        """Each topic that changed, with the files that may have, and those of them that came or went."""
        for key, old in list(self._answers.items()):
            new = self._answers[key] = self._ask(key)
            edited = {
                path for path in (*old, *new) if new.get(path) is None or new[path] != old.get(path)
            }
            if edited:
                yield (
                    key,
                    edited if key.startswith((FILE, FOLDER)) else set(),
                    old.keys() ^ new.keys(),
                )

    def _answer(self, key: str) -> dict[str, Signature]:
        if key not in self._answers:
            self._answers[key] = self._ask(key)
        return self._answers[key]

    def _ask(self, key: str) -> dict[str, Signature]:
        kind, path = key.split(":", 1)
        with suppress(OSError, ValueError):  # the latter for a NUL
            if kind == FILE:
                return {path: self._files.signature(path)}
            if kind == FOLDER:
                found = walk(self._files.root, path).signatures if self._files.exists(path) else {}
                overlay = self._files.overlay
                planned = dict.fromkeys(other for other in overlay if other.startswith(path))
                return {
                    other: now
                    for other, now in (found | planned).items()
                    if overlay.get(other) != GONE
                }
            if kind == EXISTS:
                return {path: 0} if self._files.exists(path) else {}
            return {key: hash(time.localtime()[:3] if kind == TODAY else self._git_times(path))}
        return {}

    def _git_times(self, top: str) -> tuple[int, ...]:
        """In a worktree or submodule, `.git` is a file that names the real folder."""
        folder = self._files.locate(f"{top}.git")
        if os.path.isfile(folder):
            with open(folder, encoding="utf-8", errors="surrogateescape") as file:
                folder = os.path.join(
                    os.path.dirname(folder), file.read().removeprefix("gitdir:").strip()
                )
        locations = (os.path.join(folder, name) for name in _GIT_FILES)
        statuses = (os.stat(found) for found in locations if os.path.exists(found))
        return tuple(
            hash((status.st_ino, status.st_size, status.st_mtime_ns)) for status in statuses
        )
