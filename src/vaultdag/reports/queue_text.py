"""The review queue and its explanations, for a terminal or a mail."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from enum import StrEnum

from vaultdag.freshness.states import QUEUE_STATES, State
from vaultdag.index.provenance import PropertyUsage
from vaultdag.reports.diff_text import format_diff
from vaultdag.reports.paint import FormatCommand, Lines, Paint
from vaultdag.reviews.items import Explanation, Queue, QueueItem, Unwatched
from vaultdag.syntax.content import TRIVIAL_CLASSES
from vaultdag.text import format_count, format_list

_MAX_NAME_WIDTH = 44  # a longer name pushes its own reason to the right, and no other


class _Section(StrEnum):
    """The headings under which `stale` lists the queue, in order."""

    CHANGED = "Changed"
    UNREADABLE = "Cannot be read"
    READY = "Ready to review"
    LATER = "Later"


def explain_state(item: QueueItem, shorten: Callable[[str], str] | None = None) -> str:
    """Say in a few words why a node is in its state. `shorten` is applied to each input's name."""
    if item.state in (State.DUE, State.UNREADABLE):
        return item.detail
    if item.state == State.CHANGED:
        return "edited since it was last read"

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
    return "nothing has moved" if item.state == State.FRESH else "waits on a note on its cycle"


def format_queue(
    queue: Queue,
    vault_name: str,
    paint: Paint,
    format_command: FormatCommand,
    *,
    advise: bool = True,
) -> Lines:
    """Yield the output of `stale`. With `advise`, it ends with the commands to run next."""
    if queue.baseline:
        for line in _describe_missing_reviews(queue, vault_name, format_command):
            yield paint(line)
        return

    yield from _format_sections(queue.nodes, paint)
    yield from _format_totals(queue, vault_name, paint)
    if not queue.node_count:
        yield paint(suggest_first_input(queue.adoptable, format_command))
    if queue.updated and queue.nodes:
        yield paint(_describe_update(queue))
    elif advise:
        for line in _suggest_next_review(queue, format_command):
            yield paint(line)


def format_queue_items(items: Collection[QueueItem], paint: Paint) -> Lines:
    """Yield an indented line for each item, with its state, name and reason in columns."""
    longest_name = max((len(item.node) for item in items), default=0)
    name_width = min(longest_name, _MAX_NAME_WIDTH)
    state_width = max((len(item.state) for item in items), default=0)
    for item in items:
        state = paint(item.state.ljust(state_width), item.state)
        name = paint(item.node.ljust(name_width))
        yield f"  {state}  {name}  {paint(explain_state(item), 'dim')}"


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
        f"To track them and see what is late: {format_command('init')}"
    )


def _describe_missing_reviews(
    queue: Queue, vault_name: str, format_command: FormatCommand
) -> Lines:
    """Yield what `stale` says of a vault that had no reviews to compare with."""
    if queue.updated:
        nodes = format_count(queue.node_count, "node")
        yield f"{vault_name}: recorded a baseline of {nodes} in .vaultdag/."
        return
    yield f"{vault_name}: no reviews are recorded yet, so there is nothing to compare."
    if queue.node_count:
        yield f"To find from git what is already out of date: {format_command('init')}"
    else:
        yield suggest_first_input(queue.adoptable, format_command)


def _format_sections(items: Iterable[QueueItem], paint: Paint) -> Lines:
    """Yield the items under their headings, leaving out the headings that have none."""
    sections: dict[_Section, list[QueueItem]] = {section: [] for section in _Section}
    for item in items:
        sections[_choose_section(item)].append(item)
    for heading, members in sections.items():
        if members:
            yield paint(heading, "bold")
            yield from format_queue_items(members, paint)
            yield ""


def _choose_section(item: QueueItem) -> _Section:
    """Return the heading under which an item is listed."""
    if item.state == State.CHANGED:
        return _Section.CHANGED
    if item.state == State.UNREADABLE:
        return _Section.UNREADABLE
    return _Section.READY if item.is_ready else _Section.LATER


def _format_totals(queue: Queue, vault_name: str, paint: Paint) -> Lines:
    """Yield a line that counts the nodes by state, and one for anything that was not looked at."""
    nodes = format_count(queue.node_count, "node")
    unwatched = _describe_unwatched(queue.unwatched)
    if queue.nodes:
        counts = Counter(item.state for item in queue.nodes)
        states = ", ".join(f"{counts[state]:,} {state}" for state in QUEUE_STATES if counts[state])
        verdict = f"{states} of {nodes}"
    elif unwatched:
        verdict = f"nothing to review, {nodes}"
    else:
        verdict = f"all fresh, {nodes}"
    yield paint(f"{vault_name}: {verdict}", "bold")
    if unwatched:
        yield f"Not looked at: {', '.join(unwatched)}."


def _describe_unwatched(unwatched: Unwatched) -> list[str]:
    """Return a phrase for each kind of thing that the queue does not look at."""
    phrases = []
    if unwatched.edits:
        phrases.append(f"{format_count(unwatched.edits, 'derived note')} with unreviewed edits")
    if unwatched.excluded:
        notes = format_count(unwatched.excluded, "reviewed note that is", "reviewed notes that are")
        phrases.append(f"{notes} now excluded")
    if unwatched.untracked:
        phrases.append(format_count(unwatched.untracked, "untracked entry", "untracked entries"))
    return phrases


def _describe_update(queue: Queue) -> str:
    """Return the sentence that says what `stale --update` recorded."""
    if not queue.skipped:
        return "Recorded as reviewed."
    skipped = format_list(queue.skipped)
    return f"Recorded as reviewed, except {skipped}, until what is unreadable is mended."


def _suggest_next_review(queue: Queue, format_command: FormatCommand) -> Lines:
    """Yield the commands that review the first ready note, or nothing if no note is ready."""
    first = next((item for item in queue.nodes if item.is_ready), None)
    if first is None:
        return
    yield f"Next: {format_command('why', note=first.node)}"
    yield f"Then: {format_command('review', note=first.node)}"

    trivial = [item for item in queue.nodes if _has_only_trivial_causes(item)]
    if trivial:
        notes = format_count(len(trivial), "note")
        command = format_command("review", "--only", ",".join(TRIVIAL_CLASSES))
        yield f"To clear {notes} whose inputs changed only trivially: {command}"


def _has_only_trivial_causes(item: QueueItem) -> bool:
    return bool(item.causes) and all(cause.change in TRIVIAL_CLASSES for cause in item.causes)


def format_explanation(
    explanation: Explanation, paint: Paint, format_command: FormatCommand
) -> Lines:
    """Yield the output of `why`: the note, what it waits on, and the command to run next."""
    shown_diffs: set[str] = set()
    for item in (explanation.entry, *explanation.upstream):
        name = paint(item.node, "bold")
        yield f"{name} is {paint(item.state, item.state)}: {paint(explain_state(item))}"
        if item is explanation.entry:
            facts = [fact for fact in (item.path, explanation.when, explanation.basis) if fact]
            yield paint("  " + " · ".join(facts), "dim")
        yield from _format_causes(item, paint, shown_diffs)
        yield ""
    for cut in explanation.trimmed:
        yield paint(f"Trimmed to fit the budget: {cut}", "dim")
    if advice := _suggest_where_to_begin(explanation, format_command):
        yield paint(advice)


def _format_causes(item: QueueItem, paint: Paint, shown_diffs: set[str]) -> Lines:
    """Yield an item's causes, with each diff that is not in `shown_diffs`, and add it there."""
    for cause in item.causes:
        if cause.pending or len(item.causes) > 1:
            yield ""
            yield paint(f"  {cause.text}", "bold")
        if cause.diff and cause.diff not in shown_diffs:
            shown_diffs.add(cause.diff)
            yield ""
            for line in format_diff(cause.diff, paint):
                yield f"  {line}"


def _suggest_where_to_begin(explanation: Explanation, format_command: FormatCommand) -> str | None:
    """Return advice to review the note if it is ready, or else the farthest upstream that is."""
    note = explanation.entry
    if note.is_ready:
        command = format_command("review", "--seen", explanation.seen, note=note.node)
        return f"Once it is up to date: {command}"
    for item in reversed(explanation.upstream):
        if item.is_ready:
            return f"Begin with {item.node}, and then: {format_command('review', note=item.node)}"
    return None
