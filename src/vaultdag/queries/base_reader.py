"""Reading a base from its YAML. A mistake becomes a fault with a position, never an exception."""

from datetime import UTC
from graphlib import CycleError, TopologicalSorter

from vaultdag.expressions.analysis import find_formula_uses, find_outdated_call
from vaultdag.expressions.comparison import NUMBER
from vaultdag.expressions.errors import ParseError
from vaultdag.expressions.parser import parse
from vaultdag.expressions.values import Value
from vaultdag.queries.bases import (
    EVERY_FILE,
    Base,
    BaseFault,
    Column,
    Conjunction,
    Expression,
    FaultKind,
    Filter,
    FilterGroup,
    Formula,
    Ordering,
    Owner,
    View,
)
from vaultdag.queries.property_values import read_scalar
from vaultdag.syntax.file_names import LimitError
from vaultdag.syntax.frontmatter import parse_manifest
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml_item import YamlItem, YamlStyle
from vaultdag.syntax.yaml_tree import MAX_DEPTH
from vaultdag.text import format_list, nfc

MAX_ITEMS = 20_000  # in a base's lists and mappings, which aliases can multiply without bound

_MAX_LIMIT = 10**9
_FILTER_SHAPE = 'a filter must be an expression, or one of "and", "or" and "not" with a list'
# The keys of a view whose value is the name of one property, in Obsidian's cards and maps.
_COLUMN_KEYS = ("image", "coordinates", "markerIcon", "markerColor")

Pairs = list[tuple[YamlItem, YamlItem]]


def parse_base(text: str) -> Base:
    """Return the base in the text of a `.base` file or of a `base` fence."""
    try:
        frontmatter = parse_manifest(text)
        if frontmatter.fault is None:
            return _BaseReader(frontmatter.properties).read()
    except LimitError:
        return _make_unreadable(Properties(text), "it is too large, or nested too deeply", 0)
    offset, _, _, message = frontmatter.fault
    yaml = frontmatter.properties
    return _make_unreadable(yaml, f"it is not valid YAML: {message}", yaml.cursor.index_of(offset))


def _make_unreadable(yaml: Properties, message: str, index: int) -> Base:
    """Return a base of which nothing is known but why it cannot be read."""
    return Base(yaml, EVERY_FILE, {}, {}, [], {}, [], [BaseFault(FaultKind.YAML, message, index)])


def find_index(block: str, item: YamlItem, offset: int) -> int:
    """Return where in a base's text the character `offset` of a scalar stands.

    If escapes or line breaks come before that character, return where the scalar begins.
    """
    start = block.find(item.text[: offset + 1], item.start, item.end)
    return item.start if start < 0 else start + offset


class _BaseReader:
    """Reads one base, and collects its faults and its names of properties on the way."""

    def __init__(self, yaml: Properties) -> None:
        self._yaml = yaml
        self._faults: set[BaseFault] = set()
        self._columns: dict[int, Column] = {}  # by where each begins
        self._items_left = MAX_ITEMS

    def read(self) -> Base:
        """Return the base. Raise LimitError if it is too large."""
        fields = _name_values(self._yaml.pairs)
        base = Base(
            yaml=self._yaml,
            filter=self._read_filter(fields.get("filters")),
            formulas=self._read_formulas(fields, "formulas"),
            summaries=self._read_formulas(fields, "summaries"),
            views=[self._read_view(item) for item in self._read_list(fields, "views")],
            display_names=self._read_display_names(fields),
            columns=[self._columns[start] for start in sorted(self._columns)],
            faults=[],
        )
        self._check_formula_uses(base)
        self._check_formula_cycles(base)
        faults = sorted(self._faults, key=lambda fault: (fault.offset, fault.message))
        return base._replace(faults=faults)

    def _add_fault(self, kind: FaultKind, message: str, item: YamlItem, at: int = 0) -> BaseFault:
        """Record and return a fault at a character of an item."""
        fault = BaseFault(kind, message, find_index(self._yaml.block, item, at))
        self._faults.add(fault)
        return fault

    def _count_items(self, count: int) -> None:
        """Count some items as read. Raise LimitError once there have been too many."""
        self._items_left -= count
        if self._items_left < 0:
            raise LimitError

    def _read_list(self, fields: dict[str, YamlItem], key: str) -> list[YamlItem]:
        """Return the items of the list under a key, without the empty ones."""
        item = fields.get(key)
        if item is None:
            return []
        if not item.is_list:
            self._add_fault(FaultKind.SHAPE, f'"{key}" must be a list', item)
        children = [child.follow_alias() for child in item.children]
        self._count_items(len(children))
        return [child for child in children if not _is_blank(child)]

    def _read_pairs(self, item: YamlItem | None, subject: str) -> Pairs:
        """Return the keys and values of a mapping. `subject` names it, if it is not one."""
        if item is None:
            return []
        if item.style is not YamlStyle.MAPPING:
            self._add_fault(FaultKind.SHAPE, f"{subject} must be `name: value` lines", item)
        pairs = item.pairs
        self._count_items(len(pairs))
        return pairs

    def _read_filter(self, item: YamlItem | None, depth: int = 0) -> Filter:
        """Return the filter that an item holds."""
        if item is None:
            return EVERY_FILE
        if depth > MAX_DEPTH:
            raise LimitError
        if item.is_scalar:
            return self._read_expression(item)
        keys = [key.text for key, _ in item.pairs]
        fields = _name_values(item.pairs)
        has_lists = all(value.is_list for value in fields.values())
        if len(keys) != 1 or keys[0] not in tuple(Conjunction) or not has_lists:
            return Expression("", None, item, self._add_fault(FaultKind.SHAPE, _FILTER_SHAPE, item))
        parts = [self._read_filter(part, depth + 1) for part in self._read_list(fields, keys[0])]
        return FilterGroup(Conjunction(keys[0]), tuple(parts))

    def _read_expression(self, item: YamlItem) -> Expression:
        """Return the expression that an item holds."""
        source = item.text
        if not item.is_scalar or self._yaml.block.startswith("!", item.start):
            message = "YAML does not read this expression as text, so it needs quotes"
            return Expression(source, None, item, self._add_fault(FaultKind.SHAPE, message, item))
        try:
            tree = parse(source)
        except ParseError as error:
            message = f"an expression does not parse: {error}"
            fault = self._add_fault(FaultKind.EXPRESSION, message, item, error.offset or 0)
            return Expression(source, None, item, fault)
        if call := find_outdated_call(tree):
            message = f"{call.name}(…) is the syntax from before Obsidian 1.9.2"
            fault = self._add_fault(FaultKind.OLD_SYNTAX, message, item, call.start)
            return Expression(source, tree, item, fault)
        return Expression(source, tree, item)

    def _read_formulas(self, fields: dict[str, YamlItem], section: str) -> dict[str, Formula]:
        """Return the named expressions under a key. A blank one, as Obsidian saves it, is null."""
        formulas = {}
        for key, value in self._read_pairs(fields.get(section), f'"{section}"'):
            item = value.follow_alias()
            if item.is_scalar and (_is_blank(item) or item.text.isspace()):
                expression = Expression("null", parse("null"))
            else:
                expression = self._read_expression(item)
            formulas[nfc(key.text)] = Formula(key, expression)
        return formulas

    def _read_display_names(self, fields: dict[str, YamlItem]) -> dict[str, str]:
        """Return the heading that `properties` gives to each column."""
        names = {}
        for key, value in self._read_pairs(fields.get("properties"), '"properties"'):
            column = self._read_column(key)
            if name := _name_values(value.pairs).get("displayName"):
                names[column.full_name] = name.text
        return names

    def _read_view(self, item: YamlItem) -> View:
        """Return one view. The keys that plugins add are passed over."""
        fields = _name_values(self._read_pairs(item, "a view"))
        self._note_other_columns(fields)
        name = fields.get("name")
        columns = [entry for entry in self._read_list(fields, "order") if entry.is_scalar]
        sort = [self._read_ordering(entry) for entry in self._read_list(fields, "sort")]
        return View(
            name=nfc(name.text).strip() if name else "",
            name_item=name,
            filter=self._read_filter(fields.get("filters")),
            columns=tuple(self._read_column(entry) for entry in columns),
            sort=tuple(ordering for ordering in sort if ordering),
            group_by=self._read_ordering(fields["groupBy"]) if "groupBy" in fields else None,
            shown_groups=self._read_group_order(item),
            limit=_read_limit(fields["limit"]) if "limit" in fields else None,
        )

    def _read_group_order(self, view: YamlItem) -> list[Value] | None:
        """Return a view's `groupOrder`, where an empty list and a null item both have a meaning."""
        for key, item in view.pairs:
            if key.text == "groupOrder" and item.is_list:
                self._count_items(len(item.children))
                return [read_scalar(group, "", UTC) for group in item.children if group.is_scalar]
        return None

    def _note_other_columns(self, fields: dict[str, YamlItem]) -> None:
        """Record the names of properties that change only how a view looks."""
        for key, item in fields.items():
            if key in _COLUMN_KEYS and item.is_scalar:
                self._read_column(item)
            elif key in ("columnSize", "summaries") and item.pairs:
                for name, _ in self._read_pairs(item, key):
                    self._read_column(name)

    def _read_ordering(self, item: YamlItem) -> Ordering | None:
        """Return an entry of `sort`, or `groupBy`. Early releases wrote `column` for `property`."""
        fields = _name_values(item.pairs)
        name = fields.get("property") or fields.get("column") or item
        if not name.is_scalar:
            return None
        is_descending = "direction" in fields and fields["direction"].text.upper() == "DESC"
        return Ordering(self._read_column(name), is_descending)

    def _read_column(self, item: YamlItem) -> Column:
        """Return and record the name of a property. One with no owner is a note's."""
        text = nfc(item.text)
        owner, has_owner, name = text.partition(".")
        if has_owner and owner in tuple(Owner):
            column = Column(Owner(owner), name, item)
        else:
            column = Column(Owner.NOTE, text, item)
        self._columns[item.start] = column
        return column

    def _check_formula_uses(self, base: Base) -> None:
        """Record each use of a formula that is not defined, in an expression or as a column."""
        uses = [
            (name, expression.item, node.start)
            for expression in base.list_expressions()
            if expression.tree
            for name, node in find_formula_uses(expression.tree)
        ]
        for view in base.views:
            for column in view.columns:
                if column.owner is Owner.FORMULA:
                    uses.append((column.name, column.item, 0))
        for name, item, offset in uses:
            if item and name not in base.formulas:
                message = f'the formula "{name}" is not defined'
                self._add_fault(FaultKind.UNKNOWN_FORMULA, message, item, offset)

    def _check_formula_cycles(self, base: Base) -> None:
        """Record the first cycle of formulas that depend on each other."""
        sorter: TopologicalSorter[str] = TopologicalSorter()
        for name, formula in base.formulas.items():
            if tree := formula.expression.tree:
                sorter.add(name, *(used for used, _ in find_formula_uses(tree)))
        try:
            sorter.prepare()
        except CycleError as error:
            first, *others, _ = reversed(error.args[1])
            message = f'the formula "{first}" depends on itself'
            if others:
                message += ", through " + format_list([f'"{name}"' for name in others])
            self._add_fault(FaultKind.FORMULA_CYCLE, message, base.formulas[first].key)


def _name_values(pairs: Pairs) -> dict[str, YamlItem]:
    """Return a mapping's values by their keys, with aliases followed and empty values left out."""
    values = {key.text: value.follow_alias() for key, value in pairs}
    return {key: value for key, value in values.items() if not _is_blank(value)}


def _is_blank(item: YamlItem) -> bool:
    """Return whether an item is empty, and is not an unquoted `!done` that YAML took for a tag."""
    is_only_a_tag = item.style is YamlStyle.PLAIN and not item.text and item.end > item.start
    return item.is_empty and not is_only_a_tag


def _read_limit(item: YamlItem) -> int | None:
    """Return the most rows that a view shows. Anything but a positive number is no limit."""
    if not NUMBER.fullmatch(item.text) or not 1 <= float(item.text) <= _MAX_LIMIT:
        return None
    return int(float(item.text))
