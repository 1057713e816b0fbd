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
    """An entry that names no file, such as a citation, or a translation with no original.

    It is carried, and can never make its note stale. Web addresses are carried in silence, and
    so are the entries of a note that is no node, such as a recipe's. Line numbers, as in
    `a.py#L40-L60`, are not tracked either: an edit anywhere in that file makes the note stale.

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
