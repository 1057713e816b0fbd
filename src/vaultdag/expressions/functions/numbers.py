"""The methods of numbers."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

from vaultdag.expressions.conversion import to_text
from vaultdag.expressions.errors import EvaluationError
from vaultdag.expressions.functions.arguments import Caller, require_integer
from vaultdag.expressions.values import Value

_MOST_DIGITS = 100
_EXACT = Context(prec=500)  # enough for the largest float with the most digits after its point


def take_absolute(caller: Caller, number: float) -> Value:
    """Return a number without its sign."""
    return abs(number)


def round_up(caller: Caller, number: float) -> Value:
    """Return the nearest whole number that is not smaller."""
    return float(math.ceil(number)) if math.isfinite(number) else number


def round_down(caller: Caller, number: float) -> Value:
    """Return the nearest whole number that is not larger."""
    return float(math.floor(number)) if math.isfinite(number) else number


def round_to_nearest(caller: Caller, number: float, digits: Value = 0.0) -> Value:
    """Return a number rounded to some digits after its point. A half rounds upwards."""
    factor = 10.0 ** require_integer(digits)
    if not math.isfinite(number * factor):
        return number
    return math.floor(number * factor + 0.5) / factor


def format_fixed(caller: Caller, number: float, digits: Value = 0.0) -> Value:
    """Return a number as text, with exactly this many digits after its point."""
    count = require_integer(digits)
    if not 0 <= count <= _MOST_DIGITS:
        raise EvaluationError(f"The number of digits must be from 0 to {_MOST_DIGITS}")
    if not math.isfinite(number):
        return to_text(number)
    return format(Decimal(number).quantize(Decimal(10) ** -count, ROUND_HALF_UP, _EXACT), "f")
