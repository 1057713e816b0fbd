"""Diagram markers, silencing comments and merge conflicts: the marks in a note's body."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import NamedTuple

from vaultdag.syntax.facts import Marker, Role
from vaultdag.syntax.positions import Edges, Span, is_inside, line_start

FoundMarker = tuple[int, int, str, str]  # before it is given a line and a column

_MARKER = re.compile(
    rb"<!--[ \t]*+(?i:DAG:(?:END[ \t]*+|START((?:[ \t](?:(?!<!--|-->)[^\n])*+)?)))-->"
)
_SILENCER = rb"(?:%%|<!--)[ \t]*+vaultdag-ignore\b:?((?:[\w, \t]|-(?!->))*+)(?:%%|-->)"
_ANGLE = ord("<")
_BOX = r'  (\S.*?)\["[^"]*"\]'
_ARROW = r"  (\S.*?) (?:-->|-\.->) (\S.*)"
_CLASS = (
    r"  classDef \w+ fill:#\w{6},color:#18181b|  class \S+ (?:changed|stale"
    r"|waiting|new|due|unreadable|internal-link)"
)


def find_markers(data: bytes, start: int, code: Edges) -> list[FoundMarker]:
    markers: list[FoundMarker] = []
    for found in _MARKER.finditer(data, start) if _ANGLE in data else ():
        role = Role.DIAGRAM_END if found[1] is None else Role.DIAGRAM_START
        markers.append((*found.span(), role, (found[1] or b"").decode().strip()))
    if data.find(b"vaultdag-ignore", start) >= 0:
        for found in re.compile(_SILENCER).finditer(data, start):
            before = data[max(start, found.start() - 80) : found.start()].rpartition(b"\n")[2]
            after = data[found.end() : found.end() + 80].partition(b"\n")[0]
            role = Role.IGNORE_HERE if (before + after).strip(b" \t\r>-*") else Role.IGNORE_BELOW
            markers.append((*found.span(), role, found[1].decode()))
    if data.find(b"<<<<<<< ") >= 0:
        last_close = data.rfind(b"\n>>>>>>> ")
        for found in re.compile(rb"(?m)^(?:\xef\xbb\xbf)?<{7} ").finditer(
            data, 0, max(0, last_close)
        ):
            markers.append((*found.span(), Role.CONFLICT, ""))
    return markers and [marker for marker in markers if not is_inside(marker[0], code)]


class Pair(NamedTuple):
    """The two markers of a diagram block."""

    opening: Marker
    closing: Marker

    @property
    def span(self) -> Span:
        return self.opening.start, self.closing.end

    def indent(self, data: bytes) -> str:
        """What begins each line of a block that sits in a quote, callout or list."""
        before = data[line_start(data, self.opening.start) : self.opening.start].decode()
        return before if not before.strip(" \t>") else ""

    def inside(self, data: bytes) -> str:
        """The text between the markers, without its indent or the file's own line endings."""
        first, *rest = data[self.opening.end : self.closing.start].decode().split("\n")
        indent = self.indent(data)
        lines = (
            line.removeprefix(indent if line.startswith(indent) else indent.rstrip())
            for line in rest
        )
        return "\n".join(line.rstrip() for line in (first, *lines))


def pair_markers(markers: Iterable[Marker]) -> tuple[list[Pair], list[Marker]]:
    """The blocks, and the markers that belong to none."""
    pairs: list[Pair] = []
    strays: list[Marker] = []
    opening = None
    for marker in markers:
        if marker.role == Role.DIAGRAM_START:
            strays += [opening] if opening else []
            opening = marker
        elif marker.role == Role.DIAGRAM_END and opening:
            pairs.append(Pair(opening, marker))
            opening = None
        elif marker.role == Role.DIAGRAM_END:
            strays.append(marker)
    return pairs, strays + ([opening] if opening else [])


def looks_generated(inside: str) -> bool:
    """Nothing but white space, or one fence in exactly the shape that vaultdag and neuro write."""
    if not (
        fence := re.fullmatch(r"(?s)```mermaid\ngraph (?:LR|RL|TB|TD|BT)\n(.*)```", inside.strip())
    ):
        return not inside.strip()
    lines = fence[1].split("\n")[:-1]
    boxes = _leading(lines, _BOX, 1)
    arrows = _leading(lines[len(boxes) :], _ARROW, 2)
    rest = lines[len(boxes) + len(arrows) :]
    return set(arrows) <= set(boxes) and all(re.fullmatch(_CLASS, line) for line in rest)


def _leading(lines: list[str], pattern: str, group: int) -> list[str]:
    return [
        found[group]
        for found in takewhile(bool, map(re.compile(pattern).fullmatch, lines))
        if found
    ]


def stray_message(marker: Marker) -> str:
    has, lacks = ("START", "END") if marker.role == Role.DIAGRAM_START else ("END", "START")
    return f"DAG:{has} has no matching DAG:{lacks}"
