"""The parts of a note that `^id` names."""

import re
from bisect import bisect_right

from vaultdag.syntax.facts import Block
from vaultdag.syntax.markdown import Body, events
from vaultdag.syntax.positions import Span, is_inside, line_start
from vaultdag.text import fold

_ID = re.compile(rb"\^([A-Za-z0-9-]++)[ \t\r]*+$", re.MULTILINE)
_BRACED_ID = re.compile(rb"\{:? *+#([^\s{}]++)[^{}\n]{0,200}+\}")
_ID_ATTRIBUTE = re.compile(rb"""=(?:(?<=\sid=)|(?<=\sname=))["']?([^\s"'<>]++)""")
_OPEN_TAG = re.compile(rb"<\w[^<>]*+\Z")
_CARET, _BRACE, _EQUALS = b"^{="
_MORE_PROSE = re.compile(rb"\n *+(?:[A-Za-z\x80-\xff\[]|!\[)")


def find_blocks(data: bytes, start: int, body: Body) -> list[Block]:
    """Each id that ends a paragraph, or any line of a list or quote."""
    blocks = []
    for found in _ID.finditer(data, start) if _CARET in data else ():
        offset = found.start()
        goes_on = _MORE_PROSE.match(data, found.end()) and not is_inside(offset, body.containers)
        is_inside_paragraph = goes_on and not data.startswith(
            (b"#", b"^"), line_start(data, offset)
        )
        if not is_inside_paragraph and not is_inside(offset, body.code):
            blocks.append((offset, found[1].decode().lower()))
    return blocks


def find_html_ids(data: bytes, start: int, body: Body) -> list[Block]:
    """`{#id}` and `<a id="…">`, which GitHub and site builders take as anchors, and Obsidian does not."""
    ids = list(_BRACED_ID.finditer(data, start)) if _BRACE in data else []
    if _EQUALS in data:  # tags are common and these attributes rare, so they are sought first
        attributes = _ID_ATTRIBUTE.finditer(data, start)
        ids += [
            found
            for found in attributes
            if _OPEN_TAG.search(data, found.start() - 400, found.start())
        ]
    return [
        (one.start(), fold(one[1].decode())) for one in ids if not is_inside(one.start(), body.code)
    ]


class BlockSpans:
    """Only digests need to know where a block begins, so this second pass is theirs alone."""

    def __init__(self, data: bytes, start: int) -> None:
        self._data = data
        self._outermost: list[Span] = []
        self._items: list[Span] = []
        for event, where in events(data[start:]):
            if "Start" in event:
                span = (start + where["start"], start + where["end"])
                if not self._outermost or span[0] >= self._outermost[-1][1]:
                    self._outermost.append(span)
                elif event["Start"] == "Item":
                    self._items.append(span)

    def around(self, offset: int, *, widen: bool = True) -> Span:
        """The list item or outermost block that holds the id at `offset`, or that it stands alone after.

        An id that ends a quote could name the quote or its last item. In doubt it is the larger.
        """
        probe = (offset, len(self._data))
        index = bisect_right(self._outermost, probe) - 1
        if (
            index < 0 or self._outermost[index][1] <= offset
        ):  # in a link definition, which has no events
            return line_start(self._data, offset), offset
        span = self._outermost[index]
        if span[0] == offset and index:
            return self._outermost[index - 1]
        is_last = widen and b"\n" not in self._data[offset : span[1]].rstrip(b" \t\r\n>")
        if is_last and self._data[span[0] : span[0] + 4].lstrip().startswith(b">"):
            return span
        item = (
            bisect_right(self._items, probe) - 1 if self._data[offset - 1 : offset] != b"\n" else -1
        )
        while item >= 0 and self._items[item][0] >= span[0]:
            if self._items[item][1] > offset:
                return self._items[item]
            item -= 1
        return span
