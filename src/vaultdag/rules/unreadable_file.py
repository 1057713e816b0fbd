from collections.abc import Iterator

from vaultdag.rules.finding import ERROR, Finding
from vaultdag.rules.rule import rule
from vaultdag.vault.vault import UNREADABLE_ROLES, Vault


@rule("unreadable-file", ERROR)
def unreadable_file(vault: Vault) -> Iterator[Finding]:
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
    for role in UNREADABLE_ROLES:
        for path, [mark] in vault.marked(role).items():
            yield Finding.at(path, mark, f"cannot read this file: {mark.text}")
    for path, why in vault.files.faults.items():
        if path.endswith("/"):
            yield Finding.at(path, None, f"cannot read this folder: {why}")
    for path, why in vault.obsidian.faults.items():
        yield Finding.at(path, None, f"cannot read these settings: {why}")
