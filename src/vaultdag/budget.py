"""Fitting an explanation into a language model's context."""

from dataclasses import replace

from vaultdag.diffs.causes import FileDiff
from vaultdag.reviews.queue import Entry, Explanation
from vaultdag.text import counted

_CHARACTERS_PER_TOKEN = 4
_FRAME = 60  # the characters around one entry or cause, in JSON


def within_budget(explanation: Explanation, tokens: int) -> Explanation:
    """Cut diffs, the furthest first, and name each cut. The note and its causes always stay."""
    room = tokens * _CHARACTERS_PER_TOKEN - 2 * _FRAME - len(explanation.basis)
    entries: list[Entry] = []
    trimmed = []
    for entry in (explanation.entry, *explanation.upstream):
        room -= _frame_of(entry)
        if room < 0 and entries:
            break
        entries.append(entry)
    for index, entry in enumerate(entries):
        # Short diffs are served first, so that what they leave goes to the long ones.
        causes = list(entry.causes)
        order = sorted(range(len(causes)), key=lambda i: len(causes[i].diff))
        for served, i in enumerate(order):
            cause = causes[i]
            diffs = _cut(cause.diffs, max(0, room) // (len(order) - served))
            if diffs != cause.diffs:
                causes[i] = replace(cause, diffs=diffs)
                lines = cause.diff.count("\n") - causes[i].diff.count("\n")
                trimmed.append(f"{counted(lines, 'line')} of the diff of {cause.input}")
            room -= len(causes[i].diff)
        entries[index] = replace(entry, causes=tuple(causes))
    if dropped := explanation.upstream[len(entries) - 1 :]:
        trimmed.append(f"{counted(len(dropped), 'note')} further upstream, from {dropped[0].node}")
    return replace(
        explanation, entry=entries[0], upstream=tuple(entries[1:]), trimmed=tuple(trimmed)
    )


def _frame_of(entry: Entry) -> int:
    names = (entry.node, entry.path, *entry.waiting_on)
    return (
        _FRAME + sum(map(len, names)) + sum(_FRAME + 2 * len(cause.input) for cause in entry.causes)
    )


def _cut(diffs: tuple[FileDiff, ...], room: int) -> tuple[FileDiff, ...]:
    kept = []
    for diff in diffs:
        text = diff.text
        whole_lines = text if len(text) <= room else text[: text.rfind("\n", 0, room) + 1]
        room -= len(whole_lines)
        kept += [diff._replace(text=whole_lines)] if whole_lines else []
    return tuple(kept)
