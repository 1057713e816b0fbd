"""Suggesting the `retired` setting, where stale notes say that they are no longer kept up."""

import json
from collections import Counter
from collections.abc import Iterable

from vaultdag.adoption.results import Retirement
from vaultdag.freshness.states import State
from vaultdag.index.index import Index
from vaultdag.reviews.items import QueueItem

_STATUS_PROPERTIES = ("status", "state")
# `done` is left out, since a finished note may well have to stay true.
_FINAL_STATUSES = (
    *("superseded", "archived", "deprecated", "obsolete", "retired"),
    *("rejected", "withdrawn", "abandoned", "cancelled", "canceled"),
)


def suggest_retirement(index: Index, queue: Iterable[QueueItem]) -> Retirement | None:
    """Return a filter for the stale notes that have a status such as `superseded`, if any do.

    It includes the filter that the vault has already.
    """
    tests = [_write_test(index, item.path) for item in queue if item.state is State.STALE]
    counts = Counter(test for test in tests if test)
    if not counts:
        return None
    parts = filter(None, [index.config.retired, *sorted(counts)])
    return Retirement(" || ".join(parts), notes=counts.total())


def _write_test(index: Index, path: str) -> str | None:
    """Return an expression that selects the notes with this one's status, if that is final."""
    properties = index.facts(path).properties
    for name in _STATUS_PROPERTIES:
        for _, item in properties.find_pairs(name):
            for value in item.children if item.is_list else [item]:
                words = value.text.lower().split() if value.is_scalar else []
                if not words or words[0] not in _FINAL_STATUSES:
                    continue
                if item.is_list:
                    return f"list({name}).contains({json.dumps(value.text)})"
                if len(words) > 1:  # as in "superseded by ADR 7"
                    return f"{name}.startsWith({json.dumps(value.text.split()[0])})"
                return f"{name} == {json.dumps(value.text)}"
    return None
