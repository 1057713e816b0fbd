"""Finding the places that still name what was moved, and that vaultdag leaves to the user.

These are in code, HTML, plain properties, bases and settings, where only the writer knows whether
the file is meant.
"""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote, unquote

from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.index.links import Edge, links_in
from vaultdag.index.refresh import preview_edit
from vaultdag.index.terms import Trait
from vaultdag.refactor.destination import find_moved_files
from vaultdag.refactor.link_edits import update_relative_path
from vaultdag.refactor.results import Mention, MentionPlace
from vaultdag.sources.config import FILE_NAME
from vaultdag.syntax.document import Document
from vaultdag.syntax.facts import Tag
from vaultdag.syntax.file_names import (
    BASE_ENDING,
    PARSED_ENDINGS,
    can_have_properties,
    folder_of,
    is_canvas,
    name_of,
    without_md,
)
from vaultdag.syntax.markers import pair_markers
from vaultdag.syntax.positions import Edges, edges_of, is_inside, locate_offsets
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import normalize_name
from vaultdag.write.edit import Edit, Move, Moves

# Given a file's path and bytes, it returns the byte offsets of what it finds there.
_Search = Callable[[str, bytes], Iterable[int]]

# The settings that can hold the path of a file or folder.
_SETTINGS_FILES = [
    FILE_NAME,
    ".obsidian/app.json",
    ".obsidian/templates.json",
    ".obsidian/daily-notes.json",
    ".obsidian/bookmarks.json",
]
# Up to this many names, searching a file for each is quicker than first listing the file's words.
_FEW_NAMES = 30

_WORD = re.compile(rb"[a-z0-9]+")
# The path in an HTML `src` or `href`, up to any `#fragment`.
_HTML_PATH = re.compile(rb"""(?:src|href)=["'](?P<path>[^"'#\n]++)""")
# What comes before and after a word that is a whole value: in quotes, in a list or after a key.
_VALUE_OPENING = re.compile(rb"""(["'`\[]|[:,-] )\Z""")
_VALUE_CLOSING = re.compile(rb"""["'`\],#\r\n]""")


def find_old_names(index: Index, later: Index, moves: Moves) -> list[Mention]:
    """Return the lines of `later` that still have the old name or path of something that moved."""
    old_names = [_OldName(move, is_folder=not index.has_file(move.old)) for move in moves]
    by_keyword = group_by_key((keyword, name) for name in old_names for keyword in name.keywords)

    def search(path: str, data: bytes) -> set[int]:
        lowered = data.lower()
        keywords = set(by_keyword)
        if len(keywords) > _FEW_NAMES:
            keywords &= {b"", *_WORD.findall(lowered)}
        offsets = set()
        for keyword in keywords:
            for old_name in by_keyword[keyword]:
                offsets.update(old_name.find_offsets(data, lowered))
        return offsets

    return list(_search_files(later, [*_list_parsed_files(later), *_SETTINGS_FILES], search))


def find_tag_queries(index: Index, tag: str, renamed: dict[str, list[Tag]]) -> list[Mention]:
    """Return the lines that may query a tag: in a base with or without its `#`, elsewhere with it.

    `renamed` holds the real uses of the tag, by note, which are not reported.
    """
    name = tag.encode().lower()
    whole_name = re.escape(name) + rb"(?![\w\x80-\xff-])"
    in_base = re.compile(rb"""["'#]""" + whole_name)
    in_note = re.compile(rb"(?<![\w&/])#" + whole_name)

    def search(path: str, data: bytes) -> set[int]:
        lowered = data.lower()
        if name not in lowered:
            return set()
        pattern = in_base if path.lower().endswith(BASE_ENDING) else in_note
        renamed_hashes = {use.start - 1 for use in renamed.get(path, ())}
        return {match.start() for match in pattern.finditer(lowered)} - renamed_hashes

    mentions = _search_files(index, _list_parsed_files(index), search)
    return [mention for mention in mentions if mention.place is not MentionPlace.HTML]


def find_broken_html_paths(index: Index, later: Index, moves: Moves) -> list[Mention]:
    """Return the relative `src` and `href` paths that break when their note changes folder."""
    mentions = []
    for source in sorted(find_moved_files(index, moves)):
        new_source = moves.path_after(source)
        if not index.is_parsed(source) or folder_of(new_source) == folder_of(source):
            continue
        try:
            data = later.files.read(new_source)
        except OSError:
            continue
        offsets = []
        for match in _HTML_PATH.finditer(data):
            path = unquote(match["path"], errors="replace")
            if update_relative_path(index, moves, source, path):
                offsets.append(match.start())
        for position in locate_offsets(data, offsets).values():
            mentions.append(Mention(new_source, position.line, MentionPlace.RELATIVE_PATH))
    return mentions


def find_links_broken_by_undo(index: Index, undone: Edit) -> list[Edge]:
    """Return the links that were written after a move, and are broken now that it is undone."""
    moved_again = preview_edit(index, {}, undone.moves)
    broken = []
    for source in index.checked_files_with(Trait.HAS_BROKEN_LINK):
        for edge in links_in(index, source):
            if edge.path:
                continue
            if moved_again.resolver.resolve(edge.link.target, undone.moves.path_after(source)):
                broken.append(edge)
    return broken


class _OldName:
    """The name or path that one file or folder had before it moved, as text to search for."""

    def __init__(self, move: Move, *, is_folder: bool) -> None:
        old, new = _choose_search_texts(move, is_folder=is_folder)
        forms = (old, old.replace(" ", "%20"), quote(old, errors="replace"), html.escape(old))
        self._spellings = {_encode_lowered(form) for form in forms}
        self._longer_new_name = _encode_lowered(new) if old.lower() in new.lower() else None
        self._single_word = old.encode() if old.isalpha() else None

    @property
    def keywords(self) -> set[bytes]:
        """The longest word of each spelling. A file that has none of them need not be searched."""
        return {max(_WORD.findall(text), key=len, default=b"") for text in self._spellings}

    def find_offsets(self, data: bytes, lowered: bytes) -> list[int]:
        """Return where the old name stands in `data`. `lowered` is the same in lower case."""
        if not any(spelling in lowered for spelling in self._spellings):
            return []
        spellings = b"|".join(re.escape(spelling) for spelling in sorted(self._spellings))
        names = b"(?P<old>%b)" % spellings
        if self._longer_new_name is not None:
            # The new name is matched first, so that the old one is not found inside it.
            names = re.escape(self._longer_new_name) + b"|" + names
        return [
            match.start()
            for match in re.finditer(rb"(?<![a-z0-9])(?:%b)(?![a-z0-9])" % names, lowered)
            if match["old"] and self._is_used_as_name(data, match.start(), match.end())
        ]

    def _is_used_as_name(self, data: bytes, start: int, end: int) -> bool:
        """Return whether a match means the file, and is not just a common word such as "draft".

        A name of one word counts only in a link or a path, or as a whole value in the same case.
        """
        if self._single_word is None:
            return True
        preceding = data[max(0, start - 3) : start]
        following = data[end : end + 4]
        if preceding.endswith((b"[[", b"/")) or following.startswith((b".md", b"/")):
            return True
        if not _VALUE_OPENING.search(preceding) or not _VALUE_CLOSING.match(following):
            return False
        return data[start:end] == self._single_word


def _choose_search_texts(move: Move, *, is_folder: bool) -> tuple[str, str]:
    """Return the text that a move makes wrong, and the text that replaces it.

    These are the names of a renamed file, and otherwise the paths.
    """
    if not is_folder and name_of(move.old) != name_of(move.new):
        return normalize_name(without_md(name_of(move.old))), normalize_name(
            without_md(name_of(move.new))
        )
    # A file that leaves the vault's root keeps its bare name, so only `Name.md` can go wrong.
    leaves_root = not is_folder and "/" not in move.old
    old = move.old if leaves_root else without_md(move.old)
    return normalize_name(old), normalize_name(without_md(move.new))


def _encode_lowered(text: str) -> bytes:
    """Return text as UTF-8 with its ASCII letters in lower case, as files are searched."""
    return text.encode("utf-8", "replace").lower()


def _list_parsed_files(index: Index) -> list[str]:
    """Return the vault's notes, canvases, bases and manifests."""
    return [path for path in index.paths if path.lower().endswith(PARSED_ENDINGS)]


def _search_files(index: Index, paths: list[str], search: _Search) -> Iterator[Mention]:
    """Yield a mention for each line on which `search` finds something outside prose.

    Generated reports, and files that cannot be read, are passed over.
    """
    for path in paths:
        if path in index.reports:
            continue
        try:
            data = index.files.read(path)
        except OSError:
            continue
        offsets = sorted(search(path, data))
        if not offsets:
            continue
        places = _classify_offsets(index, path, data, offsets)
        positions = locate_offsets(data, places)
        mentions = [Mention(path, positions[at].line, place) for at, place in places.items()]
        yield from dict.fromkeys(mentions)


def _classify_offsets(
    index: Index, path: str, data: bytes, offsets: list[int]
) -> dict[int, MentionPlace]:
    """Return the kind of place at each offset that is worth reporting.

    Prose is not, and neither is a canvas or anything else that vaultdag updates itself.
    """
    if is_canvas(path):
        return {}
    if not can_have_properties(path):
        place = MentionPlace.SETTINGS if path in _SETTINGS_FILES else MentionPlace.BASE
        return dict.fromkeys(offsets, place)

    understood = _find_understood_ranges(index, path)
    offsets = [offset for offset in offsets if not is_inside(offset, understood)]
    if not offsets:
        return {}
    document = Document(data, path)
    places = {}
    for offset in offsets:
        if offset < document.body_start:
            places[offset] = MentionPlace.PROPERTY
        elif is_inside(offset, document.body.inert):
            is_code = is_inside(offset, document.body.code)
            places[offset] = MentionPlace.CODE if is_code else MentionPlace.HTML
    return places


def _find_understood_ranges(index: Index, path: str) -> Edges:
    """Return the ranges of a note that vaultdag understands, such as links and diagrams."""
    facts = index.facts(path)
    diagrams, _ = pair_markers(facts.markers)
    spans = [diagram.span for diagram in diagrams]
    spans += [(link.start, link.end) for link in facts.links]
    spans += [(marker.start, marker.end) for marker in facts.markers]
    spans += [entry.span for entry in index.entries(path) if entry.resolved_path]
    for name in (PropertyName.INDEX_OF, PropertyName.NODE):
        spans += [(value.start, value.end) for value in facts.properties.entries(name)]
    return edges_of(spans)
