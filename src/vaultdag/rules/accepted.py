"""Findings that a vault's owner has accepted, in .vaultdag/accepted.jsonl."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from vaultdag.rules.finding import Finding
from vaultdag.text import nfc
from vaultdag.vault.records import ACCEPTED, decode_records, encode_records, read_state, text_field


class Identity(NamedTuple):
    """What makes a finding the same one after its line has moved."""

    path: str
    rule: str
    subject: str


def identity(finding: Finding) -> Identity:
    return Identity(nfc(finding.path), finding.rule, nfc(finding.subject))


class Accepted:
    def __init__(self, root: str) -> None:
        self.data = read_state(root, ACCEPTED)
        self.identities = set(decode_records(ACCEPTED, self.data, _identity))

    def without(self, findings: list[Finding]) -> list[Finding]:
        if not self.identities:
            return findings
        return [finding for finding in findings if identity(finding) not in self.identities]

    def encode(self, identities: Iterable[Identity]) -> bytes | None:
        """A vault with nothing to accept gets no file."""
        data = encode_records(found._asdict() for found in identities)
        return data if data or self.data is not None else None


def _identity(fields: Mapping[str, object]) -> Identity:
    return Identity(*(text_field(fields, name) for name in Identity._fields))
