"""The `source-has-inputs` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.rule import Findings, vault_rule
from vaultdag.graph.checks import check_source_inputs
from vaultdag.index.delta import Topic
from vaultdag.rules.common.violations import report_violation
from vaultdag.sources.config import Severity

_HELP = "make it `kind: derived`, or remove its inputs"


@vault_rule(
    "source-has-inputs", Severity.ERROR, depends_on=[Topic.GRAPH], needs_valid_properties=True
)
def source_has_inputs(context: Context) -> Findings:
    """A note has `kind: source`, but also lists inputs.

    A source is original material. If the note is written from other notes, give it `kind: derived`
    instead.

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
    for violation in check_source_inputs(context.index.dag):
        yield report_violation(context.index, violation, help=_HELP)
