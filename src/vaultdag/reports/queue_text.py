"""The review queue and its explanations, for a terminal or a mail."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from vaultdag.freshness.states import CHANGED, DUE, FRESH, NEW, STATES, UNREADABLE
from vaultdag.index.provenance import Usage
from vaultdag.reports.diff_text import diff_lines
from vaultdag.reports.paint import Command, Lines, Paint
from vaultdag.reviews.queue import Entry, Explanation, Queue, Unwatched
from vaultdag.syntax.content import TRIVIAL
from vaultdag.text import counted, listed

_WIDEST_NAME = 44


def reason(entry: Entry, named: Callable[[str], str] = str) -> str:
    """Why it is in the queue, in a few words."""
    if entry.state in (DUE, UNREADABLE):
        return entry.detail
    if entry.state == CHANGED:
        return "edited since it was last read"
    drifts = (cause for cause in entry.causes if not (cause.pending and cause.diffs))
    causes = [f"{named(cause.input)} {cause.verb}" for cause in drifts]
    reasons = ["never reviewed"] if entry.state == NEW else [listed(causes)] if causes else []
    if entry.waiting_on:
        reasons.append(f"waits on {listed(list(map(named, entry.waiting_on)))}")
    otherwise = "nothing has moved" if entry.state == FRESH else "waits on a note on its cycle"
    return "; ".join(reasons) or otherwise


def entry_lines(entries: Iterable[Entry], paint: Paint) -> Lines:
    entries = list(entries)
    width = min(_WIDEST_NAME, max((len(entry.node) for entry in entries), default=0))
    state_width = max((len(entry.state) for entry in entries), default=0)
    for entry in entries:
        state = paint(entry.state.ljust(state_width), entry.state)
        yield f"  {state}  {paint(entry.node.ljust(width))}  {paint(reason(entry), 'dim')}"


def state_counts(entries: Iterable[Entry]) -> str:
    counts = Counter(entry.state for entry in entries)
    return ", ".join(f"{counts[state]:,} {state}" for state in STATES if counts[state])


def queue_lines(
    queue: Queue, vault: str, paint: Paint, command: Command, *, advise: bool = True
) -> Lines:
    nodes = counted(queue.node_count, "node")
    if queue.baseline:
        yield from (paint(line) for line in _baseline_lines(queue, f"{vault}: ", command))
        return
    groups: dict[str, list[Entry]] = {
        "Changed": [],
        "Cannot be read": [],
        "Ready to review": [],
        "Later": [],
    }
    for entry in queue.nodes:
        title = {CHANGED: "Changed", UNREADABLE: "Cannot be read"}.get(entry.state)
        groups[title or ("Ready to review" if entry.is_ready else "Later")].append(entry)
    for title, entries in groups.items():
        if entries:
            yield from (paint(title, "bold"), *entry_lines(entries, paint), "")
    unwatched = unwatched_text(queue.unwatched)
    calm = f"nothing to review, {nodes}" if unwatched else f"all fresh, {nodes}"
    yield paint(
        f"{vault}: {f'{state_counts(queue.nodes)} of {nodes}' if queue.nodes else calm}", "bold"
    )
    if unwatched:
        yield f"Not looked at: {unwatched}."
    if not queue.node_count:
        yield paint(no_graph_advice(queue.adoptable, command))
    if queue.updated and queue.nodes:
        left = f", except {listed(queue.skipped)}, until what is unreadable is mended"
        yield paint(f"Recorded as reviewed{left if queue.skipped else ''}.")
    elif advise and (ready := groups["Ready to review"]):
        yield paint(f"Next: {command('why', note=ready[0].node)}")
        yield paint(f"Then: {command('review', note=ready[0].node)}")
        if trivial := sum(
            bool(e.causes) and all(c.change in TRIVIAL for c in e.causes) for e in queue.nodes
        ):
            only = command("review", "--only", ",".join(TRIVIAL))
            yield paint(
                f"To clear {counted(trivial, 'note')} whose inputs changed only trivially: {only}"
            )


def _baseline_lines(queue: Queue, prefix: str, command: Command) -> Lines:
    if queue.updated:
        yield f"{prefix}recorded a baseline of {counted(queue.node_count, 'node')} in .vaultdag/."
        return
    yield f"{prefix}no reviews are recorded yet, so there is nothing to compare."
    if queue.node_count:
        yield f"To find from git what is already out of date: {command('init')}"
    else:
        yield no_graph_advice(queue.adoptable, command)


def no_graph_advice(adoptable: Sequence[Usage], command: Command) -> str:
    """What `init` would find, or else how to add an input."""
    if not adoptable:
        example = command("inputs", "NOTE", "--add", "[[Source]]")
        return f"No note says what it was written from. To begin: {example}"
    found = listed([f"`{usage.name}` in {counted(usage.notes, 'note')}" for usage in adoptable])
    return f"Inputs are already listed as {found}. To track them and see what is late: {command('init')}"


def unwatched_text(unwatched: Unwatched) -> str:
    parts = (
        (
            unwatched.edits,
            "derived note with unreviewed edits",
            "derived notes with unreviewed edits",
        ),
        (
            unwatched.excluded,
            "reviewed note that is now excluded",
            "reviewed notes that are now excluded",
        ),
        (unwatched.untracked, "untracked entry", "untracked entries"),
    )
    return ", ".join(counted(*part) for part in parts if part[0])


def why_lines(explanation: Explanation, paint: Paint, command: Command) -> Lines:
    entry = explanation.entry
    shown: set[str] = set()
    for step in (entry, *explanation.upstream):
        yield f"{paint(step.node, 'bold')} is {paint(step.state, step.state)}: {paint(reason(step))}"
        if step is entry:
            facts = [step.path, explanation.when, explanation.basis]
            yield paint("  " + " · ".join(filter(None, facts)), "dim")
        for cause in step.causes:
            if cause.pending or len(step.causes) > 1:
                yield from ("", paint(f"  {cause.text}", "bold"))
            if cause.diff and cause.diff not in shown:
                shown.add(cause.diff)
                yield from ("", *("  " + line for line in diff_lines(cause.diff, paint)))
        yield ""
    for cut in explanation.trimmed:
        yield paint(f"Trimmed to fit the budget: {cut}", "dim")
    if first := next(
        (step for step in (entry, *reversed(explanation.upstream)) if step.is_ready), None
    ):
        seen = ("--seen", explanation.seen) if first is entry else ()
        lead = "Once it is up to date" if first is entry else f"Begin with {first.node}, and then"
        yield paint(f"{lead}: {command('review', *seen, note=first.node)}")
