"""A vault's findings as a report shows them: by rule and group, masked, and cut down to size."""

from typing import NamedTuple

from vaultdag.checklist.quotes import shorten
from vaultdag.findings.finding import Finding, Group, LintResult
from vaultdag.groups import group_by_key
from vaultdag.masking.results import Masker
from vaultdag.reports.report_commands import format_report_command
from vaultdag.reports.report_limits import Limits
from vaultdag.sources.config import Severity

_MIN_ROWS = 5  # for a group, while its rule has any room left
_MAX_ROWS = 200  # for a group that has a subject


class Advice(NamedTuple):
    """A command, and the words that introduce it."""

    label: str
    command: str


class ShownGroup(NamedTuple):
    """Findings that call for one decision.

    Attributes:
        title: What they share, such as the name of a missing note.
        total: How many there are.
        findings: Those that there is room to list.
        advice: How to fix them, or else how to list them.
    """

    title: str
    total: int
    findings: list[Finding]
    advice: Advice


class ShownRule(NamedTuple):
    """The findings of one rule.

    Attributes:
        name: The rule's name.
        severity: That of its most serious finding.
        total: How many findings it has.
        groups: Its groups, the largest first.
        hidden_groups: How many more groups it has than a report can hold.
    """

    name: str
    severity: Severity
    total: int
    groups: list[ShownGroup]
    hidden_groups: int


def arrange_findings(lint: LintResult, masker: Masker, limits: Limits) -> list[ShownRule]:
    """Return each rule that has findings, the most serious first."""
    groups_by_rule = group_by_key((group.rule, group) for group in lint.groups)
    rules = [_show_rule(groups, masker, limits) for groups in groups_by_rule.values()]
    return sorted(rules, key=lambda rule: (rule.severity.rank, -rule.total, rule.name))


def _show_rule(groups: list[Group], masker: Masker, limits: Limits) -> ShownRule:
    """Return one rule's groups. A large one leaves room for a row of each that follows it."""
    kept = groups[: limits.groups]
    room = limits.findings
    shown = []
    for number, group in enumerate(kept, start=1):
        share = max(room - (len(kept) - number), _MIN_ROWS)
        if group.subject:
            share = min(share, _MAX_ROWS)
        shown.append(_show_group(group, masker, min(share, room), is_alone=len(groups) == 1))
        room -= len(shown[-1].findings)
    return ShownRule(
        name=groups[0].rule,
        severity=min((group.severity for group in groups), key=lambda severity: severity.rank),
        total=sum(len(group.findings) for group in groups),
        groups=shown,
        hidden_groups=len(groups) - len(kept),
    )


def _show_group(group: Group, masker: Masker, rows: int, *, is_alone: bool) -> ShownGroup:
    """Return a group with its first `rows` findings. Its advice never spells out a secret."""
    # The finding that made the group's suggestion tells whether that may be quoted.
    sample = next((one for one in group.findings if one.suggestion), group.findings[0])
    masked = masker.mask_finding(sample)
    if (masked.group, masked.suggestion) == (sample.group, sample.suggestion):
        title = group.subject or ("All findings" if is_alone else "Other findings")
        advice = _advise(group)
    else:
        title = masked.group or "Text that is not quoted"
        advice = Advice("To list them", format_report_command("lint", f"--group={group.rule}"))
    findings = [masker.mask_finding(finding) for finding in group.findings[:rows]]
    return ShownGroup(shorten(title), len(group.findings), findings, advice)


def _advise(group: Group) -> Advice:
    """Return the command that fixes a group, or else the one that lists its findings."""
    if all(finding.fixable for finding in group.findings):
        return Advice("To fix", format_report_command("lint", "--fix", f"--select={group.rule}"))
    if group.subject and group.suggestion and group.findings[0].can_be_relinked:
        command = format_report_command("relink", group.subject, group.suggestion)
        return Advice("If this was meant", command)
    name = group.subject or group.rule
    return Advice("To list them", format_report_command("lint", f"--group={name}"))
