"""Keeping the paths in vaultdag.toml true when files and folders move."""

from collections.abc import MutableMapping
from functools import partial
from typing import Any

from vaultdag.index.index import Index
from vaultdag.references.in_vault import RenameInFile, has_expressions_in_settings
from vaultdag.sources.config import FILE_NAME
from vaultdag.syntax.file_names import name_of, normalize_folder
from vaultdag.text import fold
from vaultdag.write.edit import Change, Moves
from vaultdag.write.settings_file import rewrite_settings

_TomlTable = MutableMapping[str, Any]


def plan_settings_update(index: Index, moves: Moves, rename: RenameInFile) -> Change | None:
    """Return the change that makes `exclude`, `checklist` and each `[[folder]]` follow `moves`.

    `rename` does the same for the references in expressions.
    """
    config = index.config
    has_expressions = has_expressions_in_settings(index)
    if not (config.exclude or config.checklist or config.folders or has_expressions):
        return None
    if moves.path_after(FILE_NAME) != FILE_NAME:
        return None

    def update(settings: _TomlTable) -> None:
        _update_folder(settings, "checklist", moves)
        for table in settings.get("folder", []):
            _update_folder(table, "path", moves)
            _update_folder(table, "mirrors", moves)
        _update_exclusions(index, settings, moves)
        if has_expressions:
            from vaultdag.references.settings import rename_in_settings  # slow to import

            rename_in_settings(settings, partial(rename, FILE_NAME))

    change = rewrite_settings(index, update)
    return change if change.before != change.after else None


def _update_folder(table: _TomlTable, key: str, moves: Moves) -> None:
    """Give a setting that names a folder the folder's new path."""
    typed = str(table.get(key, ""))
    folder = normalize_folder(typed)
    moved = moves.pattern_after(folder)
    if moved != folder:
        table[key] = moved if typed.endswith("/") else moved.removesuffix("/")


def _update_exclusions(index: Index, settings: _TomlTable, moves: Moves) -> None:
    """Make each pattern of `exclude` that spells out a moved path cover the new one."""
    written = settings.get("exclude", [])
    if isinstance(written, str):
        patterns = _update_pattern(index, written, moves)
        if patterns != [written]:
            settings["exclude"] = patterns[0] if len(patterns) == 1 else patterns
        return
    for number, pattern in reversed(list(enumerate(written))):
        first, *others = _update_pattern(index, str(pattern), moves)
        if first != pattern:
            written[number] = first
        for other in others:
            written.insert(number + 1, other)


def _update_pattern(index: Index, pattern: str, moves: Moves) -> list[str]:
    """Return the patterns, written as in .gitignore, that take the place of one after `moves`."""
    negation = "!" if pattern.startswith("!") else ""
    body = pattern.removeprefix(negation)
    path = body.strip("/")
    final_slash = "/" if body.endswith("/") else ""

    def format_path(new: str, *, is_anchored: bool) -> str:
        first_slash = "/" if is_anchored and (body.startswith("/") or "/" not in new) else ""
        return negation + first_slash + new + final_slash

    # A pattern with no slash before its end matches a name in any folder.
    name = path.removeprefix("**/")
    if body.startswith("/") or "/" in name:
        moved = moves.pattern_after(f"{path}/").removesuffix("/")
        return [pattern if moved == path else format_path(moved, is_anchored=True)]

    matched = [old for old in (*index.folders, *index.paths) if fold(name_of(old)) == fold(name)]
    new_paths = [moves.path_after(old) for old in matched]
    renamed = [new for new in new_paths if fold(name_of(new)) != fold(name)]
    added = [format_path(new, is_anchored=_has_namesake(index, new)) for new in renamed]
    is_still_needed = len(renamed) < len(matched) or not matched
    return [pattern, *added] if is_still_needed else added


def _has_namesake(index: Index, path: str) -> bool:
    """Return whether some file or folder already has the name that `path` ends in."""
    name = fold(name_of(path))
    return any(fold(name_of(other)) == name for other in (*index.folders, *index.paths))
