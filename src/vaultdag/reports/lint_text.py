"""Findings for a terminal or a mail."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator

from vaultdag.reports.paint import Paint
from vaultdag.rules.finding import HINT, Finding, LintResult
from vaultdag.sources.config import SEVERITIES
from vaultdag.text import counted

MOST_HINTS = 10


def finding_text(finding: Finding, paint: Paint, path: str = "") -> str:
    """One line, and a second if there is help."""
    place = paint(f"{path or finding.path}:{finding.line}:{finding.column}:", "bold")
    label = paint(f"{finding.severity}[{finding.rule}]", finding.severity)
    line = f"{place} {label} {paint(finding.message, '')}"
    return f"{line}\n  {paint(f'help: {finding.help}', 'dim')}" if finding.help else line


def lint_lines(
    result: LintResult,
    vault: str,
    paint: Paint,
    shown_path: Callable[[str], str],
    selected: Collection[str] = (),
) -> Iterator[str]:
    shown = worth_listing(result, selected)
    yield from (finding_text(finding, paint, shown_path(finding.path)) for finding in shown)
    if result.findings:
        yield ""
    left_out = Counter([finding.rule for finding in result.findings]) - Counter([f.rule for f in shown])
    for rule, count in left_out.items():
        yield paint(f"{counted(count, f'more {rule} hint')}: --select {rule} shows all", "dim")
    yield from closing_lines(result, vault, paint)


def worth_listing(result: LintResult, selected: Collection[str]) -> list[Finding]:
    """Only the first hints of a rule, unless it is selected."""
    hints: Counter[str] = Counter()
    shown = []
    for finding in result.findings:
        if is_capped := finding.severity == HINT and finding.rule not in selected:
            hints[finding.rule] += 1
        if not is_capped or hints[finding.rule] <= MOST_HINTS:
            shown.append(finding)
    return shown


def closing_lines(result: LintResult, vault: str, paint: Paint) -> Iterator[str]:
    if fixable := sum(finding.fixable for finding in result.findings):
        yield f"{fixable:,} can be mended with --fix; add --dry-run to see how."
    yield paint(summary(result, vault), "bold")


def summary(result: LintResult, vault: str) -> str:
    counts = Counter(finding.severity for finding in result.findings)
    found = ", ".join(counted(counts[severity], severity) for severity in SEVERITIES if counts[severity])
    size = f"{counted(result.note_count, 'note')} and {counted(result.node_count, 'node')}"
    verdict = found or ("no findings" if result.note_count else "NOTHING TO CHECK")
    return f"{vault}: {verdict} in {size} ({result.excluded:,} excluded, {result.accepted:,} accepted)"
