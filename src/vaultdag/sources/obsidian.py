"""The settings in .obsidian/ that change what a link or a note means."""

import json
import os
import re
import warnings
from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from vaultdag.errors import describe_os_error
from vaultdag.sources.discovery import find_obsidian_folder, is_hidden
from vaultdag.sources.files import Files, Source
from vaultdag.syntax.file_names import name_of, normalize_folder
from vaultdag.text import fold

_JsonObject = Mapping[str, object]

_ISO_DATE = r"\d{4}-\d\d-\d\d"  # a daily note's default name
_DEEPEST_INNER_VAULT = 2  # folders below the root, as in docs/wiki/
_LONGEST_DATE_FORMAT = 40  # characters; the rest of a longer one is ignored

# The pieces of a JavaScript regular expression that Python may read differently.
_JAVASCRIPT_PIECE = r"""(?x)
      \\k<(?P<reference>\w+)>                       # a reference to a named group
    | \\(?P<letter>[aeghijlmopqyzAC-RT-VX-Z])       # an escape that JavaScript reads as the letter
    | \\.                                           # any other escape, which is kept whole
    | (?P<named_group>\(\?<(?=\w))                  # the start of a named group
    | (?P<any_character>\[\^\])
"""

# One token of a Moment.js date format.
_DATE_TOKEN = r"""(?x)
      \[(?P<literal>[^]]+)]                         # text in brackets stands for itself
    | (?P<word>M{3,}|d{2,}|Do)                      # a month's or a day's name, or "1st"
    | (?P<number>(?P<unit>[YMDwWgGQdeE])(?P=unit)*) # a year, a month, a day, a week or a quarter
    | .
"""


class LinkFormat(StrEnum):
    """Obsidian's "New link format" setting: how a new link spells its target."""

    SHORTEST = "shortest"
    RELATIVE = "relative"
    ABSOLUTE = "absolute"


class ObsidianSettings(NamedTuple):
    """What vaultdag uses of a vault's Obsidian settings."""

    excluded_prefixes: tuple[str, ...] = ()  # folded starts of paths: excluded files and templates
    excluded_patterns: tuple[str, ...] = ()  # regular expressions for more excluded files
    inner_patterns: tuple[tuple[str, str], ...] = ()  # the same, each after its vault's folder
    template_prefixes: tuple[str, ...] = ()  # those of `excluded_prefixes` that are templates
    daily_folder: str | None = None  # folded, with its final slash
    daily_name: str = rf"{_ISO_DATE}\.md"  # a regular expression for a daily note's file name
    link_format: LinkFormat = LinkFormat.SHORTEST
    markdown_links: bool = False  # whether new links are Markdown links, and not wikilinks
    new_note_folder: str | None = ""  # with its final slash; None is beside the linking note
    types: Mapping[str, str] = {}  # each property's type, by its name in lower case
    types_folder: str = ""  # the folder in which `types` hold, with its final slash
    faults: Mapping[str, str] = {}  # what is wrong with a settings file, by its path

    def is_daily(self, path: str) -> bool:
        """Return whether a note is named like a daily note, or lies in their folder."""
        folded = fold(path)
        if self.daily_folder and folded.startswith(self.daily_folder):
            return True
        return re.fullmatch(self.daily_name, name_of(folded)) is not None


class _SettingsFolder:
    """Reads the JSON files in Obsidian's settings folder, and collects their faults by path."""

    def __init__(self, files: Files, vault: str) -> None:
        self._files = files
        self._name = vault + (find_obsidian_folder(os.path.join(files.root, vault)) or ".obsidian")
        self.faults: dict[str, str] = {}

    def read(self, file: str) -> _JsonObject:
        """Return the settings in a file. One that is missing or cannot be read has none."""
        try:
            text = self._files.read(f"{self._name}/{file}").decode("utf-8-sig")
            settings = json.loads(text.strip() or "{}")
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            self.add_fault(file, describe_os_error(error))
            return {}
        except (ValueError, RecursionError) as error:
            self.add_fault(file, f"it is not valid JSON: {error}")
            return {}
        return settings if isinstance(settings, dict) else {}

    def add_fault(self, file: str, fault: str) -> None:
        """Record what is wrong with a file."""
        self.faults[f"{self._name}/{file}"] = fault


def load_obsidian(root: str, overlay: Mapping[str, Source] | None = None) -> ObsidianSettings:
    """Read a vault's Obsidian settings. What cannot be used is left out, and named in `faults`.

    A root with no settings of its own, such as the top of a repository, takes those of the
    Obsidian vaults inside it.
    """
    files = Files(root, overlay)
    vaults = [] if find_obsidian_folder(root) else _find_inner_vaults(root, "")
    if not vaults:
        return _read_settings(_SettingsFolder(files, ""))
    return _combine({vault: _read_settings(_SettingsFolder(files, vault)) for vault in vaults})


def _find_inner_vaults(root: str, folder: str) -> list[str]:
    """Return the folders a little way beneath a `folder/` that have Obsidian's settings."""
    try:
        with os.scandir(os.path.join(root, folder)) as entries:
            names = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError:
        return []
    vaults = []
    for name in sorted(names):
        inner = f"{folder}{name}/"
        if is_hidden(name):
            continue
        if os.path.isdir(os.path.join(root, inner, ".obsidian")):
            vaults.append(inner)
        elif inner.count("/") < _DEEPEST_INNER_VAULT:
            vaults += _find_inner_vaults(root, inner)
    return vaults


def _combine(vaults: Mapping[str, ObsidianSettings]) -> ObsidianSettings:
    """Return the settings of some inner vaults, given by folder, with paths from the outer root.

    Each vault's exclusions hold in its folder. Its other settings count only if it is alone.
    """
    excluded: list[str] = []
    templates: list[str] = []
    patterns: list[tuple[str, str]] = []
    faults: dict[str, str] = {}
    for folder, inner in vaults.items():
        excluded += [fold(folder) + prefix for prefix in inner.excluded_prefixes]
        templates += [fold(folder) + prefix for prefix in inner.template_prefixes]
        patterns += [(fold(folder), pattern) for pattern in inner.excluded_patterns]
        faults.update(inner.faults)

    settings = ObsidianSettings()
    if len(vaults) == 1:
        [(folder, inner)] = vaults.items()
        settings = settings._replace(
            daily_folder=inner.daily_folder and fold(folder) + inner.daily_folder,
            daily_name=inner.daily_name,
            types=inner.types,
            types_folder=folder,
        )
    return settings._replace(
        excluded_prefixes=tuple(excluded),
        template_prefixes=tuple(templates),
        inner_patterns=tuple(patterns),
        faults=faults,
    )


def _read_settings(folder: _SettingsFolder) -> ObsidianSettings:
    """Return the settings in one folder, with paths from the vault that it belongs to."""
    app = folder.read("app.json")
    property_types = folder.read("types.json")
    templates = folder.read("templates.json")
    templater = folder.read("plugins/templater-obsidian/data.json")
    daily_notes = folder.read("daily-notes.json")
    note_composer = folder.read("note-composer.json")
    unique_notes = folder.read("zk-prefixer.json")

    template_paths = [
        _parse_folder(templates.get("folder")),
        _parse_folder(templater.get("templates_folder")),
        _parse_note_path(daily_notes.get("template")),
        _parse_note_path(note_composer.get("template")),
        _parse_note_path(unique_notes.get("template")),
    ]
    prefixes = [path for path in template_paths if path]
    patterns = []
    for text in _list_exclusion_filters(app):
        if not _is_regex_filter(text):
            prefixes.append(fold(text))
            continue
        try:
            patterns.append(compile_exclusion(translate_javascript_regex(text[1:-1])).pattern)
        except (re.error, OverflowError, RecursionError) as error:
            fault = f"the excluded-files filter {text} cannot be used: {error}"
            folder.add_fault("app.json", fault)

    daily_date = _translate_date_format(str(daily_notes.get("format") or ""))
    return ObsidianSettings(
        excluded_prefixes=tuple(prefixes),
        excluded_patterns=tuple(patterns),
        template_prefixes=tuple(path for path in template_paths if path),
        daily_folder=_parse_folder(daily_notes.get("folder")),
        daily_name=rf"(?i)(?:{_ISO_DATE}|{daily_date})\.md",
        link_format=_parse_link_format(app.get("newLinkFormat")),
        markdown_links=app.get("useMarkdownLinks") is True,
        new_note_folder=_parse_new_note_folder(app),
        types=_parse_types(property_types.get("types")),
        faults=folder.faults,
    )


def _list_exclusion_filters(app: _JsonObject) -> list[str]:
    """Return the lines of Obsidian's "Excluded files" setting."""
    filters = app.get("userIgnoreFilters")
    if not isinstance(filters, list):
        return []
    return [text.strip() for text in filters if isinstance(text, str) and text.strip()]


def _is_regex_filter(text: str) -> bool:
    """Return whether an "Excluded files" line is a /regular expression/, and not a path."""
    return len(text) > 2 and text.startswith("/") and text.endswith("/")


def _parse_folder(setting: object) -> str | None:
    """Return the folder that a setting names, folded and with its final slash, if it names one."""
    if not isinstance(setting, str):
        return None
    name = fold(setting).strip().strip("/")
    return f"{name}/" if name else None


def _parse_note_path(setting: object) -> str | None:
    """Return the note that a setting names, folded and ending in `.md`, if it names one."""
    as_folder = _parse_folder(setting)
    if as_folder is None:
        return None
    return as_folder.removesuffix("/").removesuffix(".md") + ".md"


def _parse_new_note_folder(app: _JsonObject) -> str | None:
    """Return the folder for new notes, as it is spelled, or None for the current note's own."""
    location = app.get("newFileLocation")
    if location == "current":
        return None
    folder = app.get("newFileFolderPath")
    if location != "folder" or not isinstance(folder, str):
        return ""
    return normalize_folder(folder.strip())


def _parse_link_format(setting: object) -> LinkFormat:
    """Return the link format that a setting names, or Obsidian's default."""
    for link_format in LinkFormat:
        if setting == link_format:
            return link_format
    return LinkFormat.SHORTEST


def _parse_types(setting: object) -> dict[str, str]:
    """Return each property's type, by its name in lower case."""
    if not isinstance(setting, dict):
        return {}
    return {name.lower(): str(type_name) for name, type_name in setting.items()}


def translate_javascript_regex(pattern: str) -> str:
    """Return a JavaScript regular expression in Python's dialect."""

    def translate(piece: re.Match[str]) -> str:
        if piece["reference"]:
            return f"(?P={piece['reference']})"
        if piece["letter"]:
            return piece["letter"]
        if piece["named_group"]:
            return "(?P<"
        if piece["any_character"]:
            return r"[\s\S]"
        return piece.group()

    return re.sub(_JAVASCRIPT_PIECE, translate, pattern)


def compile_exclusion(pattern: str) -> re.Pattern[str]:
    """Compile one of `excluded_patterns`, without Python's warning about a set such as `[[a]`."""
    with warnings.catch_warnings(action="ignore"):
        return re.compile(pattern, re.IGNORECASE)


def _translate_date_format(moment_format: str) -> str:
    """Return a regular expression that loosely matches the file names of a Moment.js format."""

    def translate(token: re.Match[str]) -> str:
        if token["word"]:
            return r"[^\W_]{1,12}"
        if token["number"]:
            return r"\d{1,4}"
        return re.escape(token["literal"] or token.group())

    return re.sub(_DATE_TOKEN, translate, name_of(moment_format)[:_LONGEST_DATE_FORMAT])
