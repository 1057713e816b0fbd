"""Finding names by how they begin or end, without looking at them all."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

_LAST = "\U0010ffff"


class SortedNames:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(names)

    def beginning(self, prefix: str) -> list[str]:
        return self._forwards[_range(self._forwards, prefix)]

    def ending(self, suffix: str) -> list[str]:
        return self._by_ending[_range(self._backwards, suffix[::-1])]

    def either(self, prefix: str, suffix: str) -> list[str]:
        """The shorter of `beginning` and `ending`."""
        front, back = _range(self._forwards, prefix), _range(self._backwards, suffix[::-1])
        is_front_shorter = front.stop - front.start <= back.stop - back.start
        return self._forwards[front] if is_front_shorter else self._by_ending[back]

    def neighbours(self, name: str, count: int) -> list[str]:
        """The names that share the most of this one's beginning, and of its end."""
        front, back = bisect_left(self._forwards, name), bisect_left(self._backwards, name[::-1])
        return (
            self._forwards[max(0, front - count) : front + count]
            + self._by_ending[max(0, back - count) : back + count]
        )

    @cached_property
    def _forwards(self) -> list[str]:
        return sorted(self._names)

    @cached_property
    def _backwards(self) -> list[str]:
        return sorted([name[::-1] for name in self._names])

    @cached_property
    def _by_ending(self) -> list[str]:
        return [name[::-1] for name in self._backwards]


def _range(names: list[str], prefix: str) -> slice:
    return slice(bisect_left(names, prefix), bisect_left(names, prefix + _LAST))
