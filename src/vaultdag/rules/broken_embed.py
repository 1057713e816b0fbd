from collections.abc import Iterator

from vaultdag.notes.facts import Flag
from vaultdag.rules._links import dangling, is_mendable, near_miss_help, relink
from vaultdag.rules.finding import ERROR, Finding
from vaultdag.rules.rule import rule
from vaultdag.text import fold
from vaultdag.vault.vault import Vault


@rule("broken-embed", ERROR, relink)
def broken_embed(vault: Vault) -> Iterator[Finding]:
    """An embed or canvas card with no target.

    The reader sees a hole where a picture or a passage should be.

    Fails:

        ==> Trip.md <==
        ![[map.png]]

    Passes:

        ==> Trip.md <==
        ![[map.png]]
        ==> art/map.png <==
    """
    for source, link, near in dangling(vault):
        if link.flags & Flag.EMBED:
            message, help = f'nothing to embed at "{link.target}"', near_miss_help(link.target, near)
            fixable = is_mendable(source, link.target, near)
            yield Finding.at(source, link, message, help, fold(link.target), fixable=fixable)
