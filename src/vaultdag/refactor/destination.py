"""Where a move leads, and whether it may."""

import os
import re
from pathlib import PurePosixPath

from vaultdag.errors import RefusedError, UsageError
from vaultdag.index.index import Index
from vaultdag.index.names import find_note
from vaultdag.sources.discovery import is_outside, is_under, vault_path
from vaultdag.syntax.kinds import PARSED, folder_of, is_note, name_of, without_md
from vaultdag.text import fold, listed
from vaultdag.write.edit import Move, Moves

_FORBIDDEN = r'[\\:*"<>|?#^\[\]\x00-\x1f]'
_LONGEST_NAME = 255


def checked_move(index: Index, old: str, new: str) -> Move:
    """`new` may be a folder to move into, and may leave out `.md`."""
    folders = {fold(folder): folder for folder in index.folders}
    if not old or is_outside(old):
        raise UsageError(f"{old or 'the vault itself'} is not inside the vault")
    if old not in index.signatures and old not in index.folders:
        old = folders.get(fold(old)) or find_note(index, old)
    is_folder = old not in index.signatures
    if not new or new.endswith("/") or (not is_folder and new in index.folders):
        new = f"{new.rstrip('/')}/{name_of(old)}".lstrip("/")
    elif not is_folder and is_note(old) and not new.lower().endswith(PARSED):
        new += ".md"
    new = _in_existing_folders(new, folders)
    _check_name(old, new, is_folder=is_folder)
    _check_place(index, old, new, folders)
    if unreadable := [
        path
        for path in sorted({*index.broken, *index.faults})
        if not is_outside(path) and _hides_links(index, path)
    ]:
        names = listed(list(dict.fromkeys(unreadable)))
        raise RefusedError(
            f"nothing was moved, because links cannot be updated in what cannot be read: {names}"
        )
    return Move(old, new)


def _hides_links(index: Index, path: str) -> bool:
    return path.endswith("/") or not index.facts(path).is_readable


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
            raise RefusedError(f"{new}: Obsidian cannot link to, or sync, a name with {found[0]} in it")
        if part.startswith(".") or part == "node_modules":
            raise RefusedError(f'{new}: "{part}" is hidden from the vault')
        if without_md(part) != without_md(part).strip() or len(os.fsencode(part)) > _LONGEST_NAME:
            raise RefusedError(f"{new}: a name cannot begin or end with a space, or be so long")
    if not is_folder and _parsed_as(old) != _parsed_as(new):
        raise RefusedError(f"{new}: the extension would change what kind of file {old} is")
    if not is_folder and "." in name_of(old) and "." not in name_of(new):
        raise RefusedError(f"{new} has no extension; to move into a new folder, end it with a slash")


def _parsed_as(path: str) -> str | None:
    return next((ending for ending in PARSED if path.lower().endswith(ending)), None)


def _check_place(index: Index, old: str, new: str, folders: dict[str, str]) -> None:
    if new == old:
        raise RefusedError(f"{old} is already there")
    rivals = [path for path in index.resolver.named.get(fold(name_of(new)), ()) if fold(path) == fold(new)]
    if taken := next((path for path in (*rivals, folders.get(fold(new))) if path and path != old), None):
        raise RefusedError(f"{taken} already exists, so nothing was moved")
    if file := next(
        (str(above) for above in PurePosixPath(new).parents if str(above) in index.signatures), None
    ):
        raise RefusedError(f"{file} is a file, so nothing can move into it")
    if is_under(new, old):
        raise RefusedError(f"{old} cannot move into itself")
    _check_symlinks(index, Moves([(old, new)]))


def _check_symlinks(index: Index, moves: Moves) -> None:
    for path in index.symlinks:
        text = os.readlink(index.files.locate(path))
        old, new = (
            vault_path(index.root, index.files.locate(os.path.join(folder_of(p), text)))
            for p in (path, moves(path))
        )
        if moves(old) != new and os.path.exists(index.files.locate(path)):
            raise RefusedError(
                f"{path} is a symlink to {old}, which the move would break, so nothing was moved"
            )
