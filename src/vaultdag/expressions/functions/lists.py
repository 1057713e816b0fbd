"""The methods of lists, but for `filter`, `map` and `reduce`, which the interpreter has."""

import math
from collections.abc import Hashable

from vaultdag.expressions.comparison import are_equal, identify, is_within_tag, make_sort_key
from vaultdag.expressions.conversion import to_text
from vaultdag.expressions.functions.arguments import Caller, make_slice, require_text
from vaultdag.expressions.limits import check_length
from vaultdag.expressions.values import Tag, Value


def contains(caller: Caller, items: list[Value], wanted: Value) -> Value:
    """Return whether a list has an item. A list of tags has each tag above one of its own too."""
    for item in items:
        if isinstance(item, Tag) and isinstance(wanted, str):
            if is_within_tag(item, wanted):
                return True
        elif are_equal(item, wanted, caller.vault):
            return True
    return False


def contains_all(caller: Caller, items: list[Value], *wanted: Value) -> Value:
    """Return whether a list has every one of some items."""
    return all(contains(caller, items, one) for one in _list_wanted(items, wanted))


def contains_any(caller: Caller, items: list[Value], *wanted: Value) -> Value:
    """Return whether a list has at least one of some items."""
    return any(contains(caller, items, one) for one in _list_wanted(items, wanted))


def _list_wanted(items: list[Value], arguments: tuple[Value, ...]) -> list[Value]:
    """Return the values to look for among `items`. A list of them may stand for its items."""
    wanted = _flatten(list(arguments))
    check_length(len(items) * len(wanted))  # Each is compared with each.
    return wanted


def flatten(caller: Caller, items: list[Value]) -> Value:
    """Return a list with each list inside it replaced by its items."""
    return _flatten(items)


def _flatten(items: list[Value]) -> list[Value]:
    flat: list[Value] = []
    for item in items:
        flat.extend(_flatten(item) if isinstance(item, list) else [item])
    return flat


def join(caller: Caller, items: list[Value], separator: Value = ",") -> Value:
    """Return a list's items as one text, with a separator between them."""
    between = require_text(separator)
    check_length(len(items) * len(between))
    return between.join("" if item is None else to_text(item) for item in items)


def reverse(caller: Caller, items: list[Value]) -> Value:
    """Return a list backwards."""
    return items[::-1]


def take_slice(caller: Caller, items: list[Value], start: Value, end: Value = None) -> Value:
    """Return the items from `start` up to `end`. A negative number counts from the end."""
    return items[make_slice(start, end)]


def sort(caller: Caller, items: list[Value]) -> Value:
    """Return a list's items from the smallest to the largest."""
    return sorted(items, key=make_sort_key)


def drop_repeats(caller: Caller, items: list[Value]) -> Value:
    """Return a list with only the first of any equal items."""
    firsts: dict[Hashable, Value] = {}
    for item in items:
        firsts.setdefault((isinstance(item, bool), identify(item, caller.vault)), item)
    return list(firsts.values())


def add_up(caller: Caller, items: list[Value]) -> Value:
    """Return the sum of a list's numbers."""
    return sum(_list_numbers(items), 0.0)


def find_mean(caller: Caller, items: list[Value]) -> Value:
    """Return the mean of a list's numbers, or null if it has none."""
    numbers = _list_numbers(items)
    return sum(numbers) / len(numbers) if numbers else None


def find_median(caller: Caller, items: list[Value]) -> Value:
    """Return the median of a list's numbers, or null if it has none."""
    numbers = sorted(_list_numbers(items))
    if not numbers:
        return None
    return (numbers[(len(numbers) - 1) // 2] + numbers[len(numbers) // 2]) / 2


def find_standard_deviation(caller: Caller, items: list[Value]) -> Value:
    """Return the standard deviation of a list's numbers, as a whole population."""
    numbers = _list_numbers(items)
    if not numbers:
        return None
    mean = sum(numbers) / len(numbers)
    return math.sqrt(sum((number - mean) ** 2 for number in numbers) / len(numbers))


def _list_numbers(items: list[Value]) -> list[float]:
    return [item for item in items if isinstance(item, float)]
