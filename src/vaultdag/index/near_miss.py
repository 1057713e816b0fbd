"""Guesses which file a broken link was meant to name."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from vaultdag.index.resolver import Resolver
from vaultdag.similarity import find_near_names
from vaultdag.sources.sorted_names import SortedNames
from vaultdag.syntax.file_names import KNOWN_ENDINGS, MEDIA_ENDINGS, is_note, name_of, without_md
from vaultdag.text import fold

# Short names are too much alike for a difference to suggest a typo.
_SHORTEST_WITH_ONE_TYPO = 5
_SHORTEST_WITH_TWO_TYPOS = 12

_NEIGHBOURS = 16  # how many of the names that sort near a misspelled one are compared with it
_MOST_SUGGESTIONS = 5

# A number or a date before a name: `202104011200 Glazes`, `1.2 Glazes`, `(2021-04-01) Glazes`.
_PREFIX = re.compile(r"\d{8,}+[ ._-]*+|\d[\d.t:-]*[ ._-]++|\(?\d{4}-\d\d-\d\d\)? ?")
# A date in a folded name: `2021-04-01`, `20210401`, `2021-w13`, `2021-q2`, `april 1`.
_DATE = (
    r"\d{4}\D?\d\d\D?\d\d|\d{4}-[wq]?\d|\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w*\W+\d"
)
_LETTER = re.compile(r"[^\W\d]")
_NUMBER = r"\d+"


class NearMissKind(Enum):
    """How a broken link differs from one that would work."""

    ALIAS = "alias"  # it gives a note's alias in place of its name
    MOVED = "moved"  # git or the ledger knows that the file has moved
    NAMESAKE = "namesake"  # the name is right, but the folder is wrong
    PREFIXED = "prefixed"  # it lacks a leading number or date, or has one too many
    TYPO = "typo"
    NO_EXTENSION = "no-extension"  # it lacks the extension of a file that is not a note


class NearMiss(NamedTuple):
    """The files that a broken link may have been meant to name, and why."""

    kind: NearMissKind
    paths: list[str]

    @property
    def is_certain(self) -> bool:
        """Whether the link can be fixed without asking anyone."""
        return self.kind in (NearMissKind.ALIAS, NearMissKind.MOVED) and len(self.paths) == 1


class NearMissFinder:
    """Finds near misses among a fixed set of names, and remembers each answer."""

    def __init__(self, resolver: Resolver, find_by_alias: Callable[[str], list[str]]) -> None:
        self._resolver = resolver
        self._find_by_alias = find_by_alias
        self._answers: dict[tuple[str, bool], NearMiss | None] = {}

    def find(
        self, target: str, *, is_embed: bool = False, other_than: str | None = None
    ) -> NearMiss | None:
        """Return the files that a broken link's target was probably meant to name, if any.

        The file `other_than` is never among them.
        """
        if "://" in target:
            return None
        if (target, is_embed) not in self._answers:
            self._answers[target, is_embed] = self._search(target, None, is_embed=is_embed)
        answer = self._answers[target, is_embed]
        if answer and other_than in answer.paths:
            return self._search(target, other_than, is_embed=is_embed)
        return answer

    def _search(self, target: str, other_than: str | None, *, is_embed: bool) -> NearMiss | None:
        """Return the most convincing near miss that has some file besides `other_than`."""
        for kind, paths in self._list_guesses(target, is_embed=is_embed):
            others = [path for path in paths if path != other_than]
            if others:
                return NearMiss(kind, others[:_MOST_SUGGESTIONS])
        return None

    def _list_guesses(self, target: str, *, is_embed: bool) -> Iterator[NearMiss]:
        """Yield each kind of near miss, the most convincing first. Some may have no files."""
        folded = fold(without_md(target))
        name = name_of(folded)
        if with_alias := self._find_by_alias(folded):
            yield NearMiss(NearMissKind.ALIAS, with_alias)
        if name != folded:
            yield NearMiss(NearMissKind.NAMESAKE, self._resolver.candidates(target))
        if prefixed := self._match_but_for_prefix(name):
            yield NearMiss(NearMissKind.PREFIXED, self._list_files(prefixed))
        for meant in find_typos(name, self._names):
            if meant.endswith(MEDIA_ENDINGS) == name.endswith(MEDIA_ENDINGS):
                yield NearMiss(NearMissKind.TYPO, self._list_files([meant]))
        # A picture is no substitute for a missing note.
        allow_media = is_embed and not is_note(target)
        if with_extension := self._match_but_for_extension(name, allow_media=allow_media):
            yield NearMiss(NearMissKind.NO_EXTENSION, self._list_files(with_extension))

    def _list_files(self, names: Iterable[str]) -> list[str]:
        """Return the files that links with these names would reach.

        No link reaches a file that has no extension, so such a name gives none.
        """
        return [path for name in names for path in self._resolver.candidates(name)]

    def _match_but_for_prefix(self, name: str) -> list[str]:
        """Return the names that differ only by a prefix, like `2021-04-01 kiln` and `kiln`."""
        prefix = _PREFIX.match(name)
        bare_name = name[prefix.end() :] if prefix else name
        title = _strip_extension(bare_name) if bare_name.endswith(KNOWN_ENDINGS) else bare_name
        if not _LETTER.search(title):
            return []
        prefixed_names = [
            other
            for other in self._names.find_by_suffix(bare_name)
            if _PREFIX.fullmatch(other.removesuffix(bare_name))
        ]
        if not prefix:
            return prefixed_names
        # Another prefix is suggested only if it is the one candidate, and the link's is not a
        # date. Names with different dates are different notes.
        is_series = len(prefixed_names) > 1 or re.search(_DATE, name)
        if is_series or self._resolver.candidates(bare_name):
            return [bare_name]
        return prefixed_names

    def _match_but_for_extension(self, name: str, *, allow_media: bool) -> list[str]:
        """Return the names that are this one with a single extension added."""
        start = f"{name}."
        return [
            other
            for other in self._names.find_by_prefix(start)
            if "." not in other.removeprefix(start)
            and (allow_media or not other.endswith(MEDIA_ENDINGS))
        ]

    @cached_property
    def _names(self) -> SortedNames:
        """The folded name of every file, as a link would spell it."""
        return SortedNames({name.removesuffix(".md") for name in self._resolver.file_names})


def find_typos(text: str, names: SortedNames) -> list[str]:
    """Return the names that are one edit from some folded text, or two if it is long.

    The nearest is first. A different number or date makes a different name, and is never taken for
    a typo. A date adds nothing to the length.
    """
    if len(text) < _SHORTEST_WITH_ONE_TYPO:
        return []
    length = len(re.sub(_DATE, "", _strip_extension(text) or text).strip(" ._-"))
    if length < _SHORTEST_WITH_ONE_TYPO:
        return []
    edits = 1 if length < _SHORTEST_WITH_TWO_TYPOS else 2
    near_names = find_near_names(text, names.find_neighbours(text, _NEIGHBOURS), edits)
    numbers = _find_dates_and_numbers(text)
    return [name for name in near_names if _find_dates_and_numbers(name) == numbers]


def _find_dates_and_numbers(name: str) -> list[str]:
    """Return the dates in a name, and then its numbers."""
    dates = [date[0] for date in re.finditer(_DATE, name)]
    return dates + re.findall(_NUMBER, name)


def _strip_extension(name: str) -> str:
    """Return what stands before the last dot of a name, which is nothing if it has no dot."""
    title, _, _ = name.rpartition(".")
    return title
