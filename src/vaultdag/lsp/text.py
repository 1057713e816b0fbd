"""Converting between the index's paths and byte offsets, and the protocol's URIs and positions."""

import os
import re
import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from vaultdag.lsp.messages import Position, PositionEncoding, Range, TextEdit
from vaultdag.similarity import OpcodeTag, align
from vaultdag.syntax.positions import BOM, Span

_WINDOWS_DRIVE = "/([A-Za-z]:)(.*)"  # a URI's path such as `/c:/Notes`


class _Codec(NamedTuple):
    """Python's name for an encoding, and the size of the unit in which it counts columns."""

    name: str
    unit_bytes: int


_CODECS = {
    PositionEncoding.UTF8: _Codec("utf-8", 1),
    PositionEncoding.UTF16: _Codec("utf-16-le", 2),
    PositionEncoding.UTF32: _Codec("utf-32-le", 4),
}


def uri_to_location(uri: str) -> str | None:
    """Return the absolute path that a URI names, or None if it is no file, like a new buffer."""
    parts = urlsplit(uri)
    location = unquote(parts.path, errors="surrogateescape")
    if parts.scheme != "file" or "\0" in location:
        return None
    host = unquote(parts.netloc)
    if host.lower() not in ("", "localhost"):
        location = f"//{host}{location}"
    elif sys.platform == "win32" and (match := re.match(_WINDOWS_DRIVE, location, re.DOTALL)):
        drive, rest = match.groups()
        location = drive.upper() + rest
    return os.path.normpath(location)


@lru_cache(maxsize=65536)
def path_to_uri(root: str, path: str) -> str:
    """Return the URI of a path in the vault at `root`."""
    return Path(os.path.normpath(os.path.join(root, path))).as_uri()


class Text:
    """A file's bytes, addressed both by byte offsets and by an editor's positions."""

    def __init__(self, data: bytes, encoding: PositionEncoding) -> None:
        self.data = data
        self._codec = _CODECS[encoding]
        # An editor does not show a byte-order mark, so positions begin after it.
        self._text_start = len(BOM) if data.startswith(BOM) else 0

    def find_line(self, offset: int) -> Span:
        """Return the start and end of the line that holds an offset, without its line ending."""
        return self._get_line(self._find_line_number(offset))

    def to_offset(self, position: Position) -> int:
        """Return a position's byte offset. One past the end of a line or the text is that end."""
        if position["line"] >= len(self._line_starts):
            return len(self.data)
        start, end = self._get_line(max(0, position["line"]))
        encoded_line = self.data[start:end].decode("utf-8", "replace").encode(self._codec.name)
        encoded_length = max(0, position["character"]) * self._codec.unit_bytes
        before = encoded_line[:encoded_length].decode(self._codec.name, "ignore")
        return start + len(before.encode())

    def to_span(self, text_range: Range) -> Span:
        """Return the byte offsets of a range's start and end."""
        return self.to_offset(text_range["start"]), self.to_offset(text_range["end"])

    def to_range(self, span: Span) -> Range:
        """Return the range between two byte offsets."""
        start, end = span
        return {"start": self._to_position(start), "end": self._to_position(end)}

    def to_ranges(self, spans: Iterable[Span]) -> Iterator[Range]:
        """Yield the range of each span. The spans must be in order.

        For a few spans this is quicker than `to_range`, which first splits the text into lines.
        """
        data = self.data
        if b"\r" in data:  # make every line end in `\n`, without moving any byte
            data = data.replace(b"\r\n", b" \n").replace(b"\r", b"\n")
        line = 0
        counted_to = 0
        for start, end in spans:
            line += data.count(b"\n", counted_to, start)
            counted_to = start
            if b"\n" in data[start:end]:
                yield self.to_range((start, end))
                continue
            newline = data.rfind(b"\n", 0, start)
            line_start = self._text_start if newline < 0 else newline + 1
            yield {
                "start": {"line": line, "character": self._count_units(line_start, start)},
                "end": {"line": line, "character": self._count_units(line_start, end)},
            }

    def compute_edits(self, after: bytes) -> list[TextEdit]:
        """Return the edits that turn this text into `after`.

        They replace whole lines, so that no editor can miscount a byte-order mark or an emoji.
        """
        old_lines = _split_lines(self.data)
        new_lines = _split_lines(after)
        offsets = [*self._line_starts, len(self.data)]
        return [
            {
                "range": self.to_range((offsets[old_start], offsets[old_end])),
                "newText": "".join(new_lines[new_start:new_end]),
            }
            for tag, old_start, old_end, new_start, new_end in align(old_lines, new_lines)
            if tag != OpcodeTag.EQUAL
        ]

    @cached_property
    def _line_starts(self) -> list[int]:
        """The offset of each line. A final line ending begins one more line, which is empty."""
        lines = self.data[self._text_start :].splitlines(keepends=True)
        starts = list(accumulate(map(len, lines), initial=self._text_start))
        if lines and not lines[-1].endswith((b"\n", b"\r")):
            starts.pop()
        return starts

    def _find_line_number(self, offset: int) -> int:
        return max(0, bisect_right(self._line_starts, offset) - 1)

    def _get_line(self, number: int) -> Span:
        """Return the start and end of a line, without its line ending. The first line is 0."""
        start = self._line_starts[number]
        is_last = number == len(self._line_starts) - 1
        end = len(self.data) if is_last else self._line_starts[number + 1]
        return start, start + len(self.data[start:end].rstrip(b"\r\n"))

    def _to_position(self, offset: int) -> Position:
        line = self._find_line_number(offset)
        return {"line": line, "character": self._count_units(self._line_starts[line], offset)}

    def _count_units(self, start: int, end: int) -> int:
        """Return how many of the editor's column units lie between two offsets."""
        piece = self.data[start:end]
        if piece.isascii():
            return len(piece)
        encoded = piece.decode(errors="replace").encode(self._codec.name)
        return len(encoded) // self._codec.unit_bytes


def _split_lines(data: bytes) -> list[str]:
    """Return the lines that an editor shows, with their endings.

    The bytes are split, because `str.splitlines` also splits at characters that editors do not.
    """
    return [line.decode() for line in data.removeprefix(BOM).splitlines(keepends=True)]
