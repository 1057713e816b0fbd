from vaultdag.findings.finding import WARNING, Finding
from vaultdag.findings.rule import Context, Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.syntax.facts import Role


@file_rule("sync-conflict", WARNING, Trait.CONFLICT_COPY, Role.CONFLICT, checks_copies=True)
def sync_conflict(context: Context, path: str) -> Findings:
    """A conflict copy from Syncthing, Dropbox or Obsidian Sync, or git's merge markers.

    Two versions of your writing are waiting to be reconciled. A conflict copy declares no
    node and gets no other finding.

    Fails:

        ==> Plan.md <==
        ==> Plan (conflicted copy 2031-04-09).md <==

    Passes:

        ==> Plan.md <==
    """
    if path in context.index.filed.of(Trait.CONFLICT_COPY):
        yield Finding.at(
            path, None, "this is a conflict copy", "merge it into the original, then delete it"
        )
    elif path not in context.index.unchecked:
        help = "keep one side and delete the markers"
        for marker in context.index.facts(path).markers:
            if marker.role == Role.CONFLICT:
                yield Finding.at(path, marker, "a merge conflict begins here", help)
