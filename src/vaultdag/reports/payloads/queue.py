"""The JSON of `stale`, `why`, `review` and `checklist`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NotRequired, TypedDict

if TYPE_CHECKING:
    from vaultdag.adoption.results import LateNote
    from vaultdag.checklist.ticks import ChecklistResult
    from vaultdag.diffs.causes import Cause
    from vaultdag.freshness.inputs import ChangeKind
    from vaultdag.freshness.states import State
    from vaultdag.passages.records import Passage
    from vaultdag.reviews.by_change import QueueChange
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
    relevance: NotRequired[float]  # only if it is stale, and the queue is ranked
    revised: NotRequired[bool]  # only if it is stale


class PassagePayload(TypedDict):
    """Some lines of a stale note that the change to an input most likely affects."""

    line: int
    endLine: int
    input: str
    text: str
    shared: list[str]


class CommitPayload(TypedDict):
    """One commit behind a change."""

    hash: str
    author: str
    date: str
    subject: str


class ChangePayload(TypedDict):
    """One changed input, with the paths of the notes that it made stale."""

    input: str
    seen: str
    notes: list[str]
    commits: list[CommitPayload]
    causes: NotRequired[list[CausePayload]]  # only where diffs are asked for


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
    changes: NotRequired[list[ChangePayload]]  # with --by-change
    retired: NotRequired[int]  # left out if no note is retired


class ExplanationPayload(QueueItemPayload):
    """The output of `why`: the note itself, and then what lies behind its state."""

    seen: str
    reviewed: str | None
    commit: str | None
    basis: str
    upstream: list[QueueItemPayload]
    trimmed: list[str]
    passages: list[PassagePayload]
    reason: str | None
    agent: bool
    retired: bool


class NoteCausePayload(CausePayload):
    """A cause, with the key of the note that has it."""

    node: str


class ReviewPayload(TypedDict):
    """The output of `review`."""

    reviewed: list[str]
    skipped: list[str]
    recorded: list[NoteCausePayload]
    remaining: list[NoteCausePayload]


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
    if item.relevance is not None:
        payload["relevance"] = item.relevance
    if item.state == "stale":
        payload["revised"] = item.revised
    return payload


def serialize_passage(passage: Passage) -> PassagePayload:
    """Return one passage of a stale note as JSON."""
    return {
        "line": passage.line,
        "endLine": passage.end_line,
        "input": passage.input,
        "text": passage.text,
        "shared": list(passage.shared),
    }


def serialize_change(change: QueueChange, *, with_diffs: bool = False) -> ChangePayload:
    """Return one changed input as JSON."""
    payload: ChangePayload = {
        "input": change.input,
        "seen": change.seen,
        "notes": change.notes,
        "commits": [
            {
                "hash": commit.hash,
                "author": commit.author,
                "date": commit.date,
                "subject": commit.subject,
            }
            for commit in change.commits
        ],
    }
    if with_diffs:
        payload["causes"] = [_serialize_cause(cause, with_diff=True) for cause in change.causes]
    return payload


def serialize_queue(
    queue: Queue,
    *,
    history: Iterable[LateNote] | None = None,
    changes: Iterable[QueueChange] | None = None,
) -> QueuePayload:
    """Return the JSON of `stale`, with what `--history` or `--by-change` found."""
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
    if changes is not None:
        payload["changes"] = [serialize_change(change) for change in changes]
    if queue.retired:
        payload["retired"] = queue.retired
    return payload


def serialize_explanation(
    explanation: Explanation, *, with_upstream_diffs: bool = True
) -> ExplanationPayload:
    """Return the JSON of `why`."""
    return {
        **serialize_queue_item(explanation.entry, with_diffs=True),
        "seen": explanation.seen,
        "reviewed": explanation.reviewed,
        "commit": explanation.commit or None,
        "basis": explanation.basis,
        "upstream": [
            serialize_queue_item(item, with_diffs=with_upstream_diffs)
            for item in explanation.upstream
        ],
        "trimmed": list(explanation.trimmed),
        "passages": [serialize_passage(passage) for passage in explanation.passages],
        "reason": explanation.reason or None,
        "agent": explanation.by_agent,
        "retired": explanation.retired,
    }


def serialize_review(review: Review) -> ReviewPayload:
    """Return the JSON of `review`."""
    return {
        "reviewed": list(review.reviewed),
        "skipped": list(review.skipped),
        "recorded": _serialize_causes_by_note(review.causes),
        "remaining": _serialize_causes_by_note(review.remaining),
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


def _serialize_causes_by_note(causes: Mapping[str, Iterable[Cause]]) -> list[NoteCausePayload]:
    return [
        {"node": key, "input": cause.input, "change": cause.change}
        for key in causes
        for cause in causes[key]
    ]


def _serialize_lag(lag: LateNote) -> LagPayload:
    return {"node": lag.node, "path": lag.path, "commits": lag.commits, "inputs": lag.inputs}
