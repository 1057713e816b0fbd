from vaultdag.findings.finding import ERROR
from vaultdag.findings.rule import Context, Findings, vault_rule
from vaultdag.graph.checks import sources_with_inputs
from vaultdag.index.delta import Topic


@vault_rule("source-has-inputs", ERROR, Topic.GRAPH, trusts_properties=True)
def source_has_inputs(context: Context) -> Findings:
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
    for violation in sources_with_inputs(context.index.dag):
        yield context.placed(violation, "make it `kind: derived`, or take its inputs away")
