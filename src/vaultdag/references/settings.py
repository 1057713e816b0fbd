"""The references in the expressions of vaultdag.toml: `retired`, and those of each `[[check]]`."""

import re
import tomllib
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from typing import Any

from vaultdag.references.in_bases import find_in_source
from vaultdag.references.reference import Kind, Reference, Rename, Spelling, read_reference
from vaultdag.references.rewriting import rewrite_expression, spell_reference
from vaultdag.syntax.file_names import BASE_ENDING

_TomlTable = MutableMapping[str, Any]

# The quotes that open a TOML string, and a line break after them, which is no part of its value.
_OPENING = re.compile(r"""('{3}|"{3}|'|")\n?""")


def find_in_settings(text: str) -> list[Reference]:
    """Return the references in the text of vaultdag.toml.

    The parser of TOML gives no places, so each has the first line that holds its expression or,
    failing that, its name.
    """
    references = []
    for holder, key in _list_expressions(tomllib.loads(text)):
        source = holder[key]
        view = _read_view(source)
        for reference in [view] if view else find_in_source(source):
            offset = text.find(source if source in text else reference.name)
            references.append(reference._replace(line=text.count("\n", 0, max(0, offset)) + 1))
    return references


def rename_in_settings(settings: _TomlTable, rename: Rename) -> None:
    """Rename the references in tomlkit's document of vaultdag.toml, keeping its quoting."""
    for holder, key in _list_expressions(settings):
        source = str(holder[key])
        if view := _read_view(source):
            rewritten = spell_reference(view, rename(view) or view.name)
        else:
            rewritten = rewrite_expression(source, rename)
        if rewritten != source:
            holder[key] = _quote_like(holder[key].as_string(), rewritten)


def _list_expressions(settings: _TomlTable) -> Iterator[tuple[Any, str | int]]:
    """Yield the table or list that holds each expression, with its key or number there."""
    places = [(settings, "retired")]
    for check in settings.get("check", []):
        places += [(check, "where"), (check, "assert"), (check, "links-to")]
        places += [(table, "links-to") for table in check.get("properties", {}).values()]
    for table, key in places:
        value = table.get(key)
        if isinstance(value, str):
            yield table, key
        elif isinstance(value, list):
            yield from ((value, number) for number in range(len(value)))


def _read_view(source: str) -> Reference | None:
    """Return the reference that a setting makes if it is a view, such as `Books.base#Read`."""
    reference = read_reference(Kind.LINK, source, Spelling.BARE, (0, len(source)))
    if reference is None or any(symbol in reference.name for symbol in '"=<>'):
        return None
    return reference if reference.name.lower().endswith(BASE_ENDING) else None


def _quote_like(written: str, text: str) -> object:
    """Return a TOML string for some text, in the quotes of another string if they can hold it."""
    import tomlkit  # slow to import

    opening = _OPENING.match(written)
    if opening:
        inside = text if "'" in opening[1] else text.replace("\\", "\\\\")
        if opening[1] == '"':
            inside = inside.replace('"', '\\"')
        with suppress(ValueError):
            value = tomlkit.value(opening[0] + inside + opening[1])
            if value.unwrap() == text:
                return value
    return tomlkit.string(text)
