from collections.abc import Iterator

from vaultdag.rules._diagrams import pages
from vaultdag.rules.finding import WARNING, Finding
from vaultdag.rules.rule import Remedy, rule
from vaultdag.vault.vault import Vault


def _fix(vault: Vault, finding: Finding, data: bytes) -> list[Remedy]:
    page = next(page for page in pages(vault) if page.path == finding.path)
    blocks = [
        block for block in page.blocks if block.pair.opening.start == finding.offset and block.is_outdated
    ]
    return [Remedy("redraw the diagram", page.splices(blocks))] if blocks and page.data == data else []


@rule("outdated-diagram", WARNING, _fix)
def outdated_diagram(vault: Vault) -> Iterator[Finding]:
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
    for page in pages(vault):
        for block in page.blocks:
            if block.fault:
                yield Finding.at(
                    page.path, block.pair.opening, f"cannot draw this diagram: {block.fault}", None, "!"
                )
            elif block.is_outdated and not vault.has_unopened:
                help = "run `vaultdag mermaid --write`"
                yield Finding.at(
                    page.path, block.pair.opening, "the diagram is out of date", help, fixable=True
                )
