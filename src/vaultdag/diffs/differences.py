"""Finding which files, or parts of files, lie behind a change to an input."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from vaultdag.diffs.snapshots import decode_listing
from vaultdag.diffs.texts import TextFinder
from vaultdag.freshness.inputs import ChangeKind, CurrentInput, InputChange
from vaultdag.freshness.tracker import Tracker
from vaultdag.ledger.digests import WHOLE_FILE
from vaultdag.syntax.file_names import is_note, split_input_name
from vaultdag.text import nfc

_EMPTY_LISTING = b"{}"


class FileDifference(NamedTuple):
    """What happened to one file, or part of one. A change to a glob may be made of many.

    Attributes:
        path: The file.
        anchor: The part of it.
        old_digest: Its digest at the review, or None if it was not there.
        new_digest: Its digest now, or None if it is not there.
        former_path: Its path at the review, if it has been renamed.
    """

    path: str
    anchor: str
    old_digest: str | None
    new_digest: str | None
    former_path: str | None = None

    @property
    def digests(self) -> list[str]:
        """The digests of the versions that exist."""
        return [digest for digest in (self.old_digest, self.new_digest) if digest]

    @property
    def can_be_classified(self) -> bool:
        """Whether it is a note with two versions. Any other edit counts as one of content."""
        return bool(self.old_digest and self.new_digest) and is_note(self.path)


class DifferenceFinder:
    """Breaks a change to an input into the edits of single files."""

    def __init__(self, tracker: Tracker, texts: TextFinder) -> None:
        self._tracker = tracker
        self._texts = texts
        self._glob_edits: dict[tuple[str, bytes], list[FileDifference]] = {}

    @cached_property
    def _recorded_paths(self) -> dict[str, str]:
        """The path in each record whose note may have been renamed or deleted, by its key."""
        records = [*self._tracker.unmatched_records, *self._tracker.rematched_records.values()]
        return {record.node: record.path for record in records}

    def list_edits(self, reader: str, change: InputChange) -> list[FileDifference] | None:
        """Return the edits that make up a change, or None if a glob's old members are unknown.

        An input that the note no longer lists has none.
        """
        current = change.pair.current
        old_digest = change.pair.recorded_digest
        if current is None or not (old_digest or current.digest):
            return []
        if current.path and self._tracker.index.is_glob(current.path):
            return self._list_member_edits(current.path, old_digest, reader)
        edit = self._find_file_edit(current, change.pair.recorded_name or "", old_digest)
        return [edit] if edit else []

    def list_edits_or_losses(self, reader: str, change: InputChange) -> list[FileDifference] | None:
        """Return `list_edits`, with an input that is no longer listed taken as deleted."""
        name = change.name
        old_digest = change.pair.recorded_digest
        if change.kind is not ChangeKind.REMOVED or not old_digest:
            return self.list_edits(reader, change)
        if _is_glob_name(name):
            listing = self._texts.find_listing(name, old_digest, reader)
            if listing is None:
                return None
            edits = _compare_members(decode_listing(listing), {})
            return [edit for edit in edits if edit.path != nfc(reader)]
        key, anchor = split_input_name(name, self._find_path)
        return [FileDifference(self._find_path(key) or key, anchor, old_digest, new_digest=None)]

    def _find_path(self, key: str) -> str | None:
        """Return the file that has a key, or that had it when it was an input."""
        index = self._tracker.index
        path = index.path_of(key) or self._recorded_paths.get(key)
        return path or index.file_at(f"{key}.md") or index.file_at(key)

    def _find_file_edit(
        self, current: CurrentInput, recorded_name: str, old_digest: str | None
    ) -> FileDifference | None:
        """Return the edit to an input that is one file, or None if it is a glob that is missing."""
        recorded_key = recorded_name.removesuffix(f"#{current.anchor}")
        recorded_path = self._recorded_paths.get(recorded_key)
        if current.path:
            former_path = recorded_path if recorded_path != current.path else None
            return FileDifference(
                current.path, current.anchor, old_digest, current.digest, former_path
            )
        if not recorded_path and _is_glob_name(recorded_key):
            return None
        return FileDifference(recorded_path or recorded_key, current.anchor, old_digest, None)

    def _list_member_edits(
        self, pattern: str, old_digest: str | None, reader: str
    ) -> list[FileDifference] | None:
        """Return the edits to a glob's members but `reader`, or None if they cannot be known."""
        listing: bytes | None = _EMPTY_LISTING
        if old_digest:
            listing = self._texts.find_listing(pattern, old_digest, reader)
        if listing is None:
            return None
        # The readers inside a glob share one listing of it, which is compared only once.
        if (pattern, listing) not in self._glob_edits:
            members = self._tracker.digests.of_members(pattern)
            self._glob_edits[pattern, listing] = _compare_members(decode_listing(listing), members)
        return [
            edit for edit in self._glob_edits[pattern, listing] if nfc(edit.path) != nfc(reader)
        ]


def _is_glob_name(name: str) -> bool:
    """Return whether an input's name in a record is that of a glob or a folder."""
    return "*" in name or name.endswith("/")


def _compare_members(old: Mapping[str, str], new: Mapping[str, str]) -> list[FileDifference]:
    """Return an edit for each member of a glob that came, went or changed, sorted by path.

    Both mappings give digests by path, and the old paths are in NFC.
    """
    only_old = dict(old)
    edits = []
    for path, digest in new.items():
        old_digest = only_old.pop(nfc(path), None)
        if old_digest != digest:
            edits.append(FileDifference(path, WHOLE_FILE, old_digest, digest))
    for path, digest in only_old.items():
        edits.append(FileDifference(path, WHOLE_FILE, digest, new_digest=None))
    return sorted(edits, key=lambda edit: edit.path)
