from collections.abc import Iterator

from vaultdag.graph.checks import notes_feeding_non_sinks
from vaultdag.rules._graph import placed
from vaultdag.rules.finding import ERROR, Finding
from vaultdag.rules.rule import rule
from vaultdag.vault.vault import Vault


@rule("note-feeds-non-sink", ERROR)
def note_feeds_non_sink(vault: Vault) -> Iterator[Finding]:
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
    for violation in notes_feeding_non_sinks(vault.dag):
        yield placed(vault, violation)._replace(subject=violation.input)
