"""Reviews from git: a note counts as reviewed when its body was last really edited.

A commit is given by its number, which is its place in `History.commits`, oldest first.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from vaultdag.freshness.inputs import CurrentInput
from vaultdag.freshness.tracker import Tracker
from vaultdag.ledger.digest_jobs import read_parts
from vaultdag.ledger.digests import digest_glob, recipe_for
from vaultdag.ledger.records import UNCOMMITTED
from vaultdag.sources.files import read
from vaultdag.sources.git import BlobReader, Git, GitError
from vaultdag.sources.history import History, Version
from vaultdag.sources.patterns import PathIndex
from vaultdag.sources.renames import MoveHistory, find_committed_moves, find_uncommitted_moves
from vaultdag.syntax.change_class import is_real_edit
from vaultdag.syntax.file_names import is_note
from vaultdag.syntax.reduction import reduce_body
from vaultdag.text import nfc

# The reasons why git cannot give a review for some notes, as the user is told them.
_SHALLOW_CLONE = (
    "the clone is shallow, and ends before their last edit; run `git fetch --unshallow`, then init"
)
_REVIEW_BY_HAND = "check them and run `vaultdag review`"
_NOT_IN_GIT = f"git does not hold them; {_REVIEW_BY_HAND}"
_INPUT_NOT_IN_GIT = f"git does not hold one of their inputs; {_REVIEW_BY_HAND}"
_UNREADABLE_VERSION = (
    f"an earlier version is not UTF-8 or never closes its properties; {_REVIEW_BY_HAND}"
)

# How many of the notes that one commit deleted are read in search of a rename that git missed.
_MAX_RENAME_CANDIDATES = 50


class Seed(NamedTuple):
    """A review to record for one note, as of its last real edit."""

    commit: str  # the edit's hash, or UNCOMMITTED
    date: str
    inputs: dict[str, str | None]  # each input's digest then. One that git lacks is left out
    later_commits: dict[str, set[int]]  # for each input that differs now, the commits to it since


@dataclass
class Seeds:
    """What git's history says about some notes.

    Attributes:
        by_path: The seed of each note that has one.
        unknown: For each other note, why git cannot say.
        texts: The earlier texts of inputs, by digest, from which diffs can be shown.
        listings: The earlier members of globs with their digests, by the glob's digest.
    """

    by_path: dict[str, Seed] = field(default_factory=dict)
    unknown: dict[str, str] = field(default_factory=dict)
    texts: dict[str, bytes] = field(default_factory=dict)
    listings: dict[str, dict[str, str]] = field(default_factory=dict)


class _CannotSayError(Exception):
    """git cannot tell when one note was last edited. The message is the reason."""


def find_seeds(tracker: Tracker, paths: list[str], today: str) -> Seeds:
    """Return the inputs of each note as they stood at its last real edit.

    If git fails, or there is no repository, every note is `unknown` for that reason.
    """
    if not paths:
        return Seeds()
    git = Git(tracker.index.root)
    try:
        history = History(git)
        operation = git.find_unfinished_operation()
        if operation:
            raise GitError(f"{operation} is in progress; finish it, then run init again")
        with git.open_blob_reader() as read_blob:
            return _Seeder(tracker, history, read_blob).run(paths, today)
    except GitError as error:
        return Seeds(unknown=dict.fromkeys(paths, str(error)))


class _FileHistories:
    """The past of each file that is on disk now, followed through renames."""

    def __init__(self, tracker: Tracker, history: History, read_blob: BlobReader) -> None:
        self._files = tracker.index.files
        self._history = history
        self._read_blob = read_blob
        self._versions: dict[str, list[Version]] = {}

        changed = history.git.list_changed_since(history.head)
        self._changed = set(changed)
        uncommitted = find_uncommitted_moves(history.files, changed, self._files)
        self._committed_paths = {new: old for old, new in uncommitted.items() if new}
        self._moves = MoveHistory(find_committed_moves(history) | uncommitted)

    def list_versions(self, path: str) -> list[Version]:
        """Return a file's committed versions, newest first. There are none if git lacks it."""
        if path not in self._versions:
            self._versions[path] = list(self._history.trace_versions(self._to_committed_path(path)))
        return self._versions[path]

    def collect_names(self, paths: Iterable[str]) -> set[str]:
        """Return every path that any of these files has had in git."""
        return {version.path for path in paths for version in self.list_versions(path)}

    def is_on_disk(self, path: str, blob: str) -> bool:
        """Return whether `blob` is the version of a file that is on disk now."""
        return self._history.files.get(nfc(path)) == blob and nfc(path) not in self._changed

    def find_last_real_edit(self, path: str) -> int | None:
        """Return the commit that last really edited a note's body, or else the one that made it.

        Return None if that edit is not committed yet. Raise _CannotSayError if git cannot tell.
        """
        versions = self.list_versions(path)
        if not versions:
            raise _CannotSayError(_NOT_IN_GIT)
        if nfc(path) in self._changed:
            committed = self._read_blob(self._history.files[self._to_committed_path(path)])
            if self._is_real_edit(path, committed, read(self._files.source(path))):
                return None

        while True:
            for version in versions:
                if self._history.commits[version.commit].sha in self._history.git.shallow_boundary:
                    raise _CannotSayError(_SHALLOW_CLONE)
                if version.old_blob and version.old_blob != version.blob:
                    old = self._read_blob(version.old_blob)
                    if self._is_real_edit(path, old, self._read_blob(version.blob)):
                        return version.commit
            first = versions[-1]
            versions = self._trace_missed_rename(first)
            if not versions:
                return first.commit

    def _to_committed_path(self, path: str) -> str:
        """Return the path that a file on disk has in the last commit."""
        return self._committed_paths.get(path, nfc(path))

    def _is_real_edit(self, path: str, old: bytes, new: bytes) -> bool:
        """Return whether a note's body changed in more than formatting and renamed links."""
        if not is_note(path):  # A manifest has no body.
            return False
        old_body = reduce_body(old)
        new_body = reduce_body(new)
        if old_body is None or new_body is None:
            raise _CannotSayError(_UNREADABLE_VERSION)
        return is_real_edit(old_body, new_body, self._moves.is_rename)

    def _trace_missed_rename(self, first: Version) -> list[Version]:
        """Return the versions of a note with the same body that was deleted as `first` was added.

        git misses the rename of a short note whose properties changed too.
        """
        changes = self._history.commits[first.commit].changes
        deleted = [change for change in changes if not change.blob and is_note(change.path)]
        if not deleted:
            return []
        body = reduce_body(self._read_blob(first.blob))
        if not body:
            return []
        for old in deleted[:_MAX_RENAME_CANDIDATES]:
            if old.old_blob and reduce_body(self._read_blob(old.old_blob)) == body:
                return list(self._history.trace_versions(old.path, old.old_blob, first.commit))
        return []


class _Seeder:
    """Works out the seeds of some notes. It is run once."""

    def __init__(self, tracker: Tracker, history: History, read_blob: BlobReader) -> None:
        self._tracker = tracker
        self._index = tracker.index
        self._history = history
        self._read_blob = read_blob
        self._past = _FileHistories(tracker, history, read_blob)
        self._seeds = Seeds()
        self._blobs: dict[tuple[int, str], str] = {}  # what a commit held at a path
        self._digests: dict[tuple[str, str], str | None] = {}  # by blob and anchor
        self._past_matches: dict[str, list[str]] = {}  # by glob

    def run(self, paths: list[str], today: str) -> Seeds:
        """Return the seeds of these notes. An edit that is not committed yet is dated `today`."""
        workers = self._index.workers
        last_edits: dict[str, int] = {}
        for path in paths:
            workers.report_progress(len(last_edits), len(paths), "Reading history")
            try:
                commit = self._past.find_last_real_edit(path)
            except _CannotSayError as error:
                self._seeds.unknown[path] = str(error)
                continue
            if commit is None:
                digests = self._tracker.input_digests_of(path)
                self._seeds.by_path[path] = Seed(UNCOMMITTED, today, digests, later_commits={})
            else:
                last_edits[path] = commit

        # One walk through the history finds what every one of those commits held.
        wanted: dict[int, set[str]] = {}
        for path, commit in last_edits.items():
            wanted.setdefault(commit, set()).update(self._collect_input_paths(path))
        self._blobs = self._history.find_blobs_at(wanted)

        for path, commit in last_edits.items():
            self._add_seed(path, commit)
        workers.report_progress(len(paths), len(paths))
        return self._seeds

    def _collect_input_paths(self, reader: str) -> set[str]:
        """Return every path at which one of a note's inputs may have been, in any commit."""
        paths: set[str] = set()
        for current in self._tracker.inputs_of(reader):
            if current.path is None:
                continue
            if self._index.is_glob(current.path):
                paths |= self._past.collect_names(self._tracker.digests.of_members(current.path))
                paths.update(self._match_past_paths(current.path))
            else:
                paths |= self._past.collect_names([current.path])
        return paths

    def _add_seed(self, reader: str, commit: int) -> None:
        """Add the seed of a note that was last edited in `commit`, or else why it has none."""
        inputs = self._tracker.inputs_of(reader)
        digests = {}
        later_commits = {}
        for current in inputs:
            if current.path is None:
                digests[current.name] = current.digest
                continue
            files = self._list_files(current.path, reader)
            if files and not any(self._past.list_versions(path) for path in files):
                continue  # git has never held this input.
            if self._index.is_glob(current.path):
                digests[current.name] = self._digest_glob_at(commit, current, files, reader)
            else:
                digests[current.name] = self._digest_file_at(commit, current.path, current.anchor)
            if digests[current.name] != current.digest:
                later_commits[current.name] = self._find_commits_after(commit, files)

        # An input that git lacks matters only if the note would otherwise be fresh.
        if len(digests) < len(inputs) and not later_commits:
            self._seeds.unknown[reader] = _INPUT_NOT_IN_GIT
        else:
            edit = self._history.commits[commit]
            self._seeds.by_path[reader] = Seed(edit.sha, edit.date, digests, later_commits)

    def _list_files(self, path: str, reader: str) -> list[str]:
        """Return an input's files: the file itself, or a glob's members other than `reader`."""
        if not self._index.is_glob(path):
            return [path]
        return [member for member in self._tracker.digests.of_members(path) if member != reader]

    def _find_commits_after(self, commit: int, files: list[str]) -> set[int]:
        """Return the commits after `commit` that changed any of these files."""
        versions = [version for path in files for version in self._past.list_versions(path)]
        return {version.commit for version in versions if version.commit > commit}

    def _digest_file_at(self, commit: int, path: str, anchor: str) -> str | None:
        """Return the digest of a file or section in a commit, or of its first version if later."""
        blob = self._find_blob_at(commit, path)
        if blob is None:
            blob = self._past.list_versions(path)[-1].blob
        return self._digest_blob(blob, path, anchor)

    def _digest_glob_at(
        self, commit: int, glob: CurrentInput, members: list[str], reader: str
    ) -> str:
        """Return the digest of a glob in a commit, or of its first files if it had none yet.

        `members` are the files that it matches today. If it differs now, its listing is kept.
        """
        assert glob.path is not None
        blobs = {}
        for path in members:
            blob = self._find_blob_at(commit, path)
            if blob is not None:
                blobs[path] = blob
        # Add the files that it matched then, and that have since been deleted or moved away.
        still_here = self._past.collect_names([*members, reader])
        for path in self._match_past_paths(glob.path):
            if path not in still_here and (commit, path) in self._blobs:
                blobs[path] = self._blobs[commit, path]
        if not blobs:
            blobs = self._find_earliest_blobs(members)

        listing = {
            nfc(path): self._digest_blob(blob, path, "") or "" for path, blob in blobs.items()
        }
        digest = digest_glob(listing)
        if digest != glob.digest:
            self._seeds.listings[digest] = listing
        return digest

    def _find_earliest_blobs(self, paths: list[str]) -> dict[str, str]:
        """Return, by path, the blobs that were added by the first commit to add any of `paths`."""
        firsts = {}
        for path in paths:
            versions = self._past.list_versions(path)
            if versions:
                firsts[path] = versions[-1]
        earliest = min((first.commit for first in firsts.values()), default=None)
        return {path: first.blob for path, first in firsts.items() if first.commit == earliest}

    def _find_blob_at(self, commit: int, path: str) -> str | None:
        """Return the blob that a commit held for a file, under any name, or None if it held none.

        The names that the file had up to that commit are tried first, and then all of them.
        """
        versions = self._past.list_versions(path)
        until_then = [version for version in versions if version.commit <= commit]
        for version in (*until_then, *reversed(versions)):
            if (commit, version.path) in self._blobs:
                return self._blobs[commit, version.path]
        return None

    def _digest_blob(self, blob: str, path: str, anchor: str) -> str | None:
        """Return the digest of one version of a file or section, and keep its text for diffs."""
        # A filter, such as Git LFS, makes a blob differ from its file, so the file is preferred.
        if self._past.is_on_disk(path, blob):
            return self._tracker.digests.of(path, anchor)
        if (blob, anchor) not in self._digests:
            recipe = recipe_for(self._index, path)
            texts = read_parts(recipe, self._read_blob(blob), path, (anchor,))
            self._seeds.texts.update(texts)
            # There is one text, under its digest, or none if that version lacks the section.
            self._digests[blob, anchor] = next(iter(texts), None)
        return self._digests[blob, anchor]

    def _match_past_paths(self, glob: str) -> list[str]:
        """Return the paths that a glob matches, among all that files have ever had."""
        if glob not in self._past_matches:
            self._past_matches[glob] = self._past_paths.match_visible(glob)
        return self._past_matches[glob]

    @cached_property
    def _past_paths(self) -> PathIndex:
        """Every path that a file has had in git, but those of generated reports."""
        reports = self._index.reports
        return PathIndex(path for path in self._history.paths if path not in reports)
