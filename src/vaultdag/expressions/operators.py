"""The binary operators, apart from `&&` and `||`, which the interpreter evaluates lazily."""

import math
import operator as python_operators

from vaultdag.expressions.comparison import NUMBER, are_equal, compare
from vaultdag.expressions.conversion import to_text
from vaultdag.expressions.dates import (
    add_durations,
    add_to_date,
    parse_date,
    parse_duration,
    scale,
)
from vaultdag.expressions.errors import EvaluationError
from vaultdag.expressions.values import Date, Duration, Link, Value, Vault, name_type

# The results of `compare` for which each of these operators is true.
_ORDERINGS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
_ARITHMETIC = {"+": python_operators.add, "-": python_operators.sub, "*": python_operators.mul}


def apply_operator(operator: str, left: Value, right: Value, vault: Vault) -> Value:
    """Return `left operator right`. Arithmetic on null gives null."""
    if operator == "==":
        return are_equal(left, right, vault)
    if operator == "!=":
        return not are_equal(left, right, vault)
    if operator in _ORDERINGS:
        return compare(left, right, vault) in _ORDERINGS[operator]

    result = _calculate_with_time(operator, left, right, vault)
    if result is not None:
        return result
    if operator == "+" and isinstance(left, list) and isinstance(right, list):
        return left + right
    if operator == "+" and (isinstance(left, str | Link) or isinstance(right, str | Link)):
        return "".join(to_text(part) for part in (left, right) if part is not None)
    if left is None or right is None:
        return None
    first = _to_number(left)
    second = _to_number(right)
    if first is None or second is None:
        types = f"{name_type(left)} and {name_type(right)}"
        raise EvaluationError(f'Cannot apply "{operator}" to {types}')
    return _calculate(operator, first, second)


def _to_number(value: Value) -> float | None:
    """Return a number, a boolean or numeric text as a number, and anything else as None."""
    if isinstance(value, str):
        return float(value) if NUMBER.fullmatch(value.strip()) else None
    return float(value) if isinstance(value, float | bool) else None


def _calculate(operator: str, left: float, right: float) -> float:
    """Return the result of arithmetic as JavaScript has it, where dividing by zero is no error."""
    if operator in _ARITHMETIC:
        return float(_ARITHMETIC[operator](left, right))
    if operator == "%":
        return math.fmod(left, right) if right and math.isfinite(left) else math.nan
    return left / right if right else left * math.inf


def _calculate_with_time(operator: str, left: Value, right: Value, vault: Vault) -> Value:
    """Return the result of arithmetic on a date or a duration, or None if this is not that."""
    if not isinstance(left, Date | Duration):
        return None
    if isinstance(right, str):
        right = parse_duration(right) or parse_date(right, vault.timezone)
    if isinstance(right, Duration) and operator in ("+", "-"):
        change = right if operator == "+" else scale(right, -1)
        return add_to_date(left, change) if isinstance(left, Date) else add_durations(left, change)
    if isinstance(left, Date) and isinstance(right, Date) and operator == "-":
        return Duration(0, left.moment - right.moment)
    if isinstance(left, Duration) and isinstance(right, float) and operator in ("*", "/"):
        return scale(left, right if operator == "*" else 1 / right)
    return None
