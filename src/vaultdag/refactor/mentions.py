"""Places that still name what was moved, and that are not vaultdag's to change."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote, unquote

from vaultdag.groups import by_key
from vaultdag.index.index import Index
from vaultdag.index.links import Edge, links_in
from vaultdag.index.refresh import after
from vaultdag.index.terms import Trait
from vaultdag.refactor.destination import files_moved
from vaultdag.refactor.link_edits import repointed
from vaultdag.sources.config import FILE_NAME
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import (
    BASE,
    folder_of,
    has_properties,
    is_canvas,
    name_of,
    without_md,
)
from vaultdag.syntax.markers import pair_markers
from vaultdag.syntax.positions import edges_of, is_inside, placed
from vaultdag.syntax.properties import Name
from vaultdag.syntax.tags import Tag
from vaultdag.text import tidy
from vaultdag.write.edit import Edit, Move, Moves

_SETTINGS = [
    FILE_NAME,
    *(f".obsidian/{n}.json" for n in ("app", "templates", "daily-notes", "bookmarks")),
]
Search = Callable[
    [str, bytes, bytes], Iterable[int]
]  # of a file's path, bytes, and those in lower case
_FEW = 30  # searching a file for so many names is quicker than listing its words
_RELATIVE_PATH = re.compile(rb"""(?:src|href)=["']([^"'#\n]++)""")


class Mention(NamedTuple):
    path: str
    line: int
    place: str


class _Former:
    """How a file or folder was mentioned before it moved."""

    def __init__(self, move: Move, *, is_folder: bool) -> None:
        is_renamed = not is_folder and name_of(move.old) != name_of(move.new)
        old, new = (tidy(without_md(name_of(path) if is_renamed else path)) for path in move)
        if not is_renamed and not is_folder and "/" not in old:
            old = tidy(move.old)  # its bare name still works, so only its path can go wrong
        forms = (old, old.replace(" ", "%20"), quote(old, errors="replace"), html.escape(old))
        self.spellings = {form.encode("utf-8", "replace").lower() for form in forms}
        # A file is searched only for the names whose longest word it holds.
        self.words = {max(_words(text), key=len, default=b"") for text in self.spellings}
        self._new = new.encode("utf-8", "replace").lower() if old.lower() in new.lower() else b"\0"
        self._word = old.encode() if old.isalpha() else b""

    def offsets(self, data: bytes, lowered: bytes) -> list[int]:
        # The new name is matched too, and first, so that the old one is not found inside it.
        old = b"|".join(map(re.escape, sorted(self.spellings)))
        pattern = rb"(?<![a-z0-9])(?:%b|(%b))(?![a-z0-9])" % (re.escape(self._new), old)
        found = (
            re.finditer(pattern, lowered) if any(text in lowered for text in self.spellings) else ()
        )
        return [
            match.start() for match in found if match[1] and self._is_meant(data, *match.span())
        ]

    def _is_meant(self, data: bytes, start: int, end: int) -> bool:
        """A name that is one word may be any use of that word, unless it is set off as a name."""
        before, after = data[max(0, start - 3) : start], data[end : end + 4]
        if not self._word or before.endswith((b"[[", b"/")) or after.startswith((b".md", b"/")):
            return True
        is_whole = re.search(rb"""(["'`\[]|[:,-] )\Z""", before) and re.match(
            rb"""["'`\],#\r\n]""", after
        )
        return bool(is_whole) and data[start:end] == self._word


def mentions_left(index: Index, later: Index, moves: Moves) -> list[Mention]:
    formers = (_Former(move, is_folder=move.old not in index.signatures) for move in moves)
    by_word = by_key((word, former) for former in formers for word in former.words)

    def offsets(path: str, data: bytes, lowered: bytes) -> Iterable[int]:
        words = by_word.keys() & [b"", *_words(lowered)] if len(by_word) > _FEW else by_word
        return {
            at for word in words for former in by_word[word] for at in former.offsets(data, lowered)
        }

    return list(_mentions(later, [*later.parsed, *_SETTINGS], offsets))


def tag_mentions(index: Index, tag: str, renamed: dict[str, list[Tag]]) -> list[Mention]:
    """Queries for a tag: in a base with or without its `#`, and elsewhere with it."""
    whole = re.escape(name := tag.encode().lower()) + rb"(?![\w\x80-\xff-])"

    def offsets(path: str, data: bytes, lowered: bytes) -> Iterable[int]:
        lead = rb"""["'#]""" if path.lower().endswith(BASE) else rb"(?<![\w&/])#"
        found = re.finditer(lead + whole, lowered) if name in lowered else ()
        return {match.start() for match in found} - {
            used.start - 1 for used in renamed.get(path, ())
        }

    return [found for found in _mentions(index, index.parsed, offsets) if found.place != "HTML"]


def _mentions(index: Index, paths: list[str], search: Search) -> Iterator[Mention]:
    for path in (path for path in paths if path not in index.reports):
        with suppress(OSError):
            data = index.files.read(path)
            if offsets := sorted(search(path, data, data.lower())):
                rows = placed(data, _outside_prose(index, path, data, offsets))
                yield from dict.fromkeys(Mention(path, line, place) for _, place, line, _ in rows)


def _words(lowered: bytes) -> list[bytes]:
    return re.findall(rb"[a-z0-9]+", lowered)


def paths_left(index: Index, later: Index, move: Moves) -> list[Mention]:
    """Relative paths in moved notes that Obsidian takes for no link, and that now lead nowhere."""
    found = []
    moved = sorted(path for path in files_moved(index, move) if path in index.packed_facts)
    for source in (path for path in moved if folder_of(move(path)) != folder_of(path)):
        with suppress(OSError):
            data = later.files.read(move(source))
            typed = {
                hit.start(): unquote(hit[1], errors="replace")
                for hit in _RELATIVE_PATH.finditer(data)
            }
            rows = placed(
                data, ((at,) for at, path in typed.items() if repointed(index, move, source, path))
            )
            found += [Mention(move(source), line, "relative path") for _, line, _ in rows]
    return found


def links_left_by(index: Index, undone: Edit) -> list[Edge]:
    """The links that lead nowhere now that a move is undone, because they were written after it."""
    moved = after(index, {}, undone.moves)
    edges = (
        edge
        for path in index.having(Trait.DANGLING)
        for edge in links_in(index, path)
        if not edge.path
    )
    return [
        edge
        for edge in edges
        if moved.resolver.resolve(edge.link.target, undone.moves(edge.source))
    ]


def _outside_prose(
    index: Index, path: str, data: bytes, offsets: list[int]
) -> Iterator[tuple[int, str]]:
    if is_canvas(path):
        return
    if not has_properties(path):
        yield from ((offset, "settings" if path in _SETTINGS else "base") for offset in offsets)
        return
    note = index.facts(path)
    diagrams = [pair.span for pair in pair_markers(note.markers)[0]]
    values = (
        value for name in (Name.INDEX_OF, Name.NODE) for value in note.properties.entries(name)
    )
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
