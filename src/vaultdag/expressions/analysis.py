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
# The members of these are properties or formulas, whatever they are called.
_PROPERTY_OWNERS = ("note", "this", "formula")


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
            case Member(owner=Name(name="formula") | Member(name="formula")):
                yield node.name, node
            case Subscript(owner=Name(name="formula"), key=Literal(value=str() as name)):
                yield name, node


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
                is_property = isinstance(owner, Name) and owner.name in _PROPERTY_OWNERS
                if name in STATUS_FIELDS and not is_property:
                    return f"file.{name}"
            case Subscript(
                owner=Name(name="file" | "formula" as name) | Member(name="file" as name)
            ):
                return f"{name}[…]"  # Its key is computed, so it may be anything.
    return None
