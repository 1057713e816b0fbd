from collections.abc import Iterator

from vaultdag.graph.checks import duplicate_keys
from vaultdag.rules._graph import placed
from vaultdag.rules.finding import ERROR, Finding
from vaultdag.rules.rule import rule
from vaultdag.vault.vault import Vault


@rule("duplicate-key", ERROR)
def duplicate_key(vault: Vault) -> Iterator[Finding]:
    """A node key that an earlier note already declares.

    An input that names the key can mean only one of them, the first in path order.

    Fails:

        ==> Plan.md <==
        ---
        node: plan
        kind: leaf
        ---
        ==> Plan copy.md <==
        ---
        node: plan
        kind: leaf
        ---

    Passes:

        ==> Plan.md <==
        ---
        node: plan
        kind: leaf
        ---
    """
    for violation in duplicate_keys(vault.dag):
        yield placed(vault, violation, f"it is first declared in {vault.graph.holders[violation.node]}")
