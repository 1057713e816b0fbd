"""The `orphan` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.rule import Findings, vault_rule
from vaultdag.graph.checks import check_orphans
from vaultdag.index.delta import Topic
from vaultdag.rules.common.violations import report_violation
from vaultdag.sources.config import Severity


@vault_rule("orphan", Severity.WARNING, depends_on=[Topic.GRAPH], needs_valid_properties=True)
def orphan(context: Context) -> Findings:
    """A note has `kind: source`, but no note lists it as an input.

    You may have collected it and then forgotten it, or a note that uses it may have lost it from
    its inputs.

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
    if context.has_unopened_notes:
        return
    index = context.index
    for violation in check_orphans(index.dag):
        finding = report_violation(index, violation)
        # In the graph, a note that lists a glob reads the glob and not each file that it matches.
        if not index.globs_over(finding.path):
            yield finding
