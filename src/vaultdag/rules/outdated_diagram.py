from collections.abc import Iterator
from typing import TYPE_CHECKING

from vaultdag.rules.context import Context, diagram_topics
from vaultdag.rules.finding import WARNING, Finding
from vaultdag.rules.rule import Remedy, vault_rule

if TYPE_CHECKING:
    from vaultdag.write.edit import Change


def _fix(context: Context, finding: Finding, data: bytes) -> list[Remedy]:
    page = next(page for page in context.pages if page.path == finding.path)
    blocks = [
        block for block in page.blocks if block.pair.opening.start == finding.start and block.is_outdated
    ]
    return [Remedy("redraw the diagram", page.splices(blocks))] if blocks and page.data == data else []


def _checksums(context: Context, findings: list[Finding]) -> "Change":
    from vaultdag.diagrams.blocks import Diagrams

    places = {(finding.path, finding.start) for finding in findings}
    written = [(p, [b for b in p.blocks if (p.path, b.pair.opening.start) in places]) for p in context.pages]
    return Diagrams(context.index).recording((page, blocks) for page, blocks in written if blocks)


@vault_rule("outdated-diagram", WARNING, needs=diagram_topics, fix=_fix, records=_checksums)
def outdated_diagram(context: Context) -> Iterator[Finding]:
    """A diagram block that no longer shows the graph, or whose options make no sense.

    `vaultdag mermaid --write` and `lint --fix` redraw it.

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
    for block in (block for page in context.pages for block in page.blocks):
        if block.fault:
            yield Finding.at(
                block.path, block.pair.opening, f"cannot draw this diagram: {block.fault}", None, "!"
            )
        elif block.is_outdated and not context.is_blind:
            help = "run `vaultdag mermaid --write`"
            yield Finding.at(block.path, block.pair.opening, "the diagram is out of date", help, fixable=True)
