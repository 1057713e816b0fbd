"""The global functions, and the methods that every value has."""

from collections.abc import Mapping

from vaultdag.expressions.comparison import NUMBER, make_sort_key
from vaultdag.expressions.conversion import is_empty, is_truthy, to_text
from vaultdag.expressions.dates import MILLISECOND, to_milliseconds, to_timedelta
from vaultdag.expressions.errors import EvaluationError
from vaultdag.expressions.functions.arguments import Caller, require_text
from vaultdag.expressions.values import Date, Duration, Value, name_type


def make_list(caller: Caller, value: Value) -> Value:
    """Return a list as it is, null as an empty list, and anything else as a list of one."""
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def make_number(caller: Caller, value: Value) -> Value:
    """Return a value as a number. A date or a duration gives its milliseconds."""
    match value:
        case None:
            return None
        case bool() | float():
            return float(value)
        case str() if NUMBER.fullmatch(value.strip()):
            return float(value)
        case Date():
            return to_milliseconds(value, caller.vault.timezone)
        case Duration():
            return to_timedelta(value) / MILLISECOND
    raise EvaluationError(f"Cannot read this {name_type(value)} as a number")


def find_smallest(caller: Caller, first: Value, *others: Value) -> Value:
    """Return the smallest of some values, or of those in some lists. Nulls are passed over."""
    return min(_spread([first, *others]), key=make_sort_key, default=None)


def find_largest(caller: Caller, first: Value, *others: Value) -> Value:
    """Return the largest of some values, or of those in some lists. Nulls are passed over."""
    return max(_spread([first, *others]), key=make_sort_key, default=None)


def _spread(values: list[Value]) -> list[Value]:
    """Return values with each list replaced by its items, and without nulls."""
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [item for item in items if item is not None]


def escape_html(caller: Caller, text: Value) -> Value:
    """Return text with the characters that HTML would act on escaped."""
    import html  # It is slow to import, and few expressions need it.

    return html.escape(require_text(text)).replace("&#x27;", "&#39;")


def display(caller: Caller, value: Value) -> Value:
    """Return what Obsidian would draw as HTML, an icon or an image. Here it stays a plain value."""
    return value


def draw_random(caller: Caller) -> Value:
    """Return a random number from 0 up to 1."""
    import random  # It is slow to import, and few expressions need it.

    return random.random()


def check_truthy(caller: Caller, value: Value) -> Value:
    """Return whether a value counts as true."""
    return is_truthy(value)


def check_empty(caller: Caller, value: Value) -> Value:
    """Return whether a value is null or has nothing in it."""
    return is_empty(value)


def check_type(caller: Caller, value: Value, name: Value) -> Value:
    """Return whether a value's type has this name, in any letter case."""
    return require_text(name).lower() in (name_type(value).lower(), "any")


def format_value(caller: Caller, value: Value) -> Value:
    """Return a value as text."""
    return to_text(value)


def list_keys(caller: Caller, members: Mapping[str, Value]) -> Value:
    """Return the names of an object's members."""
    return list(members)


def list_values(caller: Caller, members: Mapping[str, Value]) -> Value:
    """Return the values of an object's members."""
    return list(members.values())
