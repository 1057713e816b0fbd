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
    """A note that no link or input joins to another file.

    It can be found only by searching. A link to a note that is not written yet counts as a link.
    Daily notes are exempt, and so are a README, index or home note at the vault's root, and the
    pages in the navigation of a MkDocs site. A note that a query names is in use.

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
