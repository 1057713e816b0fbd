"""The `empty-note` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.sources.config import Severity


@file_rule("empty-note", Severity.HINT, files_with=[Trait.EMPTY])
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
