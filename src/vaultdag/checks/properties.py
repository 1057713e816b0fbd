"""What a check requires of the value of one property, or of each item if that is a list."""

from collections.abc import Iterator
from typing import NamedTuple

from vaultdag.checks.allowed_values import AllowedValues
from vaultdag.checks.conditions import Condition, Pattern
from vaultdag.checks.property_types import TYPE_WORDS, find_type, has_type
from vaultdag.expressions.values import Link, Value
from vaultdag.findings.accepted import FILE_SUBJECT
from vaultdag.findings.finding import Finding
from vaultdag.findings.recording_vault import RecordingVault
from vaultdag.findings.rule import Findings, Fix
from vaultdag.queries.property_values import read_value
from vaultdag.queries.query import shorten
from vaultdag.sources.check_config import PropertyConfig, PropertyType
from vaultdag.syntax.facts import LinkFlag
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml_item import QUOTED_STYLES, YamlItem, YamlStyle
from vaultdag.text import format_count, nfc

_STYLES_WITH_FIXES = (YamlStyle.PLAIN, *QUOTED_STYLES)


class _Item(NamedTuple):
    """A property's value, or one item of its list."""

    path: str
    yaml: YamlItem
    text: str  # as it is written, without quotes
    value: Value


class _Failure(NamedTuple):
    """How an item falls short."""

    requirement: str  # its key in the settings
    message: str  # what follows the property's name
    group: str | None = None  # if it is not the property's name
    help: str | None = None
    suggestion: str | None = None
    subject: str | None = None  # if it is not the item


class PropertyCheck:
    """Every requirement on one property but `required`. None of them applies to an empty one."""

    def __init__(self, check_name: str, config: PropertyConfig) -> None:
        self._check_name = check_name
        self._config = config
        self._lower_name = config.name.lower()
        self._allowed = AllowedValues(config) if config.values else None
        self._pattern = None if config.pattern is None else Pattern(config.pattern)
        self._links_to = None if config.links_to is None else Condition(config.links_to)

    def check(self, vault: RecordingVault, path: str, properties: Properties) -> Findings:
        """Yield a finding for each way in which the property falls short in a note."""
        for _, whole in properties.find_pairs(self._lower_name):
            is_list = whole.follow_alias().is_list
            for item in _list_items(vault, path, properties, whole):
                for failure in self._find_failures(vault, item, is_in_list=is_list):
                    yield Finding.at(
                        path,
                        properties.locate(item.yaml),
                        f'the property "{self._config.name}" {failure.message}',
                        help=failure.help,
                        subject=failure.subject
                        or self._make_subject(failure.requirement, item.text),
                        group=failure.group or self._config.name,
                        suggestion=failure.suggestion,
                    )

    def list_fixes(self, finding: Finding, data: bytes, properties: Properties) -> list[Fix]:
        """Return the fixes of a finding, if it is about a value that this does not allow."""
        if self._allowed is None:
            return []
        for entry in properties.entries(self._lower_name):
            is_found = finding.subject == self._make_subject("values", entry.text)
            if is_found and entry.start == finding.start and entry.style in _STYLES_WITH_FIXES:
                return self._allowed.list_fixes(finding, data, entry.style)
        return []

    def _make_subject(self, requirement: str, text: str) -> str:
        """Return a finding's subject, so that accepting one wrong value accepts no other."""
        return f"{self._lower_name} {requirement}: {shorten(text)}"

    def _find_failures(
        self, vault: RecordingVault, item: _Item, *, is_in_list: bool
    ) -> Iterator[_Failure]:
        """Yield each requirement that one item fails."""
        expected = self._config.type
        is_the_expected_list = expected is PropertyType.LIST and is_in_list
        if expected and not is_the_expected_list and not has_type(item.value, expected):
            yield _describe_wrong_type(item, expected)
        if self._allowed and not self._allowed.allows(item.text, item.value):
            yield _describe_wrong_value(item, self._allowed)
        if self._pattern and not self._pattern.is_found_in(item.text):
            message = f"should match /{self._pattern.source}/, and is {_quote(item)}"
            yield _Failure("pattern", message)
        if self._links_to:
            yield from _check_link(vault, item, self._links_to)
        if self._config.is_unique:
            yield from self._check_uniqueness(vault, item)

    def _check_uniqueness(self, vault: RecordingVault, item: _Item) -> Iterator[_Failure]:
        """Yield a failure if another of the check's notes has the same value or link."""
        identity = item.text
        if isinstance(item.value, Link) and (file := vault.resolve(item.value.target, item.path)):
            _, hash_sign, anchor = item.value.text.partition("#")
            identity = f"[[{file}{hash_sign}{anchor}]]"
        holders = vault.claim(f"{self._check_name}\0{self._lower_name}\0{identity}")
        if len(holders) < 2:
            return
        others = holders[1] if holders[0] == item.path else holders[0]
        if len(holders) > 2:
            others += f" and {format_count(len(holders) - 2, 'other note')}"
        message = f"should be unique, and {_quote(item)} is also in {others}"
        yield _Failure("unique", message, group=shorten(item.text))


def _list_items(
    vault: RecordingVault, path: str, properties: Properties, whole: YamlItem
) -> Iterator[_Item]:
    """Yield a value's items, but not empty ones. One without quotes is left to `unquoted-link`."""
    for yaml in properties.as_list(whole):
        if yaml.is_empty or properties.is_unquoted_link(yaml):
            continue
        written = yaml.text if yaml.is_scalar else properties.block[yaml.start : yaml.end]
        text = nfc(written).strip()
        value = read_value(yaml, path, vault.timezone)
        if isinstance(value, str) and text.endswith(")"):
            value = _find_markdown_link(vault, path, properties, yaml) or value
        if text and value is not None:
            yield _Item(path, yaml, text, value)


def _find_markdown_link(
    vault: RecordingVault, path: str, properties: Properties, yaml: YamlItem
) -> Link | None:
    """Return the link that an item is, if it is written as `[Ann](Ann.md)`."""
    if not yaml.text.startswith("["):
        return None
    place = properties.locate(yaml)
    for link in vault.index.facts(path).links:
        if link.has(LinkFlag.MARKDOWN) and place.start <= link.start < place.end:
            return Link(link.text, path)
    return None


def _describe_wrong_type(item: _Item, expected: PropertyType) -> _Failure:
    actual = find_type(item.value)
    found = "a mapping" if actual is None else TYPE_WORDS[actual]
    message = f"should be {TYPE_WORDS[expected]}, and {_quote(item)} is {found}"
    would_quotes_help = expected is PropertyType.TEXT and item.yaml.is_scalar
    return _Failure("type", message, help="put it in quotes" if would_quotes_help else None)


def _describe_wrong_value(item: _Item, allowed: AllowedValues) -> _Failure:
    """Return the failure of a value that is not allowed, with the nearest one that is."""
    nearest = allowed.find_nearest(item.text)
    return _Failure(
        "values",
        f"should be {allowed.describe()}, and is {_quote(item)}",
        group=shorten(item.text),
        help=None if nearest is None else f'did you mean "{nearest}"?',
        suggestion=nearest,
    )


def _check_link(vault: RecordingVault, item: _Item, condition: Condition) -> Iterator[_Failure]:
    """Yield a failure if an item is no link, or reaches a file for which a condition fails."""
    if not isinstance(item.value, Link):
        message = f"should link to a file for which {condition.shown} is true"
        yield _Failure("links-to", f"{message}, and {_quote(item)} is not a link")
        return
    target = vault.resolve(item.value.target, item.path)
    if target is None:  # `broken-link` reports it
        return
    if reason := condition.explain_failed_link(vault, target, source=item.path):
        message = f"should not link to {target}, for which {reason}"
        yield _Failure("links-to", message, group=target, subject=FILE_SUBJECT + target)


def _quote(item: _Item) -> str:
    return f'"{shorten(item.text)}"'
