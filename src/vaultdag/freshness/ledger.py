"""The record of reviews, .vaultdag/reviews.jsonl. docs/formats.md describes it."""

from collections.abc import Iterable
from datetime import date
from operator import itemgetter
from types import NoneType
from typing import Any, NamedTuple

from vaultdag.vault.records import REVIEWS, decode_records, encode_records, read_state

UNKNOWN = "unknown"  # a digest that matches nothing, not even itself


class Record(NamedTuple):
    node: str
    path: str
    kind: str
    digest: str
    reviewed: str | None  # None: the record only keeps track of something that a reviewed note reads
    counter: int
    inputs: dict[str, str | None]  # None: it was missing
    moves: int = 0  # rewrites for a rename since the counter rose; they must never outrank a review


_FIELDS = itemgetter(*Record._fields[:-1])


class Ledger(NamedTuple):
    data: bytes | None  # None: the vault has no ledger
    records: list[Record]


def load_ledger(root: str) -> Ledger:
    data = read_state(root, REVIEWS)
    newest: dict[str, Record] = {}
    for record in decode_records(REVIEWS, data, _record):
        rival = newest.get(record.node)
        if rival is None or (record.counter, record.moves) > (rival.counter, rival.moves):
            newest[record.node] = record
        elif (record.counter, record.moves) == (rival.counter, rival.moves):
            newest[record.node] = _tied(rival, record)
    return Ledger(data, list(newest.values()))


def encode_ledger(records: Iterable[Record]) -> bytes:
    return encode_records(map(_fields_of, records))


def _fields_of(record: Record) -> dict[str, object]:
    fields = record._asdict() | {"inputs": dict(sorted(record.inputs.items()))}
    if not record.moves:
        del fields["moves"]
    return fields


def _record(fields: dict[str, Any]) -> Record:
    record = tuple.__new__(Record, (*_FIELDS(fields), int(fields.get("moves", 0))))
    digest_types = set(map(type, record.inputs.values()))
    if (
        set(map(type, record[:4])) != {str}
        or type(record.counter) is not int
        or not digest_types <= {str, NoneType}
    ):
        raise TypeError
    if record.reviewed is not None:
        date.fromisoformat(record.reviewed)
    return record


def _tied(one: Record, other: Record) -> Record:
    """Two branches each rewrote the record. Only what both saw counts as reviewed."""
    inputs = {
        name: digest if one.inputs.get(name, UNKNOWN) == other.inputs.get(name, UNKNOWN) else UNKNOWN
        for name, digest in (one.inputs | other.inputs).items()
    }
    return min(one, other, key=lambda record: record[:3])._replace(
        digest=one.digest if one.digest == other.digest else UNKNOWN,
        reviewed=min(filter(None, (one.reviewed, other.reviewed)), default=None),
        inputs=inputs,
    )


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
