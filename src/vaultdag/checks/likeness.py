"""Answering an expression once for all the files that it cannot tell apart.

Most filters ask only about a file's folder or its tags, which many files share. Evaluating them for
each file would be most of the work of a first run.
"""

from collections.abc import Hashable
from typing import NamedTuple

from vaultdag.expressions.nodes import Binary, Call, Literal, Member, Name, Node, Unary
from vaultdag.queries.vault import IndexedVault
from vaultdag.syntax.file_names import folder_of


class Likeness(NamedTuple):
    """All that an expression asks about a file."""

    by_folder: bool = False
    by_tags: bool = False

    def make_key(self, vault: IndexedVault, path: str) -> Hashable:
        """Return something that two files share only if the expression has one value for both."""
        folder = folder_of(path) if self.by_folder else None
        return (folder, *vault.list_tags(path)) if self.by_tags else folder


def find_likeness(node: Node) -> Likeness | None:
    """Return what an expression asks about, or None if that may be more than folder and tags."""
    match node:
        case Call(owner=Name(name="file"), name="inFolder" | "hasTag"):
            if all(isinstance(argument, Literal) for argument in node.arguments):
                return Likeness(by_folder=node.name == "inFolder", by_tags=node.name == "hasTag")
        case Member(owner=Name(name="file"), name="folder"):
            return Likeness(by_folder=True)
        case Literal():
            return Likeness()
        case Unary():
            return find_likeness(node.operand)
        case Binary(operator="&&" | "||" | "==" | "!="):
            left = find_likeness(node.left)
            right = find_likeness(node.right)
            if left is not None and right is not None:
                return Likeness(left.by_folder or right.by_folder, left.by_tags or right.by_tags)
    return None
