"""Planning `rm`, which moves files and folders to the vault's trash."""

import posixpath
from collections.abc import Iterator, Sequence

from vaultdag.errors import RefusedError
from vaultdag.index.index import Index
from vaultdag.index.links import links_in
from vaultdag.index.terms import Trait
from vaultdag.refactor.anchors import find_referrers
from vaultdag.refactor.destination import (
    find_file_or_folder,
    find_moved_files,
    refuse_broken_symlinks,
)
from vaultdag.refactor.results import Mention, MentionPlace, RemoveResult
from vaultdag.syntax.facts import LinkFlag
from vaultdag.syntax.file_names import MEDIA_ENDINGS, ends_with_name, folders_above, name_of
from vaultdag.text import fold, format_list
from vaultdag.write.edit import TRASH, Edit, Move, Moves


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
    symlink would break.
    """
    removed = _keep_outermost([find_file_or_folder(index, path) for path in paths])
    moves = Moves(_choose_trash_paths(index, removed))
    dependents = _find_dependents(index, find_moved_files(index, moves))
    if not force:
        if dependents:
            raise StillUsedError(format_list(removed), dependents)
        refuse_broken_symlinks(index, moves)
    edit = Edit(f"remove {format_list(removed)}", (), moves)
    return edit, RemoveResult(tuple(moves), tuple(dependents))


def _keep_outermost(paths: list[str]) -> list[str]:
    """Return `paths` without repeats, and without those that lie inside another of them."""
    as_folders = {f"{path}/" for path in paths}
    return [path for path in dict.fromkeys(paths) if as_folders.isdisjoint(folders_above(path))]


def _choose_trash_paths(index: Index, paths: list[str]) -> Iterator[Move]:
    """Yield the move of each file or folder to a free path in the trash.

    As in Obsidian, everything goes to the top of the trash, and a number keeps namesakes apart.
    """
    taken = set()
    for path in paths:
        name = name_of(path)
        extension = ""
        if index.has_file(path):
            name, extension = posixpath.splitext(name)
        trash_path = f"{TRASH}/{name}{extension}"
        number = 1
        while fold(trash_path) in taken or index.files.exists(trash_path):
            number += 1
            trash_path = f"{TRASH}/{name} {number}{extension}"
        taken.add(fold(trash_path))
        yield Move(path, trash_path)


def _find_dependents(index: Index, files: set[str]) -> list[Mention]:
    """Return the places in other files that link to, list or name any of `files`, sorted."""
    uses = {*_find_links(index, files), *_find_entries(index, files)}
    already_listed = {use.path for use in uses}
    uses.update(_find_attachment_names(index, files, skip=already_listed))
    return sorted(use for use in uses if use.path not in files)


def _find_links(index: Index, files: set[str]) -> Iterator[Mention]:
    """Yield the links and embeds that reach `files`, outside input properties and reports."""
    for source in find_referrers(index, files):
        if source in index.reports:
            continue
        for edge in links_in(index, source, without=LinkFlag.UNUSED, include_inputs=False):
            if edge.path in files:
                place = MentionPlace.EMBED if edge.link.has(LinkFlag.EMBED) else MentionPlace.LINK
                yield Mention(source, edge.link.line, place)


def _find_entries(index: Index, files: set[str]) -> Iterator[Mention]:
    """Yield the entries that list one of `files`, or a glob that matches one."""
    globs = {glob for path in files for glob in index.globs_over(path)}
    inputs = files | globs
    for reader in index.notes_listing(inputs):
        for entry in index.entries(reader):
            if entry.resolved_path in inputs:
                yield Mention(reader, entry.line, MentionPlace.INPUT)


def _find_attachment_names(index: Index, files: set[str], *, skip: set[str]) -> Iterator[Mention]:
    """Yield a mention for each note, but those in `skip`, that names an attachment among `files`.

    The index does not keep where in a note the name stands, so each is given as line 1.
    """
    names = tuple(fold(name_of(path)) for path in files if path.lower().endswith(MEDIA_ENDINGS))
    if not names:
        return
    for note in index.files_with(Trait.MENTIONS_ATTACHMENT) - skip - index.reports:
        if _names_attachment(index, note, names):
            yield Mention(note, 1, MentionPlace.MENTION)


def _names_attachment(index: Index, note: str, names: tuple[str, ...]) -> bool:
    """Return whether a note has one of these file names in HTML or in a plain property.

    A name does not count if the note also links to a file of that name, which must be another one.
    """
    facts = index.facts(note)
    unlinked = set(names) - {fold(name_of(target)) for target in facts.targets}
    texts = [text for text in facts.mentions if text.endswith(names)]
    return any(ends_with_name(text, name) for text in texts for name in unlinked)
