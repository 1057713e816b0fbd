"""A repository's history, read in one pass: each file's versions, and what any commit held.

A commit's *number* is its place in `History.commits`. A *blob* is git's hash of a file's content.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from vaultdag.groups import group_by_key
from vaultdag.sources.commit_log import Commit, FileChange, read_commits
from vaultdag.sources.git import Git
from vaultdag.syntax.file_names import name_of

# Prints the commits that `git subtree` has marked. Without `--squash`, it marks only merges.
_LIST_SQUASHES = ("rev-list", "--no-merges", "--basic-regexp", "--grep=^git-subtree-split: ")


class Version(NamedTuple):
    """A file as one commit left it, and what it was before."""

    commit: int  # the commit's number
    path: str
    blob: str
    old_path: str  # the same as `path`, unless the file moved
    old_blob: str | None  # None if the commit added the file


class Tree(NamedTuple):
    """The files of one commit, as `History.walk_trees` passes it."""

    commit: int  # the commit's number
    blobs: Mapping[str, str]  # by path
    touched: set[str]  # the paths that may differ from the tree before this one in the walk


class History:
    """The commits that lead to HEAD, or only those after the commit `since`.

    Making one runs git, and may raise GitError. The whole repository is read, and not only the
    vault's folder: otherwise a vault that moved within it would seem to be written on that day.
    """

    def __init__(self, git: Git, since: str | None = None) -> None:
        self.git = git
        self.head = git.resolve_commit("HEAD")
        self.commits = read_commits(git, f"{since}..{self.head}" if since else self.head)
        self._changes_by_path = _group_changes_by_path(self.commits)

    @cached_property
    def files(self) -> dict[str, str]:
        """The blob of each file in the last commit, by its path."""
        return self.git.list_tree(self.head)

    @cached_property
    def squashed_subtrees(self) -> set[str]:
        """The hashes of the commits into which `git subtree --squash` has folded other history."""
        return set(self.git.run_for_text(*_LIST_SQUASHES, self.head, "--").split())

    @property
    def paths(self) -> Collection[str]:
        """Every path that a file has ever had."""
        return self._changes_by_path.keys()

    def list_changes(self, path: str) -> list[FileChange]:
        """Return every change at a path, oldest first. A move away is listed as a deletion."""
        return self._changes_by_path.get(path, [])

    def trace_versions(
        self, path: str, blob: str | None = None, before: int | None = None
    ) -> Iterator[Version]:
        """Yield the versions by which a file came to be as it is, newest first and through moves.

        It starts from the last commit, or else from `blob` as it stood before the commit `before`.
        """
        blob = blob or self.files.get(path)
        if before is None:
            before = len(self.commits)
        while blob:
            version = self._find_origin(path, blob, before)
            if version is None:
                return
            yield version
            path = version.old_path
            blob = version.old_blob
            before = version.commit

    def list_all_versions(self, path: str) -> list[Version]:
        """Return a file's versions, newest first, from every merged branch and earlier name."""
        paths = {path, *(version.path for version in self.trace_versions(path))}
        versions = [version for name in paths for version in self.list_versions_at(name)]
        return sorted(versions, key=lambda version: (version.commit, version.path), reverse=True)

    def find_blobs_at(self, wanted: Mapping[int, Iterable[str]]) -> dict[tuple[int, str], str]:
        """Return the blobs that some commits held at some paths, by commit number and path.

        `wanted` lists the paths for each commit. A path that held no file is left out.
        """
        found = {}
        for tree in self.walk_trees(wanted):
            for path in wanted[tree.commit]:
                if path in tree.blobs:
                    found[tree.commit, path] = tree.blobs[path]
        return found

    def walk_trees(self, wanted: Iterable[int]) -> Iterator[Tree]:
        """Yield the tree of each of these commits. Each is valid only until the next is asked for.

        The whole walk costs no more than the history's changes, however many trees are wanted.
        """
        # Visit the tree of first parents, depth first. Each commit's changes are applied on the
        # way in and reverted on the way out, so `blobs` always holds the visited commit's files.
        children = group_by_key(
            (commit.parent, number) for number, commit in enumerate(self.commits)
        )
        unvisited = set(wanted)
        blobs: dict[str, str] = {}
        touched: set[str] = set()
        applied = set()
        pending = list(children.get(None, []))
        while pending and unvisited:
            number = pending[-1]
            changes = self.commits[number].changes
            for change in changes:
                touched.update((change.path, change.old_path))
            if number in applied:
                _revert_changes(blobs, changes)
                pending.pop()
                continue
            _apply_changes(blobs, changes)
            applied.add(number)
            pending.extend(children.get(number, []))
            if number in unvisited:
                unvisited.remove(number)
                yield Tree(number, blobs, touched)
                touched = set()

    def _find_origin(self, path: str, blob: str, before: int) -> Version | None:
        """Return the latest version that put this blob at this path, before a given commit.

        A merge is nobody's edit, so an ordinary commit is preferred. It may be in another folder,
        from which a subtree was imported. Where only a merge made the blob, by joining two edits,
        the later of those edits stands for both.
        """
        earliest_merge = None
        for version in _walk_back(self._changes_by_content.get((path, blob), []), before):
            if not self.commits[version.commit].is_merge:
                return version
            earliest_merge = version
        if earliest_merge is None:
            return None
        namesakes = self._changes_by_name_and_content[name_of(path), blob]
        for changes in (namesakes, self.list_changes(path)):
            for version in _walk_back(changes, earliest_merge.commit):
                if not self.commits[version.commit].is_merge:
                    return version
        return earliest_merge

    @cached_property
    def _changes_by_content(self) -> dict[tuple[str, str | None], list[FileChange]]:
        """The changes that left each blob at each path, oldest first."""
        changes = (change for commit in self.commits for change in commit.changes)
        return group_by_key(((change.path, change.blob), change) for change in changes)

    @cached_property
    def _changes_by_name_and_content(self) -> dict[tuple[str, str | None], list[FileChange]]:
        """The changes that left each blob under each file name, in any folder, oldest first."""
        changes = (change for commit in self.commits for change in commit.changes)
        return group_by_key(((name_of(change.path), change.blob), change) for change in changes)

    def list_versions_at(self, path: str) -> list[Version]:
        """Return every version that any commit left at exactly this path, newest first."""
        return list(_walk_back(self.list_changes(path), len(self.commits)))


def _walk_back(changes: list[FileChange], before: int) -> Iterator[Version]:
    """Yield, newest first, the versions that some changes left before a commit.

    `changes` must be in the order of their commits.
    """
    end = bisect_left(changes, before, key=lambda change: change.commit)
    for position in reversed(range(end)):
        change = changes[position]
        if change.blob:
            yield Version(change.commit, change.path, change.blob, change.old_path, change.old_blob)


def _apply_changes(tree: dict[str, str], changes: list[FileChange]) -> None:
    """Turn the blobs of a commit's parent, by path, into those of the commit."""
    for change in changes:
        tree.pop(change.old_path, None)
    for change in changes:
        if change.blob:
            tree[change.path] = change.blob


def _revert_changes(tree: dict[str, str], changes: list[FileChange]) -> None:
    """Turn the blobs of a commit, by path, back into those of its parent."""
    for change in changes:
        tree.pop(change.path, None)
    for change in changes:
        if change.old_blob:
            tree[change.old_path] = change.old_blob


def _group_changes_by_path(commits: list[Commit]) -> dict[str, list[FileChange]]:
    """Return the changes at each path, oldest first. A move is also a deletion at its old path."""
    by_path: dict[str, list[FileChange]] = {}
    for commit in commits:
        for change in commit.changes:
            by_path.setdefault(change.path, []).append(change)
            if change.old_path != change.path:
                deletion = change._replace(path=change.old_path, blob=None)
                by_path.setdefault(deletion.path, []).append(deletion)
    return by_path
