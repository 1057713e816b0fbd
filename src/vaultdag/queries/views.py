"""The files that a filter or a view selects, and the rows that a view shows."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vaultdag.errors import UsageError
from vaultdag.expressions.comparison import are_equal, make_sort_key
from vaultdag.expressions.conversion import Json, is_empty, is_truthy, to_json
from vaultdag.expressions.errors import EvaluationError, RunawayError
from vaultdag.expressions.interpreter import Interpreter
from vaultdag.expressions.values import Value
from vaultdag.queries.bases import Conjunction, Expression, Filter, Ordering
from vaultdag.queries.query import Query, shorten
from vaultdag.queries.vault import IndexedVault
from vaultdag.text import fold

Cell = Value | EvaluationError


class Row(NamedTuple):
    """A file that a view shows, with the value of each column."""

    path: str
    cells: list[Cell]


def cell_to_json(cell: Cell) -> Json:
    """Return a cell as JSON can hold it. An error becomes `{"error": message}`."""
    return {"error": str(cell)} if isinstance(cell, EvaluationError) else to_json(cell)


class Selection:
    """Runs a query over a vault. `this` is the note that shows it, or else the query's base.

    Each method raises UsageError, naming the expression, if one runs away. `errors` has the reason
    for each file that was left out because its filter had no value.
    """

    def __init__(self, query: Query, vault: IndexedVault, this: str | None = None) -> None:
        self.query = query
        self.vault = vault
        self.errors: dict[str, str] = {}
        self._interpreter = Interpreter(vault, formulas=query.formulas, this=this or query.path)

    def matches(self, path: str) -> bool:
        """Return whether the filters select a file. A view's limit plays no part in this."""
        try:
            return self._test(self.query.view.filter, path)
        except EvaluationError as error:
            self.errors[path] = str(error)
            return False

    def list_matches(self) -> list[str]:
        """Return every file that the filters select, in no order that matters."""
        return [path for path in self.vault.list_files() if self.matches(path)]

    def arrange(self, paths: Iterable[str]) -> list[str]:
        """Return matching files as the view shows them: sorted, limited, and then grouped.

        Ties go by path, so that the order is the same on every machine.
        """
        view = self.query.view
        arranged = sorted(paths, key=lambda path: (fold(path), path))
        # All of a file's keys are read at once, while its properties are unpacked.
        orderings = [*view.sort, view.group_by] if view.group_by else view.sort
        columns = [ordering.column.expression for ordering in orderings]
        keys = {path: [self._read_key(column, path) for column in columns] for path in arranged}

        def list_keys(number: int) -> dict[str, Value]:
            return {path: keys[path][number] for path in arranged}

        for number, ordering in reversed(list(enumerate(view.sort))):
            arranged = _sort(list_keys(number), ordering)
        arranged = arranged[: view.limit]
        if view.group_by is None:
            return arranged
        group_keys = list_keys(len(view.sort))  # The group's key follows those of the sorts.
        if view.shown_groups is None:
            return _sort(group_keys, view.group_by)
        return self._pick_groups(group_keys, view.shown_groups)

    def read_cell(self, expression: Expression, path: str) -> Cell:
        """Return an expression's value for a file, or the error that it gave."""
        try:
            return self._evaluate(expression, path)
        except EvaluationError as error:
            return error

    def read_row(self, path: str) -> Row:
        """Return a file's value in each of the query's columns."""
        return Row(path, [self.read_cell(column, path) for column in self.query.columns])

    def _test(self, root: Filter, path: str) -> bool:
        """Return whether a filter holds for a file. Raise EvaluationError if it has no value."""
        if isinstance(root, Expression):
            return is_truthy(self._evaluate(root, path))
        results = (self._test(part, path) for part in root.parts)
        if root.conjunction is Conjunction.NOT:
            return not any(results)
        if root.conjunction is Conjunction.OR and root.parts:
            return any(results)
        return all(results)

    def _evaluate(self, expression: Expression, path: str) -> Value:
        """Return an expression's value for a file. Raise EvaluationError if it has none."""
        if expression.tree is None:
            raise EvaluationError("The expression does not parse")
        try:
            return self._interpreter.evaluate(expression.tree, path)
        except RunawayError as error:
            place = f"{self.query.path}: " if self.query.path else ""
            source = shorten(expression.source)
            raise UsageError(f"{place}`{source}` was stopped at {path}, because {error}") from None

    def _read_key(self, expression: Expression, path: str) -> Value:
        """Return a value by which a file is ordered. An empty value or an error is null."""
        cell = self.read_cell(expression, path)
        return None if isinstance(cell, EvaluationError) or is_empty(cell) else cell

    def _pick_groups(self, keys: dict[str, Value], groups: Sequence[Value]) -> list[str]:
        """Return only the files whose keys are among `groups`, group by group."""
        picked = [
            path for group in groups for path in keys if are_equal(keys[path], group, self.vault)
        ]
        return list(dict.fromkeys(picked))


def _sort(keys: dict[str, Value], ordering: Ordering) -> list[str]:
    """Return files sorted by their keys. Ties keep their order, and null is always last."""
    filled = [path for path, key in keys.items() if key is not None]
    filled.sort(key=lambda path: make_sort_key(keys[path]), reverse=ordering.is_descending)
    return filled + [path for path, key in keys.items() if key is None]
