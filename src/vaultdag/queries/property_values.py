"""The typed value of a property, as Obsidian's Bases see it."""

import re
from collections.abc import Callable
from datetime import tzinfo

from vaultdag.expressions.comparison import NUMBER
from vaultdag.expressions.dates import parse_date
from vaultdag.expressions.values import Value, parse_link_value
from vaultdag.syntax.yaml_item import YamlItem, YamlStyle
from vaultdag.text import nfc

# The plain words that YAML 1.2 reads as something other than text.
_CONSTANTS: dict[str, Value] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_HEXADECIMAL_OR_OCTAL = re.compile(r"0x[0-9a-fA-F]{1,16}|0o[0-7]{1,20}")


def read_value(
    item: YamlItem,
    source: str,
    timezone: tzinfo | None,
    *,
    read: Callable[[YamlItem], Value] | None = None,
) -> Value:
    """Return the value of a piece of YAML in the note `source`.

    A quoted `[[wikilink]]` is a link, and text that is shaped like a date is a date. `read`
    replaces `read_scalar`, for keys as well as values.
    """
    return _read_item(item, read or (lambda scalar: read_scalar(scalar, source, timezone)), {})


def _read_item(
    item: YamlItem, read: Callable[[YamlItem], Value], aliased: dict[int, Value] | None
) -> Value:
    """Return an item's value. `aliased` has the value of each alias's target, by its start.

    It is None inside an alias, where no other is followed: aliases of aliases grow without bound.
    """
    if item.is_scalar:
        return read(item)
    if item.is_list:
        return [_read_item(child, read, aliased) for child in item.children]
    if item.style is YamlStyle.MAPPING:
        return {_read_key(key, read): _read_item(value, read, aliased) for key, value in item.pairs}
    if aliased is None:
        return None
    target = item.follow_alias()
    if target.start not in aliased:
        aliased[target.start] = _read_item(target, read, None)
    return aliased[target.start]


def _read_key(key: YamlItem, read: Callable[[YamlItem], Value]) -> str:
    """Return the key of a mapping, which is always text."""
    value = read(key)
    return value if isinstance(value, str) else nfc(key.text)


def read_scalar(item: YamlItem, source: str, timezone: tzinfo | None) -> Value:
    """Return the value of a scalar. Only one without quotes can be null, a boolean or a number."""
    text = nfc(item.text)
    if item.style is YamlStyle.PLAIN:
        if text in _CONSTANTS:
            return _CONSTANTS[text]
        if NUMBER.fullmatch(text):
            return float(text)
        if _HEXADECIMAL_OR_OCTAL.fullmatch(text):
            return float(int(text, 0))
    return parse_link_value(text, source) or parse_date(text, timezone) or text
