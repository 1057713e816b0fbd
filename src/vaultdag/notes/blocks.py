"""The parts of a note that `^id` names."""

import re
from bisect import bisect_right

from vaultdag.notes.facts import Block
from vaultdag.notes.markdown import Span, Spans, events

_ID = re.compile(rb"\^([A-Za-z0-9-]++)[ \t\r]*+$", re.MULTILINE)


def find_blocks(data: bytes, start: int, code: Spans) -> list[Block]:
    ids = [found for found in _ID.finditer(data, start) if found.start() not in code]
    if not ids:
        return []
    outermost, items, breaks = _structure(data, start)
    blocks: list[Block] = []
    for found in ids:
        offset = found.start()
        index = bisect_right(outermost, (offset, len(data))) - 1
        if index < 0 or found.end() + 1 in breaks:  # more of the paragraph follows
            continue
        span = outermost[index]
        if span[0] == offset and index:  # alone, after the block that it names
            span = outermost[index - 1]
        elif data[offset - 1 : offset] != b"\n":
            item = bisect_right(items, (offset, len(data))) - 1
            while item >= 0 and items[item][0] >= span[0] and items[item][1] <= offset:
                item -= 1
            if item >= 0 and items[item][0] >= span[0]:
                span = items[item]
        blocks.append((*span, found[1].decode().lower()))
    return blocks


def _structure(data: bytes, start: int) -> tuple[list[Span], list[Span], set[int]]:
    """The outermost blocks, the list items, and where lines begin inside a paragraph."""
    outermost: list[Span] = []
    items: list[Span] = []
    breaks: set[int] = set()
    for event, where in events(data[start:]):
        span = (start + where["start"], start + where["end"])
        if event in ("SoftBreak", "HardBreak"):
            breaks.add(span[1])
        elif "Start" in event:
            if not outermost or span[0] >= outermost[-1][1]:
                outermost.append(span)
            elif event["Start"] == "Item":
                items.append(span)
    return outermost, items, breaks
