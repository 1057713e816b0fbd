"""Planning `mv`: moving files and folders, or renaming a heading or a tag."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from vaultdag.diagrams.blocks import Block, BlockStatus, Diagrams, Page
from vaultdag.diagrams.checksums import Checksums, hash_block
from vaultdag.errors import UsageError
from vaultdag.freshness.loader import load_tracker
from vaultdag.index.index import Index
from vaultdag.index.note_lookup import find_note, parse_typed_path, split_note_and_anchor
from vaultdag.index.refresh import preview_edit, preview_settings
from vaultdag.refactor.anchors import preserve_anchors
from vaultdag.refactor.destination import find_file_or_folder, find_moved_dot_files, resolve_moves
from vaultdag.refactor.headings import plan_heading_rename
from vaultdag.refactor.link_edits import plan_link_updates
from vaultdag.refactor.loose_ends import find_loose_ends
from vaultdag.refactor.results import MoveResult
from vaultdag.refactor.settings_paths import plan_settings_update
from vaultdag.refactor.tags import plan_tag_rename
from vaultdag.reviews.preservation import preserve_reviews
from vaultdag.sources.config import parse_config
from vaultdag.syntax.file_names import BASE_ENDING, folder_of
from vaultdag.text import format_list
from vaultdag.write.edit import Change, Edit, Moves, contents_after, plan_change


class MoveKind(Enum):
    """What the last argument of `mv` is."""

    PART = auto()  # the new `Note#Heading` or `#tag`
    NAME = auto()  # a new name for a note that was found by its name, and stays in its folder
    PATH = auto()  # a path from the current folder


class MoveEdit(NamedTuple):
    """Everything that a move of files and folders writes."""

    edit: Edit  # the moves, with the changes to notes, reviews and diagram checksums
    rewrite_count: int  # of links, inputs, diagram options and references in queries
    note_changes: tuple[Change, ...]  # only those to notes, canvases, bases and vaultdag.toml
    later: Index  # with the files moved and their links rewritten


class _RedrawnDiagrams(NamedTuple):
    """The changes that redraw diagrams after a move."""

    notes: dict[str, Change]  # by the path before the move. Each includes the note's link updates
    checksums: Change


def classify_move(
    root: str, typed_olds: Sequence[str], known_olds: Sequence[str], new: str
) -> MoveKind:
    """Return what `new` is, in an `mv` that was typed in the current folder.

    `typed_olds` are the other arguments as they were typed. `known_olds` are the same, with each
    that names a file from the current folder replaced by its path from the vault's `root`.
    """
    old = known_olds[0]
    if "#" in old and not os.path.lexists(os.path.join(root, old)):
        return MoveKind.PART
    is_found_by_name = len(known_olds) == 1 and old == typed_olds[0] and not os.path.lexists(old)
    if is_found_by_name and _is_bare_name(new) and not os.path.isdir(new):
        return MoveKind.NAME
    return MoveKind.PATH


def plan_move(index: Index, olds: Sequence[str], new: str) -> tuple[Edit, MoveResult]:
    """Plan to move files and folders, or to rename one `Note#Heading` or `#tag`.

    If a file's own name is `Note#Heading`, the file is meant.
    """
    if len(olds) == 1:
        name, anchor = split_note_and_anchor(index, olds[0])
        if anchor and not name:
            return plan_tag_rename(index, anchor, new.removeprefix("#"))
        if anchor:
            return _plan_heading_move(index, name, anchor, new)
        if _is_bare_name(name) and _is_bare_name(new) and new not in index.folders:
            # A note that is found by its name is renamed in the folder where it is.
            new = folder_of(find_file_or_folder(index, name)) + new

    destination = parse_typed_path(index.root, new)
    if new.endswith(("/", os.sep)):
        destination += "/"
    return _plan_file_moves(index, [parse_typed_path(index.root, old) for old in olds], destination)


def build_move_edit(index: Index, moves: Moves) -> MoveEdit:
    """Return the edit that makes `moves`, and keeps links, reviews and diagrams as they were."""
    index = _copy_dot_files(index, moves)
    tracker = load_tracker(index)
    updates = plan_link_updates(index, moves)
    anchored = preserve_anchors(index, updates.changes, moves, also_check=updates.affected)
    changes = dict(anchored.changes)
    later = anchored.later
    if settings := plan_settings_update(index, moves, updates.rename):
        changes[settings.path] = settings
        later = _preview_settings_change(later, settings)
    reviews = preserve_reviews(tracker, later, moves)

    # A diagram can show states, so it is drawn from an index that has the preserved reviews.
    with_reviews = preview_edit(later, contents_after(reviews.changes))
    diagrams = _redraw_diagrams(index, with_reviews, moves)

    note_changes = tuple((changes | diagrams.notes).values())
    edit = Edit("move", (*note_changes, diagrams.checksums), moves).then(reviews)
    return MoveEdit(edit, updates.rewrite_count, note_changes, later)


def _copy_dot_files(index: Index, moves: Moves) -> Index:
    """Return an index in which each hidden input that moves is at its new path already.

    A preview moves only the files that the vault lists, and an entry is respelled only for a
    file that is there.
    """
    copies = {}
    for path in find_moved_dot_files(index, moves):
        with suppress(OSError):
            copies[moves.path_after(path)] = index.files.read(path)
    return preview_edit(index, copies) if copies else index


def _preview_settings_change(index: Index, change: Change) -> Index:
    """Return an index as it would be after a change to vaultdag.toml."""
    config = parse_config((change.after or b"").decode("utf-8-sig"))
    written = preview_edit(index, contents_after([change]))
    return preview_settings(written, index.settings._replace(config=config))


def _is_bare_name(text: str) -> bool:
    """Return whether `text` is a name with no folder in it."""
    return "/" not in text and os.sep not in text and text not in ("", ".", "..")


def _plan_heading_move(index: Index, note: str, heading: str, new: str) -> tuple[Edit, MoveResult]:
    """Plan to rename a heading, where `new` is `#Words` or `Note#Words` for the same note."""
    path = find_note(index, note)
    if path.lower().endswith(BASE_ENDING):
        _, _, view = new.rpartition("#")
        raise UsageError(
            f'a view of a base cannot be renamed here. Rename "{heading}" in Obsidian, and then '
            f'run: vaultdag relink "{path}#{heading}" "{path}#{view}"'
        )
    new_note, _, words = new.partition("#")
    if not words or (new_note and find_note(index, new_note) != path):
        raise UsageError(
            f'a heading cannot move to another note; give the new one as "{note}#Words"'
        )
    return plan_heading_rename(index, path, heading, words)


def _plan_file_moves(index: Index, olds: Sequence[str], new: str) -> tuple[Edit, MoveResult]:
    """Plan to move files and folders to `new`. All paths start at the vault's root."""
    moves = resolve_moves(index, olds, new)
    planned = build_move_edit(index, moves)

    if len(moves) == 1:
        [move] = moves
        shown_old = move.old
        shown_new = move.new
    else:
        shown_old = format_list([move.old for move in moves])
        shown_new = new or "/"
    result = MoveResult(
        old=shown_old,
        new=shown_new,
        links=planned.rewrite_count,
        edits=planned.note_changes,
        mentions=tuple(find_loose_ends(index, planned.later, moves)),
        moves=tuple(moves),
    )
    return replace(planned.edit, summary=f"move {shown_old} to {shown_new}"), result


def _redraw_diagrams(index: Index, later: Index, moves: Moves) -> _RedrawnDiagrams:
    """Return the changes that redraw each diagram that is current, but that the move outdates."""
    checksums = Checksums(index.files)
    later_diagrams = Diagrams(later)
    notes = {}
    new_checksums = {}
    for page in Diagrams(index).pages:
        later_page = later_diagrams.read_page(moves.path_after(page.path))
        blocks = _find_outdated_by_move(page, later_page)
        if not blocks:
            continue
        redrawn = plan_change(
            later, later_page.path, later_page.data, later_page.plan_redraw(blocks)
        )
        notes[page.path] = Change(page.path, page.data, redrawn.after)
        replaced = {hash_block(block.inside) for block in blocks}
        written = {hash_block(block.wanted) for block in blocks}
        new_checksums[page.path] = (checksums.get(page.path) - replaced) | written
    return _RedrawnDiagrams(notes, checksums.plan_update(new_checksums, moves))


def _find_outdated_by_move(page: Page, later_page: Page) -> list[Block]:
    """Return the blocks of `later_page` that were current in `page`, and now need redrawing."""
    return [
        later_block
        for block, later_block in zip(page.blocks, later_page.blocks, strict=True)
        if block.status is BlockStatus.CURRENT
        and later_block.status in (BlockStatus.OUTDATED, BlockStatus.EDITED)
    ]
