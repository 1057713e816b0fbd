"""The `outdated-diagram` rule."""

from typing import TYPE_CHECKING

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, Fix, vault_rule
from vaultdag.rules.common.diagrams import read_diagram_pages, watch_diagram_dependencies
from vaultdag.sources.config import Severity

if TYPE_CHECKING:
    from vaultdag.write.edit import Change  # slow to import

_BAD_OPTIONS = "!"  # a subject, so that accepting an outdated diagram does not accept this too


def _redraw(context: Context, finding: Finding, data: bytes) -> list[Fix]:
    """Return the fix that redraws the finding's block, unless its note has changed meanwhile."""
    for page in context.compute_once(read_diagram_pages):
        if page.path == finding.path and page.data == data:
            blocks = [block for block in page.blocks if block.pair.opening.start == finding.start]
            if any(block.is_outdated for block in blocks):
                return [Fix("redraw the diagram", page.plan_redraw(blocks))]
    return []


def _plan_checksums(context: Context, findings: list[Finding]) -> "Change":
    """Return the change that records the redrawn blocks, so that a later hand edit is noticed."""
    from vaultdag.diagrams.blocks import Diagrams  # slow to import

    places = {(finding.path, finding.start) for finding in findings}
    redrawn = []
    for page in context.compute_once(read_diagram_pages):
        blocks = [block for block in page.blocks if (page.path, block.pair.opening.start) in places]
        if blocks:
            redrawn.append((page, blocks))
    return Diagrams(context.index).plan_checksums(redrawn)


@vault_rule(
    "outdated-diagram",
    Severity.WARNING,
    depends_on=watch_diagram_dependencies,
    fixes=_redraw,
    plan_state_change=_plan_checksums,
)
def outdated_diagram(context: Context) -> Findings:
    """A diagram that vaultdag drew is out of date, or its options are invalid.

    Run `vaultdag mermaid --write` or `vaultdag lint --fix` to redraw it.

    Fails:

        ==> Map.md <==
        <!-- DAG:START -->
        <!-- DAG:END -->

    Passes:

        ==> Map.md <==
        <!-- DAG:START -->

        ```mermaid
        graph LR
        ```

        <!-- DAG:END -->
    """
    for page in context.compute_once(read_diagram_pages):
        for block in page.blocks:
            if block.fault:
                message = f"cannot draw this diagram: {block.fault}"
                yield Finding.at(page.path, block.pair.opening, message, subject=_BAD_OPTIONS)
            elif (block.is_outdated or block.is_unrecorded) and not context.has_unopened_notes:
                yield Finding.at(
                    page.path,
                    block.pair.opening,
                    "the diagram is out of date",
                    help="run `vaultdag mermaid --write`",
                    fixable=block.is_outdated,
                )
