"""Finding names by how they begin or end, without looking at them all."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property

_LAST = "\U0010ffff"
_MOST_ON_ONE_SHELF = 20_000  # sorting 100,000 both ways is a tenth of a run after one edit


class _Shelves:
    """Names, read forwards or backwards. Many are shelved by a letter, and sorted a shelf at a time."""

    def __init__(self, names: list[str], step: int) -> None:
        self._letters = int(len(names) > _MOST_ON_ONE_SHELF)
        end, unsorted = slice(1) if step > 0 else slice(-1, None), defaultdict[str, list[str]](list)
        for name in names if self._letters else ():
            unsorted[name[end]].append(name)
        unsorted[""] = names
        self._shelf = cache(lambda label: sorted([name[::step] for name in unsorted[label]]))

    def span(self, prefix: str) -> tuple[list[str], int, int]:
        """A sorted list, and where in it the names with this prefix begin and end."""
        shelf = self._shelf(prefix[: self._letters])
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
        (_, start, end), (_, first, last) = (
            self._forwards.span(prefix),
            self._backwards.span(suffix[::-1]),
        )
        return self.beginning(prefix) if end - start <= last - first else self.ending(suffix)

    def neighbours(self, name: str, count: int) -> list[str]:
        """The names that share the most of this one's beginning, and of its end."""
        spans = self._forwards.span(name), self._backwards.span(name[::-1])
        front, back = (shelf[max(0, at - count) : at + count] for shelf, at, _ in spans)
        return front + _reversed(back)

    @cached_property
    def _forwards(self) -> _Shelves:
        return _Shelves(self._names, 1)

    @cached_property
    def _backwards(self) -> _Shelves:
        return _Shelves(self._names, -1)


def _reversed(names: list[str]) -> list[str]:
    return [name[::-1] for name in names]
