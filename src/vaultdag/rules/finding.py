"""What a lint run reports."""

from typing import NamedTuple, Protocol

from vaultdag.vault.config import SEVERITIES

ERROR, WARNING, HINT = SEVERITIES


class Place(Protocol):
    @property
    def start(self) -> int: ...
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
    offset: int = 0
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
        line, column, offset = (place.line, place.column, place.start) if place else (1, 1, 0)
        return tuple.__new__(cls, (path, line, column, message, help, subject, offset, fixable, "", "", ""))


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
