"""Reducing a note's properties to their content, which does not depend on how YAML spells it.

The ledger stores digests of this form, so it changes only with the ledger's format.
"""

import json
from collections.abc import Container, Iterable

from vaultdag.syntax.content import RETIRING_WORD, Recipe
from vaultdag.syntax.file_names import looks_like_path, split_suffix
from vaultdag.syntax.links import LinkInText, find_links
from vaultdag.syntax.properties import Properties, PropertyName
from vaultdag.syntax.yaml_item import YamlItem, YamlStyle
from vaultdag.text import nfc

# A value as it is written in JSON. Every scalar is text, and whatever is empty is the empty text.
Reduced = str | list["Reduced"] | dict[str, "Reduced"]

_MOST_NESTING_IN_KEY = 3
_SEPARATORS = ",;- \t\n"  # what may stand between the links of one entry


def reduce_properties(properties: Properties, recipe: Recipe) -> str:
    """Return properties as sorted `name: JSON` lines, without what the recipe leaves out."""
    lines = []
    for key, item in properties.pairs:
        name = _reduce_key(key, properties.block).lower()
        if name in recipe.ignored_properties:
            continue
        if name in recipe.input_properties:
            value = _reduce_inputs(item, properties, recipe.keys)
            if not value:
                continue
        else:
            value = _reduce_value(item, properties.block)
        if name == PropertyName.IGNORE and RETIRING_WORD.search(_to_json(value)):
            value = _remove_retiring_word(value)
            if not value:
                continue
        lines.append(f"{_begin_line(name)}{_to_json(value)}\n")
    return "".join(sorted(lines))


def remove_properties(reduced: str, names: Iterable[str]) -> str:
    """Return what `reduce_properties` gave, without the properties of these lower-case names."""
    beginnings = tuple(_begin_line(name) for name in names)
    lines = [line for line in reduced.split("\n") if line and not line.startswith(beginnings)]
    return "".join(f"{line}\n" for line in lines)


def _begin_line(name: str) -> str:
    """Return what stands before a property's value on its line."""
    escaped_name = _to_json(name)[1:-1]
    return f"{escaped_name}: "


def _reduce_value(item: YamlItem, block: str) -> Reduced:
    """Return a value without its quoting, key order or list style. `block` is its source."""
    if item.is_scalar:
        return _reduce_scalar(item)
    if item.is_list:
        return _simplify_list([_reduce_value(child, block) for child in item.children])
    if item.style is YamlStyle.ALIAS:
        return f"*{item.alias_name}"
    fields = {_reduce_key(key, block): _reduce_value(value, block) for key, value in item.pairs}
    return {key: fields[key] for key in sorted(fields, key=_to_json)}


def _reduce_scalar(item: YamlItem) -> str:
    return "" if item.is_empty else nfc(item.text).rstrip(" \t\n")


def _reduce_key(key: YamlItem, block: str) -> str:
    """Return a key as text. One that is not a scalar, such as a template's `{{date}}`, is JSON."""
    if key.is_scalar:
        return _reduce_scalar(key)
    source = block[key.start : key.end]
    if source.count("{") + source.count("?") > _MOST_NESTING_IN_KEY:
        return " ".join(nfc(source).split())  # as JSON, each level would double the escapes
    value = _reduce_value(key, block)
    return value if isinstance(value, str) else _to_json(value)


def _reduce_inputs(item: YamlItem, properties: Properties, keys: Container[str]) -> Reduced:
    """Return what an input property holds besides links, paths and the `keys` of nodes.

    What is left is content, since such a property may hold data, as a recipe's ingredients are.
    """
    if properties.is_unquoted_link(item):
        return ""
    if item.is_list:
        entries = [_reduce_inputs(child, properties, keys) for child in item.children]
        return _simplify_list([entry for entry in entries if entry])
    if item.style is YamlStyle.MAPPING:
        fields = {
            _reduce_key(key, properties.block): _reduce_inputs(value, properties, keys)
            for key, value in item.pairs
        }
        kept = {key: fields[key] for key in sorted(fields) if fields[key]}
        return kept if kept else ""
    return _reduce_entry(str(_reduce_value(item, properties.block)), keys)


def _reduce_entry(text: str, keys: Container[str]) -> str:
    """Return an entry's words other than its links, or nothing if it is a key or a path."""
    if text.strip() in keys:
        return ""
    if links := list(find_links(text)):
        return _remove_links(text, links)
    path, _ = split_suffix(text.strip())
    return "" if looks_like_path(path) else text


def _remove_retiring_word(value: Reduced) -> Reduced:
    """Return `vaultdag-ignore` without `stale`, so that retiring a note disturbs no reader."""
    if isinstance(value, str):
        pieces = [piece.strip(_SEPARATORS) for piece in RETIRING_WORD.split(value)]
        return ", ".join(piece for piece in pieces if piece)
    if isinstance(value, list):
        requests = [_remove_retiring_word(request) for request in value]
        return _simplify_list([request for request in requests if request])
    return value


def _remove_links(text: str, links: list[LinkInText]) -> str:
    """Return the words around these links, without the separators next to them."""
    pieces = []
    start = 0
    for link in links:
        pieces.append(text[start : link.start].strip(_SEPARATORS))
        start = link.end
    pieces.append(text[start:].strip(_SEPARATORS))
    return " ".join(piece for piece in pieces if piece)


def _simplify_list(values: list[Reduced]) -> Reduced:
    """Return a list of one piece of text as that text, and an empty list as the empty text."""
    if not values:
        return ""
    if len(values) == 1 and isinstance(values[0], str):
        return values[0]
    return values


def _to_json(value: Reduced) -> str:
    return json.dumps(value, ensure_ascii=False)
