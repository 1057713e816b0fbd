from vaultdag.findings.finding import WARNING, Finding
from vaultdag.findings.rule import Context, Findings, Remedy, diagram_topics, vault_rule


def _fix(context: Context, finding: Finding, data: bytes) -> list[Remedy]:
    page = next(page for page in context.pages if page.path == finding.path)
    blocks = [block for block in page.blocks if block.pair.opening.start == finding.start]
    is_due = page.data == data and any(block.is_outdated for block in blocks)
    return [Remedy("redraw the diagram", page.splices(blocks))] if is_due else []


def _checksums(context: Context, findings: list[Finding]) -> object:
    from vaultdag.diagrams.blocks import Diagrams

    places = {(finding.path, finding.start) for finding in findings}
    written = [
        (p, [b for b in p.blocks if (p.path, b.pair.opening.start) in places])
        for p in context.pages
    ]
    return Diagrams(context.index).recording((page, blocks) for page, blocks in written if blocks)


@vault_rule("outdated-diagram", WARNING, needs=diagram_topics, fix=_fix, records=_checksums)
def outdated_diagram(context: Context) -> Findings:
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
            message = f"cannot draw this diagram: {block.fault}"
            yield Finding.at(block.path, block.pair.opening, message, None, "!")
        elif block.is_outdated and not context.is_blind:
            help = "run `vaultdag mermaid --write`"
            yield Finding.at(
                block.path, block.pair.opening, "the diagram is out of date", help, fixable=True
            )
