"""Keeping vaultdag.toml usable when `rm` removes a folder or a base that it depends on."""

import re
import tomllib

from vaultdag.errors import RefusedError, UsageError
from vaultdag.index.index import Index
from vaultdag.sources.config import FILE_NAME, Config, parse_config
from vaultdag.syntax.file_names import BASE_ENDING, normalize_folder
from vaultdag.write.edit import Change, Moves

# The start of each table, other than one such as `[folder.rules]`, which is part of the one above.
_TABLE_START = re.compile(r"(?m)^(?=[ \t]*\[(?![ \t]*(?:folder|check)[ \t]*\.))")
_HEADER = re.compile(r"[ \t]*\[\[[ \t]*(folder|check)[ \t]*\]\]")
# The start of each line that is neither blank nor a comment, and of each that is about mirrors.
_ANY_SETTING = re.compile(r"(?m)^(?=[ \t]*[^\s#])")
_MIRROR_SETTING = re.compile(r"(?m)^(?=[ \t]*(?:mirrors|match)[ \t]*=)")


def comment_out_settings(index: Index, moves: Moves) -> Change | None:
    """Return the change that turns the settings which need something removed into comments.

    Raise RefusedError if they do not stand on lines of their own.
    """
    if not _needs_removed(index, index.config, moves):
        return None
    before = index.files.read(FILE_NAME)
    text = before.decode("utf-8-sig")
    byte_order_mark = before.removesuffix(text.encode())
    try:
        edited = "".join(_comment_out(index, table, moves) for table in _TABLE_START.split(text))
        is_usable = not _needs_removed(index, parse_config(edited), moves)
    except ValueError:
        is_usable = False
    if not is_usable:
        raise RefusedError(
            f"nothing was removed: {FILE_NAME} has settings that cannot work without it; "
            "take them out first"
        )
    return Change(FILE_NAME, before, byte_order_mark + edited.encode())


def _needs_removed(index: Index, config: Config, moves: Moves) -> bool:
    """Return whether the `path` or `mirrors` of a `[[folder]]`, or a check's base, is removed."""
    if any(_is_removed_view(index, check.where or "", moves) for check in config.checks):
        return True
    paths = [folder.typed_path for folder in config.folders]
    paths += [mirror.originals for mirror in config.mirrors]
    return any(_is_removed(path, moves) for path in paths)


def _comment_out(index: Index, table: str, moves: Moves) -> str:
    """Return the text of one table, with a `#` before each line that needs something removed."""
    header = _HEADER.match(table)
    if not header:
        return table
    [settings] = tomllib.loads(table)[header[1]]
    has_lost_view = _is_removed_view(index, settings.get("where", ""), moves)
    if has_lost_view or _is_removed(settings.get("path", ""), moves):
        return _ANY_SETTING.sub("# ", table)
    if _is_removed(settings.get("mirrors", ""), moves):
        return _MIRROR_SETTING.sub("# ", table)
    return table


def _is_removed_view(index: Index, where: str, moves: Moves) -> bool:
    """Return whether a check selects its notes by a view of a base that goes to the trash."""
    if BASE_ENDING not in where.lower():
        return False
    from vaultdag.queries.query import parse_query  # slow to import

    try:
        base = parse_query(index, where).path
    except UsageError:
        return False  # It does not work now either.
    return base is not None and moves.path_after(base) != base


def _is_removed(typed: str, moves: Moves) -> bool:
    """Return whether a folder, as it is typed in the settings, goes to the trash."""
    folder = normalize_folder(typed)
    return moves.pattern_after(folder) != folder
