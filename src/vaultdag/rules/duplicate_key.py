from collections.abc import Iterator

from vaultdag.graph.checks import duplicate_keys
from vaultdag.index.delta import Topic
from vaultdag.rules.context import Context
from vaultdag.rules.finding import ERROR, Finding
from vaultdag.rules.rule import vault_rule


@vault_rule("duplicate-key", ERROR, Topic.GRAPH)
def duplicate_key(context: Context) -> Iterator[Finding]:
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
        yield context.placed(violation, f"it is first declared in {context.index.holders[violation.node]}")
