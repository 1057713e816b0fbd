"""The text that can name a file, a heading or a tag, but that vaultdag never rewrites.

That is a note's code, HTML and plain properties, canvas cards, settings, what queries compute, and
the other text files of the vault and its repository.
"""

import html
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from vaultdag.index.index import Index
from vaultdag.refactor.results import MentionPlace
from vaultdag.references.in_vault import list_references_in
from vaultdag.references.reference import Kind
from vaultdag.references.targets import find_target
from vaultdag.sources.config import FILE_NAME
from vaultdag.sources.discovery import is_hidden, is_outside
from vaultdag.sources.git import Git, GitError
from vaultdag.sources.shared_state import STATE_FOLDER
from vaultdag.sources.walk import walk
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import (
    BASE_ENDING,
    MEDIA_ENDINGS,
    TRASH,
    can_have_properties,
    is_canvas,
)
from vaultdag.syntax.markers import pair_markers
from vaultdag.syntax.positions import Edges, Span, edges_of, is_inside
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import normalize_name
from vaultdag.write.splice import Splice, apply_splices

# A larger file that is no note is taken for data, which nobody keeps up by hand.
_MOST_BYTES = 2 * 1024 * 1024
# The vault's notes, canvases and bases, which are searched whatever their size.
_PARSED_PLACES = (MentionPlace.MENTION, MentionPlace.CANVAS, MentionPlace.BASE)
# A site's settings can stand beside its folder of pages, whether or not there is a repository.
_SITE_SETTINGS = ("../mkdocs.yml", "../mkdocs.yaml")
# The settings that people choose: Obsidian's own, a plugin's, and a CSS snippet.
_CHOSEN_SETTINGS = re.compile(r"[^/]+\.json|plugins/[^/]+/data\.json|snippets/[^/]+\.css")
# Those that only remember which files were open lately.
_HISTORY = re.compile(r"workspace(?:-mobile)?\.json|plugins/[^/]*recent.*")
# The text of a canvas card, as a JSON string.
_CARD_TEXT = re.compile(rb'"text"\s*+:\s*+(?P<text>"(?:[^"\\]++|\\.)*+")')
# JSON's escapes for characters, or a backslash before punctuation, or YAML's doubled quote.
_ESCAPE = re.compile(
    r"(?P<json>(?:\\u[0-9a-fA-F]{4})+)|\\(?P<mark>[^\w\r\n])|(?<=\w)'(?P<quote>')(?=\w)"
)
# The `+` with which an expression joins two strings, as in `"Glaze" + "s"`.
_JOIN = re.compile(rb'" ?\+ ?"')


class Excerpt(NamedTuple):
    """One line of such text, or the part of a line that stands in one kind of place."""

    path: str
    line: int
    place: MentionPlace
    text: str  # with its escapes decoded
    is_prose: bool = False  # whether it is the ordinary words of a note or of a card


class _Piece(NamedTuple):
    """A stretch of Markdown that is all of one kind."""

    line: int
    place: MentionPlace
    data: bytes


def read_excerpts(index: Index, is_promising: Callable[[str], bool]) -> Iterator[Excerpt]:
    """Yield the excerpts of each file whose whole decoded text `is_promising`.

    Generated reports, and files that cannot be read, are passed over.
    """
    for path, place in _list_files(index).items():
        data = _read_text_file(index, path, place)
        if data and place is MentionPlace.BASE:
            data = _JOIN.sub(b"", _blank_out(data, _find_query_references(index, path)))
        if data is None or not is_promising(decode_escapes(data.decode(errors="replace"))):
            continue
        if place is MentionPlace.CANVAS:
            yield from _read_canvas(path, data)
        elif place is MentionPlace.MENTION:
            for piece in _split_markdown(Document(data, path), _find_understood(index, path)):
                is_prose = piece.place is MentionPlace.MENTION
                yield from _split_lines(path, piece, is_prose=is_prose)
        else:
            yield from _split_lines(path, _Piece(1, place, data), is_prose=False)


def decode_escapes(text: str) -> str:
    """Return text without the escapes of HTML, web addresses, JSON, YAML and Markdown."""

    def unescape(match: re.Match[str]) -> str:
        if match["json"]:
            return str(json.loads(f'"{match["json"]}"'))
        return match["mark"] or match["quote"]

    if "\\" in text or "''" in text:
        text = _ESCAPE.sub(unescape, text)
    return normalize_name(unquote(html.unescape(text)))


def _list_files(index: Index) -> dict[str, MentionPlace]:
    """Return each file to search, with the kind of place that it is. A note's is MENTION."""
    reports = index.reports
    places = {path: _classify_file(path) for path in index.paths if path not in reports}
    places[FILE_NAME] = MentionPlace.SETTINGS
    if not index.root:
        return places

    settings_folders = _list_settings_folders(index.root)
    for folder in settings_folders:
        for path in _list_settings(index.root, folder):
            places[path] = MentionPlace.SETTINGS
    passed_over = (*settings_folders, f"{TRASH}/", f"{STATE_FOLDER}/")
    for path in (*_SITE_SETTINGS, *_list_repository_files(index)):
        if (is_outside(path) or is_hidden(path)) and not path.startswith(passed_over):
            places[path] = MentionPlace.OTHER_FILE
    return places


def _classify_file(path: str) -> MentionPlace:
    """Return the kind of place that one of the vault's own files is."""
    if can_have_properties(path):
        return MentionPlace.MENTION
    if is_canvas(path):
        return MentionPlace.CANVAS
    if path.lower().endswith(BASE_ENDING):
        return MentionPlace.BASE
    return MentionPlace.OTHER_FILE


def _list_settings_folders(root: str) -> list[str]:
    """Return each `folder/` of Obsidian's settings. A vault may have one for each device."""
    return [
        f"{name}/"
        for name in sorted(os.listdir(root))
        if name.startswith(".") and os.path.isdir(os.path.join(root, name))
        if name.lower().startswith(".obsidian")
        or os.path.exists(os.path.join(root, name, "app.json"))
    ]


def _list_settings(root: str, folder: str) -> Iterator[str]:
    """Yield the files in a settings folder that hold the choices of Obsidian's user."""
    with suppress(OSError):
        for path in sorted(walk(root, folder).signatures):
            inside = path.removeprefix(folder)
            if _CHOSEN_SETTINGS.fullmatch(inside) and not _HISTORY.fullmatch(inside):
                yield path


def _list_repository_files(index: Index) -> list[str]:
    """Return the files of the vault's repository that git does not ignore.

    If git cannot answer, return those at the top, where a README and a site's settings are.
    """
    top = index.settings.repository
    if top is None:
        return []
    try:
        return sorted(Git(index.root).list_files())
    except GitError:
        return sorted(top + name for name in os.listdir(index.files.locate(top)))


def _read_text_file(index: Index, path: str, place: MentionPlace) -> bytes | None:
    """Return a file's bytes, or None if it is binary, is very large or cannot be read."""
    try:
        if place in _PARSED_PLACES:
            return index.files.read(path)
        if path.lower().endswith(MEDIA_ENDINGS):
            return None
        source = index.files.source(path)
        if isinstance(source, str) and os.path.getsize(source) > _MOST_BYTES:
            return None
        data = index.files.read(path)
    except OSError:
        return None
    return None if b"\0" in data else data


def _read_canvas(path: str, data: bytes) -> Iterator[Excerpt]:
    """Yield the excerpts of a canvas's text cards. Each has the line on which its card stands."""
    line = 1
    position = 0
    for card in _CARD_TEXT.finditer(data):
        line += data.count(b"\n", position, card.start())
        position = card.start()
        try:
            text = json.loads(card["text"])
        except ValueError:
            continue
        document = Document(text.encode("utf-8", "replace"), "card.md")
        links = edges_of([(start, end) for start, end, *_ in document.body.links])
        for piece in _split_markdown(document, links):
            is_prose = piece.place is MentionPlace.MENTION
            for excerpt in _split_lines(path, piece, is_prose=is_prose):
                yield excerpt._replace(line=line, place=MentionPlace.CANVAS)


def _split_markdown(document: Document, understood: Edges) -> Iterator[_Piece]:
    """Yield a note's properties, code, HTML and prose, without the parts that are `understood`."""
    data = document.data
    body = document.body
    edges = {0, document.body_start, len(data), *understood, *body.inert, *body.code}
    line = 1
    for start, end in pairwise(sorted(edges)):
        if start < document.body_start:
            place = MentionPlace.PROPERTY
        elif is_inside(start, body.code):
            place = MentionPlace.CODE
        elif is_inside(start, body.inert):
            place = MentionPlace.HTML
        else:
            place = MentionPlace.MENTION
        if not is_inside(start, understood):
            yield _Piece(line, place, data[start:end])
        line += data.count(b"\n", start, end)


def _split_lines(path: str, piece: _Piece, *, is_prose: bool) -> Iterator[Excerpt]:
    """Yield an excerpt for each line of a piece that is not blank."""
    lines = piece.data.decode(errors="replace").split("\n")
    for number, text in enumerate(lines, start=piece.line):
        if text.strip():
            yield Excerpt(path, number, piece.place, decode_escapes(text.rstrip()), is_prose)


def _find_understood(index: Index, path: str) -> Edges:
    """Return the ranges of a note that vaultdag rewrites itself, such as links and diagrams."""
    facts = index.facts(path)
    diagrams, _ = pair_markers(facts.markers)
    spans = [diagram.span for diagram in diagrams]
    spans += [(link.start, link.end) for link in facts.links]
    spans += [(marker.start, marker.end) for marker in facts.markers]
    spans += [entry.span for entry in index.entries(path) if entry.resolved_path]
    for name in (PropertyName.INDEX_OF, PropertyName.NODE, PropertyName.TAGS):
        spans += [(value.start, value.end) for value in facts.properties.entries(name)]
    return edges_of(spans + _find_query_references(index, path))


def _find_query_references(index: Index, path: str) -> list[Span]:
    """Return where a file's queries name a tag, a file or a folder, in order.

    A link with an anchor is left out, since the rename of a heading does not rewrite it.
    """
    return [
        (reference.start, reference.end)
        for reference in list_references_in(index, path)
        if reference.kind is Kind.TAG or find_target(index, reference, path)
        if not reference.anchor
    ]


def _blank_out(data: bytes, spans: list[Span]) -> bytes:
    """Return a file's bytes with nothing but the line breaks of some spans."""
    splices = [Splice(start, end, b"\n" * data.count(b"\n", start, end)) for start, end in spans]
    return apply_splices(data, splices)
