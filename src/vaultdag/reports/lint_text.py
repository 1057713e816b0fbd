"""Findings for a terminal or a mail."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import cache

from vaultdag.findings.finding import HINT, Finding, LintResult
from vaultdag.reports.paint import Lines, Paint
from vaultdag.sources.config import SEVERITIES
from vaultdag.text import counted, printable

MOST_HINTS = 10


def finding_text(finding: Finding, paint: Paint, path: str = "") -> str:
    """One line, and a second if there is help."""
    place = paint(f"{path or finding.path}:{finding.line}:{finding.column}:", "bold")
    line = (
        f"{place} {rule_label(finding.severity, finding.rule, paint)} {printable(finding.message)}"
    )
    return f"{line}\n  {paint(f'help: {finding.help}', 'dim')}" if finding.help else line


@cache
def rule_label(severity: str, rule: str, paint: Paint) -> str:
    return paint(f"{severity}[{rule}]", severity)


def lint_lines(
    result: LintResult,
    vault: str,
    paint: Paint,
    shown_path: Callable[[str], str],
    selected: Collection[str],
) -> Lines:
    shown, left_out = worth_listing(result, selected)
    for finding in shown:
        yield finding_text(finding, paint, shown_path(finding.path))
    if result.findings:
        yield ""
    for rule, count in left_out.items():
        yield paint(f"{counted(count, f'more {rule} hint')}: --select {rule} shows all", "dim")
    yield from closing_lines(result, vault, paint)


def worth_listing(
    result: LintResult, selected: Collection[str]
) -> tuple[list[Finding], dict[str, int]]:
    """Only the first hints of a rule, unless it is selected; and by rule, how many are left out."""
    hints: dict[str, int] = {}
    shown = []
    for finding in result.findings:
        if finding.severity == HINT and finding.rule not in selected:
            hints[finding.rule] = count = hints.get(finding.rule, 0) + 1
            if count > MOST_HINTS:
                continue
        shown.append(finding)
    return shown, {rule: count - MOST_HINTS for rule, count in hints.items() if count > MOST_HINTS}


def closing_lines(result: LintResult, vault: str, paint: Paint) -> Lines:
    if fixable := sum([finding.fixable for finding in result.findings]):
        yield f"{fixable:,} can be mended with --fix; add --dry-run to see how."
    yield paint(summary(result, vault), "bold")


def summary(result: LintResult, vault: str) -> str:
    counts = Counter([finding.severity for finding in result.findings])
    found = ", ".join(
        counted(counts[severity], severity) for severity in SEVERITIES if counts[severity]
    )
    size = f"{counted(result.note_count, 'note')} and {counted(result.node_count, 'node')}"
    verdict = found or ("no findings" if result.note_count else "NOTHING TO CHECK")
    return (
        f"{vault}: {verdict} in {size} ({result.excluded:,} excluded, {result.accepted:,} accepted)"
    )
