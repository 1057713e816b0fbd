"""JSON exactly as JavaScript writes it, which neuro's hashes depend on."""

import json
import math
import re
from collections.abc import Mapping


def stable_stringify(value: object) -> str:
    """Compact JSON with keys sorted by UTF-16 code unit."""
    if isinstance(value, str):
        text = json.dumps(value, ensure_ascii=False)
        return re.sub("[\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", text)
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, int | float):
        return _number(float(value))
    if isinstance(value, Mapping):
        members = {
            key if isinstance(key, str) else stable_stringify(key): value[key] for key in value
        }
        return (
            "{"
            + ",".join(member(key, members[key]) for key in sorted(members, key=utf16_order))
            + "}"
        )
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(stable_stringify, value)) + "]"
    raise TypeError(f"{type(value).__name__} has no JSON form")


def member(key: str, value: object) -> str:
    return f"{stable_stringify(key)}:{stable_stringify(value)}"


def utf16_order(key: str) -> bytes:
    return key.encode("utf-16-be", "surrogatepass")


def _number(number: float) -> str:
    if not math.isfinite(number):
        return "null"
    if number == 0:
        return "0"
    from decimal import Decimal  # which `stale` need not pay for

    shortest = Decimal(repr(number)).normalize()
    return format(shortest, "f" if 1e-6 <= abs(number) < 1e21 else "e")
