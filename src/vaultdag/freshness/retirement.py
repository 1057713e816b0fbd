"""Deciding which notes are retired: kept as they are, and never queued for review."""

from collections.abc import Set as AbstractSet

from vaultdag.index.index import Index
from vaultdag.index.terms import HasProperty
from vaultdag.syntax.content import RETIRING_WORD
from vaultdag.syntax.properties import PropertyName


def find_retired(index: Index, among: AbstractSet[str] | None = None) -> set[str]:
    """Return the notes whose `vaultdag-ignore` property lists `stale`, `among` these or all.

    The word `all` there means every lint rule, and retires nothing.
    """
    retired = set()
    for path in index.files_with(HasProperty(PropertyName.IGNORE), among=among):
        requests = index.facts(path).properties.texts(PropertyName.IGNORE)
        if any(RETIRING_WORD.search(request) for request in requests):
            retired.add(path)
    return retired
