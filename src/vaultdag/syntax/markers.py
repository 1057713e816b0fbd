"""The markers in a note's body: diagram markers, `vaultdag-ignore` comments and merge conflicts."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vaultdag.syntax.facts import Marker, MarkerRole, MarkerRow
from vaultdag.syntax.positions import Edges, Span, find_line_start, is_inside

# `<!-- DAG:END -->`, or `<!-- DAG:START options -->` with its options as the group.
_DIAGRAM_MARKER = re.compile(
    rb"<!--[ \t]*+(?i:DAG:(?:END[ \t]*+|START((?:[ \t](?:(?!<!--|-->)[^\n])*+)?)))-->"
)
# `%% vaultdag-ignore: rules %%`, or the same as an HTML comment, with its rules as the group.
_IGNORE_COMMENT = rb"(?:%%|<!--)[ \t]*+vaultdag-ignore\b:?((?:[\w, \t]|-(?!->))*+)(?:%%|-->)"
_CONFLICT_START = rb"(?m)^(?:\xef\xbb\xbf)?<{7} "
_NEARBY = 80  # bytes searched on each side of a comment for other text on its line
_LESS_THAN = ord("<")  # `in` finds a number several times faster than it finds bytes


def find_markers(data: bytes, start: int, code: Edges) -> list[MarkerRow]:
    """Return the markers of a note whose body begins at `start`, but for those inside `code`."""
    markers: list[MarkerRow] = []
    if _LESS_THAN in data:
        markers += _find_diagram_markers(data, start)
    if data.find(b"vaultdag-ignore", start) >= 0:
        markers += _find_ignore_comments(data, start)
    if data.find(b"<<<<<<< ") >= 0:
        markers += _find_conflicts(data)
    return [
        (offset, end, role, text)
        for offset, end, role, text in markers
        if not is_inside(offset, code)
    ]


def _find_diagram_markers(data: bytes, start: int) -> Iterator[MarkerRow]:
    """Yield each `DAG:START`, with its options, and each `DAG:END`."""
    for match in _DIAGRAM_MARKER.finditer(data, start):
        options = match[1]
        if options is None:
            yield *match.span(), MarkerRole.DIAGRAM_END.value, ""
        else:
            yield *match.span(), MarkerRole.DIAGRAM_START.value, options.decode().strip()


def _find_ignore_comments(data: bytes, start: int) -> Iterator[MarkerRow]:
    """Yield each `vaultdag-ignore` comment, with the rules that it names."""
    for match in re.compile(_IGNORE_COMMENT).finditer(data, start):
        _, _, before = data[max(start, match.start() - _NEARBY) : match.start()].rpartition(b"\n")
        after, _, _ = data[match.end() : match.end() + _NEARBY].partition(b"\n")
        is_alone = not (before + after).strip(b" \t\r>-*")
        role = MarkerRole.IGNORE_BELOW if is_alone else MarkerRole.IGNORE_HERE
        yield *match.span(), role.value, match[1].decode()


def _find_conflicts(data: bytes) -> Iterator[MarkerRow]:
    """Yield each `<<<<<<<` that has a `>>>>>>>` somewhere after it, even among the properties."""
    last_end = max(0, data.rfind(b"\n>>>>>>> "))
    for match in re.compile(_CONFLICT_START).finditer(data, 0, last_end):
        yield *match.span(), MarkerRole.CONFLICT.value, ""


class MarkerPair(NamedTuple):
    """The two markers of a diagram block."""

    opening: Marker
    closing: Marker

    @property
    def span(self) -> Span:
        """The whole block, with both of its markers."""
        return self.opening.start, self.closing.end

    def read_indent(self, data: bytes) -> str:
        """Return what begins each line of a block that sits in a quote, a callout or a list."""
        before = data[find_line_start(data, self.opening.start) : self.opening.start].decode()
        return "" if before.strip(" \t>") else before

    def read_inside(self, data: bytes) -> str:
        """Return the text between the markers, without its indent, and with plain newlines."""
        first, *rest = data[self.opening.end : self.closing.start].decode().split("\n")
        indent = self.read_indent(data)
        lines = [first]
        for line in rest:
            prefix = indent if line.startswith(indent) else indent.rstrip()
            lines.append(line.removeprefix(prefix))
        return "\n".join(line.rstrip() for line in lines)


def pair_markers(markers: Iterable[Marker]) -> tuple[list[MarkerPair], list[Marker]]:
    """Return the pairs of diagram markers, and the stray ones that have no partner."""
    pairs: list[MarkerPair] = []
    strays: list[Marker] = []
    opening = None
    for marker in markers:
        if marker.role == MarkerRole.DIAGRAM_START:
            if opening:
                strays.append(opening)
            opening = marker
        elif marker.role == MarkerRole.DIAGRAM_END:
            if opening:
                pairs.append(MarkerPair(opening, marker))
            else:
                strays.append(marker)
            opening = None
    if opening:
        strays.append(opening)
    return pairs, strays


def describe_stray(marker: Marker) -> str:
    """Return the message for a diagram marker that has no partner."""
    if marker.role == MarkerRole.DIAGRAM_START:
        return "DAG:START has no matching DAG:END"
    return "DAG:END has no matching DAG:START"
