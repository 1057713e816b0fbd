"""What a note's inputs were in the tree of its last real edit.

An input that the note listed then is whatever its entry named in that tree. Only an input that was
added later is traced backwards from today's file.
"""

from contextlib import suppress
from functools import cached_property

from vaultdag.adoption.file_histories import REVIEW_BY_HAND, CannotSayError, FileHistories
from vaultdag.adoption.past_digests import PastDigests
from vaultdag.freshness.inputs import CurrentInput
from vaultdag.freshness.tracker import Tracker
from vaultdag.groups import group_by_key
from vaultdag.index.past import PastEntry
from vaultdag.ledger.digests import is_view
from vaultdag.ledger.records import UNKNOWN
from vaultdag.sources.git import MissingObjectError
from vaultdag.sources.history import Tree
from vaultdag.syntax.file_names import with_anchor
from vaultdag.text import fold, nfc

_INPUT_NOT_IN_GIT = f"one of their inputs is not committed to git; {REVIEW_BY_HAND}"


class PastInputs:
    """Sets one note's inputs beside the entries that it had in a tree."""

    def __init__(
        self,
        tracker: Tracker,
        past: FileHistories,
        digests: PastDigests,
        tree: Tree,
        reader: str,
        written: list[PastEntry],
    ) -> None:
        self._tracker = tracker
        self._index = tracker.index
        self._past = past
        self._digests = digests
        self._tree = tree
        self._reader = reader
        self._written = written
        self._by_target = group_by_key((fold(entry.target), entry) for entry in written)
        self._by_file = group_by_key((path, entry) for entry in written for path in entry.blobs)
        self._still_listed: set[str] = set()  # the targets of the entries that an input has matched

    def digest_input(self, current: CurrentInput) -> str | None:
        """Return the digest that an input had, or None if it was missing.

        Raise CannotSayError or MissingObjectError if git cannot show it.
        """
        entries = self._match_entries(current)
        self._still_listed.update(entry.target for entry in entries)
        named = [entry for entry in entries if entry.blobs]
        if current.path is None:
            return self._digest_lost(named[0]) if named else None
        if self._index.is_glob(current.path):
            blobs = self._list_glob(current.path, entries)
            return self._digests.of_glob(blobs, current.digest)
        if is_view(current.path, current.anchor):
            return self._digests.of_view(self._tree, current.path, current.anchor, self._reader)
        if not named:
            return self._digests.of_file(
                self._trace_file(current.path), current.path, current.anchor
            )

        # If the heading has been renamed since, the note read that section under its old name.
        [blob, *_] = named[0].blobs.values()
        for anchor in (current.anchor, *(entry.anchor for entry in named if entry.anchor)):
            if digest := self._digests.of_file(blob, current.path, anchor):
                return digest
        return None

    def digest_dropped_inputs(self) -> dict[str, str]:
        """Return the digest of each input that is listed no more and has changed or gone, by name.

        Call this after `digest_input` has been given every present input.
        """
        dropped = {}
        for entry in self._written:
            if entry.target in self._still_listed or not entry.blobs or self._is_unchanged(entry):
                continue
            if digest := self._digest_lost(entry):
                dropped[with_anchor(entry.target, entry.anchor)] = digest
        return dropped

    def _match_entries(self, current: CurrentInput) -> list[PastEntry]:
        """Return the entries then that stand for an input: by their spelling, else by its files."""
        is_glob = current.path is not None and self._index.is_glob(current.path)
        matches = []
        for target in self._targets.get(current.path or current.name, []):
            matches += self._by_target.get(fold(target), [])
        if current.path is not None and not any(entry.blobs for entry in matches):
            for path in list_files(self._tracker, current.path, self._reader):
                name = self._past.find_name_in(self._tree, path)
                matches += self._by_file.get(name or nfc(path), [])
        if current.path is not None:
            matches = [entry for entry in matches if entry.is_glob == is_glob or not entry.blobs]
        return sorted(matches, key=lambda entry: entry.anchor != current.anchor)

    @cached_property
    def _targets(self) -> dict[str, list[str]]:
        """How today's entries spell each input, by its path or, if it is missing, by its name."""
        return group_by_key(
            (entry.resolved_path or with_anchor(entry.target, entry.anchor), entry.target)
            for entry in self._tracker.list_entries(self._reader)
        )

    def _trace_file(self, path: str) -> str:
        """Return the blob that the tree has for a file, or else the file's first blob."""
        for name in (nfc(path), self._past.find_name_in(self._tree, path)):
            if name is not None and name in self._tree.blobs:
                return self._tree.blobs[name]
        versions = self._past.list_versions(path)
        if not versions:
            raise CannotSayError(_INPUT_NOT_IN_GIT)
        return versions[-1].blob

    def _list_glob(self, pattern: str, entries: list[PastEntry]) -> dict[str, str]:
        """Return the blobs of a glob's members then. One that is still in it has today's path."""
        members = list_files(self._tracker, pattern, self._reader)
        traced = {path: self._past.find_name_in(self._tree, path) for path in members}
        names = {path: name for path, name in traced.items() if name is not None}
        named = [entry.blobs for entry in entries if entry.blobs]
        if named:
            blobs = named[0]
        elif entries and names:
            return {}  # It was empty, and these files have been moved into it.
        else:
            blobs = {name: self._tree.blobs[name] for name in names.values()}
            blobs |= self._match_in_tree(pattern)
        if not blobs:
            return self._find_earliest_blobs(members)

        # A file that took the place of another member is compared with that one.
        renamed = {name: path for path, name in names.items() if nfc(path) not in blobs}
        spellings = {nfc(path): path for path in members} | renamed
        return {spellings.get(name, name): blob for name, blob in blobs.items()}

    def _match_in_tree(self, pattern: str) -> dict[str, str]:
        """Return the blobs of the tree's files that a glob matches, but for the note's own."""
        own_name = self._past.find_name_in(self._tree, self._reader)
        return {
            path: self._tree.blobs[path]
            for path in self._past.match_past_paths(pattern)
            if path in self._tree.blobs and path != own_name and path not in self._index.reports
        }

    def _find_earliest_blobs(self, paths: list[str]) -> dict[str, str]:
        """Return, by path, the blobs that were added by the first commit to add any of `paths`."""
        firsts = {}
        for path in paths:
            versions = self._past.list_versions(path)
            if versions:
                firsts[path] = versions[-1]
        if paths and not firsts:
            raise CannotSayError(_INPUT_NOT_IN_GIT)
        earliest = min((first.commit for first in firsts.values()), default=None)
        return {path: first.blob for path, first in firsts.items() if first.commit == earliest}

    def _digest_lost(self, entry: PastEntry) -> str | None:
        """Return the digest of what an entry named, which the note no longer reaches.

        That is a change whatever the text was, so it does not matter if git cannot show it.
        """
        with suppress(CannotSayError, MissingObjectError):
            if entry.is_glob:
                return self._digests.of_glob(entry.blobs, present_digest=None)
            [(path, blob)] = entry.blobs.items()
            return self._digests.of_file(blob, path, entry.anchor) or self._digests.of_file(
                blob, path
            )
        return UNKNOWN

    def _is_unchanged(self, entry: PastEntry) -> bool:
        """Return whether each file that an entry named still says the same, wherever it is now."""
        for name, blob in entry.blobs.items():
            places = [name, *self._past.moves.find_later_paths(name)]
            path = next(filter(None, map(self._index.file_at, places)), None)
            if path is None:
                return False
            digest = self._tracker.digests.of(path, entry.anchor)
            if digest != self._digests.of_file(blob, path, entry.anchor):
                return False
        return True


def list_files(tracker: Tracker, path: str, reader: str) -> list[str]:
    """Return an input's files: the file itself, or a glob's members other than `reader`."""
    if not tracker.index.is_glob(path):
        return [path]
    return [member for member in tracker.digests.of_members(path) if member != reader]
