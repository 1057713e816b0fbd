"""The `cycle` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.rule import Findings, vault_rule
from vaultdag.graph.checks import check_cycles
from vaultdag.index.delta import Topic
from vaultdag.rules.common.violations import report_violation
from vaultdag.sources.config import Severity


@vault_rule("cycle", Severity.ERROR, depends_on=[Topic.GRAPH], needs_valid_properties=True)
def cycle(context: Context) -> Findings:
    """A note's inputs lead back to the note itself.

    Each note in the loop waits for another, so none of them can be reviewed first. Remove one of
    the inputs. Ordinary links do not count, so notes can link to each other freely.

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
    for violation in check_cycles(context.index.dag):
        yield report_violation(context.index, violation)
