from collections.abc import Iterator

from vaultdag.notes.facts import Role
from vaultdag.rules.finding import ERROR, Finding
from vaultdag.rules.rule import rule
from vaultdag.vault.vault import Vault


@rule("invalid-frontmatter", ERROR)
def invalid_frontmatter(vault: Vault) -> Iterator[Finding]:
    """Properties that Obsidian rejects.

    One fault, a repeated name included, and Obsidian drops every property of the note: its
    aliases, tags and links too. The body is still checked.

    Fails:

        ==> Book.md <==
        ---
        title: Clay: a history
        ---

    Passes:

        ==> Book.md <==
        ---
        title: "Clay: a history"
        ---
    """
    for path, [mark] in vault.marked(Role.INVALID).items():
        yield Finding.at(path, mark, f"invalid properties: {mark.text}")
    for path, [mark] in vault.marked(Role.UNCLOSED).items():
        # To Obsidian it is body text. That is a fault only if the note was meant to be a node.
        if path in vault.graph.declared or vault.graph.inputs.get(path):
            yield Finding.at(path, mark, f"invalid properties: {mark.text}", "end them with a line of ---")
