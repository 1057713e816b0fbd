"""Respelling the entries of input properties, each in the style in which it was written."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.index.entry import Entry, EntryForm
from vaultdag.index.index import Index
from vaultdag.index.inputs import resolve_text
from vaultdag.syntax.file_names import folder_of, is_note, name_of, split_suffix, without_md
from vaultdag.syntax.links import replace_target
from vaultdag.write.edit import Moves


class Respelling(NamedTuple):
    """An entry that has to be rewritten."""

    entry: Entry
    text: str  # its new text or, if it is a link, its new target


def respell_entries(index: Index, later: Index, moves: Moves, reader: str) -> Iterator[Respelling]:
    """Yield the entries of `reader` that need new text to name the same files after a move."""
    moved_reader = moves.path_after(reader)
    for entry in index.entries(reader):
        old_path = entry.resolved_path
        if old_path is None or entry.form in (EntryForm.KEY, EntryForm.MIRROR):
            continue
        path = moves.pattern_after(old_path) if entry.is_glob else moves.path_after(old_path)
        # A path that was written out is kept true, even where the file would still be found.
        is_outdated_path = entry.form.is_path and "/" in entry.target and path != old_path
        if _resolves_to(later, moved_reader, entry.text, path) and not is_outdated_path:
            continue
        text = respell_entry(later, moved_reader, entry, path)
        if text != entry.text:
            yield Respelling(entry, text)


def respell_entry(index: Index, reader: str, entry: Entry, path: str) -> str:
    """Return text in the style of `entry` that names `path`. For a link, return only its target.

    Raise RefusedError if no spelling would resolve to `path` from `reader`.
    """
    if entry.form is EntryForm.LINK:
        same_style = index.resolver.respell(entry.link, path, reader)
        relative = _make_relative(index, path, start=folder_of(reader))
        for target in (same_style, relative):
            if _resolves_to(index, reader, replace_target(entry.text, target, entry.flags), path):
                return target
    else:
        for text in _list_bare_spellings(index, reader, entry, path):
            if _resolves_to(index, reader, text, path):
                return text
    raise RefusedError(
        f'{reader}: "{entry.text}" cannot be spelled for {path}, so nothing was written'
    )


def _list_bare_spellings(index: Index, reader: str, entry: Entry, path: str) -> Iterator[str]:
    """Yield ways to write `path` without a link, starting with the closest to `entry`'s style."""
    typed, suffix = split_suffix(entry.text)
    same_style = _spell_in_same_form(index, reader, entry, path)
    from_reader = "./" + _make_relative(index, path, start=folder_of(reader))

    for text in (same_style, path, from_reader):
        # A final slash or `.md` that the writer left out stays out, if the entry works without it.
        if entry.is_glob and not typed.endswith("/"):
            yield text.rstrip("/")
        elif is_note(path) and not is_note(typed):
            yield without_md(text) + suffix
        yield text + suffix


def _spell_in_same_form(index: Index, reader: str, entry: Entry, path: str) -> str:
    """Return `path` in `entry`'s form: from the note, the repository or the root, or by name."""
    typed, _ = split_suffix(entry.text)
    if entry.form is EntryForm.BESIDE:
        relative = _make_relative(index, path, start=folder_of(reader))
        if typed.startswith("./") and not relative.startswith("../"):
            return f"./{relative}"
        return relative
    if entry.form is EntryForm.REPOSITORY:
        return _make_relative(index, path, start=index.repository)
    was_in_folder = entry.resolved_path is not None and "/" in entry.resolved_path
    if entry.form is EntryForm.PATH and (entry.is_glob or was_in_folder):
        return path
    return path if "/" in typed else name_of(path)


def _make_relative(index: Index, path: str, *, start: str) -> str:
    """Return the way to `path` from the folder `start`, keeping a final slash.

    Either may lie outside the vault, so both are first joined to the vault's own location.
    """
    root = "/" + index.root.replace("\\", "/").strip("/")
    relative = posixpath.relpath(f"{root}/{path}", f"{root}/{start}")
    return f"{relative}/" if path.endswith("/") else relative


def _resolves_to(index: Index, reader: str, text: str, path: str) -> bool:
    """Return whether `text`, as an entry of `reader`, would name `path` and nothing else."""
    entries = resolve_text(index, reader, text)
    if len(entries) != 1:
        return False
    resolved = entries[0].resolved_path
    return resolved is not None and resolved.lower() == path.lower()
