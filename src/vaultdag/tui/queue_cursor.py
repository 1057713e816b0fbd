"""Where the queue's cursor goes after a review, and which rows must stay put above it.

A note that was skipped stays skipped.
"""

from collections.abc import Collection, Hashable
from time import monotonic
from typing import NamedTuple

from vaultdag.freshness.states import REVIEWABLE_STATES
from vaultdag.tui.listing import Listing, Row
from vaultdag.tui.row_list import RowList
from vaultdag.workspace.triage import Approval

# For so long after a queue appears, nobody has begun to read its first note.
_SECONDS_BEFORE_READING = 1.5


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
        self._unused_until = 0.0

    @property
    def is_in_use(self) -> bool:
        """Whether the user may be reading the row under the cursor, which must then stay put."""
        if not self._queue.unfiltered.rows:  # The scores may be ready before any row is shown.
            return False
        return self._queue.cursor > 0 or monotonic() >= self._unused_until

    def note_appearance(self) -> None:
        """Record that an empty queue has just been given rows."""
        self._unused_until = monotonic() + _SECONDS_BEFORE_READING

    def note_key(self) -> None:
        """Record that the user has pressed a key, and so has begun to work."""
        self._unused_until = 0.0

    def list_ids_to_keep(self, *, moves_cursor: bool) -> list[Hashable]:
        """Return the ids of the rows that a new order must leave: the cursor's and those above.

        There are none if the cursor is about to jump anyway, as after an undo.
        """
        advance = self._pending  # read once, since a background thread calls this
        row = self._queue.current_row
        if row is None or (moves_cursor and advance is None):
            return []
        if advance and row.is_blocked and not self._has_user_moved_since(advance):
            # No note below was ready, so the cursor should go to one that the review sets free.
            return [row.id for row in advance.listing.rows[: advance.start]]
        listing = self._queue.unfiltered
        end = listing.positions.get(row.id, -1) + 1
        return [row.id for row in listing.rows[:end]]

    def advance_past(self, approvals: Collection[Approval]) -> bool:
        """Move to the next row below that can be reviewed, or stay if there is none.

        Return whether the only rows left to review are above the cursor, and so were skipped.
        """
        listing = self._queue.listing
        start = self._queue.cursor
        remaining = [
            position
            for position in _list_reviewable_positions(listing)
            if not _is_settled_by(listing.rows[position], approvals)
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


def _is_settled_by(row: Row, approvals: Collection[Approval]) -> bool:
    """Return whether these approvals take a row out of the queue."""
    if row.id in approvals:  # It is a note that is listed under a change.
        return True
    name = row.change.input if row.change else None
    return all(
        Approval(path) in approvals or Approval(path, name) in approvals for path in row.paths
    )


def _list_reviewable_positions(listing: Listing) -> list[int]:
    """Return the positions of the rows whose state calls for a review."""
    return [position for position, row in enumerate(listing.rows) if row.badge in REVIEWABLE_STATES]
