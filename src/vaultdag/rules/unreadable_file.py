from vaultdag.findings.finding import ERROR, Finding
from vaultdag.findings.rule import Context, Findings, vault_rule
from vaultdag.index.delta import Topic
from vaultdag.sources.discovery import is_outside
from vaultdag.syntax.facts import Role


@vault_rule("unreadable-file", ERROR, Topic.NAMES, Role.UNREADABLE, Role.UNOPENED)
def unreadable_file(context: Context) -> Findings:
    """A file that is not UTF-8, is denied, is a broken canvas, or is past a limit.

    The limits are 64 MB a note, and 1 MB and 100 levels for its properties. The file stays a
    link target and is never rewritten.

    Fails:

        ==> Board.canvas <==
        {"nodes": [

    Passes:

        ==> Board.canvas <==
        {"nodes": []}
    """
    index = context.index
    for path in index.having(Role.UNREADABLE, Role.UNOPENED):
        yield Finding.at(
            path, index.fault(path), f"cannot read this file: {index.fault(path).text}"
        )
    for path, why in index.faults.items():
        if path.endswith("/") and not is_outside(path) and not index.filing.is_excluded(path):
            yield Finding.at(path, None, f"cannot read this folder: {why}")
    for path, why in index.obsidian.faults.items():
        yield Finding.at(path, None, f"cannot read these settings: {why}")
