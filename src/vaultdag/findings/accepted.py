"""The findings that a vault's owner has accepted, which are kept in .vaultdag/accepted.jsonl."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from vaultdag.findings.finding import Finding
from vaultdag.sources.files import Files
from vaultdag.sources.shared_state import (
    ACCEPTED,
    decode_records,
    encode_records,
    get_text_field,
    read_state,
)
from vaultdag.text import nfc

# The count of a record that has none. Format 1 did not say how many findings a record accepts,
# so its records accept any number.
ANY_NUMBER = 1 << 62

# The rules that have been split in two since format 1. Its records accept both halves.
_SPLIT_SINCE_FORMAT_1 = {"outdated-diagram": "edited-diagram"}


class Identity(NamedTuple):
    """What makes a finding the same one after its line has moved. Findings may share one."""

    path: str
    rule: str
    subject: str


def identify(finding: Finding) -> Identity:
    """Return a finding's identity, which is the same however its accents are encoded."""
    return Identity(nfc(finding.path), finding.rule, nfc(finding.subject))


class NumberedFinding(NamedTuple):
    """A finding, with its number among the findings that share its identity, counted from 1."""

    finding: Finding
    identity: Identity
    number: int


def number_findings(findings: Iterable[Finding]) -> Iterator[NumberedFinding]:
    """Yield each finding with an identity and a number, which together tell it from all others."""
    seen: Counter[Identity] = Counter()
    for finding in findings:
        identity = identify(finding)
        seen[identity] += 1
        yield NumberedFinding(finding, identity, seen[identity])


class Accepted:
    """The contents of the file of accepted findings.

    Each identity is accepted a number of times, so one more finding of the same kind is new.

    Attributes:
        data: The file's bytes, or None if there is no file.
        counts: How many findings of each identity are accepted.
    """

    def __init__(self, data: bytes | None) -> None:
        self.data = data
        self.counts: dict[Identity, int] = {}
        for identity, count in decode_records(ACCEPTED, data, _decode_record):
            # A merge can leave two records of one identity.
            self.counts[identity] = max(count, self.counts.get(identity, 0))
            if count == ANY_NUMBER and identity.rule in _SPLIT_SINCE_FORMAT_1:
                other_half = identity._replace(rule=_SPLIT_SINCE_FORMAT_1[identity.rule])
                self.counts.setdefault(other_half, count)

    def select_new(self, findings: list[Finding]) -> list[Finding]:
        """Return those of the findings that are not accepted."""
        if not self.counts:
            return findings
        remaining = dict(self.counts)
        new = []
        for finding in findings:
            identity = identify(finding)
            if remaining.get(identity, 0) > 0:
                remaining[identity] -= 1
            else:
                new.append(finding)
        return new

    def encode(self, counts: Mapping[Identity, int]) -> bytes | None:
        """Return what the file must hold to accept `counts` instead.

        It is None if there is no file yet and nothing to accept, so that none is made.
        """
        if not counts and self.data is None:
            return None
        return encode_records(_encode_record(identity, count) for identity, count in counts.items())


def load_accepted(files: Files) -> Accepted:
    """Read a vault's accepted findings."""
    return Accepted(read_state(files, ACCEPTED))


def _decode_record(fields: Mapping[str, Any]) -> tuple[Identity, int]:
    """Return the identity that one line of the file accepts, and how many times."""
    identity = Identity(
        path=get_text_field(fields, "path"),
        rule=get_text_field(fields, "rule"),
        subject=get_text_field(fields, "subject"),
    )
    return identity, int(fields.get("count", ANY_NUMBER))


def _encode_record(identity: Identity, count: int) -> dict[str, str | int]:
    """Return the fields of the line that accepts an identity `count` times."""
    fields: dict[str, str | int] = identity._asdict()
    if count != ANY_NUMBER:
        fields["count"] = count
    return fields
