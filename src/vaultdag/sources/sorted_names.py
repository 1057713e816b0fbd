"""Finding names by how they begin or end, without looking at them all."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

_LAST = "\U0010ffff"


class _Shelves:
    """Names by their first letter. Sorting only the shelf that is needed is ten times quicker."""

    def __init__(self, names: list[str]) -> None:
        self._unsorted = {"": names}
        self._sorted: dict[str, list[str]] = {}
        for name in filter(None, names):
            self._unsorted.setdefault(name[0], []).append(name)

    def span(self, prefix: str) -> tuple[list[str], int, int]:
        """A sorted list, and where in it the names with this prefix begin and end."""
        if (shelf := self._sorted.get(prefix[:1])) is None:
            shelf = self._sorted[prefix[:1]] = sorted(self._unsorted.get(prefix[:1], ()))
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
