from collections.abc import Iterator

from vaultdag.rules.finding import HINT, Finding
from vaultdag.rules.rule import rule
from vaultdag.text import fold
from vaultdag.vault.vault import Vault


@rule("untracked-input", HINT)
def untracked_input(vault: Vault) -> Iterator[Finding]:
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
    for path, inputs in vault.graph.entries.items():
        for found in inputs:
            if found.is_carried and not found.end:
                yield Finding.at(path, found, f"this translation has no single original: {found.text}")
            elif found.is_carried and path in vault.graph.inputs:
                text = " ".join(found.text.split())
                message = f'"{text}" names no file, so it is not tracked'
                yield Finding.at(path, found, message, None, fold(text))
