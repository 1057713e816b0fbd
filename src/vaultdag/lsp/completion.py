"""Completing notes, headings, blocks, tags and inputs as they are typed."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from vaultdag.index.index import Index
from vaultdag.lsp.messages import (
    CompletionItem,
    CompletionItemKind,
    CompletionList,
    PositionParams,
)
from vaultdag.lsp.vault import Note
from vaultdag.syntax.anchors import Outline
from vaultdag.syntax.positions import find_line_start
from vaultdag.syntax.properties import PropertyName
from vaultdag.syntax.tags import TAG
from vaultdag.syntax.yaml12 import format_scalar
from vaultdag.syntax.yaml_item import YamlStyle
from vaultdag.text import fold, format_count

_MAX_ITEMS = 50  # few are needed, since the editor asks again after each letter
_MAX_BYTES_BEFORE_CURSOR = 1000
_MAX_BLOCK_PREVIEW_BYTES = 200

# The text after a `[[` that has not yet been closed, and has no `|` alias.
_OPEN_WIKILINK = r"(?<=\[\[)[^\[\]|]*\Z"
# A `]]` that comes before any other link begins.
_WIKILINK_END = rb"[^\[]*\]\]"
# The text after a `#` that begins a word.
_OPEN_TAG = rf"(?<=#)(?<!\S#)(?:{TAG})?\Z"
# All of a line of YAML that comes before its last value: up to a `:`, `,`, `[` or list dash, and
# then any opening quote and `#`.
_BEFORE_YAML_VALUE = r""".*(?:[:,\[]|\A\s*-)\s*["']?#?"""
# Text that ends inside a properties block. The group is the name of the last property in it.
_LAST_PROPERTY = r"(?s)\A\ufeff?---[ \t]*\r?\n(?!---)(?!.*\n---)(?:.*\n)?([^\s:#-][^:\n]*):"


class _Choice(NamedTuple):
    """One completion: what its menu shows, and the text that it inserts."""

    label: str
    text: str
    detail: str
    kind: CompletionItemKind


class _Suggestions(NamedTuple):
    """The choices for what has been typed so far, and any text to insert after each of them."""

    typed: str
    choices: Iterator[_Choice]
    suffix: str = ""


def complete(note: Note, params: PositionParams) -> CompletionList | None:
    """Return completions for the link, input or tag at the cursor, or None if it is in none."""
    offset = note.text.to_offset(params["position"])
    suggestions = _suggest(note, offset)
    if suggestions is None:
        return None

    # After a `#` only the anchor is replaced, because editors filter by the text that is replaced.
    _, _, replaced = suggestions.typed.rpartition("#")
    replaced_range = note.text.to_range((offset - len(replaced.encode()), offset))
    items: list[CompletionItem] = [
        {
            "label": choice.label,
            "kind": choice.kind,
            "detail": choice.detail,
            "sortText": f"{number:03}",
            "filterText": choice.label if fold(replaced) in fold(choice.label) else choice.text,
            "textEdit": {"range": replaced_range, "newText": choice.text + suggestions.suffix},
        }
        for number, choice in enumerate(islice(suggestions.choices, _MAX_ITEMS))
    ]
    return {"isIncomplete": True, "items": items}


def _suggest(note: Note, offset: int) -> _Suggestions | None:
    """Work out whether a link, an input or a tag is being typed, and return choices for it."""
    index = note.vault.index
    data = note.text.data
    start, end = note.text.find_line(offset)
    before = data[max(start, offset - _MAX_BYTES_BEFORE_CURSOR) : offset].decode(errors="ignore")

    if link := re.search(_OPEN_WIKILINK, before):
        typed = link.group()
        is_closed = re.match(_WIKILINK_END, data[offset:end])
        choices = _suggest_links(index, note.path, typed)
        return _Suggestions(typed, choices, suffix="" if is_closed else "]]")

    property_name = _find_property_name(data, offset)
    value = _find_yaml_value(before)
    if property_name in index.config.input_properties and value is not None:
        is_quoted = before.removesuffix(value).endswith(('"', "'"))
        return _Suggestions(value, _suggest_entries(note, value, is_quoted=is_quoted))
    if property_name == PropertyName.TAGS:
        return None if value is None else _Suggestions(value, _suggest_tags(index, value))
    if tag := re.search(_OPEN_TAG, before):
        return _Suggestions(tag.group(), _suggest_tags(index, tag.group()))
    return None


def _find_property_name(data: bytes, offset: int) -> str | None:
    """Return the lower-case name of the property that holds an offset, or None in the body."""
    match = re.match(_LAST_PROPERTY, data[:offset].decode(errors="ignore"))
    return match.group(1).strip().lower() if match else None


def _find_yaml_value(line: str) -> str | None:
    """Return the value with which an unfinished line of YAML ends, or None if none has begun."""
    match = re.match(_BEFORE_YAML_VALUE, line)
    return line[match.end() :] if match else None


def _suggest_links(index: Index, source: str, typed: str) -> Iterator[_Choice]:
    """Yield the files and aliases that a wikilink could name or, after a `#`, the anchors."""
    target, hash_sign, anchor = typed.partition("#")
    if hash_sign:
        if path := index.resolver.resolve(target.strip(), source):
            yield from _suggest_anchors(index, path, anchor)
        return
    for match in index.names.search(typed, _MAX_ITEMS):
        link = index.resolver.spell(match.path, source, index.obsidian.link_format)
        if match.is_alias:
            aliased = f"{link}|{match.name}"
            yield _Choice(match.name, aliased, match.path, CompletionItemKind.REFERENCE)
        else:
            yield _Choice(match.name, link, match.path, CompletionItemKind.FILE)


def _suggest_anchors(index: Index, path: str, anchor: str) -> Iterator[_Choice]:
    """Yield a file's headings, and then its blocks, that match the last part of an anchor."""
    outline = index.outline(path)
    if outline is None:
        return
    _, _, last_part = anchor.rpartition("#")
    query = fold(last_part)
    for number, heading in enumerate(outline.headings):
        if heading.title and query in fold(heading.title):
            text = outline.choose_anchor(number)
            yield _Choice(heading.title, text, "#" * heading.level, CompletionItemKind.REFERENCE)
    if outline.blocks:
        yield from _suggest_blocks(outline, index.files.read(path), query.removeprefix("^"))


def _suggest_blocks(outline: Outline, data: bytes, query: str) -> Iterator[_Choice]:
    """Yield the blocks that have a folded query in their id, or in the words just before it."""
    for block_id in sorted(outline.blocks, key=lambda block_id: outline.blocks[block_id]):
        offset = outline.blocks[block_id]
        start = max(find_line_start(data, offset), offset - _MAX_BLOCK_PREVIEW_BYTES)
        words = data[start:offset].decode(errors="ignore").strip()
        if query in fold(f"{block_id} {words}"):
            yield _Choice(f"^{block_id}", f"^{block_id}", words, CompletionItemKind.REFERENCE)


def _suggest_entries(note: Note, typed: str, *, is_quoted: bool) -> Iterator[_Choice]:
    """Yield the other files that a note could list, matched by declared key or by name.

    `is_quoted` says that the user has already typed an opening quote.
    """
    index = note.vault.index
    query = fold(typed)
    by_key = [(key, path) for key, path in index.declared_keys.items() if query in fold(key)]
    by_name = [(match.name, match.path) for match in index.names.search(typed, _MAX_ITEMS)]
    # Going backwards leaves each file with the label of its first match.
    labels = {path: label for label, path in reversed(by_key[:_MAX_ITEMS] + by_name)}
    labels.pop(note.path, None)

    for path, label in labels.items():
        entry = note.vault.session.spell_entry(note.path, path)
        if not is_quoted:
            style = YamlStyle.DOUBLE_QUOTED if entry.startswith("[") else YamlStyle.PLAIN
            entry = format_scalar(entry, style)
        yield _Choice(label, entry, path, CompletionItemKind.FILE)


def _suggest_tags(index: Index, typed: str) -> Iterator[_Choice]:
    """Yield the tags that contain the typed text, the most used first."""
    query = fold(typed)
    counts = {tag: len(paths) for tag, paths in index.notes_by_tag().items() if query in fold(tag)}
    for tag in sorted(counts, key=lambda tag: (-counts[tag], tag)):
        if tag == typed and counts[tag] <= 1:
            continue  # the half-typed text is itself in the index as a tag by now
        yield _Choice(tag, tag, format_count(counts[tag], "note"), CompletionItemKind.KEYWORD)
