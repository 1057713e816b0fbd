"""What a link that resolves to nothing was probably meant to name."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from vaultdag.index.resolver import Resolver
from vaultdag.similarity import all_within
from vaultdag.sources.sorted_names import SortedNames
from vaultdag.syntax.file_names import KNOWN, MEDIA, is_note, name_of, without_md
from vaultdag.text import fold

BY_ALIAS, MOVED, NAMESAKE, PREFIXED = "alias", "moved", "namesake", "prefixed"
NO_EXTENSION, TYPO = "no-extension", "typo"

_SHORTEST_WITH_TYPO = 5
_SHORTEST_WITH_TWO = 12
_NEIGHBOURS = 16
_MOST_OFFERED = 5
_PREFIX = r"\d{8,}+[ ._-]*+|\d[\d.t:-]*[ ._-]++|\(?\d{4}-\d\d-\d\d\)? ?"
_DATE = (
    r"\d{4}\D?\d\d\D?\d\d|\d{4}-[wq]?\d|\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\w*\W+\d"
)


class NearMiss(NamedTuple):
    kind: str
    paths: list[str]

    @property
    def is_certain(self) -> bool:
        return self.kind in (BY_ALIAS, MOVED) and len(self.paths) == 1


class NearMisses:
    def __init__(self, resolver: Resolver, aliased: Callable[[str], list[str]]) -> None:
        self._resolver = resolver
        self._aliased = aliased
        self._found: dict[tuple[str, bool], NearMiss | None] = {}

    def of(self, target: str, *, is_embed: bool = False) -> NearMiss | None:
        if (target, is_embed) not in self._found:
            self._found[target, is_embed] = (
                None if "://" in target else self._search(target, is_embed)
            )
        return self._found[target, is_embed]

    def _search(self, target: str, is_embed: bool) -> NearMiss | None:
        text = fold(without_md(target))
        name = name_of(text)
        if paths := self._aliased(text):
            return NearMiss(BY_ALIAS, paths[:_MOST_OFFERED])
        if name != text and (paths := self._resolver.candidates(target)):
            return NearMiss(NAMESAKE, paths[:_MOST_OFFERED])
        if paths := self._files(self._but_for_a_prefix(name)):
            return NearMiss(PREFIXED, paths)
        near = typo_of(name, self.names)
        # No link reaches a file that has no extension, so it has no paths.
        if near and near.endswith(MEDIA) == name.endswith(MEDIA) and (paths := self._files([near])):
            return NearMiss(TYPO, paths)
        extended = [
            found for found in self.names.beginning(f"{name}.") if "." not in found[len(name) + 1 :]
        ]
        # A picture is no stand-in for a note that is lost.
        is_for_a_note = is_note(target) or not is_embed
        paths = self._files(
            found for found in extended if not (is_for_a_note and found.endswith(MEDIA))
        )
        return NearMiss(NO_EXTENSION, paths) if paths else None

    def _files(self, names: Iterable[str]) -> list[str]:
        return [path for name in names for path in self._resolver.candidates(name)][:_MOST_OFFERED]

    def _but_for_a_prefix(self, name: str) -> list[str]:
        """`202104011200 Glazes` and `Glazes`, either way. With two dates, they are two notes."""
        prefix = re.match(_PREFIX, name)
        bare = name[prefix.end() :] if prefix else name
        if not re.search(r"[^\W\d]", bare.rpartition(".")[0] if bare.endswith(KNOWN) else bare):
            return []
        others = [
            found for found in self.names.ending(bare) if re.fullmatch(_PREFIX, found[: -len(bare)])
        ]
        if prefix and (
            self._resolver.candidates(bare) or len(others) > 1 or re.search(_DATE, name)
        ):
            return [bare]
        return others

    @cached_property
    def names(self) -> SortedNames:
        """Folded file names, as links spell them."""
        return SortedNames({name.removesuffix(".md") for name in self._resolver.named})


def typo_of(text: str, names: SortedNames) -> str | None:
    """A name one slip away, or two if it is long. Other numbers make another name, not a slip."""
    if len(bare := text.rpartition(".")[0] or text) < _SHORTEST_WITH_TYPO or re.search(_DATE, text):
        return None
    edits = 1 if len(bare) < _SHORTEST_WITH_TWO else 2
    near = all_within(text, names.neighbours(text, _NEIGHBOURS), edits)
    numbers = re.findall(r"\d+", text)
    return next((name for name in near if re.findall(r"\d+", name) == numbers), None)
