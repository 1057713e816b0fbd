"""Finding names by how they begin or end, without looking at them all."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

from vaultdag.grouping import by_key

_LAST = "\U0010ffff"
_MOST_ON_ONE_SHELF = 2000  # sorting 8,000 is a twentieth of a run after one edit


class _Shelves:
    """Very many names are shelved by their first letter, and only the shelves that are needed are sorted."""

    def __init__(self, names: list[str]) -> None:
        self._letters = int(len(names) > _MOST_ON_ONE_SHELF)
        self._unsorted = by_key((name[:1], name) for name in names if self._letters) | {"": names}
        self._sorted: dict[str, list[str]] = {}

    def span(self, prefix: str) -> tuple[list[str], int, int]:
        """A sorted list, and where in it the names with this prefix begin and end."""
        if (label := prefix[: self._letters]) not in self._sorted:
            self._sorted[label] = sorted(self._unsorted.get(label, ()))
        shelf = self._sorted[label]
        return shelf, bisect_left(shelf, prefix), bisect_left(shelf, prefix + _LAST)


class SortedNames:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(names)

    def beginning(self, prefix: str) -> list[str]:
        shelf, start, end = self._forwards.span(prefix)
        return shelf[start:end]

    def ending(self, suffix: str) -> list[str]:
        shelf, start, end = self._backwards.span(suffix[::-1])
        return _reversed(shelf[start:end])

    def either(self, prefix: str, suffix: str) -> list[str]:
        """The shorter of `beginning` and `ending`."""
        (_, start, end), (_, first, last) = self._forwards.span(prefix), self._backwards.span(suffix[::-1])
        return self.beginning(prefix) if end - start <= last - first else self.ending(suffix)

    def neighbours(self, name: str, count: int) -> list[str]:
        """The names that share the most of this one's beginning, and of its end."""
        spans = self._forwards.span(name), self._backwards.span(name[::-1])
        front, back = (shelf[max(0, at - count) : at + count] for shelf, at, _ in spans)
        return front + _reversed(back)

    @cached_property
    def _forwards(self) -> _Shelves:
        return _Shelves(self._names)

    @cached_property
    def _backwards(self) -> _Shelves:
        return _Shelves(_reversed(self._names))


def _reversed(names: list[str]) -> list[str]:
    return [name[::-1] for name in names]
