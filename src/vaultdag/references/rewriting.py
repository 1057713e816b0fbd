"""Giving references new names, while keeping the quoting of the expression and of its YAML."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from vaultdag.errors import RefusedError
from vaultdag.expressions.tokens import quote
from vaultdag.groups import group_by_key
from vaultdag.queries.bases import Owner
from vaultdag.references.in_bases import find_in_source
from vaultdag.references.in_expressions import BUILT_IN_NAMES, LOOP_VARIABLES
from vaultdag.references.places import QueryMap, ScalarMap
from vaultdag.references.reference import Kind, Reference, Rename, Spelling
from vaultdag.references.search import find_references
from vaultdag.syntax.facts import FileFacts, QueryLanguage, QueryText
from vaultdag.syntax.frontmatter import parse_manifest
from vaultdag.syntax.yaml_item import YamlItem, YamlStyle
from vaultdag.write.splice import Splice

_RESERVED_NAMES = BUILT_IN_NAMES | LOOP_VARIABLES | {"true", "false", "null", "values"}
# What YAML would read as a number, a date, a truth value or null, if it had no quotes.
_NOT_TEXT = re.compile(r"(?i)[-+.\d][\d._e+-]*|true|false|null|~")


class _Replacement(NamedTuple):
    """Text to put in place of some characters."""

    start: int
    end: int
    text: str


def rewrite_references(path: str, facts: FileFacts, rename: Rename) -> list[Splice]:
    """Return the splices that rename the references in a file's queries.

    Raise RefusedError if a base would no longer be valid YAML.
    """
    splices = []
    for query in facts.queries:
        renamed = _respell_all(find_references(query), rename)
        if not renamed:
            continue
        if query.language is QueryLanguage.BASE:
            replacements = _rewrite_base(path, query, renamed)
        else:
            replacements = [replacement for _, replacement in renamed]
        places = QueryMap(query)
        for start, end, text in replacements:
            place = places.locate(start, end)
            splices.append(Splice(place.start, place.end, text.encode("utf-8", "surrogateescape")))
    return splices


def rewrite_expression(source: str, rename: Rename) -> str:
    """Return an expression that stands alone, with its references renamed."""
    renamed = _respell_all(find_in_source(source), rename)
    return _replace(source, [replacement for _, replacement in renamed])


def _respell_all(
    references: list[Reference], rename: Rename
) -> list[tuple[YamlItem | None, _Replacement]]:
    """Return the replacement of each reference that is renamed, with the value that holds it."""
    renamed = []
    for reference in references:
        name = rename(reference)
        if name is not None and name != reference.name:
            renamed.append(
                (reference.item, _Replacement(*reference.span, spell_reference(reference, name)))
            )
    return renamed


def spell_reference(reference: Reference, name: str) -> str:
    """Return a reference as it is written with another name."""
    if reference.kind is Kind.LINK and "#" in name:
        reference = reference.drop_anchor()
    text = reference.before + name + reference.after
    is_identifier = name.isidentifier() and name not in _RESERVED_NAMES
    match reference.spelling:
        case Spelling.DOUBLE_QUOTED:
            return quote(text)
        case Spelling.SINGLE_QUOTED:
            return quote(text, "'")
        case Spelling.IDENTIFIER if not is_identifier:
            return f"note[{quote(name)}]"
        case Spelling.MEMBER:
            return f".{name}" if is_identifier else f"[{quote(name)}]"
        case Spelling.COLUMN if name.startswith(tuple(f"{owner}." for owner in Owner)):
            return f"{Owner.NOTE}.{name}"
    return text


def _rewrite_base(
    path: str, query: QueryText, renamed: list[tuple[YamlItem | None, _Replacement]]
) -> list[_Replacement]:
    """Return the replacements in a base's text that make those in its values.

    A value that has no quotes gets them only if YAML would otherwise misread the base.
    """
    block = query.text
    by_item = group_by_key((item, replacement) for item, replacement in renamed if item)
    new_texts = {item.start: _replace(item.text, changes) for item, changes in by_item.items()}
    wanted = [new_texts.get(item.start, item.text) for item in _list_scalars(block)]

    for add_quotes in (False, True):
        replacements = []
        for item, changes in by_item.items():
            scalar = ScalarMap(block, item)
            text = new_texts[item.start]
            if item.style is YamlStyle.PLAIN and (add_quotes or _NOT_TEXT.fullmatch(text)):
                quoted = f"'{_escape(text, YamlStyle.SINGLE_QUOTED)}'"
                replacements.append(_Replacement(*scalar.find(0, len(item.text)), quoted))
                continue
            for start, end, new in changes:
                replacements.append(
                    _Replacement(*scalar.find(start, end), _escape(new, item.style))
                )
        if [item.text for item in _list_scalars(_replace(block, replacements))] == wanted:
            return replacements
    raise RefusedError(f"{path}: the new name would make its base invalid, so nothing was written")


def _escape(text: str, style: YamlStyle) -> str:
    """Return text as it is written inside a YAML value of some style."""
    if style is YamlStyle.SINGLE_QUOTED:
        return text.replace("'", "''")
    if style is YamlStyle.DOUBLE_QUOTED:
        return json.dumps(text, ensure_ascii=False)[1:-1]
    return text


def _list_scalars(block: str) -> list[YamlItem]:
    """Return every key and value in some YAML, in a fixed order, or none if it is not valid."""
    manifest = parse_manifest(block)
    if manifest.fault:
        return []
    items = [item for pair in manifest.properties.pairs for item in pair]
    for item in items:  # The list grows as it is read.
        items += item.children
        items += [part for pair in item.pairs for part in pair]
    return [item for item in items if item.is_scalar]


def _replace(text: str, replacements: Iterable[_Replacement]) -> str:
    """Return text with some replacements made. They must not overlap."""
    pieces = []
    cursor = 0
    for start, end, new in sorted(replacements):
        pieces += [text[cursor:start], new]
        cursor = end
    return "".join(pieces) + text[cursor:]
