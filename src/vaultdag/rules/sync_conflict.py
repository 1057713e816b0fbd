from collections.abc import Iterator

from vaultdag.notes.facts import Role
from vaultdag.rules.finding import WARNING, Finding
from vaultdag.rules.rule import rule
from vaultdag.vault.vault import Vault


@rule("sync-conflict", WARNING)
def sync_conflict(vault: Vault) -> Iterator[Finding]:
    """A conflict copy from Syncthing, Dropbox or Obsidian Sync, or git's merge markers.

    Two versions of your writing are waiting to be reconciled. A conflict copy declares no
    node and gets no other finding.

    Fails:

        ==> Plan.md <==
        ==> Plan (conflicted copy 2031-04-09).md <==

    Passes:

        ==> Plan.md <==
    """
    for path in vault.conflict_copies:
        yield Finding.at(path, None, "this is a conflict copy", "merge it into the original, then delete it")
    for path, marks in vault.marked(Role.CONFLICT).items():
        for mark in marks:
            yield Finding.at(
                path, mark, "a merge conflict begins here", "keep one side and delete the markers"
            )
