import re
from collections.abc import Iterator

from vaultdag.notes.kinds import is_note, name_of
from vaultdag.rules.finding import HINT, Finding
from vaultdag.rules.rule import rule
from vaultdag.text import fold
from vaultdag.vault.links import joined_files
from vaultdag.vault.vault import Vault

_FRONT_PAGES = ("readme.md", "index.md", "home.md")


@rule("unlinked-note", HINT)
def unlinked_note(vault: Vault) -> Iterator[Finding]:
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
    if vault.has_unopened:
        return
    daily = vault.obsidian.daily_folder
    is_date = re.compile(rf"(?i)(?:\d{{4}}-\d\d-\d\d|{vault.obsidian.daily_name})\.md").fullmatch
    for path in filter(is_note, vault.notes.keys() - joined_files(vault)):
        folded = fold(path)
        is_daily = (daily and folded.startswith(daily)) or is_date(name_of(folded))
        if not is_daily and folded not in _FRONT_PAGES and path not in vault.broken:
            yield Finding.at(path, None, "nothing links to this note, and it links to nothing")
