"""What the rules about bases and Dataview queries share.

The parsers are slow to import, so each function imports them only once a query needs them.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from vaultdag.findings.context import Context
from vaultdag.references.reference import Kind, Reference, Spelling, has_placeholder
from vaultdag.syntax.facts import QueryLanguage, QueryText

if TYPE_CHECKING:
    from vaultdag.queries.bases import Base
    from vaultdag.references.misses import Miss

_MESSAGES = {
    Kind.FOLDER: 'the query names the folder "{}", which does not exist',
    Kind.PATH_START: 'the query looks for paths that begin with "{}", and none does',
    Kind.PATH: 'the query names the file "{}", which does not exist',
    Kind.SOURCE: 'the query reads from "{}", which is not a folder or a note',
    Kind.FILE_NAME: 'the query looks for a file called "{}", and there is none',
    Kind.LINK: 'the query names the note "{}", which does not exist',
    Kind.TAG: 'the query names the tag "{}", which no note has',
    Kind.PROPERTY: 'the query names the property "{}", which no note has',
}


def list_bases(context: Context, path: str) -> Iterator[tuple[QueryText, "Base"]]:
    """Yield each base in a file, unless it is in a comment or a template has yet to complete it."""
    for query in context.index.facts(path).queries:
        if query.language is QueryLanguage.BASE and not query.is_commented:
            from vaultdag.references.in_bases import load_base

            base = load_base(query.text)
            if not (base.faults and has_placeholder(query.text)):
                yield query, base


def find_misses(context: Context, path: str) -> Iterator[tuple[Reference, "Miss"]]:
    """Yield each reference in a file's filters, formulas and `FROM` clauses that matches nothing.

    A column may well be empty, and a note that cannot be opened may hold any tag or property.
    """
    from vaultdag.references.misses import MissFinder
    from vaultdag.references.search import find_references

    if context.has_unopened_notes:
        return
    finder = context.compute_once(MissFinder)
    for query in context.index.facts(path).queries:
        if query.is_commented:
            continue
        for reference in find_references(query):
            if reference.spelling is Spelling.COLUMN:
                continue
            if miss := finder.find(reference, path, context.moves):
                yield reference, miss


def describe_miss(reference: Reference) -> str:
    """Return the message for a reference that matches nothing."""
    return _MESSAGES[reference.kind].format(show_name(reference, reference.name))


def show_name(reference: Reference, name: str) -> str:
    """Return a name of a reference's kind as people write it, which for a tag is with its `#`."""
    return f"#{name}" if reference.kind is Kind.TAG else name
