"""Between byte offsets, character offsets, and lines and columns, in time linear in the text."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Any

Span = tuple[int, int]
Edges = list[int]  # ordered ranges of bytes, flattened: start, end, start, end

BOM = b"\xef\xbb\xbf"


def placed(data: bytes, rows: Iterable[tuple[int, *tuple[object, ...]]]) -> list[tuple[Any, ...]]:
    """Rows that begin with a byte offset, in order, each with its line and column added."""
    result: list[tuple[Any, ...]] = []
    cursor = len(BOM) if data.startswith(BOM) else 0
    line = column = 1
    is_ascii = data.isascii()
    for row in sorted(rows):
        start = row[0]
        if ends := data.count(b"\n", cursor, start):
            line, column = line + ends, 1
            cursor = data.rfind(b"\n", cursor, start) + 1
        if start > cursor:
            column += (
                start - cursor if is_ascii else len(data[cursor:start].decode("utf-8", "replace"))
            )
            cursor = start
        result.append((*row, line, column))
    return result


def line_start(data: bytes, offset: int) -> int:
    start = data.rfind(b"\n", 0, offset) + 1
    return len(BOM) if start == 0 and offset >= len(BOM) and data.startswith(BOM) else start


def newline_of(data: bytes) -> bytes:
    """The line ending that new lines in this file should have."""
    first = data.find(b"\n")
    return b"\r\n" if first > 0 and data[first - 1 : first] == b"\r" else b"\n"


class Cursor:
    """Places the characters of a text that begins at byte `base` and `line` of its file.

    It moves from where it last was, so that going through a text in order is linear.
    """

    def __init__(self, text: str, base: int = 0, line: int = 1) -> None:
        self._text = text
        self._index = 0
        self._offset = base
        self._line = line
        self._line_start = 0

    def offset(self, index: int) -> int:
        """The byte at which a character stands."""
        sign = 1 if index >= self._index else -1
        passed = self._text[self._index : index] if sign > 0 else self._text[index : self._index]
        self._index, self._offset = index, self._offset + sign * len(passed.encode())
        if "\n" in passed:
            self._line += sign * passed.count("\n")
            self._line_start = self._text.rfind("\n", 0, index) + 1
        return self._offset

    def place(self, index: int) -> tuple[int, int, int]:
        """A character's byte, line and column."""
        return self.offset(index), self._line, index - self._line_start + 1

    def index(self, offset: int) -> int:
        """The character that stands at a byte."""
        while distance := offset - self._offset:  # no character has more than four bytes
            self.offset(self._index + (distance // 4 or 1))
        return self._index


def is_inside(offset: int, edges: Edges) -> bool:
    return bisect_right(edges, offset) & 1 == 1


def edges_of(spans: Iterable[Span]) -> Edges:
    edges: Edges = []
    for start, end in sorted(spans):
        if not edges or start > edges[-1]:
            edges += start, end
        elif end > edges[-1]:
            edges[-1] = end
    return edges
