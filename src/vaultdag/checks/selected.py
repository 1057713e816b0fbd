"""Which checks select a note. Each note that one selects is filed under a key for that check."""

from vaultdag.index.index import Index
from vaultdag.index.schema import NoteRuleTables


def selected_key(check_name: str) -> str:
    """Return the key that a check records as read for each note that it selects."""
    return f"selected:{check_name}"


def selects_any_note(index: Index, check_name: str) -> bool:
    """Return whether a check selected some note when it last ran."""
    return selected_key(check_name) in index.open_tables(NoteRuleTables).readers
