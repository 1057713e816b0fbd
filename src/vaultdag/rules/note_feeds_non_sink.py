from vaultdag.findings.finding import ERROR
from vaultdag.findings.rule import Context, Findings, vault_rule
from vaultdag.graph.checks import notes_feeding_non_sinks
from vaultdag.index.delta import Topic


@vault_rule("note-feeds-non-sink", ERROR, Topic.GRAPH, trusts_properties=True)
def note_feeds_non_sink(context: Context) -> Findings:
    """Commentary (`note: true`) that is read by a node without `noteSink: true`.

    It keeps hunches and opinions from being built on as if they were evidence.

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
    for violation in notes_feeding_non_sinks(context.index.dag):
        yield context.placed(violation)._replace(subject=violation.input)
