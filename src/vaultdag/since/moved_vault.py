"""Reading a base in which the whole vault was in another folder of its repository."""

from collections import Counter
from contextlib import suppress

from vaultdag.sources.discovery import is_outside
from vaultdag.sources.earlier_versions import Versions
from vaultdag.sources.git import Git, GitError


def read_moved_vault(git: Git, commit: str) -> Versions:
    """Return the files of a vault that has moved since a commit, by their paths from its root.

    There are none unless the commit had nothing where the vault is now.
    """
    blobs = git.list_tree(commit)
    if not all(is_outside(path) for path in blobs):
        return {}
    former_root = _find_former_root(git, commit)
    if former_root is None:
        return {}
    inner_blobs = {
        path.removeprefix(former_root): blob
        for path, blob in blobs.items()
        if path.startswith(former_root)
    }
    with git.open_blob_reader() as read_blob:
        return {path: read_blob(blob) for path, blob in inner_blobs.items() if not is_outside(path)}


def _find_former_root(git: Git, commit: str) -> str | None:
    """Return the folder, such as `../docs/`, from which most files came with their paths intact."""
    folders: Counter[str] = Counter()
    with suppress(GitError):  # a partial clone may lack the texts that git compares
        for old, new in git.find_renames_since(commit).items():
            if not is_outside(new) and old.endswith(f"/{new}"):
                folders[old.removesuffix(new)] += 1
    return max(folders, key=lambda folder: folders[folder], default=None)
