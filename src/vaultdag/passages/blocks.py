"""Cutting a note into the blocks that a passage can be."""

from bisect import bisect_right
from enum import Enum
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from vaultdag.syntax.content import Recipe
from vaultdag.syntax.document import Document
from vaultdag.syntax.markdown import parse_events
from vaultdag.syntax.reduction import Contents

# A longer block is cut into pieces, so that a passage is always quick to read through.
_MOST_LINES = 40
# A table for `bytes.translate` that blanks out text, and leaves each line where it was.
_BLANK_BUT_LINE_FEEDS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class BlockKind(Enum):
    """What sort of thing a block is."""

    PARAGRAPH = "paragraph"
    ITEM = "item"
    ROW = "row"
    CODE = "code"
    HEADING = "heading"
    PROPERTY = "property"


# The kind of block that each of the parser's tags begins.
_KINDS_BY_TAG = {
    "Paragraph": BlockKind.PARAGRAPH,
    "HtmlBlock": BlockKind.PARAGRAPH,
    "Item": BlockKind.ITEM,
    "TableHead": BlockKind.ROW,
    "TableRow": BlockKind.ROW,
    "CodeBlock": BlockKind.CODE,
    "Heading": BlockKind.HEADING,
}


class Block(NamedTuple):
    """Some whole lines of a text.

    Attributes:
        kind: What they are.
        start: The index of the first line, counted from 0.
        end: The index of the line after the last.
        text: The lines, joined by line feeds.
        label: A heading's level, such as "H2", or a property's name in lower case.
    """

    kind: BlockKind
    start: int
    end: int
    text: str
    label: str = ""


def split_note(document: Document, recipe: Recipe) -> list[Block]:
    """Return a readable note's properties and blocks, without those that are not its content.

    Those are its lists of inputs, its generated diagrams, and whatever the recipe ignores.
    """
    data = document.data
    left_out = {*recipe.input_properties, *recipe.ignored_properties}
    properties = [block for block in _split_properties(document) if block.label not in left_out]

    body = bytearray(data)
    for start, end in Contents(document, recipe).left_out_spans:
        body[start:end] = data[start:end].translate(_BLANK_BUT_LINE_FEEDS)
    text = body[document.body_start :].decode().replace("\r\n", "\n")
    return properties + split_markdown(text, data.count(b"\n", 0, document.body_start))


def split_markdown(text: str, first_line: int = 0) -> list[Block]:
    """Return, in order, the blocks of some Markdown that have a letter or a digit in them.

    They never overlap: a list item ends where a list or a fence inside it begins.
    """
    lines = text.split("\n")
    data = text.encode()
    line_starts = list(accumulate((len(line) + 1 for line in data.split(b"\n")), initial=0))

    edges = {0, len(lines)}
    shapes: dict[int, tuple[BlockKind, str]] = {}
    for event, where in parse_events(data):
        shape = _read_shape(event)
        if shape is None:
            continue
        start = bisect_right(line_starts, where["start"]) - 1
        # The parser's range may go on over the indent, or the `>`, of the next block.
        length = len(data[where["start"] : where["end"]].rstrip(b" \t\n>"))
        edges.update((start, bisect_right(line_starts, where["start"] + length)))
        if start not in shapes or shape[0] is not BlockKind.PARAGRAPH:
            shapes[start] = shape

    blocks = []
    for start, end in pairwise(sorted(edges)):
        kind, label = shapes.get(start, (BlockKind.PARAGRAPH, ""))
        blocks += _make_blocks(kind, lines[start:end], first_line + start, label)
    return blocks


def _read_shape(event: Any) -> tuple[BlockKind, str] | None:
    """Return the kind and the label of the block that an event begins, if it begins one."""
    if not isinstance(event, dict) or "Start" not in event:
        return None
    tag = event["Start"]
    kind = _KINDS_BY_TAG.get(tag if isinstance(tag, str) else next(iter(tag)))
    if kind is BlockKind.HEADING:
        return kind, tag["Heading"]["level"]
    return (kind, "") if kind else None


def _make_blocks(kind: BlockKind, lines: list[str], first_line: int, label: str) -> list[Block]:
    """Return some lines as a block, or several if they are many, with no blank line at an end."""
    blocks = []
    for offset in range(0, len(lines), _MOST_LINES):
        numbers = range(offset, min(offset + _MOST_LINES, len(lines)))
        filled = [number for number in numbers if lines[number].strip(" \t>")]
        if not filled:
            continue
        start = filled[0]
        end = filled[-1] + 1
        text = "\n".join(lines[start:end])
        if any(character.isalnum() for character in text):
            blocks.append(Block(kind, first_line + start, first_line + end, text, label))
    return blocks


def _split_properties(document: Document) -> list[Block]:
    """Return a block for each of a note's properties."""
    properties = document.properties
    lines = properties.block.replace("\r\n", "\n").split("\n")
    first_line = properties.line - 1
    names_by_start = {}
    for name, (key, _) in zip(properties.names, properties.pairs, strict=True):
        names_by_start[properties.locate(key).line - properties.line] = name

    blocks = []
    for start, end in pairwise([*names_by_start, len(lines)]):
        name = names_by_start[start]
        blocks += _make_blocks(BlockKind.PROPERTY, lines[start:end], first_line + start, name)
    return blocks
