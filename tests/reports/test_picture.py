import re
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from hypothesis import given
from hypothesis import strategies as st

from vaultdag.freshness.states import State
from vaultdag.reports.overview import Overview
from vaultdag.reports.picture import lay_out
from vaultdag.reviews.items import Queue, QueueItem
from vaultdag.syntax.flowchart import Arrow


class Extent(NamedTuple):
    """The room that a box, or an arrow that passes through, takes up in the column at `x`."""

    x: int
    top: int
    bottom: int


def make_overview(keys, arrows):
    items = [QueueItem(key, key, State.STALE) for key in keys]
    return Overview(
        name="vault",
        root="vault",
        today=date(2031, 4, 9),
        lint=None,
        queue=Queue(tuple(items), len(items), baseline=False),
        groups=[],
        queue_items=items,
        bases={},
        urls={},
        arrows=arrows,
    )


def list_extents(layout):
    """Return what is in each column, from the top down."""
    extents = {Extent(box.x, box.y, box.y + box.height) for box in layout.boxes}
    for curve in layout.curves:
        # An arrow crosses a column with an `h`, which begins two pixels to the left of it.
        for x, y in re.findall(r"(\d+) (\d+)h", curve.path_data):
            extents.add(Extent(int(x) + 2, int(y), int(y)))
    return sorted(extents)


@given(
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=25),
    st.text("a粘 /", max_size=70),
)
def test_labels_are_whole_and_arrows_pass_between_the_boxes(pairs, name):
    keys = [f"{number}{name}x" for number in range(12)]
    arrows = sorted({Arrow(keys[min(a, b)], keys[max(a, b)]) for a, b in pairs if a != b})

    layout = lay_out(make_overview(keys, arrows))

    assert ["".join(box.lines) for box in layout.boxes] == keys
    assert len(layout.curves) == len(arrows)
    for above, below in pairwise(list_extents(layout)):
        assert above.x != below.x or above.bottom < below.top
