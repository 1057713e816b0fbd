"""Where a move leads, and whether it may."""

import os
import re
from collections.abc import Sequence

from vaultdag.errors import RefusedError, UsageError
from vaultdag.groups import by_key
from vaultdag.index.index import Index
from vaultdag.index.note_lookup import find_note
from vaultdag.sources.discovery import is_outside, is_under, vault_path
from vaultdag.syntax.file_names import PARSED, folder_of, folders_over, is_note, name_of, without_md
from vaultdag.text import fold, listed
from vaultdag.write.edit import Move, Moves

_FORBIDDEN = r'[\\:*"<>|?#^\[\]\x00-\x1f]'
_LONGEST_NAME = 255


def checked_moves(index: Index, olds: Sequence[str], new: str) -> Moves:
    """`new` may leave out `.md`. It may be a folder to move into, and for several it is one."""
    folders = {fold(folder): folder for folder in index.folders}
    olds = list(dict.fromkeys(existing(index, old) for old in olds))
    if len(olds) > 1 and new and not new.endswith("/"):
        if new not in index.folders:
            raise UsageError(
                f"{new} is no folder; to move several files into a new one, end it with a slash"
            )
        new += "/"
    moves = Moves(_checked_move(index, old, new, folders) for old in olds)
    for rivals in by_key((fold(move.new), move.old) for move in moves).values():
        if len(rivals) > 1:
            raise RefusedError(f"{listed(rivals)} would have one path")
    for old in olds:
        if above := moves.covers(folder_of(old)[:-1]):
            raise UsageError(f"{old} lies in {above}, which moves too")
    refuse_broken_symlinks(index, moves)
    refuse_if_blind(index)
    return moves


def existing(index: Index, name: str) -> str:
    """A file or folder of the vault."""
    if not name or is_outside(name):
        raise UsageError(f"{name} is outside the vault" if name else "that is the vault itself")
    if name in index.signatures or name in index.folders:
        return name
    folders = (folder for folder in index.folders if fold(folder) == fold(name))
    path = next(folders, "") or find_note(index, name)
    if is_outside(path) or (path not in index.signatures and path not in index.folders):
        raise UsageError(f"{path} is outside the vault, or hidden from it")
    return path


def files_moved(index: Index, moves: Moves) -> set[str]:
    olds = {move.old for move in moves}
    return olds if olds <= index.signatures.keys() else set(filter(moves.covers, index.signatures))


def _checked_move(index: Index, old: str, new: str, folders: dict[str, str]) -> Move:
    is_folder = old not in index.signatures
    if not new or new.endswith("/") or (not is_folder and folders.get(fold(new)) == new):
        new = f"{new.rstrip('/')}/{name_of(old)}".lstrip("/")
    elif not is_folder and is_note(old) and not new.lower().endswith(PARSED):
        new += ".md"
    new = _in_existing_folders(new, folders)
    _check_name(old, new, is_folder=is_folder)
    _check_place(index, old, new, folders)
    return Move(old, new)


def _in_existing_folders(new: str, folders: dict[str, str]) -> str:
    """Spell each folder as it is on disk, so that no twin in another letter case is made."""
    spelled = ""
    for part in new.split("/")[:-1]:
        spelled = folders.get(fold(spelled + part), spelled + part) + "/"
    return spelled + name_of(new)


def _check_name(old: str, new: str, *, is_folder: bool) -> None:
    if is_outside(new):
        raise RefusedError(f"{new} is outside the vault")
    for part in set(new.split("/")) - set(old.split("/")):
        if found := re.search(_FORBIDDEN, part):
            raise RefusedError(
                f"{new}: Obsidian cannot link to, or sync, a name with {found[0]} in it"
            )
        if part.startswith(".") or part == "node_modules":
            raise RefusedError(f'{new}: "{part}" is hidden from the vault')
        if without_md(part) != without_md(part).strip() or len(os.fsencode(part)) > _LONGEST_NAME:
            raise RefusedError(f"{new}: a name cannot begin or end with a space, or be so long")
    if not is_folder and "." in name_of(old) and "." not in name_of(new):
        raise RefusedError(
            f"{new} has no extension; to move into a new folder, end it with a slash"
        )
    if not is_folder and _parsed_as(old) != _parsed_as(new):
        raise RefusedError(f"{new}: the extension would change what kind of file {old} is")


def _parsed_as(path: str) -> str | None:
    return next((ending for ending in PARSED if path.lower().endswith(ending)), None)


def _check_place(index: Index, old: str, new: str, folders: dict[str, str]) -> None:
    if new == old:
        raise RefusedError(f"{old} is already there")
    rivals = [
        path for path in index.resolver.named.get(fold(name_of(new)), ()) if fold(path) == fold(new)
    ]
    if taken := next(
        (path for path in (*rivals, folders.get(fold(new))) if path and path != old), None
    ):
        raise RefusedError(f"{taken} already exists, so nothing was moved")
    if file := next(
        (above[:-1] for above in folders_over(new) if above[:-1] in index.signatures), None
    ):
        raise RefusedError(f"{file} is a file, so nothing can move into it")
    if is_under(new, old):
        raise RefusedError(f"{old} cannot move into itself")


def refuse_broken_symlinks(index: Index, moves: Moves) -> None:
    for path in index.symlinks:
        text = os.readlink(index.files.locate(path))
        places = (
            index.files.locate(os.path.join(folder_of(link), text)) for link in (path, moves(path))
        )
        old, new = (vault_path(index.root, place) for place in places)
        if moves(old) != new and os.path.exists(index.files.locate(path)):
            raise RefusedError(f"nothing was moved: {path} is a symlink to {old}, and would break")


def refuse_if_blind(index: Index) -> None:
    paths = {path for path in (*index.broken, *index.faults) if not is_outside(path)}
    if names := listed(
        sorted(p for p in paths if p.endswith("/") or not index.facts(p).is_readable)
    ):
        raise RefusedError(
            f"nothing was changed: links cannot be updated in what cannot be read: {names}"
        )
