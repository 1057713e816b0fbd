"""Renames of files, headings and tags, with the same edits that `mv` makes.

A rename on a link renames the link's target, and never the note that holds the link.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

from vaultdag.errors import RefusedError, UsageError
from vaultdag.lsp.cursor import find_heading_anchor, find_reference, find_tag, is_on_anchor
from vaultdag.lsp.documents import Documents
from vaultdag.lsp.messages import (
    PositionParams,
    PrepareRenameResult,
    RenameFilesParams,
    RenameParams,
    TextDocumentEdit,
    WorkspaceEdit,
)
from vaultdag.lsp.vault import Note, OpenVault
from vaultdag.sources.discovery import is_hidden
from vaultdag.syntax.file_names import name_of, without_md
from vaultdag.syntax.positions import Span
from vaultdag.write.edit import Move, Moves

# What can be renamed. Each `span` is the text under the cursor, and each `name` is what the user
# is given to edit.


class _File(NamedTuple):
    """A file that can be renamed, and the span of its name under the cursor."""

    span: Span
    name: str
    path: str


class _Heading(NamedTuple):
    """A heading that can be renamed, and the span of its name under the cursor."""

    span: Span
    name: str
    path: str
    anchor: str


class _Tag(NamedTuple):
    """A tag that can be renamed, and the span of its name under the cursor."""

    span: Span
    name: str


def prepare_rename(note: Note, params: PositionParams) -> PrepareRenameResult:
    """Return the range and the present name of what is under the cursor."""
    subject = _find_subject(note, note.text.to_offset(params["position"]))
    return {"range": note.text.to_range(subject.span), "placeholder": subject.name}


def rename(note: Note, params: RenameParams) -> WorkspaceEdit:
    """Return the edit that renames what is under the cursor, and updates each use of it.

    The vault remembers the edit, and writes its part in `.vaultdag/` once the editor applies it.
    """
    vault = note.vault
    subject = _find_subject(note, note.text.to_offset(params["position"]))
    new_name = params["newName"].strip()
    if isinstance(subject, _Tag):
        edit = vault.session.plan_tag_rename(subject.name, new_name.removeprefix("#"))
    elif isinstance(subject, _Heading):
        edit = vault.session.plan_heading_rename(subject.path, subject.anchor, new_name)
    elif vault.client.can_rename_files:
        edit = vault.session.plan_file_rename(subject.path, new_name)
    else:
        raise RefusedError("this editor cannot rename files; run `vaultdag mv`")
    return vault.offer_rename(edit)


def update_links_for_moves(
    documents: Documents, params: RenameFilesParams, warn: Callable[[str], None]
) -> WorkspaceEdit | None:
    """Return the edit that keeps links working across moves that the editor is about to make.

    The editor makes them whatever the answer is, so a refusal in one vault is only a warning
    while another has links to update. Each vault remembers its edit, as in `rename`.
    """
    edits = []
    refusal = None
    for vault, moves in _group_moves(documents, params).items():
        vault.workspace.update()
        try:
            edit = vault.session.plan_editor_moves(Moves(moves))
            if edit is not None:
                edits.append(vault.offer_rename(edit, with_moves=False))
        except RefusedError as error:
            warn(f"the links in {vault.workspace.name} were not updated: {error}")
            refusal = error
    if refusal and not edits:
        raise refusal
    return _merge_text_edits(edits) if edits else None


def _group_moves(documents: Documents, params: RenameFilesParams) -> dict[OpenVault, list[Move]]:
    """Return the moves that stay within a vault and outside its hidden folders, by vault."""
    moves_by_vault: dict[OpenVault, list[Move]] = {}
    for file in params["files"]:
        old = documents.locate(file["oldUri"])
        new = documents.locate(file["newUri"])
        if old is None or new is None or old.vault is not new.vault:
            continue
        if not is_hidden(old.path) and not is_hidden(new.path):
            moves_by_vault.setdefault(old.vault, []).append(Move(old.path, new.path))
    return moves_by_vault


def _merge_text_edits(edits: list[WorkspaceEdit]) -> WorkspaceEdit:
    """Return several vaults' edits as one. A file that two share gets only the last's edits."""
    if "changes" in edits[0]:
        return {"changes": {uri: own for edit in edits for uri, own in edit["changes"].items()}}
    changes_by_uri = {
        change["textDocument"]["uri"]: change
        for edit in edits
        for change in cast(list[TextDocumentEdit], edit["documentChanges"])
    }
    return {"documentChanges": list(changes_by_uri.values())}


def _find_subject(note: Note, offset: int) -> _File | _Heading | _Tag:
    """Return what a rename at an offset would rename. Raise `UsageError` if there is nothing."""
    if reference := find_reference(note, offset):
        path = reference.path
        if path is None or note.vault.index.is_glob(path):
            raise UsageError(f'"{reference.target}" names no file to rename')
        if is_on_anchor(note, reference, offset):
            return _resolve_heading(note.vault, reference.span, path, reference.anchor)
        return _File(reference.span, without_md(name_of(path)), path)
    if tag := find_tag(note, offset):
        start = min(tag.start, offset)  # the range must hold the cursor, which may be on the `#`
        return _Tag((start, tag.end), tag.name)
    if anchor := find_heading_anchor(note, offset):
        return _resolve_heading(note.vault, note.text.find_line(offset), note.path, anchor)
    raise UsageError("put the cursor on a link, a heading or a tag")


def _resolve_heading(vault: OpenVault, span: Span, path: str, anchor: str) -> _Heading:
    """Return the heading that an anchor names in a file. Raise `UsageError` if it names none."""
    outline = vault.index.outline(path)
    if outline is not None:
        number = outline.resolve(anchor, is_input=False)
        if isinstance(number, int) and number >= 0:  # and so not a block, or the top of the note
            return _Heading(span, outline.titles[number], path, anchor)
    raise UsageError(f'{path} has no heading "{anchor}"')
