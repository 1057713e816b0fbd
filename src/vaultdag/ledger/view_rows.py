"""Running a view that is an input, so that its rows are the same on every machine.

This module imports the expression language, which is slow to load, so others import it only once
they have a view to run.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import takewhile
from typing import NoReturn

from vaultdag.errors import UsageError
from vaultdag.expressions.analysis import find_formula_uses
from vaultdag.expressions.nodes import Literal, Member, Name, Node, walk
from vaultdag.expressions.values import FileStatus
from vaultdag.index.index import Index
from vaultdag.ledger.view_records import CELL_SEPARATOR, ROW_PREFIX, PlainFilter, ViewPlan, ViewRun
from vaultdag.queries import reads
from vaultdag.queries.base_reader import parse_base
from vaultdag.queries.bases import (
    Base,
    Conjunction,
    Expression,
    Filter,
    FilterGroup,
    View,
)
from vaultdag.queries.query import Query, parse_expression, select_view
from vaultdag.queries.vault import IndexedVault, KnownValues
from vaultdag.queries.views import Cell, Selection, cell_to_json
from vaultdag.sources.config import FILE_NAME
from vaultdag.sources.discovery import is_outside
from vaultdag.text import nfc

# A file, its line if it is selected, and the keys of what else was read to find that out.
Outcome = tuple[str, str | None, set[str]]


class RepeatableVault(IndexedVault):
    """A vault with no clock, no file times and no time zone, which so answers alike everywhere.

    Asking for one of those raises UsageError. The links of `hidden_note` give no backlinks.
    """

    def __init__(
        self, index: Index, hidden_note: str = "", known_values: KnownValues | None = None
    ) -> None:
        super().__init__(index, timezone=UTC, known_values=known_values)
        self._hidden_note = hidden_note

    def now(self) -> datetime:
        """Raise UsageError."""
        _refuse("the clock")

    def today(self) -> datetime:
        """Raise UsageError."""
        _refuse("the clock")

    def read_status(self, path: str) -> FileStatus | None:
        """Raise UsageError."""
        _refuse("a file's size or times")

    def list_backlinks(self, path: str) -> Sequence[str]:
        """Return the other files that link to a file, but for the hidden note."""
        return [source for source in super().list_backlinks(path) if source != self._hidden_note]


def _refuse(subject: str) -> NoReturn:
    raise UsageError(f"it reads {subject}, which may differ on another machine")


class ViewRunner:
    """Runs views on an index that does not change meanwhile. Each base is parsed at most once."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._bases: dict[str, Base] = {}
        self._queries: dict[tuple[str, str], Query] = {}
        self._known_values: KnownValues = {}
        self._parse = cache(parse_expression)
        self._list_own_keys = cache(self._find_own_keys)

    def make_plan(self, path: str, name: str) -> ViewPlan:
        """Return how a view is tracked. If it cannot be run, the plan has only the `fault`."""
        try:
            query = self._load_query(path, name)
            if part := query.find_unrepeatable_part():
                return ViewPlan(unrepeatable_part=part)
            _check_runnable(self._bases[path], query)
        except UsageError as error:
            return ViewPlan(fault=str(error))
        nodes = [node for tree in query.walk_trees() for node in walk(tree)]
        return ViewPlan(
            filter=_pack_filter(query.view.filter),
            formulas=dict(query.formulas),
            uses_this=any(isinstance(node, Name) and node.name == "this" for node in nodes),
            uses_backlinks=any(_names_backlinks(node) for node in nodes),
            is_cut=query.view.limit is not None or query.view.shown_groups is not None,
        )

    def list_files(self) -> list[str]:
        """Return every file that can be a row, sorted."""
        return sorted(path for path in self._index.paths if self.can_be_row(path))

    def can_be_row(self, path: str) -> bool:
        """Return whether a file is in the vault, and is not one of vaultdag's own."""
        index = self._index
        is_own = path == FILE_NAME or path in index.reports
        return index.has_file(path) and not is_outside(path) and not is_own

    def split_filter(self, plan: ViewPlan) -> tuple[tuple[PlainFilter, ...], PlainFilter]:
        """Return a view's first conditions that mean the same in any view, and then the rest."""
        conditions = tuple(_list_conditions(plan.filter))
        may_hide_reader = plan.uses_backlinks and not plan.uses_this
        common = () if may_hide_reader else tuple(takewhile(self._stands_alone, conditions))
        return common, (Conjunction.AND.value, conditions[len(common) :])

    def test_condition(self, condition: PlainFilter, files: Iterable[str]) -> Iterator[Outcome]:
        """Yield each file's outcome for a common condition. One that passes has an empty line.

        Raise UsageError if an expression runs away.
        """
        vault = RepeatableVault(self._index, "", self._known_values)
        tester = Selection(Query(View("", filter=self._unpack_filter(condition)), {}), vault)
        for file in files:
            line = "" if tester.matches(file) else None
            yield file, line, self._take_other_reads(vault, file)

    def read_lines(self, run: ViewRun, plan: ViewPlan, files: Iterable[str]) -> Iterator[Outcome]:
        """Yield each file's outcome in a view.

        Raise UsageError if an expression runs away. The base is read only once a file is selected.
        """
        path, name, this = run
        vault = self._open_vault(plan, this)
        only_filter = Query(View(name, filter=self._unpack_filter(plan.filter)), plan.formulas)
        tester = Selection(only_filter, vault, this or path)
        shower = None
        for file in files:
            line = None
            if self.can_be_row(file) and tester.matches(file):
                shower = shower or Selection(self._load_query(path, name), vault, this)
                line = _format_line(shower, file)
                if plan.is_cut:
                    shower.arrange([file])  # which reads the values that decide whether it is cut
            yield file, line, self._take_other_reads(vault, file)

    def cut_rows(self, run: ViewRun, plan: ViewPlan, files: Iterable[str]) -> list[str]:
        """Return those of the selected files that are within a view's limit and shown groups."""
        query = self._load_query(run.path, run.name)
        return Selection(query, self._open_vault(plan, run.this), run.this).arrange(files)

    def find_relinked(self, files: Iterable[str], changed_keys: set[str]) -> set[str]:
        """Return those of `files` that have a link to a name which came or went."""
        return {file for file in files if not changed_keys.isdisjoint(self._list_own_keys(file))}

    def _stands_alone(self, condition: PlainFilter) -> bool:
        """Return whether a condition needs neither the reader nor the base's formulas."""
        trees = Query(View("", filter=self._unpack_filter(condition)), {}).walk_trees()
        names = {node.name for tree in trees for node in walk(tree) if isinstance(node, Name)}
        return names.isdisjoint(("this", "formula"))

    def _take_other_reads(self, vault: RepeatableVault, file: str) -> set[str]:
        """Return the keys that were just read for a file, but for those of the file itself."""
        keys = vault.take_reads_beyond(file)
        return keys - self._list_own_keys(file) if keys else keys

    def _find_own_keys(self, path: str) -> set[str]:
        """Return the keys of the names that a file links to.

        A view need not store these for each file, since `find_relinked` can tell when they change.
        """
        return {reads.name_key(link.target) for link in self._index.facts(path).links}

    def _open_vault(self, plan: ViewPlan, this: str) -> RepeatableVault:
        """Return the vault as a view sees it. Unless it asks about its reader, that is hidden."""
        return RepeatableVault(self._index, "" if plan.uses_this else this, self._known_values)

    def _load_query(self, path: str, name: str) -> Query:
        """Return a view of a base. Raise UsageError if it cannot be read."""
        if path not in self._bases:
            with UsageError.for_os_errors(path):
                data = self._index.files.read(path)
            self._bases[path] = parse_base(data.decode("utf-8", "replace"))
        if (path, name) not in self._queries:
            title = self._find_title(path, name)
            self._queries[path, name] = select_view(self._bases[path], path, title)
        return self._queries[path, name]

    def _find_title(self, path: str, anchor: str) -> str:
        """Return the name of the view that an anchor reaches. A link may leave out punctuation."""
        outline = self._index.outline(path)
        number = outline.resolve(anchor, is_input=True) if outline else None
        if outline and isinstance(number, int) and number >= 0:
            return outline.titles[number]
        return anchor

    def _unpack_filter(self, plain: PlainFilter) -> Filter:
        """Return the filter that `_pack_filter` made plain."""
        if isinstance(plain, str):
            return self._parse(plain)
        conjunction, parts = plain
        return FilterGroup(Conjunction(conjunction), tuple(map(self._unpack_filter, parts)))


def _pack_filter(root: Filter) -> PlainFilter:
    """Return a filter as plain data that can be stored."""
    if isinstance(root, Expression):
        return root.source
    return root.conjunction.value, tuple(_pack_filter(part) for part in root.parts)


def _list_conditions(root: PlainFilter) -> list[PlainFilter]:
    """Return the parts of a filter that must all hold, in order."""
    if isinstance(root, str) or root[0] != Conjunction.AND:
        return [root]
    return [condition for part in root[1] for condition in _list_conditions(part)]


def _check_runnable(base: Base, query: Query) -> None:
    """Raise UsageError if a view needs a plugin's function, or a formula that has no value."""
    if function := query.find_unknown_function():
        raise UsageError(f"it calls {function}(), which vaultdag does not know")
    used = {name for tree in query.walk_trees() for name, _ in find_formula_uses(tree)}
    for name in sorted(used):
        if name not in base.formulas:
            raise UsageError(f'the formula "{name}" is not defined')
        if fault := base.formulas[name].expression.fault:
            raise UsageError(f'in the formula "{name}", {fault.message}')


def _names_backlinks(node: Node) -> bool:
    """Return whether a node is the name in `file.backlinks` or in `file["backlinks"]`."""
    if isinstance(node, Member):
        return node.name.lower() == "backlinks"
    return isinstance(node, Literal) and node.value == "backlinks"


def _format_line(selection: Selection, path: str) -> str:
    """Return a row as one line: its path, and each of its values that is not empty.

    The columns are sorted, so that rearranging them in Obsidian changes nothing.
    """
    names = [column.source.removeprefix("note.") for column in selection.query.columns]
    cells = dict(zip(names, selection.read_row(path).cells, strict=True))
    cells.pop("file.name", None)  # The path says as much.
    values = {name: _format_cell(cell) for name, cell in sorted(cells.items())}
    parts = [f"{name}: {value}" for name, value in values.items() if value]
    return nfc(ROW_PREFIX + CELL_SEPARATOR.join([path, *parts]))


def _format_cell(cell: Cell) -> str:
    """Return a value on one line, which is empty for an empty value.

    An error's message is left out, since a later vaultdag may word it differently.
    """
    if isinstance(cell, Exception):
        return "(error)"
    value = cell_to_json(cell)
    if value in (None, "", []):
        return ""
    if isinstance(value, str) and value.isprintable() and "|" not in value:
        return value
    return json.dumps(value, ensure_ascii=False, sort_keys=True).replace("|", "\\|")
