"""What a link that resolves to nothing was probably meant to name."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from vaultdag.index.resolver import Resolver
from vaultdag.similarity import all_within
from vaultdag.sources.sorted_names import SortedNames
from vaultdag.syntax.kinds import name_of, without_md
from vaultdag.text import fold

BY_ALIAS, MOVED, NAMESAKE, NO_EXTENSION, TYPO = "alias", "moved", "namesake", "no-extension", "typo"

_SHORTEST_WITH_TYPO = 5
_SHORTEST_WITH_TWO = 12
_NEIGHBOURS = 16
_MOST_OFFERED = 5
_DIGITS = re.compile(r"\d+")
_DATE = re.compile(
    r"\d{4}\D?\d\d\D?\d\d|\d{4}-[wq]?\d|\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w*\W+\d"
)


class NearMiss(NamedTuple):
    kind: str
    paths: list[str]

    @property
    def is_certain(self) -> bool:
        return self.kind in (BY_ALIAS, MOVED) and len(self.paths) == 1


class NearMisses:
    def __init__(self, resolver: Resolver, paths: Iterable[str], aliased: Callable[[str], list[str]]) -> None:
        self._resolver = resolver
        self._paths = paths
        self._aliased = aliased
        self._found: dict[str, NearMiss | None] = {}

    def of(self, target: str) -> NearMiss | None:
        if target not in self._found:
            self._found[target] = None if "://" in target else self._search(target)
        return self._found[target]

    def _search(self, target: str) -> NearMiss | None:
        text = fold(without_md(target))
        name = name_of(text)
        if paths := self._aliased(text):
            return NearMiss(BY_ALIAS, paths[:_MOST_OFFERED])
        if name != text and (paths := self._resolver.candidates(target)):
            return NearMiss(NAMESAKE, paths[:_MOST_OFFERED])
        extended = (found for found in self.names.beginning(f"{name}.") if "." not in found[len(name) + 1 :])
        if paths := [path for found in extended for path in sorted(self._resolver.named.get(found, ()))]:
            return NearMiss(NO_EXTENSION, paths[:_MOST_OFFERED])
        if near := typo_of(name, self.names):
            return NearMiss(TYPO, self._resolver.candidates(near)[:_MOST_OFFERED])
        return None

    @cached_property
    def names(self) -> SortedNames:
        """Folded file names, as links spell them."""
        names = (path.rpartition("/")[2] for path in self._paths if not path.startswith("../"))
        return SortedNames({name.removesuffix(".md") for name in fold("\0".join(names)).split("\0")})


def typo_of(text: str, names: SortedNames) -> str | None:
    """A name one slip away, or two if it is long. Other numbers make another name, not a slip."""
    if len(without_extension := text.rpartition(".")[0] or text) < _SHORTEST_WITH_TYPO:
        return None
    if _DATE.search(text):
        return None
    edits = 1 if len(without_extension) < _SHORTEST_WITH_TWO else 2
    near = all_within(text, names.neighbours(text, _NEIGHBOURS), edits)
    digits = near and _DIGITS.findall(text)
    return next((name for name in near if _DIGITS.findall(name) == digits), None)
