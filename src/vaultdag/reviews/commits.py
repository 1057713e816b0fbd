"""Which commits made the change to an input, and whether git proves that they alone did."""

from collections.abc import Iterator, Set
from contextlib import contextmanager, suppress
from typing import NamedTuple

from vaultdag.diffs.differences import FileDifference
from vaultdag.diffs.disk_texts import TextRequest
from vaultdag.diffs.git_texts import read_past_part
from vaultdag.diffs.past_views import MAX_KEPT_COMMITS, PastViews
from vaultdag.freshness.inputs import CurrentInput, InputChange
from vaultdag.ledger.digests import is_view
from vaultdag.ledger.records import FORMAT_1_PREFIX
from vaultdag.reviews.ancestry import Ancestry
from vaultdag.reviews.queue import Freshness
from vaultdag.similarity import OpcodeTag, align
from vaultdag.sources.commit_log import Commit, FileChange
from vaultdag.sources.git import BlobReader, Git, GitError
from vaultdag.syntax.content import Content
from vaultdag.text import nfc

# How many versions of a file are looked at before the search for the reviewed one is given up.
_MAX_VERSIONS = 1000


class Origin(NamedTuple):
    """Where a change came from.

    Attributes:
        hashes: The commits that took part in it.
        is_proven: Whether they lead all the way from the reviewed text to the present one.
    """

    hashes: frozenset[str] = frozenset()
    is_proven: bool = False

    def is_within(self, hashes: Set[str]) -> bool:
        """Return whether it is proven that nothing but some of these commits made the change."""
        return self.is_proven and bool(self.hashes) and self.hashes <= hashes


class _Trail(NamedTuple):
    """What was found on the way back from a file's last commit.

    Attributes:
        commits: The numbers of the commits that changed what the note reads of it.
        reaches_review: Whether the way led to the reviewed text. If not, `commits` go back too far.
        is_committed: Whether the last commit has the present text.
    """

    commits: frozenset[int] = frozenset()
    reaches_review: bool = False
    is_committed: bool = False


@contextmanager
def open_tracer(freshness: Freshness) -> Iterator["CommitTracer"]:
    """Yield a tracer for a vault's changes. Raise `GitError` if its history cannot be read."""
    git = Git(freshness.tracker.index.root)
    ancestry = Ancestry(git)
    with git.open_blob_reader() as read_blob:
        yield CommitTracer(freshness, ancestry, read_blob)


class CommitTracer:
    """Follows changed inputs back through git's history, to the text that was reviewed.

    Versions are compared by digest, so a commit counts only if it changed what the note reads:
    not if it renamed the file, or edited another section or an ignored property.
    """

    def __init__(self, freshness: Freshness, ancestry: Ancestry, read_blob: BlobReader) -> None:
        self.ancestry = ancestry
        self._freshness = freshness
        self._read_blob = read_blob
        self._views = PastViews(freshness.tracker.index, ancestry.git)
        # Many notes may read the same input, so each edit and each version is looked at only once.
        self._trails: dict[FileDifference, _Trail] = {}
        self._parts: dict[tuple[str, TextRequest], dict[str, bytes]] = {}

    def trace(self, reader: str, change: InputChange) -> Origin:
        """Return the origin of one change to an input of `reader`.

        An input that the note has begun or ceased to list has none, as it did not itself change.
        """
        current = change.pair.current
        if change.pair.recorded_name is None or current is None:
            return Origin()
        if current.path and is_view(current.path, current.anchor):
            return self._trace_view(reader, current, change.pair.recorded_digest)
        reviewed = self._freshness.assessment.review_date_of(reader) or ""
        trails = [
            self._get_trail(edit) for edit in self._freshness.list_edits(reader, change) or ()
        ]
        hashes = set()
        for trail in trails:
            for number in trail.commits:
                commit = self.ancestry.history.commits[number]
                if trail.reaches_review or commit.date >= reviewed:
                    hashes.add(commit.sha)
        is_proven = all(trail.reaches_review and trail.is_committed for trail in trails)
        return Origin(frozenset(hashes), is_proven)

    def _trace_view(self, reader: str, current: CurrentInput, reviewed: str | None) -> Origin:
        """Return the commits that changed a view's rows, going back by first parents.

        A merge is so taken to have made all the changes that it brings in.
        """

        def digest_rows(commit: Commit) -> str | None:
            rows = self._views.read_rows(commit.sha, current.path or "", current.anchor, reader)
            return rows.content.digest if rows else None

        commits = self.ancestry.history.commits
        commit = commits[self.ancestry.head]
        hashes: set[str] = set()
        with suppress(GitError):
            digest = digest_rows(commit)
            is_committed = digest == current.digest
            for _ in range(MAX_KEPT_COMMITS - 1):
                if digest == reviewed:
                    return Origin(frozenset(hashes), is_proven=is_committed)
                if commit.parent is None:
                    break
                earlier_digest = digest_rows(commits[commit.parent])
                if earlier_digest != digest:
                    hashes.add(commit.sha)
                commit = commits[commit.parent]
                digest = earlier_digest
        return Origin()

    def _get_trail(self, edit: FileDifference) -> _Trail:
        """Return an edit's trail, which is empty if git lacks a version that is needed."""
        if edit not in self._trails:
            try:
                self._trails[edit] = self._follow(edit)
            except GitError:
                self._trails[edit] = _Trail()
        return self._trails[edit]

    def _follow(self, edit: FileDifference) -> _Trail:
        """Go back from the last commit, newest first, until each branch is at the reviewed text."""
        ancestry = self.ancestry
        names = self._list_names(edit)
        latest = self._find_version(ancestry.head, names)
        is_committed = self._has_digest(latest, edit, edit.new_digest)
        reviewed_commits: list[int] = []  # where a branch was found to have the reviewed text
        commits: set[int] = set()
        visited: set[FileChange | None] = set()
        pending = {latest}
        while pending:
            version = max(pending, key=_commit_of)
            pending.remove(version)
            visited.add(version)
            if self._has_digest(version, edit, edit.old_digest):
                reviewed_commits.append(_commit_of(version))
            elif version and not self._lies_behind(version.commit, reviewed_commits):
                sha = ancestry.history.commits[version.commit].sha
                if len(visited) > _MAX_VERSIONS or sha in ancestry.git.shallow_boundary:
                    return _Trail(frozenset(commits))
                earlier, is_author = self._step_back(version, edit, names)
                pending.update(other for other in earlier if other not in visited)
                if is_author:
                    commits.add(version.commit)
        return _Trail(frozenset(commits), bool(reviewed_commits), is_committed)

    def _lies_behind(self, commit: int, reviewed_commits: list[int]) -> bool:
        """Return whether a review has covered a commit, as where a branch began before it."""
        return any(commit in self.ancestry.find_ancestors(other) for other in reviewed_commits)

    def _step_back(
        self, version: FileChange, edit: FileDifference, names: list[str]
    ) -> tuple[list[FileChange | None], bool]:
        """Return the versions that one came from, and whether its commit edited the text itself."""
        names = [version.old_path, version.path, *names] if names[1:] else names
        parents = self.ancestry.list_parents(version.commit)
        earlier = [self._find_version(parent, names) for parent in parents] or [None]
        part = self._read_part(version, edit)
        for other in earlier:
            if self._read_part(other, edit).keys() == part.keys():
                return [other], False
        if len(parents) != 2:
            return earlier, True

        # A merge that only joins two edits is nobody's edit: it adds what only the other had.
        base = self.ancestry.find_merge_base(*parents)
        original = None if base is None else self._find_version(base, names)
        ours, theirs = earlier
        brought_in = self._compare(ours, version, edit)
        our_edits = self._compare(original, ours, edit)
        their_edits = self._compare(original, theirs, edit)
        expected = [place for place in their_edits if place not in our_edits]
        return earlier, not brought_in or brought_in != expected

    def _list_names(self, edit: FileDifference) -> list[str]:
        """Return the paths under which git may know an edited file, the latest first.

        A file that came or went has only one, since that may have been by a move.
        """
        names = [nfc(edit.path)]
        if edit.old_digest and edit.new_digest:
            if edit.former_path and names[0] not in self.ancestry.history.files:
                names.append(nfc(edit.former_path))  # the move is not committed yet
            names += [
                version.old_path for version in self.ancestry.history.trace_versions(names[-1])
            ]
            names.append(nfc(edit.former_path or edit.path))
        return list(dict.fromkeys(names))

    def _find_version(self, commit: int, names: list[str]) -> FileChange | None:
        """Return the change that left a file as a commit has it, under the first name that fits.

        That is a deletion if the file is gone, and None if it has never existed.
        """
        changes = [self.ancestry.find_last_change(name, commit) for name in dict.fromkeys(names)]
        for change in changes:
            if change and change.blob:
                return change
        return max(changes, key=_commit_of)

    def _has_digest(
        self, version: FileChange | None, edit: FileDifference, digest: str | None
    ) -> bool:
        """Return whether a version has a digest, or, for None, whether it lacks the part."""
        if digest is None:
            return not self._read_part(version, edit)
        is_old_format = digest.startswith(FORMAT_1_PREFIX)
        return digest in self._read_part(version, edit, FORMAT_1_PREFIX if is_old_format else "")

    def _read_part(
        self, version: FileChange | None, edit: FileDifference, digest_prefix: str = ""
    ) -> dict[str, bytes]:
        """Return the text that a note reads of a version, by its digest. It is empty if missing."""
        if version is None or version.blob is None:
            return {}
        request = TextRequest(digest_prefix, edit.path, edit.anchor)
        if (version.blob, request) not in self._parts:
            data = self._read_blob(version.blob)
            index = self._freshness.tracker.index
            self._parts[version.blob, request] = read_past_part(index, data, request)
        return self._parts[version.blob, request]

    def _compare(
        self, old: FileChange | None, new: FileChange | None, edit: FileDifference
    ) -> list[tuple[list[str], list[str]]]:
        """Return the removed and the added lines of each place where two versions differ."""
        old_lines = self._read_lines(old, edit)
        new_lines = self._read_lines(new, edit)
        return [
            (old_lines[run.old_start : run.old_end], new_lines[run.new_start : run.new_end])
            for run in align(old_lines, new_lines)
            if run.tag is not OpcodeTag.EQUAL
        ]

    def _read_lines(self, version: FileChange | None, edit: FileDifference) -> list[str]:
        """Return the lines that a note reads of a version. A binary file has none."""
        text = b"".join(self._read_part(version, edit).values())
        return Content.decode(text).text.split("\n") if text else []


def _commit_of(version: FileChange | None) -> int:
    """Return the number of a version's commit. A file's absence comes before every commit."""
    return version.commit if version else -1
