"""The JSON of `lint` and `rules`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NotRequired, TypedDict

if TYPE_CHECKING:
    from vaultdag.findings.finding import Finding, Group, LintResult
    from vaultdag.findings.rule import Rule
    from vaultdag.sources.config import Severity

LINT_FORMAT_VERSION = 1


class FindingPayload(TypedDict):
    """One finding. Its line and column count from 1, in characters."""

    rule: str
    node: str
    message: str
    severity: Severity
    path: str
    line: int
    column: int
    help: str | None


class GroupPayload(TypedDict):
    """How many findings of one rule share a subject, such as one missing note."""

    rule: str
    subject: str | None
    count: int
    suggestion: str | None


class WebPayload(TypedDict):
    """How many different web addresses have each status."""

    alive: int
    dead: int
    unknown: int
    skipped: int


class LintPayload(TypedDict):
    """The output of `lint`."""

    findings: list[FindingPayload]
    nodeCount: int
    noteCount: int
    excluded: int
    accepted: int
    version: int
    diff: NotRequired[str]  # with --dry-run
    groups: NotRequired[list[GroupPayload]]  # with --statistics
    web: NotRequired[WebPayload]  # with --web


class RulePayload(TypedDict):
    """One rule, with its default severity."""

    rule: str
    severity: Severity
    summary: str
    explanation: str


class RulesPayload(TypedDict):
    """The output of `rules`."""

    rules: list[RulePayload]


def serialize_finding(finding: Finding) -> FindingPayload:
    """Return one finding as JSON."""
    return {
        "rule": finding.rule,
        "node": finding.node,
        "message": finding.message,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "column": finding.column,
        "help": finding.help,
    }


def serialize_group(group: Group) -> GroupPayload:
    """Return a group's subject and size as JSON, without its findings."""
    return {
        "rule": group.rule,
        "subject": group.subject or None,
        "count": len(group.findings),
        "suggestion": group.suggestion,
    }


def serialize_lint(
    result: LintResult, *, diff: str | None = None, with_groups: bool = False
) -> LintPayload:
    """Return the JSON of `lint`. `diff` shows the fixes that a dry run would make."""
    payload: LintPayload = {
        "findings": [serialize_finding(finding) for finding in result.findings],
        "nodeCount": result.node_count,
        "noteCount": result.note_count,
        "excluded": result.excluded,
        "accepted": result.accepted,
        "version": LINT_FORMAT_VERSION,
    }
    if diff is not None:
        payload["diff"] = diff
    if web := result.web:
        payload["web"] = WebPayload(
            alive=web.alive, dead=web.dead, unknown=web.unknown, skipped=web.skipped
        )
    if with_groups:
        payload["groups"] = [serialize_group(group) for group in result.groups]
    return payload


def serialize_rules(rules: Iterable[Rule]) -> RulesPayload:
    """Return the JSON of `rules`."""
    return {"rules": [_serialize_rule(rule) for rule in rules]}


def _serialize_rule(rule: Rule) -> RulePayload:
    return {
        "rule": rule.name,
        "severity": rule.severity,
        "summary": rule.summary,
        "explanation": rule.explanation,
    }
