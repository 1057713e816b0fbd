from collections.abc import Iterator

from vaultdag.notes.facts import Flag, Link
from vaultdag.notes.kinds import KNOWN
from vaultdag.rules._links import dangling, fates, has_a_past, is_mendable, near_miss_help, relink
from vaultdag.rules.finding import WARNING, Finding
from vaultdag.rules.rule import rule
from vaultdag.text import fold
from vaultdag.vault.vault import Vault


@rule("broken-link", WARNING, relink)
def broken_link(vault: Vault) -> Iterator[Finding]:
    """A link to a file that does not exist.

    The help names a near miss: an alias, a file that moved, or a typo. If you link to notes
    before you write them, set `allow-unwritten = true`.

    Fails:

        ==> Firing.md <==
        Load the [[Oven]].
        ==> Kiln.md <==
        ---
        aliases: [Oven]
        ---

    Passes:

        ==> Firing.md <==
        Load the [[Kiln|Oven]].
        ==> Kiln.md <==
    """
    for source, link, near in dangling(vault):
        is_plan = vault.config.allow_unwritten and not near and _is_bare(link)
        is_plan = is_plan and not (has_a_past(vault) and fates(vault).once_named(link.target))
        if not link.flags & Flag.EMBED and not is_plan:
            message, help = f'no file is named "{link.target}"', near_miss_help(link.target, near)
            fixable = is_mendable(source, link.target, near)
            yield Finding.at(source, link, message, help, fold(link.target), fixable=fixable)


def _is_bare(link: Link) -> bool:
    """Only a name, as one writes `[[Idea]]` for a note that is still to come."""
    has_more = link.flags & Flag.MARKDOWN or link.anchor or "/" in link.target
    return not has_more and not link.target.lower().endswith(KNOWN)
