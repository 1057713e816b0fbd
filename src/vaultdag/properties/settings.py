"""Making vaultdag.toml and Obsidian's types.json follow a property that is renamed."""

import json
import re
import tomllib
from collections.abc import MutableMapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import tomlkit

from vaultdag.errors import RefusedError
from vaultdag.index.index import Index
from vaultdag.references.reference import Kind, Reference
from vaultdag.references.settings import rename_in_settings
from vaultdag.sources.config import FILE_NAME, Config
from vaultdag.sources.discovery import find_obsidian_folder
from vaultdag.sources.shared_state import read_state
from vaultdag.text import fold
from vaultdag.write.edit import Change
from vaultdag.write.settings_file import rewrite_settings

_TomlTable = MutableMapping[str, Any]

_INPUTS_KEY = "input-properties"
_IGNORED_KEY = "ignore-properties"
_MOST_ON_ONE_LINE = 8
# A word, bare or in quotes, before the `=`, `.` or `]` that follows a key of TOML.
_POSSIBLE_KEY = re.compile(r"""(?:"[^"\n]*"|'[^'\n]*'|[\w-]++)(?=[ \t]*[=.\]])""")
# A member of a JSON object whose value is a string, as each of those under "types" is.
_STRING_MEMBER = re.compile(r'(?P<key>"(?:[^"\\]|\\.)*+")\s*:\s*"(?:[^"\\]|\\.)*+"')


class Renaming(NamedTuple):
    """A property's old and new name, and what is known of their other uses."""

    old: str
    new: str
    is_old_still_used: bool  # by some file that is not edited
    is_merge: bool  # whether some notes have the new name already

    def is_old(self, name: str) -> bool:
        """Return whether a name is the old one, in any letter case."""
        return fold(name) == fold(self.old)

    def is_new(self, name: str) -> bool:
        """Return whether a name is the new one, in any letter case."""
        return fold(name) == fold(self.new)

    def rename_reference(self, reference: Reference) -> str | None:
        """Return the new name if a reference is to the old property, or else None."""
        return self.new if reference.kind is Kind.PROPERTY and self.is_old(reference.name) else None


def plan_inputs_setting(index: Index, renaming: Renaming) -> Change:
    """Return the change to vaultdag.toml that keeps the inputs of the notes that are renamed."""

    def update(settings: _TomlTable) -> None:
        _follow_in_list(settings, _INPUTS_KEY, index.config.input_properties, renaming)

    return rewrite_settings(index, update)


def plan_all_settings(index: Index, renaming: Renaming) -> Change:
    """Return the change that makes all of vaultdag.toml follow a rename over the whole vault."""
    config = index.config
    _refuse_two_requirements(config, renaming)

    def update(settings: _TomlTable) -> None:
        _follow_in_list(settings, _INPUTS_KEY, config.input_properties, renaming)
        # Ignoring a name that other notes have would hide their changes from their readers.
        if not renaming.is_merge:
            _follow_in_list(settings, _IGNORED_KEY, config.ignore_properties, renaming)
        for folder in settings.get("folder", []):
            _replace_names(folder, "require", renaming)
            _replace_names(folder, "match", renaming)
        rename_in_settings(settings, renaming.rename_reference)

    change = rewrite_settings(index, update)
    if change.after is None or not config.checks:
        return change
    return change._replace(after=_rename_requirements(change.after.decode(), renaming).encode())


def _follow_in_list(
    settings: _TomlTable, key: str, names: Sequence[str], renaming: Renaming
) -> None:
    """Put the new name in a list of properties, if the old one is there.

    `names` is the list's present value. The old name stays if it is a default or is still used.
    """
    if not any(map(renaming.is_old, names)) or any(map(renaming.is_new, names)):
        return
    written = settings.get(key)
    if written is not None and not renaming.is_old_still_used:
        _replace_names(settings, key, renaming)
    elif isinstance(written, list):
        written.append(renaming.new)
    else:
        settings[key] = [*names, renaming.new]
        settings[key].multiline(len(names) > _MOST_ON_ONE_LINE)


def _replace_names(table: _TomlTable, key: str, renaming: Renaming) -> None:
    """Replace the old name in a setting that is one name or a list of them."""
    written = table.get(key, [])
    if isinstance(written, str):
        if renaming.is_old(written):
            table[key] = renaming.new
        return
    has_new = any(renaming.is_new(name) and not renaming.is_old(name) for name in written)
    for number, name in reversed(list(enumerate(written))):
        if renaming.is_old(name) and has_new:
            del written[number]
        elif renaming.is_old(name):
            written[number] = renaming.new


def _refuse_two_requirements(config: Config, renaming: Renaming) -> None:
    """Raise RefusedError if the rename would give a check two lines for one property."""
    for check in config.checks:
        names = [each.name for each in check.properties]
        affected = [name for name in names if renaming.is_old(name) or renaming.is_new(name)]
        if len(affected) > 1:
            raise RefusedError(
                f'{FILE_NAME}: the check "{check.name}" has requirements for both '
                f'"{affected[0]}" and "{affected[1]}"; remove one of them first'
            )


def _rename_requirements(text: str, renaming: Renaming) -> str:
    """Return the text of vaultdag.toml with the new name in each `[check.properties]`.

    tomlkit cannot rename a key where it stands. So each word that may be the key is tried, and is
    kept if the settings then differ in that name and in nothing else.
    """
    expected = _parse_with_new_name(text, renaming)
    for key in reversed(list(_POSSIBLE_KEY.finditer(text))):
        if not renaming.is_old(key[0].strip("\"'")):
            continue
        candidate = text[: key.start()] + tomlkit.key(renaming.new).as_string() + text[key.end() :]
        with suppress(tomllib.TOMLDecodeError):
            is_in_comment = _parse(candidate) == _parse(text)
            if not is_in_comment and _parse_with_new_name(candidate, renaming) == expected:
                text = candidate
    return text


def _parse_with_new_name(text: str, renaming: Renaming) -> _TomlTable:
    """Return the settings in some TOML, with the old name's requirements under the new name."""
    settings = _parse(text)
    for check in settings.get("check", []):
        properties = check.get("properties", {})
        for name in list(filter(renaming.is_old, properties)):
            requirements = properties.pop(name)
            properties[renaming.new] = properties.get(renaming.new, {}) | requirements
    return settings


def _parse(text: str) -> _TomlTable:
    return tomllib.loads(text.removeprefix("\ufeff"))


def plan_types_update(index: Index, renaming: Renaming) -> Change | None:
    """Return the change that gives the new name the type that the old one has in Obsidian.

    If the new name has a type already, that stays, and nothing changes.
    """
    types = index.obsidian.types
    has_other_type = any(renaming.is_new(name) and not renaming.is_old(name) for name in types)
    if has_other_type or not any(map(renaming.is_old, types)):
        return None
    path = f"{find_obsidian_folder(index.root)}/types.json"
    before = read_state(index.files, path) or b""

    def rename_member(member: re.Match[str]) -> str:
        if not renaming.is_old(json.loads(member["key"])):
            return member[0]
        return json.dumps(renaming.new, ensure_ascii=False) + member[0].removeprefix(member["key"])

    return Change(path, before, _STRING_MEMBER.sub(rename_member, before.decode()).encode())
