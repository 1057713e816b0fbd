from vaultdag.findings.finding import HINT, Finding
from vaultdag.findings.rule import Context, Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.text import fold


@file_rule("untracked-input", HINT, Trait.CARRYING, trusts_properties=True)
def untracked_input(context: Context, path: str) -> Findings:
    """An entry that names no file, such as a citation, or a translation with no original.

    It is carried, and can never make its note stale. Web addresses are carried in silence, and
    so are the entries of a note that is no node, such as a recipe's.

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
    for found in context.index.entries(path):
        if found.is_carried and not found.end:
            yield Finding.at(path, found, f"this translation has no single original: {found.text}")
        elif found.is_carried and path in context.index.nodes:
            text = " ".join(found.text.split())
            yield Finding.at(
                path, found, f'"{text}" names no file, so it is not tracked', None, fold(text)
            )
