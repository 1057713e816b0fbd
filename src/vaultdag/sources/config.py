"""vaultdag.toml."""

import os
import re
from collections.abc import Container, Iterable, Mapping
from typing import Any, NamedTuple

from vaultdag.errors import ConfigError
from vaultdag.similarity import did_you_mean
from vaultdag.syntax.file_names import with_slash
from vaultdag.text import fold

FILE_NAME = "vaultdag.toml"
SEVERITIES = ("error", "warning", "hint")
FAIL_LEVELS = (*SEVERITIES, "never")
OFF = "off"

# The ledger's digests depend on this list, so a change to it would make notes stale.
_DATED = ("{}", "date {}", "{} date", "last {}", "{} at", "{} on")
_SPACED = [form.format(word) for word in ("modified", "updated") for form in _DATED]
_JOINED = dict.fromkeys(
    name.replace(" ", joint) for name in _SPACED for joint in ("", " ", "-", "_")
)
_HOUSEKEEPING = (*_JOINED, "lastmod", "modification date", "cssclass", "cssclasses")


class Folder(NamedTuple):
    path: str  # folded, with its final slash
    require: tuple[str, ...]
    rules: Mapping[str, str]
    mirrors: str = ""  # the folder that it translates, with its final slash
    match: str = ""


class Config(NamedTuple):
    exclude: tuple[str, ...] = ()
    input_properties: tuple[str, ...] = ("inputs",)
    ignore_properties: tuple[str, ...] = _HOUSEKEEPING
    roots: tuple[str, ...] = ()
    allow_unwritten: bool = False
    checklist: str = ""  # its folder, with the final slash
    fail_on: str = "warning"
    rules: Mapping[str, str] = {}
    folders: tuple[Folder, ...] = ()  # outermost first

    def mirroring(self, path: str) -> Folder | None:
        """The folder that makes this note a translation."""
        for folder in reversed(self.folders_over(path)):
            mirrors = fold(folder.mirrors)
            if mirrors and not (len(mirrors) > len(folder.path) and fold(path).startswith(mirrors)):
                return folder
        return None

    def folders_over(self, path: str) -> list[Folder]:
        return [folder for folder in self.folders if fold(path).startswith(folder.path)]


_KEYS = [name.replace("_", "-").replace("folders", "folder") for name in Config._fields]


def load_config(root: str) -> Config:
    location = os.path.join(root, FILE_NAME)
    if not os.path.lexists(location):
        return Config()
    import tomllib

    try:
        with ConfigError.for_os_errors(location), open(location, encoding="utf-8-sig") as file:
            return _config(tomllib.loads(file.read()))
    except UnicodeDecodeError:
        raise ConfigError(f"{location}: it is not UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{location}: {error}") from None


def _config(table: dict[str, Any]) -> Config:
    _refuse_unknown(table, _KEYS)
    default = Config()
    allow_unwritten = table.get("allow-unwritten", default.allow_unwritten)
    if not isinstance(allow_unwritten, bool):
        raise ValueError('"allow-unwritten" must be true or false')
    folders = table.get("folder", [])
    if not isinstance(folders, list) or not all(isinstance(folder, dict) for folder in folders):
        raise ValueError('each "folder" must be written as [[folder]]')
    return Config(
        exclude=_texts(table, "exclude"),
        input_properties=tuple(
            map(str.lower, _texts(table, "input-properties", default.input_properties))
        ),
        ignore_properties=tuple(map(str.lower, _texts(table, "ignore-properties", _HOUSEKEEPING))),
        roots=_texts(table, "roots"),
        allow_unwritten=allow_unwritten,
        checklist=_checklist(table.get("checklist", "")),
        fail_on=_choice("fail-on", table.get("fail-on", default.fail_on), FAIL_LEVELS),
        rules=_rules(table),
        folders=tuple(sorted(map(_folder, folders), key=lambda folder: len(folder.path))),
    )


def _folder(table: dict[str, Any]) -> Folder:
    _refuse_misplaced(table.keys() - Folder._fields)
    _refuse_unknown(table, Folder._fields)
    if not isinstance(table.get("path"), str):
        raise ValueError('each [[folder]] needs a "path"')
    if "*" in table["path"]:
        raise ValueError(
            f'the path of a [[folder]] is a folder, and no pattern such as "{table["path"]}"'
        )
    mirrors, match = (table.get(key, "") for key in ("mirrors", "match"))
    if not isinstance(mirrors, str) or not isinstance(match, str):
        raise ValueError('"mirrors" and "match" must be text')
    if match and not mirrors:
        raise ValueError('"match" needs "mirrors", the folder in which to look')
    path, mirrors = with_slash(fold(table["path"])), mirrors and (with_slash(mirrors) or "/")
    return Folder(path, _texts(table, "require"), _rules(table), mirrors, match.lower())


def _checklist(value: object) -> str:
    folder = with_slash(value) if isinstance(value, str) else ""
    if value != "" and (not folder or re.search(r'(\A|/)\.|[:*?"<>|\x00-\x1f]', folder)):
        raise ValueError('"checklist" must name a folder in the vault, such as "Reviews"')
    return folder


def _rules(table: dict[str, Any]) -> dict[str, str]:
    rules = table.get("rules", {})
    if not isinstance(rules, dict):
        raise ValueError('"rules" must be a table of rule = "severity"')
    _refuse_misplaced(rules)
    return {name: _choice(name, severity, (*SEVERITIES, OFF)) for name, severity in rules.items()}


def _texts(table: dict[str, Any], key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
    value = table.get(key, default)
    values = [value] if isinstance(value, str) else value
    if not isinstance(values, list | tuple) or not all(isinstance(item, str) for item in values):
        raise ValueError(f'"{key}" must be a list of text')
    if any("\0" in item for item in values):
        raise ValueError(f'"{key}" holds a NUL character')
    return tuple(values)


def _choice(key: str, value: object, choices: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value.lower() not in choices:
        raise ValueError(f'"{key}" must be one of {", ".join(choices)}, not "{value}"')
    return value.lower()


def _refuse_misplaced(keys: Container[str]) -> None:
    if key := next((key for key in _KEYS if key in keys), None):
        raise ValueError(
            f'"{key}" must stand above [rules] and [[folder]], or it is read as part of them'
        )


def _refuse_unknown(table: dict[str, Any], known: Iterable[str]) -> None:
    for key in table:
        if key not in known:
            raise ValueError(f'unknown key "{key}"{did_you_mean(key, known)}')
