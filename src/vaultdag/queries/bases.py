"""A base: its filters, formulas and views, each with the piece of YAML that it was read from.

`base_reader.py` builds one. Items and faults count characters of the base's own text.
"""

from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from vaultdag.expressions.nodes import Member, Name, Node
from vaultdag.expressions.values import Value
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml_item import YamlItem
from vaultdag.text import fold


class FaultKind(Enum):
    """What is wrong with a base."""

    YAML = auto()  # Nothing else is known of such a base.
    SHAPE = auto()
    EXPRESSION = auto()
    OLD_SYNTAX = auto()
    UNKNOWN_FORMULA = auto()
    FORMULA_CYCLE = auto()


class BaseFault(NamedTuple):
    """A mistake in a base, at the character `offset` of its text. `message` is one clause."""

    kind: FaultKind
    message: str
    offset: int


class Expression(NamedTuple):
    """An expression and its tree. One that has a `fault` may have no tree.

    `item` is None if it stands in no base, but was typed in a command or a setting.
    """

    source: str
    tree: Node | None
    item: YamlItem | None = None
    fault: BaseFault | None = None


class Conjunction(StrEnum):
    """How the parts of a filter are joined. `not` means that none of them holds."""

    AND = "and"
    OR = "or"
    NOT = "not"


class FilterGroup(NamedTuple):
    """Some filters under `and`, `or` or `not`. A group with no parts selects every file."""

    conjunction: Conjunction
    parts: tuple["Filter", ...]


# A filter of the wrong shape is an expression with a fault and no tree.
Filter = Expression | FilterGroup

EVERY_FILE = FilterGroup(Conjunction.AND, ())


class Owner(StrEnum):
    """What a column shows: a note's property, a field of the file, or a formula."""

    NOTE = "note"
    FILE = "file"
    FORMULA = "formula"


class Column(NamedTuple):
    """The name of a property, as in `author`, `note.due date`, `file.name` or `formula.age`.

    It is no expression, so it may hold any character. The text of `item` ends with `name`.
    """

    owner: Owner
    name: str
    item: YamlItem | None = None

    @property
    def full_name(self) -> str:
        """The name with its owner, which is the same however the column is written."""
        return f"{self.owner}.{self.name}"

    @property
    def expression(self) -> Expression:
        """The expression that gives this column's value."""
        return Expression(self.full_name, Member(0, 0, Name(0, 0, self.owner.value), self.name))


class Ordering(NamedTuple):
    """A column by which a view is sorted or grouped."""

    column: Column
    is_descending: bool


class View(NamedTuple):
    """One view of a base."""

    name: str
    name_item: YamlItem | None = None
    filter: Filter = EVERY_FILE
    columns: tuple[Column, ...] = ()
    sort: tuple[Ordering, ...] = ()
    group_by: Ordering | None = None
    shown_groups: list[Value] | None = None  # `groupOrder`; None shows them all
    limit: int | None = None


class Formula(NamedTuple):
    """A named expression, under `formulas` or `summaries`."""

    key: YamlItem
    expression: Expression


class Base(NamedTuple):
    """A base, with as much of it as could be understood.

    `yaml.block` is its text without any byte-order mark, and `yaml.cursor` turns an index in that
    into a byte offset, a line and a column.
    """

    yaml: Properties
    filter: Filter
    formulas: dict[str, Formula]
    summaries: dict[str, Formula]
    views: list[View]
    display_names: dict[str, str]  # by each column's full name
    columns: list[Column]  # every name of a property that stands outside an expression
    faults: list[BaseFault]  # in the order of the text

    def find_view(self, name: str) -> View | None:
        """Return the first view with exactly this name, or else with it in another letter case."""
        matches = [view for view in self.views if fold(view.name) == fold(name.strip())]
        return min(matches, key=lambda view: view.name != name, default=None)

    def name_heading(self, column: Column) -> str:
        """Return the words that stand above a column."""
        name = column.full_name if column.owner is Owner.FILE else column.name
        return self.display_names.get(column.full_name) or name

    def list_expressions(self) -> list[Expression]:
        """Return every filter, formula and summary, once even if an alias repeats it."""
        expressions = list(walk_filter(self.filter))
        for view in self.views:
            expressions.extend(walk_filter(view.filter))
        for formula in (*self.formulas.values(), *self.summaries.values()):
            expressions.append(formula.expression)
        by_start = {each.item.start: each for each in expressions if each.item}
        return [by_start[start] for start in sorted(by_start)]


def walk_filter(root: Filter) -> Iterator[Expression]:
    """Yield each expression in a filter, in order."""
    if isinstance(root, Expression):
        yield root
        return
    for part in root.parts:
        yield from walk_filter(part)
