"""Reducing a note to its content: what is left when housekeeping is taken out.

The ledger stores digests of this form, so it changes only with the ledger's format.
docs/formats.md defines it.
"""

import re
from bisect import bisect_left
from collections.abc import Collection
from functools import cached_property

from vaultdag.groups import group_by_key
from vaultdag.syntax.anchors import END_OF_NOTE, Outline, heading_key
from vaultdag.syntax.blocks import BlockSpans
from vaultdag.syntax.content import Content, Recipe
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import NOTE_ENDING
from vaultdag.syntax.flowchart import is_generated
from vaultdag.syntax.markers import pair_markers
from vaultdag.syntax.obsidian_fences import find_comments_with_blank_lines, find_display_math
from vaultdag.syntax.positions import Span, is_inside
from vaultdag.syntax.property_reduction import reduce_properties, remove_properties
from vaultdag.text import nfc

# `[label]` or `[^footnote]`.
_LABEL = re.compile(rb"\[([^\[\]\n]{1,999}+)\]")
# `[label]: text`, with its label as the group. It goes on over each line that is not blank, a
# heading or another definition, and over indented lines even after blank ones.
_DEFINITION = re.compile(
    rb"(?m)^[ \t>]*+\[([^\[\]\n]{1,999}+)\]:.*+"
    rb"(?:\n(?![ \t>]*+(?:\[[^\[\]\n]++\]:|#{1,6} |\r?$)).*+|(?:\r?\n)++(?:\t|  ).*+)*+"
)


def reduce_body(data: bytes, ignored_sections: Collection[str] = ()) -> str | None:
    """Return the content of a note's body, or None if where that begins cannot be known."""
    document = Document(data, NOTE_ENDING)
    if document.frontmatter and document.frontmatter.body_start is None:
        return None
    recipe = Recipe(ignored_sections=ignored_sections)
    return Contents(document, recipe).reduce_rest(document.body_start)


def restate_content(content: Content, recipe: Recipe, anchor: str) -> Content:
    """Return what some content becomes under a recipe that ignores more properties and sections.

    `anchor` is that of the part which the content came from, and is empty for a whole note.
    """
    data = b"\n" + content.body.encode()  # so that a rule at the top does not open properties
    contents = Contents(Document(data, NOTE_ENDING), recipe)
    body = contents.reduce_part(1, len(data)) if anchor else contents.reduce_rest(1)
    return Content(remove_properties(content.properties, recipe.ignored_properties), body)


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
        document = self.document
        # The properties are passed over like code, since `price: $$` opens no math.
        passed_over = [0, document.body_start, *document.body.code]
        math = find_display_math(document.data, passed_over)
        comments = find_comments_with_blank_lines(document.data, document.body.comments)
        return BlockSpans(document.data, document.body_start, math + comments)

    @property
    def left_out_spans(self) -> list[Span]:
        """The spans of the ignored sections and the generated diagrams, which may overlap."""
        return sorted([*self._ignored_sections, *self._generated_blocks])

    def extract(self, anchor: str) -> Content | None:
        """Return the content of the part that an anchor names, or None if it names nothing.

        An empty anchor names the whole note, and only that has properties.
        """
        if not anchor:
            return self.extract_whole()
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
        """Return a section's or a block's content, with the footnotes and definitions it uses.

        Ignored sections inside it are left out, unless it is such a section or lies in one.
        """
        ignored = _select_starting_in(self._ignored_sections, start + 1, end)
        return self._reduce_with_definitions(_subtract((start, end), ignored))

    def reduce_rest(self, start: int) -> str:
        """Return the content from `start` to the end of the note, without ignored sections.

        A footnote or definition that the rest uses still counts, wherever it stands.
        """
        end = len(self.document.data)
        if not self._ignored_sections:
            return self.reduce_text(start, end)
        return self._reduce_with_definitions(_subtract((start, end), self._ignored_sections))

    def reduce_text(self, start: int, end: int) -> str:
        """Return a span's text without generated diagrams or white space at the ends of lines.

        The result is composed, and ends in one line feed unless it is empty.
        """
        return _normalize_text(self._cut_generated_blocks(start, end))

    def is_generated(self, inside: str) -> bool:
        """Return whether the text between two diagram markers is a program's, not a person's."""
        return is_generated(inside)

    def extract_whole(self) -> Content:
        """Return the content of the whole note. Broken properties are text like any other."""
        document = self.document
        if not document.has_valid_properties:
            return Content("", self.reduce_rest(0))
        properties = reduce_properties(document.properties, self.recipe)
        return Content(properties, self.reduce_rest(document.body_start))

    def _reduce_with_definitions(self, spans: list[Span]) -> str:
        """Return the content of these spans as one text, and then of the definitions it uses."""
        text = _normalize_text(b"".join(self._cut_generated_blocks(*span) for span in spans))
        definitions = [self.reduce_text(*span) for span in self._find_used_definitions(spans)]
        return "\n".join([text, *definitions])

    def _cut_generated_blocks(self, start: int, end: int) -> bytes:
        """Return a span's bytes without generated blocks, or the line breaks that follow them."""
        data = self.document.data
        pieces = []
        for block_start, block_end in _select_starting_in(self._generated_blocks, start, end):
            if block_end <= end:
                pieces.append(data[start:block_start])
                start = block_end
        pieces.append(data[start:end])
        first, *rest = pieces
        return first + b"".join(piece.lstrip(b"\r\n") for piece in rest)

    def _find_used_definitions(self, spans: list[Span]) -> list[Span]:
        """Return, in order, the definitions outside these spans that they use, directly or not."""
        if not self._definitions:
            return []
        used: list[Span] = []
        seen_labels = set()
        to_search = list(spans)
        edges = [edge for span in spans for edge in span]
        while to_search:
            for source in _LABEL.findall(self.document.data, *to_search.pop()):
                label = _normalize_label(source)
                if label in seen_labels:
                    continue
                seen_labels.add(label)
                for definition_start, definition_end in self._definitions.get(label, ()):
                    if not is_inside(definition_start, edges):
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
    def _ignored_sections(self) -> list[Span]:
        """The spans of the outermost sections that the recipe leaves out, with their headings."""
        ignored_keys = {heading_key(title) for title in self.recipe.ignored_sections} - {""}
        if not ignored_keys:  # which spares parsing the body
            return []
        spans = []
        opened = None
        for heading in self.outline.headings:
            if opened and heading.level <= opened.level:
                spans.append((opened.start, heading.start))
                opened = None
            if not opened and heading_key(heading.title) in ignored_keys:
                opened = heading
        if opened:
            spans.append((opened.start, END_OF_NOTE))
        return spans

    @cached_property
    def _generated_blocks(self) -> list[Span]:
        """The spans of the diagram blocks that hold nothing that a person wrote."""
        data = self.document.data
        if b"<!--" not in data:  # which spares parsing the body
            return []
        pairs, _ = pair_markers(self.document.markers)
        return [pair.span for pair in pairs if self.is_generated(pair.read_inside(data))]


def _select_starting_in(spans: list[Span], start: int, end: int) -> list[Span]:
    """Return those of some sorted spans that begin at `start` or later, and before `end`."""
    return spans[bisect_left(spans, (start, 0)) : bisect_left(spans, (end, 0))]


def _subtract(whole: Span, holes: list[Span]) -> list[Span]:
    """Return what is left of a span without these sorted spans, each of which begins in it."""
    start, end = whole
    pieces = []
    for hole_start, hole_end in holes:
        pieces.append((start, hole_start))
        start = hole_end
    if start < end:
        pieces.append((start, end))
    return pieces


def _normalize_text(source: bytes) -> str:
    """Return text composed, without white space at the ends of lines or blank lines around it."""
    lines = nfc(source.decode().removeprefix("\ufeff")).split("\n")
    text = "\n".join(line.rstrip(" \t\r") for line in lines).strip("\n")
    return f"{text}\n" if text else ""


def _normalize_label(source: bytes) -> str:
    """Return the form in which the labels of footnotes and link definitions are compared."""
    return " ".join(nfc(source.decode()).lower().split())
