"""Fitting an explanation into a language model's context."""

from dataclasses import replace

from vaultdag.diffs.causes import Cause, FileDiff
from vaultdag.diffs.diff import cut_diff
from vaultdag.passages.records import Passage
from vaultdag.reviews.items import Explanation, QueueItem
from vaultdag.text import format_count

_CHARACTERS_PER_TOKEN = 4
# About how many characters of JSON surround one item or cause.
_JSON_OVERHEAD = 60


def fit_to_budget(explanation: Explanation, tokens: int) -> Explanation:
    """Return an explanation cut down to about this many tokens, with each cut named in `trimmed`.

    Diffs are cut before notes are dropped, and what is furthest upstream goes first. The note
    itself and its causes always stay. Its passages may take up to half of the room.
    """
    room = tokens * _CHARACTERS_PER_TOKEN - 2 * _JSON_OVERHEAD - len(explanation.basis)
    room -= _estimate_size(explanation.entry)
    passages = _keep_passages(explanation.passages, room // 2)
    room -= sum(_estimate_passage_size(passage) for passage in passages)
    upstream = []
    for item in explanation.upstream:
        room -= _estimate_size(item)
        if room < 0:
            break
        upstream.append(item)

    trimmer = _DiffTrimmer(room)
    entry = trimmer.trim(replace(explanation.entry, passages=passages))
    trimmed_upstream = tuple(trimmer.trim(item) for item in upstream)

    cuts = list(trimmer.cuts)
    if len(passages) < len(explanation.passages):
        lines = [str(passage.line) for passage in explanation.passages[len(passages) :]]
        cuts.append(f"{format_count(len(lines), 'passage')}, from line {' and '.join(lines)}")
    dropped = explanation.upstream[len(upstream) :]
    if dropped:
        count = format_count(len(dropped), "note")
        cuts.append(f"{count} further upstream, from {dropped[0].node}")
    return replace(explanation, entry=entry, upstream=trimmed_upstream, trimmed=tuple(cuts))


class _DiffTrimmer:
    """Shares a number of characters among the diffs of the items that it is given in turn.

    Attributes:
        cuts: A description of each cut that it has made.
    """

    def __init__(self, room: int) -> None:
        self._room = room
        self.cuts: list[str] = []

    def trim(self, item: QueueItem) -> QueueItem:
        """Return an item whose diffs fit in the room that is left, and use that room up."""
        causes = list(item.causes)
        # Short diffs are served first, so that what they leave goes to the long ones.
        positions = sorted(range(len(causes)), key=lambda position: len(causes[position].diff))
        for served_count, position in enumerate(positions):
            share = max(0, self._room) // (len(causes) - served_count)
            causes[position] = self._trim_cause(causes[position], share)
            self._room -= len(causes[position].diff)
        return replace(item, causes=tuple(causes))

    def _trim_cause(self, cause: Cause, room: int) -> Cause:
        """Return a cause whose diffs fit in `room` characters, and note any cut."""
        diffs = _cut_diffs(cause.diffs, room)
        if diffs == cause.diffs:
            return cause
        trimmed = replace(cause, diffs=diffs)
        lines_cut = cause.diff.count("\n") - trimmed.diff.count("\n")
        self.cuts.append(f"{format_count(lines_cut, 'line')} of the diff of {cause.input}")
        return trimmed


def _estimate_size(item: QueueItem) -> int:
    """Return about how many characters an item takes in JSON, without its diffs."""
    names = (item.node, item.path, *item.waiting_on)
    size = _JSON_OVERHEAD + sum(len(name) for name in names)
    for cause in item.causes:
        size += _JSON_OVERHEAD + 2 * len(cause.input)
    return size


def _estimate_passage_size(passage: Passage) -> int:
    """Return about how many characters a passage takes in JSON."""
    return _JSON_OVERHEAD + sum(
        len(text) for text in (passage.input, passage.text, *passage.shared)
    )


def _keep_passages(passages: tuple[Passage, ...], room: int) -> tuple[Passage, ...]:
    """Return the first passages, as many as fit in `room` characters."""
    for count, passage in enumerate(passages):
        room -= _estimate_passage_size(passage)
        if room < 0:
            return passages[:count]
    return passages


def _cut_diffs(diffs: tuple[FileDiff, ...], room: int) -> tuple[FileDiff, ...]:
    """Return the start of each diff in turn, in at most `room` characters in all."""
    kept = []
    for diff in diffs:
        if text := _cut_to_length(diff.text, room):
            kept.append(diff._replace(text=text))
            room -= len(text)
    return tuple(kept)


def _cut_to_length(diff: str, room: int) -> str:
    """Return as many lines of a diff as fit in `room` characters, cut as `cut_diff` does."""
    if len(diff) <= room:
        return diff
    line_count = diff.count("\n", 0, room)
    text = cut_diff(diff, line_count).text
    while len(text) > room:  # the new lines that it kept are longer than the old ones it left out
        line_count = line_count * room // len(text)
        text = cut_diff(diff, line_count).text
    return text
