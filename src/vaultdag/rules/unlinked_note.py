from vaultdag.findings.finding import HINT, Finding
from vaultdag.findings.rule import Context, Findings, file_rule
from vaultdag.index.links import is_used
from vaultdag.index.terms import Trait
from vaultdag.text import fold

_FRONT_PAGES = ("readme.md", "index.md", "home.md")


@file_rule("unlinked-note", HINT, Trait.DEAD_END, trusts_properties=True)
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
    is_joined = is_used(index, path) or any(
        found.path not in ("", path) for found in index.inputs(path)
    )
    if not (
        context.is_blind or is_joined or index.obsidian.is_daily(path) or fold(path) in _FRONT_PAGES
    ):
        yield Finding.at(path, None, "nothing links to this note, and it links to nothing")
