"""Results in the shapes of `--json` and the MCP server. docs/formats.md lists them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from vaultdag.syntax.facts import Flag

if TYPE_CHECKING:
    from vaultdag.adoption.plan import Adoption
    from vaultdag.findings.finding import Finding, Group, LintResult
    from vaultdag.index.links import Edge, NoteLinks
    from vaultdag.reviews.queue import Entry, Explanation, Queue
    from vaultdag.reviews.review import Review

Payload = dict[str, Any]
VERSION = 1


def records(rows: Iterable[NamedTuple]) -> list[Payload]:
    return [row._asdict() for row in rows]


def _fields(result: object, *names: str) -> Payload:
    return {name: getattr(result, name) for name in names}


def finding_payload(finding: Finding) -> Payload:
    return _fields(finding, "rule", "node", "message", "severity", "path", "line", "column", "help")


def group_payload(group: Group) -> Payload:
    subject, count = group.subject or None, len(group.findings)
    return {"rule": group.rule, "subject": subject, "count": count, "suggestion": group.suggestion}


def lint_payload(result: LintResult) -> Payload:
    counts = {"nodeCount": result.node_count, "noteCount": result.note_count}
    counts |= _fields(result, "excluded", "accepted")
    return {"findings": list(map(finding_payload, result.findings)), **counts, "version": VERSION}


def entry_payload(entry: Entry, *, with_diffs: bool = False) -> Payload:
    causes = [
        _fields(cause, "input", "change", *["diff", "pending"] * with_diffs)
        for cause in entry.causes
    ]
    rest = {"waitingOn": list(entry.waiting_on), "causes": causes}
    return (
        _fields(entry, "node", "path", "state")
        | rest
        | ({"detail": entry.detail} if entry.detail else {})
    )


def queue_payload(queue: Queue) -> Payload:
    return {
        "baseline": queue.baseline,
        "drifted": queue.drifted,
        "nodeCount": queue.node_count,
        "updated": queue.updated,
        "nodes": list(map(entry_payload, queue.nodes)),
        **({"unwatched": queue.unwatched._asdict()} if any(queue.unwatched) else {}),
    }


def adoption_payload(adoption: Adoption) -> Payload:
    return {
        "properties": records(adoption.properties),
        "offered": records(adoption.offered),
        **_fields(adoption, "roots", "seeded", "written"),
        "nodes": list(map(entry_payload, adoption.nodes)),
        "unknown": [{"cause": cause, "paths": paths} for cause, paths in adoption.unknown.items()],
        "exclude": adoption.exclude or None,
    }


def why_payload(explanation: Explanation) -> Payload:
    return entry_payload(explanation.entry, with_diffs=True) | {
        "seen": explanation.seen,
        "reviewed": explanation.reviewed,
        "commit": explanation.commit or None,
        "basis": explanation.basis,
        "upstream": [entry_payload(entry, with_diffs=True) for entry in explanation.upstream],
        "trimmed": list(explanation.trimmed),
    }


def review_payload(review: Review) -> Payload:
    return {"reviewed": list(review.reviewed), "skipped": list(review.skipped)}


def note_links_payload(found: NoteLinks) -> Payload:
    def row(edge: Edge) -> Payload:
        link = edge.link
        place = {"path": edge.source, "line": link.line, "column": link.column}
        return place | {
            "text": link.text,
            "target": edge.path,
            "embed": bool(link.flags & Flag.EMBED),
        }

    links, backlinks = list(map(row, found.links)), list(map(row, found.backlinks))
    return {"path": found.path, "links": links, "backlinks": backlinks}
