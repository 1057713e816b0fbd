"""Which note each record belongs to now, after edits and renames made outside vaultdag."""

from collections.abc import Callable, Iterable

from vaultdag.graph.dag import DECLARED_KINDS
from vaultdag.groups import by_key
from vaultdag.index.index import Index
from vaultdag.index.store import Cell, Table
from vaultdag.index.terms import Trait
from vaultdag.ledger.digests import Digests
from vaultdag.ledger.ledger import UNKNOWN, Ledger, Record
from vaultdag.syntax.file_names import is_note
from vaultdag.text import nfc

Records = list[Record]


class Placement:
    """Most records are steady: under the note's key, at its path, and with its content.

    Only the rest, which are loose, are followed on each run: by declared key, else by content, else by path.
    """

    def __init__(self, index: Index, ledger: Ledger, digests: Digests) -> None:
        self._index, self._ledger, self._digests = index, ledger, digests
        self._loose: Table[bool] = index.store.table("loose")  # by key
        self._unrecorded: Table[bool] = index.store.table(
            "unrecorded"
        )  # the nodes with no steady record
        self._searched: Cell[tuple[set[str], set[str]]] = Cell(
            index.store, "searched", (set(), set())
        )
        self.followed: dict[str, Record] = {}  # the loose records, by present path
        self.lost: Records = []

    def record(self, path: str) -> Record | None:
        if path in self.followed:
            return self.followed[path]
        record = self._ledger.get(self._index.key_of(path))
        return (
            record
            if record and record.node not in self._loose and record.path == nfc(path)
            else None
        )

    def update(
        self, paths: set[str], nodes: set[str], upgrade: Callable[[Records], Records]
    ) -> None:
        """`paths` and the records of `nodes` may have changed."""
        index, ledger = self._index, self._ledger
        records = {
            node: ledger.get(node)
            for node in nodes.union(*(ledger.at(nfc(path)) for path in paths))
        }
        homes = {node: self.home(record) for node, record in records.items() if record}
        self._digests.load((path, "") for path in homes.values() if path)
        for node, record in records.items():
            self._loose.put(node, bool(record) and not self._is_steady(record, homes[node]))
        paths.update(filter(None, homes.values()))
        for path in paths:
            self._unrecorded.put(
                path, path in index.nodes and index.is_note(path) and not self.record(path)
            )
        loose = upgrade([record for node in sorted(self._loose) if (record := ledger.get(node))])
        self._by_path(self._by_content(self._by_unchanged_path(self._by_key(loose)), paths))
        placed = {record.node for record in self.followed.values()}
        self.lost += [record for record in loose if record.node not in placed]

    def home(self, record: Record) -> str | None:
        """The file at a record's path."""
        path = self._index.file_at(record.path)
        return path if path and nfc(path) == record.path else None

    def _is_steady(self, record: Record | None, path: str | None) -> bool:
        index = self._index
        if not record or not path or path in index.broken or self._ledger.is_contested(record):
            return False
        is_same = index.holders.get(record.node) == path or self._digests.of(path) == record.digest
        is_named = (record.node, record.kind) == (index.key_of(path), index.kind_of(path))
        return is_same and is_named and not record.is_of_format_1

    def _by_key(self, records: Records) -> Records:
        rest = []
        for record in records:
            path = self._index.holders.get(record.node)
            if path and (record.kind in DECLARED_KINDS or nfc(path) == record.path):
                self.followed[path] = record
            else:
                rest.append(record)
        # A merge can leave two keys for one path. The one that the note goes by now comes first.
        return sorted(
            rest, key=lambda record: self._index.key_of(self.home(record) or "") != record.node
        )

    def _by_unchanged_path(self, records: Records) -> Records:
        rest = []
        for record in records:
            path = self._free_path(record)
            if path and (path in self._index.broken or self._digests.of(path) == record.digest):
                self.followed[path] = record
            else:
                rest.append(record)
        return rest

    def _by_content(self, loose: Records, changed: set[str]) -> Records:
        claimed = {self._free_path(record) for record in loose}
        seekers = by_key((record.digest, record) for record in loose)
        holders = self._holders(self._unrecorded if loose else (), claimed)
        # Renamed and stripped of its inputs at once, a reader is no node, and must not drop out unseen.
        gone = {
            r.digest for r in loose if r.inputs and not self.home(r) and r.digest not in holders
        }
        holders |= self._holders(self._notes_with(gone, changed), claimed)
        queue = list(seekers)
        for digest in queue:
            if len(seekers.get(digest, ())) == len(holders.get(digest, ())) == 1:
                [record], [path] = seekers.pop(digest), holders[digest]
                self.followed[path] = record
                if (vacated := self._free_path(record)) and (content := self._digests.of(vacated)):
                    holders.setdefault(content, []).append(vacated)
                    queue.append(content)
        return [record for record in loose if record.digest in seekers]

    def _by_path(self, loose: Records) -> None:
        doubts: dict[str, dict[str, str | None]] = {}
        for record in loose:
            seen = doubts.setdefault(record.digest, {})
            for name, digest in record.inputs.items():
                seen[name] = digest if seen.get(name, digest) == digest else UNKNOWN
        for record in loose:
            if path := self._free_path(record):
                # If it has the text of another displaced record, the two notes may have swapped names.
                other = doubts.get(self._digests.of(path) or "", {})
                doubted = {
                    name: UNKNOWN for name, d in record.inputs.items() if other.get(name, d) != d
                }
                self.followed[path] = record._replace(inputs=record.inputs | doubted)

    def _free_path(self, record: Record) -> str | None:
        """The record's own path, unless another record or another declared key has taken it."""
        index, path = self._index, self.home(record)
        if path is None or self.record(path):
            return None
        is_declared = record.kind in DECLARED_KINDS and index.kind_of(path) in DECLARED_KINDS
        is_taken = is_declared and index.key_of(path) != record.node and path not in index.broken
        return None if is_taken else path

    def _holders(self, paths: Iterable[str], claimed: set[str | None]) -> dict[str, list[str]]:
        index = self._index
        sound = (
            p for p in paths if is_note(p) and p not in index.unchecked and p not in index.broken
        )
        free = [path for path in sound if path not in claimed and not self.record(path)]
        self._digests.load((path, "") for path in free)
        return by_key((self._digests.of(path) or "", path) for path in free)

    def _notes_with(self, digests: set[str], changed: set[str]) -> set[str]:
        """The whole vault is searched once for a digest, and after that only what changes."""
        sought, found = self._searched.get()
        notes = self._index.filed.of(Trait.NOTE) if digests else set()
        candidates = (found | changed) & notes if digests <= sought else notes
        self._digests.load((path, "") for path in candidates)
        found = {path for path in candidates if self._digests.of(path) in digests}
        self._searched.set((digests, found))
        return found
