"""Finds the note that a user means by a key, a path or a name."""

import os

from vaultdag.errors import NoSuchNoteError, UsageError
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.sources.discovery import is_outside, is_under, to_vault_path
from vaultdag.syntax.file_names import KNOWN_ENDINGS, is_note, name_of, without_md
from vaultdag.text import fold, format_list, nfc

PathLike = str | os.PathLike[str]

_MOST_LISTED = 10  # notes, in an error message


def parse_typed_path(root: str, path: PathLike) -> str:
    """Return a path as the index spells it. A relative path is taken from the vault's root."""
    return to_vault_path(root, os.path.join(root, path))


def find_note(index: Index, note: PathLike) -> str:
    """Return the path of the file that a key, a path, a name or a `[[link]]` stands for.

    Raise NoSuchNoteError if there is none, and UsageError if the name fits several.
    """
    is_absolute = os.path.isabs(note)
    name = parse_typed_path(index.root, note) if is_absolute else os.fspath(note)
    # A declared key wins over a relative path that is spelled the same.
    if index.has_file(name) and (is_absolute or name not in index.declared_keys):
        return name

    text = nfc(name.removeprefix("[[").removesuffix("]]"))
    if path := index.path_of(text):
        return path
    for spelling in (text, f"{text}.md"):
        if path := index.resolver.file_at(spelling):
            return path

    matches = index.resolver.files_ending_with(without_md(text))
    if not matches:
        raise NoSuchNoteError(_explain_missing_note(index, name, text))
    if len(matches) > 1:
        raise UsageError(f'"{name}" could be {format_list(matches)}; give its path')
    return matches[0]


def _explain_missing_note(index: Index, name: str, text: str) -> str:
    """Return the message for a name that fits no note. `text` is the name without brackets."""
    if is_outside(name):
        return f"{name} is outside the vault {index.root}"
    message = f'no note is called "{name}"'
    folded = fold(text)
    containing = [
        path for path in index.paths if is_note(path) and folded in fold(name_of(without_md(path)))
    ]
    if containing:
        return f"{message}; it is part of {format_list(containing, _MOST_LISTED)}"
    if near_miss := index.names.near_miss(text):
        return f'{message}; did you mean "{near_miss.paths[0]}"?'
    return message


def split_note_and_anchor(index: Index, given: str) -> tuple[str, str]:
    """Return the note and the anchor in `Note#Heading` or `[[Note#Heading]]`.

    The anchor is empty if there is none, or if a file or a folder has that whole name.
    """
    name = given
    if name.startswith("[[") and name.endswith("]]"):
        name = name.removeprefix("[[").removesuffix("]]")
    if os.path.isabs(name):
        name = parse_typed_path(index.root, name)
    if index.file_at(name) or index.file_at(f"{name}.md") or name in index.folders:
        return name, ""
    note, _, anchor = name.partition("#")
    return note.strip(), anchor.strip()


def find_notes(index: Index, name: PathLike) -> list[str]:
    """Return the one note that a name stands for, or the checked notes beneath a folder.

    A note wins over a folder of the same name, unless the name ends in a slash.
    """
    path = parse_typed_path(index.root, name)
    if not os.fspath(name).endswith("/") and index.has_file(f"{path}.md"):
        return [f"{path}.md"]
    if path and path not in index.folders:
        return [find_note(index, name)]
    return [note for note in index.checked_files_with(Trait.NOTE) if is_under(note, path)]


def find_target(index: Index, given: PathLike) -> str:
    """Return the path of a file or a folder, which need not exist.

    Text with no known extension is first tried as a note's key or name.
    """
    path = parse_typed_path(index.root, given)
    if not path or path in index.folders or path.lower().endswith(KNOWN_ENDINGS):
        return index.resolver.file_at(path) or path
    try:
        return find_note(index, path)
    except UsageError:
        return path
