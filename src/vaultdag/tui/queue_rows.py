"""The rows of the Queue tab, by note or by change. They are made on a background thread."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from vaultdag.freshness.states import State
from vaultdag.groups import group_by_key
from vaultdag.reports.queue_text import explain_state
from vaultdag.reviews.by_change import QueueChange, arrange_by_change
from vaultdag.reviews.items import QueueItem, order_by_relevance
from vaultdag.text import fold
from vaultdag.tui.board import Board
from vaultdag.tui.listing import MEMBER_PREFIX, Row, shorten_path
from vaultdag.tui.tabs import Arrangement, SortOrder
from vaultdag.workspace.triage import Approval


class _Group(NamedTuple):
    """A row, and those that are listed beneath it."""

    head: Row
    members: Sequence[Row] = ()


def make_queue_rows(
    board: Board, arrangement: Arrangement, kept_ids: Sequence[Hashable]
) -> Iterator[Row]:
    """Yield the queue's rows. In an order by relevance, those with `kept_ids` stay at the top."""
    items = _sort_items(board, arrangement.order)
    if arrangement.is_grouped and items:
        groups = [*_group_by_change(board, items), *_group_by_state(items)]
    else:
        groups = [_Group(_make_item_row(item)) for item in items]

    kept_positions = {}
    if arrangement.order.is_by_relevance:
        kept_positions = {row_id: position for position, row_id in enumerate(kept_ids)}

    def find_place(row: Row) -> int:
        return kept_positions.get(row.id, len(kept_positions))

    for group in sorted(groups, key=lambda group: find_place(group.head)):
        yield group.head
        yield from sorted(group.members, key=find_place)


def _sort_items(board: Board, order: SortOrder) -> list[QueueItem]:
    """Return the items that the queue lists, in one of its orders."""
    items = board.reviews.list_items_to_show(board.index)
    if order.is_by_relevance:
        return order_by_relevance(items, ready_only=order is SortOrder.READY_FIRST)
    if order is SortOrder.BY_NAME:
        items.sort(key=lambda item: fold(shorten_path(item.path)))
    elif order is SortOrder.OLDEST_REVIEW_FIRST:
        items.sort(key=lambda item: board.reviews.review_date_of(item.path) or "")
    return items


def _group_by_change(board: Board, items: list[QueueItem]) -> Iterator[_Group]:
    """Yield each changed input with the notes that it made stale. A note may be under several."""
    stale = [item for item in items if item.state == State.STALE]
    for change in arrange_by_change(board.freshness, stale, with_commits=False):
        members = []
        for path in change.notes:
            row = _make_item_row(board.reviews.queue[path], prefix=MEMBER_PREFIX)
            members.append(row._replace(id=Approval(path, change.input)))
        yield _Group(_make_change_row(change), members)


def _group_by_state(items: list[QueueItem]) -> Iterator[_Group]:
    """Yield the notes that are not stale, in a group for each state, with the waiting ones last."""
    items_by_state = group_by_key((item.state, item) for item in items if item.state != State.STALE)
    for state in sorted(items_by_state, key=lambda state: state == State.WAITING):
        members = items_by_state[state]
        if len(members) == 1:
            yield _Group(_make_item_row(members[0]))
            continue
        paths = tuple(item.path for item in members)
        head = Row(
            id=(None, state),
            path=paths[0],
            title=state.value,
            badge=state,
            prefix=f"{len(paths):,}",
            members=paths,
        )
        yield _Group(head, [_make_item_row(item, prefix=MEMBER_PREFIX) for item in members])


def _make_item_row(item: QueueItem, prefix: str = "") -> Row:
    """Return the row of one note, with why it is in the queue as the hint."""
    reason = explain_state(item, shorten_path)
    return Row(
        id=item.path,
        path=item.path,
        title=shorten_path(item.path),
        hint=f"revised; {reason}" if item.revised else reason,
        badge=item.state,
        prefix=prefix,
        is_blocked=bool(item.waiting_on),
    )


def _make_change_row(change: QueueChange) -> Row:
    """Return the row that stands for a change to one input, in all the notes that it made stale."""
    paths = tuple(change.notes)
    return Row(
        id=(change.input,),
        path=paths[0],
        title=shorten_path(change.input),
        hint=change.items[0].causes[0].verb,
        badge=State.STALE,
        prefix=f"{len(paths):,}",
        members=paths,
        change=change,
    )
