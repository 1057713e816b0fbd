"""What a move leaves for the user to check, and what undoing one does."""

import html
import re
from collections.abc import Iterator
from urllib.parse import unquote

from vaultdag.index.entry import EntryForm
from vaultdag.index.index import Index
from vaultdag.index.links import Edge, links_in
from vaultdag.index.refresh import preview_edit
from vaultdag.index.terms import Trait
from vaultdag.refactor.destination import find_moved_files
from vaultdag.refactor.disk_links import update_disk_path
from vaultdag.refactor.mentions import find_mentions
from vaultdag.refactor.results import Mention, MentionPlace
from vaultdag.refactor.subjects import OldPath, PathSubject
from vaultdag.syntax.file_names import folder_of
from vaultdag.syntax.positions import locate_offsets
from vaultdag.write.edit import Edit, Moves

# The path in an HTML `src` or `href`. It ends at its closing quote, or at a `#` of no entity.
_HTML_PATH = re.compile(rb"""(?:src|href)=(["'])(?P<path>(?:&#|(?!\1)[^#\n])++)""")


def find_loose_ends(index: Index, later: Index, moves: Moves) -> list[Mention]:
    """Return the lines of `later` that `moves` may have made wrong, and that were not rewritten."""
    subject = PathSubject(index, [OldPath(move.old, move.new) for move in moves])
    return [
        *find_mentions(later, subject),
        *_find_broken_html_paths(index, later, moves),
        *_find_parted_translations(index, later, moves),
    ]


def _find_broken_html_paths(index: Index, later: Index, moves: Moves) -> Iterator[Mention]:
    """Yield the relative `src` and `href` paths that break when their note changes folder."""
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
            path = unquote(html.unescape(match["path"].decode(errors="replace")))
            if update_disk_path(index, moves, source, path):
                offsets.append(match.start())
        for position in locate_offsets(data, offsets).values():
            yield Mention(new_source, position.line, MentionPlace.RELATIVE_PATH)


def _find_parted_translations(index: Index, later: Index, moves: Moves) -> Iterator[Mention]:
    """Yield each note in a folder with `mirrors` that would no longer read its original."""
    moved = find_moved_files(index, moves)
    for path in sorted(moved | index.notes_listing(moved)):
        original = _find_original(index, path)
        new_path = moves.path_after(path)
        if original and _find_original(later, new_path) != moves.path_after(original):
            yield Mention(new_path, 1, MentionPlace.TRANSLATION)


def _find_original(index: Index, path: str) -> str | None:
    """Return the note that a translation reads through `mirrors`, if it has one."""
    for entry in index.entries(path):
        if entry.form is EntryForm.MIRROR:
            return entry.resolved_path
    return None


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
