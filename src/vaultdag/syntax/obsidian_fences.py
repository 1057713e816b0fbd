"""Obsidian's `%% comments %%` and `$$ display math $$`. CommonMark knows neither as a block."""

import re
from bisect import bisect_right

from vaultdag.syntax.positions import Edges, Span

_COMMENT_FENCE = re.compile(rb"%%")
_MATH_FENCE = re.compile(rb"\$\$")
_BLANK_LINE = re.compile(rb"\n[ \t\r>]*+\n")  # inside a quote too
_CONTAINER_PREFIX = b" \t>-*+0123456789.)"  # indents, quote marks, bullets and list numbers
_LONGEST_PREFIX = 80  # bytes

# `in` finds a number several times faster than it finds bytes.
_BACKSLASH = ord("\\")
_DOLLAR = ord("$")
_PERCENT = ord("%")


def find_comments(data: bytes, code: Edges) -> Edges:
    """Return where the comments are, outside `code`.

    One that is never closed runs to the end if it opens its line. Otherwise it is plain text.
    """
    if _PERCENT not in data:
        return []
    fences = _find_fences(data, _COMMENT_FENCE, code)
    if len(fences) % 2 == 1 and not opens_line(data, fences[-1]):
        fences.pop()
    return fences


def find_comments_with_blank_lines(data: bytes, comments: Edges) -> list[Span]:
    """Return those of the closed comments that CommonMark would take for several blocks."""
    closed = zip(comments[::2], comments[1::2], strict=False)
    return [(start, end) for start, end in closed if _BLANK_LINE.search(data, start, end)]


def find_display_math(data: bytes, code: Edges) -> list[Span]:
    """Return where the display math is, outside `code`.

    Only math that opens its line may hold blank lines.
    """
    if _DOLLAR not in data:
        return []
    spans: list[Span] = []
    opening = None
    for fence in _find_fences(data, _MATH_FENCE, code):
        if opening is None:
            opening = fence
        elif opens_line(data, opening) or not _BLANK_LINE.search(data, opening, fence):
            spans.append((opening, fence))
            opening = None
        else:  # the earlier fence was plain text
            opening = fence
    return spans


def opens_line(data: bytes, offset: int) -> bool:
    """Return whether only indents, bullets and quote marks come before an offset on its line."""
    _, _, before = data[max(0, offset - _LONGEST_PREFIX) : offset].rpartition(b"\n")
    return not before.strip(_CONTAINER_PREFIX)


def _find_fences(data: bytes, fence: re.Pattern[bytes], code: Edges) -> list[int]:
    """Return the offset of each fence that is neither escaped nor inside `code`."""
    if _BACKSLASH in data:
        data = data.replace(b"\\%", b"xx").replace(b"\\$", b"xx")
    offsets = [match.start() for match in fence.finditer(data)]
    if not code:
        return offsets
    # This is `not is_inside`, spelled out because a note can have dozens of fences.
    return [offset for offset in offsets if bisect_right(code, offset) % 2 == 0]
