from vaultdag.findings.finding import WARNING
from vaultdag.findings.rule import Context, Findings, vault_rule
from vaultdag.graph.checks import orphans
from vaultdag.index.delta import Topic


@vault_rule("orphan", WARNING, Topic.GRAPH, trusts_properties=True)
def orphan(context: Context) -> Findings:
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
    for violation in () if context.is_blind else orphans(context.index.dag):
        if not context.index.globs_over(context.index.dag_paths[violation.position]):
            yield context.placed(violation)
