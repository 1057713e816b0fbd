from vaultdag.findings.finding import HINT, Finding
from vaultdag.findings.rule import Context, Findings, file_rule
from vaultdag.index.terms import Trait


@file_rule("empty-note", HINT, Trait.EMPTY)
def empty_note(context: Context, path: str) -> Findings:
    """A note with no properties and no text.

    Obsidian leaves one behind at each click on a link that leads nowhere, and the link then
    looks sound. Daily notes are exempt.

    Fails:

        ==> Untitled.md <==

    Passes:

        ==> 2031-04-09.md <==
    """
    if not context.index.obsidian.is_daily(path):
        yield Finding.at(path, None, "this note is empty")
