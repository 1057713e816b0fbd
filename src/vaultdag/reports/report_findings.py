"""A vault's findings as a report shows them: by part, rule and group, masked and trimmed."""

from typing import NamedTuple

from vaultdag.checklist.quotes import shorten
from vaultdag.findings.advice import (
    TITLES,
    Advice,
    advise_on_group,
    advise_on_part,
    split_into_parts,
)
from vaultdag.findings.finding import Finding, Group, LintResult, group_findings
from vaultdag.groups import group_by_key
from vaultdag.masking.results import Masker
from vaultdag.reports.report_commands import format_report_command
from vaultdag.reports.report_limits import Limits
from vaultdag.sources.config import Severity

_MIN_ROWS = 5  # for a group, while its rule has any room left
_MAX_ROWS = 200  # for a group that has a subject


class Step(NamedTuple):
    """A command or a setting to copy, and the words that introduce it."""

    label: str
    code: str


class ShownGroup(NamedTuple):
    """Findings that call for one decision.

    Attributes:
        title: What they share, such as the name of a missing note.
        guess: What was probably meant instead, if anything.
        total: How many there are.
        findings: Those that there is room to list.
        step: How to fix them, or else how to list them.
    """

    title: str
    guess: str | None
    total: int
    findings: list[Finding]
    step: Step


class ShownRule(NamedTuple):
    """The findings of one rule within a part.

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


class ShownPart(NamedTuple):
    """One part of the overview that `lint` prints, with its rules, the most serious first."""

    title: str
    step: Step
    rules: list[ShownRule]


def arrange_findings(lint: LintResult, masker: Masker, limits: Limits) -> list[ShownPart]:
    """Return each part that has findings, in the order in which to read them."""
    parts = []
    for part, findings in split_into_parts(lint).items():
        groups_by_rule = group_by_key((group.rule, group) for group in group_findings(findings))
        rules = [_show_rule(groups, masker, limits) for groups in groups_by_rule.values()]
        rules.sort(key=lambda rule: (rule.severity.rank, -rule.total, rule.name))
        # Only the first advice is about the whole part. Any other quotes a group, unmasked.
        parts.append(ShownPart(TITLES[part], _spell_out(advise_on_part(part, findings)[0]), rules))
    return parts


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
        advice = advise_on_group(group)
    else:
        title = masked.group or "Text that is not quoted"
        advice = advise_on_group(group._replace(subject="", suggestion=None))
    return ShownGroup(
        title=shorten(title),
        guess=masked.suggestion if group.subject else None,
        total=len(group.findings),
        findings=[masker.mask_finding(finding) for finding in group.findings[:rows]],
        step=_spell_out(advice),
    )


def _spell_out(advice: Advice) -> Step:
    """Return some advice as the text to show."""
    if advice.setting:
        return Step(f"{advice.words}, put this at the top of vaultdag.toml", advice.setting)
    return Step(advice.words, format_report_command(*advice.command))
