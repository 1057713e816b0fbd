from collections.abc import Iterator

from vaultdag.rules.context import Context
from vaultdag.rules.finding import ERROR, Finding
from vaultdag.rules.rule import file_rule
from vaultdag.syntax.facts import Role


@file_rule("invalid-frontmatter", ERROR, Role.INVALID, Role.UNCLOSED)
def invalid_frontmatter(context: Context, path: str) -> Iterator[Finding]:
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
    index, fault = context.index, context.index.fault(path)
    if fault.role == Role.INVALID:
        yield Finding.at(path, fault, f"invalid properties: {fault.text}")
    # To Obsidian an unclosed block is body text. That is a fault only if the note was meant to be a node.
    elif path in index.declared or index.inputs(path):
        yield Finding.at(path, fault, f"invalid properties: {fault.text}", "end them with a line of ---")
