"""Findings counted by rule and by cause, for a terminal."""

from vaultdag.findings.finding import LintResult
from vaultdag.reports.lint_text import closing_lines, rule_label
from vaultdag.reports.paint import Command, Lines, Paint
from vaultdag.text import counted


def group_lines(
    result: LintResult, vault: str, paint: Paint, command: Command, most: int | None
) -> Lines:
    if by_rule := result.by_rule:
        yield paint("By rule", "bold")
        yield from (
            f"{count:>7,}  {rule_label(severity, rule, paint)}" for severity, rule, count in by_rule
        )
        yield ""

    if groups := [group for group in result.groups if group.subject]:
        yield paint("By cause", "bold")
    for group in groups[:most]:
        advice = paint(f"  -> {group.suggestion}?", "green") if group.suggestion else ""
        rule = paint(group.rule.ljust(14), group.severity)
        yield f"{len(group.findings):>7,}  {rule} {paint(group.subject)}{advice}"
    if most and len(groups) > most:
        yield paint(
            f"{'':9}and {counted(len(groups) - most, 'smaller group')}, which a pipe gets too",
            "dim",
        )
    if groups:
        yield ""

    if by_rule:
        example = groups[0].subject if groups else result.findings[0].rule
        yield paint(f"To see a cause or a rule: {command('lint', f'--group={example}')}")
    for group in [
        group for group in groups if group.suggestion and group.findings[0].can_be_relinked
    ][:1]:
        yield paint(f"To mend one: {command('relink', group.subject, group.suggestion)}")
    yield from closing_lines(result, vault, paint)
