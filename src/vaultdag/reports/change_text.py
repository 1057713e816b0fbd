"""The output of `stale --by-change`."""

from collections.abc import Sequence

from vaultdag.freshness.states import State
from vaultdag.reports.columns import cut_end, cut_start
from vaultdag.reports.paint import FormatCommand, Lines, Paint
from vaultdag.reports.queue_text import (
    format_queue,
    format_queue_items,
    format_totals,
    suggest_for_new_notes,
)
from vaultdag.reviews.ancestry import CommitSummary
from vaultdag.reviews.by_change import QueueChange
from vaultdag.reviews.items import Queue, drop_named_inputs
from vaultdag.text import format_count, make_printable

_MOST_COMMITS = 5
_SHORT_HASH_LENGTH = 8


def format_changes(
    changes: Sequence[QueueChange],
    queue: Queue,
    vault_name: str,
    paint: Paint,
    format_command: FormatCommand,
    *,
    is_narrowed: bool = False,
    width: int | None = None,
) -> Lines:
    """Yield each change with its commits and notes, the rest of the queue, and what to run next.

    `is_narrowed` says that some notes were left out, so a suggested review must name the others.
    """
    if not changes:
        yield from format_queue(queue, vault_name, paint, format_command, width=width)
        return
    for change in changes:
        yield from _format_change(change, paint, width)
        yield ""

    others = [
        item
        for item in drop_named_inputs(queue.nodes)
        if item.state not in (State.STALE, State.WAITING)
    ]
    if others:
        yield paint("Also in the queue", "bold")
        yield from format_queue_items(others, paint, width)
        yield ""
    yield from format_totals(queue, vault_name, paint)

    first = changes[0]
    notes = first.notes if is_narrowed else []
    review = format_command("review", *notes, f"--input={first.input}", "--seen", first.seen)
    yield paint(f"Next: {format_command('why', note=first.items[0].node)}")
    yield paint(f"Once its notes are up to date: {review}")
    for line in suggest_for_new_notes(queue.nodes, format_command):
        yield paint(line)


def _format_change(change: QueueChange, paint: Paint, width: int | None) -> Lines:
    """Yield a heading for one change, and a line for each of its latest commits and its notes."""
    verbs = {cause.verb for cause in change.causes}
    verb = verbs.pop() if len(verbs) == 1 else "changed"
    count = format_count(len(change.items), "note")
    yield f"{paint(change.input, 'bold')} {verb}: {count}"

    for commit in change.commits[:_MOST_COMMITS]:
        line = make_printable(f"  {describe_commit(commit)}")
        yield paint(cut_end(line, width) if width else line, "dim")
    if len(change.commits) > _MOST_COMMITS:
        earlier = format_count(len(change.commits) - _MOST_COMMITS, "earlier commit")
        yield paint(f"  and {earlier}", "dim")

    for item in change.items:
        start = f"  {item.state}  "
        end = "  revised" if item.revised else ""
        name = make_printable(item.node)
        if width:
            name = cut_start(name, width - len(start) - len(end))
        yield f"{paint(start, item.state)}{paint(name)}{paint(end, 'dim')}"


def describe_commit(commit: CommitSummary) -> str:
    """Return a commit's short hash, date, subject and author."""
    return f"{commit.hash[:_SHORT_HASH_LENGTH]} {commit.date} {commit.subject} ({commit.author})"
