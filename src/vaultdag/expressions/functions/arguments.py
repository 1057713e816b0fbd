"""What a function is given: the place from which it is called, and its arguments."""

import math
from typing import NamedTuple

from vaultdag.expressions.conversion import to_text
from vaultdag.expressions.errors import EvaluationError
from vaultdag.expressions.values import File, Link, Value, Vault, name_type, parse_link_value


class Caller(NamedTuple):
    """The first argument of every function: the vault, and the file that is being evaluated."""

    vault: Vault
    path: str


def require_text(value: Value) -> str:
    """Return an argument as text. A link stands for its target."""
    if value is None:
        raise EvaluationError("Expected a String, and not Null")
    return value.text if isinstance(value, Link) else to_text(value)


def require_number(value: Value) -> float:
    """Return an argument that must be a number."""
    if not isinstance(value, float):
        raise EvaluationError(f"Expected a Number, and not {name_type(value)}")
    return value


def require_integer(value: Value) -> int:
    """Return an argument that must be a number, without its fraction."""
    number = require_number(value)
    if not math.isfinite(number):
        raise EvaluationError(f"Expected a whole number, and not {to_text(number)}")
    return int(number)


def make_slice(start: Value, end: Value) -> slice:
    """Return the slice from `start` up to `end`. A null `end` means the very end."""
    return slice(require_integer(start), None if end is None else require_integer(end))


def require_link(value: Value, source: str) -> Link:
    """Return a link, a file or text as a link from the file `source`."""
    if isinstance(value, Link):
        return value
    if isinstance(value, File):
        return Link(value.path, source)
    text = require_text(value)
    return parse_link_value(text, source) or Link(text, source)
