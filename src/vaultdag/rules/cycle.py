from collections.abc import Iterator

from vaultdag.graph.checks import nodes_on_cycles
from vaultdag.rules._graph import placed
from vaultdag.rules.finding import ERROR, Finding
from vaultdag.rules.rule import rule
from vaultdag.vault.vault import Vault


@rule("cycle", ERROR)
def cycle(vault: Vault) -> Iterator[Finding]:
    """A node that is, through its inputs, written from itself.

    No note on a cycle can be reviewed first. Links in the body are no part of the graph, so
    notes may link to each other freely.

    Fails:

        ==> Hen.md <==
        ---
        inputs: ["[[Egg]]"]
        ---
        ==> Egg.md <==
        ---
        inputs: ["[[Hen]]"]
        ---

    Passes:

        ==> Hen.md <==
        ---
        inputs: ["[[Egg]]"]
        ---
        ==> Egg.md <==
        Laid by a [[Hen]].
    """
    for violation in nodes_on_cycles(vault.dag):
        yield placed(vault, violation)
