"""What stands at a position in a note."""

from typing import NamedTuple

from vaultdag.index.entry import Entry
from vaultdag.index.links import links_in
from vaultdag.lsp.vault import Note
from vaultdag.syntax.facts import LinkFlag, Tag
from vaultdag.syntax.positions import Span
from vaultdag.syntax.tags import locate_tags


class Reference(NamedTuple):
    """A link, or an entry of an input property, at the byte offsets where it is written."""

    start: int
    end: int
    target: str  # as it is written, without its anchor
    anchor: str
    path: str | None  # the file or glob that it resolves to
    entry: Entry | None  # None for a link

    @property
    def span(self) -> Span:
        """Its start and end."""
        return self.start, self.end


def find_reference(note: Note, offset: int) -> Reference | None:
    """Return the link or entry at an offset.

    Between two links that touch, that is the second. Of two that nest, it is the inner one.
    """
    around = [found for found in _list_references(note) if found.start <= offset <= found.end]
    return min(
        around, key=lambda found: (found.end == offset, found.end - found.start), default=None
    )


def is_on_anchor(note: Note, reference: Reference, offset: int) -> bool:
    """Return whether an offset in a reference is on its anchor, and not its file name or alias."""
    if not reference.anchor:
        return False
    if not reference.target:  # `[[#Heading]]` is nothing but an anchor
        return True
    source = note.text.data[reference.start : reference.end]
    cursor = offset - reference.start
    # In `[label](Note.md#Heading)`, the label may hold a `#` of its own.
    hash_sign = source.find(b"#", source.rfind(b"](") + 1)
    return 0 <= hash_sign < cursor and b"|" not in source[:cursor]


def find_tag(note: Note, offset: int) -> Tag | None:
    """Return the tag at an offset, which may be on its `#`."""
    for tag in locate_tags(note.vault.index.facts(note.path)):
        if tag.start - len("#") <= offset <= tag.end:
            return tag
    return None


def find_heading_anchor(note: Note, offset: int) -> str | None:
    """Return the anchor that names the heading on an offset's line, if that line is a heading."""
    outline = note.vault.index.outline(note.path)
    if outline is None:
        return None
    line_start, line_end = note.text.find_line(offset)
    for number, heading in enumerate(outline.headings):
        if line_start <= heading.start < line_end:
            return outline.choose_anchor(number)
    return None


def _list_references(note: Note) -> list[Reference]:
    """Return the entries that are written in a note, and then all of its links.

    An entry that is a link appears as both, and wins a tie because it comes first.
    """
    index = note.vault.index
    references = [
        Reference(entry.start, entry.end, entry.target, entry.anchor, entry.resolved_path, entry)
        for entry in index.entries(note.path)
        if entry.end
    ]
    for edge in links_in(index, note.path, without=LinkFlag.NONE):
        link = edge.link
        references.append(
            Reference(link.start, link.end, link.target, link.anchor, edge.path, entry=None)
        )
    return references
