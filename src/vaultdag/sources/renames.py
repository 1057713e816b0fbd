"""Where files were moved to, or that they were deleted, according to git."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from vaultdag.groups import group_by_key
from vaultdag.sources.blobs import hash_blob
from vaultdag.sources.files import Files
from vaultdag.syntax.file_names import is_note, name_of, without_md
from vaultdag.text import fold

if TYPE_CHECKING:
    from vaultdag.sources.history import History

# For each path that a file has left: the path that it moved to, or None if it was deleted.
FileMoves = dict[str, str | None]

# Any run of `/`, `./` and `../` at the start of a link's target.
_LEADING_STEPS = r"\A(\.{0,2}/)+"


def find_committed_moves(history: "History") -> FileMoves:
    """Return where each file went that a commit moved or deleted.

    A move that git does not confirm counts as a deletion. For one path, the latest commit wins.
    """
    moves: FileMoves = {}
    for commit in history.commits:
        for change in commit.changes:
            if change.old_blob is None:
                continue
            if change.blob is None or change.is_guessed_move:
                moves[change.old_path] = None
            elif change.path != change.old_path:
                moves[change.old_path] = change.path
    return moves


def find_uncommitted_moves(
    committed: Mapping[str, str], changed: list[str], files: Files
) -> FileMoves:
    """Return where each file went that the last commit has and the disk does not.

    `committed` holds the blob of each file in that commit, and `changed` the paths that may differ
    from it. A file has moved if it is the only missing one, and one new file the only new one,
    with exactly those bytes.
    """
    missing = [path for path in changed if path in committed and not files.exists(path)]
    if not missing:
        return {}
    missing_kinds = {is_note(path) for path in missing}  # a note moves only to another note
    added = [path for path in changed if path not in committed and is_note(path) in missing_kinds]
    added_by_blob = _group_by_blob(added, files, example_blob=committed[missing[0]])
    missing_per_blob = Counter(committed[path] for path in missing)

    moves: FileMoves = {}
    for path in missing:
        blob = committed[path]
        candidates = added_by_blob.get(blob, [])
        is_certain = len(candidates) == 1 and missing_per_blob[blob] == 1
        moves[path] = candidates[0] if is_certain else None
    return moves


def _group_by_blob(paths: list[str], files: Files, example_blob: str) -> dict[str, list[str]]:
    """Return the readable files among `paths`, grouped by the blob that git would store for each.

    A file with CRLF line endings is listed twice, since git may store it with either kind.
    """
    by_blob: dict[str, list[str]] = {}
    for path in paths:
        try:
            data = files.read(path)
        except OSError:
            continue
        for content in {data, data.replace(b"\r\n", b"\n")}:
            by_blob.setdefault(hash_blob(content, like=example_blob), []).append(path)
    return by_blob


class MoveHistory:
    """A record of file moves and deletions, searched by the links that named those files.

    `exists` says whether a file is at a path now. If one is, the record of that path is ignored.
    """

    def __init__(
        self, moves: Mapping[str, str | None], exists: Callable[[str], object] | None = None
    ) -> None:
        self._moves = moves
        self._exists = exists
        self._paths_by_name = group_by_key((_link_name_of(path), path) for path in moves)

    def find_former_paths(self, target: str) -> list[str]:
        """Return the paths that a link's target used to reach, and where no file is now."""
        if not self._moves:
            return []
        candidates = self._paths_by_name.get(_link_name_of(target), [])
        return [path for path in candidates if _can_name(target, path) and self._is_vacant(path)]

    def find_former_paths_under(self, folder: str) -> list[str]:
        """Return the paths beneath a `folder/`, in any letter case, that files have left."""
        prefix = fold(folder)
        return [
            path for path in self._moves if fold(path).startswith(prefix) and self._is_vacant(path)
        ]

    def find_later_paths(self, path: str) -> list[str]:
        """Return each path that the file from `path` has had since, in order."""
        later: list[str] = []
        current = path
        while self._is_vacant(current):
            destination = self._moves.get(current)
            if not destination or destination == path or destination in later:
                break
            later.append(destination)
            current = destination
        return later

    def is_rename(self, old: str, new: str) -> bool:
        """Return whether a link whose target went from `old` to `new` only followed its file."""
        for former in self.find_former_paths(old):
            if any(_can_name(new, later) for later in self.find_later_paths(former)):
                return True
        return False

    def _is_vacant(self, path: str) -> bool:
        """Return whether no file is known to be at this path now."""
        return self._exists is None or not self._exists(path)


def _link_name_of(path: str) -> str:
    """Return the shortest name by which a link can reach a file: folded, and without `.md`."""
    return fold(without_md(name_of(path)))


def _can_name(target: str, path: str) -> bool:
    """Return whether a link's target spells the end of a path, in whole segments."""
    ending = re.sub(_LEADING_STEPS, "", fold(without_md(target)))
    return f"/{fold(without_md(path))}".endswith(f"/{ending}")
