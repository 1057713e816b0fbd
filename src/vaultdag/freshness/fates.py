"""Renames and deletions that git or the ledger confirms."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from vaultdag.freshness.ledger import Record
from vaultdag.text import nfc
from vaultdag.vault.discovery import repository_of
from vaultdag.vault.git import Git, GitError
from vaultdag.vault.history import History
from vaultdag.vault.renames import Fates, committed_fates, uncommitted_fates
from vaultdag.vault.vault import Vault


def fates_of(vault: Vault, placed: Mapping[str, Record], lost: Iterable[Record]) -> Fates:
    by_path = {record.path: "" for record in lost}
    with suppress(GitError):
        if repository_of(vault.root) is not None:
            history = History(Git(vault.root))
            changed = history.git.changed_since(history.head)
            by_path |= committed_fates(history) | uncommitted_fates(history.files, changed, vault.files)
    by_path |= {record.path: path for path, record in placed.items() if record.path != nfc(path)}
    return Fates({old: new for old, new in by_path.items() if not vault.file_at(old)})
