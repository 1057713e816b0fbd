"""The `property-type` rule."""

import re
from datetime import datetime
from enum import StrEnum

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.index import Index
from vaultdag.index.terms import HasPropertyWhere, Selector
from vaultdag.sources.config import Severity
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml_item import YamlItem, YamlStyle


class _ValueType(StrEnum):
    """The types that a value can have, each in the words that a message uses for it."""

    TEXT = "text"
    NUMBER = "a number"
    BOOLEAN = "true or false"
    DATE = "a date"
    IMPOSSIBLE_DATE = "a day or a time that does not exist"
    LIST = "a list"
    MAPPING = "a mapping"


# By the type's name in .obsidian/types.json.
_EXPECTED_TYPES = {
    "text": _ValueType.TEXT,
    "number": _ValueType.NUMBER,
    "checkbox": _ValueType.BOOLEAN,
    "date": _ValueType.DATE,
    "datetime": _ValueType.DATE,
    "multitext": _ValueType.LIST,
    "aliases": _ValueType.LIST,
    "tags": _ValueType.LIST,
}
# The other types that Obsidian takes in place of the expected one.
_ALSO_ALLOWED = {
    _ValueType.TEXT: (_ValueType.DATE, _ValueType.IMPOSSIBLE_DATE),
    _ValueType.LIST: (_ValueType.TEXT, _ValueType.DATE, _ValueType.IMPOSSIBLE_DATE),
}

# Numbers and booleans, as YAML 1.2's core schema reads them.
_NUMBER = (
    r"[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?|0o[0-7]+|0x[\da-fA-F]+|[-+]?\.(?:inf|Inf|INF)"
)
_BOOLEANS = ("true", "True", "TRUE", "false", "False", "FALSE")
# The year, month and day that begin a date, and then any hour, minute and second.
_DATE_PREFIX = r"(\d{4})-(\d\d)-(\d\d++)(?:[T ](\d\d):(\d\d)(?::(\d\d))?)?"
# A wikilink, a Markdown link, a template's placeholder or a YAML tag.
_EXEMPT_SYNTAX = r"\[\[|\]\(|\{\{|<%|\A!"


def _select_typed_notes(index: Index) -> list[Selector]:
    """Return the selector of the notes with a property that Obsidian has a type for."""
    types = index.obsidian.types
    return [HasPropertyWhere(lambda name: name in types)]


@file_rule(
    "property-type", Severity.WARNING, files_with=_select_typed_notes, needs_valid_properties=True
)
def property_type(context: Context, path: str) -> Findings:
    """A property's value does not match the type that the property has in Obsidian.

    Obsidian shows a warning, and bases sort and filter the note wrongly. The types come from
    .obsidian/types.json. Empty values and links are not reported.

    Fails:

        ==> .obsidian/types.json <==
        {"types": {"due": "date"}}
        ==> Kiln.md <==
        ---
        due: soon
        ---

    Passes:

        ==> .obsidian/types.json <==
        {"types": {"due": "date"}}
        ==> Kiln.md <==
        ---
        due: 2031-04-09
        ---
    """
    if not path.startswith(context.index.obsidian.types_folder):
        return
    types = context.index.obsidian.types
    properties = context.index.facts(path).properties
    for key, item in properties.pairs:
        name = key.text.lower()
        expected = _EXPECTED_TYPES.get(types[name]) if key.is_scalar and name in types else None
        if expected is None or _is_exempt(properties, item):
            continue
        actual = _type_of(item)
        if actual is expected or actual in _ALSO_ALLOWED.get(expected, ()):
            continue
        would_quotes_help = expected is _ValueType.TEXT and item.is_scalar
        yield Finding.at(
            path,
            properties.locate(item),
            f'the property "{key.text}" should be {expected}, and is {actual}',
            help="put it in quotes" if would_quotes_help else None,
            subject=name,
            group=key.text,
        )


def _is_exempt(properties: Properties, item: YamlItem) -> bool:
    """Return whether a value suits any type: it is blank, an alias, a link or a placeholder."""
    if item.is_empty or item.style is YamlStyle.ALIAS:
        return True
    if item.is_list and all(child.is_empty for child in item.children):
        return True
    return bool(re.search(_EXEMPT_SYNTAX, properties.block[item.start : item.end]))


def _type_of(item: YamlItem) -> _ValueType:
    """Return the type that Obsidian takes a value to have."""
    if not item.is_scalar:
        return _ValueType.LIST if item.is_list else _ValueType.MAPPING
    if item.style is YamlStyle.PLAIN:
        if re.fullmatch(_NUMBER, item.text):
            return _ValueType.NUMBER
        if item.text in _BOOLEANS:
            return _ValueType.BOOLEAN
    date = re.match(_DATE_PREFIX, item.text)
    if date is None:
        return _ValueType.TEXT
    return _ValueType.DATE if _exists(date) else _ValueType.IMPOSSIBLE_DATE


def _exists(date: re.Match[str]) -> bool:
    """Return whether the calendar and the clock have the moment that `_DATE_PREFIX` matched."""
    try:
        year, month, day, hour, minute, second = (int(part) for part in date.groups("0"))
        is_end_of_day = (hour, minute, second) == (24, 0, 0)
        datetime(year, month, day, 0 if is_end_of_day else hour, minute, second)
    except (ValueError, OverflowError):
        return False
    return True
