"""Diffs and passages cut into the pieces that the HTML report marks."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from vaultdag.diffs.changed_lines import pair_lines, split_blocks
from vaultdag.diffs.diff import Run, RunKind, mark_changed_words
from vaultdag.passages.records import Passage

_MAX_CONTEXT_LENGTH = 240  # of unchanged text, or of a passage between two marked words
_MAX_CHANGED_LENGTH = 1500
_MAX_PASSAGE_LENGTH = 700
_LONGEST_WORD = 30
# What a cut leaves of the word that it falls in, with the space beside it.
_LAST_WORD = rf"\s\S{{0,{_LONGEST_WORD}}}\Z"
_FIRST_WORD = rf"\A\S{{0,{_LONGEST_WORD}}}\s"
_HEADER_LINES = 3  # the two file names, and the first hunk's header


class LineKind(StrEnum):
    """What a line of a diff is. The values are classes in the style sheet."""

    CONTEXT = "context"
    REMOVED = "removed"
    ADDED = "added"
    REMARK = "remark"


class DiffLine(NamedTuple):
    """One line of a diff, without its sign. A blank line has no runs."""

    kind: LineKind
    runs: list[Run]


def split_diff(diff: str) -> Iterator[DiffLine]:
    """Yield the lines of one file's diff, with each old line just above the line that it became.

    Old and new words never share a line, where right-to-left text would shuffle them.
    """
    if not diff.startswith("--- "):  # it only says why there is no diff
        yield _make_remark(diff.strip())
        return
    lines = diff.removesuffix("\n").split("\n")
    runs_by_line = dict(zip(lines, mark_changed_words(diff), strict=True))
    for block in split_blocks(lines[_HEADER_LINES:]):
        if not block.is_change:
            yield from (_convert_unchanged_line(line) for line in block.lines if line != " ")
            continue
        for old, new in pair_lines(block):
            if old:
                yield DiffLine(LineKind.REMOVED, _trim_changed_line(runs_by_line[old]))
            if new:
                yield DiffLine(LineKind.ADDED, _trim_changed_line(runs_by_line[new]))


def split_passage(passage: Passage) -> Iterator[Run]:
    """Yield the start of a passage, with the words that it shares with the change as `NEW`."""
    position = 0
    length = 0
    for start, end in passage.find_shared_spans():
        if length > _MAX_PASSAGE_LENGTH:
            yield Run(RunKind.SAME, " …")
            return
        before = _shorten(passage.text[position:start], _MAX_CONTEXT_LENGTH)
        yield Run(RunKind.SAME, before)
        yield Run(RunKind.NEW, _shorten(passage.text[start:end], _MAX_CONTEXT_LENGTH))
        length += len(before) + end - start
        position = end
    yield Run(RunKind.SAME, _shorten(passage.text[position:], _MAX_CONTEXT_LENGTH))


def _shorten(text: str, most: int) -> str:
    """Return text without its middle if it is long, cut between words where there are any."""
    if len(text) <= most + _LONGEST_WORD:
        return text
    start = re.sub(_LAST_WORD, "", text[: most // 2])
    end = re.sub(_FIRST_WORD, "", text[-(most // 2) :])
    return f"{start} … {end}"


def _make_remark(text: str) -> DiffLine:
    return DiffLine(LineKind.REMARK, [Run(RunKind.SAME, text)])


def _convert_unchanged_line(line: str) -> DiffLine:
    """Return the line for some context, a hunk's header, or a remark within a diff."""
    if line.startswith(" "):
        text = _shorten(line.removeprefix(" "), _MAX_CONTEXT_LENGTH)
        return DiffLine(LineKind.CONTEXT, [Run(RunKind.SAME, text)])
    return _make_remark("⋯" if line.startswith("@@") else line)


def _trim_changed_line(runs: list[Run]) -> list[Run]:
    """Return a changed line's runs without its sign, and without the middle of any long one."""
    first, *rest = runs
    trimmed = []
    for kind, text in [Run(first.kind, first.text[1:]), *rest]:
        is_context = kind is RunKind.SAME and bool(rest)
        if text:
            most = _MAX_CONTEXT_LENGTH if is_context else _MAX_CHANGED_LENGTH
            trimmed.append(Run(kind, _shorten(text, most)))
    return trimmed
