"""Which of a vault's problems `nightly` has not reported yet.

A stale note is remembered cause by cause, so that it is reported again when a further input
changes or a change grows more serious, but not when one is taken back.
"""

from collections.abc import Set
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from vaultdag.diffs.causes import Cause
from vaultdag.freshness.inputs import ChangeKind
from vaultdag.freshness.states import State
from vaultdag.reports.news import ProblemKey, Problems, make_node_key
from vaultdag.reviews.items import QueueItem, drop_named_inputs, order_by_relevance
from vaultdag.reviews.queue import Freshness
from vaultdag.syntax.content import TRIVIAL_CLASSES


class _Gravity(IntEnum):
    """How serious a change to an input is. The numbers are stored between runs."""

    TRIVIAL = 0
    CONTENT = 1
    MISSING = 2


class News(NamedTuple):
    """What one night has found in one vault.

    Attributes:
        problems: Those that were not reported before, with the most relevant notes first.
        reported_before: How many others are still open.
        keys: What counts as reported once `problems` have been.
    """

    problems: Problems
    reported_before: int
    keys: set[ProblemKey]


def find_news(problems: Problems, freshness: Freshness, reported: Set[ProblemKey]) -> News:
    """Sort a vault's open problems into the new and the old, given the keys of earlier runs.

    A waiting note is no problem of its own, and nor is a changed input that a stale note names.
    """
    findings = {key: found for key, found in problems.findings.items() if key not in reported}
    keys = set(problems.findings)
    key_by_path = {item.path: key for key, item in problems.queue_items.items()}
    new_items = []
    reported_before = len(problems.findings) - len(findings)
    for item in drop_named_inputs(problems.queue_items.values()):
        # Being stale or waiting hides that a note is due, which is no news when it shows again.
        keys |= {make_node_key(item.node, State.DUE)} & reported
        if item.state is State.WAITING:
            continue
        key = key_by_path[item.path]
        keys_by_cause = _make_cause_keys(item, freshness)
        item_keys = set().union(*keys_by_cause.values()) or {key}
        keys |= item_keys
        # Version 0.2.0 stored a stale note's own key, which stands for the causes that it has now.
        if item_keys <= reported or key in reported:
            reported_before += 1
        else:
            new_first = sorted(item.causes, key=lambda cause: keys_by_cause[cause] <= reported)
            new_items.append(replace(item, causes=tuple(new_first)))

    items = {key_by_path[item.path]: item for item in order_by_relevance(freshness.rank(new_items))}
    return News(Problems(findings, items), reported_before, keys)


def _make_cause_keys(item: QueueItem, freshness: Freshness) -> dict[Cause, set[ProblemKey]]:
    """Return for each of a note's causes a key for its gravity, and one for each that is lower.

    A key holds the input's reviewed digest, so a change after a review is always a new one.
    """
    changes = freshness.assessment.status_of(item.path).changes
    reviewed_digests = {change.name: change.pair.recorded_digest or "" for change in changes}
    keys: dict[Cause, set[ProblemKey]] = {}
    for cause in item.causes:
        start = ("cause", item.node, cause.input, reviewed_digests[cause.input])
        keys[cause] = {(*start, str(level.value)) for level in _Gravity if level <= _weigh(cause)}
    return keys


def _weigh(cause: Cause) -> _Gravity:
    if cause.change in TRIVIAL_CLASSES:
        return _Gravity.TRIVIAL
    return _Gravity.MISSING if cause.change is ChangeKind.MISSING else _Gravity.CONTENT
