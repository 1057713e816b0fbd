"""Reducing a note to its content: what is left when housekeeping is taken out.

The ledger stores digests of this form, so it changes only with the ledger's format.
docs/formats.md defines it.
"""

import re
from functools import cached_property

from vaultdag.groups import group_by_key
from vaultdag.syntax.anchors import Outline
from vaultdag.syntax.blocks import BlockSpans
from vaultdag.syntax.content import Content, Recipe
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import NOTE_ENDING
from vaultdag.syntax.markers import looks_generated, pair_markers
from vaultdag.syntax.positions import Span
from vaultdag.syntax.property_reduction import reduce_properties
from vaultdag.text import nfc

# `[label]` or `[^footnote]`.
_LABEL = re.compile(rb"\[([^\[\]\n]{1,999}+)\]")
# `[label]: text`, with its label as the group. It goes on over each line that is not blank, a
# heading or another definition, and over indented lines even after blank ones.
_DEFINITION = re.compile(
    rb"(?m)^[ \t>]*+\[([^\[\]\n]{1,999}+)\]:.*+"
    rb"(?:\n(?![ \t>]*+(?:\[[^\[\]\n]++\]:|#{1,6} |\r?$)).*+|(?:\r?\n)++(?:\t|  ).*+)*+"
)


def reduce_body(data: bytes) -> str | None:
    """Return the content of a note's body, or None if where that begins cannot be known."""
    document = Document(data, NOTE_ENDING)
    if document.frontmatter and document.frontmatter.body_start is None:
        return None
    return Contents(document, Recipe()).reduce_text(document.body_start, len(data))


class Contents:
    """The content of a readable note, and of each of its sections and blocks.

    A subclass overrides the `find_`, `reduce_` and `is_` methods to give an older format's content.
    """

    def __init__(self, document: Document, recipe: Recipe) -> None:
        self.document = document
        self.recipe = recipe

    @cached_property
    def outline(self) -> Outline:
        """The note's headings and block ids."""
        return Outline(self.document.body.headings, self.document.block_ids)

    @cached_property
    def block_spans(self) -> BlockSpans:
        """Where the note's blocks begin and end."""
        return BlockSpans(self.document.data, self.document.body_start)

    def extract(self, anchor: str) -> Content | None:
        """Return the content of the part that an anchor names, or None if it names nothing.

        An empty anchor names the whole note, and only that has properties.
        """
        if not anchor:
            return self._extract_whole()
        span = self.find_block(anchor[1:]) if anchor.startswith("^") else self.find_section(anchor)
        if span is None:
            return None
        start, end = span
        return Content("", self.reduce_part(max(start, self.document.body_start), end))

    def find_section(self, anchor: str) -> Span | None:
        """Return the span of a heading with its subsections, if the note has that heading."""
        return self.outline.find_section(anchor)

    def find_block(self, name: str) -> Span | None:
        """Return the span of the block that `^name` marks, if the note has that id."""
        offset = self.outline.blocks.get(name.lower())
        return None if offset is None else self.block_spans.find_span(offset)

    def reduce_part(self, start: int, end: int) -> str:
        """Return a section's or a block's content, with the footnotes and definitions it uses."""
        spans = [(start, end), *self._find_used_definitions(start, end)]
        return "\n".join(self.reduce_text(*span) for span in spans)

    def reduce_text(self, start: int, end: int) -> str:
        """Return a span's text without generated diagrams or white space at the ends of lines.

        The result is composed, and ends in one line feed unless it is empty.
        """
        source = self._cut_generated_blocks(start, end).decode().removeprefix("\ufeff")
        lines = [line.rstrip(" \t\r") for line in nfc(source).split("\n")]
        text = "\n".join(lines).strip("\n")
        return f"{text}\n" if text else ""

    def is_generated(self, inside: str) -> bool:
        """Return whether the text between two diagram markers is a program's, not a person's."""
        return looks_generated(inside)

    def _extract_whole(self) -> Content:
        """Return the content of the whole note. Broken properties are text like any other."""
        document = self.document
        if not document.has_valid_properties:
            return Content("", self.reduce_text(0, len(document.data)))
        properties = reduce_properties(document.properties, self.recipe)
        return Content(properties, self.reduce_text(document.body_start, len(document.data)))

    def _cut_generated_blocks(self, start: int, end: int) -> bytes:
        """Return a span's bytes without generated blocks, or the line breaks that follow them."""
        data = self.document.data
        pieces = []
        for block_start, block_end in self._generated_blocks:
            if start <= block_start and block_end <= end:
                pieces.append(data[start:block_start])
                start = block_end
        pieces.append(data[start:end])
        first, *rest = pieces
        return first + b"".join(piece.lstrip(b"\r\n") for piece in rest)

    def _find_used_definitions(self, start: int, end: int) -> list[Span]:
        """Return, in order, the definitions outside a span that it uses, directly or not."""
        if not self._definitions:
            return []
        used: list[Span] = []
        seen_labels = set()
        to_search = [(start, end)]
        while to_search:
            for source in _LABEL.findall(self.document.data, *to_search.pop()):
                label = _normalize_label(source)
                if label in seen_labels:
                    continue
                seen_labels.add(label)
                for definition_start, definition_end in self._definitions.get(label, ()):
                    if not start <= definition_start < end:
                        used.append((definition_start, definition_end))
                        to_search.append((definition_start, definition_end))
        return sorted(used)

    @cached_property
    def _definitions(self) -> dict[str, list[Span]]:
        """The spans of the footnotes and link definitions that have each label.

        They are found by a generous pattern, so that digests do not depend on the Markdown parser.
        """
        matches = _DEFINITION.finditer(self.document.data, self.document.body_start)
        return group_by_key((_normalize_label(match[1]), match.span()) for match in matches)

    @cached_property
    def _generated_blocks(self) -> list[Span]:
        """The spans of the diagram blocks that hold nothing that a person wrote."""
        data = self.document.data
        if b"<!--" not in data:  # which spares parsing the body
            return []
        pairs, _ = pair_markers(self.document.markers)
        return [pair.span for pair in pairs if self.is_generated(pair.read_inside(data))]


def _normalize_label(source: bytes) -> str:
    """Return the form in which the labels of footnotes and link definitions are compared."""
    return " ".join(nfc(source.decode()).lower().split())
