"""The one search, shared by `mv`, `relink` and `rm`, for uses that they cannot rewrite.

`excerpts.py` says where to look. A subject, from `subjects.py`, says which names to look for, and
whether each that is found means the file, folder, heading or tag.
"""

import re
from collections.abc import Collection, Iterator
from enum import Enum, auto
from typing import NamedTuple, Protocol

from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.refactor.excerpts import Excerpt, read_excerpts
from vaultdag.refactor.results import Mention
from vaultdag.text import fold

# Up to this many names, searching a file for each is quicker than first listing the file's words.
_FEW_NAMES = 30
# How many characters on each side of a name are looked at. It bounds the cost of a very long line.
_CONTEXT = 300
# A word, which may have dashes in it, or any other character but a space.
_TOKEN = re.compile(r"[\w-]+|\S")
# The place between two characters of one word.
_INSIDE_WORD = re.compile(r"(?<=[\w-])[\w-]")


class Evidence(Enum):
    """How sure it is that a name means its subject."""

    POSSIBLE = auto()  # It is worth a look, but it may be just the same words.
    CLEAR = auto()  # It is written as a path, a link or a query, so it is a use.


class Occurrence(NamedTuple):
    """A name that was found in an excerpt, with the text around it. All three are folded."""

    excerpt: Excerpt
    before: str
    name: str
    after: str


class Subject(Protocol):
    """Something to search for."""

    @property
    def names(self) -> Collection[str]:
        """The folded names to look for. Where one holds another, only the longer is found."""

    def weigh(self, occurrence: Occurrence) -> Evidence | None:
        """Return how surely one of the names means the subject there, or None if it does not."""


def find_mentions(index: Index, subject: Subject) -> dict[Mention, Evidence]:
    """Return each line that names a subject where vaultdag cannot rewrite it, in order."""
    names = _NameFinder(subject.names)
    found: dict[Mention, Evidence] = {}
    for excerpt in read_excerpts(index, names.may_be_in):
        for occurrence in names.find(excerpt):
            evidence = subject.weigh(occurrence)
            mention = Mention(excerpt.path, excerpt.line, excerpt.place)
            if evidence and found.get(mention) is not Evidence.CLEAR:
                found[mention] = evidence
    return found


class _NameFinder:
    """Finds names as whole words, in a time that does not grow with how many names there are."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = set(names)
        # By the token that a name starts with, the lengths of such names, longest first.
        starts = {(match[0], len(name)) for name in names if (match := _TOKEN.match(name))}
        self._lengths = group_by_key(sorted(starts, reverse=True))

    def may_be_in(self, text: str) -> bool:
        """Return False if a text has none of the names. This is quicker than `find`."""
        folded = fold(text)
        if len(self._names) <= _FEW_NAMES:
            return any(name in folded for name in self._names)
        return not self._lengths.keys().isdisjoint(_TOKEN.findall(folded))

    def find(self, excerpt: Excerpt) -> Iterator[Occurrence]:
        """Yield each name in an excerpt, taking the longest where several overlap."""
        if not self.may_be_in(excerpt.text):
            return
        text = fold(excerpt.text)
        covered_until = 0
        for token in _TOKEN.finditer(text):
            start = token.start()
            if start < covered_until:
                continue
            for length in self._lengths.get(token[0], ()):
                end = start + length
                is_name = end <= len(text) and text[start:end] in self._names
                if is_name and not _INSIDE_WORD.match(text, end):
                    before = text[max(0, start - _CONTEXT) : start]
                    yield Occurrence(excerpt, before, text[start:end], text[end : end + _CONTEXT])
                    covered_until = end
                    break
