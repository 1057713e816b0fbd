"""Findings for CI: SARIF 2.1.0, and GitHub's workflow commands."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from urllib.parse import quote

from vaultdag import __version__
from vaultdag.findings.finding import Finding, LintResult
from vaultdag.reports.paint import Lines
from vaultdag.reports.payloads import Payload
from vaultdag.rules.table import RULES
from vaultdag.sources.discovery import is_within, repository_of, vault_path
from vaultdag.sources.files import Files
from vaultdag.syntax.positions import placed
from vaultdag.text import printable

_SARIF_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "hint": "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def sarif(result: LintResult, root: str) -> Payload:
    rules = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.description},
            "help": {"text": rule.explanation},
            "defaultConfiguration": {"level": _SARIF_LEVELS[rule.severity]},
        }
        for rule in RULES.values()
    ]
    by_path, prefix = groupby(result.findings, key=lambda finding: finding.path), _prefix(root)
    results = [
        row for path, found in by_path for row in _results(list(found), Files(root), prefix + path)
    ]
    tool = {"driver": {"name": "vaultdag", "version": __version__, "rules": rules}}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": tool, "columnKind": "unicodeCodePoints", "results": results}],
    }


def _results(findings: list[Finding], files: Files, path: str) -> Iterator[Payload]:
    """Of one file. A finding with no extent of its own takes one character."""
    ends: dict[int, tuple[int, int]] = {}
    if offsets := {(finding.end,) for finding in findings if finding.end > finding.start}:
        with suppress(OSError):
            rows = placed(files.read(findings[0].path), offsets)
            ends = {end: (line, column) for end, line, column in rows}
    for found in findings:
        line, column = ends.get(found.end, (0, 0)) if found.end > found.start else (0, 0)
        line, column = max((line, column), (found.line, found.column + 1))
        region = {
            "startLine": found.line,
            "startColumn": found.column,
            "endLine": line,
            "endColumn": column,
        }
        place = {
            "artifactLocation": {"uri": quote(path, errors="surrogateescape")},
            "region": region,
        }
        yield {
            "ruleId": found.rule,
            "ruleIndex": list(RULES).index(found.rule),
            "level": _SARIF_LEVELS[found.severity],
            "message": {"text": _sarif_text(found)},
            "locations": [{"physicalLocation": place}],
        }


def _prefix(root: str) -> str:
    """GitHub wants paths from the repository's top. With none, they start here, or else at the vault."""
    way = repository_of(root)
    top = os.path.normpath(os.path.join(root, way)) if way is not None else os.getcwd()
    folder = vault_path(top, root) if is_within(root, top) else ""
    return folder and f"{folder}/"


def _sarif_text(finding: Finding) -> str:
    # In a SARIF message `[text](target)` is a link and `{0}` a placeholder.
    text = _message(finding).replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return text.replace("{", "{{").replace("}", "}}")


def github_lines(result: LintResult, root: str) -> Lines:
    """The log leaves out `file=`, and only ten annotations of a level are shown, so say where."""
    prefix = _prefix(root)
    for finding in result.findings:
        path = prefix + finding.path
        place = f"file={path.translate(_IN_PROPERTY)},line={finding.line},col={finding.column}"
        message = f"{path}:{finding.line}:{finding.column}: {_message(finding)}".translate(
            _IN_MESSAGE
        )
        yield printable(
            f"::{_GITHUB_LEVELS[finding.severity]} {place},title={finding.rule}::{message}"
        )


def _message(finding: Finding) -> str:
    return f"{finding.message} ({finding.help})" if finding.help else finding.message
