"""Finding the properties in which a vault already says what its notes were written from."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from vaultdag.groups import group_by_key
from vaultdag.index.entry import Entry
from vaultdag.index.index import Index
from vaultdag.index.inputs import entries_in_property
from vaultdag.index.refresh import fork_with_settings
from vaultdag.index.terms import ANY_PROPERTY
from vaultdag.sources.discovery import is_hidden, is_outside, is_under
from vaultdag.syntax.file_names import folder_of, is_note, name_of

# Names that say that a property lists inputs, once `-`, `_` and spaces are dropped.
_INPUT_NAMES = ("sources", "source", "dependson", "basedon", "derivedfrom", "translationof")
# A name that suggests as much, with a space before each of its words: one that has a word such as
# "references" or "informed", or that ends in "from".
_SUGGESTS_SOURCE = re.compile(
    r" (?:source|src|input|depend|deps|base[ds] ?on|basis|deriv|inform|inspired|origin|provenance"
    r"|upstream|evidence|referenc|refs?\b|cites|citation|bibliograph|requires|prereq|uses\b"
    r"|builds ?on|draws ?on|implements|summari[sz]es|summary ?of|translat(?:es|ion ?of)|raw\b"
    r"|fuente|fonte|quelle|bronnen)|from$|来源|來源|出典|参考|источник"
)
# A name that points the other way, from a source to what was written from it.
_SUGGESTS_READER = re.compile(
    r" (?:(?:referenced|cited|sourced) ?(?:by|in)|depend[ae]nts|depended|informs|derivatives"
    r"|(?:source|input|basis|evidence|prerequisite)s? ?(?:of|for|to))\b"
)

# How many notes are looked at to decide whether to offer a property.
_SAMPLE_SIZE = 200

# A folder that is named for a language, such as `en`, `pt-BR` or `zh_Hans`.
_LANGUAGE_FOLDER = re.compile(
    r"(ar|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|id|it|ja|ko|nl|no|pl|pt|ro|ru|sv|th|tr|uk|vi|zh)"
    r"([-_]\w{2,4})?",
    re.IGNORECASE,
)

# The entries of one property, by the path of each note that has any.
_EntriesByNote = dict[str, list[Entry]]


class PropertyUsage(NamedTuple):
    """How much one property is used, and how well it would work as a list of inputs."""

    name: str  # in lower case
    notes: int  # how many notes have entries in it
    entries: int  # how many entries they have in all
    tracked: int  # how many of those resolve, so that vaultdag can watch them


class Provenance(NamedTuple):
    """What a vault's notes already say about their inputs."""

    properties: list[PropertyUsage]  # those to take as input properties, or taken before
    offered: list[PropertyUsage]  # others that may list inputs, which the user may want to take
    roots: list[str]  # the configured roots, and then more that those properties lead into
    languages: list[str]  # sibling folders that may be translations, the original first


class _NamedFiles(NamedTuple):
    """The files that the entries of one property name."""

    present: list[str]
    lost: list[str]  # those that were deleted or moved away


def find_provenance(
    index: Index,
    asked: list[str],
    *,
    with_offers: bool = True,
    find_lost_files: Callable[[Entry], list[str]] | None = None,
) -> Provenance:
    """Return the properties that list inputs, and the places outside the vault that they name.

    A property is taken if it is configured or `asked` for, or if it has a name such as `sources`
    and at least one of its entries resolves, or names a file that `find_lost_files` knows to have
    gone. Without `with_offers`, no others are looked at.
    """
    notes_by_property = group_notes_by_property(index)
    names = sorted(notes_by_property)
    certain = [name for name in names if name in asked or name in index.config.input_properties]
    likely = [name for name in names if _squeeze(name) in _INPUT_NAMES and name not in certain]
    candidates = {name: notes_by_property[name] for name in certain + likely}

    # An entry that names nothing in the vault may name a file beside it, in the same repository.
    entries = _resolve_properties(index, candidates)
    trial_roots = [] if _all_name_files(entries) else _list_sibling_paths(index)
    if trial_roots:
        entries = _resolve_properties(_fork_with_roots(index, trial_roots), candidates)

    usages = [_count_usage(name, entries[name]) for name in candidates]
    named = {name: _list_named_files(entries[name], find_lost_files) for name in candidates}
    taken = [
        usage
        for usage in usages
        if usage.notes and (usage.name in certain or usage.tracked or named[usage.name].lost)
    ]
    new_roots = _keep_used_roots(trial_roots, [named[usage.name] for usage in taken])

    offered = []
    if with_offers:
        for name in names:
            notes = notes_by_property[name]
            if name not in candidates and _is_worth_offering(index, name, notes):
                offered.append(_count_usage(name, _resolve_property(index, name, notes)))

    return Provenance(
        properties=taken,
        offered=offered,
        roots=[*index.config.roots, *new_roots],
        languages=_find_language_folders(index, entries),
    )


def group_notes_by_property(index: Index) -> dict[str, list[str]]:
    """Return the checked notes that have each property, by its name in lower case."""
    notes = index.checked_files_with(ANY_PROPERTY)
    return group_by_key(
        (name, path) for path in notes for name in set(index.facts(path).property_names)
    )


def _squeeze(name: str) -> str:
    """Return a property's name without separators, so that `based on` equals `based_on`."""
    return re.sub("[-_ ]", "", name)


def _resolve_properties(
    index: Index, notes_by_property: dict[str, list[str]]
) -> dict[str, _EntriesByNote]:
    """Return the entries of several properties, by the property's name."""
    return {
        name: _resolve_property(index, name, notes) for name, notes in notes_by_property.items()
    }


def _resolve_property(index: Index, name: str, notes: list[str]) -> _EntriesByNote:
    """Return what these notes would list, if `name` were an input property."""
    by_note = {note: entries_in_property(index, note, name) for note in notes}
    return {note: entries for note, entries in by_note.items() if entries}


def _flatten(by_note: _EntriesByNote) -> list[Entry]:
    """Return the entries of all the notes in one list."""
    return [entry for entries in by_note.values() for entry in entries]


def _all_name_files(by_property: dict[str, _EntriesByNote]) -> bool:
    """Return whether every entry of these properties names a file or a glob that exists."""
    return all(
        entry.resolved_path for by_note in by_property.values() for entry in _flatten(by_note)
    )


def _list_named_files(
    by_note: _EntriesByNote, find_lost_files: Callable[[Entry], list[str]] | None
) -> _NamedFiles:
    """Return the files that one property's entries name, or used to."""
    named = _NamedFiles(present=[], lost=[])
    for entry in _flatten(by_note):
        if entry.resolved_path:
            named.present.append(entry.resolved_path)
        elif find_lost_files:
            named.lost.extend(find_lost_files(entry))
    return named


def _count_usage(name: str, by_note: _EntriesByNote) -> PropertyUsage:
    """Return the counts of one property's notes and entries."""
    entries = _flatten(by_note)
    tracked = sum(entry.resolves for entry in entries)
    return PropertyUsage(name, notes=len(by_note), entries=len(entries), tracked=tracked)


def _is_worth_offering(index: Index, name: str, notes: list[str]) -> bool:
    """Return whether a property has a name that suggests a source, and mostly names notes.

    A daily note does not count, since any date names one.
    """
    words = " " + re.sub("[-_]", " ", name)
    if not _SUGGESTS_SOURCE.search(words) or _SUGGESTS_READER.search(words):
        return False
    entries = _flatten(_resolve_property(index, name, notes[:_SAMPLE_SIZE]))
    paths = [entry.resolved_path for entry in entries if entry.resolved_path and entry.resolves]
    sources = [path for path in paths if is_note(path) and not index.obsidian.is_daily(path)]
    return len(sources) > len(entries) / 2


def _list_sibling_paths(index: Index) -> list[str]:
    """Return the files and folders beside the vault, and beside each folder above it.

    It goes up as far as the top of the repository. It leaves out what is hidden, is a symlink, or
    is under a root already.
    """
    levels = index.repository.count("/")
    vault_and_above = {index.normalize("../" * level) for level in range(levels + 1)}
    siblings = []
    for level in range(1, levels + 1):
        parent = "../" * level
        location = index.files.locate(parent)
        if os.path.samefile(location, os.path.expanduser("~")):
            continue  # In a repository of dotfiles, the home folder is no part of the project.
        for name in sorted(os.listdir(location)):
            path = parent + name
            if is_hidden(name) or index.normalize(path) in vault_and_above:
                continue
            if not index.is_under_roots(path) and not os.path.islink(index.files.locate(path)):
                siblings.append(path)
    return siblings


def _fork_with_roots(index: Index, roots: list[str]) -> Index:
    """Return the index as it would be with these added to the vault's roots."""
    config = index.config._replace(roots=(*index.config.roots, *roots))
    return fork_with_settings(index, index.settings._replace(config=config))


def _keep_used_roots(roots: list[str], properties: list[_NamedFiles]) -> list[str]:
    """Return those of `roots` under which some entry of these properties names a file."""
    outside = {
        path for named in properties for path in named.present + named.lost if is_outside(path)
    }
    return [root for root in roots if any(is_under(path, root) for path in outside)]


def _find_language_folders(index: Index, by_property: dict[str, _EntriesByNote]) -> list[str]:
    """Return the largest set of two or more sibling folders that are named for languages.

    The original comes first: the folder that notes name most as their input, or else the English
    one, or else the largest. There is nothing to suggest if the settings already make some folder
    a translation.
    """
    if index.config.mirrors:
        return []
    folders = [folder for folder in index.folders if _LANGUAGE_FOLDER.fullmatch(name_of(folder))]
    by_parent = group_by_key((folder_of(folder), f"{folder}/") for folder in folders)
    siblings = max(by_parent.values(), key=len, default=[])
    if len(siblings) < 2:
        return []
    originals = [
        entry.resolved_path
        for by_note in by_property.values()
        for note, entries in by_note.items()
        for entry in entries
        if entry.resolved_path and _crosses_folders(note, entry.resolved_path, siblings)
    ]

    def rank(folder: str) -> tuple[int, bool, int]:
        is_english = name_of(folder.rstrip("/")).lower().startswith("en")
        size = sum(path.startswith(folder) for path in index.paths)
        return sum(path.startswith(folder) for path in originals), is_english, size

    return sorted(siblings, key=rank, reverse=True)


def _crosses_folders(reader: str, path: str, folders: list[str]) -> bool:
    """Return whether a note in one of these folders reads a file that is outside that folder."""
    return any(reader.startswith(folder) and not path.startswith(folder) for folder in folders)
