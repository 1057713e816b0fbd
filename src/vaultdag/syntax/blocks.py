"""Block ids and HTML ids, and the part of a note that each `^id` names."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from vaultdag.syntax.anchors import IdRow
from vaultdag.syntax.markdown import Body, parse_events
from vaultdag.syntax.positions import Span, find_line_start, is_inside
from vaultdag.text import fold

# `^id` at the end of a line.
_BLOCK_ID = re.compile(rb"\^([A-Za-z0-9-]++)[ \t\r]*+$", re.MULTILINE)
# A next line that goes on with the same paragraph: it begins with a letter, a link or an embed.
_MORE_PROSE = re.compile(rb"\n *+(?:[A-Za-z\x80-\xff\[]|!\[)")
# `{#id}` or `{: #id .class}`.
_BRACED_ID = re.compile(rb"\{:? *+#([^\s{}]++)[^{}\n]{0,200}+\}")
# The value of `id=` or `name=`. It starts at the `=` because a literal is quick to search for.
_ID_ATTRIBUTE = re.compile(rb"""=(?:(?<=\sid=)|(?<=\sname=))["']?([^\s"'<>]++)""")
# An HTML tag that is still open where the search ends.
_OPEN_TAG = re.compile(rb"<\w[^<>]*+\Z")
_LONGEST_TAG = 400  # bytes searched for the tag that an attribute is in

# `in` finds a number several times faster than it finds bytes.
_CARET = ord("^")
_BRACE = ord("{")
_EQUALS = ord("=")


def find_block_ids(data: bytes, start: int, body: Body) -> list[IdRow]:
    """Return each `^id` after `start` that ends a paragraph, or any line of a list or quote."""
    if _CARET not in data:
        return []
    return [
        (match.start(), match[1].decode().lower())
        for match in _BLOCK_ID.finditer(data, start)
        if not _is_mid_paragraph(data, match, body) and not is_inside(match.start(), body.code)
    ]


def _is_mid_paragraph(data: bytes, block_id: re.Match[bytes], body: Body) -> bool:
    """Return whether a paragraph goes on after an id, which makes the id plain text."""
    if not _MORE_PROSE.match(data, block_id.end()) or is_inside(block_id.start(), body.containers):
        return False
    is_heading_or_alone = data.startswith((b"#", b"^"), find_line_start(data, block_id.start()))
    return not is_heading_or_alone


def find_html_ids(data: bytes, start: int, body: Body) -> list[IdRow]:
    """Return each `{#id}` and `<a id="…">` after `start`, folded.

    GitHub and site builders take these as anchors, and Obsidian does not.
    """
    matches: list[re.Match[bytes]] = []
    if _BRACE in data:
        matches += _BRACED_ID.finditer(data, start)
    if _EQUALS in data:
        # Tags are common and these attributes are rare, so the attributes are sought first.
        for match in _ID_ATTRIBUTE.finditer(data, start):
            if _OPEN_TAG.search(data, match.start() - _LONGEST_TAG, match.start()):
                matches.append(match)
    return [
        (match.start(), fold(match[1].decode()))
        for match in matches
        if not is_inside(match.start(), body.code)
    ]


def _flatten(data: bytes, spans: Iterable[Span]) -> bytes:
    """Return the bytes with each of these spans turned into one word of the same length."""
    flat = bytearray(data)
    for start, end in spans:
        flat[start:end] = b"x" * (end - start)
    return bytes(flat)


class BlockSpans:
    """Where the blocks and list items of a note begin and end. Its body begins at `start`.

    Only digests need this, so it parses the note again and spares every other run the work.
    `unbroken` has spans, such as display math, that no blank line or bullet inside breaks up.
    """

    def __init__(self, data: bytes, start: int, unbroken: Iterable[Span] = ()) -> None:
        self._data = data
        self._blocks: list[Span] = []  # only the outermost
        self._items: list[Span] = []  # at any depth
        last_block_end = 0
        for event, where in parse_events(_flatten(data, unbroken)[start:]):
            if "Start" not in event:
                continue
            span = (start + where["start"], start + where["end"])
            if where["start"] >= last_block_end:
                self._blocks.append(span)
                last_block_end = where["end"]
            elif event["Start"] == "Item":
                self._items.append(span)

    def find_span(self, offset: int, *, widen: bool = True) -> Span:
        """Return the span of what the id at `offset` names.

        That is the list item or the outermost block that holds it, or the block before it if it
        stands alone. An id that ends a quote could name the quote or its last item; with `widen`
        it names the whole quote.
        """
        number = self._find_last_begun(self._blocks, offset)
        start, end = self._blocks[number] if number >= 0 else (0, 0)
        if end <= offset:  # it is in a link definition, for which the parser gives no events
            return find_line_start(self._data, offset), offset
        if start == offset and number > 0:
            return self._blocks[number - 1]
        if widen and self._ends_quote(offset, start, end):
            return start, end
        return self._find_item(offset, start) or (start, end)

    def _ends_quote(self, offset: int, start: int, end: int) -> bool:
        """Return whether a block is a quote, and `offset` is on its last line of text."""
        is_on_last_line = b"\n" not in self._data[offset:end].rstrip(b" \t\r\n>")
        return is_on_last_line and self._data[start : start + 4].lstrip().startswith(b">")

    def _find_item(self, offset: int, block_start: int) -> Span | None:
        """Return the innermost list item that holds an id, unless the id begins its line."""
        if self._data[offset - 1 : offset] == b"\n":
            return None
        for number in range(self._find_last_begun(self._items, offset), -1, -1):
            start, end = self._items[number]
            if start < block_start:
                break
            if end > offset:
                return start, end
        return None

    def _find_last_begun(self, spans: list[Span], offset: int) -> int:
        """Return the index of the last span that starts at or before `offset`, or -1."""
        return bisect_right(spans, (offset, len(self._data))) - 1
