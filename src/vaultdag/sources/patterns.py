"""Globs and folders, matched in any letter case. pathspec is slow to import, so it waits to be needed."""

import re
from collections.abc import Callable, Iterable

from vaultdag.groups import by_key
from vaultdag.sources.discovery import is_hidden
from vaultdag.sources.sorted_names import SortedNames
from vaultdag.text import fold

_WILD = r"[*?\[\]]"


def gitignore(lines: Iterable[str]) -> Callable[[str], bool]:
    """A test of folded paths. Raises ValueError for a malformed pattern."""
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(map(fold, lines), backend="simple").match_file
    except re.error as error:
        raise ValueError(error) from None


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text or ("[" in text and bool(re.search(r"\[.+\]", text)))


def fixed_folder(pattern: str) -> str:
    """The folder that holds all that a pattern can match."""
    fixed = re.split(_WILD, pattern, maxsplit=1)[0]
    return fixed[: fixed.rfind("/") + 1].removeprefix("./")


class PathIndex:
    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = by_key((fold(path), path) for path in paths)
        self._sorted = SortedNames(self._paths)

    def in_sight(self, pattern: str) -> list[str]:
        """Of paths that no walk has sifted: a hidden one matches only a pattern that is hidden itself."""
        return [
            path for path in self.matching(pattern) if is_hidden(pattern) or not is_hidden(path)
        ]

    def matching(self, pattern: str) -> list[str]:
        """The files in a `folder/` at any depth, or those that a glob matches from the vault's root."""
        text = fold(pattern).removeprefix("./")
        found = self._sorted.beginning(text) if pattern.endswith("/") else []
        if not found and has_wildcard(text):
            pieces = re.split(_WILD, text)
            suffix = "" if text.endswith("/") else pieces[-1].rpartition("/")[2]
            try:
                matches = gitignore([f"/{text}"])
            except ValueError:
                return []
            candidates = self._sorted.either(pieces[0], suffix)
            found = [path for path in candidates if path.endswith(suffix) and matches(path)]
        return sorted(path for folded in found for path in self._paths[folded])
