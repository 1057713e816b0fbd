"""One record of the ledger: its fields, its line of JSON, and how rival records are merged.

docs/formats.md describes the stored format.
"""

from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple

from vaultdag.sources.shared_state import decode_record, encode_record

# A digest that matches nothing, so that the input which has it counts as changed.
UNKNOWN = "unknown"
# Stands in for the commit of a note whose last real edit is not in git yet.
UNCOMMITTED = "uncommitted"
# Begins a digest that was made under format 1's definition, which `ledger.format1` knows.
FORMAT_1_PREFIX = "1:"
# What format 1 recorded as missing. That may also be an entry which it could not understand.
MISSING_IN_FORMAT_1 = "1:missing"
# Joins the digests of an input on which two merged reviews disagree. The whole matches nothing,
# and a diff can start from either. An empty one stands for a review that did not have the input.
_DISPUTE = "|"

# The digest of each input, by its name (`key` or `key#anchor`). None means that it is missing.
InputDigests = dict[str, str | None]


class Record(NamedTuple):
    """What the ledger knows of one node.

    Attributes:
        node: The node's key.
        path: Its path when the record was written, in NFC.
        kind: Its kind when the record was written.
        digest: The digest of its own content.
        reviewed: The date of its last review. None if the record only keeps track of something
            that a reviewed note reads.
        counter: Rises with each review. After a merge, the higher counter wins.
        inputs: The digests of its inputs as they were reviewed.
        moves: How often a rename has rewritten the record since `counter` rose. This only breaks
            a tie of counters, since a rename must never outrank a review.
        commit: Set if `init` took the record from git. `reviewed` is then the date of the note's
            last real edit, and this is that edit's commit.
        reason: What the reviewer gave as the reason for the last review, if anything.
        agent: Whether the last review was an agent's, made through MCP.
        unknown_fields: The JSON fields that a later vaultdag has added. They are written back.
    """

    node: str
    path: str
    kind: str
    digest: str
    reviewed: str | None
    counter: int
    inputs: InputDigests
    moves: int = 0
    commit: str = ""
    reason: str = ""
    agent: bool = False
    unknown_fields: Mapping[str, object] = {}

    @property
    def rank(self) -> tuple[int, int]:
        """Its standing among records for the same key. The highest is the latest."""
        return self.counter, self.moves

    @property
    def is_of_format_1(self) -> bool:
        """Whether any of its digests was made under format 1's definition."""
        digests = (self.digest, *self.inputs.values())
        return any(digest and digest.startswith(FORMAT_1_PREFIX) for digest in digests)


# The fields of a line that this release knows, besides the format's version.
_STORED_FIELDS = tuple(name for name in Record._fields if name != "unknown_fields")


def format_record(record: Record) -> bytes:
    """Return a record's line in the ledger, without the optional fields that are not set."""
    fields = record._asdict()
    fields["inputs"] = dict(sorted(record.inputs.items()))
    for name in Record._field_defaults:
        if name not in _STORED_FIELDS or not fields[name]:
            del fields[name]
    return encode_record({**fields, **record.unknown_fields})


def parse_record(line: bytes, place: str) -> Record:
    """Return the record on a line. If it is damaged, raise a `StateError` that names `place`."""
    return decode_record(place, line, _build_record)


def merge_records(rivals: list[Record]) -> Record:
    """Return the one record that stands for all those of a key, such as a git merge leaves.

    The highest rank wins. Where records tie, only what all of them saw counts as reviewed.
    """
    if len(rivals) == 1:
        return rivals[0]
    highest = max(record.rank for record in rivals)
    latest = [record for record in rivals if record.rank == highest]
    merged, *others = sorted(latest, key=lambda record: (record.path, record.kind))
    for other in others:
        merged = _keep_agreement(merged, other)
    if len({record.digest for record in rivals}) > 1:
        # A revision that was reviewed on either branch must reach the note's readers.
        return merged._replace(digest=UNKNOWN)
    return merged


def split_disputed(digest: str) -> list[str | None]:
    """Return each digest that merged reviews saw of an input, with None if one did not have it."""
    return [version or None for version in digest.split(_DISPUTE)]


def _join_disputed(*digests: str | None) -> str:
    """Return what is recorded for an input of which reviews saw these different digests."""
    versions = {version for digest in digests for version in (digest or "").split(_DISPUTE)}
    return _DISPUTE.join(sorted(versions)) or UNKNOWN


def _keep_agreement(first: Record, second: Record) -> Record:
    """Return `first` with the earlier date, and both digests of each input that they differ on."""
    inputs: InputDigests = {}
    for name, digest in (first.inputs | second.inputs).items():
        if first.inputs.get(name, UNKNOWN) == second.inputs.get(name, UNKNOWN):
            inputs[name] = digest
        else:
            inputs[name] = _join_disputed(first.inputs.get(name), second.inputs.get(name))
    dates = [record.reviewed for record in (first, second) if record.reviewed]
    return first._replace(
        reviewed=min(dates, default=None),
        inputs=inputs,
        reason=first.reason or second.reason,
        agent=first.agent or second.agent,
        unknown_fields={**second.unknown_fields, **first.unknown_fields},
    )


def _build_record(fields: dict[str, Any]) -> Record:
    """Return the record that a line's JSON describes."""
    known = {name: fields[name] for name in _STORED_FIELDS if name in fields}
    unknown = {name: fields[name] for name in fields if name not in known and name != "v"}
    record = Record(**known, unknown_fields=unknown)
    _check_fields(record)
    if fields["v"] != 1:
        return record
    inputs: InputDigests = {
        name: _mark_as_format_1(digest) for name, digest in record.inputs.items()
    }
    return record._replace(digest=_mark_as_format_1(record.digest), inputs=inputs)


def _check_fields(record: Record) -> None:
    """Raise `TypeError` if a field has the wrong type, or `ValueError` if the date is no date."""
    texts = (record.node, record.path, record.kind, record.digest, record.commit, record.reason)
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(text)
    for number in (record.counter, record.moves):
        if type(number) is not int:  # `isinstance` would let true and false pass
            raise TypeError(number)
    if not isinstance(record.agent, bool):
        raise TypeError(record.agent)
    for digest in (record.digest, *record.inputs.values()):
        if digest is not None and not (isinstance(digest, str) and digest.isascii()):
            raise TypeError(digest)
    if record.reviewed is not None:
        date.fromisoformat(record.reviewed)


def _mark_as_format_1(digest: str | None) -> str:
    """Return a digest from a line of format 1, marked so that it cannot pass for a present one."""
    if digest is None:
        return MISSING_IN_FORMAT_1
    if digest == UNKNOWN:
        return UNKNOWN
    return FORMAT_1_PREFIX + digest
