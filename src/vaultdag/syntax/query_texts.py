"""The queries in a file: a whole `.base` file, or each `base` and `dataview` fence of a note."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from vaultdag.syntax.facts import QueryLanguage, QueryRow
from vaultdag.syntax.markdown import Body, parse_events
from vaultdag.syntax.positions import BOM, add_lines_and_columns, is_inside

# The opening of a fence that holds a query, with its language as the group.
_OPENING = re.compile(rb"[ \t]*+(?:`{3,}+|~{3,}+)[ \t]*+(base|dataview)(?!\S)")


def read_base_file(data: bytes) -> QueryRow:
    """Return the query that a `.base` file is. Its bytes must be UTF-8."""
    content = data.removeprefix(BOM)
    lines = content.split(b"\n")
    starts = accumulate((len(line) + 1 for line in lines[:-1]), initial=len(data) - len(content))
    origins = tuple((start, number, 1) for number, start in enumerate(starts, start=1))
    return QueryLanguage.BASE.value, content.decode(), origins, False


def find_query_fences(data: bytes, start: int, body: Body) -> list[QueryRow]:
    """Return the queries in a note's body, which begins at `start`, in order."""
    openings = {
        offset: match for offset in body.code[::2] if (match := _OPENING.match(data, offset))
    }
    if not openings:
        return []
    fences = []
    for offset, content in _read_code_blocks(data, start):
        if offset in openings and content.strip():
            fences.append((offset, content, _find_line_starts(data, offset, content)))

    # One pass finds the lines and columns for all the fences.
    origins = add_lines_and_columns(data, [(each,) for *_, starts in fences for each in starts])
    rows = []
    for offset, content, starts in fences:
        first = bisect_right(origins, (offset,))
        own_origins = tuple(origins[first : first + len(starts)])
        language = openings[offset][1].decode()
        rows.append((language, content, own_origins, is_inside(offset, body.comments)))
    return rows


def _read_code_blocks(data: bytes, start: int) -> Iterator[tuple[int, str]]:
    """Yield where each code block begins, and its text without a list's indent or quote's `>`."""
    if start:  # a blank line in place of the properties keeps every offset
        data = b"\n".rjust(start) + data[start:]
    pieces: list[str] = []
    for event, span in parse_events(data):
        if _is_code_block(event, "Start"):
            pieces = []
        elif _is_code_block(event, "End"):
            yield span["start"], "".join(pieces).removesuffix("\n")
        elif "Text" in event:
            pieces.append(event["Text"])


def _is_code_block(event: Any, edge: str) -> bool:
    """Return whether a parser's event is the `Start` or the `End` of a code block."""
    return edge in event and "CodeBlock" in event[edge]


def _find_line_starts(data: bytes, fence: int, content: str) -> list[int]:
    """Return where each line of a fence's content begins. Each is the end of a line of the file."""
    starts = []
    line_end = data.find(b"\n", fence)
    for line in content.split("\n"):
        next_break = data.find(b"\n", line_end + 1)
        line_end = len(data) if next_break < 0 else next_break
        text_end = line_end - 1 if data.endswith(b"\r", 0, line_end) else line_end
        starts.append(text_end - len(line.encode()))
    return starts
