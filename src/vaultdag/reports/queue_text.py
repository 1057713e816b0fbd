"""The review queue, for a terminal or a mail."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import StrEnum

from vaultdag.freshness.states import QUEUE_STATES, State
from vaultdag.index.provenance import PropertyUsage
from vaultdag.reports.columns import cut_end, cut_start, measure, pad
from vaultdag.reports.paint import FormatCommand, Lines, Paint
from vaultdag.reviews.items import (
    Queue,
    QueueItem,
    Unwatched,
    drop_named_inputs,
    order_by_relevance,
)
from vaultdag.syntax.content import TRIVIAL_CLASSES
from vaultdag.syntax.file_names import name_of
from vaultdag.text import format_count, format_list, make_printable

_MAX_NAME_PADDING = 20  # for a name of middling length
_MIN_REASON_WIDTH = 18
_MANY_READERS = 3  # when one input has made this many notes stale, `--by-change` is suggested


class _Section(StrEnum):
    """The headings under which `stale` lists the queue, in order."""

    CHANGED = "Changed"
    UNREADABLE = "Cannot be read"
    BY_RELEVANCE = "Most relevant first"  # with `--sort relevance`, in place of the next two
    READY = "Ready to review"
    LATER = "Later"


def explain_state(item: QueueItem, shorten: Callable[[str], str] | None = None) -> str:
    """Say in a few words why a node is in its state. `shorten` is applied to each input's name."""
    if item.state in (State.DUE, State.UNREADABLE):
        return item.detail
    if item.state == State.CHANGED:
        return "edited since the last review"

    def name(key: str) -> str:
        return shorten(key) if shorten else key

    # `why` shows a pending edit with its diff, but that is not what made the note stale.
    causes = [cause for cause in item.causes if not (cause.pending and cause.diffs)]
    reasons = []
    if item.state == State.NEW:
        reasons.append("never reviewed")
    elif causes:
        reasons.append(format_list([f"{name(cause.input)} {cause.verb}" for cause in causes]))
    if item.waiting_on:
        reasons.append(f"waits on {format_list([name(key) for key in item.waiting_on])}")

    if reasons:
        return "; ".join(reasons)
    return (
        "no input has changed"
        if item.state == State.FRESH
        else "waits on a note in the same loop of inputs"
    )


def format_queue(
    queue: Queue,
    vault_name: str,
    paint: Paint,
    format_command: FormatCommand,
    *,
    advise: bool = True,
    by_relevance: bool = False,
    width: int | None = None,
) -> Lines:
    """Yield the output of `stale`, with each note's line fitted to `width` columns.

    With `advise`, it ends with the commands to run next. With `by_relevance`, the notes that wait
    on another are ranked together with those that are ready.
    """
    if queue.baseline:
        for line in _describe_missing_reviews(queue, vault_name, format_command):
            yield paint(line)
        return

    items = order_by_relevance(drop_named_inputs(queue.nodes), ready_only=not by_relevance)
    yield from _format_sections(items, paint, width, by_relevance=by_relevance)
    yield from format_totals(queue, vault_name, paint)
    if not queue.node_count:
        yield paint(suggest_first_input(queue.adoptable, format_command))
    if queue.updated and queue.nodes:
        yield paint(_describe_update(queue))
    elif advise:
        for line in _suggest_next_review(queue, format_command):
            yield paint(line)


def format_queue_items(
    items: Collection[QueueItem], paint: Paint, width: int | None = None
) -> Lines:
    """Yield an indented line for each item, with its state, name and reason in columns.

    A line is shortened to fit `width` columns: its reason first, and its name only if need be.
    """
    names = [make_printable(item.node) for item in items]
    name_width = _choose_name_width(names)
    state_width = max((len(item.state) for item in items), default=0)
    for item, name in zip(items, names, strict=True):
        if width is None:
            name = pad(name, name_width)
            reason = next(_list_reasons(item))
        else:
            room = width - state_width - 3 * len("  ")  # the indent and the two gaps
            name_room = max(room - _MIN_REASON_WIDTH, room // 3)
            name = pad(cut_start(name, name_room), min(name_width, name_room))
            reason = _choose_reason(_list_reasons(item), room - measure(name))
        state = paint(item.state.ljust(state_width), item.state)
        yield f"  {state}  {paint(name)}  {paint(reason, 'dim')}"


def _choose_name_width(names: list[str]) -> int:
    """Return the width of the column of names. A rare long one pushes only its own reason aside."""
    widths = sorted(measure(name) for name in names)
    if not widths:
        return 0
    return min(widths[-1], widths[len(widths) // 2] + _MAX_NAME_PADDING)


def _list_reasons(item: QueueItem) -> Iterator[str]:
    """Yield ever shorter ways to say why a node is in its state."""
    prefix = "revised; " if item.revised else ""
    yield prefix + explain_state(item)
    yield prefix + explain_state(item, _drop_folders)
    if item.causes:
        first, *others = item.causes
        verb = f"and {len(others):,} more changed" if others else first.verb
        yield f"{prefix}{_drop_folders(first.input)} {verb}"
        inputs = format_count(len(item.causes), "input")
        if _has_only_trivial_causes(item):
            yield f"{prefix}{inputs}, trivial"
        else:
            yield f"{prefix}{inputs} {'changed' if others else first.verb}"
    elif item.state == State.WAITING and item.waiting_on:
        yield f"waits on {format_count(len(item.waiting_on), 'note')}"


def _drop_folders(name: str) -> str:
    """Return an input's name without its folders, unless it is a folder or a glob."""
    key, separator, anchor = name.partition("#")
    if key.endswith("/") or "*" in key:
        return name
    return name_of(key) + separator + anchor


def _choose_reason(reasons: Iterable[str], room: int) -> str:
    """Return the first reason that fits in `room` columns, or else the start of the last."""
    for reason in map(make_printable, reasons):
        if measure(reason) <= room:
            break
    return cut_end(reason, room)


def suggest_first_input(adoptable: Sequence[PropertyUsage], format_command: FormatCommand) -> str:
    """Return advice for a vault with no graph: run `init` if it would find inputs, or add one."""
    if not adoptable:
        example = format_command("inputs", "NOTE", "--add", "[[Source]]")
        return f"No note says what it was written from. To begin: {example}"
    usages = format_list(
        [f"`{usage.name}` in {format_count(usage.notes, 'note')}" for usage in adoptable]
    )
    return (
        f"Inputs are already listed as {usages}. "
        f"To track them and see what is out of date: {format_command('init')}"
    )


def _describe_missing_reviews(
    queue: Queue, vault_name: str, format_command: FormatCommand
) -> Lines:
    """Yield what `stale` says of a vault that had no reviews to compare with."""
    if queue.updated:
        nodes = format_count(queue.node_count, "tracked file")
        yield f"{vault_name}: recorded {nodes} as reviewed, in .vaultdag/."
        return
    yield f"{vault_name}: no reviews are recorded yet, so there is nothing to compare."
    if queue.node_count:
        yield f"To find from git what is already out of date: {format_command('init')}"
    else:
        yield suggest_first_input(queue.adoptable, format_command)


def _format_sections(
    items: Iterable[QueueItem], paint: Paint, width: int | None, *, by_relevance: bool
) -> Lines:
    """Yield the items under their headings, leaving out the headings that have none."""
    sections: dict[_Section, list[QueueItem]] = {section: [] for section in _Section}
    for item in items:
        section = _choose_section(item)
        if by_relevance and section in (_Section.READY, _Section.LATER):
            section = _Section.BY_RELEVANCE
        sections[section].append(item)
    for heading, members in sections.items():
        if members:
            yield paint(heading, "bold")
            yield from format_queue_items(members, paint, width)
            yield ""


def _choose_section(item: QueueItem) -> _Section:
    """Return the heading under which an item is listed."""
    if item.state == State.CHANGED:
        return _Section.CHANGED
    if item.state == State.UNREADABLE:
        return _Section.UNREADABLE
    return _Section.READY if item.is_ready else _Section.LATER


def format_totals(queue: Queue, vault_name: str, paint: Paint) -> Lines:
    """Yield a line that counts the nodes by state, and one for anything that was not looked at."""
    yield paint(describe_totals(queue, vault_name), "bold")
    if unwatched := _describe_unwatched(queue.unwatched):
        yield f"Not checked: {', '.join(unwatched)}."


def describe_totals(queue: Queue, vault_name: str) -> str:
    """Return a line that counts the nodes by state."""
    nodes = format_count(queue.node_count, "tracked file")
    if queue.baseline:
        verdict = "no reviews are recorded yet"
    elif queue.nodes:
        counts = Counter(item.state for item in queue.nodes)
        states = ", ".join(f"{counts[state]:,} {state}" for state in QUEUE_STATES if counts[state])
        verdict = f"{states} of {nodes}"
    elif any(queue.unwatched) or queue.since is not None:
        verdict = f"nothing to review, {nodes}"
    else:
        verdict = f"all fresh, {nodes}"
    if queue.retired:
        verdict += f", {queue.retired:,} retired"
    since = "" if queue.since is None else f" since {queue.since}"
    return f"{vault_name}{since}: {verdict}"


def _describe_unwatched(unwatched: Unwatched) -> list[str]:
    """Return a phrase for each kind of thing that the queue does not look at."""
    phrases = []
    if unwatched.edits:
        phrases.append(f"{format_count(unwatched.edits, 'derived note')} with unreviewed edits")
    if unwatched.excluded:
        notes = format_count(unwatched.excluded, "reviewed note that is", "reviewed notes that are")
        phrases.append(f"{notes} now excluded")
    if unwatched.untracked:
        inputs = format_count(unwatched.untracked, "untracked input")
        phrases.append(f"{inputs}, which `lint --select untracked-input` lists")
    return phrases


def _describe_update(queue: Queue) -> str:
    """Return the sentence that says what `stale --update` recorded."""
    if not queue.skipped:
        return "Recorded as reviewed."
    skipped = format_list(queue.skipped)
    return (
        f"Recorded as reviewed, except {skipped}, "
        "which must wait until the unreadable files are fixed."
    )


def suggest_for_new_notes(items: Iterable[QueueItem], format_command: FormatCommand) -> Lines:
    """Yield the ways to give notes their first reviews, or nothing if no note is new."""
    new = [item for item in items if item.state == State.NEW]
    if len(new) == 1:
        command = format_command("review", note=new[0].node)
        yield f"1 note was never reviewed. Once it agrees with its inputs: {command}"
    elif new:
        init = format_command("init")
        review = format_command("review", note="NOTE")
        yield f"{len(new):,} notes were never reviewed. Once one agrees with its inputs: {review}"
        yield f"If git has their history, this finds which are out of date: {init}"


def _suggest_next_review(queue: Queue, format_command: FormatCommand) -> Lines:
    """Yield the commands that review the most relevant ready note, and any that clear many."""
    ready = [item for item in order_by_relevance(queue.nodes) if item.is_ready]
    if ready:
        yield f"Next: {format_command('why', note=ready[0].node)}"
        yield f"Then: {format_command('review', note=ready[0].node)}"
    yield from suggest_for_new_notes(queue.nodes, format_command)

    readers = Counter(cause.input for item in queue.nodes for cause in item.causes)
    if max(readers.values(), default=0) >= _MANY_READERS:
        yield f"To take one change at a time: {format_command('stale', '--by-change')}"

    trivial = [item for item in queue.nodes if _has_only_trivial_causes(item)]
    if trivial:
        notes = format_count(len(trivial), "note")
        command = format_command("review", "--only", ",".join(TRIVIAL_CLASSES))
        yield f"To approve {notes} whose inputs had only minor changes: {command}"


def _has_only_trivial_causes(item: QueueItem) -> bool:
    return bool(item.causes) and all(cause.change in TRIVIAL_CLASSES for cause in item.causes)
