"""A layout of the stale part of the graph, for an SVG that needs no script."""

from statistics import fmean
from typing import NamedTuple
from unicodedata import east_asian_width

from vaultdag.graph.dag import reach
from vaultdag.reports.overview import Overview
from vaultdag.syntax.kinds import name_of

MOST_BOXES = 60
WIDTH, HEIGHT = 200, 44
_COLUMN, _ROW, _MARGIN = 256, 58, 4
_LABEL_CELLS = 25


class Box(NamedTuple):
    node: str
    label: str
    state: str
    number: int  # in the queue
    x: int
    y: int


class Layout(NamedTuple):
    boxes: list[Box]
    curves: list[str]  # SVG path data
    width: int
    height: int
    left_out: int


def layout(overview: Overview) -> Layout:
    """A column for each step downstream. Within one, a box sits near the inputs that it reads."""
    inputs: dict[str, list[str]] = {}
    readers: dict[str, list[str]] = {}
    for start, end in overview.arrows:
        inputs.setdefault(end, []).append(start)
        readers.setdefault(start, []).append(end)
    kept = _whole_chains(overview, readers)
    depths: dict[str, int] = {}
    columns: dict[int, list[tuple[int, str, str]]] = {}
    for number, entry in enumerate(overview.entries):
        if entry.node in kept:
            depths[entry.node] = 1 + max(
                (depths.get(key, -1) for key in inputs.get(entry.node, ())), default=-1
            )
            columns.setdefault(depths[entry.node], []).append((number, entry.node, entry.state))
    boxes: dict[str, Box] = {}
    for depth, column in sorted(columns.items()):
        near = {
            key: fmean([boxes[i].y for i in inputs.get(key, ()) if i in boxes] or [0]) for _, key, _ in column
        }
        y = _MARGIN - _ROW
        for number, key, state in sorted(column, key=lambda row: near[row[1]]):
            y = max(y + _ROW, int(near[key]))
            boxes[key] = Box(key, _label(key), state, number, _MARGIN + depth * _COLUMN, y)
    curves = [
        _curve(boxes[start], boxes[end]) for start, end in overview.arrows if start in boxes and end in boxes
    ]
    width = max((box.x for box in boxes.values()), default=0) + WIDTH + _MARGIN
    height = max((box.y for box in boxes.values()), default=0) + HEIGHT + _MARGIN
    return Layout(list(boxes.values()), curves, width, height, len(overview.entries) - len(boxes))


def _whole_chains(overview: Overview, readers: dict[str, list[str]]) -> set[str]:
    """When not all fits, a few changes with what they reach say more than sixty changes alone."""
    kept: dict[str, object] = {}
    for entry in overview.entries:
        if len(kept) >= MOST_BOXES:
            break
        if entry.node not in kept:
            kept |= {entry.node: 0, **reach([entry.node], lambda key: readers.get(key, ()), MOST_BOXES)}
    return set(list(kept)[:MOST_BOXES])


def _label(key: str) -> str:
    name, cells = key if key.endswith("/") or "*" in key else name_of(key), 0
    for index, character in enumerate(name):
        cells += 2 if east_asian_width(character) in "WF" else 1
        if cells > _LABEL_CELLS:
            return name[: index - 1] + "…"
    return name


def _curve(start: Box, end: Box) -> str:
    x1, y1, x2, y2 = start.x + WIDTH, start.y + HEIGHT // 2, end.x - 2, end.y + HEIGHT // 2
    return f"M{x1} {y1}C{x1 + 30} {y1} {x2 - 30} {y2} {x2} {y2}"
