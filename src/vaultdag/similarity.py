"""Near names and sequence alignment. rapidfuzz is slow to import, so it waits to be needed."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

Opcode = tuple[str, int, int, int, int]
_MOST_COMPARISONS = 400_000_000  # the alignment holds one bit for each


@cache
def _extract() -> Callable[..., list[tuple[str, float, int]]]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    return partial(extract, scorer=OSA.distance, limit=None)


def all_within(text: str, names: Iterable[str], edits: int) -> list[str]:
    """The names that are at most `edits` slips of the finger away, nearest first."""
    names = list(names)
    if "rapidfuzz" not in sys.modules and not any(
        _may_be_within(text, name, edits) for name in names
    ):
        return []  # which spares a run after one edit a fifteenth of its time
    return [found[0] for found in _extract()(text, names, score_cutoff=edits)]


def _may_be_within(text: str, name: str, edits: int) -> bool:
    return abs(len(text) - len(name)) <= edits and len(set(text) ^ set(name)) <= 2 * edits


def within(text: str, names: Iterable[str], edits: int) -> str | None:
    return next(iter(all_within(text, names, edits)), None)


def did_you_mean(text: str, names: Iterable[str]) -> str:
    """The end of an error message: the nearest name, if one is near."""
    near = within(text, names, max(2, len(text) // 2))
    return f'; did you mean "{near}"?' if near else ""


def align(old: Sequence[str], new: Sequence[str]) -> list[Opcode]:
    """The runs that two sequences share and do not, in the shape of difflib's opcodes."""
    from rapidfuzz.distance import Indel, Postfix, Prefix

    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    old_end, new_end = len(old) - tail, len(new) - tail
    if (old_end - head) * (new_end - head) <= _MOST_COMPARISONS:
        runs = Indel.opcodes(old, new).as_list()
    else:
        runs = [
            ("equal", 0, head, 0, head),
            ("replace", head, old_end, head, new_end),
            ("equal", old_end, len(old), new_end, len(new)),
        ]
    merged: list[Opcode] = []
    for tag, old_from, old_to, new_from, new_to in runs:
        if merged and "equal" not in (tag, merged[-1][0]):
            _, old_from, _, new_from, _ = merged.pop()
            tag = "replace"
        merged.append((tag, old_from, old_to, new_from, new_to))
    return merged
