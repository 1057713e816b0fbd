"""Planning `inputs --add` and `inputs --remove`."""

import re
from collections import Counter
from collections.abc import Iterable, MutableMapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.graph.dag import NodeKind
from vaultdag.groups import group_by_key
from vaultdag.index.entry import Entry, EntryForm
from vaultdag.index.index import Index
from vaultdag.index.inputs import resolve_text
from vaultdag.index.refresh import fork_with_settings, preview_edit
from vaultdag.index.terms import Trait
from vaultdag.ledger.digests import is_tracked_as_text, is_view
from vaultdag.refactor.checks import NewInput, refuse_cycles
from vaultdag.refactor.entry_removal import list_cuts, plan_cuts, plan_remarks
from vaultdag.refactor.list_property import plan_append
from vaultdag.refactor.results import InputsResult
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.obsidian import LinkFormat
from vaultdag.syntax.document import Document
from vaultdag.syntax.facts import LinkFlag
from vaultdag.syntax.file_names import (
    can_have_properties,
    is_note,
    name_of,
    split_suffix,
    with_anchor,
    without_md,
)
from vaultdag.syntax.links import format_link, is_linkable
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import fold, format_count
from vaultdag.write.edit import Change, Edit, contents_after, plan_change
from vaultdag.write.settings_file import rewrite_settings
from vaultdag.write.splice import Splice, apply_splices

# How many notes are looked at to learn which input property a vault uses most.
_SAMPLE_SIZE = 200
# The name of a property that can hold any input, as `translation_of` or `author` cannot.
_GENERAL_PROPERTY = re.compile(
    r"inputs?|sources?|references?|refs|(?:depends|based)[-_ ]?on|derived[-_ ]?from"
)


class _NoteEdit(NamedTuple):
    """What is to change among the inputs of one note."""

    note: str
    additions: list[str]  # the text of each new entry
    removals: set[Entry]


class _ListStyle(Enum):
    """How a list of inputs names notes."""

    WIKILINKS = auto()
    MARKDOWN_LINKS = auto()
    PATHS = auto()  # such as `Sources/Clay.md`
    BARE_TEXT = auto()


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
    removals = _choose_removals(index, notes, remove)

    note_edits = []
    for note in notes:
        additions = _choose_additions(index, note, add, skip_itself=len(notes) > 1)
        if additions or removals[note]:
            note_edits.append(_NoteEdit(note, additions, removals[note]))

    usual_property = _find_usual_property(index)
    names = {note: _choose_property(index, note, usual_property) for note in notes}
    changes = tuple(_edit_note(index, edit, names[edit.note]) for edit in note_edits)

    settings_changes = []
    used_names = {names[edit.note] for edit in note_edits if edit.additions}
    if not used_names.issubset(index.config.input_properties):
        settings_changes.append(_plan_inputs_setting(index))
        index = _fork_with_inputs_property(index)

    later = preview_edit(index, contents_after(changes)) if changes else index
    for note_edit in note_edits:
        _refuse_unexpected_outcome(index, later, note_edit)
    refuse_cycles(later, _list_new_inputs(later, note_edits))

    subject = notes[0] if len(notes) == 1 else format_count(len(changes), "note")
    edit = Edit(f"edit the inputs of {subject}", (*changes, *settings_changes))
    entries = {note: _list_entries_as_tracked(later, note) for note in notes}
    return edit, InputsResult(entries, changes, tuple(settings_changes))


def _list_entries_as_tracked(index: Index, note: str) -> list[Entry]:
    """Return a note's entries. A view of which only the text is tracked counts as ignored."""
    entries = []
    for entry in index.entries(note):
        path = entry.resolved_path or ""
        if is_view(path, entry.anchor) and is_tracked_as_text(index, path, entry.anchor):
            entries.append(entry._replace(anchor="", ignored_part=f"#{entry.anchor}"))
        else:
            entries.append(entry)
    return entries


def _refuse_uneditable(index: Index, notes: Sequence[str]) -> None:
    """Raise RefusedError if one of these files cannot have inputs, or has broken properties."""
    for note in notes:
        if not can_have_properties(note) or note in index.unchecked:
            raise RefusedError(f"{note} cannot have inputs: it is excluded, or is not a note")
        if note in index.broken:
            raise RefusedError(f"{note}: fix its properties first ({index.fault_of(note).text})")


def _choose_removals(
    index: Index, notes: Sequence[str], texts: Sequence[str]
) -> dict[str, set[Entry]]:
    """Return each note's entries that are spelled as one of `texts`, or that name the same thing.

    Raise RefusedError if one of `texts` is an input of none of the notes.
    """
    removals: dict[str, set[Entry]] = {note: set() for note in notes}
    unlisted = dict.fromkeys(texts)
    for note in notes:
        written = [entry for entry in index.entries(note) if entry.form is not EntryForm.MIRROR]
        by_text = group_by_key((entry.text, entry) for entry in written)
        by_identity = group_by_key((_identify(entry), entry) for entry in written)
        for text in texts:
            matching = set(by_text.get(text, ()))
            for identity in _identify_all(resolve_text(index, note, text)):
                matching.update(by_identity.get(identity, ()))
            if matching:
                removals[note] |= matching
                unlisted.pop(text, None)
    if unlisted:
        subject = notes[0] if len(notes) == 1 else "these notes"
        raise RefusedError(f'"{next(iter(unlisted))}" is not an input of {subject}')
    return removals


def _refuse_unexpected_outcome(index: Index, later: Index, note_edit: _NoteEdit) -> None:
    """Raise RefusedError unless the edited note has exactly the inputs that were asked for."""
    note = note_edit.note
    expected = [entry for entry in index.entries(note) if entry not in note_edit.removals]
    for text in note_edit.additions:
        expected += resolve_text(index, note, text)
    wanted = _identify_all(expected)
    entries = later.entries(note)
    tracked = _identify_all(entry for entry in entries if entry.resolved_path)
    unwanted = _identify_all(note_edit.removals) - wanted
    found = _identify_all(entries)
    if not tracked <= wanted <= found or found & unwanted:
        raise RefusedError(f"{note}: these properties cannot be edited safely; edit them by hand")
    strays = [entry.text for entry in entries if _identify(entry) not in wanted]
    if note_edit.removals and strays:
        raise RefusedError(
            f'{note}: "{strays[0].strip()}" would be left as an input; remove the entry by hand'
        )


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


def _choose_additions(
    index: Index, note: str, texts: Sequence[str], *, skip_itself: bool
) -> list[str]:
    """Return those of `texts` that the note does not list yet, spelled as they will be written.

    Raise RefusedError if one names no file, or if the note may not have inputs. `skip_itself`
    skips a text that names the note, so that a whole folder can be given one of its own notes.
    """
    if not texts:
        return []
    already_listed = _identify_all(index.entries(note))
    style = _find_list_style(index, note)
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
            additions.append(_restyle(index, note, text, style))
    return additions


def _find_list_style(index: Index, note: str) -> _ListStyle:
    """Return how a note's inputs name other notes, which is by wikilinks if they name none."""
    listed = [
        entry
        for entry in index.entries(note)
        if is_note(entry.resolved_path or "") and not entry.is_glob
        if entry.form is not EntryForm.MIRROR
    ]
    links = [entry for entry in listed if entry.form is EntryForm.LINK]
    if listed and not links:
        has_only_paths = all(is_note(split_suffix(entry.text)[0]) for entry in listed)
        return _ListStyle.PATHS if has_only_paths else _ListStyle.BARE_TEXT
    if links and all(LinkFlag.MARKDOWN in entry.flags for entry in links):
        return _ListStyle.MARKDOWN_LINKS
    return _ListStyle.WIKILINKS


def _restyle(index: Index, note: str, text: str, style: _ListStyle) -> str:
    """Return a note's bare name or path in the style of a list, and any other text as it is."""
    entries = resolve_text(index, note, text)
    if style is _ListStyle.BARE_TEXT or len(entries) != 1:
        return text
    [entry] = entries
    path = entry.resolved_path or ""
    is_bare = entry.form.is_path or entry.form is EntryForm.NAME
    is_vault_note = is_note(path) and index.has_file(path) and not is_outside(path)
    name, suffix = split_suffix(text)
    names_lines = bool(suffix) and not entry.anchor
    if entry.text != text or not is_bare or not is_vault_note or names_lines:
        return text
    if style is _ListStyle.PATHS:
        return text if is_note(name) else with_anchor(path, entry.anchor)
    if not is_linkable(path):
        return text
    if style is _ListStyle.WIKILINKS:
        return spell_entry(index, note, path, entry.anchor)
    target = without_md(index.resolver.spell(path, note, LinkFormat.RELATIVE)).removeprefix("./")
    if index.resolver.resolve(target, note) != path:
        target = f"./{target}"
    destination = with_anchor(f"{target}.md", entry.anchor)
    return format_link(destination, without_md(name_of(path)), markdown=True)


def _edit_note(index: Index, note_edit: _NoteEdit, name: str) -> Change:
    """Return the change that makes the removals in one note, and the additions under `name`."""
    note = note_edit.note
    original = index.read_for_edit(note)

    # Additions come first, so that a property whose entries are all replaced keeps its place.
    data = original
    if note_edit.additions:
        data = apply_splices(data, [plan_append(Document(data, note), name, *note_edit.additions)])
    if note_edit.removals:
        cuts = list(list_cuts(index, note, note_edit.removals))
        data = apply_splices(data, plan_remarks(Document(data, note), cuts))
        data = apply_splices(data, plan_cuts(Document(data, note), cuts))
    return plan_change(index, note, original, [Splice(0, len(original), data)])


def _list_general_properties(index: Index) -> list[str]:
    """Return the vault's input properties that can hold any input."""
    return [name for name in index.config.input_properties if _GENERAL_PROPERTY.fullmatch(name)]


def _find_usual_property(index: Index) -> str:
    """Return the general input property that the vault uses most, or `inputs` if it has none."""
    sample = index.checked_files_with(Trait.LISTS_INPUTS)[:_SAMPLE_SIZE]
    uses = Counter(name for path in sample for name in index.facts(path).property_names)
    return max(_list_general_properties(index), key=uses.__getitem__, default=PropertyName.INPUTS)


def _choose_property(index: Index, note: str, usual: str) -> str:
    """Return the property to add to: a general one that the note has, or else the usual one."""
    for name in _list_general_properties(index):
        if name in index.facts(note).property_names:
            return name
    return usual


def _plan_inputs_setting(index: Index) -> Change:
    """Return the change to vaultdag.toml that makes `inputs` an input property."""

    def add_inputs(settings: MutableMapping[str, object]) -> None:
        written = settings.get("input-properties")
        if isinstance(written, list):
            written.append(PropertyName.INPUTS.value)
        else:
            names = [*index.config.input_properties, PropertyName.INPUTS.value]
            settings["input-properties"] = names

    return rewrite_settings(index, add_inputs)


def _fork_with_inputs_property(index: Index) -> Index:
    """Return the index as it will be once `inputs` is an input property."""
    names = (*index.config.input_properties, PropertyName.INPUTS.value)
    config = index.config._replace(input_properties=names)
    return fork_with_settings(index, index.settings._replace(config=config))
