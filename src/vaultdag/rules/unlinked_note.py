from vaultdag.index.links import is_joined
from vaultdag.index.terms import Trait
from vaultdag.rules.finding import HINT, Finding
from vaultdag.rules.rule import Context, Findings, file_rule
from vaultdag.text import fold

_FRONT_PAGES = ("readme.md", "index.md", "home.md")


@file_rule("unlinked-note", HINT, Trait.NOTE, trusts_properties=True)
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
    may_be_joined = context.is_blind or is_joined(index, path)
    if not (may_be_joined or index.obsidian.is_daily(path) or fold(path) in _FRONT_PAGES):
        yield Finding.at(path, None, "nothing links to this note, and it links to nothing")
