"""An open note's findings, the inputs that have made it stale, and the passages to revise."""

from vaultdag.diffs.causes import Cause
from vaultdag.findings.finding import Finding
from vaultdag.freshness.states import State
from vaultdag.index.entry import Entry
from vaultdag.lsp.messages import Diagnostic, DiagnosticSeverity
from vaultdag.lsp.vault import Note
from vaultdag.passages.records import Passage
from vaultdag.sources.config import Severity
from vaultdag.syntax.positions import Span
from vaultdag.text import format_list

_SOURCE = "vaultdag"
_SEVERITIES = {
    Severity.ERROR: DiagnosticSeverity.ERROR,
    Severity.WARNING: DiagnosticSeverity.WARNING,
    Severity.HINT: DiagnosticSeverity.HINT,
}


def list_diagnostics(note: Note) -> list[Diagnostic]:
    """Return a diagnostic for each of a note's findings and, if stale, each cause and passage."""
    findings = note.vault.session.lint_note(note.path)
    diagnostics = [diagnose_finding(note, finding) for finding in findings]
    if note.status and note.status.item.state == State.STALE:
        diagnostics += [_diagnose_cause(note, cause) for cause in note.status.item.causes]
        diagnostics += [_diagnose_passage(note, passage) for passage in note.status.item.passages]
    return diagnostics


def diagnose_finding(note: Note, finding: Finding) -> Diagnostic:
    """Return a finding as a diagnostic, with its help on a second line."""
    return {
        "range": note.text.to_range(locate_finding(note, finding)),
        "severity": _SEVERITIES[finding.severity],
        "code": finding.rule,
        "source": _SOURCE,
        "message": f"{finding.message}\n{finding.help}" if finding.help else finding.message,
    }


def locate_finding(note: Note, finding: Finding) -> Span:
    """Return the text to underline. A finding with no extent takes the rest of its line."""
    if finding.end > finding.start:
        return finding.start, finding.end
    _, line_end = note.text.find_line(finding.start)
    return finding.start, line_end


def locate_passage(note: Note, passage: Passage) -> Span:
    """Return the whole lines of a passage."""
    start = note.text.to_offset({"line": passage.line - 1, "character": 0})
    _, end = note.text.find_line(
        note.text.to_offset({"line": passage.end_line - 1, "character": 0})
    )
    return start, end


def find_written_entry(note: Note, cause: Cause) -> Entry | None:
    """Return the entry that a cause is about, if that entry is written in the note.

    Any other cause is shown on the note's first line.
    """
    entry = note.vault.session.find_entry_for_cause(note.path, cause)
    return entry if entry and entry.end else None


def _diagnose_cause(note: Note, cause: Cause) -> Diagnostic:
    """Return a warning that an input has changed, on the entry that names it."""
    entry = find_written_entry(note, cause)
    return {
        "range": note.text.to_range(entry.span if entry else note.text.find_line(0)),
        "severity": DiagnosticSeverity.WARNING,
        "code": "stale",
        "source": _SOURCE,
        "message": f"{cause.text} since this note was last reviewed",
    }


def _diagnose_passage(note: Note, passage: Passage) -> Diagnostic:
    """Return a mark on a passage that a change may affect, with the reason to think so."""
    if passage.shared:
        reason = "Both have " + format_list([f'"{words}"' for words in passage.shared])
    else:
        reason = "It is at the same place in the translation"
    return {
        "range": note.text.to_range(locate_passage(note, passage)),
        "severity": DiagnosticSeverity.INFORMATION,
        "code": "passage",
        "source": _SOURCE,
        "message": f"The change to {passage.input} may affect this passage. {reason}.",
    }
