"""The JSON of `query`."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    from vaultdag.expressions.conversion import Json
    from vaultdag.queries.results import FilterError, QueryResult, QueryRow


class QueryRowPayload(TypedDict):
    """A file, with one value for each column."""

    path: str
    values: list[Json]


class FilterErrorPayload(TypedDict):
    """A reason for which some files could not be tested."""

    message: str
    files: int
    example: str


class QueryPayload(TypedDict):
    """The result of `query`."""

    columns: list[str]
    rows: list[QueryRowPayload]
    errors: list[FilterErrorPayload]


def serialize_query(result: QueryResult) -> QueryPayload:
    """Return a query's result as JSON."""
    return {
        "columns": result.columns,
        "rows": [serialize_query_row(row) for row in result.rows],
        "errors": [_serialize_error(error) for error in result.errors],
    }


def serialize_query_row(row: QueryRow) -> QueryRowPayload:
    """Return one row as JSON."""
    return {"path": row.path, "values": row.values}


def _serialize_error(error: FilterError) -> FilterErrorPayload:
    return {"message": error.message, "files": error.files, "example": error.example}
