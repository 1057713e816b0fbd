"""Finding the files that differ from those of a commit."""

import os
from collections.abc import Callable
from typing import NamedTuple

from vaultdag.index.index import Index
from vaultdag.sources.blobs import LFS_FILTER, explain_filter, hash_for_lfs, read_lfs_hash
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.earlier_versions import read_earlier_versions
from vaultdag.sources.files import read
from vaultdag.sources.git import Git
from vaultdag.text import nfc


class ChangedFiles(NamedTuple):
    """How the files on disk differ from those of a commit."""

    paths: list[str]  # all that were added, modified or deleted
    modified: dict[str, bytes]  # the text that each modified file had in the commit
    deleted: dict[str, bytes]  # the same for each deleted file


def find_changed_files(
    index: Index, git: Git, commit: str | None, notify: Callable[[str], None]
) -> ChangedFiles:
    """Return the files that differ from a commit, among those that the vault could depend on.

    A file that a filter keeps from being compared is taken to differ, and `notify` is told.
    """
    from vaultdag.ledger.digest_jobs import digest_file  # It imports the parsers, which is slow.

    disk_spellings = {nfc(path): path for path in index.paths}
    earlier_texts = read_earlier_versions(git, commit, lambda path: _can_be_used(index, path))
    filters = git.find_filters(earlier_texts)
    changes = ChangedFiles(paths=[], modified={}, deleted={})
    for git_path, earlier in earlier_texts.items():
        path = disk_spellings.get(git_path, git_path)
        if earlier is None and os.path.isdir(index.files.locate(path)):
            changes.paths.append(path)  # It is a nested repository that was not there then.
            continue
        try:
            source = index.files.source(path)
            if earlier is not None and digest_file(source) == digest_file(earlier):
                continue
            lfs_hash = read_lfs_hash(earlier or b"")
            if lfs_hash and lfs_hash == hash_for_lfs(source):
                continue
            read(source)  # This raises OSError if the file is no longer there.
        except OSError:
            changes.deleted[path] = earlier or b""
        else:
            if earlier is not None and not lfs_hash:
                if filters.get(git_path, LFS_FILTER) == LFS_FILTER:
                    changes.modified[path] = earlier
                else:
                    notify(f"{explain_filter(path, filters[git_path])}, so it counts as changed")
        changes.paths.append(path)
    return changes


def _can_be_used(index: Index, path: str) -> bool:
    """Return whether a note could depend on the file at a path, which need not exist any more."""
    if is_outside(path):
        return index.is_under_roots(path)
    if index.has_file(path) or index.is_node(path) or index.globs_over(path):
        return True
    return not any(name.startswith(".") for name in path.split("/"))
