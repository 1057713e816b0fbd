"""The output of `why`."""

from vaultdag.freshness.states import State
from vaultdag.passages.records import Passage
from vaultdag.reports.diff_text import format_diff
from vaultdag.reports.paint import FormatCommand, Lines, Paint
from vaultdag.reports.queue_text import explain_state, format_queue_items
from vaultdag.reviews.items import Explanation, QueueItem
from vaultdag.text import format_list

# A longer passage is cut to this many characters, around the first of its shared words.
_MAX_EXCERPT_LENGTH = 320
_MAX_EXCERPT_LINES = 5
_MOST_EXCERPTS_TRIED = 200
_MOST_SHARED_NAMED = 4
_MOST_UPSTREAM_NAMED = 10


def format_explanation(
    explanation: Explanation,
    paint: Paint,
    format_command: FormatCommand,
    *,
    with_upstream_diffs: bool = False,
    width: int | None = None,
) -> Lines:
    """Yield a note's state, its diffs and passages, what it waits on, and what to run next."""
    note = explanation.entry
    shown_diffs: set[str] = set()
    if explanation.retired:
        yield f"{paint(note.node, 'bold')} is retired: it says `vaultdag-ignore: [stale]`"
    else:
        yield _format_state(note, paint)
    yield from _format_facts(explanation, paint)
    yield from _format_causes(note, paint, shown_diffs)
    yield ""
    if note.state is State.STALE:
        yield from _format_passages(note, paint)
        yield ""

    if with_upstream_diffs:
        for item in explanation.upstream:
            yield _format_state(item, paint)
            yield from _format_causes(item, paint, shown_diffs)
            yield ""
    elif explanation.upstream:
        yield from _name_upstream(explanation, paint, format_command, width)
        yield ""

    for cut in explanation.trimmed:
        yield paint(f"Left out to fit --budget: {cut}", "dim")
    if advice := _suggest_where_to_begin(explanation, format_command):
        yield paint(advice)


def _format_state(item: QueueItem, paint: Paint) -> str:
    """Return a sentence with a node's name, its state and the reason for it."""
    state = paint(item.state, item.state)
    return f"{paint(item.node, 'bold')} is {state}: {paint(explain_state(item))}"


def _name_upstream(
    explanation: Explanation, paint: Paint, format_command: FormatCommand, width: int | None
) -> Lines:
    """Yield a line for each of the nearest notes upstream, and the command that shows more."""
    upstream = explanation.upstream
    yield paint("Upstream", "bold")
    yield from format_queue_items(upstream[:_MOST_UPSTREAM_NAMED], paint, width)
    if len(upstream) > _MOST_UPSTREAM_NAMED:
        yield f"  and {len(upstream) - _MOST_UPSTREAM_NAMED:,} more"
    command = format_command("why", "--upstream", note=explanation.entry.node)
    yield paint(f"To see them with their diffs: {command}", "dim")


def _format_facts(explanation: Explanation, paint: Paint) -> Lines:
    """Yield a note's path, and what is known of its last review."""
    note = explanation.entry
    facts = [note.path, explanation.when]
    if explanation.by_agent:
        facts.append("last review by an agent")
    if note.revised:
        facts.append("revised since")
    facts.append(explanation.basis)
    yield paint("  " + " · ".join(fact for fact in facts if fact), "dim")
    if explanation.reason:
        yield paint(f"  Reason for the last review: {explanation.reason}", "dim")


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


def _format_passages(note: QueueItem, paint: Paint) -> Lines:
    """Yield the passages of a stale note, or a line that says why it has none."""
    if not note.passages:
        if any(cause.diff.startswith("--- ") or "\n--- " in cause.diff for cause in note.causes):
            yield "No passage of this note shares words with the change."
        else:
            yield (
                "There is no changed text to compare, so no passage of this note can be suggested."
            )
        return
    yield paint("Most likely to need revising", "bold")
    for passage in note.passages:
        source = passage.input if len(note.causes) > 1 else "the change"
        if passage.shared:
            words = [f'"{word}"' for word in passage.shared[:_MOST_SHARED_NAMED]]
            evidence = f"shares {format_list(words, _MOST_SHARED_NAMED)} with {source}"
        else:
            evidence = f"is in the same place as {source}"
        yield ""
        yield f"  {paint(f'{note.path}:{passage.line}', 'cyan')} {paint(evidence, 'dim')}"
        for line in _format_excerpt(passage, paint):
            yield f"    {line}"


def _format_excerpt(passage: Passage, paint: Paint) -> list[str]:
    """Return the lines of a passage, or of its most telling part, with shared words marked."""
    text = passage.text
    start, end = _choose_excerpt(passage)
    stretches: list[tuple[str, str | None]] = [("… " if start else "", "dim")]
    position = start
    for span_start, span_end in passage.find_shared_spans():
        if position <= span_start and span_end <= end:
            stretches.append((text[position:span_start], None))
            stretches.append((text[span_start:span_end], "bold yellow"))
            position = span_end
    stretches.append((text[position:end], None))
    stretches.append((" …" if end < len(text) else "", "dim"))

    lines = [""]
    for stretch, style in stretches:
        first, *others = (paint(part, style) for part in stretch.split("\n"))
        lines[-1] += first
        lines += others
    return lines


def _choose_excerpt(passage: Passage) -> tuple[int, int]:
    """Return where to start and end in a passage's text, so as to show most of its evidence."""
    text = passage.text
    if len(text) <= _MAX_EXCERPT_LENGTH and text.count("\n") < _MAX_EXCERPT_LINES:
        return 0, len(text)

    def weigh(excerpt: tuple[int, int]) -> float:
        """Return the worth of the shared words in an excerpt. The most telling come first."""
        shown = text[excerpt[0] : excerpt[1]].lower()
        ranked = enumerate(passage.shared, start=1)
        return sum(1 / rank for rank, word in ranked if word.lower() in shown)

    centres = [start for start, _ in passage.find_shared_spans()[:_MOST_EXCERPTS_TRIED]] or [0]
    return max((_cut_around(text, centre) for centre in centres), key=weigh)


def _cut_around(text: str, centre: int) -> tuple[int, int]:
    """Return the start and the end of an excerpt that shows the word at `centre`."""
    start = max(centre - _MAX_EXCERPT_LENGTH // 3, 0)
    # Keep one line before the word's own, and begin and end between words where there are spaces.
    lines_before = text[start:centre].split("\n")[-2:]
    start = centre - len("\n".join(lines_before))
    if start and not text[start - 1].isspace():
        start = text.find(" ", start, centre) + 1 or start
    lines = text[start : start + _MAX_EXCERPT_LENGTH].split("\n")[:_MAX_EXCERPT_LINES]
    end = start + len("\n".join(lines))
    if end < len(text) and not text[end].isspace():
        last_space = text.rfind(" ", end - _MAX_EXCERPT_LENGTH // 8, end)
        end = last_space if last_space > centre else end
    return start, end


def _suggest_where_to_begin(explanation: Explanation, format_command: FormatCommand) -> str | None:
    """Return advice to review the note if it is ready, or else the farthest upstream that is."""
    note = explanation.entry
    if note.is_ready:
        command = format_command("review", "--seen", explanation.seen, note=note.node)
        return f"Once it is up to date: {command}"
    for item in reversed(explanation.upstream):
        if item.is_ready:
            return f"Begin with {item.node}: {format_command('why', note=item.node)}"
    return None
