"""Where the queue's cursor goes after a review. A note that was skipped stays skipped."""

from typing import NamedTuple

from vaultdag.freshness.states import REVIEWABLE_STATES
from vaultdag.tui.listing import Listing
from vaultdag.tui.row_list import RowList


class _Advance(NamedTuple):
    """A move of the cursor from one position of a listing to another."""

    listing: Listing
    start: int
    end: int


class QueueCursor:
    """Moves the queue's cursor as soon as a review is asked for, before it has been written."""

    def __init__(self, queue: RowList) -> None:
        self._queue = queue
        self._pending: _Advance | None = None  # made for a review that is still being written

    def advance_past(self, reviewed: set[str]) -> bool:
        """Move to the next row below that can be reviewed, or stay if there is none.

        Return whether the only rows left to review are above the cursor, and so were skipped.
        """
        listing = self._queue.listing
        start = self._queue.cursor
        remaining = [
            position
            for position in _list_reviewable_positions(listing)
            if not reviewed.issuperset(listing.rows[position].paths)
        ]
        below = [position for position in remaining if position >= start]
        end = below[0] if below else start
        self._pending = _Advance(listing, start, end)
        self._queue.go_to(end)
        return bool(remaining) and not below

    def undo_advance(self) -> None:
        """Move back to where the cursor was, because the review was refused."""
        if self._pending:
            self._queue.go_to(self._pending.start)
        self._pending = None

    def finish_write(self, listing: Listing) -> int | None:
        """End any advance, and return the cursor's position in the listing that a write has left.

        None means that it should stay on its row.
        """
        advance = self._pending
        self._pending = None
        if advance is None:
            return self._find_first_to_review(listing)
        if self._has_user_moved_since(advance):
            return None
        skipped = {row.id for row in advance.listing.rows[: advance.start]}
        for position in _list_reviewable_positions(listing):
            if listing.rows[position].id not in skipped:
                return position
        return None

    def _find_first_to_review(self, listing: Listing) -> int | None:
        """Return the first reviewable position, preferring a row that an undo has just put back."""
        positions = _list_reviewable_positions(listing)
        for position in positions:
            if listing.rows[position].id not in self._queue.listing.positions:
                return position
        return positions[0] if positions else None

    def _has_user_moved_since(self, advance: _Advance) -> bool:
        """Return whether the cursor is on another of the same rows than the advance left it on."""
        row = self._queue.current_row
        if row is None or row.id not in advance.listing.positions:
            return False
        return row.id != advance.listing.rows[advance.end].id


def _list_reviewable_positions(listing: Listing) -> list[int]:
    """Return the positions of the rows whose state calls for a review."""
    return [position for position, row in enumerate(listing.rows) if row.badge in REVIEWABLE_STATES]
