"""What the editor shows beside a note: previews, diffs, and the line at its top."""

from vaultdag.diffs.causes import Cause
from vaultdag.diffs.diff import truncate_diff
from vaultdag.index.entry import Entry
from vaultdag.lsp.capabilities import CommandName
from vaultdag.lsp.cursor import Reference, find_reference
from vaultdag.lsp.diagnostics import find_written_entry, locate_passage
from vaultdag.lsp.messages import (
    CodeLens,
    Command,
    Hover,
    MarkupKind,
    PositionParams,
    TextDocumentParams,
)
from vaultdag.lsp.vault import Note, OpenVault
from vaultdag.syntax.escapes import escape_markdown, format_code_block
from vaultdag.syntax.positions import Span
from vaultdag.text import format_count, format_list, make_printable

_MAX_PREVIEW_LINES = 40
_MAX_PREVIEW_CHARACTERS = 4000
_MAX_GLOB_MEMBERS = 10


def show_hover(note: Note, params: PositionParams) -> Hover | None:
    """Return the diff of the changed input under the cursor, or a preview of a link's target.

    On a passage, it returns the diff that may affect it. On the note's first line, it returns the
    diffs of the causes that have no entry to hover over.
    """
    offset = note.text.to_offset(params["position"])
    reference = find_reference(note, offset)
    if reference:
        return _make_hover(note, reference.span, _describe_reference(note, reference))
    passages = note.status.item.passages if note.status else ()
    for passage in passages:
        start, end = locate_passage(note, passage)
        if start <= offset <= end:
            causes = note.vault.session.diff_causes(note.path)
            own = [cause for cause in causes if cause.input == passage.input]
            return _make_hover(note, (start, end), _format_causes(note.vault, own))
    start, end = note.text.find_line(0)
    if start <= offset <= end:
        return _make_hover(note, (start, end), _describe_entry(note, entry=None))
    return None


def list_code_lenses(note: Note, params: TextDocumentParams) -> list[CodeLens]:
    """Return the line above a note, which gives its state and counts its readers and backlinks."""
    index = note.vault.index
    readers = set(index.readers(note.path))
    for glob in index.globs_over(note.path):
        readers.update(index.readers(glob))
    readers.discard(note.path)

    parts: list[str] = []
    if note.status:
        parts.append(note.status.item.state)
    parts.append(format_count(len(readers), "reader"))
    parts.append(format_count(len(index.files_linking_to(note.path)), "backlink"))
    command = Command(
        title=" · ".join(parts),
        command=CommandName.SHOW_STATE,
        arguments=[note.vault.to_uri(note.path)],
    )
    return [{"range": note.text.to_range((0, 0)), "command": command}]


def describe_state(note: Note) -> str:
    """Return a sentence that gives a note's state and its causes, for a click on its lens."""
    if note.status is None:
        return f"{note.path} does not need reviews."
    item = note.status.item
    reasons = format_list([cause.text for cause in item.causes]) or item.detail
    if not reasons:
        return f"{note.path} is {item.state}."
    return f"{note.path} is {item.state}: {reasons}."


def _make_hover(note: Note, span: Span, lines: list[str]) -> Hover | None:
    """Return lines in the editor's format as a hover over a span, or None if there are none."""
    if not lines:
        return None
    return {
        "contents": {"kind": note.vault.client.hover_format, "value": "\n".join(lines)},
        "range": note.text.to_range(span),
    }


def _format_title(vault: OpenVault, title: str) -> str:
    """Return a hover's title, which is bold if the editor shows Markdown."""
    if vault.client.hover_format == MarkupKind.MARKDOWN:
        return f"**{escape_markdown(title)}**"
    return make_printable(title)


def _format_diff(vault: OpenVault, diff: str) -> list[str]:
    """Return the first lines of a diff, in a code block if the editor shows Markdown."""
    shown = truncate_diff(diff)
    if vault.client.hover_format == MarkupKind.MARKDOWN:
        return format_code_block(shown, "diff")
    return [make_printable(line) for line in shown.split("\n")]


def _describe_reference(note: Note, reference: Reference) -> list[str]:
    """Return the diffs of an input that has changed, or else a preview of what is referred to."""
    if reference.entry and (causes := _describe_entry(note, reference.entry)):
        return causes
    if reference.path:
        return _format_preview(note.vault, reference.path, reference.anchor)
    return []


def _describe_entry(note: Note, entry: Entry | None) -> list[str]:
    """Return the causes that are about an entry, with their diffs. None asks for the others."""
    if note.status is None:
        return []
    causes = note.vault.session.diff_causes(note.path)
    own = [cause for cause in causes if find_written_entry(note, cause) == entry]
    return _format_causes(note.vault, own)


def _format_causes(vault: OpenVault, causes: list[Cause]) -> list[str]:
    """Return each cause as a title, with its diff."""
    lines = []
    for cause in causes:
        lines += [_format_title(vault, cause.text), ""]
        if cause.diff:
            lines += _format_diff(vault, cause.diff)
    return lines


def _format_preview(vault: OpenVault, path: str, anchor: str) -> list[str]:
    """Return a file's path with the beginning of its text, or a glob with its first members."""
    if vault.index.is_glob(path):
        members = format_list(list(vault.index.glob_members(path)), _MAX_GLOB_MEMBERS)
        return [_format_title(vault, f"{path}: {members}")]
    title = _format_title(vault, path)
    text = vault.session.read_section(path, anchor)
    if text is None:
        return [title]
    lines = text[:_MAX_PREVIEW_CHARACTERS].split("\n")
    preview = [make_printable(line) for line in lines[:_MAX_PREVIEW_LINES]]
    if len(lines) > _MAX_PREVIEW_LINES:
        preview.append("…")
    return [title, "", *preview]
