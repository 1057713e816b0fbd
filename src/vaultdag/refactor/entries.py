"""Respelling the entries of input properties, each in the way that it was spelled."""

import posixpath
from collections.abc import Iterator

from vaultdag.errors import RefusedError
from vaultdag.index.index import Index
from vaultdag.index.inputs import Form, Input, input_named
from vaultdag.syntax.file_names import folder_of, is_note, name_of, split_suffix, without_md
from vaultdag.syntax.links import retargeted
from vaultdag.write.edit import Moves


def respelled_inputs(
    index: Index, moved: Index, move: Moves, reader: str
) -> Iterator[tuple[Input, str]]:
    """The entries that a move would point elsewhere, each with its new text, or a link's new target."""
    for found in index.entries(reader):
        if not found.path or found.form in (Form.KEY, Form.MIRROR):
            continue
        path = move.pattern(found.path) if found.is_glob else move(found.path)
        is_path = found.form in Form.PATHS and "/" in found.target
        # A path that was written out is kept true, even where the file would still be found.
        is_kept = _names(moved, move(reader), found.text, path) and not (
            is_path and path != found.path
        )
        if (
            not is_kept
            and (text := respelled_input(moved, move(reader), found, path)) != found.text
        ):
            yield found, text


def respelled_input(index: Index, reader: str, found: Input, path: str) -> str:
    """Text in the style of `found` that names `path`; for a link, its target."""
    if found.form == Form.LINK:
        targets = [
            index.resolver.respelled(found.link, path, reader),
            _from(index, folder_of(reader), path),
        ]
        options = {retargeted(found.text, target, found.flags): target for target in targets}
    else:
        options = {text: text for text in _bare_spellings(index, reader, found, path)}
    for text, answer in options.items():
        if _names(index, reader, text, path):
            return answer
    raise RefusedError(
        f'{reader}: "{found.text}" cannot be spelled for {path}, so nothing was written'
    )


def _bare_spellings(index: Index, reader: str, found: Input, path: str) -> Iterator[str]:
    typed, suffix = split_suffix(found.text)
    beside = _from(index, folder_of(reader), path)
    preferred = {
        Form.BESIDE: f"./{beside}"
        if typed.startswith("./") and not beside.startswith("../")
        else beside,
        Form.REPOSITORY: _from(index, index.repository, path),
        Form.PATH: path if "/" in typed or found.is_glob or "/" in found.path else name_of(path),
    }.get(found.form, path if "/" in typed else name_of(path))
    for text in (preferred, path, f"./{beside}"):
        if found.is_glob and not typed.endswith("/"):
            yield text.rstrip("/")
        elif is_note(path) and not is_note(typed):
            yield without_md(text) + suffix
        yield text + suffix


def _from(index: Index, folder: str, path: str) -> str:
    top = "/" + index.root.replace("\\", "/").strip("/")
    return posixpath.relpath(f"{top}/{path}", f"{top}/{folder}") + "/" * path.endswith("/")


def _names(index: Index, reader: str, text: str, path: str) -> bool:
    return [found.path.lower() for found in input_named(index, reader, text)] == [path.lower()]
