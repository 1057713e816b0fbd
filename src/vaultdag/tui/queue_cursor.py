"""Where the queue's cursor goes after a review. A note that was skipped stays skipped."""

from collections.abc import Hashable
from typing import NamedTuple

from vaultdag.freshness.states import REVIEWABLE
from vaultdag.tui.listing import Listing
from vaultdag.tui.row_list import RowList


class _Step(NamedTuple):
    listing: Listing
    start: int
    end: int


class Advance:
    def __init__(self, queue: RowList) -> None:
        self._queue = queue
        self._step: _Step | None = None  # taken for a review that is still being written

    def past(self, reviewed: set[str]) -> bool:
        """Go to the next note below that can be reviewed. Returns whether only skipped ones are left."""
        listing, start = self._queue.listing, self._queue.cursor
        left = [n for n in _reviewable(listing) if not reviewed.issuperset(listing.rows[n].paths)]
        self._step = _Step(
            listing, start, next((number for number in left if number >= start), start)
        )
        self._queue.go_to(self._step.end)
        return bool(left) and left[-1] < start

    def take_back(self) -> None:
        if self._step:
            self._queue.go_to(self._step.start)
        self._step = None

    def place_in(self, listing: Listing) -> int | None:
        """In the list that a write has left. None if the cursor should stay on its row."""
        step, self._step, row = self._step, None, self._queue.row
        numbers, known = _reviewable(listing), self._queue.listing.positions
        if step is None:  # a note that an undo has put back comes first
            return min(numbers, key=lambda number: listing.rows[number].id in known, default=None)
        if row and row.id != step.listing.rows[step.end].id and row.id in step.listing.positions:
            return None  # the user has moved since
        skipped: set[Hashable] = {row.id for row in step.listing.rows[: step.start]}
        return next((number for number in numbers if listing.rows[number].id not in skipped), None)


def _reviewable(listing: Listing) -> list[int]:
    return [number for number, row in enumerate(listing.rows) if row.badge in REVIEWABLE]
