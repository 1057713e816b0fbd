"""Findings for CI: SARIF 2.1.0, and GitHub's workflow commands."""

from collections.abc import Callable, Iterator
from urllib.parse import quote

from vaultdag import __version__
from vaultdag.reports.payloads import Payload
from vaultdag.rules.finding import Finding, LintResult
from vaultdag.rules.table import RULES
from vaultdag.text import printable

_SARIF_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "hint": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def sarif(result: LintResult, shown_path: Callable[[str], str]) -> Payload:
    positions = {name: index for index, name in enumerate(RULES)}
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "help": {"text": rule.explanation},
            "defaultConfiguration": {"level": _SARIF_LEVELS[rule.severity]},
        }
        for rule in RULES.values()
    ]
    results = [
        {
            "ruleId": finding.rule,
            "ruleIndex": positions[finding.rule],
            "level": _SARIF_LEVELS[finding.severity],
            "message": {"text": _sarif_text(finding)},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {
                            "uri": quote(shown_path(finding.path), errors="surrogateescape")
                        },
                        "region": {"startLine": finding.line, "startColumn": finding.column},
                    }
                }
            ],
        }
        for finding in result.findings
    ]
    tool = {"driver": {"name": "vaultdag", "version": __version__, "rules": rules}}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": tool, "columnKind": "unicodeCodePoints", "results": results}],
    }


def _sarif_text(finding: Finding) -> str:
    # In a SARIF message `[text](target)` is a link and `{0}` a placeholder.
    text = _message(finding).replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return text.replace("{", "{{").replace("}", "}}")


def github_lines(result: LintResult, shown_path: Callable[[str], str]) -> Iterator[str]:
    for finding in result.findings:
        file = shown_path(finding.path).translate(_IN_PROPERTY)
        place = f"file={file},line={finding.line},col={finding.column}"
        message = _message(finding).translate(_IN_MESSAGE)
        yield printable(f"::{_GITHUB_LEVELS[finding.severity]} {place},title={finding.rule}::{message}")


def _message(finding: Finding) -> str:
    return f"{finding.message} ({finding.help})" if finding.help else finding.message
