"""Findings counted by rule and by group, for a terminal."""

from vaultdag.findings.finding import Group, LintResult
from vaultdag.reports.lint_text import format_footer, format_rule_label
from vaultdag.reports.paint import FormatCommand, Lines, Paint
from vaultdag.text import format_count

_COUNT_WIDTH = 7
_RULE_WIDTH = 14


def format_statistics(
    result: LintResult,
    vault_name: str,
    paint: Paint,
    format_command: FormatCommand,
    max_groups: int | None,
) -> Lines:
    """Yield the output of `lint --statistics`. If `max_groups` is None, every group is listed."""
    if result.findings:
        groups = [group for group in result.groups if group.subject]
        yield from _format_rule_counts(result, paint)
        if groups:
            yield from _format_group_counts(groups, paint, max_groups)

        example = groups[0].subject if groups else result.findings[0].rule
        yield paint(f"To see a cause or a rule: {format_command('lint', f'--group={example}')}")
        if relink := _suggest_relink(groups, format_command):
            yield paint(f"To mend one: {relink}")
    yield from format_footer(result, vault_name, paint)


def _format_rule_counts(result: LintResult, paint: Paint) -> Lines:
    """Yield a table of how many findings each rule has."""
    yield paint("By rule", "bold")
    for severity, rule, count in result.by_rule:
        yield f"{count:>{_COUNT_WIDTH},}  {format_rule_label(severity, rule, paint)}"
    yield ""


def _format_group_counts(groups: list[Group], paint: Paint, max_groups: int | None) -> Lines:
    """Yield a table of the largest groups, each with its size and any suggested target."""
    yield paint("By cause", "bold")
    for group in groups[:max_groups]:
        rule = paint(group.rule.ljust(_RULE_WIDTH), group.severity)
        advice = paint(f"  -> {group.suggestion}?", "green") if group.suggestion else ""
        yield f"{len(group.findings):>{_COUNT_WIDTH},}  {rule} {paint(group.subject)}{advice}"
    if max_groups and len(groups) > max_groups:
        rest = format_count(len(groups) - max_groups, "smaller group")
        yield paint(f"{'':{_COUNT_WIDTH}}  and {rest}, which a pipe gets too", "dim")
    yield ""


def _suggest_relink(groups: list[Group], format_command: FormatCommand) -> str | None:
    """Return the `relink` command for the first group that one would fix, if there is any."""
    for group in groups:
        if group.suggestion and group.findings[0].can_be_relinked:
            return format_command("relink", group.subject, group.suggestion)
    return None
