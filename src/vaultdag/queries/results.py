"""The answer to `vaultdag query`, with every value in the form that JSON can hold."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from vaultdag.errors import UsageError
from vaultdag.expressions.conversion import Json
from vaultdag.queries.query import Query
from vaultdag.queries.vault import IndexedVault
from vaultdag.queries.views import Selection, cell_to_json

MAX_CHARACTERS = 100_000_000  # in all the values of a result together


class QueryRow(NamedTuple):
    """A file that a query selected, with one value for each column."""

    path: str
    values: list[Json]


class FilterError(NamedTuple):
    """A reason for which a filter had no value, with how many files it left out, and the first."""

    message: str
    files: int
    example: str


class QueryResult(NamedTuple):
    """The headings of a query's columns, its rows, and why any files could not be tested."""

    columns: list[str]
    rows: list[QueryRow]
    errors: list[FilterError]


def run_query(query: Query, vault: IndexedVault, this: str | None) -> QueryResult:
    """Return a query's rows. Raise UsageError if an expression runs away."""
    selection = Selection(query, vault, this)
    rows = []
    size = 0
    for path in selection.arrange(selection.list_matches()):
        values = [cell_to_json(selection.read_cell(column, path)) for column in query.columns]
        size += len(str(values))
        if size > MAX_CHARACTERS:
            raise UsageError(
                f"the query was stopped at {path}, because its columns hold more than "
                f"{MAX_CHARACTERS:,} characters"
            )
        rows.append(QueryRow(path, values))
    return QueryResult(list(query.headings), rows, _count_errors(selection.errors.items()))


def _count_errors(errors: Iterable[tuple[str, str]]) -> list[FilterError]:
    """Return each message once, the most common first, given pairs of a path and a message."""
    counts: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for path, message in sorted(errors):
        counts[message] += 1
        examples.setdefault(message, path)
    return [FilterError(text, count, examples[text]) for text, count in counts.most_common()]
