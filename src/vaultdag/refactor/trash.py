"""Planning `rm`, which moves files and folders to the vault's trash."""

import posixpath
from collections.abc import Iterator, Sequence

from vaultdag.errors import RefusedError
from vaultdag.index.index import Index
from vaultdag.index.links import links_in
from vaultdag.refactor.anchors import find_referrers
from vaultdag.refactor.destination import (
    find_file_or_folder,
    find_moved_dot_files,
    find_moved_files,
    list_unreadable,
    refuse_broken_symlinks,
)
from vaultdag.refactor.disk_links import find_disk_links
from vaultdag.refactor.mentions import Evidence, find_mentions
from vaultdag.refactor.query_edits import follow_target
from vaultdag.refactor.removed_settings import comment_out_settings
from vaultdag.refactor.results import Mention, MentionPlace, RemoveResult
from vaultdag.refactor.subjects import OldPath, PathSubject
from vaultdag.references.in_vault import walk_references
from vaultdag.references.targets import find_target
from vaultdag.sources.config import FILE_NAME
from vaultdag.syntax.facts import LinkFlag
from vaultdag.syntax.file_names import TRASH, folders_above, is_note, name_of
from vaultdag.text import fold, format_list
from vaultdag.write.edit import Edit, Move, Moves


class StillUsedError(RefusedError):
    """Nothing was removed, because other files still use it. `dependents` says where."""

    def __init__(self, name: str, dependents: Sequence[Mention]) -> None:
        users = list(dict.fromkeys(mention.path for mention in dependents))
        super().__init__(
            f"nothing was removed: {name} is still used by {format_list(users)}; "
            "relink it, or give --force"
        )
        self.dependents = dependents


def plan_remove(index: Index, paths: Sequence[str], *, force: bool) -> tuple[Edit, RemoveResult]:
    """Plan to move files and folders to the trash.

    Without `force`, raise StillUsedError if another file uses one of them, and RefusedError if a
    symlink would break or a note cannot be read.
    """
    removed = _keep_outermost([find_file_or_folder(index, path) for path in paths])
    moves = Moves(_choose_trash_paths(index, removed))
    dependents = _find_dependents(index, moves)
    if not force:
        uses = [mention for mention in dependents if dependents[mention] is Evidence.CLEAR]
        if uses:
            raise StillUsedError(format_list(removed), uses)
        refuse_broken_symlinks(index, moves)
        _refuse_unreadable(index, moves)
    settings = None if FILE_NAME in removed else comment_out_settings(index, moves)
    edit = Edit(f"remove {format_list(removed)}", (settings,) if settings else (), moves)
    return edit, RemoveResult(tuple(moves), tuple(dependents), changes_settings=bool(settings))


def _keep_outermost(paths: list[str]) -> list[str]:
    """Return `paths` without repeats, and without those that lie inside another of them."""
    as_folders = {f"{path}/" for path in paths}
    return [path for path in dict.fromkeys(paths) if as_folders.isdisjoint(folders_above(path))]


def _choose_trash_paths(index: Index, paths: list[str]) -> Iterator[Move]:
    """Yield the move of each file or folder to a free path in the trash.

    As in Obsidian, everything goes to the top of the trash, and a number keeps namesakes apart.
    """
    taken = set()
    last_numbers: dict[str, int] = {}  # by folded name, so that no number is tried twice
    for path in paths:
        name = name_of(path)
        extension = ""
        if index.has_file(path):
            name, extension = posixpath.splitext(name)
        trash_path = f"{TRASH}/{name}{extension}"
        number = last_numbers.get(fold(name_of(path)), 1)
        while fold(trash_path) in taken or index.files.exists(trash_path):
            number += 1
            trash_path = f"{TRASH}/{name} {number}{extension}"
        last_numbers[fold(name_of(path))] = number
        taken.add(fold(trash_path))
        yield Move(path, trash_path)


def _refuse_unreadable(index: Index, moves: Moves) -> None:
    """Raise RefusedError if a file that stays cannot be read, since it may use what is removed."""
    unreadable = [
        path for path in list_unreadable(index) if not moves.find_moving_part(path.rstrip("/"))
    ]
    if unreadable:
        raise RefusedError(
            f"nothing was removed: {format_list(unreadable)} cannot be read, and may still use "
            "it; fix that, or give --force"
        )


def _find_dependents(index: Index, moves: Moves) -> dict[Mention, Evidence]:
    """Return the places in other files that link to, list or name what is removed, in order."""
    files = find_moved_files(index, moves)
    uses = [*_find_links(index, files, moves), *_find_entries(index, files, moves)]
    uses += _find_queries(index, moves)
    dependents = dict.fromkeys(uses, Evidence.CLEAR)

    old_paths = [OldPath(path) for path in sorted(files.union(move.old for move in moves))]
    for mention, evidence in find_mentions(index, PathSubject(index, old_paths)).items():
        if mention.place in (MentionPlace.HTML, MentionPlace.PROPERTY):
            dependents[mention._replace(place=MentionPlace.MENTION)] = evidence
        elif mention not in dependents:
            dependents[mention] = evidence
    return {
        mention: dependents[mention]
        for mention in sorted(dependents)
        if not moves.find_moving_part(mention.path)
    }


def _find_links(index: Index, files: set[str], moves: Moves) -> Iterator[Mention]:
    """Yield the links and embeds that reach what is removed, outside inputs and reports."""
    edges = list(find_disk_links(index))
    for source in find_referrers(index, files):
        if source not in index.reports:
            edges += links_in(index, source, without=LinkFlag.NONE, include_inputs=False)
    for source, link, path in edges:
        if path and moves.find_moving_part(path) and not link.has(LinkFlag.UNUSED):
            place = MentionPlace.EMBED if link.has(LinkFlag.EMBED) else MentionPlace.LINK
            yield Mention(source, link.line, place)


def _find_queries(index: Index, moves: Moves) -> Iterator[Mention]:
    """Yield the references in bases, Dataview queries and vaultdag.toml to what is removed."""
    for source, reference in walk_references(index):
        target = find_target(index, reference, source)
        if target is None or follow_target(moves, target) == target:
            continue
        if source == FILE_NAME:
            yield Mention(source, reference.line, MentionPlace.SETTINGS)
        else:
            place = MentionPlace.CODE if is_note(source) else MentionPlace.BASE
            yield Mention(source, reference.line, place)


def _find_entries(index: Index, files: set[str], moves: Moves) -> Iterator[Mention]:
    """Yield the entries that list what is removed, or a glob that matches some of it."""
    inputs = files | find_moved_dot_files(index, moves)
    inputs |= {
        glob
        for glob in index.listed_globs()
        if moves.pattern_after(glob) != glob or not inputs.isdisjoint(index.glob_members(glob))
        if index.readers(glob)
    }
    for reader in index.notes_listing(inputs):
        for entry in index.entries(reader):
            if entry.resolved_path in inputs:
                yield Mention(reader, entry.line, MentionPlace.INPUT)
