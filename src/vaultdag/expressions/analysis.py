"""What can be told of an expression without evaluating it."""

from collections.abc import Iterator

from vaultdag.expressions.functions.table import GLOBAL_NAMES, METHOD_NAMES
from vaultdag.expressions.members import STATUS_FIELDS
from vaultdag.expressions.nodes import Call, Literal, Member, Name, Node, Subscript, walk

_UNREPEATABLE_FUNCTIONS = ("now", "today", "random", "relative")
# Global functions that Obsidian 1.9.2 removed, or turned into methods. Names that a plugin may
# well use for its own, such as `sum`, are left out.
_OUTDATED_FUNCTIONS = (
    *("contains", "containsAll", "containsAny", "containsNone", "startsWith", "endsWith"),
    *("empty", "notEmpty", "not", "taggedWith", "inFolder", "linksTo", "concat"),
    *("dateAfter", "dateBefore", "dateEquals", "dateNotEquals", "dateModify", "dateDiff"),
    *("dateOnOrAfter", "dateOnOrBefore"),
)
# The names that can stand for a file. The members of `this` are its properties.
_FILE_NAMES = ("file", "value", "acc")


def find_unknown_calls(expression: Node) -> Iterator[Call]:
    """Yield the calls of functions that the language does not have, though a plugin may."""
    for node in walk(expression):
        if isinstance(node, Call):
            known_names = METHOD_NAMES if node.owner else GLOBAL_NAMES
            if node.name not in known_names:
                yield node


def find_outdated_call(expression: Node) -> Call | None:
    """Return the first call that is written as it was before Obsidian 1.9.2, if there is one."""
    for call in find_unknown_calls(expression):
        if call.owner is None and call.name in _OUTDATED_FUNCTIONS:
            return call
    return None


def find_formula_uses(expression: Node) -> Iterator[tuple[str, Node]]:
    """Yield the name in each `formula.name` and `formula["name"]`, with its node."""
    for node in walk(expression):
        match node:
            case (
                Member(owner=owner, name=name)
                | Subscript(owner=owner, key=Literal(value=str() as name))
            ) if _holds_formulas(owner):
                yield name, node


def _holds_formulas(node: Node) -> bool:
    """Return whether a node is `formula` or `this.formula`. `note.formula` is a property."""
    match node:
        case Name(name="formula") | Member(owner=Name(name="this"), name="formula"):
            return True
    return False


def find_unrepeatable_part(expression: Node) -> str | None:
    """Return the name of a part that reads the clock, or a file's size or times, if one does.

    Such an expression can have another value on another machine. The formulas that it uses are
    not looked into.
    """
    for node in walk(expression):
        match node:
            case Call() if node.name in _UNREPEATABLE_FUNCTIONS:
                return f"{node.name}()"
            case Member(owner=owner, name=name) | Subscript(owner=owner, key=Literal(value=name)):
                if name in STATUS_FIELDS and _may_be_file(owner):
                    return f"file.{name}"
            case Subscript(
                owner=Name(name="file" | "formula" as name) | Member(name="file" as name)
            ):
                return f"{name}[…]"  # Its key is computed, so it may be anything.
    return None


def _may_be_file(node: Node) -> bool:
    """Return whether a node's value may be a file, as a property and an object of them cannot."""
    match node:
        case Name():
            return node.name in _FILE_NAMES
        case Member(name="properties" | "note") | Member(owner=Name(name="note")):
            return False
    return True
