"""Converting between byte offsets, character indexes, and lines and columns, in linear time."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Any, NamedTuple

Span = tuple[int, int]  # a start and an end, in bytes
# Spans that do not overlap, in order and flattened: start, end, start, end. An offset is inside
# one of them if an odd number of edges lie at or before it.
Edges = list[int]

BOM = b"\xef\xbb\xbf"  # UTF-8's byte-order mark
_LONGEST_CHARACTER = 4  # bytes


class Position(NamedTuple):
    """A place in a file: its byte offset, and its line and column (in characters) from 1."""

    offset: int
    line: int
    column: int


def locate_offsets(data: bytes, offsets: Iterable[int]) -> dict[int, Position]:
    """Return the position of each byte offset in a file, in the file's order."""
    rows = add_lines_and_columns(data, [(offset,) for offset in offsets])
    return {offset: Position(offset, line, column) for offset, line, column in rows}


def add_lines_and_columns(
    data: bytes, rows: Iterable[tuple[int, *tuple[object, ...]]]
) -> list[tuple[Any, ...]]:
    """Return a parser's rows in order, each followed by the line and column of its first field."""
    located: list[tuple[Any, ...]] = []
    is_ascii = data.isascii()
    previous = len(BOM) if data.startswith(BOM) else 0
    line = 1
    column = 1
    for row in sorted(rows):
        offset = row[0]
        if line_breaks := data.count(b"\n", previous, offset):
            line += line_breaks
            column = 1
            previous = data.rfind(b"\n", previous, offset) + 1
        if offset > previous:
            if is_ascii:
                column += offset - previous
            else:
                column += len(data[previous:offset].decode("utf-8", "replace"))
            previous = offset
        located.append((*row, line, column))
    return located


def find_line_start(data: bytes, offset: int) -> int:
    """Return where the line that holds an offset begins, after any byte-order mark."""
    start = data.rfind(b"\n", 0, offset) + 1
    if start == 0 and offset >= len(BOM) and data.startswith(BOM):
        return len(BOM)
    return start


def newline_of(data: bytes) -> bytes:
    """Return the line ending that new lines in a file should have: that of its first line."""
    first = data.find(b"\n")
    return b"\r\n" if first > 0 and data[first - 1 : first] == b"\r" else b"\n"


class Cursor:
    """Finds where the characters of a text stand in its file.

    The text begins at byte `base` and on `line` of the file. The cursor moves on from where it
    last was, so that going through a text in order takes linear time.
    """

    def __init__(self, text: str, base: int = 0, line: int = 1) -> None:
        self._text = text
        self._index = 0
        self._offset = base
        self._line = line
        self._line_start = 0  # the index of the line's first character

    def offset_of(self, index: int) -> int:
        """Return the byte offset in the file of the character at `index`."""
        self._move_to(index)
        return self._offset

    def position_of(self, index: int) -> Position:
        """Return the position in the file of the character at `index`."""
        self._move_to(index)
        return Position(self._offset, self._line, index - self._line_start + 1)

    def index_of(self, offset: int) -> int:
        """Return the index of the character that begins at a byte offset in the file."""
        while distance := offset - self._offset:
            characters = distance // _LONGEST_CHARACTER
            self._move_to(self._index + (characters or 1))
        return self._index

    def _move_to(self, index: int) -> None:
        """Move to a character, counting the bytes and the lines on the way."""
        if index >= self._index:
            direction = 1
            passed = self._text[self._index : index]
        else:
            direction = -1
            passed = self._text[index : self._index]
        self._index = index
        self._offset += direction * len(passed.encode())
        if "\n" in passed:
            self._line += direction * passed.count("\n")
            self._line_start = self._text.rfind("\n", 0, index) + 1


def is_inside(offset: int, edges: Edges) -> bool:
    """Return whether an offset lies in one of the spans that `edges` holds."""
    return bisect_right(edges, offset) % 2 == 1


def edges_of(spans: Iterable[Span]) -> Edges:
    """Return spans as `Edges`, joining those that overlap or touch."""
    edges: Edges = []
    for start, end in sorted(spans):
        if not edges or start > edges[-1]:
            edges += start, end
        elif end > edges[-1]:
            edges[-1] = end
    return edges
