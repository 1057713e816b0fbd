"""The JSON of `stale`, `why`, `review`, `init` and `checklist`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NotRequired, TypedDict

if TYPE_CHECKING:
    from vaultdag.adoption.results import InitResult, LateNote
    from vaultdag.checklist.ticks import ChecklistResult
    from vaultdag.diffs.causes import Cause
    from vaultdag.freshness.inputs import ChangeKind
    from vaultdag.freshness.states import State
    from vaultdag.index.provenance import PropertyUsage
    from vaultdag.reviews.items import Explanation, Queue, QueueItem
    from vaultdag.reviews.review import Review
    from vaultdag.syntax.content import ChangeClass


class CausePayload(TypedDict):
    """One reason why a note is stale: an input, and how it changed."""

    input: str
    change: ChangeClass | ChangeKind
    diff: NotRequired[str]  # only in `why`
    pending: NotRequired[bool]  # only in `why`


class QueueItemPayload(TypedDict):
    """One node, with its state."""

    node: str
    path: str
    state: State
    waitingOn: list[str]
    causes: list[CausePayload]
    detail: NotRequired[str]  # why it is due or unreadable


class UnwatchedPayload(TypedDict):
    """How many things of each kind the queue does not look at."""

    edits: int
    excluded: int
    untracked: int


class LagPayload(TypedDict):
    """A never-reviewed note, and how many commits have changed its inputs since it was edited."""

    node: str
    path: str
    commits: int
    inputs: list[str]


class QueuePayload(TypedDict):
    """The output of `stale`."""

    baseline: bool
    drifted: list[str]
    nodeCount: int
    updated: bool
    nodes: list[QueueItemPayload]
    unwatched: NotRequired[UnwatchedPayload]  # left out if every count is 0
    history: NotRequired[list[LagPayload]]  # with --history


class ExplanationPayload(QueueItemPayload):
    """The output of `why`: the note itself, and then what lies behind its state."""

    seen: str
    reviewed: str | None
    commit: str | None
    basis: str
    upstream: list[QueueItemPayload]
    trimmed: list[str]


class ReviewPayload(TypedDict):
    """The output of `review`."""

    reviewed: list[str]
    skipped: list[str]


class UsagePayload(TypedDict):
    """How much one property is used to list inputs."""

    name: str
    notes: int
    entries: int
    tracked: int


class UnknownHistoryPayload(TypedDict):
    """The notes whose last review git cannot tell, all for one reason."""

    cause: str
    paths: list[str]


class AdoptionPayload(TypedDict):
    """The output of `init`."""

    properties: list[UsagePayload]
    offered: list[UsagePayload]
    roots: list[str]
    seeded: int
    written: list[str]
    nodes: list[QueueItemPayload]
    unknown: list[UnknownHistoryPayload]
    exclude: str | None


class ChecklistPayload(TypedDict):
    """The output of `checklist`."""

    reviewed: list[str]
    added: list[str]
    path: str | None


def serialize_queue_item(item: QueueItem, *, with_diffs: bool = False) -> QueueItemPayload:
    """Return one node of the queue as JSON."""
    payload: QueueItemPayload = {
        "node": item.node,
        "path": item.path,
        "state": item.state,
        "waitingOn": list(item.waiting_on),
        "causes": [_serialize_cause(cause, with_diff=with_diffs) for cause in item.causes],
    }
    if item.detail:
        payload["detail"] = item.detail
    return payload


def serialize_queue(queue: Queue, *, history: Iterable[LateNote] | None = None) -> QueuePayload:
    """Return the JSON of `stale`. `history` is what `--history` found."""
    payload: QueuePayload = {
        "baseline": queue.baseline,
        "drifted": queue.drifted,
        "nodeCount": queue.node_count,
        "updated": queue.updated,
        "nodes": [serialize_queue_item(item) for item in queue.nodes],
    }
    unwatched = queue.unwatched
    if unwatched.edits or unwatched.excluded or unwatched.untracked:
        payload["unwatched"] = {
            "edits": unwatched.edits,
            "excluded": unwatched.excluded,
            "untracked": unwatched.untracked,
        }
    if history is not None:
        payload["history"] = [_serialize_lag(lag) for lag in history]
    return payload


def serialize_explanation(explanation: Explanation) -> ExplanationPayload:
    """Return the JSON of `why`."""
    return {
        **serialize_queue_item(explanation.entry, with_diffs=True),
        "seen": explanation.seen,
        "reviewed": explanation.reviewed,
        "commit": explanation.commit or None,
        "basis": explanation.basis,
        "upstream": [serialize_queue_item(item, with_diffs=True) for item in explanation.upstream],
        "trimmed": list(explanation.trimmed),
    }


def serialize_review(review: Review) -> ReviewPayload:
    """Return the JSON of `review`."""
    return {"reviewed": list(review.reviewed), "skipped": list(review.skipped)}


def serialize_adoption(adoption: InitResult) -> AdoptionPayload:
    """Return the JSON of `init`."""
    return {
        "properties": [_serialize_usage(usage) for usage in adoption.properties],
        "offered": [_serialize_usage(usage) for usage in adoption.offered],
        "roots": adoption.roots,
        "seeded": adoption.seeded,
        "written": adoption.written,
        "nodes": [serialize_queue_item(item) for item in adoption.nodes],
        "unknown": [
            {"cause": reason, "paths": paths} for reason, paths in adoption.unknown.items()
        ],
        "exclude": adoption.exclude,
    }


def serialize_checklist(result: ChecklistResult) -> ChecklistPayload:
    """Return the JSON of `checklist`."""
    return {"reviewed": list(result.reviewed), "added": list(result.added), "path": result.path}


def _serialize_cause(cause: Cause, *, with_diff: bool) -> CausePayload:
    payload: CausePayload = {"input": cause.input, "change": cause.change}
    if with_diff:
        payload["diff"] = cause.diff
        payload["pending"] = cause.pending
    return payload


def _serialize_lag(lag: LateNote) -> LagPayload:
    return {"node": lag.node, "path": lag.path, "commits": lag.commits, "inputs": lag.inputs}


def _serialize_usage(usage: PropertyUsage) -> UsagePayload:
    return {
        "name": usage.name,
        "notes": usage.notes,
        "entries": usage.entries,
        "tracked": usage.tracked,
    }
