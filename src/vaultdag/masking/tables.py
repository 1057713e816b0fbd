"""Finding the cells under a heading such as Password, in a Markdown table or a CSV export."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from vaultdag.masking.labels import find_strong_label, find_weak_label
from vaultdag.masking.lines import Line, Span, split_lines

_PIPE = "|"
# The line of dashes under a Markdown table's header.
_DIVIDER = re.compile(r"[ \t>]*+\|?[ \t]*+:?-++:?[ \t]*+(?:\|[ \t:|-]*+)?")
# A cell of a Markdown table, in which an escaped pipe is text.
_MARKDOWN_CELL = re.compile(r"(?:\\\||[^|\n])*+")
# A cell of an export, by its separator. Between quotes it may hold anything, even blank lines.
_EXPORT_CELLS = {
    separator: re.compile(rf'(?: *+"(?:[^"]++|"")*+"?)?[^{separator}\n]*+') for separator in ",;\t"
}
# A longer cell is more likely a piece of a sentence than the heading of an export's column.
_MAX_HEADING_WORDS = 4
_FENCES = ("```", "~~~")


class Table(NamedTuple):
    """A table that has a label in its header."""

    header: int  # the offset of its header's line
    strong_cells: list[Span]  # the cells under a strong label
    weak_cells: list[Span]  # those under a weak one


def find_tables(text: str, lines: list[Line], labelled: Container[int]) -> Iterator[Table]:
    """Yield each table that has a label in its header. `labelled` are the lines that have one."""
    end = 0
    for number, line in enumerate(lines[:-1]):
        if number not in labelled or line.start < end:
            continue
        if _PIPE in line.text and _DIVIDER.fullmatch(lines[number + 1].text):
            rows = _read_markdown_rows(text, lines, number)
        else:
            rows = _read_export_rows(text, line)
        if len(rows) > 1:
            _, end = rows[-1][-1]
            yield _choose_cells(text, line, rows)


def _has_label(text: str) -> bool:
    return find_strong_label(text) is not None or find_weak_label(text) is not None


def _read_markdown_rows(text: str, lines: list[Line], header: int) -> list[list[Span]]:
    """Return the cells of a Markdown table's header, and then those of each of its rows."""
    rows = [_split_markdown_row(text, lines[header])]
    for number in range(header + 2, len(lines)):
        is_next_header = number + 1 < len(lines) and _DIVIDER.fullmatch(lines[number + 1].text)
        if lines[number].is_blank or (is_next_header and _has_label(lines[number].text)):
            break
        rows.append(_split_markdown_row(text, lines[number]))
    return rows


def _split_markdown_row(text: str, line: Line) -> list[Span]:
    """Return the cells of a row, without the pipes at its two ends."""
    start, end = line.span_from(line.indent)
    if text.startswith(_PIPE, start):
        start += 1
    if line.text.endswith(_PIPE) and start < end:
        end -= 1
    return _split_row(text, (start, end), _MARKDOWN_CELL, _PIPE)


def _read_export_rows(text: str, header: Line) -> list[list[Span]]:
    """Return the cells of the export that a line heads, by row, or no rows if it heads none.

    An export within a note ends at a fence, or where a line after a gap has too few cells.
    """
    separator = max(_EXPORT_CELLS, key=header.text.count)
    cell = _EXPORT_CELLS[separator]
    headings = _split_row(text, header.span_from(0), cell, separator)
    short = [text[start:end] for start, end in headings if _is_short(text[start:end])]
    if len(headings) < 2 or not any(_has_label(heading) for heading in short):
        return []
    is_whole_file = header.start == 0 and f"{separator} " not in header.text

    rows = [headings]
    is_after_gap = True
    start = text.find("\n", header.start) + 1
    while start < len(text) and not text.startswith(_FENCES, start):
        row = _split_row(text, (start, len(text)), cell, separator)
        _, end = row[-1]
        if not text[start:end].strip():
            is_after_gap = True
        elif is_after_gap and len(row) < len(headings) and not is_whole_file:
            break
        else:
            rows.append(row)
            is_after_gap = False
        start = end + 1
    return rows


def _is_short(heading: str) -> bool:
    return len(heading.split()) <= _MAX_HEADING_WORDS


def _split_row(text: str, within: Span, cell: re.Pattern[str], separator: str) -> list[Span]:
    """Return the cells of the row that begins where the span `within` does."""
    start, limit = within
    cells = []
    while match := cell.match(text, start, limit):
        cells.append(match.span())
        if not text.startswith(separator, match.end(), limit):
            break
        start = match.end() + 1
    return cells


def _choose_cells(text: str, header: Line, rows: list[list[Span]]) -> Table:
    """Return a table with the cells of its labelled columns. The first row is the header."""
    headings = [text[start:end] for start, end in rows[0]]
    strong = [i for i, heading in enumerate(headings) if find_strong_label(heading) is not None]
    weak = [i for i, heading in enumerate(headings) if find_weak_label(heading) is not None]
    table = Table(header.start, [], [])
    for row in rows[1:]:
        # A stray quote makes one cell of several rows, secrets and all.
        runaway = [cell for cell in row if strong and _holds_a_row(text, cell, len(headings))]
        for cell in [*_select(row, strong, len(headings)), *runaway]:
            table.strong_cells.extend(_trim(text, cell))
        table.weak_cells.extend(_select(row, weak, len(headings)))
    return table


def _holds_a_row(text: str, cell: Span, width: int) -> bool:
    """Return whether a cell has several lines, and enough separators for a row of `width` cells."""
    most_separators = max(text.count(separator, *cell) for separator in _EXPORT_CELLS)
    return text.count("\n", *cell) > 0 and most_separators >= width - 1


def _select(row: list[Span], columns: list[int], width: int) -> list[Span]:
    """Return a row's cells in some columns, where the header has `width` cells."""
    if len(row) == width or not columns:
        return [row[column] for column in columns]
    # A separator inside a cell shifts the rest, so no later cell can be trusted.
    return row[min(columns[0], len(row) - 1) :]


def _trim(text: str, cell: Span) -> list[Span]:
    """Return the span of each line of a cell, without the white space around it."""
    start, end = cell
    lines = split_lines(text[start:end], start)
    return [line.span_from(len(line.text) - len(line.text.lstrip())) for line in lines]
