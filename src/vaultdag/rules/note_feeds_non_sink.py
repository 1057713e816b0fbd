"""The `note-feeds-non-sink` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.rule import Findings, vault_rule
from vaultdag.graph.checks import check_note_sinks
from vaultdag.index.delta import Topic
from vaultdag.rules.common.violations import report_violation
from vaultdag.sources.config import Severity


@vault_rule(
    "note-feeds-non-sink", Severity.ERROR, depends_on=[Topic.GRAPH], needs_valid_properties=True
)
def note_feeds_non_sink(context: Context) -> Findings:
    """A note marked as commentary is an input of a note that does not allow commentary.

    You mark hunches and opinions with `note: true`, so that nothing is built on them as if they
    were evidence. A note that may use them needs `noteSink: true`.

    Fails:

        ==> Hunch.md <==
        ---
        node: hunch
        kind: source
        note: true
        ---
        ==> Verdict.md <==
        ---
        inputs: [hunch]
        ---

    Passes:

        ==> Hunch.md <==
        ---
        node: hunch
        kind: source
        note: true
        ---
        ==> Diary.md <==
        ---
        inputs: [hunch]
        noteSink: true
        ---
    """
    for violation in check_note_sinks(context.index.dag):
        yield report_violation(context.index, violation, subject=violation.input or "")
