"""Working out where a move leads, and refusing one that is unsafe."""

import os
import re
from collections.abc import Sequence

from vaultdag.errors import RefusedError, UsageError
from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.index.note_lookup import find_note
from vaultdag.sources.discovery import is_outside, is_under, to_vault_path
from vaultdag.syntax.file_names import (
    PARSED_ENDINGS,
    folder_of,
    folders_above,
    is_note,
    name_of,
    without_md,
)
from vaultdag.text import fold, format_list
from vaultdag.write.edit import Move, Moves

# A character that has a meaning inside a link, or that Windows does not allow in a file's name.
_FORBIDDEN_CHARACTER = re.compile(r'[\\:*"<>|?#^\[\]\x00-\x1f]')
# The longest name that common file systems allow.
_MAX_NAME_BYTES = 255

# Each folder of the vault as it is spelled on disk, by its case-folded path.
_FolderSpellings = dict[str, str]


def resolve_moves(index: Index, olds: Sequence[str], new: str) -> Moves:
    """Return the full old and new path of each file or folder that a user asks to move.

    `new` is a path from the vault's root, and may leave out `.md`. It may also be a folder to move
    into, and for several `olds` it must be. Raise UsageError or RefusedError if a move is unsafe.
    """
    folders = {fold(folder): folder for folder in index.folders}
    paths = list(dict.fromkeys(find_file_or_folder(index, old) for old in olds))
    if len(paths) > 1 and new and not new.endswith("/"):
        if new not in index.folders:
            raise UsageError(
                f"{new} is not a folder; to move several files into a new one, end it with a slash"
            )
        new += "/"

    moves = Moves(_resolve_move(index, path, new, folders) for path in paths)
    _refuse_overlaps(moves)
    refuse_broken_symlinks(index, moves)
    refuse_if_any_unreadable(index)
    return moves


def find_file_or_folder(index: Index, name: str) -> str:
    """Return the path of the file or folder that a user means by a path, a key or a note's name.

    Raise UsageError if the vault has none.
    """
    if not name:
        raise UsageError("that is the vault itself")
    if is_outside(name):
        raise UsageError(f"{name} is outside the vault")
    if _exists(index, name):
        return name
    for folder in index.folders:
        if fold(folder) == fold(name):
            return folder
    path = find_note(index, name)
    if is_outside(path) or not _exists(index, path):
        raise UsageError(f"{path} is outside the vault, or hidden from it")
    return path


def find_moved_files(index: Index, moves: Moves) -> set[str]:
    """Return the present path of every file that moves, alone or inside a folder."""
    olds = {move.old for move in moves}
    if all(index.has_file(old) for old in olds):
        return olds
    return {path for path in index.all_paths if moves.find_moving_part(path)}


def find_moved_dot_files(index: Index, moves: Moves) -> set[str]:
    """Return the inputs that move inside a folder, though they are hidden from the vault."""
    inputs = {path for path in index.node_paths if not index.is_glob(path)}
    inputs |= index.all_glob_members()
    return {path for path in inputs if not index.has_file(path) and moves.find_moving_part(path)}


def refuse_broken_symlinks(index: Index, moves: Moves) -> None:
    """Raise RefusedError if a symlink that works would no longer lead to the same file."""

    def locate_target(symlink: str, target: str) -> str:
        location = index.files.locate(os.path.join(folder_of(symlink), target))
        return to_vault_path(index.root, location)

    for path in index.symlinks:
        target = os.readlink(index.files.locate(path))
        reached_now = locate_target(path, target)
        reached_later = locate_target(moves.path_after(path), target)
        if moves.path_after(reached_now) != reached_later and os.path.exists(
            index.files.locate(path)
        ):
            raise RefusedError(
                f"nothing was moved: {path} is a symlink to {reached_now}, and would break"
            )


def list_unreadable(index: Index) -> list[str]:
    """Return the vault's files and `folders/` that cannot be read, and so may hold any link."""
    faulty = {path for path in (*index.broken, *index.walk_faults) if not is_outside(path)}
    return [
        path for path in sorted(faulty) if path.endswith("/") or not index.facts(path).is_readable
    ]


def refuse_if_any_unreadable(index: Index) -> None:
    """Raise RefusedError if a file or folder cannot be read, since it may hold links to update."""
    unreadable = list_unreadable(index)
    if unreadable:
        raise RefusedError(
            "nothing was changed: links cannot be updated in what cannot be read: "
            + format_list(unreadable)
        )


def _exists(index: Index, path: str) -> bool:
    """Return whether the index has a file or a folder at exactly this path."""
    return index.has_file(path) or path in index.folders


def _resolve_move(index: Index, old: str, new: str, folders: _FolderSpellings) -> Move:
    """Return the move of one file or folder, with `new` completed to a full path and checked."""
    is_file = index.has_file(old)
    is_into_folder = not new or new.endswith("/") or (is_file and folders.get(fold(new)) == new)
    if is_into_folder:
        new = f"{new.rstrip('/')}/{name_of(old)}".lstrip("/")
    elif is_file and is_note(old) and not new.lower().endswith(PARSED_ENDINGS):
        new += ".md"
    new = _match_folder_spelling(new, folders)

    _refuse_bad_names(old, new)
    if is_file:
        _refuse_change_of_type(old, new)
    _refuse_occupied_path(index, old, new, folders)
    return Move(old, new)


def _match_folder_spelling(path: str, folders: _FolderSpellings) -> str:
    """Return `path` with each existing folder in it spelled as it is on disk.

    Otherwise a move would make a second folder that differs only in letter case.
    """
    *folder_names, name = path.split("/")
    parent = ""
    for folder_name in folder_names:
        typed = parent + folder_name
        parent = folders.get(fold(typed), typed) + "/"
    return parent + name


def _refuse_bad_names(old: str, new: str) -> None:
    """Raise RefusedError if `new` leaves the vault, or has a new name that Obsidian cannot use."""
    if is_outside(new):
        raise RefusedError(f"{new} is outside the vault")
    for name in set(new.split("/")) - set(old.split("/")):
        forbidden = _FORBIDDEN_CHARACTER.search(name)
        if forbidden:
            raise RefusedError(
                f"{new}: Obsidian cannot link to, or sync, a name with {forbidden.group()} in it"
            )
        if name.startswith(".") or name == "node_modules":
            raise RefusedError(f'{new}: "{name}" is hidden from the vault')
        title = without_md(name)
        if title != title.strip() or len(os.fsencode(name)) > _MAX_NAME_BYTES:
            raise RefusedError(f"{new}: a name cannot begin or end with a space, or be so long")


def _refuse_change_of_type(old: str, new: str) -> None:
    """Raise RefusedError if a file would lose its extension, or be parsed as another type."""
    if "." in name_of(old) and "." not in name_of(new):
        raise RefusedError(
            f"{new} has no extension; to move into a new folder, end it with a slash"
        )
    if _find_parsed_extension(old) != _find_parsed_extension(new):
        raise RefusedError(f"{new}: the extension would change what kind of file {old} is")


def _find_parsed_extension(path: str) -> str | None:
    """Return a file's extension if vaultdag parses such files, as it does notes and canvases."""
    for extension in PARSED_ENDINGS:
        if path.lower().endswith(extension):
            return extension
    return None


def _refuse_occupied_path(index: Index, old: str, new: str, folders: _FolderSpellings) -> None:
    """Raise RefusedError if `new` is taken in any letter case, or lies in a file or in `old`."""
    if new == old:
        raise RefusedError(f"{old} is already there")

    namesakes = index.resolver.files_named(fold(name_of(new)))
    occupants = [path for path in namesakes if fold(path) == fold(new)]
    if fold(new) in folders:
        occupants.append(folders[fold(new)])
    for occupant in occupants:
        if occupant != old:
            raise RefusedError(f"{occupant} already exists, so nothing was moved")

    for folder in folders_above(new):
        parent = folder.removesuffix("/")
        if index.has_file(parent):
            raise RefusedError(f"{parent} is a file, so nothing can move into it")
    if is_under(new, old):
        raise RefusedError(f"{old} cannot move into itself")


def _refuse_overlaps(moves: Moves) -> None:
    """Raise an error if two moves end at one path, or one starts inside a folder that moves."""
    olds_by_new = group_by_key((fold(move.new), move.old) for move in moves)
    for olds in olds_by_new.values():
        if len(olds) > 1:
            raise RefusedError(f"{format_list(olds)} would end up at the same path")
    for move in moves:
        moving_folder = moves.find_moving_part(folder_of(move.old).removesuffix("/"))
        if moving_folder:
            raise UsageError(f"{move.old} lies in {moving_folder}, which moves too")
