"""What every kind of completion has in common."""

from collections.abc import Iterator
from typing import NamedTuple

from vaultdag.index.index import Index
from vaultdag.index.names import NameMatch
from vaultdag.lsp.messages import CompletionItemKind

MAX_CHOICES = 50  # few are needed, since the editor asks again after each letter


class Choice(NamedTuple):
    """One completion: what its menu shows, and the text that it inserts."""

    label: str
    text: str
    detail: str
    kind: CompletionItemKind


class Suggestions(NamedTuple):
    """The choices at the cursor, each of which replaces `typed` before it and `rest` after it."""

    typed: str
    rest: str
    choices: Iterator[Choice]
    prefix: str = ""  # the start of `typed` that is no part of the search, such as `[[`


def search_names(index: Index, typed: str) -> list[NameMatch]:
    """Return the files that match by name or alias. A name that is not UTF-8 cannot be typed."""
    matches = index.names.search(typed, MAX_CHOICES)
    return [match for match in matches if _is_utf8(match.path)]


def _is_utf8(path: str) -> bool:
    return path.encode("utf-8", "replace").decode() == path
