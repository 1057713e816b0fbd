"""A value that a user gave as YAML, and writing it into a note."""

import re

from vaultdag.errors import UsageError
from vaultdag.queries.property_values import read_value
from vaultdag.syntax.frontmatter import parse_manifest
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml12 import format_scalar
from vaultdag.syntax.yaml_item import BLOCK_SCALAR_STYLES, QUOTED_STYLES, YamlItem, YamlStyle

_KEY = "value"
_NULL = "null"
# What YAML takes for a comment, a type or a mapping, though `#tag`, `![[pot.png]]` or a template's
# `{{date}}` is meant. The first two would leave no value at all.
_MISREAD = re.compile(r"\s*(?:[#!]|\{\{)")


def parse_value(source: str) -> YamlItem:
    """Return the value that some YAML stands for. Raise UsageError if it is not one value.

    `[[Note]]` is taken for a link, although YAML would need quotes around it.
    """
    if _MISREAD.match(source):
        raise UsageError(f"YAML would not read {source} as text; put it in quotes: '\"{source}\"'")
    properties = _parse_as_property(source)
    if any(properties.block.startswith("!", item.start) for item in properties.values[0].children):
        raise UsageError(f'an item of {source} begins with "!", so it needs quotes')
    links = [
        value
        for value in properties.find_scalars(properties.values[0])
        if value.style is YamlStyle.FLOW_LIST
    ]
    data = properties.block.encode()
    for link in reversed(links):
        quoted = format_scalar(link.text, YamlStyle.DOUBLE_QUOTED)
        data = data[: link.start] + quoted.encode() + data[link.end :]
    value = parse_manifest(data.decode()).properties.values[0]

    if value.is_scalar and properties.block[value.end :].strip() and not links:
        raise UsageError(f'YAML reads the end of "{source}" as a comment; put quotes inside it')
    return value


def _parse_as_property(source: str) -> Properties:
    """Return a block whose only property has this value."""
    is_nested = source.startswith("- ") or ("\n" in source.strip() and source[0] not in "|>")
    indented = source.replace("\n", "\n  ")
    block = f"{_KEY}:\n  {indented}\n" if is_nested else f"{_KEY}: {indented}\n"
    try:
        block.encode()
    except UnicodeEncodeError:
        raise UsageError("the value is not UTF-8") from None
    parsed = parse_manifest(block)
    if parsed.fault:
        _, _, _, problem = parsed.fault
        raise UsageError(f'the value "{source}" is not YAML: {problem}')
    return parsed.properties


def is_text(item: YamlItem) -> bool:
    """Return whether an item is a scalar that would mean the same in quotes."""
    if not item.is_scalar:
        return False
    return not isinstance(read_value(item, "", None), bool | float | None)


def format_value(item: YamlItem, *, is_in_brackets: bool = False) -> str:
    """Return a value as YAML on one line. Inside brackets, more text needs quotes."""
    if item.style is YamlStyle.ALIAS:
        raise UsageError("the value cannot hold an alias")
    if item.is_list:
        items = [format_value(child, is_in_brackets=True) for child in item.children]
        return f"[{', '.join(items)}]"
    if not item.is_scalar:
        pairs = [
            ": ".join(format_value(part, is_in_brackets=True) for part in pair)
            for pair in item.pairs
        ]
        return f"{{{', '.join(pairs)}}}"
    if item.style in BLOCK_SCALAR_STYLES or "\n" in item.text:
        return format_scalar(item.text, YamlStyle.DOUBLE_QUOTED)
    if item.style in QUOTED_STYLES:
        return format_scalar(item.text, item.style)
    if is_in_brackets and any(mark in item.text for mark in ",[]{}"):
        return format_scalar(item.text, YamlStyle.DOUBLE_QUOTED)
    return item.text or (_NULL if is_in_brackets else "")


def describe_value(item: YamlItem, *, follow_aliases: bool = True) -> object:
    """Return something that is equal for two items just if they have the same value.

    An alias is followed, but not one inside it, since aliases of aliases can grow without bound.
    """
    if item.style is YamlStyle.ALIAS:
        if follow_aliases:
            return describe_value(item.follow_alias(), follow_aliases=False)
        return (YamlStyle.ALIAS, item.alias_name)
    if item.is_scalar:
        is_null = item.style is YamlStyle.PLAIN and item.is_empty
        return None if is_null else (is_text(item), item.text)
    parts = item.children or [part for pair in item.pairs for part in pair]
    return (item.is_list, [describe_value(part, follow_aliases=follow_aliases) for part in parts])
