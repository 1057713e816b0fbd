"""A note's text as a rule sees it, and the way back from there to the file's bytes."""

from functools import cached_property
from itertools import accumulate

from vaultdag.plugin.problems import Place
from vaultdag.syntax.positions import BOM, Cursor, Position, locate_offsets


class NoteText:
    """The text of a file, with no byte-order mark and with every line ending as `\\n`."""

    def __init__(self, path: str, data: bytes) -> None:
        self._path = path
        self._data = data
        self.text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        self._cursor = Cursor(self.text)

    def locate_characters(self, start: int, end: int) -> Place:
        """Return the place in the file of `text[start:end]`."""
        first = self._locate_character(start)
        last = self._locate_character(end)
        return Place(self._path, first.offset, last.offset, first.line, first.column)

    def locate_rest_of_line(self, offset: int) -> Place:
        """Return the place that runs from a byte of the file to the end of its line."""
        position = locate_offsets(self._data, [offset])[offset]
        line, _, _ = self._data[offset:].partition(b"\n")
        end = offset + len(line.removesuffix(b"\r"))
        return Place(self._path, offset, end, position.line, position.column)

    def _locate_character(self, index: int) -> Position:
        offset, line, column = self._cursor.position_of(index)
        return Position(offset + self._dropped_before_line[line - 1], line, column)

    @cached_property
    def _dropped_before_line(self) -> list[int]:
        """For each line, how many of the file's bytes before it are missing from `text`."""
        returns = (line.endswith(b"\r") for line in self._data.split(b"\n"))
        return list(accumulate(returns, initial=len(BOM) if self._data.startswith(BOM) else 0))
