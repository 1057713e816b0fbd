"""Quoting changes and passages as short Markdown, with the words that matter marked.

The text must already be masked. It is escaped, so that nothing in it acts as markup.
"""

import re
from collections.abc import Iterator, Sequence

from vaultdag.diffs.causes import Cause
from vaultdag.diffs.diff import Run, RunKind, truncate_diff, word_diff
from vaultdag.freshness.states import State
from vaultdag.passages.records import Passage
from vaultdag.reviews.items import QueueItem
from vaultdag.syntax.escapes import escape_markdown
from vaultdag.text import format_count

_MAX_DIFF_LINES = 60  # for one cause
_MAX_LINE_LENGTH = 1200
_MAX_UNMARKED_LENGTH = 240  # between two marked words
_MAX_MARKED_LENGTH = 600
_MARKS = {RunKind.OLD: "~~", RunKind.NEW: "==", RunKind.NOTE: "*"}
# The place before a sign that would begin a list or a rule, at the start of a line.
_BEFORE_BLOCK_SIGN = re.compile(r"\A(\d+(?=[.)])|(?=[-+]))")


def quote_change(cause: Cause, *, with_names: bool) -> Iterator[str]:
    """Yield the lines that show a cause's diffs, with old words struck out and new ones lit.

    With `with_names`, or if there are several diffs, each is headed by its file's name.
    """
    room = _MAX_DIFF_LINES
    for number, diff in enumerate(cause.diffs):
        if room <= 0:
            left_out = format_count(len(cause.diffs) - number, "more file")
            yield f"*… {left_out}: vaultdag why shows them*"
            return
        if diff.text.startswith("--- ") and (with_names or len(cause.diffs) > 1):
            yield f"**{escape_markdown(diff.path)}**"
        for runs in word_diff(truncate_diff(diff.text, _MAX_DIFF_LINES)):
            for line in _split_into_lines(runs):
                room -= 1
                yield _format_line(line)


def quote_passages(item: QueueItem) -> list[str]:
    """Return a line for each of a note's passages, or one that says that its changes gave none."""
    if item.passages:
        return [_quote_passage(passage) for passage in item.passages]
    has_changed_text = any(cause.diff.startswith("--- ") for cause in item.causes)
    if item.state is State.STALE and has_changed_text:
        return ["vaultdag cannot tell which passage of this note is affected."]
    return []


def _quote_passage(passage: Passage) -> str:
    """Return one line that says where a passage is and quotes it, with its shared words lit."""
    text = passage.text.replace("\n", " ")
    runs = []
    position = 0
    for start, end in passage.find_shared_spans():
        runs.append(Run(RunKind.SAME, text[position:start]))
        runs.append(Run(RunKind.NEW, text[start:end]))
        position = end
    runs.append(Run(RunKind.SAME, text[position:]))
    if passage.end_line > passage.line:
        return f"Lines {passage.line} to {passage.end_line}: {_format_line(runs)}"
    return f"Line {passage.line}: {_format_line(runs)}"


def shorten(text: str, most: int = _MAX_LINE_LENGTH) -> str:
    """Return a line without its middle, if it has more than `most` characters."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]} … {text[-(most // 2) :]}"


def _split_into_lines(runs: Sequence[Run]) -> list[list[Run]]:
    """Return the runs of each line, since a mark cannot reach past a line's end."""
    lines: list[list[Run]] = [[]]
    for kind, text in runs:
        first, *rest = text.split("\n")
        lines[-1].append(Run(kind, first))
        lines += [[Run(kind, line)] for line in rest]
    return lines


def _format_line(runs: Sequence[Run]) -> str:
    """Return runs as one line of Markdown, which is cut if it is long."""
    line = ""
    for run in runs:
        if len(line) > _MAX_LINE_LENGTH:
            line += " …"
            break
        line += _format_run(run)
    return _BEFORE_BLOCK_SIGN.sub(r"\1\\", line.strip())


def _format_run(run: Run) -> str:
    """Return a run between the marks of its kind. Its white space stays outside them."""
    if run.kind is RunKind.SAME:
        return escape_markdown(shorten(run.text, _MAX_UNMARKED_LENGTH))
    text = shorten(run.text, _MAX_MARKED_LENGTH)
    words = text.strip()
    if not words:
        return escape_markdown(text)
    before, _, after = text.partition(words)
    mark = _MARKS[run.kind]
    return f"{escape_markdown(before)}{mark}{escape_markdown(words)}{mark}{escape_markdown(after)}"
