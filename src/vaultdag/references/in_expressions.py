"""Finding the references in one expression of a base. A computed argument is not one."""

import re
from collections.abc import Iterator

from vaultdag.expressions.nodes import (
    Binary,
    Call,
    ListLiteral,
    Literal,
    Member,
    Name,
    Node,
    Subscript,
    list_children,
    walk,
)
from vaultdag.references.reference import Kind, Reference, Spelling, read_reference
from vaultdag.syntax.links import WIKILINK
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import nfc

BUILT_IN_NAMES = frozenset({"file", "note", "formula", "this"})
LOOP_VARIABLES = frozenset({"value", "index", "acc"})

_LOOPS = ("filter", "map", "reduce")
_SEARCHES = ("contains", "containsAll", "containsAny")
# What the first argument of each of these functions and methods names.
_KINDS_BY_FUNCTION = {
    "link": Kind.LINK,
    "file": Kind.LINK,
    "hasLink": Kind.LINK,
    "linksTo": Kind.LINK,
    "inFolder": Kind.FOLDER,
    "hasProperty": Kind.PROPERTY,
}
# What a string names when it is compared with each of these fields of a file.
_KINDS_BY_FIELD = {
    "folder": Kind.FOLDER,
    "path": Kind.PATH,
    "name": Kind.FILE_NAME,
    "basename": Kind.FILE_NAME,
    "tags": Kind.TAG,
}


def find_in_expression(
    source: str, tree: Node, variables: frozenset[str] = frozenset()
) -> list[Reference]:
    """Return the references in a parsed expression, in order. `variables` are not properties."""
    kinds = {literal: kind for node in walk(tree) for literal, kind in _classify_operands(node)}
    references = list(_find_property_names(source, tree, variables))
    for node in walk(tree):
        if not isinstance(node, Literal) or not isinstance(node.value, str):
            continue
        kind = Kind.LINK if re.fullmatch(WIKILINK, node.value) else kinds.get(node)
        spelling = Spelling.SINGLE_QUOTED if source[node.start] == "'" else Spelling.DOUBLE_QUOTED
        if kind and (found := read_reference(kind, node.value, spelling, (node.start, node.end))):
            references.append(found)
    return sorted(references, key=lambda reference: reference.span)


def _classify_operands(node: Node) -> list[tuple[Literal, Kind]]:
    """Return the literals directly beneath a node that name something, each with what it names."""
    match node:
        case Call(name="hasTag"):
            return _label(node.arguments, Kind.TAG)
        case Call() if node.name in _KINDS_BY_FUNCTION:
            return _label(node.arguments[:1], _KINDS_BY_FUNCTION[node.name])
        case Call(owner=ListLiteral() as choices, name="contains", arguments=(field,)):
            return _label((choices,), _classify_field(field))
        case Call() if node.name in _SEARCHES and _classify_field(node.owner) is Kind.TAG:
            return _label(node.arguments, Kind.TAG)
        case Call(name="startsWith") if _classify_field(node.owner) in (Kind.FOLDER, Kind.PATH):
            return _label(node.arguments, Kind.PATH_START)
        case Binary(operator="==" | "!="):
            kind = _classify_field(node.left) or _classify_field(node.right)
            return _label((node.left, node.right), kind)
        case Subscript() if _holds_properties(node.owner):
            return _label((node.key,), Kind.PROPERTY)
    return []


def _label(operands: tuple[Node, ...], kind: Kind | None) -> list[tuple[Literal, Kind]]:
    """Return each operand that is a literal, or a literal in a list, with the kind, if any."""
    if kind is None:
        return []
    nodes: list[Node] = []
    for operand in operands:
        nodes += operand.items if isinstance(operand, ListLiteral) else [operand]
    return [(node, kind) for node in nodes if isinstance(node, Literal)]


def _classify_field(node: Node | None) -> Kind | None:
    """Return what a node's value names, if it is a file's folder, path, name or tags."""
    match node:
        case Call(owner=None, name="list", arguments=(inner,)):
            return _classify_field(inner)
        case Name(name=PropertyName.TAGS):
            return Kind.TAG
        case Member(name=PropertyName.TAGS) if _holds_properties(node.owner):
            return Kind.TAG
        case Member(owner=Name(name="file") | Member(name="file")):
            return _KINDS_BY_FIELD.get(node.name)
    return None


def _holds_properties(node: Node) -> bool:
    """Return whether the members of a node's value are a note's properties."""
    match node:
        case Name(name="note" | "this") | Member(owner=Name(name="this"), name="note"):
            return True
        case Member(name="properties"):
            return not _holds_properties(node.owner)
    return False


def _find_property_names(source: str, node: Node, variables: frozenset[str]) -> Iterator[Reference]:
    """Yield the properties that are named without quotes, as in `author` and `note.author`."""
    match node:
        case Name() if node.name not in BUILT_IN_NAMES and node.name not in variables:
            span = (node.start, node.end)
            yield Reference(Kind.PROPERTY, nfc(node.name), Spelling.IDENTIFIER, span)
        case Member(owner=Name(name="this")) if node.name in BUILT_IN_NAMES:
            pass
        case Member() if _holds_properties(node.owner):
            span = (source.rindex(".", node.start, node.end), node.end)
            yield Reference(Kind.PROPERTY, nfc(node.name), Spelling.MEMBER, span)
    is_loop = isinstance(node, Call) and node.name in _LOOPS
    for number, child in enumerate(list_children(node)):
        is_body = is_loop and number == 1
        yield from _find_property_names(
            source, child, variables | LOOP_VARIABLES if is_body else variables
        )
