"""A layout of the stale part of the graph, for an SVG that needs no script.

Each step downstream is a column. An arrow that skips a column is given a slot in it, as a box is,
and so passes between the boxes. Parts that share no arrow are laid out one beneath another.
The layout library fast-sugiyama gives every box one size, and made arrows three times as long.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from rich.cells import cell_len, chop_cells

from vaultdag.graph.dag import reach
from vaultdag.groups import group_by_key
from vaultdag.reports.overview import Overview
from vaultdag.reviews.items import QueueItem
from vaultdag.syntax.file_names import name_of
from vaultdag.syntax.flowchart import Arrow
from vaultdag.text import make_printable

# Sizes, in pixels.
BOX_WIDTH = 230
LINE_HEIGHT = 16
_BOX_PADDING = 26  # a box's height besides its label, with room for the name of its state
_COLUMN_GAP = 70
_ROW_GAP = 10
_PASSAGE_HEIGHT = 2  # of the slot in which an arrow passes through a column
_ARROW_TIP_GAP = 2  # between an arrow's tip and the box that it points at
_MARGIN = 4

_MAX_BOXES = 1000
_LABEL_CELLS = 28  # how many cells of a 12-pixel monospace font fit on one line of a box
_SWEEPS = 12
_WORD = r"[^ /_-]*[ /_-]?"  # up to and including a character after which a line may break


class Box(NamedTuple):
    """A queue item's box: its label's lines, its top left corner and its height."""

    item: QueueItem
    lines: list[str]
    x: int
    y: int
    height: int


class Curve(NamedTuple):
    """An arrow between the boxes of two keys, and the `d` attribute of its SVG path."""

    start: str
    end: str
    path_data: str


class Layout(NamedTuple):
    """The whole picture. `left_out` counts the nodes of the queue that have no box."""

    boxes: list[Box]
    curves: list[Curve]
    width: int
    height: int
    left_out: int


@dataclass(eq=False)
class _Slot:
    """The room that a box, or an arrow passing through, takes up in a column."""

    column: int
    height: int
    neighbours: list["_Slot"] = field(default_factory=list)  # joined to it by an arrow
    middle: float = 0  # the y of its centre

    @property
    def left(self) -> int:
        return _MARGIN + self.column * (BOX_WIDTH + _COLUMN_GAP)

    @property
    def top(self) -> float:
        return self.middle - self.height / 2

    @property
    def bottom(self) -> float:
        return self.middle + self.height / 2

    def connect(self, other: "_Slot") -> None:
        """Make two slots each other's neighbours."""
        self.neighbours.append(other)
        other.neighbours.append(self)


class _Run(NamedTuple):
    """Slots of one column that touch and so move as one: how far they move, and how many."""

    shift: float
    size: int


def select_whole_chains(overview: Overview, limit: int) -> list[QueueItem]:
    """Return at most `limit` queue items, taking each together with all that is downstream of it.

    When not everything fits, a few changes with what they reach say more than many changes alone.
    """
    readers = overview.readers
    chosen: dict[str, None] = {}  # an ordered set
    for item in overview.queue_items:
        if len(chosen) < limit and item.node not in chosen:
            downstream = reach([item.node], lambda key: readers.get(key, ()), limit)
            chosen.update(dict.fromkeys([item.node, *downstream]))
    keys = set(list(chosen)[:limit])
    return [item for item in overview.queue_items if item.node in keys]


def lay_out(overview: Overview) -> Layout:
    """Place a box for each queue item that fits, and a curve for each arrow between them."""
    items = select_whole_chains(overview, _MAX_BOXES)
    labels = _choose_labels([item.node for item in items])
    slots, routes = _assign_columns(labels, overview.arrows)

    bottom = float(_MARGIN)
    for part in _find_connected_parts(slots.values()):
        bottom = _place_part(part, top=bottom) + 2 * _ROW_GAP

    boxes = []
    for item in items:
        slot = slots[item.node]
        boxes.append(Box(item, labels[item.node], slot.left, round(slot.top), slot.height))
    return Layout(
        boxes=boxes,
        curves=[Curve(arrow.start, arrow.end, _trace(route)) for arrow, route in routes.items()],
        width=max((box.x for box in boxes), default=0) + BOX_WIDTH + _MARGIN,
        height=round(bottom) - _ROW_GAP,
        left_out=len(overview.queue.nodes) - len(boxes),
    )


def _choose_labels(keys: list[str]) -> dict[str, list[str]]:
    """Return the lines of each key's label: its file name if that is unique, or else the key."""
    name_counts = Counter(name_of(key) for key in keys)
    labels = {}
    for key in keys:
        name = name_of(key)
        labels[key] = _wrap(name if name and name_counts[name] == 1 else key)
    return labels


def _wrap(label: str) -> list[str]:
    """Break a label into lines that fit in a box, between words where that is possible."""
    lines = [""]
    for word in re.findall(_WORD, make_printable(label)):
        for piece in chop_cells(word, _LABEL_CELLS):
            if cell_len(lines[-1] + piece) > _LABEL_CELLS:
                lines.append("")
            lines[-1] += piece
    return lines


def _assign_columns(
    labels: dict[str, list[str]], arrows: list[Arrow]
) -> tuple[dict[str, _Slot], dict[Arrow, list[_Slot]]]:
    """Return each key's slot, to the right of its inputs, and the slots that each arrow visits.

    The keys come upstream first, so the arrow that closes a cycle is left out.
    """
    inputs = group_by_key((arrow.end, arrow.start) for arrow in arrows)
    slots: dict[str, _Slot] = {}
    lanes: dict[str, list[_Slot]] = {}  # each box's slot, then the passages that its arrows share
    routes = {}
    for key, lines in labels.items():
        starts = [start for start in inputs.get(key, ()) if start in slots]
        column = 1 + max((slots[start].column for start in starts), default=-1)
        slot = _Slot(column, LINE_HEIGHT * len(lines) + _BOX_PADDING)
        for start in starts:
            routes[Arrow(start, key)] = _route_arrow(lanes[start], slot)
        slots[key] = slot
        lanes[key] = [slot]
    return slots, routes


def _route_arrow(lane: list[_Slot], end: _Slot) -> list[_Slot]:
    """Return the slots from a lane's box to `end`, adding passages to the lane if it is short."""
    while lane[-1].column < end.column - 1:
        passage = _Slot(lane[-1].column + 1, _PASSAGE_HEIGHT)
        lane[-1].connect(passage)
        lane.append(passage)
    route = [slot for slot in lane if slot.column < end.column]
    route[-1].connect(end)
    return [*route, end]


def _find_connected_parts(slots: Iterable[_Slot]) -> Iterator[list[_Slot]]:
    """Yield each set of slots that arrows join together."""
    seen: set[_Slot] = set()
    for first in slots:
        if first not in seen:
            part = list(dict.fromkeys([first, *reach([first], lambda slot: slot.neighbours)]))
            seen.update(part)
            yield part


def _place_part(part: list[_Slot], top: float) -> float:
    """Give each slot of a part its y, starting at `top`, and return the y of the part's bottom.

    It sweeps to and fro over the columns, moving each slot towards the middle of its neighbours.
    """
    slots_by_column = group_by_key((slot.column, slot) for slot in part)
    columns = [slots_by_column[number] for number in sorted(slots_by_column)]
    for _ in range(_SWEEPS):
        for column in (*columns, *reversed(columns)):
            _spread_column({slot: _find_ideal_middle(slot) for slot in column})

    shift = top - min(slot.top for slot in part)
    for slot in part:
        slot.middle += shift
    return max(slot.bottom for slot in part)


def _find_ideal_middle(slot: _Slot) -> float:
    """Return the mean y of a slot's neighbours, or its own y if it has none."""
    return fmean(other.middle for other in slot.neighbours) if slot.neighbours else slot.middle


def _spread_column(ideal_middles: dict[_Slot, float]) -> None:
    """Move one column's slots as near to their ideal places as they can be without overlapping."""
    column = sorted(ideal_middles, key=lambda slot: ideal_middles[slot])
    packed_middles = [0.0]  # where the slots would be if they were stacked tightly from 0
    for above, below in pairwise(column):
        step = (above.height + below.height) / 2 + _ROW_GAP
        packed_middles.append(packed_middles[-1] + step)

    runs: list[_Run] = []
    for slot, packed in zip(column, packed_middles, strict=True):
        run = _Run(ideal_middles[slot] - packed, 1)
        while runs and runs[-1].shift > run.shift:  # the run above would overlap this one
            run = _merge_runs(runs.pop(), run)
        runs.append(run)

    shifts = [run.shift for run in runs for _ in range(run.size)]
    for slot, packed, shift in zip(column, packed_middles, shifts, strict=True):
        slot.middle = packed + shift


def _merge_runs(above: _Run, below: _Run) -> _Run:
    """Return one run that moves by the mean of what the slots of both would move."""
    size = above.size + below.size
    return _Run((above.shift * above.size + below.shift * below.size) / size, size)


def _trace(route: list[_Slot]) -> str:
    """Return SVG path data through a route's slots. It bends only in the gaps between columns."""
    path_data = f"M{route[0].left + BOX_WIDTH} {route[0].middle:.0f}"
    for start, end in pairwise(route):
        bend = end.left - _COLUMN_GAP // 2
        tip = end.left - _ARROW_TIP_GAP
        path_data += f"C{bend} {start.middle:.0f} {bend} {end.middle:.0f} {tip} {end.middle:.0f}"
        if end is not route[-1]:
            path_data += f"h{BOX_WIDTH + _ARROW_TIP_GAP}"
    return path_data
