"""Between the index's paths and byte offsets, and the protocol's URIs and positions."""

import os
import re
import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from urllib.parse import unquote, urlsplit

from vaultdag.lsp.protocol import Json
from vaultdag.similarity import align
from vaultdag.syntax.positions import BOM, Span

ENCODINGS = {
    "utf-16": ("utf-16-le", 2),
    "utf-8": ("utf-8", 1),
    "utf-32": ("utf-32-le", 4),
}  # codec, unit


def location_of(uri: str) -> str | None:
    """None if it names no file, such as a buffer that was never saved."""
    parts = urlsplit(uri)
    path = unquote(parts.path, errors="surrogateescape")
    if parts.scheme != "file" or "\0" in path:
        return None
    if parts.netloc not in ("", "localhost"):
        path = f"//{parts.netloc}{path}"
    elif sys.platform == "win32" and re.match("/[A-Za-z]:", path):
        path = path[1].upper() + path[2:]
    return os.path.normpath(path)


@lru_cache(maxsize=65536)
def uri_of(root: str, path: str) -> str:
    return Path(os.path.normpath(os.path.join(root, path))).as_uri()


class Text:
    """A file's bytes. A position past the end of a line, or of the text, stands for that end."""

    def __init__(self, data: bytes, encoding: str) -> None:
        self.data = data
        self._codec, self._unit = ENCODINGS[encoding]
        self._first = len(BOM) * data.startswith(BOM)  # an editor does not show it

    @cached_property
    def _starts(self) -> list[int]:
        lines = self.data[self._first :].splitlines(keepends=True)
        starts = list(accumulate(map(len, lines), initial=self._first))
        return starts if not lines or lines[-1].endswith((b"\n", b"\r")) else starts[:-1]

    def line(self, offset: int) -> Span:
        """The line that holds an offset, without its ending."""
        number = max(1, bisect_right(self._starts, offset))
        start, end = (
            self._starts[number - 1],
            self._starts[number] if number < len(self._starts) else None,
        )
        return start, start + len(self.data[start:end].rstrip(b"\r\n"))

    def offset(self, position: Json) -> int:
        if position["line"] >= len(self._starts):
            return len(self.data)
        start, end = self.line(self._starts[max(0, position["line"])])
        units = self.data[start:end].decode("utf-8", "replace").encode(self._codec)
        before = units[: max(0, position["character"]) * self._unit]
        return start + len(before.decode(self._codec, "ignore").encode())

    def position(self, offset: int) -> Json:
        number = max(0, bisect_right(self._starts, offset) - 1)
        return {"line": number, "character": self._width(self._starts[number], offset)}

    def range(self, start: int, end: int) -> Json:
        return {"start": self.position(start), "end": self.position(end)}

    def ranges(self, spans: Iterable[Span]) -> Iterator[Json]:
        """For spans in order. It does not split the text into lines, which is most of the cost of a few."""
        data = (
            self.data.replace(b"\r\n", b" \n").replace(b"\r", b"\n")
            if b"\r" in self.data
            else self.data
        )
        cursor = number = 0
        for start, end in spans:
            number, cursor = number + data.count(b"\n", cursor, start), start
            first = data.rfind(b"\n", 0, start) + 1 or self._first
            if b"\n" in data[start:end]:
                yield self.range(start, end)
            else:
                opening = {"line": number, "character": self._width(first, start)}
                yield {
                    "start": opening,
                    "end": {"line": number, "character": self._width(first, end)},
                }

    def _width(self, start: int, end: int) -> int:
        piece = self.data[start:end]
        if piece.isascii():
            return len(piece)
        return len(piece.decode(errors="replace").encode(self._codec)) // self._unit

    def edits_to(self, after: bytes) -> list[Json]:
        """Whole lines are replaced, so that no editor can miscount a byte-order mark or a wide character."""
        old, new = (data.removeprefix(BOM).splitlines(keepends=True) for data in (self.data, after))
        starts = [*self._starts, len(self.data)]
        runs = align([line.decode() for line in old], [line.decode() for line in new])
        return [
            {
                "range": self.range(starts[first], starts[last]),
                "newText": b"".join(new[start:end]).decode(),
            }
            for tag, first, last, start, end in runs
            if tag != "equal"
        ]
