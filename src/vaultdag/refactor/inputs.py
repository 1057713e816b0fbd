"""Planning `inputs --add` and `inputs --remove`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.graph.dag import NodeKind
from vaultdag.index.entry import Entry, EntryForm
from vaultdag.index.index import Index
from vaultdag.index.inputs import resolve_text
from vaultdag.index.refresh import preview_edit
from vaultdag.index.terms import Trait
from vaultdag.refactor.checks import NewInput, refuse_cycles
from vaultdag.refactor.list_property import plan_append, plan_removal
from vaultdag.refactor.results import InputsResult
from vaultdag.sources.obsidian import LinkFormat
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import can_have_properties, with_anchor
from vaultdag.syntax.properties import PropertyName
from vaultdag.syntax.yaml_item import BLOCK_SCALAR_STYLES
from vaultdag.text import fold, format_count
from vaultdag.write.edit import Change, Edit, contents_after, plan_change
from vaultdag.write.splice import Splice, apply_splices, rewrite_value

# How many notes are looked at to learn which input property a vault uses most.
_SAMPLE_SIZE = 200


class _NoteEdit(NamedTuple):
    """What is to change among the inputs of one note."""

    note: str
    additions: list[str]  # the text of each new entry
    removals: list[Entry]


class _Identity(NamedTuple):
    """What an entry names. Two spellings of one input have the same identity."""

    target: str  # the path, or the case-folded text if it names no file
    anchor: str  # case-folded


def spell_entry(index: Index, reader: str | None, path: str, anchor: str = "") -> str:
    """Return the entry with which `reader` would best list a file, or one part of it.

    One declared node lists another by its key. Anything else is a link in the vault's link format.
    With no `reader`, it is a link that means the same in any note.
    """
    if not reader:
        target = index.resolver.spell(path, "", LinkFormat.SHORTEST)
        return f"[[{with_anchor(target, anchor)}]]"
    if index.is_declared(reader) and not anchor:
        key = index.key_of(path)
        if index.declared_keys.get(key) == path:
            return key
    target = index.resolver.spell(path, reader, index.obsidian.link_format)
    return f"[[{with_anchor(target, anchor)}]]"


def plan_inputs(
    index: Index, notes: Sequence[str], add: Sequence[str], remove: Sequence[str]
) -> tuple[Edit, InputsResult]:
    """Plan to add and remove entries, given as text, in each of `notes`.

    With nothing to add or remove, the edit is empty and the result only lists the notes' inputs.
    """
    if add or remove:
        _refuse_uneditable(index, notes)
    _refuse_unlisted(index, notes, remove)

    note_edits = []
    for note in notes:
        additions = _choose_additions(index, note, add, skip_itself=len(notes) > 1)
        removals = [entry for text in remove for entry in _find_matching(index, note, text)]
        if additions or removals:
            note_edits.append(_NoteEdit(note, additions, removals))
    changes = tuple(_edit_note(index, note_edit) for note_edit in note_edits)

    later = preview_edit(index, contents_after(changes)) if changes else index
    for note_edit in note_edits:
        _refuse_unexpected_outcome(index, later, note_edit)
    refuse_cycles(later, _list_new_inputs(later, note_edits))

    subject = notes[0] if len(notes) == 1 else format_count(len(changes), "note")
    result = InputsResult({note: later.entries(note) for note in notes}, changes)
    return Edit(f"edit the inputs of {subject}", changes), result


def _refuse_uneditable(index: Index, notes: Sequence[str]) -> None:
    """Raise RefusedError if one of these files cannot have inputs, or has broken properties."""
    for note in notes:
        if not can_have_properties(note) or note in index.unchecked:
            raise RefusedError(f"{note} cannot have inputs: it is excluded, or no note")
        if note in index.broken:
            raise RefusedError(f"{note}: mend its properties first ({index.fault_of(note).text})")


def _refuse_unlisted(index: Index, notes: Sequence[str], texts: Sequence[str]) -> None:
    """Raise RefusedError if one of `texts` is an input of none of the notes."""
    for text in texts:
        if not any(_find_matching(index, note, text) for note in notes):
            subject = notes[0] if len(notes) == 1 else "these notes"
            raise RefusedError(f'"{text}" is not an input of {subject}')


def _refuse_unexpected_outcome(index: Index, later: Index, note_edit: _NoteEdit) -> None:
    """Raise RefusedError unless the edited note has exactly the inputs that were asked for."""
    note = note_edit.note
    expected = [entry for entry in index.entries(note) if entry not in note_edit.removals]
    for text in note_edit.additions:
        expected += resolve_text(index, note, text)
    if _identify_all(later.entries(note)) != _identify_all(expected):
        raise RefusedError(f"{note}: these properties cannot be edited safely; edit them by hand")


def _list_new_inputs(later: Index, note_edits: list[_NoteEdit]) -> list[NewInput]:
    """Return each file that the added entries name, with the note that now lists it."""
    new_inputs = []
    for note_edit in note_edits:
        for text in note_edit.additions:
            for entry in resolve_text(later, note_edit.note, text):
                if entry.resolved_path:
                    new_inputs.append(NewInput(note_edit.note, entry.resolved_path))
    return new_inputs


def _identify(entry: Entry) -> _Identity:
    """Return what an entry names, however it is spelled."""
    target = entry.resolved_path or fold(entry.target or entry.text)
    return _Identity(target, fold(entry.anchor))


def _identify_all(entries: Iterable[Entry]) -> set[_Identity]:
    """Return all that some entries name."""
    return {_identify(entry) for entry in entries}


def _find_matching(index: Index, note: str, text: str) -> list[Entry]:
    """Return the entries of a note that are spelled as `text`, or that name the same thing."""
    named = _identify_all(resolve_text(index, note, text))
    return [
        entry
        for entry in index.entries(note)
        if entry.form is not EntryForm.MIRROR and (entry.text == text or _identify(entry) in named)
    ]


def _choose_additions(
    index: Index, note: str, texts: Sequence[str], *, skip_itself: bool
) -> list[str]:
    """Return those of `texts` that the note does not list yet.

    Raise RefusedError if one names no file, or if the note may not have inputs. `skip_itself`
    skips a text that names the note, so that a whole folder can be given one of its own notes.
    """
    if not texts:
        return []
    already_listed = _identify_all(index.entries(note))
    additions = []
    for text in texts:
        entries = resolve_text(index, note, text)
        target = entries[0].target if entries else text
        if skip_itself and index.resolver.resolve(target, note) == note:
            continue
        if not text.strip() or not all(entry.resolves for entry in entries):
            raise RefusedError(
                f'"{text}" names no file or section from {note}, so nothing was written'
            )
        if index.kind_of(note) is NodeKind.SOURCE:
            raise RefusedError(f"{note} is a declared source, which cannot have inputs")

        # A web address gives no entries, so it cannot be compared and is always added.
        named = _identify_all(entries)
        if not named or not named <= already_listed:
            already_listed |= named
            additions.append(text)
    return additions


def _edit_note(index: Index, note_edit: _NoteEdit) -> Change:
    """Return the change that makes the additions and removals in one note."""
    note = note_edit.note
    original = index.read_for_edit(note)
    name = _choose_property(index, note)

    # Additions come first, so that a property whose entries are all replaced keeps its place.
    data = original
    for text in note_edit.additions:
        data = apply_splices(data, [plan_append(Document(data, note), name, text)])
    for entry in sorted(
        note_edit.removals, key=lambda entry: (entry.span, entry.text), reverse=True
    ):
        splice = _remove_entry(preview_edit(index, {note: data}), note, data, entry)
        if splice:
            data = apply_splices(data, [splice])
    return plan_change(index, note, original, [Splice(0, len(original), data)])


def _choose_property(index: Index, note: str) -> str:
    """Return the input property to add to: one that the note has, or else the vault's commonest."""
    names = index.config.input_properties or (PropertyName.INPUTS,)
    for name in names:
        if name in index.facts(note).property_names:
            return name
    sample = index.checked_files_with(Trait.LISTS_INPUTS)[:_SAMPLE_SIZE]
    uses = Counter(name for path in sample for name in index.facts(path).property_names)
    return max(names, key=lambda name: uses[name])


def _remove_entry(index: Index, note: str, data: bytes, original: Entry) -> Splice | None:
    """Return the splice that removes an entry from `data`, or None if it is not there.

    `index` holds `data` as the note's text. `original` is the entry as it stood before any edits.
    Its list item goes too, unless that holds other entries, as `a.md, b.md` does.
    """
    entries = index.entries(note)
    same_text = [entry for entry in entries if entry.text == original.text]
    removed = same_text[-1] if same_text else original
    document = Document(data, note)

    for name in index.config.input_properties:
        for value in document.properties.entries(name):
            if not value.start <= removed.start < value.end:
                continue
            others = [
                entry.text
                for entry in entries
                if value.start <= entry.start < value.end and entry != removed
            ]
            if not others:
                return plan_removal(document, name, removed.start)
            if value.is_text and value.style not in BLOCK_SCALAR_STYLES:
                return rewrite_value(data, (value.start, value.end), ", ".join(others))
            return Splice(removed.start, removed.end, b"")
    return None
