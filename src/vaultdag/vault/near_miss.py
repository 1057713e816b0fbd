"""What a link that resolves to nothing was probably meant to name."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from vaultdag.notes.facts import FileFacts
from vaultdag.notes.kinds import is_note, name_of, without_md
from vaultdag.similarity import all_within
from vaultdag.text import fold
from vaultdag.vault.affixes import Affixes
from vaultdag.vault.resolver import Resolver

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
    def __init__(self, resolver: Resolver, notes: Mapping[str, FileFacts]) -> None:
        self._resolver = resolver
        self._notes = notes
        self._found: dict[str, NearMiss | None] = {}

    def of(self, target: str) -> NearMiss | None:
        if target not in self._found:
            self._found[target] = None if "://" in target else self._search(target)
        return self._found[target]

    def _search(self, target: str) -> NearMiss | None:
        text = fold(without_md(target))
        name = name_of(text)
        if paths := self._aliased.get(text):
            return NearMiss(BY_ALIAS, paths[:_MOST_OFFERED])
        if name != text and (paths := self._resolver.candidates(target)):
            return NearMiss(NAMESAKE, paths[:_MOST_OFFERED])
        if paths := self._by_stem.get(name):
            return NearMiss(NO_EXTENSION, paths[:_MOST_OFFERED])
        if near := typo_of(name, self._resolver.names):
            return NearMiss(TYPO, self._resolver.candidates(near)[:_MOST_OFFERED])
        return None

    @cached_property
    def _aliased(self) -> dict[str, list[str]]:
        aliased: dict[str, list[str]] = {}
        for path, note in self._notes.items():
            for alias in note.aliases:
                holders = aliased.setdefault(fold(alias), [])
                if path not in holders[-1:]:
                    holders.append(path)
        return aliased

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        stems: dict[str, list[str]] = {}
        for name, paths in self._resolver.named.items():
            if not is_note(name) and "." in name:
                stems.setdefault(name.rpartition(".")[0], []).extend(paths)
        return stems


def typo_of(text: str, names: Affixes) -> str | None:
    """A name one slip away, or two if it is long. Other numbers make another name, not a slip."""
    if len(without_extension := text.rpartition(".")[0] or text) < _SHORTEST_WITH_TYPO:
        return None
    if _DATE.search(text):
        return None
    edits = 1 if len(without_extension) < _SHORTEST_WITH_TWO else 2
    near = all_within(text, names.neighbours(text, _NEIGHBOURS), edits)
    digits = near and _DIGITS.findall(text)
    return next((name for name in near if _DIGITS.findall(name) == digits), None)
