"""The blocks of changed lines in a unified diff, and which old line became which new one."""

from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import NamedTuple

# An old line's new version is sought among this many lines, by this many characters of each.
_MAX_LINES_SKIPPED = 150
_MAX_COMPARED_LENGTH = 500
# Likeness runs from 0 to 1. Unrelated sentences reach about 0.4.
_MIN_LIKENESS = 0.5
_CLEAR_LEAD = 0.2


class Block(NamedTuple):
    """Some lines of a diff, with their signs: either changed lines that touch, or any others."""

    lines: list[str]
    is_change: bool

    def list_side(self, sign: str) -> list[str]:
        """Return the removed lines for "-", or the added lines for "+"."""
        return [line for line in self.lines if self.is_change and line.startswith(sign)]


def split_blocks(lines: list[str]) -> Iterator[Block]:
    """Yield the lines of one or more files' diffs, with those that change together as one block."""
    # A removed line may begin with "--- " too, so a file's header is known by the lines after it.
    headers: set[int] = set()
    for number, (first, second, third) in enumerate(zip(lines, lines[1:], lines[2:], strict=False)):
        if first.startswith("--- ") and second.startswith("+++ ") and third.startswith("@@"):
            headers.update((number, number + 1))

    def is_changed(number: int) -> bool:
        return lines[number].startswith(("-", "+", "\\")) and number not in headers

    for is_change, numbers in groupby(range(len(lines)), key=is_changed):
        yield Block([lines[number] for number in numbers], is_change)


def cut_block(block: Block, room: int) -> list[str]:
    """Return at most `room` of a block's lines, with no old line apart from its new version."""
    if not block.is_change:
        return block.lines[:room]
    old: list[str] = []
    new: list[str] = []
    for old_line, new_line in pair_lines(block):
        room -= (old_line is not None) + (new_line is not None)
        if room < 0:
            break
        if old_line is not None:
            old.append(old_line)
        if new_line is not None:
            new.append(new_line)
    return old + new


def pair_lines(block: Block) -> Iterator[tuple[str | None, str | None]]:
    """Yield each old line of a block beside the line that it became, in order.

    A line that was only removed or only added has None beside it. Lines that are like no other
    are paired as they come, since a rewritten line is not a deleted one.
    """
    old = block.list_side("-")
    new = block.list_side("+")
    old_start = 0
    new_start = 0
    for old_number, new_number in _match_similar_lines(old, new):
        yield from zip_longest(old[old_start:old_number], new[new_start:new_number])
        yield old[old_number], new[new_number]
        old_start = old_number + 1
        new_start = new_number + 1
    yield from zip_longest(old[old_start:], new[new_start:])


def _match_similar_lines(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """Yield, in order, the positions of old lines and of the new lines that are most like them."""
    start = 0
    for old_number, line in enumerate(old):
        match = None
        needed = _MIN_LIKENESS
        for new_number in range(start, min(len(new), start + _MAX_LINES_SKIPPED)):
            likeness = _measure_likeness(line[1:], new[new_number][1:])
            if likeness >= needed:
                match = new_number
                # The rows of a table are all alike, so a later one must be clearly better.
                needed = likeness + _CLEAR_LEAD
            if needed > 1:
                break
        if match is not None:
            yield old_number, match
            start = match + 1


def _measure_likeness(old: str, new: str) -> float:
    """Return how alike the beginnings of two lines are, from 0 to 1."""
    from rapidfuzz.distance import Indel  # slow to import

    return Indel.normalized_similarity(old[:_MAX_COMPARED_LENGTH], new[:_MAX_COMPARED_LENGTH])
