"""The `sync-conflict` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import MarkerRole


@file_rule(
    "sync-conflict",
    Severity.WARNING,
    files_with=[Trait.CONFLICT_COPY, MarkerRole.CONFLICT],
    checks_conflict_copies=True,
)
def sync_conflict(context: Context, path: str) -> Findings:
    """Syncing or merging has left two versions of a note.

    This finds the conflict copies that Syncthing, Dropbox and Obsidian Sync make, and the conflict
    markers that git puts in a note. Merge the two versions by hand. Other rules skip a conflict
    copy, and its `node` property is ignored.

    Fails:

        ==> Plan.md <==
        ==> Plan (conflicted copy 2031-04-09).md <==

    Passes:

        ==> Plan.md <==
    """
    index = context.index
    if index.has(path, Trait.CONFLICT_COPY):
        help = "merge it into the original, then delete it"
        yield Finding.at(path, None, "this is a conflict copy", help=help)
    elif path not in index.unchecked:
        help = "keep one side and delete the markers"
        for marker in index.facts(path).markers:
            if marker.role is MarkerRole.CONFLICT:
                yield Finding.at(path, marker, "a merge conflict begins here", help=help)
