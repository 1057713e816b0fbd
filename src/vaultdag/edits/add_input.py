"""Adding an entry to a note's inputs, in the style that its properties already have."""

import re

from vaultdag.edits.plan import Plan, edited
from vaultdag.edits.splice import Splice
from vaultdag.errors import RefusedError
from vaultdag.notes.facts import Flag, Role
from vaultdag.notes.kinds import has_properties, is_note, name_of, without_md
from vaultdag.notes.parse import Document
from vaultdag.notes.positions import line_start, newline_of
from vaultdag.notes.yaml12 import scalar
from vaultdag.notes.yaml_tree import HANDLER, Collection, is_empty
from vaultdag.vault.vault import Vault


def plan_input(vault: Vault, path: str, target: str) -> Plan:
    """Make the note at `path` list the file at `target`."""
    graph = vault.graph
    if not has_properties(path) or path in vault.unchecked:
        raise RefusedError(f"{path} cannot have inputs: it is excluded, or no note")
    if path in vault.broken:
        raise RefusedError(f"{path}: mend its properties first ({vault.broken[path].text})")
    if any(found.path == target and not found.anchor for found in graph.entries.get(path, ())):
        raise RefusedError(f"{path} already lists {target}")
    key, target_key = graph.key_of(path), graph.key_of(target)
    if path == target or (target_key in vault.dag and key in vault.dag.upstream_of(target_key)):
        raise RefusedError(f"{target_key} is written from {key}, so that would make a cycle")
    by_key = path in graph.declared and graph.holders.get(target_key) == target
    entry = (
        target_key if by_key else f"[[{vault.resolver.spelling(target, path, vault.obsidian.link_format)}]]"
    )
    data = vault.bytes_of(path)
    change = edited(vault, path, data, _splices(vault, path, data, entry))
    later = vault.after({path: change.after or b""}).graph.entries.get(path, [])
    if [found.path for found in later] != [*(found.path for found in graph.entries.get(path, ())), target]:
        raise RefusedError(f"{path}: cannot add {entry} to these properties safely; add it by hand")
    return Plan(f"add input {without_md(name_of(target))} to {key}", (change,))


def _splices(vault: Vault, path: str, data: bytes, entry: str) -> list[Splice]:
    document = Document(data, path, vault.config.dialect)
    newline, names = newline_of(data).decode(), vault.config.input_properties or ("inputs",)
    text = scalar(entry, _usual_quote(document) if entry.startswith("[") else "")
    if document.tree is None:
        block = f"---\n{names[0]}:\n  - {text}\n---\n".replace("\n", newline)
        return [_insert(document.body_start, block)]
    whole = data.decode()
    bounds = HANDLER.bounds(whole) if is_note(path) else None
    start, end = bounds[:2] if bounds else (int(whole.startswith("\ufeff")), len(whole))

    def offset(index: int) -> int:
        return len(whole[: start + index].encode())

    pairs = list(document.tree.pairs())
    found = [(key, value) for key, value in pairs if getattr(key, "value", "").lower() in names]
    if not found:
        lists = [value for _, value in pairs if type(value) is Collection and not value.is_mapping]
        listed = _new_list(lists, text, whole[start:end], newline)
        ending = "" if whole[:end].endswith("\n") else newline
        return [_insert(offset(end - start), f"{ending}{names[0]}:{listed}{newline}")]
    key, value = found[-1]
    if is_empty(value):
        colon = whole.index(":", start + key.end_mark.index) + 1 - start
        until = max(colon, value.end_mark.index) if value.value else colon
        return [Splice(offset(colon), offset(until), f" [{text}]".encode())]
    first = offset(value.start_mark.index)
    is_link = any(mark.role == Role.UNQUOTED and mark.start == first for mark in document.marks)
    if type(value) is not Collection or is_link:
        last = offset(value.end if is_link else getattr(value, "end_mark", value.start_mark).index)
        only = data[first:last].decode() if is_link or getattr(value, "style", None) else None
        return [Splice(first, last, f"[{only or scalar(getattr(value, 'value', ''), '')}, {text}]".encode())]
    if not value.items:
        return [_insert(offset(value.end - 1), text)]
    item = value.items[-1]
    last = offset(item.end if type(item) is Collection else getattr(item, "end_mark", item.start_mark).index)
    if value.opening.flow_style:
        return [_insert(last, f", {text}")]
    indent = re.match(rb" *", data[line_start(data, offset(item.start_mark.index)) :])
    line_end = re.compile(rb"\r?\n|\Z").search(data, last)
    dash = f"{newline}{indent[0].decode() if indent else ''}- "
    return [_insert(line_end.start() if line_end else last, dash + text)]


def _new_list(lists: list[Collection], text: str, block: str, newline: str) -> str:
    if lists and all(found.opening.flow_style for found in lists):
        return f" [{text}]"
    indent = re.search(r"(?m)^( *)- ", block)
    return f"{newline}{indent[1] if indent else '  '}- {text}"


def _usual_quote(document: Document) -> str:
    starts = [link[0] for link in document.property_links if link[4] & Flag.PROPERTY]
    return "'" if starts and document.data[starts[-1] - 1 : starts[-1]] == b"'" else '"'


def _insert(offset: int, text: str) -> Splice:
    return Splice(offset, offset, text.encode())
