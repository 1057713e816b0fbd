from vaultdag.findings.finding import WARNING, Finding
from vaultdag.findings.rule import Context, Findings, diagram_topics, vault_rule


@vault_rule("edited-diagram", WARNING, needs=diagram_topics)
def edited_diagram(context: Context) -> Findings:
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
    for block in (block for page in context.pages for block in page.blocks if block.is_edited):
        help = "move your edit outside the markers, then run `vaultdag mermaid --write --force`"
        yield Finding.at(block.path, block.pair.opening, "the diagram was edited by hand", help)
