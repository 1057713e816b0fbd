"""The record of reviews, .vaultdag/reviews.jsonl. docs/formats.md describes it."""

from collections.abc import Callable, Iterable
from collections.abc import Set as AbstractSet
from datetime import date
from types import NoneType
from typing import Any, NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.index.index import Index
from vaultdag.index.probes import FOLDER
from vaultdag.index.store import Cell, Table
from vaultdag.sources import shared_state
from vaultdag.sources.shared_state import (
    REVIEWS,
    STATE_FOLDER,
    decode_record,
    is_ledger,
    read_state,
    record_line,
)
from vaultdag.syntax.facts import checksum
from vaultdag.write.edit import Change

UNKNOWN = "unknown"  # a digest that matches nothing, not even itself
UNCOMMITTED = "uncommitted"
FORMAT_1 = "1:"  # begins a digest that was made under the first definition
MISSING_IN_FORMAT_1 = "1:missing"
_FOLLOWER = "ledger"


class Record(NamedTuple):
    node: str
    path: str
    kind: str
    digest: str
    reviewed: (
        str | None
    )  # None: the record only keeps track of something that a reviewed note reads
    counter: int
    inputs: dict[str, str | None]  # None: it was missing
    moves: int = 0  # rewrites for a rename since the counter rose; they must never outrank a review
    commit: str = ""  # it is no review, but the note's last real edit in git

    @property
    def is_of_format_1(self) -> bool:
        return any(
            str(digest).startswith(FORMAT_1) for digest in (self.digest, *self.inputs.values())
        )


class Ledger:
    """The ledger's lines are kept in the index's store by key, so only those that change are read."""

    def __init__(
        self, index: Index, imported: Callable[[], list[Record] | None] = lambda: None
    ) -> None:
        """`imported` gives the records to go by where the vault has no ledger."""
        self._index = index
        self._lines: Table[tuple[bytes, ...]] = index.store.table("ledger")
        self._at = index.store.relation("ledger paths")
        self._changes: Cell[tuple[set[str], set[str]]] = Cell(
            index.store, "ledger changes", (set(), set())
        )
        self._checksums: Cell[dict[str, bytes]] = Cell(index.store, "ledger files", {})
        self._records: dict[str, Record] = {}
        delta, topic = index.unseen_by(_FOLLOWER), index.probes.topic(FOLDER, f"{STATE_FOLDER}/")
        if delta is None or topic in delta.topics:
            self._read(self._files())
        stand_ins = None if self._checksums.get() else imported()
        if not self._checksums.get():
            self._take({record_line(_fields_of(record)): "" for record in stand_ins or ()})
        self.exists = bool(self._checksums.get()) or stand_ins is not None
        index.mark_seen(_FOLLOWER)

    def __len__(self) -> int:
        return len(self._lines)

    def get(self, node: str) -> Record | None:
        if node not in self._records and (lines := self._lines.get(node)):
            self._records[node] = _merged([decode_record(REVIEWS, line, _record) for line in lines])
        return self._records.get(node)

    def at(self, path: str) -> AbstractSet[str]:
        """The keys that are recorded with this path."""
        return self._at.of(path)

    def is_contested(self, record: Record) -> bool:
        return len(self._lines[record.node]) > 1 or len(self.at(record.path)) > 1

    def take_changes(self, *, everything: bool) -> tuple[set[str], set[str]]:
        """The keys and the paths of the records that have changed since this was last asked."""
        nodes, paths = self._changes.get()
        self._changes.set((set(), set()))
        homes = {self._index.file_at(path) or path for path in paths}
        return {*nodes, *(self._lines if everything else ())}, homes

    def rewritten(self, olds: Iterable[Record], news: Iterable[Record]) -> list[Change]:
        """The conflict copies have been read into the records, and would only cast doubt on later reviews."""
        files, lines = self._files(), dict(self._lines.whole())
        if {path: checksum(data) for path, data in files.items()} != self._checksums.get():
            raise RefusedError(f"{REVIEWS} changed while vaultdag was working; try again")
        for record in olds:
            lines.pop(record.node, None)
        lines |= {
            record.node: (record_line(_fields_of(self._successor(record))),) for record in news
        }
        data = shared_state.joined_lines(line for repeats in lines.values() for line in repeats)
        ledger = Change(REVIEWS, files.pop(REVIEWS, None), data)
        return [ledger, *(Change(*copy, None) for copy in files.items())]

    def _successor(self, record: Record) -> Record:
        """A merge can bring an old line back, so each outranks the one that it replaces."""
        rival = self.get(record.node)
        if (
            rival
            and rival != record
            and (rival.counter, rival.moves) >= (record.counter, record.moves)
        ):
            return record._replace(counter=rival.counter, moves=rival.moves + 1)
        return record

    def _files(self) -> dict[str, bytes]:
        paths = sorted(
            {REVIEWS, *filter(is_ledger, self._index.probes.files_in(f"{STATE_FOLDER}/"))}
        )
        return {
            path: data
            for path in paths
            if (data := read_state(self._index.files, path)) is not None
        }

    def _read(self, files: dict[str, bytes]) -> None:
        checksums = {path: checksum(data) for path, data in files.items()}
        if checksums != self._checksums.get():
            numbered = (
                (path, *row)
                for path, data in files.items()
                for row in shared_state.record_lines(data)
            )
            self._take({line: f"{path}:{number}" for path, number, line in numbered})
            self._checksums.set(checksums)

    def _take(self, places: dict[bytes, str]) -> None:
        """Make these the lines. A damaged one is refused before anything changes."""
        known = {line: node for node, lines in self._lines.whole().items() for line in lines}
        arrived: dict[str, list[bytes]] = {known[line]: [] for line in known.keys() - places.keys()}
        for line in places.keys() - known.keys():
            arrived.setdefault(decode_record(places[line], line, _record).node, []).append(line)
        paths = set()
        for node, lines in arrived.items():
            old = self.get(node)
            self._records.pop(node, None)
            kept = (line for line in self._lines.get(node, ()) if line in places)
            self._lines.put(node, tuple(sorted([*lines, *kept])))
            was, now = ({record.path} if record else set[str]() for record in (old, self.get(node)))
            self._at.refile(node, was, now)
            paths |= was | now
        if arrived:
            self._changes.set(
                (self._changes.get()[0] | arrived.keys(), self._changes.get()[1] | paths)
            )


def _fields_of(record: Record) -> dict[str, object]:
    fields = record._asdict() | {"inputs": dict(sorted(record.inputs.items()))}
    return {
        name: value for name, value in fields.items() if value or name not in Record._field_defaults
    }


def _record(fields: dict[str, Any]) -> Record:
    record = Record(**{name: fields[name] for name in Record._fields if name in fields})
    if (
        {*map(type, record[:4]), type(record.commit)} != {str}
        or {type(record.counter), type(record.moves)} != {int}
        or not set(map(type, record.inputs.values())) <= {str, NoneType}
    ):
        raise TypeError
    if record.reviewed is not None:
        date.fromisoformat(record.reviewed)
    if fields["v"] == 1:
        inputs: dict[str, str | None] = {
            name: _of_format_1(digest) for name, digest in record.inputs.items()
        }
        return record._replace(digest=_of_format_1(record.digest), inputs=inputs)
    return record


def _of_format_1(digest: str | None) -> str:
    return (
        MISSING_IN_FORMAT_1
        if digest is None
        else digest
        if digest == UNKNOWN
        else FORMAT_1 + digest
    )


def _merged(repeats: list[Record]) -> Record:
    """The one that was rewritten most often. Where two tie, only what both saw counts as reviewed."""
    if len(repeats) == 1:
        return repeats[0]
    rank = max((record.counter, record.moves) for record in repeats)
    best, *ties = sorted(
        (r for r in repeats if (r.counter, r.moves) == rank), key=lambda record: record[:3]
    )
    for other in ties:
        inputs = {
            name: digest
            if best.inputs.get(name, UNKNOWN) == other.inputs.get(name, UNKNOWN)
            else UNKNOWN
            for name, digest in (best.inputs | other.inputs).items()
        }
        reviewed = min(filter(None, (best.reviewed, other.reviewed)), default=None)
        best = best._replace(reviewed=reviewed, inputs=inputs)
    # A revision that was reviewed on either branch must reach the note's readers.
    return (
        best if len({record.digest for record in repeats}) == 1 else best._replace(digest=UNKNOWN)
    )
