"""A repository's whole history, read in one pass: each file's versions, and what any commit held."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from vaultdag.groups import by_key
from vaultdag.sources.git import FILE_MODES, Git
from vaultdag.syntax.file_names import name_of

_LIST = ("rev-list", "--date-order", "--reverse", "--format=%as %P")
_DIFF = ("diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--raw", "--no-abbrev", "-l5000")


class Version(NamedTuple):
    """What one commit did to one file. A blob is empty where there is no file."""

    commit: int  # its place in `History.commits`
    path: str
    blob: str
    old_path: str
    old_blob: str
    is_guess: bool = False  # that it moved, which git does not confirm


class Commit(NamedTuple):
    name: str
    date: str
    parent: int | None  # the first
    is_merge: bool
    versions: list[Version]  # against that parent


class History:
    """The whole repository is read, or a vault that moved within it would seem to be written that day."""

    def __init__(self, git: Git, since: str = "") -> None:
        self.git = git
        self.head = git.commit("HEAD")
        self.commits = list(self._commits(since))  # oldest first
        self._by_path: dict[str, list[Version]] = {}
        self._read_versions()

    @cached_property
    def files(self) -> dict[str, str]:
        """The blob of each file in the last commit."""
        return self.git.tree(self.head)

    @property
    def paths(self) -> Iterable[str]:
        """Every path that a file has ever had."""
        return self._by_path.keys()

    def versions(self, path: str, blob: str = "", before: int | None = None) -> Iterator[Version]:
        """How a file came to be as it is in the last commit, newest first and through renames."""
        blob = blob or self.files.get(path, "")
        limit = len(self.commits) if before is None else before
        while blob and (version := self._origin(path, blob, limit)):
            yield version
            limit, path, blob = version.commit, version.old_path, version.old_blob

    def touching(self, path: str) -> list[Version]:
        return self._by_path.get(path, [])

    def every_version(self, path: str) -> list[Version]:
        """On any branch that was merged, and under earlier names too, newest first."""
        names = {path, *(version.path for version in self.versions(path))}
        return sorted(
            (found for name in names for found in self.touching(name) if found.blob), reverse=True
        )

    def blobs_at(self, wanted: Mapping[int, Iterable[str]]) -> dict[tuple[int, str], str]:
        """What some commits held at some paths. It goes down each line of first parents, and back."""
        children = by_key((commit.parent, number) for number, commit in enumerate(self.commits))
        held: dict[str, str] = {}
        found = {}
        steps = [(number, True) for number in children.get(None, ())]
        while steps:
            number, is_forward = steps.pop()
            versions = self.commits[number].versions
            changes = [(v[3:5], v[1:3]) if is_forward else (v[1:3], v[3:5]) for v in versions]
            for (path, _), _ in changes:
                held.pop(path, None)
            held.update(after for _, after in changes if after[1])
            if is_forward:
                found.update(
                    {(number, path): held[path] for path in wanted.get(number, ()) if path in held}
                )
                steps += [(number, False), *((child, True) for child in children.get(number, ()))]
        return found

    def _origin(self, path: str, blob: str, before: int) -> Version | None:
        """A merge is nobody's edit. Where it joined two edits, the later one stands for both."""
        merge = None
        for version in reversed(self.touching(path)):
            if version.commit < before and version.blob == blob:
                if not self.commits[version.commit].is_merge:
                    return version
                merge = version
        edits = (
            v
            for v in reversed(self.touching(path))
            if v.blob and not self.commits[v.commit].is_merge
        )
        return merge and next(
            (version for version in edits if version.commit < merge.commit), merge
        )

    def _commits(self, since: str) -> Iterator[Commit]:
        span = f"{since}..{self.head}" if since else self.head
        lines = self.git.text(*_LIST, span, "--").splitlines()
        numbers: dict[str, int] = {}
        self._pairs = []
        for header, details in zip(lines[::2], lines[1::2], strict=True):
            name, (date, *parents) = header.split()[1], details.split()
            self._pairs.append(" ".join([name, *parents[:1]]))
            yield Commit(
                name, date, numbers.get(parents[0]) if parents else None, len(parents) > 1, []
            )
            numbers[name] = len(numbers)

    def _read_versions(self) -> None:
        likeness = (
            "-M100%" if self.git.is_partial else "-M"
        )  # comparing files would need their text
        fields = iter(os.fsdecode(self.git.run(*_DIFF, likeness, feed=self._pairs)).split("\0"))
        number = -1
        for field in fields:
            if not field.startswith(":"):
                number += 1
                continue
            old_mode, mode, old_blob, blob, status = field[1:].split()
            old_path = self.git.from_top(next(fields))
            path = self.git.from_top(next(fields)) if status[0] == "R" else old_path
            blob, old_blob = blob * (mode in FILE_MODES), old_blob * (old_mode in FILE_MODES)
            self.commits[number].versions.append(Version(number, path, blob, old_path, old_blob))
        for commit in self.commits:
            commit.versions[:] = _with_moves(commit.versions)
            for version in commit.versions:
                self._by_path.setdefault(version.path, []).append(version)
                if version.old_path != version.path:
                    left = version._replace(path=version.old_path, blob="")
                    self._by_path.setdefault(left.path, []).append(left)


def _with_moves(versions: list[Version]) -> list[Version]:
    """A file that left one folder as its namesake entered another has moved, however much it changed."""
    gone = by_key(
        (name_of(found.path), found) for found in versions if found.old_blob and not found.blob
    )
    if not gone:
        return versions
    joined = dict.fromkeys(versions)
    for version in versions:
        if not version.old_blob and version.blob and len(gone.get(name_of(version.path), ())) == 1:
            [old] = gone.pop(name_of(version.path))
            del joined[old], joined[version]
            joined[version._replace(old_path=old.path, old_blob=old.old_blob, is_guess=True)] = None
    return list(joined)
