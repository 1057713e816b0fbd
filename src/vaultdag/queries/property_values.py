"""The typed value of a property, as Obsidian's Bases see it."""

import re
from datetime import tzinfo

from vaultdag.expressions.comparison import NUMBER
from vaultdag.expressions.dates import parse_date
from vaultdag.expressions.values import Value, parse_link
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
    item: YamlItem, source: str, timezone: tzinfo | None, *, follow_aliases: bool = True
) -> Value:
    """Return the value of a piece of YAML in the note `source`.

    A quoted `[[wikilink]]` is a link, and text that is shaped like a date is a date. An alias is
    followed, but not one inside it, since aliases of aliases can grow without bound.
    """
    if item.style is YamlStyle.ALIAS:
        if not follow_aliases:
            return None
        return read_value(item.follow_alias(), source, timezone, follow_aliases=False)
    if item.is_scalar:
        return _read_scalar(item, source, timezone)
    if item.is_list:
        return [
            read_value(child, source, timezone, follow_aliases=follow_aliases)
            for child in item.children
        ]
    return {
        nfc(key.text): read_value(value, source, timezone, follow_aliases=follow_aliases)
        for key, value in item.pairs
    }


def _read_scalar(item: YamlItem, source: str, timezone: tzinfo | None) -> Value:
    """Return the value of a scalar. Only one without quotes can be null, a boolean or a number."""
    text = nfc(item.text)
    if item.style is YamlStyle.PLAIN:
        if text in _CONSTANTS:
            return _CONSTANTS[text]
        if NUMBER.fullmatch(text):
            return float(text)
        if _HEXADECIMAL_OR_OCTAL.fullmatch(text):
            return float(int(text, 0))
    return parse_link(text, source) or parse_date(text, timezone) or text
