"""Renaming a heading."""

import re

from vaultdag.errors import RefusedError, UsageError
from vaultdag.freshness.tracker import Reading
from vaultdag.index.index import Index
from vaultdag.refactor.anchors import destinations, referring
from vaultdag.refactor.checks import Moved, checked
from vaultdag.refactor.destination import refuse_if_blind
from vaultdag.similarity import did_you_mean
from vaultdag.syntax.anchors import Outline, heading_key, unpack_outline
from vaultdag.syntax.document import parse
from vaultdag.syntax.file_names import is_note, without_md
from vaultdag.text import fold
from vaultdag.write.edit import Edit, edited
from vaultdag.write.splice import Splice

_SUFFIX = r"\s++(?:\^[\w-]++|\{:? *#[^{}]*+\})\Z"  # an id, which is no part of its words


def plan_heading_rename(index: Index, path: str, old: str, new: str) -> tuple[Edit, Moved]:
    outline, note = index.outline(path), without_md(path)
    refuse_if_blind(index)
    number = outline.place_of(old, is_input=True) if outline and is_note(path) else None
    if not outline or not isinstance(number, int) or number < 0:
        near = did_you_mean(old, outline.titles) if outline else ""
        raise UsageError(f'{path} has no heading "{old}"{near}')

    start, _, title = outline.headings[number]
    parents = old.rpartition("#")[0] if fold(old) != fold(title) else ""
    words = (new.removeprefix(f"{parents}#") if parents else new).strip()
    text = words + "".join(re.findall(_SUFFIX, title))
    _check_words(outline, number, words, path)
    data = index.bytes_of(path)
    hashes = len(data[start : start + 9]) - len(data[start : start + 9].lstrip(b" #"))
    at = data.index(title.encode(), start + hashes)
    end = at + len(title.encode())
    change = edited(index, path, data, [Splice(at, end, text.encode())])
    renamed = unpack_outline(parse(change.after or b"", path).packed_outline).titles
    if renamed != [*outline.titles[:number], text, *outline.titles[number + 1 :]]:
        raise RefusedError(
            f'"{words}" would not be read as that heading of {path}, so nothing was written'
        )

    def is_meant(reading: Reading) -> bool:
        """The heading is part of the note and of the sections around it, and only names its own."""
        if reading.path != path:
            return index.is_glob(reading.path) and path in index.members(reading.path)
        first, last = outline.section(reading.anchor) or (0, 0)
        return not reading.anchor or first < start < last

    inside = {(path, link.start) for link in index.facts(path).links if at <= link.start < end}
    edit, edits = checked(index, f"rename {note}#{title} to {words}", [change], inside, is_meant)
    return edit, Moved(
        f"{path}#{title}", f"{path}#{text}", _count_links(index, path, number), edits
    )


def _check_words(outline: Outline, number: int, words: str, path: str) -> None:
    if not heading_key(words) or not words.isprintable():
        raise RefusedError(f'no link could reach a heading "{words}"')
    if words == outline.titles[number]:
        raise RefusedError(f'{path} already has that heading as "{words}"')
    for other, title in enumerate(outline.titles):
        if other != number and heading_key(title) == heading_key(words):
            raise RefusedError(f'{path} already has a heading "{title}", so nothing was written')


def _count_links(index: Index, path: str, number: int) -> int:
    sources = referring(index, [path])
    reaching = ((source, *found) for source in sources for found in destinations(index, source))
    return len({(source, start) for source, start, found in reaching if found == (path, number)})
