"""Planning `--set` and `--unset`.

Both really change what notes say. So, like the same edits made by hand, they leave the ledger
alone, and the notes' readers go stale.
"""

from collections.abc import Iterable
from functools import partial

from vaultdag.errors import UsageError
from vaultdag.index.index import Index
from vaultdag.index.terms import HasPropertyWhere
from vaultdag.properties.note_edits import EditedNotes, edit_notes, set_in_note, unset_in_note
from vaultdag.properties.results import PropertyEditResult, SkippedNote
from vaultdag.properties.selection import NoteChoice, SelectedNotes, select_notes
from vaultdag.properties.values import format_value, parse_value
from vaultdag.similarity import did_you_mean
from vaultdag.text import fold, format_count
from vaultdag.write.edit import Edit


def plan_set(
    index: Index, choice: NoteChoice, name: str, source: str
) -> tuple[Edit, PropertyEditResult]:
    """Plan to give a property the value that the YAML `source` stands for."""
    refuse_bad_name(name)
    value = parse_value(source)
    format_value(
        value
    )  # This raises for a value that cannot be written, even if no note is chosen.
    notes = select_notes(index, choice)
    edited = edit_notes(index, notes.valid, partial(set_in_note, name=name, value=value))
    return _conclude(f'set the property "{name}" in', edited, notes.invalid)


def plan_unset(index: Index, choice: NoteChoice, name: str) -> tuple[Edit, PropertyEditResult]:
    """Plan to remove a property."""
    notes = keep_notes_with(index, select_notes(index, choice), name)
    edited = edit_notes(index, notes.valid, partial(unset_in_note, name=name))
    return _conclude(f'remove the property "{name}" from', edited, notes.invalid)


def refuse_bad_name(name: str) -> None:
    """Raise UsageError if Obsidian could not give a property this name."""
    if not name or name != name.strip() or not name.isprintable():
        raise UsageError(
            f'"{name}" cannot name a property: use one line, with no space at its ends'
        )


def find_files_with_property(index: Index, name: str) -> set[str]:
    """Return the files that have a property, in any letter case."""
    folded = fold(name)
    return set(index.files_with(HasPropertyWhere(lambda written: fold(written) == folded)))


def keep_notes_with(index: Index, notes: SelectedNotes, name: str) -> SelectedNotes:
    """Return those of some notes that have a property, or are invalid and may have it.

    Raise UsageError if no note in the whole vault has it, since the name is then a slip.
    """
    holders = find_files_with_property(index, name)
    if not holders:
        names = {known for path in notes.valid for known in index.facts(path).property_names}
        suggestion = did_you_mean(fold(name), sorted(names))
        raise UsageError(f'no note has the property "{name}"{suggestion}')

    def may_have_it(path: str) -> bool:
        facts = index.facts(path)
        return not facts.is_readable or fold(name) in fold(facts.properties.block)

    return SelectedNotes(
        valid=[path for path in notes.valid if path in holders],
        invalid=[note for note in notes.invalid if may_have_it(note.path)],
    )


def _conclude(
    action: str, edited: EditedNotes, invalid: Iterable[SkippedNote]
) -> tuple[Edit, PropertyEditResult]:
    """Return the edit that makes some changes, and its result."""
    changes = tuple(edited.changes)
    result = PropertyEditResult(changes, skipped=tuple(sorted([*invalid, *edited.skipped])))
    return Edit(f"{action} {format_count(len(changes), 'note')}", changes), result
