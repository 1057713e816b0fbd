"""The findings that a vault's owner has accepted, which are kept in .vaultdag/accepted.jsonl."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from vaultdag.findings.finding import Finding
from vaultdag.sources.shared_state import (
    ACCEPTED,
    decode_records,
    encode_records,
    get_text_field,
)
from vaultdag.syntax.file_names import NOTE_ENDING, is_note, split_input_name
from vaultdag.text import nfc

# The count of a record that has none. Format 1 did not say how many findings a record accepts,
# so its records accept any number.
ANY_NUMBER = 1 << 62

# The rules that have been split in two since format 1. Its records accept both halves.
_SPLIT_SINCE_FORMAT_1 = {"outdated-diagram": "edited-diagram"}


# The rules whose subject is a file's path, with or without an `#anchor`, and so follows a move.
_RULES_ABOUT_A_FILE = ("ambiguous-link", "broken-anchor", "incomplete-index")
_RULES_ABOUT_A_FILE_IF_ANCHORED = ("unknown-input",)
# With any rule, a subject that begins with this goes on with a file's path, and follows it too.
FILE_SUBJECT = "file: "


class Identity(NamedTuple):
    """What makes a finding the same one after its line has moved. Findings may share one."""

    path: str
    rule: str
    subject: str

    @property
    def subject_path(self) -> str | None:
        """The file that the subject names, if the rule's subjects are files."""
        if self.subject.startswith(FILE_SUBJECT):
            return self.subject.removeprefix(FILE_SUBJECT)
        path, _ = split_input_name(self.subject, _is_whole_note)
        is_anchored_path = path != self.subject and self.rule in _RULES_ABOUT_A_FILE_IF_ANCHORED
        return path if is_anchored_path or self.rule in _RULES_ABOUT_A_FILE else None

    def move_subject(self, path_after: Callable[[str], str]) -> "Identity":
        """Return the identity after a move of the file that its subject names, if it names one."""
        path = self.subject_path
        if path is None:
            return self
        if self.subject.startswith(FILE_SUBJECT):
            return self._replace(subject=FILE_SUBJECT + nfc(path_after(path)))
        return self._replace(subject=nfc(path_after(path)) + self.subject.removeprefix(path))

    def move(self, path_after: Callable[[str], str]) -> "Identity":
        """Return the identity after moves of its own file and of its subject."""
        return self.move_subject(path_after)._replace(path=nfc(path_after(self.path)))


def _is_whole_note(name: str) -> bool:
    """Return whether a name is a note's path with no anchor. `Guide.md#readme.md` has one."""
    return is_note(name) and f"{NOTE_ENDING}#" not in name.lower()


def identify(finding: Finding) -> Identity:
    """Return a finding's identity, which is the same however its accents are encoded."""
    return Identity(nfc(finding.path), finding.rule, nfc(finding.subject))


def _list_identities(finding: Finding) -> list[Identity]:
    """Return the identities under which a finding may have been accepted, its own first.

    Of two notes that are alike, the one with the longer path is reported. A move can swap them.
    """
    identity = identify(finding)
    if finding.rule != "duplicate-note":
        return [identity]
    return [identity, identity._replace(path=nfc(f"{finding.group}.md"))]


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


class Accepted(NamedTuple):
    """The contents of the file of accepted findings.

    Each identity is accepted a number of times, so one more finding of the same kind is new.

    Attributes:
        data: The file's bytes, or None if there is no file.
        counts: How many findings of each identity are accepted.
        fingerprints: The fingerprint that each note had when its findings were accepted, by which
            it is recognized after a rename. A note with no text has none.
    """

    data: bytes | None
    counts: dict[Identity, int]
    fingerprints: dict[str, str]

    @property
    def paths(self) -> set[str]:
        """The files that the accepted findings are in or are about."""
        paths = {identity.path for identity in self.counts}
        return paths.union(filter(None, (identity.subject_path for identity in self.counts)))

    def move(self, path_after: Callable[[str], str]) -> "Accepted":
        """Return what is accepted once some files have moved."""
        return Accepted(
            self.data,
            {identity.move(path_after): count for identity, count in self.counts.items()},
            {nfc(path_after(path)): value for path, value in self.fingerprints.items()},
        )

    def select_new(self, findings: list[Finding]) -> list[Finding]:
        """Return those of the findings that are not accepted."""
        if not self.counts:
            return findings
        remaining = dict(self.counts)
        new = []
        for finding in findings:
            for identity in _list_identities(finding):
                if remaining.get(identity, 0) > 0:
                    remaining[identity] -= 1
                    break
            else:
                new.append(finding)
        return new

    def encode(self) -> bytes | None:
        """Return what the file must hold to accept `counts`.

        It is None if there is no file yet and nothing to accept, so that none is made.
        """
        if not self.counts and self.data is None:
            return None
        return encode_records(self._encode_record(identity) for identity in self.counts)

    def _encode_record(self, identity: Identity) -> dict[str, str | int]:
        """Return the fields of the line that accepts an identity."""
        fields: dict[str, str | int] = identity._asdict()
        if self.counts[identity] != ANY_NUMBER:
            fields["count"] = self.counts[identity]
        for name, path in _list_fingerprint_fields(identity):
            if fingerprint := self.fingerprints.get(path):
                fields[name] = fingerprint
        return fields


def decode_accepted(data: bytes | None) -> Accepted:
    """Return what the bytes of the file accept. Raise `StateError` if they are damaged."""
    counts: dict[Identity, int] = {}
    fingerprints: dict[str, str] = {}
    for identity, count, fields in decode_records(ACCEPTED, data, _decode_record):
        # A merge can leave two records of one identity.
        counts[identity] = max(count, counts.get(identity, 0))
        if count == ANY_NUMBER and identity.rule in _SPLIT_SINCE_FORMAT_1:
            other_half = identity._replace(rule=_SPLIT_SINCE_FORMAT_1[identity.rule])
            counts.setdefault(other_half, count)
        for name, path in _list_fingerprint_fields(identity):
            if name in fields:
                fingerprints[path] = str(fields[name])
    return Accepted(data, counts, fingerprints)


def _decode_record(fields: Mapping[str, Any]) -> tuple[Identity, int, Mapping[str, Any]]:
    """Return the identity that one line of the file accepts, how many times, and all its fields."""
    identity = Identity(
        path=get_text_field(fields, "path"),
        rule=get_text_field(fields, "rule"),
        subject=get_text_field(fields, "subject"),
    )
    return identity, int(fields.get("count", ANY_NUMBER)), fields


def _list_fingerprint_fields(identity: Identity) -> list[tuple[str, str]]:
    """Return the name of each field of a record that holds a fingerprint, and whose it is."""
    fields = [("fingerprint", identity.path)]
    if subject_path := identity.subject_path:
        fields.append(("subjectFingerprint", subject_path))
    return fields
