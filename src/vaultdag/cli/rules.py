"""List the rules that `lint` checks, including your own, or explain one of them.

examples:
  vaultdag rules
  vaultdag rules broken-anchor
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_json_option, add_plugin_option, add_vault_option
from vaultdag.cli.output import choose_paint, print_result
from vaultdag.cli.paths import open_workspace
from vaultdag.findings.rule import Rule
from vaultdag.reports.paint import Lines, Paint
from vaultdag.reports.payloads.findings import serialize_rules
from vaultdag.rules.table import find_rules, rules_by_severity


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("rule", metavar="RULE", nargs="?", help="the rule to explain")
    add_plugin_option(parser)
    add_vault_option(parser)
    add_json_option(parser)


def run(arguments: Namespace) -> ExitCode:
    """Print one rule's explanation, or a line for each rule."""
    table = open_workspace(arguments).list_rules()
    if arguments.rule:
        rules = find_rules([arguments.rule.lower()], table)
        lines = _format_explanation(rules[0], choose_paint())
    else:
        rules = rules_by_severity(table)
        lines = _format_table(rules, choose_paint())
    print_result(serialize_rules(rules), lines, as_json=arguments.json)
    return ExitCode.CLEAN


def _format_explanation(rule: Rule, paint: Paint) -> Lines:
    """Yield a rule's name, its severity and its whole explanation."""
    yield f"{paint(rule.name, 'bold')} ({paint(rule.severity, rule.severity)})"
    yield ""
    yield rule.explanation


def _format_table(rules: list[Rule], paint: Paint) -> Lines:
    """Yield each rule's name, severity and summary, in columns."""
    for rule in rules:
        yield f"{rule.name:<20} {paint(rule.severity.ljust(8), rule.severity)} {rule.summary}"
