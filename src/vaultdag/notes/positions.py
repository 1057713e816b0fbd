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
            column += start - cursor if is_ascii else len(data[cursor:start].decode("utf-8", "replace"))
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


class ByteOffsets:
    """Turns a text's character offsets into its file's byte offsets."""

    def __init__(self, text: str, base: int = 0) -> None:
        self._text = text
        self._index = 0
        self._offset = base

    def __call__(self, index: int) -> int:
        if index >= self._index:
            self._offset += len(self._text[self._index : index].encode())
        else:
            self._offset -= len(self._text[index : self._index].encode())
        self._index = index
        return self._offset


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
