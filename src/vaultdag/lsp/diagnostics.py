"""An open note's findings, and the inputs that have made it stale."""

from collections.abc import Iterator

from vaultdag.diffs.causes import Cause
from vaultdag.findings.finding import Finding
from vaultdag.freshness.states import STALE
from vaultdag.freshness.tracker import MISSING, REMOVED
from vaultdag.graph.dag import PROJECTION
from vaultdag.index.index import Index
from vaultdag.index.inputs import Input
from vaultdag.lsp.protocol import Json
from vaultdag.lsp.vault import Note
from vaultdag.syntax.file_names import with_anchor
from vaultdag.syntax.positions import Span

STALE_CODE = "stale"
_SEVERITIES = {"error": 1, "warning": 2, "hint": 4}


def findings_of(note: Note) -> list[Finding]:
    return note.vault.workspace.linter.findings_in(note.path)


def span_of(note: Note, finding: Finding) -> Span:
    """One that has only a start, or is about the whole note, takes the rest of its line."""
    end = finding.end if finding.end > finding.start else note.text.line(finding.start)[1]
    return finding.start, end


def diagnostics(note: Note) -> list[Json]:
    rows = [diagnostic(note, finding) for finding in findings_of(note)]
    return rows + [
        _row(note, span, STALE_CODE, 2, message) for span, message in _moved_inputs(note)
    ]


def diagnostic(note: Note, finding: Finding) -> Json:
    message = f"{finding.message}\n{finding.help}" if finding.help else finding.message
    return _row(note, span_of(note, finding), finding.rule, _SEVERITIES[finding.severity], message)


def input_behind(index: Index, path: str, cause: Cause) -> Input | None:
    """The entry that a cause is about. One that comes through a projection is about the projection."""
    entries = index.entries(path)
    for found in entries:
        key = index.key_of(found.path) if found.path else found.target
        if cause.input == with_anchor(key, found.anchor):
            return found
    is_gone = cause.change == MISSING
    others = (
        i for i in entries if (not i.resolves if is_gone else index.kind_of(i.path) == PROJECTION)
    )
    return next(others, None) if cause.change != REMOVED else None


def _moved_inputs(note: Note) -> Iterator[tuple[Span, str]]:
    entry = note.vault.entries.get(note.path)
    for cause in entry.causes if entry and entry.state == STALE else ():
        found = input_behind(note.vault.index, note.path, cause)
        span = (found.start, found.end) if found and found.end else note.text.line(0)
        yield span, f"{cause.text} since this note was last reviewed"


def _row(note: Note, span: Span, code: str, severity: int, message: str) -> Json:
    place = note.text.range(*span)
    return {
        "range": place,
        "severity": severity,
        "code": code,
        "source": "vaultdag",
        "message": message,
    }
