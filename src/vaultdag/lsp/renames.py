"""Renames, as the edits of `mv`. A rename on a link is of its target, never of the note that holds it."""

from typing import NamedTuple

from vaultdag.errors import RefusedError, UsageError
from vaultdag.index.index import Index
from vaultdag.linter.acceptance import accepted_after_move
from vaultdag.lsp.cursor import heading_at, tag_at, target_at
from vaultdag.lsp.protocol import Json
from vaultdag.lsp.vault import Note, OpenVault
from vaultdag.refactor.destination import checked_moves, refuse_if_blind
from vaultdag.refactor.headings import plan_heading_rename
from vaultdag.refactor.move import following
from vaultdag.refactor.tags import plan_tag_rename
from vaultdag.syntax.file_names import folder_of, name_of, without_md
from vaultdag.syntax.positions import Span
from vaultdag.write.edit import Edit, Moves


class _Subject(NamedTuple):
    span: Span
    name: str  # as it is offered for editing
    path: str  # empty for a tag
    anchor: str = ""


def prepare_rename(note: Note, params: Json) -> Json:
    subject = _subject(note, params)
    return {"range": note.text.range(*subject.span), "placeholder": subject.name}


def rename(note: Note, params: Json) -> Json:
    index, subject, new = note.vault.index, _subject(note, params), params["newName"].strip()
    if not subject.path:
        return note.vault.offer(plan_tag_rename(index, subject.name, new.removeprefix("#"))[0])
    if subject.anchor:
        return note.vault.offer(plan_heading_rename(index, subject.path, subject.anchor, new)[0])
    if "rename" not in note.vault.client.file_operations:
        raise RefusedError("this editor cannot rename files; run `vaultdag mv`")
    moves = checked_moves(
        index, [subject.path], new if "/" in new else folder_of(subject.path) + new
    )
    return note.vault.offer(_following(index, moves))


def will_rename(vault: OpenVault, moves: Moves) -> Json | None:
    """Some editors also ask about the move that `rename` gave them, whose edits they have already made."""
    if vault.is_making(moves):
        return None
    refuse_if_blind(vault.index)
    return vault.offer(_following(vault.index, moves), with_moves=False)


def _following(index: Index, moves: Moves) -> Edit:
    return following(index, moves)[0].then(accepted_after_move(index, moves))


def _subject(note: Note, params: Json) -> _Subject:
    index, offset = note.vault.index, note.text.offset(params["position"])
    if target := target_at(note, offset):
        if not target.path or index.is_glob(target.path):
            raise UsageError(f'"{target.spelled}" names no file to rename')
        if target.is_on_anchor:
            return _heading(index, (target.start, target.end), target.path, target.anchor)
        return _Subject((target.start, target.end), without_md(name_of(target.path)), target.path)
    if tag := tag_at(note, offset):
        return _Subject((min(tag.start, offset), tag.end), tag.name, "")
    if anchor := heading_at(note, offset):
        return _heading(index, note.text.line(offset), note.path, anchor)
    raise UsageError("put the cursor on a link, a heading or a tag")


def _heading(index: Index, span: Span, path: str, anchor: str) -> _Subject:
    outline = index.outline(path)
    number = outline.place_of(anchor, is_input=False) if outline else None
    if not outline or not isinstance(number, int) or number < 0:
        raise UsageError(f'{path} has no heading "{anchor}"')
    return _Subject(span, outline.titles[number], path, anchor)
