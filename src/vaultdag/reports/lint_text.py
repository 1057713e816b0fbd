"""Findings for a terminal or a mail."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple

from vaultdag.findings.advice import ALLOW_UNWRITTEN
from vaultdag.findings.finding import Finding, LintResult, WebCounts
from vaultdag.reports.paint import Lines, Paint
from vaultdag.sources.config import FILE_NAME, Severity
from vaultdag.text import format_count, make_printable

_MAX_HINTS_PER_RULE = 10


class Listing(NamedTuple):
    """The findings to print, once long runs of hints are cut short."""

    shown: list[Finding]
    hidden_by_rule: dict[str, int]  # how many hints of each rule are left out


def format_lint(
    result: LintResult,
    vault_name: str,
    paint: Paint,
    format_path: Callable[[str], str],
    selected_rules: Collection[str],
) -> Lines:
    """Yield the output of `lint`: each finding, and then a summary.

    `format_path` turns a path in the vault into the path that the user should see.
    """
    listing = limit_hints(result, selected_rules)
    for finding in listing.shown:
        yield format_finding(finding, paint, format_path(finding.path))
    if result.findings:
        yield ""
    for rule, count in listing.hidden_by_rule.items():
        yield paint(f"{format_count(count, f'more {rule} hint')}: --select {rule} shows all", "dim")
    yield from _suggest_allowing_unwritten(result.findings)
    yield from format_footer(result, vault_name, paint)


def _suggest_allowing_unwritten(findings: list[Finding]) -> Lines:
    """Yield advice to set `allow-unwritten`, if that would remove most errors and warnings."""
    unwritten = sum(finding.is_unwritten for finding in findings)
    others = sum(
        finding.severity is not Severity.HINT and not finding.is_unwritten for finding in findings
    )
    if unwritten > max(others, 1):
        yield f"{unwritten:,} of these are links to notes that are not written yet."
        yield f"To allow such links, put this at the top of {FILE_NAME}: {ALLOW_UNWRITTEN}"


def limit_hints(result: LintResult, selected_rules: Collection[str]) -> Listing:
    """Leave out all but the first few hints of each rule that the user did not select."""
    hint_counts: dict[str, int] = {}
    shown = []
    for finding in result.findings:
        if finding.severity is Severity.HINT and finding.rule not in selected_rules:
            count = hint_counts.get(finding.rule, 0) + 1
            hint_counts[finding.rule] = count
            if count > _MAX_HINTS_PER_RULE:
                continue
        shown.append(finding)
    hidden_by_rule = {
        rule: count - _MAX_HINTS_PER_RULE
        for rule, count in hint_counts.items()
        if count > _MAX_HINTS_PER_RULE
    }
    return Listing(shown, hidden_by_rule)


def format_finding(finding: Finding, paint: Paint, shown_path: str | None = None) -> str:
    """Return a finding as one line, with its help, if it has any, on a second line."""
    place = paint(f"{shown_path or finding.path}:{finding.line}:{finding.column}:", "bold")
    label = format_rule_label(finding.severity, finding.rule, paint)
    line = f"{place} {label} {make_printable(finding.message)}"
    if not finding.help:
        return line
    help_line = paint(f"help: {finding.help}", "dim")
    return f"{line}\n  {help_line}"


@cache
def format_rule_label(severity: Severity, rule: str, paint: Paint) -> str:
    """Return a label such as `warning[broken-link]`, in the colour of its severity."""
    return paint(f"{severity}[{rule}]", severity)


def format_footer(result: LintResult, vault_name: str, paint: Paint) -> Lines:
    """Yield the last lines of `lint`: how many findings can be fixed, and the summary."""
    fixable = [finding for finding in result.findings if finding.fixable]
    if fixable:
        yield f"{len(fixable):,} can be fixed with --fix; add --dry-run to see how."
    yield paint(summarize_lint(result, vault_name), "bold")


def summarize_lint(result: LintResult, vault_name: str) -> str:
    """Return one line that counts the findings by severity, and says how much was checked."""
    if result.findings:
        verdict = count_by_severity(result.findings)
    elif result.note_count:
        verdict = "no findings"
    else:
        verdict = "NOTHING TO CHECK"
    size = format_count(result.note_count, "note")
    left_out = f"{result.excluded:,} excluded, {result.accepted:,} accepted"
    since = "" if result.since is None else f" since {result.since}"
    web = "" if result.web is None else f"; {summarize_web(result.web)}"
    group = "" if result.group is None else f', only "{result.group}"'
    return f"{vault_name}{since}{group}: {verdict} in {size} ({left_out}){web}"


def summarize_web(counts: WebCounts) -> str:
    """Return the words that say what became of the web addresses."""
    return (
        f"web links: {counts.alive:,} alive, {counts.dead:,} dead, "
        f"{counts.unknown:,} could not tell, {counts.skipped:,} skipped"
    )


def count_by_severity(findings: list[Finding]) -> str:
    """Return words such as "1 error, 3 warnings", or nothing if there are no findings."""
    counts = Counter([finding.severity for finding in findings])
    return ", ".join(
        format_count(counts[severity], severity) for severity in Severity if counts[severity]
    )
