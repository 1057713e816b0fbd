"""Results for CI: SARIF 2.1.0, and GitHub's workflow commands."""

import os
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import TYPE_CHECKING
from urllib.parse import quote

from vaultdag import __version__
from vaultdag.findings.finding import Finding, LintResult
from vaultdag.findings.rule import Rule
from vaultdag.reports.paint import Lines
from vaultdag.reports.payloads.sarif import SarifLog, SarifRegion, SarifResult, SarifRule
from vaultdag.sources.config import Severity
from vaultdag.sources.discovery import find_repository_top, is_within, to_vault_path
from vaultdag.sources.files import Files
from vaultdag.syntax.positions import Position, locate_offsets
from vaultdag.text import make_printable

if TYPE_CHECKING:
    from vaultdag.reviews.items import QueueItem

_SARIF_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.HINT: "note"}
_GITHUB_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.HINT: "notice"}

# In a SARIF message, `[text](target)` is a link and `{0}` is a placeholder.
_SARIF_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
# A workflow command is one line: `::level property=value,property=value::message`.
_GITHUB_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY_ESCAPES = _GITHUB_MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def serialize_sarif(result: LintResult, root: str, rules: Mapping[str, Rule]) -> SarifLog:
    """Return the findings as a SARIF log. Their files are read to learn where each one ends."""
    prefix = _find_path_prefix(root)
    files = Files(root)
    rule_numbers = {name: number for number, name in enumerate(rules)}
    results = []
    for path, group in groupby(result.findings, key=lambda finding: finding.path):
        findings = list(group)
        ends = _locate_ends(files, path, findings)
        for finding in findings:
            region = _build_region(finding, ends)
            results.append(
                _serialize_result(finding, prefix + path, region, rule_numbers[finding.rule])
            )

    described = [_serialize_rule(rule) for rule in rules.values()]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [
            {
                "tool": {
                    "driver": {"name": "vaultdag", "version": __version__, "rules": described}
                },
                "columnKind": "unicodeCodePoints",
                "results": results,
            }
        ],
    }


def format_github_annotations(result: LintResult, root: str) -> Lines:
    """Yield a workflow command for each finding, which GitHub shows as an annotation.

    The message repeats the place, because the log leaves out `file=` and GitHub shows only ten
    annotations of each level.
    """
    prefix = _find_path_prefix(root)
    for finding in result.findings:
        path = prefix + finding.path
        properties = {
            "file": path,
            "line": finding.line,
            "col": finding.column,
            "title": finding.rule,
        }
        message = f"{path}:{finding.line}:{finding.column}: {_join_message_and_help(finding)}"
        yield _format_annotation(finding.severity, properties, message)


def format_queue_annotations(items: Iterable["QueueItem"], root: str) -> Lines:
    """Yield a workflow command for each note in the queue, at its first passage if it has one."""
    from vaultdag.reports.queue_text import explain_state  # `lint` does not pay for it

    prefix = _find_path_prefix(root)
    for item in items:
        path = prefix + item.path
        line = item.passages[0].line if item.passages else 1
        end_line = item.passages[0].end_line if item.passages else 1
        properties = {"file": path, "line": line, "endLine": end_line, "title": item.state}
        message = f"{path}:{line}: This note is {item.state}: {explain_state(item)}"
        yield _format_annotation(Severity.WARNING, properties, message)


def _format_annotation(severity: Severity, properties: Mapping[str, object], message: str) -> str:
    """Return one workflow command, in which no text can end a property or begin a command."""
    settings = ",".join(
        f"{name}={str(value).translate(_GITHUB_PROPERTY_ESCAPES)}"
        for name, value in properties.items()
    )
    text = message.translate(_GITHUB_MESSAGE_ESCAPES)
    return make_printable(f"::{_GITHUB_LEVELS[severity]} {settings}::{text}")


def _find_path_prefix(root: str) -> str:
    """Return what to put before a vault path so that it starts at the top of the repository.

    With no repository, paths start at the current folder if that holds the vault, and otherwise
    at the vault's root.
    """
    repository = find_repository_top(root)
    top = os.getcwd() if repository is None else os.path.normpath(os.path.join(root, repository))
    folder = to_vault_path(top, root) if is_within(root, top) else ""
    return f"{folder}/" if folder else ""


def _locate_ends(files: Files, path: str, findings: list[Finding]) -> dict[int, Position]:
    """Return the line and column of each byte offset at which one of a file's findings ends."""
    offsets = {finding.end for finding in findings if finding.end > finding.start}
    if not offsets:
        return {}
    try:
        data = files.read(path)
    except OSError:
        return {}
    return locate_offsets(data, offsets)


def _build_region(finding: Finding, ends: dict[int, Position]) -> SarifRegion:
    """Return the text that a finding covers, which is at least one character."""
    end_line = finding.line
    end_column = finding.column + 1
    end = ends.get(finding.end) if finding.end > finding.start else None
    if end and (end.line, end.column) > (end_line, end_column):
        end_line = end.line
        end_column = end.column
    return {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": end_line,
        "endColumn": end_column,
    }


def _serialize_result(
    finding: Finding, path: str, region: SarifRegion, rule_number: int
) -> SarifResult:
    """Return one finding as a SARIF result, at a path that starts where CI runs."""
    uri = quote(path, errors="surrogateescape")
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_number,
        "level": _SARIF_LEVELS[finding.severity],
        "message": {"text": _join_message_and_help(finding).translate(_SARIF_ESCAPES)},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
    }


def _serialize_rule(rule: Rule) -> SarifRule:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.description},
        "help": {"text": rule.explanation},
        "defaultConfiguration": {"level": _SARIF_LEVELS[rule.severity]},
    }


def _join_message_and_help(finding: Finding) -> str:
    return f"{finding.message} ({finding.help})" if finding.help else finding.message
