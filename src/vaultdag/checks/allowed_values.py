"""A property's allowed values: matching them, and offering them in place of a wrong one."""

from collections.abc import Iterable

from vaultdag.expressions.comparison import NUMBER, fold_tag
from vaultdag.expressions.conversion import to_text
from vaultdag.expressions.values import Link, Value
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Fix
from vaultdag.similarity import find_nearest
from vaultdag.sources.check_config import AllowedValue, PropertyConfig
from vaultdag.syntax.properties import PropertyName
from vaultdag.syntax.yaml_item import QUOTED_STYLES, YamlStyle
from vaultdag.text import fold, format_list
from vaultdag.write.splice import Splice

_MOST_LISTED = 10  # in a message, or as fixes
_CHARACTERS_PER_SLIP = 3  # in a value that was probably meant to be an allowed one


class AllowedValues:
    """The values that a check allows for one property."""

    def __init__(self, config: PropertyConfig) -> None:
        self._by_text = {spell_value(value): value for value in config.values}
        is_tags = config.name.lower() == PropertyName.TAGS
        self._tags = {fold_tag(text) for text in self._by_text} if is_tags else set()

    def allows(self, text: str, value: Value) -> bool:
        """Return whether an item is allowed, given its text as it is written and its value.

        A link goes by its target, and a tag may be in any letter case.
        """
        if text in self._by_text or fold_tag(text) in self._tags:
            return True
        if isinstance(value, Link):
            return value.target in self._by_text or f"[[{value.target}]]" in self._by_text
        return isinstance(value, float | bool) and to_text(value) in self._by_text

    def describe(self) -> str:
        """Return the words for what was expected, such as `one of "idea", "done"`."""
        listed = format_list([f'"{text}"' for text in self._by_text], _MOST_LISTED)
        return listed if len(self._by_text) == 1 else f"one of {listed}"

    def find_nearest(self, text: str) -> str | None:
        """Return the allowed value that was probably meant, if one is near enough to tell."""
        if NUMBER.fullmatch(text):  # A slip of one digit gives any of several numbers.
            return None
        by_folded = {fold(allowed): allowed for allowed in self._by_text}
        nearest = find_nearest(fold(text), by_folded, len(text) // _CHARACTERS_PER_SLIP)
        return None if nearest is None else by_folded[nearest]

    def list_fixes(self, finding: Finding, data: bytes, style: YamlStyle) -> list[Fix]:
        """Return a fix for the suggested value, or if there is none, for each of a few values."""
        texts: Iterable[str] = ()
        if finding.suggestion:
            texts = [finding.suggestion]
        elif len(self._by_text) <= _MOST_LISTED:
            texts = self._by_text
        start = finding.start
        end = finding.end
        if style in QUOTED_STYLES:
            start = data.rindex(style.encode(), 0, start)
            end = data.index(style.encode(), end) + 1
        return [
            Fix(
                f'Change to "{text}"',
                [Splice(start, end, format_value(self._by_text[text], style).encode())],
            )
            for text in texts
        ]


def spell_value(value: AllowedValue) -> str:
    """Return an allowed value as it is shown, with no quotes."""
    return str(value) if type(value) is int else to_text(value)


def format_value(value: AllowedValue, style: YamlStyle = YamlStyle.PLAIN) -> str:
    """Return an allowed value as YAML. Text is quoted if the style says so, or if it must be."""
    from vaultdag.syntax.yaml12 import format_scalar  # The parser is slow to import.

    return format_scalar(value, style) if isinstance(value, str) else spell_value(value)
