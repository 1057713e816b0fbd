"""Results in the shapes that `--json` and the MCP server give. docs/formats.md describes them.

Each `serialize_*` function turns a result into a `TypedDict`, whose keys are printed in order.
The result types are imported only for type checking, so that a command loads no more than it uses.
"""

# OLD-API-BEGIN
from typing import Any

from vaultdag.reports.payloads import findings, graph, queue

Payload = dict[str, Any]
finding_payload = findings.serialize_finding
group_payload = findings.serialize_group
lint_payload = findings.serialize_lint
entry_payload = queue.serialize_queue_item
queue_payload = queue.serialize_queue
adoption_payload = queue.serialize_adoption
why_payload = queue.serialize_explanation
review_payload = queue.serialize_review
note_links_payload = graph.serialize_note_links


def records(rows: Any) -> list[Payload]:
    return [row._asdict() for row in rows]


# OLD-API-END
