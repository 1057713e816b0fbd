"""Keeping findings accepted after their files were renamed by another program, such as Obsidian."""

from collections import Counter
from collections.abc import Callable, Container, Mapping

from vaultdag.findings.accepted import Accepted
from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.syntax.file_names import folder_of, folders_above, name_of
from vaultdag.text import fold, nfc

# Returns where git or the ledger says that each file went. It is called only if a file is missing.
GetMoves = Callable[[], Mapping[str, str | None]]


def follow_renames(index: Index, accepted: Accepted, get_moves: GetMoves) -> Accepted:
    """Return the accepted findings with each missing file replaced by the one that it became.

    That is never a file with accepted findings of its own, nor one that two missing files fit.
    """
    missing = sorted(path for path in accepted.paths if not index.has_file(path))
    if not missing:
        return accepted
    taken = {identity.path for identity in accepted.counts}
    moved = find_successors(index, missing, accepted.fingerprints, taken, get_moves())
    return accepted.move(lambda path: moved.get(path, path))


def find_successors(
    index: Index,
    missing: list[str],
    fingerprints: Mapping[str, str],
    taken: Container[str],
    moves: Mapping[str, str | None],
) -> dict[str, str]:
    """Return the file that each missing one has become, where that can be told.

    `fingerprints` are those that the missing notes had. No file in `taken` is a successor.
    """
    finder = _SuccessorFinder(index, fingerprints, taken, moves)
    successors = {path: finder.find(path) for path in missing}
    # A file that left no trace of its own has probably gone where the rest of its folder went.
    new_folders = {
        folder_of(old): folder_of(new)
        for old, new in successors.items()
        if new and name_of(old) == name_of(new)
    }
    for path in missing:
        if successors[path] is None and folder_of(path) in new_folders:
            successors[path] = finder.find_at(new_folders[folder_of(path)] + name_of(path))
    claims = Counter(successors.values())
    return {old: new for old, new in successors.items() if new and claims[new] == 1}


class _SuccessorFinder:
    """Finds the file that a missing one has become."""

    def __init__(
        self,
        index: Index,
        fingerprints: Mapping[str, str],
        taken: Container[str],
        moves: Mapping[str, str | None],
    ) -> None:
        self._index = index
        self._fingerprints = fingerprints
        self._taken = taken
        self._moves = moves
        self._by_ending: dict[str, dict[str, list[str]]] = {}  # see `_find_namesakes`

    def find(self, path: str) -> str | None:
        """Return the file that has this path in another spelling, or was moved from it, if any.

        A move is known from git or the ledger, else by the note's text, else by its name.
        """
        if respelled := self._index.resolver.file_at(path):
            return respelled
        if moved := self._follow_moves(path):
            return moved
        fingerprint = self._fingerprints.get(path)
        if fingerprint:
            same_text = self._index.notes_with_fingerprint(fingerprint)
            if len(same_text) == 1 and self._is_free(*same_text):
                return min(same_text)
            # A namesake with other text is another note, unless the whole folder has gone.
            folder = folder_of(path)
            if not same_text and (not folder or self._index.is_folder(folder)):
                return None
        namesakes = self._find_namesakes(path)
        if len(namesakes) > 1:  # renaming a folder leaves its files at the same depth
            namesakes = [other for other in namesakes if other.count("/") == path.count("/")]
        return namesakes[0] if len(namesakes) == 1 else None

    def find_at(self, path: str) -> str | None:
        """Return the file at a path, unless it is taken."""
        file = self._index.resolver.file_at(path)
        return file if file and self._is_free(file) else None

    def _is_free(self, path: str) -> bool:
        """Return whether a file may be the successor of another."""
        return nfc(path) not in self._taken

    def _follow_moves(self, path: str) -> str | None:
        """Return the file at the end of the known moves from a path, if there is one."""
        seen = {path}
        while (later := self._moves.get(path)) and later not in seen:
            if self._index.has_file(later):
                return later if self._is_free(later) else None
            seen.add(later)
            path = later
        return None

    def _find_namesakes(self, path: str) -> list[str]:
        """Return the free files of the same name that share the most of a path's last folders."""
        name = fold(name_of(path))
        if name not in self._by_ending:
            free = filter(self._is_free, self._index.resolver.files_named(name))
            self._by_ending[name] = group_by_key(
                (ending, other) for other in free for ending in _list_endings(other)
            )
        for ending in _list_endings(path):
            if ending in self._by_ending[name]:
                return self._by_ending[name][ending]
        return []


def _list_endings(path: str) -> list[str]:
    """Return a folded path, then the same without its first folder, and so on to its name."""
    folded = fold(path)
    return [folded.removeprefix(folder) for folder in folders_above(folded)]
