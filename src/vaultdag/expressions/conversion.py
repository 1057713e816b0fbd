"""Turning a value into a boolean, into text, or into JSON."""

import math
from collections.abc import Mapping

from vaultdag.expressions.dates import describe_length, to_timedelta
from vaultdag.expressions.values import Date, Duration, File, Link, Regex, Value
from vaultdag.neuro.js_json import stable_stringify

Json = None | bool | int | float | str | list["Json"] | dict[str, "Json"]

_LARGEST_EXACT_INTEGER = 2**53


def is_truthy(value: Value) -> bool:
    """Return whether a value counts as true. Null, zero, empty text and an empty list do not."""
    if isinstance(value, float):
        return value != 0 and not math.isnan(value)
    if isinstance(value, Duration):
        return bool(to_timedelta(value))
    return bool(value)


def is_empty(value: Value) -> bool:
    """Return whether a value is null, or is text, a list or an object with nothing in it."""
    return value is None or (isinstance(value, str | list | Mapping) and not value)


def to_text(value: Value) -> str:
    """Return a value as `toString` gives it."""
    match value:
        case str():
            return str(value)
        case float() if not math.isfinite(value):
            return {"inf": "Infinity", "-inf": "-Infinity"}.get(str(value), "NaN")
        case None | bool() | float():
            return stable_stringify(value)
        case Date():
            moment = value.moment
            return moment.isoformat("T", "seconds") if value.has_time else moment.date().isoformat()
        case Duration():
            return describe_length(to_timedelta(value))
        case Regex():
            return f"/{value.source}/{value.flags}"
        case File():
            return value.path
        case Link():
            return f"[[{value.text}|{value.label}]]" if value.label else f"[[{value.text}]]"
        case list():
            return ", ".join(to_text(item) for item in value)
    return stable_stringify(to_json(value))


def to_json(value: Value) -> Json:
    """Return a value as JSON can hold it. A link becomes its target, and a date ISO text."""
    match value:
        case None | bool():
            return value
        case float() if not math.isfinite(value):
            return None
        case float():
            is_whole = value.is_integer() and abs(value) <= _LARGEST_EXACT_INTEGER
            return int(value) if is_whole else value
        case Link():
            return value.text
        case list():
            return [to_json(item) for item in value]
        case Mapping():
            return {key: to_json(item) for key, item in value.items()}
    return to_text(value)
