"""Deciding which notes are retired: kept as they are, and never queued for review."""

from collections.abc import Set as AbstractSet

from vaultdag.index.delta import Delta
from vaultdag.index.index import Index
from vaultdag.index.schema import TrackerTables
from vaultdag.index.terms import HasProperty
from vaultdag.syntax.content import RETIRING_WORD
from vaultdag.syntax.file_names import is_note
from vaultdag.syntax.properties import PropertyName


def find_retired(index: Index, among: AbstractSet[str] | None = None) -> set[str]:
    """Return the notes that are retired, `among` these or all.

    Those are the notes that the `retired` setting selects, and those whose `vaultdag-ignore`
    property lists `stale`. The word `all` there means every lint rule, and retires nothing.
    Raise ConfigError if the setting is faulty.
    """
    retired = set()
    for path in index.files_with(HasProperty(PropertyName.IGNORE), among=among):
        requests = index.facts(path).properties.texts(PropertyName.IGNORE)
        if any(RETIRING_WORD.search(request) for request in requests):
            retired.add(path)
    if index.config.retired and (among is None or among):
        from vaultdag.freshness.retired_filter import select_retired  # it is slow to import

        paths = index.all_paths if among is None else filter(index.has_file, among)
        retired |= select_retired(index, filter(is_note, paths))
    return retired


def take_notes_to_retest(index: Index, delta: Delta) -> set[str]:
    """Return the notes for which the `retired` filter read some other thing that has changed.

    Those reads are forgotten, so the caller must pass the notes to `find_retired`.
    """
    notes_by_read = index.open_tables(TrackerTables).retirement_reads
    if not notes_by_read:
        return set()
    from vaultdag.queries.reads import list_changed_keys

    notes: set[str] = set()
    for key in list_changed_keys(delta):
        notes.update(notes_by_read.pop(key, ()))
    return notes
