"""The `edited-diagram` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, vault_rule
from vaultdag.rules.common.diagrams import read_diagram_pages, watch_diagram_dependencies
from vaultdag.sources.config import Severity

_HELP = "move your edit outside the markers, then run `vaultdag mermaid --write --force`"


@vault_rule("edited-diagram", Severity.WARNING, depends_on=watch_diagram_dependencies)
def edited_diagram(context: Context) -> Findings:
    """The text between a diagram's markers was edited by hand.

    vaultdag will not overwrite your words, so it no longer updates this diagram. Move your text
    outside the markers, then run `vaultdag mermaid --write --force` to redraw it.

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
    for page in context.compute_once(read_diagram_pages):
        for block in page.blocks:
            if block.is_edited:
                message = "the diagram was edited by hand"
                yield Finding.at(page.path, block.pair.opening, message, help=_HELP)
