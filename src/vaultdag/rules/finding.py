"""What a lint run reports."""

from typing import NamedTuple, Protocol

from vaultdag.sources.config import SEVERITIES

ERROR, WARNING, HINT = SEVERITIES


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
        return cls(path, place.line, place.column, message, help, subject, place.start, place.end, fixable)


class LintResult(NamedTuple):
    findings: list[Finding]
    note_count: int
    node_count: int
    excluded: int
    accepted: int
    fail_on: str

    @property
    def failed(self) -> bool:
        failing = SEVERITIES[: SEVERITIES.index(self.fail_on) + 1] if self.fail_on in SEVERITIES else ()
        return any(finding.severity in failing for finding in self.findings)
