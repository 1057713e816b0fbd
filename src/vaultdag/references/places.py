"""Where the characters of a query, or of one YAML value in it, stand in their file."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

from vaultdag.syntax.facts import QueryText
from vaultdag.syntax.positions import Cursor, Position
from vaultdag.syntax.yaml_item import QUOTED_STYLES, YamlItem, YamlStyle

# How one character that is not white space is written, in each style of YAML value. The group
# `space` is an escape that stands for white space.
_CHARACTER = re.compile(r"\S")
_CHARACTERS_BY_STYLE = {
    YamlStyle.SINGLE_QUOTED: re.compile(r"''|\S"),
    YamlStyle.DOUBLE_QUOTED: re.compile(
        r"\\(?:(?P<space>[\sfnrtvLNP_])|[xuU](?P<code>(?<=x)..|(?<=u).{4}|.{8})|.)|\S"
    ),
}


class Place(NamedTuple):
    """A range of bytes in a file, with the line and column at which it begins."""

    start: int
    end: int
    line: int
    column: int


class QueryMap:
    """Finds a query's characters in its file, where a callout's `>` may begin each line."""

    def __init__(self, query: QueryText) -> None:
        self._text = query.text
        self._origins = query.origins
        lines = query.text.split("\n")
        self._line_starts = list(accumulate((len(line) + 1 for line in lines[:-1]), initial=0))
        self._cursors = [Cursor(line) for line in lines]

    def locate(self, start: int, end: int) -> Place:
        """Return the place of the characters from `start` to `end` of the query's text."""
        offset, line, column = self._find(start)
        return Place(offset, self._find(end).offset, line, column)

    def locate_rest_of_line(self, start: int) -> Place:
        """Return the place of the characters from `start` to the end of their line."""
        start = min(start, len(self._text.rstrip()))
        rest, _, _ = self._text[start:].partition("\n")
        return self.locate(start, start + len(rest.rstrip()))

    def _find(self, index: int) -> Position:
        """Return the position in the file of one character."""
        number = bisect_right(self._line_starts, index) - 1
        offset, line, column = self._origins[number]
        inside = index - self._line_starts[number]
        return Position(offset + self._cursors[number].offset_of(inside), line, column + inside)


class ScalarMap:
    """Finds a YAML value's characters in the text that it was read from.

    Escapes and folded lines make the two differ, but the characters that are not white space
    match one for one. They are paired from the end, since a tag or a header may come first.
    """

    def __init__(self, block: str, item: YamlItem) -> None:
        start = item.start
        end = item.end
        if item.style in QUOTED_STYLES:
            start = block.index(item.style, start) + 1
            end -= 1
        pattern = _CHARACTERS_BY_STYLE.get(item.style, _CHARACTER)
        written = [
            match.span() for match in pattern.finditer(block, start, end) if _is_visible(match)
        ]
        offsets = [match.start() for match in _CHARACTER.finditer(item.text)]
        self._spans = dict(zip(reversed(offsets), reversed(written), strict=False))
        self._whole = (start, end)

    def find(self, start: int, end: int) -> tuple[int, int]:
        """Return where some characters were written. The first and last must not be spaces."""
        first, _ = self._spans.get(start, self._whole)
        _, last = self._spans.get(end - 1, self._whole)
        return first, last


def _is_visible(character: re.Match[str]) -> bool:
    """Return whether a written character is anything but an escape for white space."""
    groups = character.groupdict()
    if code := groups.get("code"):
        return not chr(int(code, 16)).isspace()
    return not groups.get("space")
