"""Running a view on the vault as an earlier commit had it. Nothing is checked out."""

from functools import lru_cache
from typing import NamedTuple

from vaultdag.errors import UsageError
from vaultdag.index.index import Index
from vaultdag.index.refresh import preview_edit
from vaultdag.ledger.digests import Digests, fork_digests
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.earlier_versions import read_earlier_versions
from vaultdag.sources.git import Git
from vaultdag.syntax.content import Content
from vaultdag.text import nfc

# Each commit needs an index of its own, so only this many are kept at once.
MAX_KEPT_COMMITS = 32


class PastRows(NamedTuple):
    """What a view showed at a commit."""

    paths: list[str]
    content: Content


class PastViews:
    """Gives the rows that views had at commits. Any method may raise `GitError`.

    Files that git ignores are taken to have been as they are now.
    """

    def __init__(self, index: Index, git: Git) -> None:
        self._index = index
        self._git = git
        self._get_digests = lru_cache(MAX_KEPT_COMMITS)(self._load_digests)

    def read_rows(self, commit: str, path: str, name: str, reader: str) -> PastRows | None:
        """Return a view's rows at a commit, or None if it was missing or cannot be run there."""
        digests = self._get_digests(commit)
        try:
            if digests.views.plan_of(path, name).unrepeatable_part:
                return None
            rows = digests.views.list_rows(path, name, reader)
            return PastRows(list(rows), digests.views.read_content(path, name, reader))
        except UsageError:
            return None

    def _load_digests(self, commit: str) -> Digests:
        """Return the digests of a fork of the index, which has the files of a commit."""
        versions = read_earlier_versions(self._git, commit, lambda path: not is_outside(path))
        spellings = {nfc(path): path for path in self._index.all_paths if not path.isascii()}
        earlier = preview_edit(
            self._index, {spellings.get(path, path): data for path, data in versions.items()}
        )
        return fork_digests(earlier)
