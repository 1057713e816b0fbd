"""Whether two values are equal, and which comes first."""

import math
import re
from collections.abc import Hashable, Mapping
from datetime import datetime, timedelta

from vaultdag.expressions.conversion import to_text
from vaultdag.expressions.dates import MILLISECOND, parse_date, parse_duration, to_timedelta
from vaultdag.expressions.values import (
    Date,
    Duration,
    File,
    Link,
    Tag,
    Value,
    Vault,
    parse_link_value,
)
from vaultdag.text import fold

NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)

_PLAIN_TYPES = (str, float, bool)

SortKey = tuple[int, float, list[tuple[str, int, str]]]


def are_equal(left: Value, right: Value, vault: Vault) -> bool:
    """Return `left == right`.

    Text is read as whatever it is compared with, a list of one equals its item, and links and
    files are equal if they reach the same file.
    """
    if type(left) is type(right) and type(left) in _PLAIN_TYPES:
        return left == right
    if isinstance(left, list) or isinstance(right, list):
        lefts = left if isinstance(left, list) else [left]
        rights = right if isinstance(right, list) else [right]
        if len(lefts) != len(rights):
            return False
        return all(are_equal(one, other, vault) for one, other in zip(lefts, rights, strict=True))
    if isinstance(left, str) and isinstance(right, str):
        is_tag = isinstance(left, Tag) or isinstance(right, Tag)
        return fold_tag(left) == fold_tag(right) if is_tag else left == right
    if left is None or right is None:
        return left is right
    left = _read_like(left, right, vault)
    right = _read_like(right, left, vault)
    return identify(left, vault) == identify(right, vault)


def identify(value: Value, vault: Vault) -> Hashable:
    """Return something that two values of one type share exactly if they are equal."""
    match value:
        case Link():
            path = vault.resolve(value.target, value.source)
            return File(path) if path else ("unresolved", value.target)
        case File():
            return File(value.path)
        case Date():
            return value.moment
        case Duration():
            return to_timedelta(value)
        case Tag():
            return ("tag", fold_tag(value))
        case list():
            return tuple(identify(item, vault) for item in value)
        case Mapping():
            return frozenset((key, identify(item, vault)) for key, item in value.items())
    return value


def fold_tag(tag: str) -> str:
    """Return the form in which two tags are the same tag."""
    return fold(tag.removeprefix("#"))


def is_within_tag(tag: str, parent: str) -> bool:
    """Return whether a tag is `parent`, or is nested beneath it."""
    return f"{fold_tag(tag)}/".startswith(f"{fold_tag(parent)}/")


def compare(left: Value, right: Value, vault: Vault) -> int | None:
    """Return -1, 0 or 1 as `left` is less, equal or greater, or None if they have no order."""
    left = _read_like(_unwrap(left), _unwrap(right), vault)
    right = _read_like(_unwrap(right), left, vault)
    if isinstance(left, str) and isinstance(right, str):
        return (left > right) - (left < right)
    if isinstance(left, Date) != isinstance(right, Date):
        return None
    first = _to_magnitude(left)
    second = _to_magnitude(right)
    if first is None or second is None:
        return None
    return (first > second) - (first < second)


def make_sort_key(value: Value) -> SortKey:
    """Return a key that sorts numbers and dates first, then text, and null last.

    Text is sorted as people expect, in any letter case and with `2` before `10`.
    """
    if value is None:
        return (2, 0, [])
    magnitude = _to_magnitude(value)
    if magnitude is not None:
        return (0, magnitude, [])
    text = value.text if isinstance(value, Link) else to_text(value)
    # Each run of other characters, with the digits after it. A longer number is a larger one.
    runs = re.findall(r"([^0-9]*)0*([0-9]*)", fold(text))
    return (1, 0, [(letters, len(digits), digits) for letters, digits in runs])


def _unwrap(value: Value) -> Value:
    """Return the item of a list of one, or else the value itself."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _read_like(value: Value, other: Value, vault: Vault) -> Value:
    """Return text as a value of `other`'s type, if it reads as one. Return all else as it is."""
    if not isinstance(value, str):
        return value
    match other:
        case float() if NUMBER.fullmatch(value.strip()):
            return float(value)
        case Date():
            return parse_date(value, vault.timezone) or value
        case Duration():
            return parse_duration(value) or value
        case Link() if value:
            return parse_link_value(value, other.source) or Link(value, other.source)
        case File() if value:
            return parse_link_value(value, other.path) or Link(value, other.path)
    return value


def _to_magnitude(value: Value) -> float | None:
    """Return the number by which a value is ordered, or None if it has none."""
    length: timedelta
    match value:
        case bool() | float():
            return None if math.isnan(value) else float(value)
        case Date():
            length = value.moment - datetime.min
        case Duration():
            length = to_timedelta(value)
        case _:
            return None
    return length / MILLISECOND
