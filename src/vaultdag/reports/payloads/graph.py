"""The JSON of the commands about links and inputs: `links`, `impact`, `inputs` and `mermaid`."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, NotRequired, TypedDict

from vaultdag.syntax.facts import LinkFlag

if TYPE_CHECKING:
    from vaultdag.diagrams.plan import DiagramResult
    from vaultdag.impact import Dependent, Via
    from vaultdag.index.entry import Entry
    from vaultdag.index.links import Edge, LinkCounts, NoteLinks
    from vaultdag.refactor.results import InputsResult


class LinkPayload(TypedDict):
    """One link: where it is written, and the file that it resolves to, if any."""

    path: str
    line: int
    column: int
    text: str
    target: str | None
    embed: bool


class NoteLinksPayload(TypedDict):
    """The output of `links` for one file."""

    path: str
    links: list[LinkPayload]
    backlinks: list[LinkPayload]


class LinkCountsPayload(TypedDict):
    """The output of `links` for a folder. Each side is `{note: {target: count}}`."""

    resolved: dict[str, dict[str, int]]
    unresolved: dict[str, dict[str, int]]


class DependentPayload(TypedDict):
    """One place that depends on `target`, which is the path that was asked about."""

    target: str
    path: str
    line: int
    via: Via
    depth: int
    reviewed: str | None


class ImpactPayload(TypedDict):
    """The output of `impact`."""

    rows: list[DependentPayload]


class EntryStatus(StrEnum):
    """What came of looking up one entry of an input property."""

    TRACKED = "tracked"  # it names a file, or a part of one, that exists
    UNTRACKED = "untracked"  # it names no file, like a citation
    UNKNOWN = "unknown"  # it names something that is not there


class EntryPayload(TypedDict):
    """One entry of an input property, with the file and anchor that it names."""

    entry: str
    line: int
    status: EntryStatus
    target: str | None
    anchor: str | None
    ignoredPart: NotRequired[str]  # such as `#L40-L60`, where the whole file is tracked instead


class NoteInputsPayload(TypedDict):
    """One note's entries."""

    path: str
    inputs: list[EntryPayload]


class InputsPayload(TypedDict):
    """The output of `inputs`."""

    notes: list[NoteInputsPayload]
    edited: list[str]
    diff: NotRequired[str]  # with --dry-run


class DiagramPayload(TypedDict):
    """The output of `mermaid` when it prints the diagram."""

    diagram: str


class DiagramRunPayload(TypedDict):
    """The output of `mermaid --write` and `mermaid --check`."""

    nodeCount: int
    written: list[str]
    current: list[str]
    edited: list[str]
    faults: list[str]
    checked: bool


def serialize_note_links(note: NoteLinks) -> NoteLinksPayload:
    """Return the JSON of `links` for one file."""
    return {
        "path": note.path,
        "links": [_serialize_link(edge) for edge in note.links],
        "backlinks": [_serialize_link(edge) for edge in note.backlinks],
    }


def serialize_link_counts(counts: LinkCounts) -> LinkCountsPayload:
    """Return the JSON of `links` for a folder."""
    return {"resolved": counts.resolved, "unresolved": counts.unresolved}


def serialize_dependent(dependent: Dependent) -> DependentPayload:
    """Return one row of `impact` as JSON."""
    return {
        "target": dependent.target,
        "path": dependent.path,
        "line": dependent.line,
        "via": dependent.via,
        "depth": dependent.depth,
        "reviewed": dependent.reviewed,
    }


def serialize_impact(dependents: Iterable[Dependent]) -> ImpactPayload:
    """Return the JSON of `impact`."""
    return {"rows": [serialize_dependent(dependent) for dependent in dependents]}


def serialize_inputs(result: InputsResult, *, diff: str | None = None) -> InputsPayload:
    """Return the JSON of `inputs`. `diff` shows the edits that a dry run would make."""
    payload: InputsPayload = {
        "notes": [
            {"path": path, "inputs": [_serialize_entry(entry) for entry in entries]}
            for path, entries in result.inputs.items()
        ],
        "edited": [change.path for change in (*result.edits, *result.settings_edits)],
    }
    if diff is not None:
        payload["diff"] = diff
    return payload


def classify_entry(entry: Entry) -> EntryStatus:
    """Return whether an entry is tracked, untracked or unknown."""
    if entry.resolves:
        return EntryStatus.TRACKED
    if entry.is_untracked:
        return EntryStatus.UNTRACKED
    return EntryStatus.UNKNOWN


def serialize_diagram_run(run: DiagramResult, *, is_check: bool) -> DiagramRunPayload:
    """Return the JSON of `mermaid --write` or `mermaid --check`."""
    return {
        "nodeCount": run.node_count,
        "written": list(run.written),
        "current": list(run.current),
        "edited": list(run.edited),
        "faults": list(run.faults),
        "checked": is_check,
    }


def _serialize_link(edge: Edge) -> LinkPayload:
    link = edge.link
    return {
        "path": edge.source,
        "line": link.line,
        "column": link.column,
        "text": link.text,
        "target": edge.path,
        "embed": link.has(LinkFlag.EMBED),
    }


def _serialize_entry(entry: Entry) -> EntryPayload:
    payload: EntryPayload = {
        "entry": entry.text,
        "line": entry.line,
        "status": classify_entry(entry),
        "target": entry.resolved_path,
        "anchor": entry.anchor or None,
    }
    if entry.ignored_part:
        payload["ignoredPart"] = entry.ignored_part
    return payload
