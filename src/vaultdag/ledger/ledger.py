"""The ledger: the record of reviews in .vaultdag/reviews.jsonl."""

from collections.abc import Callable, Container, Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.index.delta import Subscriber
from vaultdag.index.index import Index
from vaultdag.index.probes import ProbeKind
from vaultdag.index.schema import LedgerTables
from vaultdag.ledger.records import Record, format_record, merge_records, parse_record
from vaultdag.sources.shared_state import (
    REVIEWS,
    STATE_FOLDER,
    is_ledger,
    join_record_lines,
    read_state,
    split_record_lines,
)
from vaultdag.syntax.facts import checksum
from vaultdag.write.edit import Change

# Gives the records to go by in a vault that has no ledger file, or None if there are none.
Fallback = Callable[[], list[Record] | None]


class LedgerChanges(NamedTuple):
    """The records that were added, changed or removed: their keys, and their old and new paths."""

    keys: set[str]
    paths: set[str]


def load_ledger(index: Index, fallback: Fallback | None = None) -> "Ledger":
    """Return the vault's ledger, caught up with its files. Raise `StateError` if it is damaged."""
    ledger = Ledger(index)
    ledger.catch_up(fallback)
    return ledger


def read_ledger_files(index: Index) -> dict[str, bytes]:
    """Return the bytes of the ledger and of its conflict copies, by path."""
    state_files = index.hidden_files_in(f"{STATE_FOLDER}/")
    paths = {REVIEWS} | {path for path in state_files if is_ledger(path)}
    files = {}
    for path in sorted(paths):
        data = read_state(index.files, path)
        if data is not None:
            files[path] = data
    return files


class Ledger:
    """The records of a vault, by key.

    The lines are kept in the index's store, so `catch_up` parses only those that have changed.
    The conflict copies that a sync tool leaves beside the ledger are read as part of it.
    """

    def __init__(self, index: Index) -> None:
        self._index = index
        self._tables = index.open_tables(LedgerTables)
        self._parsed: dict[str, Record] = {}
        self._converted: Mapping[str, Record | None] = {}
        self._has_fallback_records = False

    def __len__(self) -> int:
        return len(self._tables.lines)

    @property
    def exists(self) -> bool:
        """Whether there is anything to compare with: a ledger file, or a fallback for one."""
        return self._has_files or self._has_fallback_records

    @property
    def format_1_records(self) -> list[Record]:
        """The records that hold a digest of format 1, as they are stored."""
        records = [self._get_stored(key) for key in sorted(self._tables.format_1_keys)]
        return [record for record in records if record]

    def get(self, key: str) -> Record | None:
        """Return the record for a key, if there is one."""
        if key in self._converted:
            return self._converted[key]
        return self._get_stored(key)

    def keys_at(self, path: str) -> AbstractSet[str]:
        """Return the keys of the records that have this path."""
        return self._tables.keys_by_path.of(path)

    def needs_rewriting(self, record: Record) -> bool:
        """Return whether a record has a rival for its key or path, or is in an old format."""
        return (
            len(self._tables.lines[record.node]) > 1
            or len(self.keys_at(record.path)) > 1
            or record.node in self._tables.format_1_keys
        )

    def catch_up(self, fallback: Fallback | None = None) -> None:
        """Read the ledger's files again if they may have changed. With none, use `fallback`."""
        delta = self._index.pending_delta(Subscriber.LEDGER)
        state_folder = self._index.watch(ProbeKind.FOLDER, f"{STATE_FOLDER}/")
        if delta is None or delta.affects(state_folder):
            self._load_files()
        if not self._has_files:
            records = fallback() if fallback else None
            self._replace_lines({format_record(record): REVIEWS for record in records or ()})
            self._has_fallback_records = records is not None
        self._index.mark_caught_up(Subscriber.LEDGER)

    def use_converted(self, records: Mapping[str, Record | None]) -> None:
        """Have `get` answer with these records for their keys. Nothing stored is changed."""
        self._converted = records

    def take_changes(self, *, all_keys: bool) -> LedgerChanges:
        """Return the records that have changed since the last call, and forget them.

        With `all_keys`, every key in the ledger counts as changed.
        """
        keys = set(self._tables.changed_keys.get())
        if all_keys:
            keys.update(self._tables.lines)
        paths = {self._index.file_at(path) or path for path in self._tables.changed_paths.get()}
        self._tables.changed_keys.set(set())
        self._tables.changed_paths.set(set())
        return LedgerChanges(keys, paths)

    def plan_rewrite(self, removed: Iterable[Record], added: Iterable[Record]) -> list[Change]:
        """Return the changes to files that replace some records by others, the ledger's own first.

        Conflict copies are deleted. They have been read into the records, and would only cast
        doubt on later reviews.
        """
        files = read_ledger_files(self._index)
        if _checksum_files(files) != self._tables.checksums.get():
            raise RefusedError(f"{REVIEWS} changed while vaultdag was working; try again")

        lines_by_key = dict(self._tables.lines.whole())
        for record in removed:
            lines_by_key.pop(record.node, None)
        for record in added:
            lines_by_key[record.node] = (format_record(self._outrank_stored(record)),)
        data = join_record_lines(line for lines in lines_by_key.values() for line in lines)

        rewrite = Change(REVIEWS, files.pop(REVIEWS, None), data)
        deletions = [Change(path, before, None) for path, before in files.items()]
        return [rewrite, *deletions]

    @property
    def _has_files(self) -> bool:
        return bool(self._tables.checksums.get())

    def _get_stored(self, key: str) -> Record | None:
        """Return the record that a key's lines amount to, before any conversion."""
        if key not in self._parsed:
            lines = self._tables.lines.get(key)
            if not lines:
                return None
            self._parsed[key] = merge_records([parse_record(line, REVIEWS) for line in lines])
        return self._parsed[key]

    def _outrank_stored(self, record: Record) -> Record:
        """Return the record, ranked above the one that it replaces, which a merge may restore."""
        stored = self._get_stored(record.node)
        if stored and stored != record and stored.rank >= record.rank:
            return record._replace(counter=stored.counter, moves=stored.moves + 1)
        return record

    def _load_files(self) -> None:
        """Store the lines of the ledger's files, unless the files are as they were last time."""
        files = read_ledger_files(self._index)
        checksums = _checksum_files(files)
        if checksums == self._tables.checksums.get():
            return
        places = {}
        for path, data in files.items():
            for number, line in split_record_lines(data):
                places[line] = f"{path}:{number}"
        self._replace_lines(places)
        self._tables.checksums.set(checksums)

    def _replace_lines(self, places: dict[bytes, str]) -> None:
        """Store these lines and no others, and note which records that changes.

        `places` gives each line's file and number, for the message if it is damaged.
        """
        new_lines_by_key = self._compare_lines(places)
        if not new_lines_by_key:
            return
        changed_keys = set(self._tables.changed_keys.get())
        changed_paths = set(self._tables.changed_paths.get())
        for key, new_lines in new_lines_by_key.items():
            changed_keys.add(key)
            changed_paths.update(self._update_key(key, new_lines, places))
        self._tables.changed_keys.set(changed_keys)
        self._tables.changed_paths.set(changed_paths)

    def _compare_lines(self, places: dict[bytes, str]) -> dict[str, list[bytes]]:
        """Return each key that gains or loses a line, with the lines that it gains.

        Every new line is parsed here, so a damaged one is refused before anything has changed.
        """
        stored = self._tables.lines.whole()
        key_by_line = {line: key for key, lines in stored.items() for line in lines}
        new_lines_by_key: dict[str, list[bytes]] = {}
        for line in key_by_line.keys() - places.keys():
            new_lines_by_key[key_by_line[line]] = []
        for line in places.keys() - key_by_line.keys():
            key = parse_record(line, places[line]).node
            new_lines_by_key.setdefault(key, []).append(line)
        return new_lines_by_key

    def _update_key(
        self, key: str, new_lines: list[bytes], all_lines: Container[bytes]
    ) -> set[str]:
        """Add a key's new lines and drop those not in `all_lines`. Return its old and new paths."""
        old = self._get_stored(key)
        kept_lines = [line for line in self._tables.lines.get(key, ()) if line in all_lines]
        self._tables.lines.put(key, tuple(sorted(new_lines + kept_lines)))
        self._parsed.pop(key, None)
        new = self._get_stored(key)

        old_paths = {old.path} if old else set()
        new_paths = {new.path} if new else set()
        self._tables.keys_by_path.refile(key, old_paths, new_paths)
        self._tables.format_1_keys.put(key, new is not None and new.is_of_format_1)
        return old_paths | new_paths


def _checksum_files(files: dict[str, bytes]) -> dict[str, bytes]:
    return {path: checksum(data) for path, data in files.items()}
