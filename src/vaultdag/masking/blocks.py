"""Finding the lines below a label that hold its value: the next paragraph, list, table or fence."""

import re

from vaultdag.masking.lines import LINE_PREFIX, Line, Span, cover_lines

# The marks that open a fence, at the start of a line or after a label's colon, and its language.
_OPENING = re.compile(rf"(?:\A{LINE_PREFIX}|: )(`{{3,}}+|~{{3,}}+)[^`]*+\Z")
_HEADING = re.compile(rf"{LINE_PREFIX}(#{{1,6}})[ \t]")
# What is a heading in all but name: the title of a callout, a line in bold, or HTML.
_TITLE = re.compile(rf"{LINE_PREFIX}(?:\[!\w|\*\*[^*:]++\*\*\Z|<(?:h[1-6]|summary|dt)\b)")
_UNDERLINE = re.compile(r"[ \t>]*+(?:={2,}|-{2,})")
# A line that is only markup: a rule, a fence's marks, a comment's, a tag, or a callout's kind.
_ONLY_MARKUP = re.compile(
    rf"{LINE_PREFIX}(?:[-=]{{2,}}|(?:`{{3,}}|~{{3,}})[a-z]{{0,12}}|%%|\$\$|<!--|-->|\"\"\"|[\[\]{{}}]"
    r"|(?:</?[a-z]{1,10}>)++|\[!\w++\][-+]?)?"
)


class Blocks:
    """The blocks of one text, as far as masking needs them. Lines are given by their index.

    This is no Markdown parser, since the text may be of any kind. In doubt a block is longer.
    """

    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines
        self._fence_ends: dict[int, int] = {}  # the line after each fence, by its first line
        self._fenced: set[int] = set()  # the lines of fences, but for their first
        self._find_fences()

    def is_heading(self, number: int) -> bool:
        """Return whether a line is a heading, or a title that serves as one."""
        text = self._lines[number].text
        below = self._lines[number + 1].text if number + 1 < len(self._lines) else ""
        is_underlined = _UNDERLINE.fullmatch(below) is not None and ":" not in text
        return is_underlined or bool(_HEADING.match(text) or _TITLE.match(text))

    def find_end_of_indented(self, number: int) -> int:
        """Return the line after those that continue a line by being indented beneath it."""
        indent = self._lines[number].indent
        end = number + 1
        while end < len(self._lines) and self._lines[end].indent > indent:
            if self._lines[end].is_blank:
                break
            end += 1
        return end

    def find_end_of_next(self, label: int) -> int:
        """Return the line after the block that follows the line `label`."""
        if label in self._fence_ends:
            return self._fence_ends[label]
        label_level = self._get_level(label)
        for number in range(label + 1, len(self._lines)):
            line = self._lines[number]
            level = self._get_level(number)
            if number in self._fence_ends:
                return self._fence_ends[number]
            if level and level <= label_level:
                return number  # the label's section is empty
            if not level and not _ONLY_MARKUP.fullmatch(line.text):
                return self._find_end(number, self._lines[label].indent)
        return len(self._lines)

    def cover(self, start: int, end: int) -> list[Span]:
        """Return the spans of the words on the lines from `start` up to `end`."""
        lines = self._lines[start:end]
        return cover_lines([line for line in lines if not _ONLY_MARKUP.fullmatch(line.text)])

    def _find_end(self, first: int, label_indent: int) -> int:
        """Return the line after the block that begins at `first`, which is not a fence."""
        is_nested = self._lines[first].indent > label_indent
        last = first
        number = first + 1
        while number < len(self._lines):
            line = self._lines[number]
            if line.is_blank:
                number += 1
                continue
            has_left = is_nested and line.indent <= label_indent
            has_left_fence = first in self._fenced and number not in self._fenced
            if has_left or has_left_fence or self._get_level(number):
                break
            if number > last + 1 and not is_nested and not self._is_same_list(first, number):
                break
            number = self._fence_ends.get(number, number + 1)
            last = number - 1
        return last + 1

    def _is_same_list(self, first: int, number: int) -> bool:
        """Return whether a line after a gap goes on with the list or quote begun at `first`."""
        return bool(self._lines[first].prefix and self._lines[number].prefix)

    def _get_level(self, number: int) -> int:
        """Return the level of a line that is a heading with `#`, and 0 for any other."""
        heading = _HEADING.match(self._lines[number].text)
        return len(heading[1]) if heading and number not in self._fenced else 0

    def _find_fences(self) -> None:
        """Note where each fence begins and ends. One that is never closed runs to the end."""
        first = 0
        marks = None
        for number, line in enumerate(self._lines):
            if marks is None:
                has_marks = "```" in line.text or "~~~" in line.text  # quicker than the search
                opening = _OPENING.search(line.text) if has_marks else None
                if opening:
                    first = number
                    marks = opening[1]
                    self._fence_ends[first] = len(self._lines)
                continue
            self._fenced.add(number)
            words = line.text.lstrip(" \t>")
            if words.startswith(marks) and not words.strip(marks):
                self._fence_ends[first] = number + 1
                marks = None
