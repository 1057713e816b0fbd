"""The three tabs, and the ways in which each can be arranged."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from vaultdag.tui.board import Board


class TabName(StrEnum):
    """A tab of the main screen, in the order of the header. The value is also its widget's id."""

    QUEUE = "queue"
    NOTES = "notes"
    FINDINGS = "findings"


class SortOrder(StrEnum):
    """An order of rows. The value is what the list's frame says."""

    READY_FIRST = "ready first, by relevance"
    MOST_RELEVANT_FIRST = "all by relevance"
    UPSTREAM_FIRST = "upstream first"
    OLDEST_REVIEW_FIRST = "oldest review first"
    BY_NAME = "by name"
    BY_FOLDER = "by folder"
    MOST_LINKED_FIRST = "most linked first"
    LARGEST_FIRST = "largest first"
    MOST_SEVERE_FIRST = "most severe first"

    @property
    def is_by_relevance(self) -> bool:
        """Whether it depends on scores, which arrive after the rows and move with each edit."""
        return self in (SortOrder.READY_FIRST, SortOrder.MOST_RELEVANT_FIRST)


# The orders that each tab steps through, beginning with the one in which it opens.
_ORDERS = {
    TabName.QUEUE: (
        SortOrder.READY_FIRST,
        SortOrder.MOST_RELEVANT_FIRST,
        SortOrder.UPSTREAM_FIRST,
        SortOrder.BY_NAME,
        SortOrder.OLDEST_REVIEW_FIRST,
    ),
    TabName.NOTES: (SortOrder.BY_FOLDER, SortOrder.BY_NAME, SortOrder.MOST_LINKED_FIRST),
    TabName.FINDINGS: (SortOrder.LARGEST_FIRST, SortOrder.BY_NAME, SortOrder.MOST_SEVERE_FIRST),
}


@dataclass(frozen=True)
class Arrangement:
    """How one tab's rows are sorted and grouped."""

    tab: TabName
    order: SortOrder
    is_grouped: bool  # the queue by change, or findings by their group and not by their note
    unfolded: frozenset[Hashable] = frozenset()  # the ids of the rows that list their findings

    @classmethod
    def default_for(cls, tab: TabName) -> Self:
        """Return the arrangement in which a tab opens."""
        return cls(tab, order=_ORDERS[tab][0], is_grouped=tab is TabName.FINDINGS)

    def with_next_order(self) -> Self:
        """Return this arrangement in the tab's next order, going round after the last."""
        orders = _ORDERS[self.tab]
        position = (orders.index(self.order) + 1) % len(orders)
        return replace(self, order=orders[position])

    def with_grouping_toggled(self) -> Self:
        """Return this arrangement grouped if it was not, and ungrouped if it was."""
        return replace(self, is_grouped=not self.is_grouped)

    def with_fold_toggled(self, row_id: Hashable) -> Self:
        """Return this arrangement with one row unfolded if it was folded, and folded if not."""
        return replace(self, unfolded=self.unfolded.symmetric_difference([row_id]))


def choose_first_tab(board: Board) -> TabName:
    """Return the tab to open on: the first that has work to do."""
    reviews = board.reviews
    if reviews.queue or reviews.error or reviews.can_init:
        return TabName.QUEUE
    if board.findings:
        return TabName.FINDINGS
    return TabName.QUEUE if board.has_nodes else TabName.NOTES
