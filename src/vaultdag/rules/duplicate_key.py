"""The `duplicate-key` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.rule import Findings, vault_rule
from vaultdag.graph.checks import check_duplicate_keys
from vaultdag.index.delta import Topic
from vaultdag.rules.common.violations import report_violation
from vaultdag.sources.config import Severity


@vault_rule("duplicate-key", Severity.ERROR, depends_on=[Topic.GRAPH])
def duplicate_key(context: Context) -> Findings:
    """Two notes declare the same key in their `node` property.

    An input that names the key can mean only one of them: the one whose path comes first. Give the
    other note a key of its own.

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
    index = context.index
    for violation in check_duplicate_keys(index.dag):
        first = index.declared_keys[violation.node]
        yield report_violation(index, violation, help=f"it is first declared in {first}")
