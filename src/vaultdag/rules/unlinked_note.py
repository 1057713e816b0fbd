"""The `unlinked-note` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.index import Index
from vaultdag.index.links import is_used
from vaultdag.index.terms import Trait
from vaultdag.sources.config import Severity
from vaultdag.text import fold

_FRONT_PAGES = ("readme.md", "index.md", "home.md")


@file_rule(
    "unlinked-note", Severity.HINT, files_with=[Trait.LINKS_TO_NO_FILE], needs_valid_properties=True
)
def unlinked_note(context: Context, path: str) -> Findings:
    """A note that no link or input joins to another file.

    It can be found only by searching. Daily notes are exempt, and so is a README, index or
    home note at the vault's root.

    Fails:

        ==> Kiln.md <==
        Fired on Fridays.

    Passes:

        ==> Kiln.md <==
        Fired on Fridays.
        ==> Home.md <==
        [[Kiln]]
    """
    index = context.index
    if context.has_unopened_notes or is_used(index, path) or _reads_another_file(index, path):
        return
    if not index.obsidian.is_daily(path) and fold(path) not in _FRONT_PAGES:
        yield Finding.at(path, None, "nothing links to this note, and it links to nothing")


def _reads_another_file(index: Index, path: str) -> bool:
    """Return whether any of a note's inputs names a file other than the note itself."""
    return any(entry.resolved_path not in (None, path) for entry in index.inputs(path))
