"""JSON exactly as JavaScript writes it, which neuro's hashes depend on."""

import json
import math
import re
from collections.abc import Mapping

_LONE_SURROGATE = "[\ud800-\udfff]"

# Outside this range of sizes, JavaScript writes a number with an exponent.
_SMALLEST_PLAIN_NUMBER = 1e-6
_SMALLEST_LARGE_NUMBER = 1e21


def stable_stringify(value: object) -> str:
    """Return a value as compact JSON, with keys sorted by UTF-16 code unit.

    Raise TypeError if it has no JSON form.
    """
    if isinstance(value, str):
        return _stringify_text(value)
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, int | float):
        return _stringify_number(float(value))
    if isinstance(value, Mapping):
        return _stringify_mapping(value)
    if isinstance(value, list | tuple):
        return "[" + ",".join(stable_stringify(item) for item in value) + "]"
    raise TypeError(f"{type(value).__name__} has no JSON form")


def stringify_member(key: str, value: object) -> str:
    """Return one member of a JSON object: `"key":value`."""
    return f"{stable_stringify(key)}:{stable_stringify(value)}"


def utf16_order(key: str) -> bytes:
    """Return the sort key that orders text as JavaScript does, by UTF-16 code unit."""
    return key.encode("utf-16-be", "surrogatepass")


def _stringify_text(text: str) -> str:
    """Return a JSON string. Beyond ASCII, only half of a surrogate pair is escaped."""
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub(_LONE_SURROGATE, lambda match: f"\\u{ord(match.group()):04x}", quoted)


def _stringify_mapping(mapping: Mapping[object, object]) -> str:
    """Return a JSON object with sorted keys. A key that is not text becomes its own JSON."""
    values_by_name = {}
    for key, value in mapping.items():
        name = key if isinstance(key, str) else stable_stringify(key)
        values_by_name[name] = value
    names = sorted(values_by_name, key=utf16_order)
    return "{" + ",".join(stringify_member(name, values_by_name[name]) for name in names) + "}"


def _stringify_number(number: float) -> str:
    """Return a number in the fewest digits that read back as it. Infinity and NaN are `null`."""
    if not math.isfinite(number):
        return "null"
    if number == 0:
        return "0"
    from decimal import Decimal  # slow to import, and a vault's own slices are all text

    shortest = Decimal(repr(number)).normalize()
    is_plain = _SMALLEST_PLAIN_NUMBER <= abs(number) < _SMALLEST_LARGE_NUMBER
    return format(shortest, "f" if is_plain else "e")
