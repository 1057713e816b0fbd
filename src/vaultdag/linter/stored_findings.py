"""Findings as the index stores them, which must be plain tuples, with no enum."""

from collections.abc import Iterable

from vaultdag.findings.finding import Finding
from vaultdag.groups import group_by_key
from vaultdag.index.schema import Row
from vaultdag.sources.config import Severity

_SEVERITIES = {severity.value: severity for severity in Severity}  # faster than `Severity(text)`


def pack_by_path(findings: Iterable[Finding]) -> dict[str, list[Row]]:
    """Return the rows of some findings, by the path of their file."""
    return group_by_key((finding.path, _pack(finding)) for finding in findings)


def unpack_rows(rows: Iterable[Row]) -> list[Finding]:
    """Return the findings that some rows stand for."""
    # Every cached run does this for every finding, and adding tuples is quicker than unpacking.
    return [Finding._make(fields + (_SEVERITIES[name],)) for fields, name in rows]  # noqa: RUF005


def _pack(finding: Finding) -> Row:
    """Return a finding's row: a tuple of its other fields, and then its severity as text.

    The severity is a finding's last field, so rows sort as their findings do.
    """
    *fields, _ = finding
    return tuple(fields), finding.severity.value
