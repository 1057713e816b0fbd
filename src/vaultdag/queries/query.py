"""A query that is ready to run: a filter that someone typed, or one view of a base."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from vaultdag.errors import NoSuchNoteError, UsageError
from vaultdag.expressions.analysis import (
    find_formula_uses,
    find_unknown_calls,
    find_unrepeatable_part,
)
from vaultdag.expressions.errors import ParseError
from vaultdag.expressions.nodes import Node
from vaultdag.expressions.parser import parse
from vaultdag.index.index import Index
from vaultdag.index.note_lookup import find_note
from vaultdag.queries.bases import (
    Base,
    BaseFault,
    Conjunction,
    Expression,
    FaultKind,
    FilterGroup,
    View,
    walk_filter,
)
from vaultdag.similarity import did_you_mean
from vaultdag.syntax.file_names import BASE_ENDING, name_of
from vaultdag.text import format_list

# `Books.base` or `Books.base#Read`, with or without the brackets of a link or an embed.
_VIEW_NAME = re.compile(r"(?is)(?:!?\[\[)?(?P<base>[^#]+?\.base)\s*(?:#(?P<view>.*?))?(?:\]\])?")
_MOST_SHOWN = 80  # characters of an expression, in a message
_MOST_VIEWS_LISTED = 10


class Query(NamedTuple):
    """A view whose filter includes its base's. A typed filter is a view of no base."""

    view: View
    formulas: Mapping[str, str]  # the source of each
    columns: tuple[Expression, ...] = ()
    headings: tuple[str, ...] = ()  # one for each column
    path: str | None = None  # of the base

    def add_column(self, source: str) -> "Query":
        """Return this query with one more column. Raise UsageError if that does not parse."""
        column = parse_expression(source)
        return self._replace(columns=(*self.columns, column), headings=(*self.headings, source))

    def find_unrepeatable_part(self, *, filter_only: bool = False) -> str | None:
        """Return a part that may differ on another machine, such as `today()`, if one is used."""
        parts = (find_unrepeatable_part(tree) for tree in self.walk_trees(filter_only=filter_only))
        return next(filter(None, parts), None)

    def find_unknown_function(self, *, filter_only: bool = False) -> str | None:
        """Return the name of a function that the language lacks, if one is used."""
        for tree in self.walk_trees(filter_only=filter_only):
            for call in find_unknown_calls(tree):
                return call.name
        return None

    def find_unknown_formula(self, *, filter_only: bool = False) -> str | None:
        """Return the name of a formula that is not defined, if one is used."""
        trees = self.walk_trees(filter_only=filter_only)
        names = (name for tree in trees for name, _ in find_formula_uses(tree))
        return next((name for name in names if name not in self.formulas), None)

    def walk_trees(self, *, filter_only: bool = False) -> Iterator[Node]:
        """Yield the filters, the columns, the sort and group keys, and the formulas they use."""
        expressions = list(walk_filter(self.view.filter))
        if not filter_only:
            orderings = filter(None, (*self.view.sort, self.view.group_by))
            expressions += [*self.columns, *(each.column.expression for each in orderings)]
        pending = [each.tree for each in reversed(expressions) if each.tree]
        unseen = dict(self.formulas)
        while pending:
            tree = pending.pop()
            yield tree
            for name, _ in find_formula_uses(tree):
                try:
                    pending.append(parse(unseen.pop(name, "null")))
                except ParseError:
                    continue  # Its value is an error on every machine.


def parse_query(index: Index, text: str) -> Query:
    """Return the query for a filter, or for `Books.base#Read`. Raise UsageError if it is faulty."""
    match = _VIEW_NAME.fullmatch(text.strip())
    if match is None or _is_filter(index, match):
        return parse_filter(text)
    return load_view(index, _find_base(index, match["base"].strip()), match["view"] or "")


def _find_base(index: Index, name: str) -> str:
    """Return the path of the base with a name or a path. Raise UsageError unless there is one."""
    try:
        return find_note(index, name)
    except NoSuchNoteError:
        names = [name_of(path) for path in index.paths if path.lower().endswith(BASE_ENDING)]
        raise UsageError(f'no base is called "{name}"{did_you_mean(name, names)}') from None


def _is_filter(index: Index, match: re.Match[str]) -> bool:
    """Return whether text that is shaped like a view's name is a filter, as `x == note.base` is."""
    if index.resolver.resolve(match["base"], ""):
        return False
    return any(symbol in match["base"] for symbol in '"=<>')


def parse_filter(source: str) -> Query:
    """Return the query for one expression. Raise UsageError if it does not parse."""
    return Query(View("", filter=parse_expression(source)), {})


def parse_expression(source: str) -> Expression:
    """Return a typed expression. Raise ExpressionSyntaxError if it does not parse."""
    try:
        return Expression(source, parse(source))
    except ParseError as error:
        raise ExpressionSyntaxError(source, error) from None


class ExpressionSyntaxError(UsageError):
    """A typed expression that does not parse. `offset` is the character at which it goes wrong."""

    def __init__(self, source: str, error: ParseError) -> None:
        super().__init__(f"`{shorten(source)}` does not parse at column {error.column}: {error}")
        self.source = source
        self.offset = error.column - 1


def shorten(source: str) -> str:
    """Return an expression on one line, cut to the length that suits a message."""
    line = " ".join(source.split())
    return line if len(line) <= _MOST_SHOWN else f"{line[:_MOST_SHOWN]}…"


def load_view(index: Index, path: str, name: str) -> Query:
    """Return a view of a `.base` file, as `select_view` does. The file is read now."""
    from vaultdag.queries.base_reader import parse_base  # YAML is slow to import.

    with UsageError.for_os_errors(path):
        data = index.files.read(path)
    return select_view(parse_base(data.decode("utf-8", "replace")), path, name)


def select_view(base: Base, path: str, name: str) -> Query:
    """Return the view with a name, or the first if the name is empty.

    Raise UsageError if there is none, or if the base's YAML or the view's filters have a fault.
    """
    for fault in base.faults:
        if fault.kind is FaultKind.YAML:
            raise _make_fault_error(base, path, fault)
    view = base.find_view(name) if name.strip() else next(iter(base.views), View(""))
    if view is None:
        names = format_list([f'"{view.name}"' for view in base.views], _MOST_VIEWS_LISTED)
        others = f"its views are {names}" if names else "it has no views"
        raise UsageError(f'{path} has no view called "{name}"; {others}')
    both_filters = FilterGroup(Conjunction.AND, (base.filter, view.filter))
    for expression in walk_filter(both_filters):
        if expression.fault:
            raise _make_fault_error(base, path, expression.fault)
    return Query(
        view=view._replace(filter=both_filters),
        formulas={name: formula.expression.source for name, formula in base.formulas.items()},
        columns=tuple(column.expression for column in view.columns),
        headings=tuple(base.name_heading(column) for column in view.columns),
        path=path,
    )


def _make_fault_error(base: Base, path: str, fault: BaseFault) -> UsageError:
    """Return the error for a view that cannot run because of a fault."""
    _, line, column = base.yaml.cursor.position_of(fault.offset)
    return UsageError(f"{path}:{line}:{column}: {fault.message}")
