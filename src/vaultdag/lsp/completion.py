"""Completing notes, headings, blocks, tags, inputs and allowed values as they are typed."""

import re
from collections.abc import Iterator
from itertools import islice

from vaultdag.index.index import Index
from vaultdag.lsp.choices import MAX_CHOICES, Choice, Suggestions, search_names
from vaultdag.lsp.link_completion import suggest_links
from vaultdag.lsp.messages import (
    CompletionItem,
    CompletionItemKind,
    CompletionList,
    PositionParams,
)
from vaultdag.lsp.vault import Note
from vaultdag.syntax.properties import PropertyName
from vaultdag.syntax.tags import TAG
from vaultdag.syntax.yaml12 import format_scalar
from vaultdag.syntax.yaml_item import QUOTED_STYLES, YamlStyle
from vaultdag.text import fold, format_count

_MAX_BYTES_AROUND_CURSOR = 1000

# The text after a `[[` that has not yet been closed, and has no `|` alias.
_OPEN_WIKILINK = r"(?<=\[\[)[^\[\]|]*\Z"
# The text after a `#` that begins a word.
_OPEN_TAG = rf"(?<=#)(?<!\S#)(?:{TAG})?\Z"
# The rest of the word that the cursor is in, which a completion replaces too.
_REST_OF_WORD = r"[\w/-]*"
# All of a line of YAML that comes before its last value: up to a `:`, `,`, `[` or list dash, and
# then any opening quote and `#`.
_BEFORE_YAML_VALUE = r""".*(?:[:,\[]|\A\s*-)\s*["']?#?"""
# Text that ends inside a properties block. The group is the name of the last property in it.
_LAST_PROPERTY = r"(?s)\A\ufeff?---[ \t]*\r?\n(?!---)(?!.*\n---)(?:.*\n)?([^\s:#-][^:\n]*):"


def complete(note: Note, params: PositionParams) -> CompletionList | None:
    """Return completions for what stands at the cursor, or None if there are none for it."""
    offset = note.text.to_offset(params["position"])
    suggestions = _suggest(note, offset)
    if suggestions is None:
        return None

    typed = suggestions.typed
    replaced = (offset - len(typed.encode()), offset + len(suggestions.rest.encode()))
    items: list[CompletionItem] = [
        {
            "label": choice.label,
            "kind": choice.kind,
            "detail": choice.detail,
            "sortText": f"{number:03}",
            "filterText": _choose_filter_text(suggestions, choice),
            "textEdit": {"range": note.text.to_range(replaced), "newText": choice.text},
        }
        for number, choice in enumerate(islice(suggestions.choices, MAX_CHOICES))
    ]
    return {"isIncomplete": True, "items": items}


def _choose_filter_text(suggestions: Suggestions, choice: Choice) -> str:
    """Return a text that matches what was typed, since editors hide the choices that do not."""
    query = fold(suggestions.typed.removeprefix(suggestions.prefix))
    return suggestions.prefix + (choice.label if query in fold(choice.label) else choice.text)


def _suggest(note: Note, offset: int) -> Suggestions | None:
    """Work out whether a link, an input, a value or a tag is being typed, and return choices."""
    index = note.vault.index
    data = note.text.data
    start, end = note.text.find_line(offset)
    before = data[max(start, offset - _MAX_BYTES_AROUND_CURSOR) : offset].decode(errors="ignore")
    after = data[offset : min(end, offset + _MAX_BYTES_AROUND_CURSOR)].decode(errors="ignore")
    property_name = _find_property_name(data, offset)
    if link := re.search(_OPEN_WIKILINK, before):
        is_property = property_name is not None
        return suggest_links(note, offset, link.group(), after, is_property=is_property)

    word = re.match(_REST_OF_WORD, after)
    rest = word.group() if word else ""
    value = _find_yaml_value(before)
    if property_name in index.config.input_properties and value is not None:
        is_quoted = before.removesuffix(value).endswith(('"', "'"))
        return Suggestions(value, rest, _suggest_entries(note, value, is_quoted=is_quoted))
    if property_name and value is not None and index.config.checks:
        choices = _suggest_allowed_values(note, property_name, before.removesuffix(value), value)
        if choices:
            return Suggestions(value, rest, iter(choices))
    if property_name == PropertyName.TAGS:
        return (
            None if value is None else Suggestions(value, rest, _suggest_tags(index, value, rest))
        )
    if tag := re.search(_OPEN_TAG, before):
        return Suggestions(tag.group(), rest, _suggest_tags(index, tag.group(), rest))
    return None


def _find_property_name(data: bytes, offset: int) -> str | None:
    """Return the lower-case name of the property that holds an offset, or None in the body."""
    match = re.match(_LAST_PROPERTY, data[:offset].decode(errors="ignore"))
    return match.group(1).strip().lower() if match else None


def _find_yaml_value(line: str) -> str | None:
    """Return the value with which an unfinished line of YAML ends, or None if none has begun."""
    match = re.match(_BEFORE_YAML_VALUE, line)
    return line[match.end() :] if match else None


def _suggest_entries(note: Note, typed: str, *, is_quoted: bool) -> Iterator[Choice]:
    """Yield the other files that a note could list, matched by declared key or by name.

    `is_quoted` says that the user has already typed an opening quote.
    """
    index = note.vault.index
    query = fold(typed)
    by_key = sorted((key, path) for key, path in index.declared_keys.items() if query in fold(key))
    by_name = [(match.name, match.path) for match in search_names(index, typed)]

    def rank(match: tuple[str, str]) -> tuple[bool, bool]:
        """Put an exact match first, and then the labels that begin with what was typed."""
        label, _ = match
        return fold(label) != query, not fold(label).startswith(query)

    labels: dict[str, str] = {}
    for label, path in sorted(by_key + by_name, key=rank):
        labels.setdefault(path, label)
    labels.pop(note.path, None)

    for path, label in labels.items():
        entry = note.vault.session.spell_entry(note.path, path)
        if not is_quoted:
            style = YamlStyle.DOUBLE_QUOTED if entry.startswith("[") else YamlStyle.PLAIN
            entry = format_scalar(entry, style)
        yield Choice(label, entry, path, CompletionItemKind.FILE)


def _suggest_allowed_values(note: Note, name: str, line_start: str, typed: str) -> list[Choice]:
    """Return the values that the vault's checks allow for a property, and that hold the typed text.

    `line_start` is all of the line that comes before that text.
    """
    # Imported here because most vaults have no checks.
    from vaultdag.checks.allowed_values import format_value, spell_value
    from vaultdag.checks.suggestions import list_allowed_values

    choices = []
    for value, check_name in list_allowed_values(note.vault.index, note.path, name).items():
        label = spell_value(value)
        if fold(typed) not in fold(label):
            continue
        if line_start.endswith(QUOTED_STYLES):
            text = format_scalar(label, YamlStyle(line_start[-1]))[1:-1]
        elif line_start.endswith((":", "-")):  # YAML needs a space after these
            text = f" {format_value(value)}"
        else:
            text = format_value(value)
        choices.append(Choice(label, text, check_name, CompletionItemKind.KEYWORD))
    return choices


def _suggest_tags(index: Index, typed: str, rest: str) -> Iterator[Choice]:
    """Yield the tags that contain the typed text, the most used first."""
    query = fold(typed)
    counts = {tag: len(paths) for tag, paths in index.notes_by_tag().items() if query in fold(tag)}
    for tag in sorted(counts, key=lambda tag: (-counts[tag], tag)):
        if tag == typed + rest and counts[tag] <= 1:
            continue  # the half-typed text is itself in the index as a tag by now
        yield Choice(tag, tag, format_count(counts[tag], "note"), CompletionItemKind.KEYWORD)
