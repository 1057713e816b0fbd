"""A text's lines with their offsets, which is how each kind of secret is looked for."""

import re
from typing import NamedTuple

# The start and the end of some characters in a text. A secret's span never crosses a line's end.
Span = tuple[int, int]

# What may stand before a line's words: an indent, the signs of a quote, and a bullet or a number.
LINE_PREFIX = r"[ \t\ufeff]*+(?:>(?=[\s>]|\Z)[ \t]*+)*+(?:(?:[-*+]|\d{1,3}[.)])[ \t]++)?"
_LINE_PREFIX = re.compile(LINE_PREFIX)


class Line(NamedTuple):
    """One line, without its line ending or the white space before that."""

    start: int
    text: str

    @property
    def is_blank(self) -> bool:
        """Whether it holds nothing but white space and the signs of a quote."""
        return not self.text.strip(" \t>")

    @property
    def indent(self) -> int:
        """How many characters of white space and signs of a quote it begins with."""
        return len(self.text) - len(self.text.lstrip(" \t>"))

    @property
    def prefix(self) -> str:
        """All that stands before its words: its indent, and any bullet or number."""
        match = _LINE_PREFIX.match(self.text)
        return match[0] if match else ""

    def span_from(self, column: int) -> Span:
        """Return the span from a column, counted from 0, to the line's end."""
        return self.start + column, self.start + len(self.text)


def split_lines(text: str, start: int = 0) -> list[Line]:
    """Return the lines of a text that begins at the offset `start`."""
    lines = []
    for line in text.split("\n"):
        lines.append(Line(start, line.rstrip()))
        start += len(line) + 1
    return lines


def cover_lines(lines: list[Line]) -> list[Span]:
    """Return the span of each line's words."""
    return [line.span_from(len(line.prefix)) for line in lines]
