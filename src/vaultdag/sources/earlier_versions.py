"""What a commit held of the files that have changed since, read from git's objects."""

import os
from collections.abc import Callable

from vaultdag.sources.git import SUBMODULE_MODE, Git

Versions = dict[str, bytes | None]  # by path, with None for a file that the commit did not have


def read_earlier_versions(
    git: Git, commit: str | None, is_wanted: Callable[[str], bool]
) -> Versions:
    """Return what a commit held of each wanted file that may differ now, in submodules too.

    With no commit, as before a repository's first, there were no files.
    """
    if commit is None:
        return {path.rstrip("/"): None for path in git.list_files() if is_wanted(path)}
    changed = set(git.list_changed_since(commit))
    blobs = git.list_tree(commit)
    submodules = git.list_tree(commit, (SUBMODULE_MODE,))
    versions: Versions = {}
    with git.open_blob_reader() as read_blob:
        for path in sorted({*changed, *submodules}):
            if path in submodules and os.path.exists(os.path.join(git.root, path, ".git")):
                versions |= _read_submodule_versions(git, path, submodules[path], is_wanted)
            elif path in changed and is_wanted(path):
                versions[path.rstrip("/")] = read_blob(blobs[path]) if path in blobs else None
    return versions


def _read_submodule_versions(
    git: Git, folder: str, commit: str, is_wanted: Callable[[str], bool]
) -> Versions:
    """Return the earlier versions in the submodule in a folder, by the vault's paths."""
    submodule = Git(os.path.join(git.root, folder))
    versions = read_earlier_versions(
        submodule, submodule.resolve_commit(commit), lambda path: is_wanted(f"{folder}/{path}")
    )
    return {f"{folder}/{path}": data for path, data in versions.items()}
