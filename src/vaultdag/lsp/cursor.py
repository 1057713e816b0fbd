"""What stands at a position in a note."""

from typing import NamedTuple

from vaultdag.index.inputs import Input
from vaultdag.index.links import links_in
from vaultdag.lsp.vault import Note
from vaultdag.syntax.tags import Tag, placed_tags


class Target(NamedTuple):
    """A link or an input."""

    start: int
    end: int
    spelled: str
    path: str | None
    anchor: str
    is_on_anchor: bool
    entry: Input | None


def target_at(note: Note, offset: int) -> Target | None:
    index = note.vault.index
    found = [
        (*i[:2], i.target, i.path or None, i.anchor, i) for i in index.entries(note.path) if i.end
    ]
    edges = links_in(index, note.path, without=0)
    links = [
        (link.start, link.end, link.target, path, link.anchor, None) for _, link, path in edges
    ]
    # Between two links that touch, the cursor is on the second. Of two that nest, it is on the inner.
    under = [row for row in (*found, *links) if row[0] <= offset <= row[1]]
    if not under:
        return None
    start, end, spelled, path, anchor, entry = min(
        under, key=lambda row: (row[1] == offset, row[1] - row[0])
    )
    source = note.text.data[start:end]
    hash_sign = source.find(b"#", source.rfind(b"](") + 1)
    is_past_hash = 0 <= hash_sign < offset - start and b"|" not in source[: offset - start]
    return Target(
        start, end, spelled, path, anchor, bool(anchor) and (is_past_hash or not spelled), entry
    )


def tag_at(note: Note, offset: int) -> Tag | None:
    tags = placed_tags(note.vault.index.facts(note.path))
    return next((tag for tag in tags if tag.start - 1 <= offset <= tag.end), None)


def heading_at(note: Note, offset: int) -> str | None:
    """The anchor that names the heading on this line."""
    outline, (start, end) = note.vault.index.outline(note.path), note.text.line(offset)
    if not outline:
        return None
    numbers = (
        number for number, heading in enumerate(outline.headings) if start <= heading[0] < end
    )
    return next(map(outline.anchor_for, numbers), None)
