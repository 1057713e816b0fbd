"""List the rules, or explain one.

examples:
  vaultdag rules
  vaultdag rules broken-anchor
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.output import painter, show, show_json
from vaultdag.rules.table import RULES, rules_named
from vaultdag.sources.config import SEVERITIES


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rule", metavar="RULE", nargs="?", help="the rule to explain")
    parser.add_argument("--json", action="store_true", help="print one line of JSON")


def run(arguments: Namespace) -> int:
    by_severity = sorted(RULES.values(), key=lambda rule: SEVERITIES.index(rule.severity))
    rules, paint = (
        rules_named([arguments.rule.lower()]) if arguments.rule else by_severity,
        painter(),
    )
    if arguments.json:
        fields = ("severity", "summary", "explanation")
        show_json(
            {
                "rules": [
                    {"rule": r.name} | {name: getattr(r, name) for name in fields} for r in rules
                ]
            }
        )
    elif arguments.rule:
        [rule] = rules
        show(
            [
                f"{paint(rule.name, 'bold')} ({paint(rule.severity, rule.severity)})",
                "",
                rule.explanation,
            ]
        )
    else:
        show(f"{r.name:<20} {paint(r.severity.ljust(8), r.severity)} {r.summary}" for r in rules)
    return 0
