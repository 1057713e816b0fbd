"""A layout of the stale part of the graph, for an SVG that needs no script.

Each step downstream is a column. An arrow that skips a column is given a slot in it, as a box is,
and so passes between the boxes. Parts that share no arrow are laid out one beneath another.
The layout library fast-sugiyama gives every box one size, and made arrows three times as long.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from vaultdag.graph.dag import reach
from vaultdag.groups import by_key
from vaultdag.reports.overview import Overview
from vaultdag.reviews.queue import Entry
from vaultdag.syntax.file_names import name_of
from vaultdag.text import printable

MOST_BOXES = 1000
WIDTH, LINE = 230, 16
_LABEL_CELLS = 28  # of a 12-pixel monospace font
_SWEEPS = 12
_COLUMN, _GAP, _PASSAGE, _MARGIN = WIDTH + 70, 10, 2, 4


class Box(NamedTuple):
    entry: Entry
    lines: list[str]
    x: int
    y: int
    height: int


class Layout(NamedTuple):
    boxes: list[Box]
    curves: list[tuple[str, str, str]]  # from a key, to a key, and SVG path data
    width: int
    height: int
    left_out: int


@dataclass(eq=False)
class _Slot:
    column: int
    height: int
    neighbours: list["_Slot"] = field(default_factory=list)
    middle: float = 0


def whole_chains(overview: Overview, most: int) -> list[Entry]:
    """When not all fits, a few changes with what they reach say more than many changes alone."""
    readers, kept = overview.readers, dict[str, int]()
    for entry in overview.entries:
        if len(kept) < most and entry.node not in kept:
            kept |= {entry.node: 0, **reach([entry.node], lambda key: readers.get(key, ()), most)}
    keys = set(list(kept)[:most])
    return [entry for entry in overview.entries if entry.node in keys]


def layout(overview: Overview) -> Layout:
    entries = whole_chains(overview, MOST_BOXES)
    names = Counter(name_of(entry.node) for entry in entries)
    shown = {
        e.node: name if names[name := name_of(e.node)] == 1 and name else e.node for e in entries
    }
    labels = {key: _wrapped(text) for key, text in shown.items()}
    inputs = by_key((end, start) for start, end in overview.arrows)

    slots: dict[str, _Slot] = {}
    passages: dict[str, list[_Slot]] = {}  # of each box's arrows, which share them, from the box on
    routes = []
    for key in labels:  # upstream first, so the arrow that closes a cycle is left out
        starts = [start for start in inputs.get(key, ()) if start in slots]
        column = 1 + max((slots[start].column for start in starts), default=-1)
        slot = _Slot(column, LINE * len(labels[key]) + 26)
        for start in starts:
            way = passages[start]
            while way[-1].column < slot.column - 1:
                way.append(_joined(way[-1], _Slot(way[-1].column + 1, _PASSAGE)))
            route = way[: slot.column - way[0].column]
            routes.append((start, key, [*route, _joined(route[-1], slot)]))
        slots[key], passages[key] = slot, [slot]

    bottom = float(_MARGIN)
    for part in _parts(list(slots.values())):
        bottom = _stack(part, bottom) + 2 * _GAP
    boxes = [
        Box(e, labels[e.node], _left(slot), round(slot.middle - slot.height / 2), slot.height)
        for e, slot in zip(entries, slots.values(), strict=True)
    ]
    curves = [(start, end, _curve(route)) for start, end, route in routes]
    width = max((box.x for box in boxes), default=0) + WIDTH + _MARGIN
    return Layout(
        boxes, curves, width, round(bottom) - _GAP, len(overview.queue.nodes) - len(boxes)
    )


def _wrapped(label: str) -> list[str]:
    lines = [""]
    for word in re.findall(r"[^ /_-]*[ /_-]?", printable(label)):
        for piece in chop_cells(word, _LABEL_CELLS):
            lines += [""] * (cell_len(lines[-1] + piece) > _LABEL_CELLS)
            lines[-1] += piece
    return lines


def _joined(start: _Slot, end: _Slot) -> _Slot:
    start.neighbours.append(end)
    end.neighbours.append(start)
    return end


def _parts(slots: list[_Slot]) -> Iterator[list[_Slot]]:
    met: set[_Slot] = set()
    for first in (slot for slot in slots if slot not in met):
        part = list(dict.fromkeys([first, *reach([first], lambda slot: slot.neighbours)]))
        met.update(part)
        yield part


def _stack(part: list[_Slot], top: float) -> float:
    """Sweep to and fro, putting each slot near the middle of its neighbours. Returns the bottom."""
    columns = [column for _, column in sorted(by_key((slot.column, slot) for slot in part).items())]
    for column in (columns + columns[::-1]) * _SWEEPS:
        _spread(
            {slot: fmean(other.middle for other in slot.neighbours or [slot]) for slot in column}
        )
    shift = top - min(slot.middle - slot.height / 2 for slot in part)
    for slot in part:
        slot.middle += shift
    return max(slot.middle + slot.height / 2 for slot in part)


def _spread(wanted: dict[_Slot, float]) -> None:
    """Put one column's slots as near to where they want to be as they can. Those that touch move as one."""
    column = sorted(wanted, key=wanted.__getitem__)
    packed = list(
        accumulate(((a.height + b.height) / 2 + _GAP for a, b in pairwise(column)), initial=0.0)
    )
    runs: list[
        tuple[float, int]
    ] = []  # how far each run of slots moves from being packed, and its length
    for slot, place in zip(column, packed, strict=True):
        shift, size = wanted[slot] - place, 1
        while runs and runs[-1][0] > shift:
            above, count = runs.pop()
            shift, size = (above * count + shift * size) / (count + size), count + size
        runs.append((shift, size))
    shifts = (shift for shift, size in runs for _ in range(size))
    for slot, place, shift in zip(column, packed, shifts, strict=True):
        slot.middle = place + shift


def _left(slot: _Slot) -> int:
    return _MARGIN + slot.column * _COLUMN


def _curve(route: list[_Slot]) -> str:
    """It bends only in the gaps between columns."""
    path = f"M{_left(route[0]) + WIDTH} {route[0].middle:.0f}"
    for start, end in pairwise(route):
        x, bend = _left(end) - 2, _left(end) - (_COLUMN - WIDTH) // 2
        path += f"C{bend} {start.middle:.0f} {bend} {end.middle:.0f} {x} {end.middle:.0f}"
        path += "" if end is route[-1] else f"h{WIDTH + 2}"
    return path
