"""The `retired` setting, a filter that selects the notes which have left the queue.

This module imports the expression language, so it is imported only if the vault has that setting.
"""

from collections.abc import Iterable

from vaultdag.errors import ConfigError, UsageError
from vaultdag.index.index import Index
from vaultdag.index.schema import TrackerTables
from vaultdag.ledger.view_rows import RepeatableVault
from vaultdag.queries.query import Query, parse_filter
from vaultdag.queries.views import Selection
from vaultdag.sources.config import FILE_NAME


def parse_retired(index: Index, source: str) -> Query:
    """Return the filter. Raise ConfigError unless it gives the same answer on every machine."""
    try:
        query = parse_filter(source)
    except UsageError as error:
        raise _make_error(index, str(error)) from None
    if part := query.find_unrepeatable_part():
        advice = "the queue must be the same everywhere, so test a property instead"
        raise _make_error(index, f"{part} may differ on another machine; {advice}")
    if function := query.find_unknown_function():
        raise _make_error(index, f"there is no function {function}()")
    if formula := query.find_unknown_formula():
        raise _make_error(index, f'the formula "{formula}" is not defined')
    return query


def select_retired(index: Index, paths: Iterable[str]) -> set[str]:
    """Return those of these notes that the filter selects, and store what else each test read.

    Raise ConfigError if the filter is faulty, or runs away.
    """
    notes_by_read = index.open_tables(TrackerTables).retirement_reads
    vault = RepeatableVault(index)
    selection = Selection(parse_retired(index, index.config.retired), vault)
    selected = set()
    try:
        for path in sorted(paths):
            if selection.matches(path):
                selected.add(path)
            for key in vault.take_reads_beyond(path):
                notes_by_read.add(key, path)
    except UsageError as error:
        raise _make_error(index, str(error)) from None
    return selected


def _make_error(index: Index, reason: str) -> ConfigError:
    return ConfigError(f'{index.files.locate(FILE_NAME)}: "retired" cannot be used: {reason}')
