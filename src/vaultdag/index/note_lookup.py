"""The note that a user means by a key, a path or a name."""

import os
from contextlib import suppress

from vaultdag.errors import NoSuchNoteError, UsageError
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.sources.discovery import is_outside, is_under, vault_path
from vaultdag.syntax.file_names import KNOWN, is_note, name_of, without_md
from vaultdag.text import fold, listed, nfc

PathLike = str | os.PathLike[str]

_MOST_LISTED = 10


def relative(root: str, path: PathLike) -> str:
    """A path starts at the vault's root, unless it is absolute."""
    return vault_path(root, os.path.join(root, path))


def find_note(index: Index, note: PathLike) -> str:
    """Its path from the vault's root."""
    name = relative(index.root, note) if os.path.isabs(note) else os.fspath(note)
    text = nfc(name.removeprefix("[[").removesuffix("]]"))
    if name in index.signatures and (os.path.isabs(note) or name not in index.holders):
        return name
    if path := index.path_of(text) or index.resolver.at(text) or index.resolver.at(f"{text}.md"):
        return path
    matches = index.resolver.matches(without_md(text))
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise UsageError(f'"{name}" could be {listed(matches)}; give its path')
    if is_outside(name):
        raise NoSuchNoteError(f"{name} is outside the vault {index.root}")
    if fitting := [
        path for path in index.paths if is_note(path) and fold(text) in fold(name_of(path[:-3]))
    ]:
        raise NoSuchNoteError(
            f'no note is called "{name}"; it is part of {listed(fitting, _MOST_LISTED)}'
        )
    near = index.names.near_misses.of(text)
    guess = f'; did you mean "{near.paths[0]}"?' if near else ""
    raise NoSuchNoteError(f'no note is called "{name}"{guess}')


def split_name(index: Index, given: str) -> tuple[str, str]:
    """`Note#Heading` or `[[Note#Heading]]`, in two. A file of that whole name wins."""
    text = given[2:-2] if given.startswith("[[") and given.endswith("]]") else given
    name = relative(index.root, text) if os.path.isabs(text) else text
    if index.file_at(name) or index.file_at(f"{name}.md") or name in index.folders:
        return name, ""
    note, _, anchor = name.partition("#")
    return note.strip(), anchor.strip()


def find_notes(index: Index, name: PathLike) -> list[str]:
    """One note, or those of a folder."""
    folder = relative(index.root, name)
    if not os.fspath(name).endswith("/") and f"{folder}.md" in index.signatures:
        return [f"{folder}.md"]
    if folder and folder not in index.folders:
        return [find_note(index, name)]
    return [path for path in index.having(Trait.NOTE) if is_under(path, folder)]


def find_target(index: Index, given: PathLike) -> str:
    """A file or folder, which need not exist. What has no extension may also be a key or a name."""
    path = relative(index.root, given)
    if not path or path in index.folders or path.lower().endswith(KNOWN):
        return index.resolver.at(path) or path
    with suppress(UsageError):
        return find_note(index, path)
    return path
