from vaultdag.findings.finding import ERROR
from vaultdag.findings.rule import Context, Findings, vault_rule
from vaultdag.graph.checks import duplicate_keys
from vaultdag.index.delta import Topic


@vault_rule("duplicate-key", ERROR, Topic.GRAPH)
def duplicate_key(context: Context) -> Findings:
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
    for violation in duplicate_keys(context.index.dag):
        yield context.placed(
            violation, f"it is first declared in {context.index.holders[violation.node]}"
        )
