"""The record of reviews, .vaultdag/reviews.jsonl. docs/formats.md describes it."""

from collections.abc import Iterable
from datetime import date
from types import NoneType
from typing import Any, NamedTuple

from vaultdag.edits.plan import Change
from vaultdag.vault.records import REVIEWS, conflict_copies, decode_records, encode_records, read_state

UNKNOWN = "unknown"  # a digest that matches nothing, not even itself
UNCOMMITTED = "uncommitted"
FORMAT_1 = "1:"  # begins a digest that was made under the first definition
MISSING_IN_FORMAT_1 = "1:missing"


class Record(NamedTuple):
    node: str
    path: str
    kind: str
    digest: str
    reviewed: str | None  # None: the record only keeps track of something that a reviewed note reads
    counter: int
    inputs: dict[str, str | None]  # None: it was missing
    moves: int = 0  # rewrites for a rename since the counter rose; they must never outrank a review
    commit: str = ""  # it is no review, but the note's last real edit in git


class Ledger(NamedTuple):
    files: dict[str, bytes]  # the ledger and its conflict copies, as they were read
    records: list[Record]
    exists: bool

    def rewritten(self, records: Iterable[Record]) -> list[Change]:
        """The conflict copies have been read into the records, and would only cast doubt on later reviews."""
        data = encode_records(map(_fields_of, successors(self.records, records)))
        copies = [Change(path, old, None) for path, old in self.files.items() if path != REVIEWS]
        return [Change(REVIEWS, self.files.get(REVIEWS), data), *copies]


def load_ledger(root: str) -> Ledger:
    read = ((path, read_state(root, path)) for path in (REVIEWS, *conflict_copies(root, REVIEWS)))
    files = {path: data for path, data in read if data is not None}
    repeats: dict[str, list[Record]] = {}
    for path, data in files.items():
        for record in decode_records(path, data, _record):
            repeats.setdefault(record.node, []).append(record)
    return Ledger(files, list(map(_merged, repeats.values())), bool(files))


def _fields_of(record: Record) -> dict[str, object]:
    fields = record._asdict() | {"inputs": dict(sorted(record.inputs.items()))}
    return {name: value for name, value in fields.items() if value or name not in Record._field_defaults}


def _record(fields: dict[str, Any]) -> Record:
    record = Record._make(
        [*(fields[name] for name in Record._fields[:7]), fields.get("moves", 0), fields.get("commit", "")]
    )
    if (
        {*map(type, record[:4]), type(record.commit)} != {str}
        or {type(record.counter), type(record.moves)} != {int}
        or not set(map(type, record.inputs.values())) <= {str, NoneType}
    ):
        raise TypeError
    if record.reviewed is not None:
        date.fromisoformat(record.reviewed)
    if fields["v"] == 1:
        inputs: dict[str, str | None] = {name: _of_format_1(digest) for name, digest in record.inputs.items()}
        return record._replace(digest=_of_format_1(record.digest), inputs=inputs)
    return record


def _of_format_1(digest: str | None) -> str:
    return MISSING_IN_FORMAT_1 if digest is None else digest if digest == UNKNOWN else FORMAT_1 + digest


def _merged(repeats: list[Record]) -> Record:
    """The one that was rewritten most often. Where two tie, only what both saw counts as reviewed."""
    if len(repeats) == 1:
        return repeats[0]
    rank = max((record.counter, record.moves) for record in repeats)
    best, *ties = sorted((r for r in repeats if (r.counter, r.moves) == rank), key=lambda record: record[:3])
    for other in ties:
        inputs = {
            name: digest if best.inputs.get(name, UNKNOWN) == other.inputs.get(name, UNKNOWN) else UNKNOWN
            for name, digest in (best.inputs | other.inputs).items()
        }
        best = best._replace(
            reviewed=min(filter(None, (best.reviewed, other.reviewed)), default=None), inputs=inputs
        )
    # A revision that was reviewed on either branch must reach the note's readers.
    return best if len({record.digest for record in repeats}) == 1 else best._replace(digest=UNKNOWN)


def successors(before: Iterable[Record], after: Iterable[Record]) -> list[Record]:
    """One record a key. A merge can bring an old line back, so each outranks the one that it replaces."""
    old = {record.node: record for record in before}
    records = {}
    for record in after:
        rival = old.get(record.node)
        if rival and rival != record and (rival.counter, rival.moves) >= (record.counter, record.moves):
            record = record._replace(counter=rival.counter, moves=rival.moves + 1)
        records[record.node] = record
    return list(records.values())
