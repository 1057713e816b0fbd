from vaultdag.findings.finding import ERROR
from vaultdag.findings.rule import Context, Findings, vault_rule
from vaultdag.graph.checks import nodes_on_cycles
from vaultdag.index.delta import Topic


@vault_rule("cycle", ERROR, Topic.GRAPH, trusts_properties=True)
def cycle(context: Context) -> Findings:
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
    for violation in nodes_on_cycles(context.index.dag):
        yield context.placed(violation)
