"""Diffs by line, and by word within changed lines."""

import difflib
import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from vaultdag.similarity import align
from vaultdag.text import counted

SAME, OLD, NEW, NOTE = "same", "old", "new", "note"
MASK = "•••"
_CONTEXT = 2
_WORDS = r"\d+(?:[.,:]\d+)+|[\u2e80-\u9fff]|[^\W\u2e80-\u9fff]+(?:-[^\W\u2e80-\u9fff]+)*|\s+|."
_LONGEST_ISLAND, _SHORTEST_REWRITING = 20, 100  # characters


class Run(NamedTuple):
    kind: str
    text: str


class _Aligned(difflib.SequenceMatcher[str]):
    """difflib's hunks over rapidfuzz's alignment, which is not quadratic in Python."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        self._opcodes = align(old, new)

    def get_opcodes(self) -> list[Any]:
        return self._opcodes


def unified(
    old: str, new: str, old_name: str, new_name: str, hide: Callable[[str], str] = str
) -> str:
    """`hide` masks each whole text, line for line. The lines are compared as they really are."""
    before, after = _lines(hide(old)), _lines(hide(new))
    out = []
    for hunk in _Aligned(_lines(old), _lines(new)).get_grouped_opcodes(_CONTEXT):
        out.append(
            f"@@ -{_extent(hunk[0][1], hunk[-1][2])} +{_extent(hunk[0][3], hunk[-1][4])} @@\n"
        )
        for tag, old_from, old_to, new_from, new_to in hunk:
            went, came = before[old_from:old_to], after[new_from:new_to]
            if tag == "equal":
                pairs = zip(went, came, strict=True)
                out += [" " + max(pair, key=lambda line: line.count(MASK)) for pair in pairs]
                continue
            looks_unchanged, changed = set(went), f"{MASK} (changed)"
            out += ["-" + line for line in went]
            out += [
                "+" + (line.replace(MASK, changed) if line in looks_unchanged else line)
                for line in came
            ]
    body = "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in out
    )
    return body and f"--- {old_name}\n+++ {new_name}\n{body}"


def shortened(diff: str, most: int = 120) -> str:
    """The start of a diff, and a line that says how much is left out."""
    lines = diff.removesuffix("\n").split("\n")
    rest = [f"… {counted(len(lines) - most, 'more line')}: vaultdag why shows them"] * (
        len(lines) > most
    )
    return "\n".join([*lines[:most], *rest, ""])


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _extent(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def by_word(diff: str) -> Iterator[list[Run]]:
    """One file's unified diff as passages for people, with what went and what came side by side."""
    lines = diff.removesuffix("\n").split("\n")
    if not diff.startswith("--- "):
        yield [Run(NOTE, diff.strip())]
        return
    body = [line for line in lines[3:] if line != " " and not line.startswith("\\")]
    for is_change, group in groupby(body, key=lambda line: line.startswith(("-", "+"))):
        if is_change:
            changed = list(group)
            old, new = ("\n".join(line[1:] for line in changed if line[0] == sign) for sign in "-+")
            yield _word_runs(old, new)
        else:
            for line in group:
                note = "⋯" if line.startswith("@@") else line
                yield [Run(SAME, line[1:]) if line.startswith(" ") else Run(NOTE, note)]


def _word_runs(old: str, new: str) -> list[Run]:
    before, after = re.findall(_WORDS, old, re.DOTALL), re.findall(_WORDS, new, re.DOTALL)
    runs: list[Run] = []
    went = came = ""
    pieces = [
        (tag, "".join(before[a:b]), "".join(after[c:d])) for tag, a, b, c, d in align(before, after)
    ]
    sizes = [0, *(max(len(was), len(now)) for _, was, now in pieces), 0]
    for index, (tag, was, now) in enumerate(pieces):
        # A word or a space that two longer rewritings happen to share is no common ground.
        is_island = 2 * len(was.strip()) < min(sizes[index], sizes[index + 2], 2 * _LONGEST_ISLAND)
        if tag == "equal" and not is_island:
            runs += [*_replacement(went, came), Run(SAME, was)]
            went = came = ""
        else:
            went, came = went + was, came + now
    shared, shorter = (
        sum(len(run.text) for run in runs if run.kind == SAME),
        min(len(old), len(new)),
    )
    if shorter > _SHORTEST_REWRITING and shared * 3 < shorter:  # it is easier to read each whole
        return [Run(OLD, old), Run(SAME, "\n"), Run(NEW, new)]
    return [run for run in (*runs, *_replacement(went, came)) if run.text]


def _replacement(went: str, came: str) -> list[Run]:
    """A space keeps the old words from running into the new."""
    return [
        Run(OLD, went),
        Run(SAME, " " * bool(went[-1:].strip() and came[:1].strip())),
        Run(NEW, came),
    ]
