"""The `untracked-input` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.sources.config import Severity
from vaultdag.text import fold


@file_rule(
    "untracked-input",
    Severity.HINT,
    files_with=[Trait.HAS_UNTRACKED_ENTRY],
    needs_valid_properties=True,
)
def untracked_input(context: Context, path: str) -> Findings:
    """An input is not a file, such as a citation, or a translation has no original.

    Plain text such as a citation is kept, but vaultdag cannot watch it for changes, so it never
    makes the note stale. Web addresses are not reported. Nor are the `inputs` of a note that
    vaultdag does not track at all, such as a recipe that lists its ingredients there.

    Fails:

        ==> Essay.md <==
        ---
        inputs: ["[[Survey]]", "Kuhn, 1962"]
        ---
        ==> Survey.md <==

    Passes:

        ==> Essay.md <==
        ---
        inputs: ["[[Survey]]", "https://example.org/kuhn"]
        ---
        ==> Survey.md <==
    """
    for entry in context.index.entries(path):
        if entry.whole_file_notice:
            yield Finding.at(path, entry, entry.whole_file_notice, subject=fold(entry.text))
        if not entry.is_untracked:
            continue
        # A translation's original comes from the settings, and so stands nowhere in the note.
        is_original = entry.end == 0
        if is_original:
            yield Finding.at(path, entry, f"this translation has no single original: {entry.text}")
        elif context.index.is_node(path):
            text = " ".join(entry.text.split())
            message = f'"{text}" names no file, so it is not tracked'
            yield Finding.at(path, entry, message, subject=fold(text))
