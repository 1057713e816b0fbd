"""Patterns in the syntax of .gitignore, which globs and the `exclude` setting share."""

import re
from collections.abc import Callable, Iterable

from vaultdag.text import fold


def compile_gitignore(lines: Iterable[str]) -> Callable[[str], bool]:
    """Return a function that says whether a folded path matches these lines of a .gitignore.

    Raise ValueError for a malformed pattern.
    """
    from pathspec import GitIgnoreSpec  # slow to import

    try:
        spec = GitIgnoreSpec.from_lines([fold(line) for line in lines], backend="simple")
    except re.error as error:
        raise ValueError(error) from None
    return spec.match_file
