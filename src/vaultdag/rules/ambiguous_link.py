from collections.abc import Iterator

from vaultdag.notes.facts import Flag
from vaultdag.notes.kinds import without_md
from vaultdag.rules.finding import HINT, Finding
from vaultdag.rules.rule import rule
from vaultdag.vault.links import uncertain_edges
from vaultdag.vault.vault import Vault


@rule("ambiguous-link", HINT)
def ambiguous_link(vault: Vault) -> Iterator[Finding]:
    """A link whose target is decided only by which path is shorter.

    It works today, but a rename elsewhere can silently turn it to another file.

    Fails:

        ==> Plan.md <==
        [[Log]]
        ==> Kiln/Log.md <==
        ==> Garden/Log.md <==

    Passes:

        ==> Plan.md <==
        [[Kiln/Log]]
        ==> Kiln/Log.md <==
        ==> Garden/Log.md <==
    """
    for source, link, path in uncertain_edges(vault):
        if path and not link.flags & (Flag.COMMENTED | Flag.UNSEEN):
            rival = vault.resolver.runner_up(link.target, source)
            if rival:
                message = f'"{link.target}" opens {path}, but could as well mean {rival}'
                yield Finding.at(source, link, message, f'write "{without_md(path)}" in full', path)
