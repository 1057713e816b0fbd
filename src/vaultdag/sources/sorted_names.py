"""Finding names by how they begin or end, without looking at them all."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

# More names than this are grouped by a letter, and only the groups that are searched get sorted.
# Sorting 100,000 names both ways would be a tenth of a run after one edit.
MOST_SORTED_AT_ONCE = 20_000

_LAST_CHARACTER = "\U0010ffff"


class _Range(NamedTuple):
    """A stretch of a sorted list of keys."""

    keys: list[str]  # the whole list
    start: int
    end: int

    @property
    def size(self) -> int:
        """How many keys lie in the stretch."""
        return self.end - self.start

    @property
    def inside(self) -> list[str]:
        """The keys that lie in the stretch."""
        return self.keys[self.start : self.end]

    def around_start(self, count: int) -> list[str]:
        """Return up to `count` keys on each side of the place where the stretch starts."""
        return self.keys[max(0, self.start - count) : self.start + count]


class _PrefixIndex:
    """Finds keys by prefix. The keys are the given names, or those names spelled backwards."""

    def __init__(self, names: list[str], *, backwards: bool) -> None:
        self._backwards = backwards
        self._is_grouped = len(names) > MOST_SORTED_AT_ONCE
        # By a key's first letter. The group of the empty string has every name.
        self._names_by_group: defaultdict[str, list[str]] = defaultdict(list)
        self._keys_by_group: dict[str, list[str]] = {}
        if self._is_grouped:
            for name in names:
                letter = name[-1:] if backwards else name[:1]
                self._names_by_group[letter].append(name)
        self._names_by_group[""] = names

    def find(self, prefix: str) -> _Range:
        """Return the range of the keys that begin with a prefix."""
        keys = self._sort_group(prefix[:1] if self._is_grouped else "")
        return _Range(keys, bisect_left(keys, prefix), bisect_left(keys, prefix + _LAST_CHARACTER))

    def _sort_group(self, group: str) -> list[str]:
        """Return a group's keys in order, sorting them only the first time."""
        if group not in self._keys_by_group:
            names = self._names_by_group[group]
            self._keys_by_group[group] = sorted(_reverse_each(names) if self._backwards else names)
        return self._keys_by_group[group]


class SortedNames:
    """A set of names that can be searched from either end. Nothing is sorted until it is needed."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(names)

    def find_by_prefix(self, prefix: str) -> list[str]:
        """Return the names that begin with a prefix, in order."""
        return self._forwards.find(prefix).inside

    def find_by_suffix(self, suffix: str) -> list[str]:
        """Return the names that end with a suffix, in the order of their backward spellings."""
        return _reverse_each(self._backwards.find(suffix[::-1]).inside)

    def find_candidates(self, prefix: str, suffix: str) -> list[str]:
        """Return the names with this prefix or those with this suffix, whichever are fewer."""
        with_prefix = self._forwards.find(prefix)
        with_suffix = self._backwards.find(suffix[::-1])
        if with_prefix.size <= with_suffix.size:
            return with_prefix.inside
        return _reverse_each(with_suffix.inside)

    def find_neighbours(self, name: str, count: int) -> list[str]:
        """Return the names that share the most of this one's beginning, and then of its end.

        They are the `count` names on each side of it, in each of the two orders.
        """
        similar_start = self._forwards.find(name).around_start(count)
        similar_end = self._backwards.find(name[::-1]).around_start(count)
        return similar_start + _reverse_each(similar_end)

    @cached_property
    def _forwards(self) -> _PrefixIndex:
        return _PrefixIndex(self._names, backwards=False)

    @cached_property
    def _backwards(self) -> _PrefixIndex:
        return _PrefixIndex(self._names, backwards=True)


def _reverse_each(names: list[str]) -> list[str]:
    """Return each name spelled backwards."""
    return [name[::-1] for name in names]
