"""Markdown summaries of `lint` and `stale`, for a pull request's comment or a CI job's page.

All text from the vault stands in code spans and code blocks. Only there does GitHub make no
mention, link or emoji of it, which escaping would not prevent.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from vaultdag.checklist.quotes import shorten
from vaultdag.diffs.causes import Cause
from vaultdag.diffs.diff import truncate_diff
from vaultdag.findings.finding import Finding, LintResult, group_findings
from vaultdag.freshness.states import QUEUE_STATES, State
from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.masking.results import Masker
from vaultdag.reports.lint_text import count_by_severity, summarize_web
from vaultdag.reports.queue_text import explain_state
from vaultdag.reviews.items import Queue, QueueItem, drop_named_inputs, order_by_relevance
from vaultdag.reviews.queue import Freshness
from vaultdag.since.base import find_bases
from vaultdag.since.queue import find_own_changes
from vaultdag.syntax.escapes import format_code_block
from vaultdag.text import format_count, make_printable

# A summary stays under 60,000 characters. The rest is room for its title and its last lines.
_ROOM = 57_000
_MAX_ROWS = 50  # in one section
_MAX_DIFF_LINES = 60
_MAX_PASSAGE_LINES = 12
_MAX_LINE_LENGTH = 400
_MAX_FOLDED = 10  # diffs, or notes with passages, in one section


class _Section(NamedTuple):
    """A heading with its list, and the folded blocks that follow if there is room for them."""

    heading: str
    rows: list[str]
    folded: list[str]


def mask_queue(freshness: Freshness, queue: Queue) -> list[QueueItem]:
    """Return a queue's notes with diffs and passages, safe to post, the most relevant first."""
    masker = Masker(freshness.tracker.index, for_note=True)
    listed = drop_named_inputs(queue.nodes)
    paths = [item.path for item in listed]
    described = freshness.describe(paths, with_diffs=True)
    own_changes = {}
    if queue.since is not None and listed:
        # A diff starts at the note's review, so an older change could hide what the branch did.
        index = freshness.tracker.index
        base, *_ = find_bases(index, queue.since, lambda notice: None, only_tracked=False)
        own_changes = find_own_changes(freshness.assessment, listed, base)

    items = []
    for item, whole in zip(listed, described, strict=True):
        changes = own_changes.get(item.path, [])
        own = freshness.describe_changes(item.path, changes)
        passages = freshness.find_passages_for(item, changes)
        # With `--since`, an item has only some of its causes, but all tell what must be masked.
        masked = masker.mask_queue_item(
            replace(whole, causes=(*own, *whole.causes), passages=passages)
        )
        masked_own = masked.causes[: len(own)]
        names = {masker.mask_name(cause.input) for cause in item.causes}
        causes = tuple(
            _add_own_diffs(cause, masked_own)
            for cause in masked.causes[len(own) :]
            if cause.input in names
        )
        items.append(replace(item, causes=causes, passages=masked.passages, detail=masked.detail))
    return order_by_relevance(items, ready_only=False)


def _add_own_diffs(cause: Cause, own_causes: Iterable[Cause]) -> Cause:
    """Return a cause whose diffs begin with those since the base, if its input has any."""
    own_diffs = [
        diff._replace(text=diff.text.replace(" (reviewed)\n", " (base)\n", 1), starts_at_base=True)
        for own in own_causes
        if own.input == cause.input
        for diff in own.diffs
    ]
    return replace(cause, diffs=(*own_diffs, *cause.diffs))


def summarize_findings(index: Index, result: LintResult) -> str:
    """Return the findings as masked Markdown, with those that one fix would clear together."""
    masker = Masker(index, for_note=True)
    groups = group_findings(masker.mask_finding(finding) for finding in result.findings)
    sections = []
    for group in sorted(groups, key=lambda group: group.severity.rank):
        subject = f" {_quote(group.subject)}" if group.subject else ""
        heading = f"{_quote(group.rule)}{subject}: {count_by_severity(group.findings)}"
        sections.append(_Section(heading, [_format_finding(one) for one in group.findings], []))
    verdict = count_by_severity(result.findings) or "no findings"
    if result.web:
        verdict += f"; {summarize_web(result.web)}"
    return _assemble(_format_title("lint", verdict, result.since), sections, "lint")


def summarize_queue(queue: Queue, items: list[QueueItem]) -> str:
    """Return a queue as Markdown, with each change once. `items` must come from `mask_queue`."""
    if queue.baseline:
        return "## vaultdag stale\n\nNo reviews are recorded yet. Run `vaultdag init` to begin.\n"
    by_input = group_by_key(
        (cause.input, replace(item, causes=(cause,))) for item in items for cause in item.causes
    )
    sections = [_describe_change(name, readers) for name, readers in by_input.items()]
    by_state = group_by_key((item.state, item) for item in items if not item.causes)
    for state, members in by_state.items():
        rows = [_format_item_without_cause(item) for item in members]
        sections.append(_Section(f"{state.capitalize()} notes", rows, []))

    counts = Counter(item.state for item in items)
    verdict = ", ".join(f"{counts[state]:,} {state}" for state in QUEUE_STATES if counts[state])
    title = _format_title("stale", verdict or "nothing to review", queue.since)
    if items:
        title += "\n\nCheck each note against its inputs, then run `vaultdag review NOTE`."
    return _assemble(title, sections, "stale")


def _format_title(command: str, verdict: str, since: str | None) -> str:
    ending = "" if since is None else f" since {_quote(since)}"
    return f"## vaultdag {command}: {verdict}{ending}"


def _format_finding(finding: Finding) -> str:
    """Return a finding's place, message and help as one line."""
    row = f"{_quote(f'{finding.path}:{finding.line}')}: {_quote(finding.message)}"
    return f"{row} ({_quote(finding.help)})" if finding.help else row


def _format_item_without_cause(item: QueueItem) -> str:
    """Return a line for a note that is in the queue for another reason than a changed input."""
    if item.state is State.NEW:
        return f"{_quote(item.path)} was never reviewed."
    return f"{_quote(item.path)}: {_quote(explain_state(item))}"


def _describe_change(name: str, readers: list[QueueItem]) -> _Section:
    """Return the section for one changed input. Each of its readers has only that cause."""
    causes = [item.causes[0] for item in readers]
    rows = [
        _quote(item.path) + (" (edited since its review)" if item.revised else "")
        for item in readers
    ]
    # Notes that were reviewed at different times have different diffs.
    diffs = [diff for cause in causes for diff in cause.diffs]
    labels = {diff.text: "Diff since the base" for diff in diffs if diff.starts_at_base}
    label = "Diff since the last review" if labels else "Diff"
    for diff in diffs:
        labels.setdefault(diff.text, label)
    folded = [
        _fold(labels[text], _quote_block(truncate_diff(text, _MAX_DIFF_LINES), "diff"))
        for text in islice(labels, _MAX_FOLDED)
    ]
    passages = [line for item in readers[:_MAX_FOLDED] for line in _quote_passages(item, name)]
    if passages:
        folded.append(_fold("Passages to check", passages))
    return _Section(f"{_quote(name)} {causes[0].verb}", rows, folded)


def _quote_passages(item: QueueItem, name: str) -> Iterator[str]:
    """Yield the lines that quote the passages of a note which one input's change affects."""
    for passage in item.passages:
        if passage.input != name:
            continue
        shared = ", ".join(_quote(words) for words in passage.shared[:_MAX_FOLDED])
        place = _quote(f"{item.path}:{passage.line}")
        yield f"{place} shares {shared} with the change." if shared else place
        yield ""
        lines = passage.text.split("\n")[:_MAX_PASSAGE_LINES]
        yield from _quote_block("\n".join(lines), "text")
        yield ""


def _assemble(title: str, sections: list[_Section], command: str) -> str:
    """Return a whole summary. Where room is short, every list comes before any folded block."""
    room = _ROOM
    texts = []
    for section in sections:
        text = _format_list(section)
        if len(text) > room:
            break
        texts.append(text)
        room -= len(text)

    is_cut = len(texts) < len(sections)
    for number, section in enumerate(sections[: len(texts)]):
        for block in section.folded:
            if len(block) > room:
                is_cut = True
            else:
                texts[number] += block
                room -= len(block)
    if is_cut:
        texts.append(f"\nThe rest does not fit here. Run `vaultdag {command}` to see it.\n")
    return f"{title}\n{''.join(texts)}"


def _format_list(section: _Section) -> str:
    """Return a section's heading and as many of its rows as one section may have."""
    text = f"\n### {section.heading}\n\n"
    for number, row in enumerate(section.rows):
        if number == _MAX_ROWS or len(text) > _ROOM // 2:
            return f"{text}- and {format_count(len(section.rows) - number, 'other')}\n"
        text += f"- {row}\n"
    return text


def _fold(label: str, lines: Iterable[str]) -> str:
    """Return lines of Markdown that stay hidden until their label is clicked."""
    body = "\n".join(lines).rstrip()
    return f"\n<details><summary>{label}</summary>\n\n{body}\n\n</details>\n"


def _quote_block(text: str, language: str) -> list[str]:
    """Return the lines of a code block that shows text, with its long lines shortened."""
    lines = [shorten(line, _MAX_LINE_LENGTH) for line in text.split("\n")]
    return format_code_block("\n".join(lines), language)


def _quote(text: str) -> str:
    """Return a code span that shows text on one line, shortened if it is long."""
    line = shorten(make_printable(text), _MAX_LINE_LENGTH)
    longest_run = max((len(run) for run in re.findall("`+", line)), default=0)
    if not longest_run:
        return f"`{line or ' '}`"
    ticks = "`" * (longest_run + 1)
    return f"{ticks} {line} {ticks}"
