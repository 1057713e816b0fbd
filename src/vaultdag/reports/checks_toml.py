"""The output of `properties --suggest`."""

import json
import re

from vaultdag.properties.results import SuggestedCheck
from vaultdag.reports.paint import Lines
from vaultdag.text import format_count

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")  # what TOML takes as a key without quotes


def format_checks(checks: list[SuggestedCheck]) -> Lines:
    """Yield checks as TOML, which can be added to the end of vaultdag.toml as it is."""
    for check in checks:
        yield from _format_check(check)


def _format_check(check: SuggestedCheck) -> Lines:
    """Yield the lines of one `[[check]]` block, after a blank one."""
    yield ""
    yield f"[[check]]  # {format_count(check.notes, 'note')}"
    yield f"name = {_format_toml(check.name)}"
    if check.where is not None:
        yield f"where = {_format_toml(check.where)}"
    yield ""
    yield "[check.properties]"
    for name, requirements in check.properties.items():
        pairs = ", ".join(f"{key} = {_format_toml(value)}" for key, value in requirements.items())
        key = name if _BARE_KEY.fullmatch(name) else _format_text(name)
        yield f"{key} = {{ {pairs} }}"


def _format_toml(value: object) -> str:
    """Return a value as TOML. Text that would need escapes is put in single quotes if it can be."""
    if isinstance(value, list):
        return f"[{', '.join(_format_toml(item) for item in value)}]"
    if isinstance(value, str):
        return _format_text(value)
    return json.dumps(value)


def _format_text(text: str) -> str:
    """Return a TOML string in which every character that a terminal would obey is escaped."""
    if ('"' in text or "\\" in text) and "'" not in text and text.isprintable():
        return f"'{text}'"
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    characters = (each if each.isprintable() else f"\\U{ord(each):08X}" for each in escaped)
    return f'"{"".join(characters)}"'
