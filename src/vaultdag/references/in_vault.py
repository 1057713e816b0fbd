"""The references in a whole vault: in its bases, its Dataview queries and vaultdag.toml.

The parsers are slow to import, so a vault that has no queries never imports them.
"""

from collections.abc import Callable, Iterator
from functools import partial

from vaultdag.index.delta import Delta, LinkedName
from vaultdag.index.index import Index
from vaultdag.index.schema import QueryTables
from vaultdag.index.terms import Trait, stem
from vaultdag.references.reference import Kind, Reference, Spelling
from vaultdag.references.targets import find_target
from vaultdag.sources.config import FILE_NAME
from vaultdag.sources.shared_state import read_state
from vaultdag.write.splice import Splice

# Given the file that holds a reference, returns the name that it should have, or None to leave it.
RenameInFile = Callable[[str, Reference], str | None]


def list_references_in(index: Index, path: str) -> list[Reference]:
    """Return the references in one file's queries, in order."""
    facts = index.facts(path)
    if not facts.has_queries:
        return []
    from vaultdag.references.search import list_references

    return list_references(facts)


def walk_references(index: Index) -> Iterator[tuple[str, Reference]]:
    """Yield every reference in the vault, after the path of the file that holds it."""
    for path in _list_files_with_queries(index):
        for reference in list_references_in(index, path):
            yield path, reference
    yield from _walk_settings(index)


def find_named_files(index: Index) -> set[str]:
    """Return the files and `folders/` that a query in another file names."""
    named = set()
    for source, reference in (*_walk_stored_references(index), *_walk_settings(index)):
        target = find_target(index, reference, source)
        if target and target != source:
            named.add(target)
    return named


def find_queries_of_linked_names(index: Index, delta: Delta) -> set[str]:
    """Return the files with a query that names, as a link would, a `LinkedName` of a delta."""
    return {
        source
        for source, reference in _walk_stored_references(index)
        if reference.kind is Kind.LINK and delta.affects(LinkedName(stem(reference.name)))
    }


def plan_renames(index: Index, rename: RenameInFile) -> dict[str, list[Splice]]:
    """Return the splices that rename the references in bases and Dataview queries, by file."""
    paths = _list_files_with_queries(index)
    if not paths:
        return {}
    from vaultdag.references.rewriting import rewrite_references

    splices = {
        path: rewrite_references(path, index.facts(path), partial(rename, path)) for path in paths
    }
    return {path: splices[path] for path in paths if splices[path]}


def has_expressions_in_settings(index: Index) -> bool:
    """Return whether vaultdag.toml has `retired` or a `[[check]]`."""
    return bool(index.config.retired or index.config.checks)


def _walk_settings(index: Index) -> Iterator[tuple[str, Reference]]:
    """Yield each reference in vaultdag.toml, after that file's path."""
    if not has_expressions_in_settings(index):
        return
    from vaultdag.references.settings import find_in_settings

    text = (read_state(index.files, FILE_NAME) or b"").decode("utf-8-sig")
    for reference in find_in_settings(text):
        yield FILE_NAME, reference


def _walk_stored_references(index: Index) -> Iterator[tuple[str, Reference]]:
    """Yield each query's references to files and folders, with only what finds their targets.

    They are stored, so that a query is parsed again only when it has been edited.
    """
    stored = index.open_tables(QueryTables).references
    for path in _list_files_with_queries(index):
        if path not in stored:
            stored[path] = tuple(
                (reference.kind.value, reference.name, reference.after)
                for reference in list_references_in(index, path)
                if reference.kind not in (Kind.TAG, Kind.PROPERTY)
            )
        for kind, name, after in stored[path]:
            yield path, Reference(Kind(kind), name, Spelling.BARE, span=(0, 0), after=after)


def _list_files_with_queries(index: Index) -> list[str]:
    """Return the bases and the notes with queries, without the reports that quote them."""
    return sorted(index.files_with(Trait.HAS_QUERY) - index.reports)
