"""The settings in .obsidian/ that change what a link or a note means."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from vaultdag.errors import reason
from vaultdag.sources.discovery import obsidian_folder
from vaultdag.text import fold

_FILES = ("app", "types", "templates", "plugins/templater-obsidian/data")
_NAMING_A_TEMPLATE = ("daily-notes", "note-composer", "zk-prefixer")
_LONGEST_FORMAT = 40


class Obsidian(NamedTuple):
    excluded_prefixes: tuple[str, ...] = ()  # folded
    excluded_patterns: tuple[str, ...] = ()
    daily_folder: str = ""  # folded, with its final slash
    daily_name: str = r"\d{4}-\d\d-\d\d\.md"  # a pattern
    link_format: str = "shortest"
    markdown_links: bool = False
    types: Mapping[str, str] = {}  # of properties, by name in lower case
    faults: Mapping[str, str] = {}

    def is_daily(self, path: str) -> bool:
        folded = fold(path)
        is_dated = re.fullmatch(self.daily_name, folded.rpartition("/")[2])
        return bool(is_dated or (self.daily_folder and folded.startswith(self.daily_folder)))


def load_obsidian(root: str) -> Obsidian:
    faults: dict[str, str] = {}
    folder = obsidian_folder(root) or ".obsidian"
    files = (
        _read(root, f"{folder}/{name}.json", faults) for name in (*_FILES, *_NAMING_A_TEMPLATE)
    )
    app, typed, templates, templater, daily, *others = files
    types = typed["types"] if isinstance(typed.get("types"), dict) else {}
    filters = app.get("userIgnoreFilters")
    prefixes = [_folder(templates.get("folder")), _folder(templater.get("templates_folder"))]
    for template in filter(
        None, (_folder(settings.get("template")) for settings in (daily, *others))
    ):
        prefixes.append(template[:-1].removesuffix(".md") + ".md")
    patterns = []
    for entry in filters if isinstance(filters, list) else ():
        text = entry.strip() if isinstance(entry, str) else ""
        if len(text) > 2 and text[0] == text[-1] == "/":
            try:
                patterns.append(re.compile(_from_javascript(text[1:-1])).pattern)
            except (re.error, OverflowError, RecursionError) as error:
                faults[f"{folder}/app.json"] = (
                    f"the excluded-files filter {text} cannot be used: {error}"
                )
        else:
            prefixes.append(fold(text))
    return Obsidian(
        excluded_prefixes=tuple(filter(None, prefixes)),
        excluded_patterns=tuple(patterns),
        daily_folder=_folder(daily.get("folder")),
        daily_name=rf"(?i)(?:\d{{4}}-\d\d-\d\d|{_date_pattern(str(daily.get('format') or ''))})\.md",
        link_format=str(app.get("newLinkFormat", "shortest")),
        markdown_links=app.get("useMarkdownLinks") is True,
        types={name.lower(): str(kind) for name, kind in types.items()},
        faults=faults,
    )


def _from_javascript(pattern: str) -> str:
    """The same pattern in Python's dialect. In JavaScript an unknown escape is just its letter."""

    def piece(found: re.Match[str]) -> str:
        others = {"(?<": "(?P<", "[^]": r"[\s\S]"}
        return f"(?P={found[1]})" if found[1] else found[2] or others.get(found[0], found[0])

    return re.sub(
        r"\\k<(\w+)>|\\([aeghijlmopqyzAC-RT-VX-Z])|\\.|\(\?<(?=\w)|\[\^\]", piece, pattern
    )


def _folder(setting: object) -> str:
    name = fold(setting).strip().strip("/") if isinstance(setting, str) else ""
    return name and name + "/"


def _date_pattern(moment_format: str) -> str:
    """Loosely, the names that a Moment.js format gives."""

    def pattern(token: re.Match[str]) -> str:
        if token["words"] or token["number"]:
            return r"[^\W_]{1,12}" if token["words"] else r"\d{1,4}"
        return re.escape(token["literal"] or token[0])

    tokens = r"\[(?P<literal>[^]]+)]|(?P<words>M{3,}|d{2,}|Do)|(?P<number>([YMDwWgGQdeE])\4*)|."
    return re.sub(tokens, pattern, moment_format.rpartition("/")[2][:_LONGEST_FORMAT])


def _read(root: str, path: str, faults: dict[str, str]) -> dict[str, Any]:
    try:
        with open(os.path.join(root, path), encoding="utf-8-sig") as file:
            settings = json.loads(file.read().strip() or "{}")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, RecursionError) as error:
        faults[path] = (
            reason(error) if isinstance(error, OSError) else f"it is not valid JSON: {error}"
        )
        return {}
    return settings if isinstance(settings, dict) else {}
