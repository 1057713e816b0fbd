"""Near names and sequence alignment.

rapidfuzz is slow to import, so each function imports it only when it is needed.
"""

import sys
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

_MOST_COMPARISONS = 400_000_000  # an alignment holds one bit of memory for each


class OpcodeTag(StrEnum):
    """What became of a run of an old sequence in a new one."""

    EQUAL = "equal"
    REPLACE = "replace"
    DELETE = "delete"
    INSERT = "insert"


class Opcode(NamedTuple):
    """A run of an old sequence and the run of a new one that stands for it, as in difflib."""

    tag: OpcodeTag
    old_start: int
    old_end: int
    new_start: int
    new_end: int


def find_near_names(text: str, names: Iterable[str], edits: int) -> list[str]:
    """Return the names that are at most `edits` typing slips from `text`, nearest first."""
    names = list(names)
    is_loaded = "rapidfuzz" in sys.modules
    if not is_loaded and not any(_may_be_near(text, name, edits) for name in names):
        return []  # skipping the import spares a run after one edit a fifteenth of its time

    import rapidfuzz

    matches = rapidfuzz.process.extract(
        text, names, scorer=rapidfuzz.distance.OSA.distance, limit=None, score_cutoff=edits
    )
    return [name for name, _, _ in matches]


def _may_be_near(text: str, name: str, edits: int) -> bool:
    """Return False if the lengths or the letters alone show that two names are too far apart."""
    return abs(len(text) - len(name)) <= edits and len(set(text) ^ set(name)) <= 2 * edits


def find_nearest(text: str, names: Iterable[str], edits: int) -> str | None:
    """Return the name nearest to `text`, if any is at most `edits` typing slips away."""
    near = find_near_names(text, names, edits)
    return near[0] if near else None


def did_you_mean(text: str, names: Iterable[str]) -> str:
    """Return `; did you mean "name"?` to end an error message, or nothing if no name is near."""
    nearest = find_nearest(text, names, max(2, len(text) // 2))
    return f'; did you mean "{nearest}"?' if nearest else ""


def align(old: Sequence[str], new: Sequence[str]) -> list[Opcode]:
    """Return, in order, the runs that two sequences share and the runs in which they differ.

    If they are too long to compare, all between their common start and end is one replacement.
    """
    from rapidfuzz.distance import Indel, Postfix, Prefix

    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    old_end = len(old) - tail
    new_end = len(new) - tail
    if (old_end - head) * (new_end - head) > _MOST_COMPARISONS:
        return [
            Opcode(OpcodeTag.EQUAL, 0, head, 0, head),
            Opcode(OpcodeTag.REPLACE, head, old_end, head, new_end),
            Opcode(OpcodeTag.EQUAL, old_end, len(old), new_end, len(new)),
        ]
    runs = Indel.opcodes(old, new).as_list()
    return _merge_changes(Opcode(OpcodeTag(tag), *bounds) for tag, *bounds in runs)


def _merge_changes(opcodes: Iterable[Opcode]) -> list[Opcode]:
    """Return the opcodes with each deletion and insertion that touch joined as a replacement."""
    merged: list[Opcode] = []
    for opcode in opcodes:
        if merged and OpcodeTag.EQUAL not in (opcode.tag, merged[-1].tag):
            merged[-1] = merged[-1]._replace(
                tag=OpcodeTag.REPLACE, old_end=opcode.old_end, new_end=opcode.new_end
            )
        else:
            merged.append(opcode)
    return merged
