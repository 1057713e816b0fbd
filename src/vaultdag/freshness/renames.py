"""Matching each record to its note, after edits and renames that were made outside vaultdag."""

from collections.abc import Iterable
from functools import cached_property

from vaultdag.graph.dag import DECLARED_KINDS
from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.index.schema import RenameTables
from vaultdag.index.terms import Trait
from vaultdag.ledger.digests import Digests
from vaultdag.ledger.ledger import Ledger
from vaultdag.ledger.records import UNKNOWN, InputDigests, Record
from vaultdag.syntax.file_names import is_note
from vaultdag.text import nfc


class RecordMatcher:
    """Decides which note each record of the ledger belongs to now.

    Most records are *exact*: they have their note's key, path and content. The store remembers
    which are not, and only those are matched again on each run: by declared key, else by content,
    else by path.

    Attributes:
        rematched: The inexact records that belong to a note, by that note's present path.
        unmatched: The records that belong to no note.
    """

    def __init__(self, index: Index, ledger: Ledger, digests: Digests) -> None:
        self._index = index
        self._ledger = ledger
        self._digests = digests
        self._tables = index.open_tables(RenameTables)
        self.rematched: dict[str, Record] = {}
        self.unmatched: list[Record] = []

    @cached_property
    def present_keys(self) -> dict[str, str]:
        """The key that each rematched record's note has now, by the key in the record."""
        return {record.node: self._index.key_of(path) for path, record in self.rematched.items()}

    def record_of(self, path: str) -> Record | None:
        """Return the record that belongs to the file at a path, if any does."""
        if path in self.rematched:
            return self.rematched[path]
        record = self._ledger.get(self._index.key_of(path))
        if record and record.node not in self._tables.inexact_keys and record.path == nfc(path):
            return record
        return None

    def catch_up(self, changed_paths: set[str], changed_keys: set[str]) -> set[str]:
        """Match records to notes, given the files and the records that may have changed.

        Return the changed paths, together with the paths of the changed records' files.
        """
        keys = set(changed_keys)
        for path in changed_paths:
            keys.update(self._ledger.keys_at(nfc(path)))
        paths = changed_paths | self._update_inexact_keys(keys)
        for path in paths:
            is_note_in_graph = self._index.is_node(path) and self._index.can_have_inputs(path)
            self._tables.unrecorded.put(path, is_note_in_graph and not self.record_of(path))
        self._match_inexact_records(paths)
        return paths

    def keep_in_place(self, folder: str) -> list[str]:
        """Match a folder's unmatched records to their own paths, and return those paths.

        This is for a folder that cannot be listed, whose notes are probably still there.
        """
        inside = [record for record in self.unmatched if record.path.startswith(folder)]
        for record in inside:
            self.unmatched.remove(record)
            self.rematched[record.path] = record
        return [record.path for record in inside]

    def _update_inexact_keys(self, keys: set[str]) -> set[str]:
        """Note which of these keys have an inexact record. Return the files at their paths."""
        records = {key: self._ledger.get(key) for key in keys}
        paths = {key: self._find_file(record) for key, record in records.items() if record}
        files = {path for path in paths.values() if path}
        self._digests.load_files(files)
        for key, record in records.items():
            is_inexact = record is not None and not self._is_exact(record, paths[key])
            self._tables.inexact_keys.put(key, is_inexact)
        return files

    def _is_exact(self, record: Record, path: str | None) -> bool:
        """Return whether a record plainly belongs to `path`, the file at its recorded path."""
        index = self._index
        if path is None or path in index.broken or self._ledger.needs_rewriting(record):
            return False
        if record.node != index.key_of(path) or record.kind != index.kind_of(path):
            return False
        # A declared key vouches for its note, whatever the content.
        return (
            index.declared_keys.get(record.node) == path or self._digests.of(path) == record.digest
        )

    def _match_inexact_records(self, changed_paths: set[str]) -> None:
        """Put each inexact record in `rematched` or `unmatched`, strongest evidence first."""
        found = [self._ledger.get(key) for key in sorted(self._tables.inexact_keys)]
        records = [record for record in found if record]

        rest = self._match_by_key(records)
        # A merge can leave two keys for one path. The one that the note has now goes first.
        rest.sort(key=lambda record: not self._has_present_key(record))
        rest = self._match_unchanged(rest)
        rest = self._match_by_content(rest, changed_paths)
        self._match_by_path(rest)

        matched_keys = {record.node for record in self.rematched.values()}
        self.unmatched = [record for record in records if record.node not in matched_keys]

    def _match_by_key(self, records: list[Record]) -> list[Record]:
        """Match each record to the note that declares its key. Return the records left over."""
        rest = []
        for record in records:
            path = self._index.declared_keys.get(record.node)
            if path and (record.kind in DECLARED_KINDS or nfc(path) == record.path):
                self.rematched[path] = record
            else:
                rest.append(record)
        return rest

    def _match_unchanged(self, records: list[Record]) -> list[Record]:
        """Match each record to the file at its path, if that has the same content or is broken.

        Return the records left over.
        """
        rest = []
        for record in records:
            path = self._find_free_file(record)
            if path and (path in self._index.broken or self._digests.of(path) == record.digest):
                self.rematched[path] = record
            else:
                rest.append(record)
        return rest

    def _match_by_content(self, records: list[Record], changed_paths: set[str]) -> list[Record]:
        """Match a record to a note where they are the only two with some content.

        Return the records left over.
        """
        records_by_digest = group_by_key((record.digest, record) for record in records)
        notes_by_digest = self._find_renamed_notes(records, changed_paths)
        digests_to_try = list(records_by_digest)
        for digest in digests_to_try:  # the loop adds to this list
            paths = notes_by_digest.get(digest, [])
            if len(paths) != 1 or len(records_by_digest.get(digest, [])) != 1:
                continue
            [path] = paths
            [record] = records_by_digest.pop(digest)
            self.rematched[path] = record

            # Whatever is now at the path that this note left may have been renamed too.
            left_path = self._find_free_file(record)
            left_digest = self._digests.of(left_path) if left_path else None
            if left_path and left_digest:
                notes_by_digest.setdefault(left_digest, []).append(left_path)
                digests_to_try.append(left_digest)
        return [record for record in records if record.digest in records_by_digest]

    def _match_by_path(self, records: list[Record]) -> None:
        """Match each record to the file at its path, although the content differs.

        If that file has the content of another of these records, the two notes may have swapped
        names. The inputs on which the two records disagree then become unknown.
        """
        inputs_by_digest = _pool_inputs_by_digest(records)
        for record in records:
            path = self._find_free_file(record)
            if path is None:
                continue
            digest = self._digests.of(path)
            rival_inputs = inputs_by_digest.get(digest, {}) if digest else {}
            inputs = dict(record.inputs)
            for name, rival_digest in rival_inputs.items():
                if name in inputs and inputs[name] != rival_digest:
                    inputs[name] = UNKNOWN
            self.rematched[path] = record._replace(inputs=inputs)

    def _find_renamed_notes(
        self, records: list[Record], changed_paths: set[str]
    ) -> dict[str, list[str]]:
        """Return the notes that these records' notes could have been renamed to, by digest."""
        reserved = {self._find_free_file(record) for record in records}
        notes = self._group_free_notes(self._tables.unrecorded, reserved) if records else {}

        # A note that was renamed and lost its inputs at once is no longer in the graph. It must
        # not drop out unseen, so it is looked for among all the notes.
        not_found = {
            record.digest
            for record in records
            if record.inputs and not self._find_file(record) and record.digest not in notes
        }
        elsewhere = self._search_vault(not_found, changed_paths)
        return notes | self._group_free_notes(elsewhere, reserved)

    def _group_free_notes(
        self, paths: Iterable[str], reserved: set[str | None]
    ) -> dict[str, list[str]]:
        """Group by digest those notes that are checked, sound, unrecorded and not `reserved`."""
        free_notes = []
        for path in paths:
            if not is_note(path) or path in self._index.unchecked or path in self._index.broken:
                continue
            if path not in reserved and not self.record_of(path):
                free_notes.append(path)
        self._digests.load_files(free_notes)
        return group_by_key((self._digests.of(path) or "", path) for path in free_notes)

    def _search_vault(self, digests: set[str], changed_paths: set[str]) -> set[str]:
        """Return the notes that have one of these digests.

        The whole vault is read once for a digest. After that, only the files that change are.
        """
        found = set()
        if digests:
            candidates = self._index.files_with(Trait.NOTE)
            if digests <= self._tables.sought_digests.get():
                candidates = (self._tables.found_paths.get() | changed_paths) & candidates
            self._digests.load_files(candidates)
            found = {path for path in candidates if self._digests.of(path) in digests}
        self._tables.sought_digests.set(digests)
        self._tables.found_paths.set(found)
        return found

    def _find_file(self, record: Record) -> str | None:
        """Return the file at a record's path, if there is one in the same letter case."""
        path = self._index.file_at(record.path)
        return path if path and nfc(path) == record.path else None

    def _find_free_file(self, record: Record) -> str | None:
        """Return the file at a record's path, unless it has a record or declares another key."""
        index = self._index
        path = self._find_file(record)
        if path is None or self.record_of(path):
            return None
        are_both_declared = record.kind in DECLARED_KINDS and index.kind_of(path) in DECLARED_KINDS
        if are_both_declared and index.key_of(path) != record.node and path not in index.broken:
            return None
        return path

    def _has_present_key(self, record: Record) -> bool:
        """Return whether the file at a record's path goes by the record's key."""
        path = self._find_file(record)
        return path is not None and self._index.key_of(path) == record.node


def _pool_inputs_by_digest(records: list[Record]) -> dict[str, InputDigests]:
    """Return the inputs of the records that share each digest, unknown where they disagree."""
    pools: dict[str, InputDigests] = {}
    for record in records:
        pool = pools.setdefault(record.digest, {})
        for name, digest in record.inputs.items():
            if name in pool and pool[name] != digest:
                pool[name] = UNKNOWN
            else:
                pool[name] = digest
    return pools
