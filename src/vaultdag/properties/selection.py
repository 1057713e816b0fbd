"""Choosing the notes that `properties` lists or edits."""

import os
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from vaultdag.errors import UsageError
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.linter.scope import Scope
from vaultdag.properties.results import SkippedNote
from vaultdag.queries.query import parse_query
from vaultdag.queries.vault import IndexedVault
from vaultdag.queries.views import Selection
from vaultdag.syntax.file_names import is_note


class NoteChoice(NamedTuple):
    """The notes that a user asked for."""

    paths: Sequence[str] = ()  # files and folders, from the vault's root
    where: str | None = None  # a filter, or a view such as `Books.base#Read`
    today: date | None = None

    @property
    def is_whole_vault(self) -> bool:
        """Whether nothing narrows the choice."""
        return self.where is None and (not self.paths or "" in self.paths)


class SelectedNotes(NamedTuple):
    """The notes of a choice, in order."""

    valid: list[str]
    invalid: list[SkippedNote]  # No filter is tried on these, since their values are unknown.


def select_notes(index: Index, choice: NoteChoice, *, with_excluded: bool = False) -> SelectedNotes:
    """Return the notes of a choice. Reports and conflict copies are never among them.

    Excluded notes, such as templates, need `with_excluded`, or a path that is itself excluded.
    A note that symlinks give several names is returned once.
    """
    scope = Scope(choice.paths)
    named = [path for path in choice.paths if _is_excluded(index, path)]
    named_scope = Scope(named)
    never = index.files_with(Trait.REPORT, Trait.CONFLICT_COPY)
    excluded = index.files_with(Trait.EXCLUDED)

    valid = []
    invalid = []
    for path in index.paths:
        if not is_note(path) or path in never or not scope.has_path(path):
            continue
        is_named = bool(named) and named_scope.has_path(path)
        if path in excluded and not (with_excluded or is_named):
            continue
        if path in index.broken:
            invalid.append(SkippedNote(path, _describe_fault(index, path)))
        else:
            valid.append(path)
    if choice.where is not None:
        valid = _apply_filter(index, valid, choice.where, choice.today)
    repeats = _find_repeats(index, [*valid, *(note.path for note in invalid)])
    return SelectedNotes(
        [path for path in valid if path not in repeats],
        [note for note in invalid if note.path not in repeats],
    )


def _find_repeats(index: Index, notes: list[str]) -> set[str]:
    """Return the symlinks among some notes that lead to the same file as another of them."""
    symlinks = set(index.symlinks).intersection(notes)
    if not symlinks:
        return set()

    def locate(path: str) -> str:
        return os.path.realpath(index.files.locate(path))

    seen = {locate(path) for path in notes if path not in symlinks}
    repeats = set()
    for path in sorted(symlinks):
        location = locate(path)
        if location in seen:
            repeats.add(path)
        seen.add(location)
    return repeats


def _is_excluded(index: Index, path: str) -> bool:
    """Return whether a file, or a whole folder, is excluded."""
    return bool(path) and index.is_excluded(path if index.has_file(path) else f"{path}/")


def _describe_fault(index: Index, path: str) -> str:
    """Return why a note's properties are unknown."""
    is_readable = index.facts(path).is_readable
    problem = "its properties are invalid" if is_readable else "it cannot be read"
    return f"{problem}: {index.fault_of(path).text}"


def _apply_filter(index: Index, notes: list[str], where: str, today: date | None) -> list[str]:
    """Return those of some notes that a filter selects, or that a view shows."""
    query = parse_query(index, where)
    if name := query.find_unknown_function(filter_only=True):
        raise UsageError(f'the filter calls "{name}", which is not a function that vaultdag knows')
    selection = Selection(query, IndexedVault(index, today=today))
    if query.view.limit is None:
        return [path for path in notes if selection.matches(path)]
    shown = set(selection.arrange(selection.list_matches()))
    return [path for path in notes if path in shown]
