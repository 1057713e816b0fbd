"""Answering an expression once for all the files that it cannot tell apart.

Most filters ask only about a file's folder, its tags or a property such as `status`, which many
files share. Evaluating them for each file would be most of the work of a first run.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from vaultdag.expressions.nodes import Binary, Call, Literal, Member, Name, Node, Unary
from vaultdag.expressions.values import Value
from vaultdag.queries.vault import IndexedVault
from vaultdag.syntax.file_names import folder_of

_RESERVED_NAMES = ("file", "formula", "note", "this")


class Likeness(NamedTuple):
    """All that an expression asks about a file."""

    by_folder: bool = False
    by_tags: bool = False
    properties: tuple[str, ...] = ()

    def make_key(self, vault: IndexedVault, path: str) -> Hashable | None:
        """Return something that two files share only if the expression has one value for both.

        Return None if it may depend on more, as on where a property's link leads.
        """
        key = [folder_of(path) if self.by_folder else ""]
        for name in self.properties:
            value = vault.get_property(path, name)
            if not _is_plain(value):
                return None
            key.append(repr(value))  # which tells `true` from 1
        if self.by_tags:
            key += vault.list_tags(path)
        return tuple(key)


def find_likeness(node: Node) -> Likeness | None:
    """Return what an expression asks about, or None if a `Likeness` may not cover that."""
    match node:
        case Call(owner=Name(name="file"), name="inFolder" | "hasTag"):
            if all(isinstance(argument, Literal) for argument in node.arguments):
                return Likeness(by_folder=node.name == "inFolder", by_tags=node.name == "hasTag")
        case Call(name="contains" | "containsAll" | "containsAny" | "isEmpty") if node.owner:
            return _join_likenesses([node.owner, *node.arguments])
        case Member(owner=Name(name="file"), name="folder"):
            return Likeness(by_folder=True)
        case Member(owner=Name(name="note")):
            return Likeness(properties=(node.name,))
        case Name() if node.name not in _RESERVED_NAMES:
            return Likeness(properties=(node.name,))
        case Literal():
            return Likeness()
        case Unary():
            return find_likeness(node.operand)
        case Binary(operator="&&" | "||" | "==" | "!="):
            return _join_likenesses([node.left, node.right])
    return None


def _join_likenesses(nodes: Iterable[Node]) -> Likeness | None:
    """Do as `find_likeness` for several expressions together."""
    joined = Likeness()
    for node in nodes:
        part = find_likeness(node)
        if part is None:
            return None
        joined = Likeness(
            by_folder=joined.by_folder or part.by_folder,
            by_tags=joined.by_tags or part.by_tags,
            properties=tuple(dict.fromkeys(joined.properties + part.properties)),
        )
    return joined


def _is_plain(value: Value) -> bool:
    """Return whether a value is null, a boolean, a number, text, or a list of those."""
    if isinstance(value, list):
        return all(_is_plain(item) for item in value)
    return value is None or isinstance(value, (str, float, bool))
