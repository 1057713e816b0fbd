"""Finding the files that entries used to name, according to git."""

from functools import cached_property

from vaultdag.index.entry import Entry
from vaultdag.index.git_moves import find_git_moves
from vaultdag.index.index import Index
from vaultdag.sources.patterns import PathIndex, has_wildcard
from vaultdag.sources.renames import FileMoves, MoveHistory


class LostFiles:
    """The files that git shows were deleted or moved away. git is asked on first use."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def find_named_by(self, entry: Entry) -> list[str]:
        """Return the paths, now vacant, that an entry which names no file would have reached."""
        if entry.target.endswith("/") or has_wildcard(entry.target):
            return list(self._paths.match_visible(entry.target))
        return self._history.find_former_paths(entry.target)

    @cached_property
    def _moves(self) -> FileMoves:
        return find_git_moves(self._index)

    @cached_property
    def _history(self) -> MoveHistory:
        return MoveHistory(self._moves, self._index.file_at)

    @cached_property
    def _paths(self) -> PathIndex:
        return PathIndex(self._moves)
