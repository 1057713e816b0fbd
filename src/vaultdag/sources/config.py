"""The settings in vaultdag.toml: their types, and reading and checking the file."""

import os
import re
from collections.abc import Container, Mapping
from enum import StrEnum
from typing import TYPE_CHECKING, Final, NamedTuple

from vaultdag.errors import ConfigError
from vaultdag.sources.toml_values import (
    TomlTable,
    parse_choice,
    parse_flag,
    parse_tables,
    parse_texts,
    refuse_unknown_keys,
)
from vaultdag.syntax.file_names import normalize_folder
from vaultdag.text import fold

if TYPE_CHECKING:
    from vaultdag.sources.check_config import CheckConfig

FILE_NAME = "vaultdag.toml"

_TOP_LEVEL_KEYS = (
    "exclude",
    "input-properties",
    "ignore-properties",
    "ignore-sections",
    "retired",
    "roots",
    "allow-unwritten",
    "checklist",
    "fail-on",
    "web-exclude",
    "rules",
    "folder",
    "check",
)
_FOLDER_KEYS = ("path", "require", "rules", "mirrors", "match")

# A part of a path that begins with a dot, or a character that Windows forbids in a name.
_UNUSABLE_FOLDER = r'(\A|/)\.|[:*?"<>|\x00-\x1f]'


class Severity(StrEnum):
    """How serious a finding is. The most serious comes first."""

    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"

    @property
    def rank(self) -> int:
        """A sort key that puts the most serious first: 0 for an error, 2 for a hint."""
        return _RANKS[self]


_RANKS = {severity: rank for rank, severity in enumerate(Severity)}


class FailOn(StrEnum):
    """The least severity that makes `lint` fail."""

    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"
    NEVER = "never"

    def includes(self, severity: Severity) -> bool:
        """Return whether a finding of this severity makes `lint` fail."""
        if self is FailOn.NEVER:
            return False
        return severity.rank <= Severity(self).rank


class Off(StrEnum):
    """The setting that turns a rule off, written in place of a severity."""

    OFF = "off"


OFF: Final = Off.OFF
RuleSetting = Severity | Off


def _list_housekeeping_properties() -> tuple[str, ...]:
    """Return the properties that are ignored by default: dates of modification, and CSS classes.

    The ledger's digests depend on this list, so a change to it would make notes stale.
    """
    names = []
    for word in ("modified", "updated"):
        for form in ("{}", "date {}", "{} date", "last {}", "{} at", "{} on"):
            for separator in ("", " ", "-", "_"):
                name = form.format(word).replace(" ", separator)
                if name not in names:
                    names.append(name)
    return (*names, "lastmod", "modification date", "cssclass", "cssclasses")


class Mirror(NamedTuple):
    """A folder of translations, each of which has its original as an input."""

    translations: str  # the folder, folded, with its final slash
    originals: str  # the folder as it was typed, with its final slash; "/" is the vault's root
    match_property: str | None  # the property that pairs two notes; with None, their paths do

    @property
    def originals_prefix(self) -> str:
        """What the path of every original begins with, which is nothing for the vault's root."""
        return self.originals.lstrip("/")

    def is_nested_original(self, path: str) -> bool:
        """Return whether a note is an original, in a folder that lies inside the translations'."""
        originals = fold(self.originals)
        return len(originals) > len(self.translations) and fold(path).startswith(originals)


class FolderConfig(NamedTuple):
    """One `[[folder]]` table: the settings for the notes beneath a folder."""

    path: str  # folded, with its final slash
    typed_path: str  # in the letter case that it was typed in, for messages
    required_properties: tuple[str, ...]
    rules: Mapping[str, RuleSetting]  # by the rule's name
    mirror: Mirror | None


class Config(NamedTuple):
    """Everything that vaultdag.toml says, with defaults for what it leaves out."""

    exclude: tuple[str, ...] = ()  # patterns, as in .gitignore, of files that are not checked
    input_properties: tuple[str, ...] = ("inputs",)  # in lower case
    ignore_properties: tuple[str, ...] = _list_housekeeping_properties()  # left out of digests
    ignore_sections: tuple[str, ...] = ()  # headings, as typed, whose sections are left out too
    retired: str = ""  # a filter for the notes that have left the queue
    roots: tuple[str, ...] = ()  # places outside the vault that inputs may name
    allow_unwritten: bool = False  # whether a link may lead to a note that is not written yet
    checklist: str | None = None  # the checklist's folder, with its final slash
    fail_on: FailOn = FailOn.WARNING
    web_exclude: tuple[str, ...] = ()  # regular expressions for addresses that `--web` skips
    rules: Mapping[str, RuleSetting] = {}  # by the rule's name
    folders: tuple[FolderConfig, ...] = ()  # outermost first
    checks: tuple["CheckConfig", ...] = ()

    @property
    def mirrors(self) -> list[Mirror]:
        """Every folder of translations, outermost first."""
        return [folder.mirror for folder in self.folders if folder.mirror]

    def folders_containing(self, path: str) -> list[FolderConfig]:
        """Return the `[[folder]]` tables that apply to a file, outermost first."""
        return [folder for folder in self.folders if fold(path).startswith(folder.path)]

    def find_mirror(self, path: str) -> Mirror | None:
        """Return the innermost mirror in which this note is a translation, if there is one."""
        for folder in reversed(self.folders_containing(path)):
            if folder.mirror and not folder.mirror.is_nested_original(path):
                return folder.mirror
        return None


def load_config(root: str) -> Config:
    """Read a vault's vaultdag.toml, or return the defaults if it has none.

    Raise ConfigError if the file cannot be read, or if a setting is wrong.
    """
    location = os.path.join(root, FILE_NAME)
    if not os.path.lexists(location):
        return Config()
    try:
        with ConfigError.for_os_errors(location), open(location, encoding="utf-8-sig") as file:
            return parse_config(file.read())
    except UnicodeDecodeError:
        raise ConfigError(f"{location}: it is not UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{location}: {error}") from None


def parse_config(text: str) -> Config:
    """Return the settings in the text of a vaultdag.toml.

    Like each function below, it raises ValueError with a message for the user.
    """
    import tomllib  # slow to import, and many vaults have no settings

    table = tomllib.loads(text)
    refuse_unknown_keys(table, _TOP_LEVEL_KEYS)
    default = Config()
    return Config(
        exclude=parse_texts(table, "exclude"),
        input_properties=_parse_names(table, "input-properties", default.input_properties),
        ignore_properties=_parse_names(table, "ignore-properties", default.ignore_properties),
        ignore_sections=parse_texts(table, "ignore-sections"),
        retired=_parse_retired(table.get("retired", "")),
        roots=parse_texts(table, "roots"),
        allow_unwritten=parse_flag(table, "allow-unwritten"),
        checklist=_parse_checklist(table.get("checklist", "")),
        fail_on=parse_choice("fail-on", table.get("fail-on", default.fail_on), list(FailOn)),
        web_exclude=_parse_web_exclude(table),
        rules=_parse_rules(table),
        folders=_parse_folders(parse_tables(table, "folder")),
        checks=_parse_checks(parse_tables(table, "check")),
    )


def _parse_checks(tables: list[TomlTable]) -> tuple["CheckConfig", ...]:
    """Return the settings of every `[[check]]` table."""
    if not tables:
        return ()
    from vaultdag.sources.check_config import parse_checks  # most vaults have none

    for table in tables:
        _refuse_top_level_keys(table)
        properties = table.get("properties")
        if isinstance(properties, dict):  # a real property may share a setting's name
            stray_keys = [key for key, value in properties.items() if not isinstance(value, dict)]
            _refuse_top_level_keys(stray_keys)
    return parse_checks(tables, list(Severity))


def _parse_folders(tables: list[TomlTable]) -> tuple[FolderConfig, ...]:
    """Return the settings of every `[[folder]]` table, outermost folder first."""
    folders = [_parse_folder(table) for table in tables]
    return tuple(sorted(folders, key=lambda folder: len(folder.path)))


def _parse_folder(table: TomlTable) -> FolderConfig:
    """Return the settings of one `[[folder]]` table."""
    _refuse_top_level_keys(table.keys() - _FOLDER_KEYS)
    refuse_unknown_keys(table, _FOLDER_KEYS)
    typed_path = table.get("path")
    if not isinstance(typed_path, str):
        raise ValueError('each [[folder]] needs a "path"')
    if "*" in typed_path:
        raise ValueError(
            f'the path of a [[folder]] must be a folder, not a pattern such as "{typed_path}"'
        )
    path = normalize_folder(fold(typed_path))
    mirror = _parse_mirror(table, path)
    required = parse_texts(table, "require")
    return FolderConfig(path, normalize_folder(typed_path), required, _parse_rules(table), mirror)


def _parse_mirror(table: TomlTable, path: str) -> Mirror | None:
    """Return what the `mirrors` and `match` keys say of the folder at `path`, if anything."""
    originals = table.get("mirrors", "")
    match_property = table.get("match", "")
    if not isinstance(originals, str) or not isinstance(match_property, str):
        raise ValueError('"mirrors" and "match" must be text')
    if match_property and not originals:
        raise ValueError('"match" needs "mirrors", the folder in which to look')
    if not originals:
        return None
    return Mirror(path, normalize_folder(originals) or "/", match_property.lower() or None)


def _parse_retired(value: object) -> str:
    """Return the source of the filter for retired notes, which is parsed when it is used."""
    if not isinstance(value, str):
        example = """'status == "archived"'"""
        raise ValueError(f'"retired" must be a filter in quotes, such as {example}')
    return value.strip()


def _parse_checklist(value: object) -> str | None:
    """Return the checklist's folder with its final slash, or None if the setting is empty."""
    if value == "":
        return None
    folder = normalize_folder(value) if isinstance(value, str) else None
    if not folder or re.search(_UNUSABLE_FOLDER, folder):
        raise ValueError('"checklist" must name a folder in the vault, such as "Reviews"')
    return folder


def _parse_web_exclude(table: TomlTable) -> tuple[str, ...]:
    """Return the patterns of `web-exclude`, each of which is a valid regular expression."""
    patterns = parse_texts(table, "web-exclude")
    for pattern in patterns:
        try:
            re.compile(pattern)
        except (re.error, OverflowError) as error:
            raise ValueError(
                f'"{pattern}" in "web-exclude" is not a regular expression: {error}'
            ) from None
    return patterns


def _parse_rules(table: TomlTable) -> dict[str, RuleSetting]:
    """Return the setting of each rule that the table's `rules` key names."""
    rules = table.get("rules", {})
    if not isinstance(rules, dict):
        raise ValueError('"rules" must be a table of rule = "severity"')
    _refuse_top_level_keys(rules)
    choices: list[RuleSetting] = [*Severity, OFF]
    return {name: parse_choice(name, value, choices) for name, value in rules.items()}


def _parse_names(table: TomlTable, key: str, default: tuple[str, ...]) -> tuple[str, ...]:
    """Return a setting that lists properties, with their names in lower case."""
    return tuple(name.lower() for name in parse_texts(table, key, default))


def _refuse_top_level_keys(keys: Container[str]) -> None:
    """Raise ValueError if the keys of an inner table include one that belongs at the top."""
    for key in _TOP_LEVEL_KEYS:
        if key in keys:
            raise ValueError(
                f'"{key}" must stand above [rules], [[folder]] and [[check]], '
                "or it is read as part of them"
            )
