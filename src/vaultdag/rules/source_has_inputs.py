from collections.abc import Iterator

from vaultdag.graph.checks import sources_with_inputs
from vaultdag.rules._graph import placed
from vaultdag.rules.finding import ERROR, Finding
from vaultdag.rules.rule import rule
from vaultdag.vault.vault import Vault


@rule("source-has-inputs", ERROR)
def source_has_inputs(vault: Vault) -> Iterator[Finding]:
    """A declared source that lists inputs.

    A source is raw evidence. What is written from other notes is `derived`.

    Fails:

        ==> Totals.md <==
        ---
        node: totals
        kind: source
        inputs: [counts.csv]
        ---
        ==> counts.csv <==
        3,4

    Passes:

        ==> Totals.md <==
        ---
        node: totals
        kind: derived
        inputs: [counts.csv]
        ---
        ==> counts.csv <==
        3,4
    """
    for violation in sources_with_inputs(vault.dag):
        yield placed(vault, violation, "make it `kind: derived`, or take its inputs away")
