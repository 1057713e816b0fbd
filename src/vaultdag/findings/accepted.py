"""Findings that a vault's owner has accepted, in .vaultdag/accepted.jsonl."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from vaultdag.findings.finding import Finding
from vaultdag.sources.files import Files
from vaultdag.sources.shared_state import (
    ACCEPTED,
    decode_records,
    encode_records,
    read_state,
    text_field,
)
from vaultdag.text import nfc

_UNCOUNTED = 1 << 62  # format 1 did not say how many, so its records cover all


class Identity(NamedTuple):
    """What makes a finding the same one after its line has moved."""

    path: str
    rule: str
    subject: str


def identity(finding: Finding) -> Identity:
    return Identity(nfc(finding.path), finding.rule, nfc(finding.subject))


class Accepted:
    """Each identity is accepted so many times, and one more of the same is new."""

    def __init__(self, files: Files) -> None:
        self.data = read_state(files, ACCEPTED)
        self.counts: dict[Identity, int] = {}
        for found, count in decode_records(ACCEPTED, self.data, _record):
            self.counts[found] = max(count, self.counts.get(found, 0))
            if (found.rule, count) == (
                "outdated-diagram",
                _UNCOUNTED,
            ):  # as format 1 called a hand-drawn one
                self.counts.setdefault(found._replace(rule="edited-diagram"), count)

    def without(self, findings: list[Finding]) -> list[Finding]:
        if not self.counts:
            return findings
        return [
            finding
            for finding, key, number in numbered(findings)
            if number > self.counts.get(key, 0)
        ]

    def encode(self, counts: Mapping[Identity, int]) -> bytes | None:
        """A vault with nothing to accept gets no file."""
        numbers = {
            found: {} if count == _UNCOUNTED else {"count": count}
            for found, count in counts.items()
        }
        data = encode_records(found._asdict() | number for found, number in numbers.items())
        return data if data or self.data is not None else None


def numbered(findings: Iterable[Finding]) -> Iterator[tuple[Finding, Identity, int]]:
    """Each finding with its identity, and its place among those that share it, from 1."""
    seen: Counter[Identity] = Counter()
    for finding in findings:
        seen[key := identity(finding)] += 1
        yield finding, key, seen[key]


def _record(fields: Mapping[str, Any]) -> tuple[Identity, int]:
    found = Identity(*(text_field(fields, name) for name in Identity._fields))
    return found, int(fields.get("count", _UNCOUNTED))
