from collections.abc import Iterator

from vaultdag.rules._diagrams import pages
from vaultdag.rules.finding import WARNING, Finding
from vaultdag.rules.rule import rule
from vaultdag.vault.vault import Vault


@rule("edited-diagram", WARNING)
def edited_diagram(vault: Vault) -> Iterator[Finding]:
    """A diagram block that was edited by hand.

    vaultdag will not overwrite your words, so the block is no longer kept current. Move them
    outside the markers, or let `mermaid --write --force` replace them.

    Fails:

        ==> Map.md <==
        <!-- DAG:START -->
        The kiln comes first.
        <!-- DAG:END -->

    Passes:

        ==> Map.md <==
        The kiln comes first.
        <!-- DAG:START -->
        <!-- DAG:END -->
    """
    for page in pages(vault):
        for block in page.blocks:
            if block.is_edited:
                help = "move your edit outside the markers, then run `vaultdag mermaid --write --force`"
                yield Finding.at(page.path, block.pair.opening, "the diagram was edited by hand", help)
