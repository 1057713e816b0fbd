"""Previews, diffs, and the line at the top of a note."""

from contextlib import suppress

from vaultdag.diffs.diff import shortened
from vaultdag.index.index import Index
from vaultdag.index.inputs import Input
from vaultdag.ledger.digest_jobs import readable_note
from vaultdag.lsp.cursor import target_at
from vaultdag.lsp.diagnostics import input_behind
from vaultdag.lsp.protocol import Json
from vaultdag.lsp.vault import Note
from vaultdag.syntax.content import Recipe
from vaultdag.syntax.escapes import as_code, as_text
from vaultdag.syntax.reduction import Contents
from vaultdag.text import counted, listed, printable

_MOST_LINES = 40
_MOST_CHARACTERS = 4000


def hover(note: Note, params: Json) -> Json | None:
    offset = note.text.offset(params["position"])
    target = target_at(note, offset)
    entry = target.entry if target else None
    start, end = (target.start, target.end) if target else note.text.line(0)
    lines = _changes(note, entry) if (entry or not target) and start <= offset <= end else []
    if not lines and target and target.path:
        lines = _preview(note.vault.index, target.path, target.anchor)
    if not lines:
        return None
    return {
        "contents": {"kind": "markdown", "value": "\n".join(lines)},
        "range": note.text.range(start, end),
    }


def code_lenses(note: Note, params: Json) -> list[Json]:
    index, entry = note.vault.index, note.vault.entries.get(note.path)
    readers = set(index.readers(note.path)).union(*map(index.readers, index.globs_over(note.path)))
    backlinks = index.backlinks.of(note.path)
    counts = [counted(len(readers - {note.path}), "reader"), counted(len(backlinks), "backlink")]
    title = " · ".join([entry.state, *counts] if entry else counts)
    return [{"range": note.text.range(0, 0), "command": {"title": title, "command": ""}}]


def _changes(note: Note, entry: Input | None) -> list[str]:
    """Those of one entry, or those that have none in the note."""
    if note.path not in note.vault.entries:
        return []
    [now] = note.vault.workspace.freshness().entries([note.path], with_diffs=True)
    lines: list[str] = []
    for cause in now.causes:
        behind = input_behind(note.vault.index, note.path, cause)
        if (behind if behind and behind.end else None) == entry:
            diff = as_code(shortened(cause.diff), "diff") if cause.diff else []
            lines += [f"**{as_text(cause.text)}**", "", *diff]
    return lines


def _preview(index: Index, path: str, anchor: str) -> list[str]:
    title = f"**{as_text(path)}**"
    if index.is_glob(path):
        return [f"{title}: {as_text(listed(list(index.members(path)), 10))}"]
    with suppress(OSError):
        if document := readable_note(index.files.source(path), path):
            contents = Contents(document, Recipe())
            content = contents.of(anchor) or contents.of("")
            lines = (content.body if content else "")[:_MOST_CHARACTERS].split("\n")
            return [
                title,
                "",
                *map(printable, lines[:_MOST_LINES]),
                *["…"] * (len(lines) > _MOST_LINES),
            ]
    return [title]
