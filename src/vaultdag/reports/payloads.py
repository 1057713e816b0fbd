"""Results in the shapes of `--json` and the MCP server. docs/formats.md lists them."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, Any

from vaultdag.syntax.facts import Flag

if TYPE_CHECKING:
    from vaultdag.freshness.causes import Cause
    from vaultdag.freshness.impact import Dependent
    from vaultdag.freshness.queue import Entry, Explanation, Queue
    from vaultdag.freshness.review import Review
    from vaultdag.freshness.starting import Adoption
    from vaultdag.index.links import Edge, NoteLinks
    from vaultdag.rules.finding import Finding, Group, LintResult

Payload = dict[str, Any]
VERSION = 1


def one_line(payload: object) -> str:
    text = json.dumps(payload, ensure_ascii=False, separators=(",", ":"))
    if text.isprintable():
        return text
    return re.sub("[\x7f-\x9f\u2028\u2029\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", text)


def finding_payload(finding: Finding) -> Payload:
    return {
        "rule": finding.rule,
        "node": finding.node,
        "message": finding.message,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "column": finding.column,
        "help": finding.help,
    }


def group_payload(group: Group) -> Payload:
    subject = group.subject or None
    return {
        "rule": group.rule,
        "subject": subject,
        "count": len(group.findings),
        "suggestion": group.suggestion,
    }


def lint_payload(result: LintResult) -> Payload:
    return {
        "findings": list(map(finding_payload, result.findings)),
        "nodeCount": result.node_count,
        "noteCount": result.note_count,
        "excluded": result.excluded,
        "accepted": result.accepted,
        "version": VERSION,
    }


def entry_payload(entry: Entry, *, with_diffs: bool = False) -> Payload:
    return {
        "node": entry.node,
        "path": entry.path,
        "state": entry.state,
        "waitingOn": list(entry.waiting_on),
        "causes": [_cause_payload(cause, with_diffs) for cause in entry.causes],
    } | ({"detail": entry.detail} if entry.detail else {})


def _cause_payload(cause: Cause, with_diffs: bool) -> Payload:
    extra = {"diff": cause.diff, "pending": cause.pending} if with_diffs else {}
    return {"input": cause.input, "change": cause.change, **extra}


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
        "properties": [usage._asdict() for usage in adoption.properties],
        "offered": [usage._asdict() for usage in adoption.offered],
        "roots": adoption.roots,
        "seeded": adoption.seeded,
        "written": adoption.written,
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


def impact_payload(rows: list[Dependent]) -> Payload:
    return {"rows": [row._asdict() for row in rows]}


def note_links_payload(found: NoteLinks) -> Payload:
    def row(edge: Edge) -> Payload:
        link = edge.link
        place = {"path": edge.source, "line": link.line, "column": link.column}
        return place | {"text": link.text, "target": edge.path, "embed": bool(link.flags & Flag.EMBED)}

    return {
        "path": found.path,
        "links": list(map(row, found.links)),
        "backlinks": list(map(row, found.backlinks)),
    }
