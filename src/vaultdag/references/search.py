"""Finding every literal reference in a base or a Dataview query."""

from functools import lru_cache

from vaultdag.references.in_dataview import find_in_dataview
from vaultdag.references.places import QueryMap
from vaultdag.references.reference import Reference
from vaultdag.syntax.facts import FileFacts, QueryLanguage, QueryText


def list_references(facts: FileFacts) -> list[Reference]:
    """Return the references in all of a file's queries, in order."""
    return [reference for query in facts.queries for reference in find_references(query)]


def find_references(query: QueryText) -> list[Reference]:
    """Return the references in one query, in order, each with its place in the file."""
    places = QueryMap(query)
    references = []
    for reference, span in _read_query(query.language, query.text):
        start, end, line, column = places.locate(*span)
        references.append(reference._replace(start=start, end=end, line=line, column=column))
    return references


@lru_cache(maxsize=256)
def _read_query(language: QueryLanguage, text: str) -> list[tuple[Reference, tuple[int, int]]]:
    """Return a query's references in order, each with the characters of `text` that it covers."""
    if language is QueryLanguage.DATAVIEW:
        return [(reference, reference.span) for reference in find_in_dataview(text)]
    from vaultdag.references.in_bases import find_in_base  # slow to import

    return find_in_base(text)
