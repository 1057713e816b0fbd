"""Places that still name what was moved, and that are not vaultdag's to change."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote, unquote

from vaultdag.index.index import Index
from vaultdag.index.links import Edge, links_in
from vaultdag.index.opening import after
from vaultdag.index.terms import Trait
from vaultdag.refactor.retargeting import repointed
from vaultdag.sources.config import FILE_NAME
from vaultdag.sources.files import read
from vaultdag.syntax.kinds import folder_of, has_properties, is_canvas, name_of, without_md
from vaultdag.syntax.markers import pair_markers
from vaultdag.syntax.parse import Document
from vaultdag.syntax.positions import edges_of, is_inside, placed
from vaultdag.syntax.properties import Name
from vaultdag.text import tidy
from vaultdag.write.edit import Edit, Move, Moves

_SETTINGS = (
    FILE_NAME,
    *(f".obsidian/{name}.json" for name in ("app", "templates", "daily-notes", "bookmarks")),
)
_RELATIVE_PATH = re.compile(rb"""(?:src|href)=["']([^"'#\n]++)""")


class Mention(NamedTuple):
    path: str
    line: int
    place: str


def mentions_left(later: Index, move: Move, *, is_folder: bool) -> list[Mention]:
    is_renamed = not is_folder and name_of(move.old) != name_of(move.new)
    old, new = (tidy(without_md(name_of(path) if is_renamed else path)) for path in (move.old, move.new))
    if not is_renamed and not is_folder and "/" not in old:
        old = tidy(move.old)  # its bare name still works, so only its path can go wrong
    forms = (old, old.replace(" ", "%20"), quote(old, errors="replace"), html.escape(old))
    spellings = {form.encode("utf-8", "replace").lower() for form in forms}
    # The new name is matched too, and first, so that the old one is not found inside it.
    updated = re.escape(new.encode("utf-8", "replace").lower()) if old.lower() in new.lower() else rb"(?!)"
    pattern = re.compile(
        rb"(?<![a-z0-9])(?:%b|(%b))(?![a-z0-9])" % (updated, b"|".join(map(re.escape, spellings)))
    )
    found: list[Mention] = []
    for path in (*later.parsed, *_SETTINGS):
        with suppress(OSError):
            data = read(later.files.source(path))
            lowered = data.lower()
            if path not in later.reports and any(spelling in lowered for spelling in spellings):
                offsets = [match.start() for match in pattern.finditer(lowered) if match[1]]
                rows = placed(data, _outside_prose(later, path, data, offsets))
                found += dict.fromkeys(Mention(path, line, place) for _, place, line, _ in rows)
    return found


def paths_left(index: Index, later: Index, move: Moves) -> list[Mention]:
    """Relative paths in moved notes that Obsidian takes for no link, and that now lead nowhere."""
    found = []
    for source in (path for path in index.parsed if folder_of(move(path)) != folder_of(path)):
        with suppress(OSError):
            data = read(later.files.source(move(source)))
            paths = [
                (match.start(),)
                for match in _RELATIVE_PATH.finditer(data)
                if repointed(index, move, source, unquote(match[1], errors="replace"))
            ]
            found += [Mention(move(source), line, "relative path") for _, line, _ in placed(data, paths)]
    return found


def links_left_by(index: Index, undone: Edit) -> list[Edge]:
    """The links that lead nowhere now that a move is undone, because they were written after it."""
    moved = after(index, {}, undone.moves)
    edges = (edge for path in index.having(Trait.DANGLING) for edge in links_in(index, path) if not edge.path)
    return [edge for edge in edges if moved.resolver.resolve(edge.link.target, undone.moves(edge.source))]


def _outside_prose(index: Index, path: str, data: bytes, offsets: list[int]) -> Iterator[tuple[int, str]]:
    if is_canvas(path):
        return
    if not has_properties(path):
        yield from ((offset, "settings" if path in _SETTINGS else "base") for offset in offsets)
        return
    note = index.facts(path)
    diagrams = [(pair.opening.start, pair.closing.end) for pair in pair_markers(note.markers)[0]]
    values = (value for name in (Name.INDEX_OF, Name.NODE) for value in note.properties.entries(name))
    places = (*note.links, *note.markers, *values, *(i for i in index.entries(path) if i.path))
    understood = edges_of([(place[0], place[1]) for place in places] + diagrams)
    if offsets := [offset for offset in offsets if not is_inside(offset, understood)]:
        document = Document(data, path)
        body = document.body
        for offset in offsets:
            if offset < document.body_start:
                yield offset, "property"
            elif is_inside(offset, body.inert):
                yield offset, "code" if is_inside(offset, body.code) else "HTML"
