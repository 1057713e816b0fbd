"""The past of each file that is on disk now, followed through renames.

A commit is given by its number, which is its place in `History.commits`, oldest first.
"""

from functools import cached_property

from vaultdag.sources.blobs import LFS_FILTER, explain_filter, hash_blob
from vaultdag.sources.files import Files
from vaultdag.sources.git import BlobReader
from vaultdag.sources.history import History, Tree, Version
from vaultdag.sources.patterns import PathIndex
from vaultdag.sources.renames import MoveHistory, find_committed_moves, find_uncommitted_moves
from vaultdag.text import nfc

REVIEW_BY_HAND = "check them and run `vaultdag review`"


class CannotSayError(Exception):
    """git cannot show whether one note is fresh. The message is the reason."""


class FileHistories:
    """Answers questions about files' versions. Each file's history is traced only once."""

    def __init__(self, files: Files, history: History, read_blob: BlobReader) -> None:
        self.files = files
        self.history = history
        self.read_blob = read_blob
        self._versions: dict[str, list[Version]] = {}
        self._names: dict[str, dict[str, int]] = {}
        self._past_matches: dict[str, list[str]] = {}  # by glob
        self._blobs_on_disk: dict[str, str | None] = {}

        changed = history.git.list_changed_since(history.head)
        uncommitted = find_uncommitted_moves(history.files, changed, files)
        self._committed_paths = {new: old for old, new in uncommitted.items() if new}
        self.moves = MoveHistory(find_committed_moves(history) | uncommitted)

    def list_versions(self, path: str) -> list[Version]:
        """Return a file's committed versions, newest first. There are none if git lacks it."""
        if path not in self._versions:
            self._versions[path] = list(self.history.trace_versions(self._to_committed_path(path)))
        return self._versions[path]

    def find_names(self, path: str) -> dict[str, int]:
        """Return each path that a file has had, newest first, with the commit that gave it that."""
        if path not in self._names:
            names = {}
            later_name = self._to_committed_path(path)
            for version in self.list_versions(path):
                # The two differ where a subtree was imported, which is no version of its own.
                names[later_name] = version.commit
                names[version.path] = version.commit
                later_name = version.old_path
            self._names[path] = names
        return self._names[path]

    def find_name_in(self, tree: Tree, path: str) -> str | None:
        """Return the path that a file had in a tree, or None if it was not there yet.

        The names that the file had up to that commit are tried first, and then its later ones.
        """
        names = self.find_names(path)
        until_then = [name for name in names if names[name] <= tree.commit]
        for name in (*until_then, *reversed(names)):
            if name in tree.blobs:
                return name
        return None

    def match_past_paths(self, glob: str) -> list[str]:
        """Return the paths that a glob matches, among all that files have ever had."""
        if glob not in self._past_matches:
            self._past_matches[glob] = self._past_paths.match_visible(glob)
        return self._past_matches[glob]

    def is_on_disk(self, path: str, blob: str) -> bool:
        """Return whether a file now has exactly the bytes of a blob. git is not asked."""
        if path not in self._blobs_on_disk:
            try:
                self._blobs_on_disk[path] = hash_blob(self.files.source(path), like=blob)
            except OSError:
                self._blobs_on_disk[path] = None
        return self._blobs_on_disk[path] == blob

    def refuse_filter(self, path: str, subject: str, *, allow_lfs: bool = False) -> None:
        """Raise CannotSayError if git stores a path through a filter, calling it `subject`."""
        name = self._filters.get(nfc(path))
        if name is not None and not (allow_lfs and name == LFS_FILTER):
            raise CannotSayError(f"{explain_filter(subject, name)}; {REVIEW_BY_HAND}")

    def _to_committed_path(self, path: str) -> str:
        """Return the path that a file on disk has in the last commit."""
        return self._committed_paths.get(path, nfc(path))

    @cached_property
    def _past_paths(self) -> PathIndex:
        return PathIndex(self.history.paths)

    @cached_property
    def _filters(self) -> dict[str, str]:
        """The filter of each path that a file has ever had, if it has one."""
        return self.history.git.find_filters(self.history.paths)
