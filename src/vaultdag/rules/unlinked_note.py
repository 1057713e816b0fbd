"""The `unlinked-note` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.index import Index
from vaultdag.index.links import is_used
from vaultdag.index.site import load_site
from vaultdag.index.terms import Trait
from vaultdag.references.in_vault import find_named_files
from vaultdag.sources.config import Severity
from vaultdag.text import fold

_FRONT_PAGES = ("readme.md", "index.md", "home.md")


@file_rule(
    "unlinked-note", Severity.HINT, files_with=[Trait.LINKS_TO_NO_FILE], needs_valid_properties=True
)
def unlinked_note(context: Context, path: str) -> Findings:
    """A note has no links or inputs, and no other file links to it or uses it.

    You can find it only by searching or browsing. Daily notes are not reported, and nor is a
    README, index or home note at the top of the vault.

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
    if index.has(path, Trait.HAS_BROKEN_LINK):
        return
    if index.obsidian.is_daily(path) or fold(path) in _FRONT_PAGES:
        return
    if path in context.compute_once(find_named_files):
        return
    site = context.compute_once(load_site)
    if site is None or not site.shows(index, path):
        yield Finding.at(path, None, "nothing links to this note, and it links to nothing")


def _reads_another_file(index: Index, path: str) -> bool:
    """Return whether any of a note's inputs names a file other than the note itself."""
    return any(entry.resolved_path not in (None, path) for entry in index.inputs(path))
