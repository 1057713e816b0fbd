"""Watches what the walk of the vault does not see: dot folders, vaultdag's state, git and the date.

Whatever has been asked about once is looked at again on each update. If it changed, the update's
delta affects its probe.
"""

import os
import time
from enum import Enum
from typing import NamedTuple

from vaultdag.index.store import Table
from vaultdag.sources.dot_globs import match_dot_glob
from vaultdag.sources.files import DELETED, Files, Signature
from vaultdag.sources.walk import walk

# A commit, a checkout, a fetch or a `git add` changes at least one of these files in `.git`.
_GIT_FILES = ("HEAD", "logs/HEAD", "FETCH_HEAD", "index", "reftable/tables.list")
# Fetching the rest of a shallow or a partial clone changes one of these, which worktrees share.
_SHARED_GIT_FILES = ("shallow", "objects/pack", "FETCH_HEAD")

Signatures = dict[str, Signature]


class ProbeKind(Enum):
    """What a probe looks at."""

    FILE = "file"  # the contents of one file
    FOLDER = "folder"  # the contents of every file beneath a folder
    GLOB = "glob"  # the contents of every file that a glob for dot files matches
    EXISTS = "exists"  # only whether a file or a folder is there
    TODAY = "today"  # the date
    GIT = "git"  # the state of the repository whose top folder is the path


class Probe(NamedTuple):
    """One thing that is watched. A folder's path ends in a slash."""

    kind: ProbeKind
    path: str = ""

    @property
    def key(self) -> str:
        """The string under which this probe is stored."""
        return f"{self.kind.value}:{self.path}"

    @classmethod
    def from_key(cls, key: str) -> "Probe":
        """Return the probe that is stored under a key."""
        kind, _, path = key.partition(":")
        return cls(ProbeKind(kind), path)


class ProbeChange(NamedTuple):
    """A probe whose answer has changed, or may have."""

    probe: Probe
    edited: set[str]  # the files whose contents may have changed
    added_or_removed: set[str]


class Probes:
    """The probes of one index, each with its last answer."""

    def __init__(self, files: Files, answers: Table[Signatures]) -> None:
        self._files = files
        self._answers = answers

    def watch(self, probe: Probe) -> Signatures:
        """Return a probe's answer as of the last update, and start watching it if it is new."""
        key = probe.key
        if key not in self._answers:
            self._answers[key] = self._look(probe)
        return self._answers[key]

    def update(self) -> list[ProbeChange]:
        """Look again at everything that is watched, and return what changed."""
        changes = []
        for key, old in list(self._answers.items()):
            probe = Probe.from_key(key)
            new = self._look(probe)
            self._answers[key] = new
            # A file with no signature was written too recently to be sure of.
            differing = {
                path for path in (*old, *new) if new.get(path) is None or new[path] != old.get(path)
            }
            if differing:
                watches_contents = probe.kind in (ProbeKind.FILE, ProbeKind.FOLDER, ProbeKind.GLOB)
                edited = differing if watches_contents else set()
                changes.append(ProbeChange(probe, edited, old.keys() ^ new.keys()))
        return changes

    def _look(self, probe: Probe) -> Signatures:
        """Return the present signatures of what a probe watches, or none if it cannot be read."""
        try:
            match probe.kind:
                case ProbeKind.FILE:
                    return {probe.path: self._files.signature(probe.path)}
                case ProbeKind.FOLDER:
                    return self._list_folder(probe.path)
                case ProbeKind.GLOB:
                    return match_dot_glob(self._files, probe.path)
                case ProbeKind.EXISTS:
                    return {probe.path: 0} if self._exists(probe.path) else {}
                case ProbeKind.TODAY:
                    now = time.localtime()
                    return {probe.key: hash((now.tm_year, now.tm_mon, now.tm_mday))}
                case ProbeKind.GIT:
                    return {probe.key: self._compute_git_signature(probe.path)}
        except (OSError, ValueError):  # a NUL in a path raises ValueError
            return {}

    def _exists(self, path: str) -> bool:
        """Return whether a file or a folder is there, even a folder that only the overlay has."""
        return self._files.exists(path) or any(
            other.startswith(f"{path}/") and source is not DELETED
            for other, source in self._files.overlay.items()
        )

    def _list_folder(self, folder: str) -> Signatures:
        """Return the signature of each file beneath a folder, with planned edits laid over it."""
        signatures: Signatures = {}
        if self._files.exists(folder):
            signatures = walk(self._files.root, folder).signatures
        for path, source in self._files.overlay.items():
            if not path.startswith(folder):
                continue
            if source is DELETED:
                signatures.pop(path, None)
            else:
                signatures[path] = None
        return signatures

    def _compute_git_signature(self, top: str) -> int:
        """Return a number that changes when the repository's history or its staged files do."""
        git_folder = self._find_git_folder(top)
        shared_folder = _find_shared_git_folder(git_folder)
        locations = [os.path.join(git_folder, name) for name in _GIT_FILES]
        locations += [os.path.join(shared_folder, name) for name in _SHARED_GIT_FILES]
        states = []
        for location in locations:
            if os.path.exists(location):
                status = os.stat(location)
                states.append((status.st_ino, status.st_size, status.st_mtime_ns))
        return hash(tuple(states))

    def _find_git_folder(self, top: str) -> str:
        """Return where git keeps the data of the repository whose top folder is `top`."""
        location = self._files.locate(f"{top}.git")
        if not os.path.isfile(location):
            return location
        # In a worktree or a submodule, `.git` is a file that names the real folder.
        with open(location, encoding="utf-8", errors="surrogateescape") as file:
            real_folder = file.read().removeprefix("gitdir:").strip()
        return os.path.join(os.path.dirname(location), real_folder)


def _find_shared_git_folder(git_folder: str) -> str:
    """Return the folder that holds a repository's history, which a worktree's own folder names."""
    location = os.path.join(git_folder, "commondir")
    if not os.path.isfile(location):
        return git_folder
    with open(location, encoding="utf-8", errors="surrogateescape") as file:
        return os.path.join(git_folder, file.read().strip())
