"""What an edit to an input says: its runs of changed lines, and how much each term tells."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from vaultdag.diffs.causes import BeforeAndAfter
from vaultdag.passages.blocks import Block, BlockKind, split_markdown
from vaultdag.passages.words import find_terms, is_number, list_words, to_term
from vaultdag.similarity import Opcode, OpcodeTag, align
from vaultdag.syntax.file_names import is_note

# A term is looked for in only so many runs, or a long edit would cost its length for every block.
_MOST_RUNS_FOR_TERM = 50


class Strength(IntEnum):
    """How much a term's part in a change tells, as a percentage of the term's weight."""

    REMOVED = 500  # a number or a name that the change took away
    CHANGED = 100  # it came or went
    NEARBY = 50  # it stayed, in a line whose other words changed
    FAINT = 5  # it is in a faint run, or in lines where no word changed


class Run(NamedTuple):
    """Some consecutive lines of an input as they were, and the lines that have replaced them.

    A run is faint if its lines are in a fenced block, or have only been moved.
    """

    old: str
    new: str
    is_faint: bool = False


class Edit:
    """One edit to one file. Each part is worked out on first use, and serves all of its readers."""

    def __init__(self, texts: BeforeAndAfter) -> None:
        self.texts = texts
        self.old_lines = texts.old.body.split("\n")
        self.new_lines = texts.new.body.split("\n")

    @cached_property
    def changed_lines(self) -> list[Opcode]:
        """Where the lines of the body differ."""
        opcodes = align(self.old_lines, self.new_lines)
        return [opcode for opcode in opcodes if opcode.tag is not OpcodeTag.EQUAL]

    @cached_property
    def changed_properties(self) -> dict[str, Run]:
        """The old and the new value of each property that changed, by its name."""
        old = _read_properties(self.texts.old.properties)
        new = _read_properties(self.texts.new.properties)
        return {
            name: Run(old.get(name, ""), new.get(name, ""))
            for name in sorted(old.keys() | new.keys())
            if old.get(name) != new.get(name)
        }

    @cached_property
    def old_blocks(self) -> list[Block]:
        """The blocks of the body as it was reviewed."""
        return split_markdown(self.texts.old.body)

    @cached_property
    def uses_by_term(self) -> dict[str, list[tuple[int, Strength]]]:
        """For each term, the number of each run that has it, with its strength there."""
        uses_by_term: dict[str, list[tuple[int, Strength]]] = {}
        runs = [*self.changed_properties.values(), *self._list_body_runs()]
        for number, run in enumerate(runs):
            for term, strength in self._rate_terms(run).items():
                uses = uses_by_term.setdefault(term, [])
                if len(uses) < _MOST_RUNS_FOR_TERM:
                    uses.append((number, strength))
        return uses_by_term

    def _list_body_runs(self) -> Iterator[Run]:
        """Yield the runs of the body, with the faint lines apart from the others."""
        old_faint = self._find_faint_lines(self.old_lines)
        new_faint = self._find_faint_lines(self.new_lines)
        for opcode in self.changed_lines:
            old = _sort_lines(self.old_lines, range(opcode.old_start, opcode.old_end), old_faint)
            new = _sort_lines(self.new_lines, range(opcode.new_start, opcode.new_end), new_faint)
            for is_faint in (False, True):
                if old[is_faint] or new[is_faint]:
                    yield Run("\n".join(old[is_faint]), "\n".join(new[is_faint]), is_faint)

    @cached_property
    def _moved_lines(self) -> set[str]:
        """The lines that were removed in one place and added in another."""
        removed = set()
        added = set()
        for opcode in self.changed_lines:
            removed.update(self.old_lines[opcode.old_start : opcode.old_end])
            added.update(self.new_lines[opcode.new_start : opcode.new_end])
        return removed & added

    def _find_faint_lines(self, lines: list[str]) -> set[int]:
        """Return the indexes of a version's lines that have moved or, in a note, are fenced."""
        faint = {number for number, line in enumerate(lines) if line in self._moved_lines}
        body = "\n".join(lines)
        if is_note(self.texts.path) and ("```" in body or "~~~" in body):
            for block in split_markdown(body):
                if block.kind is BlockKind.CODE:
                    faint.update(range(block.start, block.end))
        return faint

    def _rate_terms(self, run: Run) -> dict[str, Strength]:
        """Return the strength of each term of a run."""
        old_text = self._set_cells_apart(run.old)
        old = find_terms(old_text)
        new = old if run.new == run.old else find_terms(self._set_cells_apart(run.new))
        if old == new:
            return dict.fromkeys(old, Strength.FAINT)

        removed = old - new
        if run.is_faint:
            # A redrawn diagram moves its words about. Only what is gone for good tells anything.
            removed = {term for term in removed if term not in self._remaining_terms}
            strengths = dict.fromkeys(old | new, Strength.FAINT)
            strengths.update(dict.fromkeys(removed, Strength.CHANGED))
        else:
            strengths = dict.fromkeys(old & new, Strength.NEARBY)
            strengths.update(dict.fromkeys(old ^ new, Strength.CHANGED))
        for word in set(list_words(old_text)):
            if to_term(word) in removed and self._is_lost_fact(word):
                strengths[to_term(word)] = Strength.REMOVED
        return strengths

    def _is_lost_fact(self, word: str) -> bool:
        """Return whether a word that a run has lost is a number, or a name that is gone for good.

        A number counts even if it is still somewhere else, where it will be about something else.
        """
        if is_number(word):
            return True
        return word != word.lower() and to_term(word) not in self._remaining_terms

    @cached_property
    def _remaining_terms(self) -> set[str]:
        """All the terms of the input as it is now."""
        return find_terms(self._set_cells_apart(self.texts.new.text))

    def _set_cells_apart(self, text: str) -> str:
        """Return text in which the cells of a CSV row cannot pass for one number, as 17,5 would."""
        return text.replace(",", ", ") if self.texts.path.lower().endswith(".csv") else text


def _read_properties(properties: str) -> dict[str, str]:
    """Return the value on each of a `Content`'s `name: JSON` lines, by its name."""
    values = {}
    for line in properties.split("\n")[:-1]:
        name, _, value = line.partition(": ")
        values[name] = value.replace("\\n", "\n")
    return values


def _sort_lines(lines: list[str], numbers: range, faint: set[int]) -> dict[bool, list[str]]:
    """Return the lines with these indexes, by whether they are faint."""
    sorted_lines: dict[bool, list[str]] = {False: [], True: []}
    for number in numbers:
        sorted_lines[number in faint].append(lines[number])
    return sorted_lines
