"""Globs and folders, matched against paths in any letter case."""

import re
from collections.abc import Iterable

from vaultdag.groups import group_by_key
from vaultdag.sources.discovery import is_hidden
from vaultdag.sources.gitignore import compile_gitignore
from vaultdag.sources.sorted_names import SortedNames
from vaultdag.syntax.file_names import folder_of, name_of
from vaultdag.text import fold

_WILDCARD_CHARACTER = r"[*?\[\]]"
_CHARACTER_CLASS = r"\[.+\]"  # such as [a-z]


def has_wildcard(text: str) -> bool:
    """Return whether text has a `*`, a `?` or a character class in brackets."""
    if "*" in text or "?" in text:
        return True
    return "[" in text and re.search(_CHARACTER_CLASS, text) is not None


def base_folder_of(pattern: str) -> str:
    """Return the folder that holds everything a pattern can match: `a/b/` for `a/b/*.md`."""
    before_first_wildcard = re.split(_WILDCARD_CHARACTER, pattern, maxsplit=1)[0]
    return folder_of(before_first_wildcard).removeprefix("./")


class PathIndex:
    """A set of paths, arranged so that a pattern can be matched without trying them all."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths_by_folded = group_by_key((fold(path), path) for path in paths)
        self._folded_paths = SortedNames(self._paths_by_folded)

    def match(self, pattern: str) -> list[str]:
        """Return the sorted paths that a glob matches, or that lie in a `folder/` at any depth.

        Patterns start at the vault's root. A folder that exists is preferred to reading its name,
        such as `x [1]/`, as a glob.
        """
        folded_pattern = fold(pattern).removeprefix("./")
        matches = []
        if pattern.endswith("/"):
            matches = self._folded_paths.find_by_prefix(folded_pattern)
        if not matches and has_wildcard(folded_pattern):
            matches = self._match_glob(folded_pattern)
        return sorted(path for folded in matches for path in self._paths_by_folded[folded])

    def match_visible(self, pattern: str) -> list[str]:
        """Return `match(pattern)`, without hidden paths unless the pattern is hidden itself.

        This is for paths that come from git, where no walk has left out the hidden ones.
        """
        matches = self.match(pattern)
        if is_hidden(pattern):
            return matches
        return [path for path in matches if not is_hidden(path)]

    def _match_glob(self, glob: str) -> list[str]:
        """Return the folded paths that a folded glob matches. A malformed glob matches none."""
        try:
            is_match = compile_gitignore([f"/{glob}"])
        except ValueError:
            return []
        literal_parts = re.split(_WILDCARD_CHARACTER, glob)
        prefix = literal_parts[0]
        suffix = name_of(literal_parts[-1])
        candidates = self._folded_paths.find_candidates(prefix, suffix)
        return [path for path in candidates if path.endswith(suffix) and is_match(path)]
