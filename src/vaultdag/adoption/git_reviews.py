"""Reviews from git: a note counts as reviewed when its body was last really edited.

A note is fresh only if git shows that each of its inputs was then as it is now.
"""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from vaultdag.adoption.file_histories import CannotSayError, FileHistories
from vaultdag.adoption.last_edit import LastEditFinder
from vaultdag.adoption.past_digests import PastDigests
from vaultdag.adoption.past_inputs import PastInputs, list_files
from vaultdag.freshness.tracker import Tracker
from vaultdag.groups import group_by_key
from vaultdag.index.past import PastEntry, PastIndex
from vaultdag.ledger.digests import is_view
from vaultdag.ledger.records import UNCOMMITTED, InputDigests
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.git import Git, GitError, MissingObjectError
from vaultdag.sources.history import History, Tree, Version

# What goes wrong for one note alone.
_NO_PROOF = (CannotSayError, MissingObjectError, OSError)


class Seed(NamedTuple):
    """A review to record for one note, as of its last real edit."""

    commit: str  # the edit's hash, or UNCOMMITTED
    date: str
    inputs: InputDigests  # each input's digest then. One that git cannot show is left out
    changed: list[str]  # the inputs that differ now
    commits_behind: int  # how many commits have changed those since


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
            past = FileHistories(tracker.index.files, history, read_blob)
            return _Seeder(tracker, past).run(paths, today)
    except GitError as error:
        return Seeds(unknown=dict.fromkeys(paths, str(error)))


class _Seeder:
    """Works out the seeds of some notes. It is run once."""

    def __init__(self, tracker: Tracker, past: FileHistories) -> None:
        self._tracker = tracker
        self._index = tracker.index
        self._past = past
        self._history = past.history
        self._digests = PastDigests(tracker, past)
        self._seeds = Seeds(texts=self._digests.texts, listings=self._digests.listings)
        self._commits: dict[str, list[int]] = {}  # those that changed each file, oldest first

    def run(self, paths: list[str], today: str) -> Seeds:
        """Return the seeds of these notes. An edit that is not committed yet is dated `today`."""
        edits = self._find_last_edits(paths, today)
        roots = {path: self._find_former_root(path, edit) for path, edit in edits.items()}
        past_indexes = {
            root: PastIndex(self._index, root, self._history.paths, self._past.read_blob)
            for root in set(roots.values())
        }

        # One walk through the history passes the tree of every one of those edits.
        readers = group_by_key((edit.commit, path) for path, edit in edits.items())
        for tree in self._history.walk_trees(readers):
            for past_index in past_indexes.values():
                past_index.move_to(tree)
            for path in readers[tree.commit]:
                try:
                    written = self._read_entries(past_indexes[roots[path]], edits[path])
                    self._seeds.by_path[path] = self._make_seed(path, tree, written)
                except _NO_PROOF as error:
                    self._seeds.unknown[path] = str(error)
        self._index.workers.report_progress(len(paths), len(paths))
        return self._seeds

    def _find_last_edits(self, paths: list[str], today: str) -> dict[str, Version]:
        """Return each note's last real edit, and settle the notes that have none in git."""
        finder = LastEditFinder(self._past, self._index.config.ignore_sections)
        edits = {}
        for done, path in enumerate(paths):
            self._index.workers.report_progress(done, len(paths), "Reading history")
            try:
                edit = finder.find(path)
            except _NO_PROOF as error:
                self._seeds.unknown[path] = str(error)
                continue
            if edit is None:
                digests = self._tracker.input_digests_of(path)
                self._seeds.by_path[path] = Seed(UNCOMMITTED, today, digests, [], commits_behind=0)
            else:
                edits[path] = edit
        return edits

    def _find_former_root(self, path: str, edit: Version) -> str:
        """Return the folder that was the vault at a note's edit, or nothing if it is the same.

        It was another if the note has since come in from outside, with the rest of its path intact.
        """
        if not is_outside(edit.path):
            return ""
        names = self._past.find_names(path)
        for outer in (edit.path, *filter(is_outside, names)):
            for inner in names:
                if not is_outside(inner) and outer.endswith(f"/{inner}"):
                    return outer.removesuffix(inner)
        return ""

    def _read_entries(self, past_index: PastIndex, edit: Version) -> list[PastEntry]:
        """Return the entries of one version of a note, seeing through projections."""
        entries = []
        pending = {edit.path: edit.blob}
        expanded = set()
        while pending:
            path, blob = pending.popitem()
            expanded.add(path)
            for entry in past_index.read_entries(path, blob):
                if not entry.is_projection:
                    entries.append(entry)
                elif expanded.isdisjoint(entry.blobs):
                    pending |= entry.blobs
        return entries

    def _make_seed(self, reader: str, tree: Tree, written: list[PastEntry]) -> Seed:
        """Return the seed of a note that was last edited in a tree, where it had these entries."""
        past_inputs = PastInputs(self._tracker, self._past, self._digests, tree, reader, written)
        digests: InputDigests = {}
        changed = []
        doubt = None
        for current in self._tracker.inputs_of(reader):
            try:
                digests[current.name] = past_inputs.digest_input(current)
            except _NO_PROOF as error:
                doubt = error
                continue
            if digests[current.name] != current.digest:
                changed.append(current)
        dropped = past_inputs.digest_dropped_inputs()

        # An input that git cannot show matters only if the note would otherwise be fresh.
        if doubt and not changed and not dropped:
            raise doubt
        later_commits = set()
        for current in changed:
            files = list_files(self._tracker, current.path, reader) if current.path else []
            if current.path and current.digest and is_view(current.path, current.anchor):
                files += self._tracker.digests.views.list_rows(current.path, current.anchor, reader)
            for path in files:
                later_commits.update(self._list_commits_after(tree.commit, path))
        edit = self._history.commits[tree.commit]
        names = [current.name for current in changed] + list(dropped)
        return Seed(edit.sha, edit.date, digests | dropped, names, len(later_commits))

    def _list_commits_after(self, commit: int, path: str) -> list[int]:
        """Return the commits after `commit` that changed a file."""
        if path not in self._commits:
            self._commits[path] = sorted(
                version.commit for version in self._past.list_versions(path)
            )
        commits = self._commits[path]
        return commits[bisect_right(commits, commit) :]
