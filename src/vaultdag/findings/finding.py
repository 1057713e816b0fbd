"""What a lint run reports."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from vaultdag.groups import by_key
from vaultdag.sources.config import SEVERITIES
from vaultdag.text import fold

ERROR, WARNING, HINT = SEVERITIES
DAILY_NOTES = "unwritten daily notes"  # one cause, whatever the dates
_ABOUT_A_TARGET = ("broken-link", "broken-embed", "broken-anchor", "unknown-input")


class Place(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def line(self) -> int: ...
    @property
    def column(self) -> int: ...


class Finding(NamedTuple):
    """A rule leaves the last three fields to the engine."""

    path: str
    line: int
    column: int
    message: str
    help: str | None = None
    subject: str = ""  # with the rule and the path, what makes it the same finding tomorrow
    start: int = 0  # in bytes
    end: int = 0
    fixable: bool = False  # whether `--fix` has one right answer
    cause: str = ""  # what it shares with the findings that the same repair would mend
    suggestion: str | None = None
    rule: str = ""
    severity: str = ""
    node: str = ""

    @classmethod
    def at(
        cls,
        path: str,
        place: Place | None,
        message: str,
        help: str | None = None,
        subject: str = "",
        *,
        fixable: bool = False,
    ) -> "Finding":
        if place is None:
            return cls(path, 1, 1, message, help, subject, 0, 0, fixable)
        return cls(
            path, place.line, place.column, message, help, subject, place.start, place.end, fixable
        )

    @property
    def can_be_relinked(self) -> bool:
        """Whether its cause is a place that its link cannot reach."""
        return self.rule in _ABOUT_A_TARGET and self.cause not in ("", DAILY_NOTES)

    def because(self, cause: str, suggestion: str | None = None) -> "Finding":
        return Finding(*self[:9], cause, suggestion)


class Group(NamedTuple):
    """Findings that are one decision."""

    rule: str
    subject: str  # their cause; empty for those of a rule that have none
    suggestion: str | None
    findings: list[Finding]

    @property
    def severity(self) -> str:
        return min((finding.severity for finding in self.findings), key=SEVERITIES.index)


def grouped(findings: Iterable[Finding]) -> list[Group]:
    """The largest first."""
    by_cause = by_key(((finding.rule, fold(finding.cause)), finding) for finding in findings)
    groups = []
    for (rule, _), found in sorted(by_cause.items(), key=lambda item: (-len(item[1]), item[0])):
        [(subject, _)] = Counter(finding.cause for finding in found).most_common(1)
        suggestion = next(filter(None, (finding.suggestion for finding in found)), None)
        groups.append(Group(rule, subject, suggestion, found))
    return groups


class LintResult(NamedTuple):
    findings: list[Finding]
    note_count: int
    node_count: int
    excluded: int
    accepted: int
    fail_on: str

    def narrowed_to(self, name: str | None) -> "LintResult":
        """The findings of one cause or rule."""
        wanted = fold(name or "")
        findings = (
            finding for finding in self.findings if wanted in (fold(finding.cause), finding.rule)
        )
        return self._replace(findings=list(findings)) if name else self

    @property
    def groups(self) -> list[Group]:
        return grouped(self.findings)

    @property
    def by_rule(self) -> list[tuple[str, str, int]]:
        """Severity, rule and count, the gravest and then the largest first."""
        counts = Counter((finding.severity, finding.rule) for finding in self.findings)
        rows = [(severity, rule, size) for (severity, rule), size in counts.items()]
        return sorted(rows, key=lambda row: (SEVERITIES.index(row[0]), -row[2], row[1]))

    @property
    def failed(self) -> bool:
        failing = (
            SEVERITIES[: SEVERITIES.index(self.fail_on) + 1] if self.fail_on in SEVERITIES else ()
        )
        return any(finding.severity in failing for finding in self.findings)
