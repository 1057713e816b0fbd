"""The tree of a parsed expression. Each node's `start` and `end` count characters of its source."""

from collections.abc import Iterator
from typing import NamedTuple


class Literal(NamedTuple):
    """A string, a number, `true`, `false` or `null`. A string's span includes its quotes."""

    start: int
    end: int
    value: str | float | bool | None


class RegexLiteral(NamedTuple):
    """`/source/flags`."""

    start: int
    end: int
    source: str
    flags: str


class ListLiteral(NamedTuple):
    """`[a, b]`."""

    start: int
    end: int
    items: tuple["Node", ...]


class Name(NamedTuple):
    """A bare name: a property, a variable, or one of `note`, `file`, `formula` and `this`."""

    start: int
    end: int
    name: str


class Member(NamedTuple):
    """`owner.name`."""

    start: int
    end: int
    owner: "Node"
    name: str


class Subscript(NamedTuple):
    """`owner[key]`."""

    start: int
    end: int
    owner: "Node"
    key: "Node"


class Call(NamedTuple):
    """`name(arguments)`, or `owner.name(arguments)`. `name_start` is where the name begins."""

    start: int
    end: int
    owner: "Node | None"
    name: str
    name_start: int
    arguments: tuple["Node", ...]


class Unary(NamedTuple):
    """`!operand` or `-operand`."""

    start: int
    end: int
    operator: str
    operand: "Node"


class Binary(NamedTuple):
    """`left operator right`."""

    start: int
    end: int
    operator: str
    left: "Node"
    right: "Node"


Node = Literal | RegexLiteral | ListLiteral | Name | Member | Subscript | Call | Unary | Binary


def list_children(node: Node) -> tuple[Node, ...]:
    """Return the nodes directly beneath a node, from left to right."""
    match node:
        case ListLiteral():
            return node.items
        case Member():
            return (node.owner,)
        case Subscript():
            return (node.owner, node.key)
        case Call():
            return (node.owner, *node.arguments) if node.owner else node.arguments
        case Unary():
            return (node.operand,)
        case Binary():
            return (node.left, node.right)
    return ()


def walk(root: Node) -> Iterator[Node]:
    """Yield a node and all that are beneath it, each before its children."""
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(list_children(node)))


def measure_depth(root: Node) -> int:
    """Return the number of nodes on the longest way down from a node."""
    depth = 0
    level = [root]
    while level:
        depth += 1
        level = [child for node in level for child in list_children(node)]
    return depth
