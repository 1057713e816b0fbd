from collections.abc import Iterator

from vaultdag.graph.checks import orphans
from vaultdag.rules._graph import placed
from vaultdag.rules.finding import WARNING, Finding
from vaultdag.rules.rule import rule
from vaultdag.vault.vault import Vault


@rule("orphan", WARNING)
def orphan(vault: Vault) -> Iterator[Finding]:
    """A declared source that nothing reads.

    It was collected and then forgotten, or a reader has lost its input.

    Fails:

        ==> Tides.md <==
        ---
        node: tides
        kind: source
        ---

    Passes:

        ==> Tides.md <==
        ---
        node: tides
        kind: source
        ---
        ==> Trip.md <==
        ---
        inputs: [tides]
        ---
    """
    if vault.has_unopened:  # it may be the reader
        return
    graph = vault.graph
    in_globs = {member for pattern in graph.globs for member in vault.members(pattern)}
    for violation in orphans(vault.dag):
        if graph.paths[violation.position] not in in_globs:
            yield placed(vault, violation)
