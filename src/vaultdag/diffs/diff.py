"""Diffs by line, and by word within changed lines."""

import difflib
import re
from collections.abc import Callable, Iterator
from enum import StrEnum
from itertools import groupby
from typing import Any, NamedTuple

from vaultdag.diffs.changed_lines import cut_block, pair_lines, split_blocks
from vaultdag.similarity import OpcodeTag, align
from vaultdag.text import format_count

# What a secret is replaced by.
MASK = "•••"

_CONTEXT_LINES = 2
# A line with its newline, or a last line that has none. Only "\n" ends a line, as in git.
_LINE = r"[^\n]*\n|[^\n]+"
# What a word diff keeps in one piece. The first alternative that fits is taken.
_WORD = "|".join(
    [
        r"\d+(?:[.,:]\d+)+",  # a number or a time, such as 1,200.50 or 9:30
        r"[\u2e80-\u9fff]",  # one Chinese or Japanese character, as their words have no spaces
        r"[^\W\u2e80-\u9fff]+(?:-[^\W\u2e80-\u9fff]+)*",  # any other word, with its hyphens
        r"\s+",
        r".",
    ]
)
# Shared text of at least this many characters is always shown as unchanged.
_MIN_SURE_MATCH = 20
# A passage of at most this many characters is always compared by word, however little is shared.
_MAX_SHORT_PASSAGE = 100


class RunKind(StrEnum):
    """What a run of text in a word diff is."""

    SAME = "same"  # in both versions
    OLD = "old"  # only in the earlier one
    NEW = "new"  # only in the later one
    NOTE = "note"  # in neither: a remark, or the mark of a gap


class Run(NamedTuple):
    """A stretch of text in a word diff that is all of one kind."""

    kind: RunKind
    text: str


class CutDiff(NamedTuple):
    """The start of a diff, and the number of its lines that are not in it."""

    text: str
    left_out: int


class _Piece(NamedTuple):
    """A stretch of the old text, and the stretch of the new text that is aligned with it."""

    is_equal: bool
    old: str
    new: str

    @property
    def size(self) -> int:
        return max(len(self.old), len(self.new))


class _Alignment(difflib.SequenceMatcher[str]):
    """Lets difflib group rapidfuzz's alignment into hunks. difflib's own takes quadratic time."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        self._opcodes = align(old, new)

    def get_opcodes(self) -> list[Any]:
        return self._opcodes


def unified_diff(
    old: str, new: str, old_name: str, new_name: str, hide: Callable[[str], str] | None = None
) -> str:
    """Return the unified diff of two texts, which is empty if they are the same.

    `hide` masks a whole text without changing its number of lines. The masked lines are shown,
    but it is the real ones that are compared.
    """
    shown_old = _split_lines(hide(old) if hide else old)
    shown_new = _split_lines(hide(new) if hide else new)
    alignment = _Alignment(_split_lines(old), _split_lines(new))

    lines = []
    for hunk in alignment.get_grouped_opcodes(_CONTEXT_LINES):
        _, old_start, _, new_start, _ = hunk[0]
        _, _, old_end, _, new_end = hunk[-1]
        old_range = _format_range(old_start, old_end)
        new_range = _format_range(new_start, new_end)
        lines.append(f"@@ -{old_range} +{new_range} @@\n")
        for tag, old_from, old_to, new_from, new_to in hunk:
            format_lines = _format_equal_lines if tag == "equal" else _format_changed_lines
            lines += format_lines(shown_old[old_from:old_to], shown_new[new_from:new_to])
    if not lines:
        return ""
    body = "".join(_end_line(line) for line in lines)
    return f"--- {old_name}\n+++ {new_name}\n{body}"


def cut_diff(diff: str, max_lines: int) -> CutDiff:
    """Return at most `max_lines` from the start of a diff, and how many lines are left out.

    A diff lists a block's old lines before its new ones. So a block that does not fit keeps some
    of each, or its edited lines would seem to have been deleted.
    """
    lines = _split_diff(diff)
    kept: list[str] = []
    for block in split_blocks(lines):
        room = max_lines - len(kept)
        if len(block.lines) > room:
            kept += cut_block(block, room)
            break
        kept += block.lines
    return CutDiff("".join(f"{line}\n" for line in kept), len(lines) - len(kept))


def truncate_diff(diff: str, max_lines: int = 120) -> str:
    """Return the start of a diff, with a last line that says how much is left out, if any is."""
    cut = cut_diff(diff, max_lines)
    if not cut.left_out:
        return cut.text
    return f"{cut.text}… {format_count(cut.left_out, 'more line')}: vaultdag why shows them\n"


def mark_changed_words(diff: str) -> list[list[Run]]:
    """Return each line of a unified diff as runs, with the words that changed as `OLD` or `NEW`.

    A line that was added, removed or rewritten as a whole has no marked words.
    """
    marked = []
    for block in split_blocks(_split_diff(diff)):
        runs_by_line = {}
        for old_line, new_line in pair_lines(block):
            if old_line and new_line:
                runs_by_line[old_line], runs_by_line[new_line] = _mark_line_pair(old_line, new_line)
        for line in block.lines:
            marked.append(runs_by_line.get(line) or [Run(RunKind.SAME, line)])
    return marked


def word_diff(diff: str) -> Iterator[list[Run]]:
    """Yield one file's unified diff as passages for people, with old and new words side by side.

    A passage is one unchanged line, or one block of changed lines. Text that is not a diff, such
    as the reason why there is none, becomes a single note.
    """
    if not diff.startswith("--- "):
        yield [Run(RunKind.NOTE, diff.strip())]
        return
    # The first three lines are the two file names and the first hunk's header.
    lines = diff.removesuffix("\n").split("\n")[3:]
    # Blank unchanged lines and "\ No newline at end of file" tell a person nothing.
    lines = [line for line in lines if line != " " and not line.startswith("\\")]
    for is_change, group in groupby(lines, key=lambda line: line.startswith(("-", "+"))):
        block = list(group)
        if is_change:
            yield _compare_words(_join_side(block, "-"), _join_side(block, "+"))
        else:
            for line in block:
                yield [_convert_unchanged_line(line)]


def _split_lines(text: str) -> list[str]:
    return re.findall(_LINE, text)


def _split_diff(diff: str) -> list[str]:
    return diff.removesuffix("\n").split("\n") if diff else []


def _mark_line_pair(old_line: str, new_line: str) -> tuple[list[Run], list[Run]]:
    """Return the runs of a removed line and of the added line that replaced it."""
    pieces = _align_words(old_line[1:], new_line[1:])
    old_runs = [Run(RunKind.SAME, "-")]
    new_runs = [Run(RunKind.SAME, "+")]
    shared_length = 0
    for position, piece in enumerate(pieces):
        is_shared = piece.is_equal and not _is_chance_match(pieces, position)
        old_runs.append(Run(RunKind.SAME if is_shared else RunKind.OLD, piece.old))
        new_runs.append(Run(RunKind.SAME if is_shared else RunKind.NEW, piece.new))
        if is_shared:
            shared_length += len(piece.old.strip())
    if shared_length * 4 < min(len(old_line), len(new_line)):  # nearly all would be marked
        return [Run(RunKind.SAME, old_line)], [Run(RunKind.SAME, new_line)]
    return _join_runs(old_runs), _join_runs(new_runs)


def _join_runs(runs: list[Run]) -> list[Run]:
    """Return the runs with neighbours of one kind joined, and empty ones left out."""
    groups = groupby((run for run in runs if run.text), key=lambda run: run.kind)
    return [Run(kind, "".join(run.text for run in group)) for kind, group in groups]


def _format_range(start: int, end: int) -> str:
    """Return a hunk's "first line,count". An empty range names the line before it."""
    first_line = start + 1 if end > start else start
    return f"{first_line},{end - start}"


def _format_equal_lines(old_lines: list[str], new_lines: list[str]) -> list[str]:
    """Return a diff's lines of context, each from the version in which more of it is masked."""
    lines = []
    for old_line, new_line in zip(old_lines, new_lines, strict=True):
        safer_line = new_line if new_line.count(MASK) > old_line.count(MASK) else old_line
        lines.append(" " + safer_line)
    return lines


def _format_changed_lines(old_lines: list[str], new_lines: list[str]) -> list[str]:
    """Return a diff's removed and added lines, pointing out any change that a mask would hide."""
    lines = ["-" + line for line in old_lines]
    removed = set(old_lines)
    for line in new_lines:
        if line in removed:
            lines.append("+" + line.replace(MASK, f"{MASK} (changed)"))
        else:
            lines.append("+" + line)
    return lines


def _end_line(line: str) -> str:
    """Return a diff's line with a newline, and with git's remark if it had none of its own."""
    return line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _join_side(lines: list[str], sign: str) -> str:
    """Return the text of those of a diff's lines that begin with `sign`, "-" or "+"."""
    return "\n".join(line.removeprefix(sign) for line in lines if line.startswith(sign))


def _convert_unchanged_line(line: str) -> Run:
    """Return the run for a line of context, a hunk's header, or a remark within a diff."""
    if line.startswith(" "):
        return Run(RunKind.SAME, line.removeprefix(" "))
    if line.startswith("@@"):
        return Run(RunKind.NOTE, "⋯")
    return Run(RunKind.NOTE, line)


def _compare_words(old: str, new: str) -> list[Run]:
    """Return the runs that turn one passage into another, word by word."""
    pieces = _align_words(old, new)
    runs = []
    removed = ""
    added = ""
    for position, piece in enumerate(pieces):
        if piece.is_equal and not _is_chance_match(pieces, position):
            runs += _make_replacement(removed, added)
            runs.append(Run(RunKind.SAME, piece.old))
            removed = ""
            added = ""
        else:
            removed += piece.old
            added += piece.new

    shared_length = sum(len(run.text) for run in runs if run.kind is RunKind.SAME)
    shorter_length = min(len(old), len(new))
    if shorter_length > _MAX_SHORT_PASSAGE and shared_length * 3 < shorter_length:
        # With less than a third in common, it is easier to read each version whole.
        return [Run(RunKind.OLD, old), Run(RunKind.SAME, "\n"), Run(RunKind.NEW, new)]
    runs += _make_replacement(removed, added)
    return [run for run in runs if run.text]


def _align_words(old: str, new: str) -> list[_Piece]:
    """Cut two passages into the stretches of words that they share and those that differ."""
    old_words = re.findall(_WORD, old, re.DOTALL)
    new_words = re.findall(_WORD, new, re.DOTALL)
    pieces = []
    for opcode in align(old_words, new_words):
        old_text = "".join(old_words[opcode.old_start : opcode.old_end])
        new_text = "".join(new_words[opcode.new_start : opcode.new_end])
        pieces.append(_Piece(is_equal=opcode.tag is OpcodeTag.EQUAL, old=old_text, new=new_text))
    return pieces


def _is_chance_match(pieces: list[_Piece], position: int) -> bool:
    """Return whether a shared piece is just a word or a space between two longer rewritings."""
    if position in (0, len(pieces) - 1):
        return False
    length = len(pieces[position].old.strip())
    smaller_neighbour = min(pieces[position - 1].size, pieces[position + 1].size)
    return length < _MIN_SURE_MATCH and 2 * length < smaller_neighbour


def _make_replacement(removed: str, added: str) -> list[Run]:
    """Return the runs for old words and their replacement, with a space if they would touch."""
    runs = [Run(RunKind.OLD, removed)]
    if removed and added and not removed[-1].isspace() and not added[0].isspace():
        runs.append(Run(RunKind.SAME, " "))
    runs.append(Run(RunKind.NEW, added))
    return runs
