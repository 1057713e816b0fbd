"""Finding the references in a base: in its filters, formulas, summaries and columns."""

from collections.abc import Iterator
from functools import lru_cache

from vaultdag.expressions.errors import ParseError
from vaultdag.expressions.parser import parse
from vaultdag.queries.base_reader import parse_base
from vaultdag.queries.bases import Base, Owner
from vaultdag.references.in_expressions import find_in_expression
from vaultdag.references.places import ScalarMap
from vaultdag.references.reference import Kind, Reference, Spelling
from vaultdag.syntax.yaml_item import YamlItem

_SUMMARY_VARIABLES = frozenset({"values"})


@lru_cache(maxsize=256)
def load_base(text: str) -> Base:
    """Return the base in some text. Several rules read each, and a template repeats it."""
    return parse_base(text)


def find_in_base(text: str) -> list[tuple[Reference, tuple[int, int]]]:
    """Return a base's references in order, each with the characters of `text` that it covers."""
    found = []
    for item, references in _list_references_per_item(load_base(text)):
        scalar = ScalarMap(text, item)
        found += [(each._replace(item=item), scalar.find(*each.span)) for each in references]
    return sorted(found, key=lambda pair: pair[1])


def find_in_source(source: str) -> list[Reference]:
    """Return the references in an expression that stands alone, or none if it does not parse."""
    try:
        return find_in_expression(source, parse(source))
    except ParseError:
        return []


def _list_references_per_item(base: Base) -> Iterator[tuple[YamlItem, list[Reference]]]:
    """Yield each expression and column of a base, with the references in it."""
    summaries = {formula.expression.item for formula in base.summaries.values()}
    expression_starts = set()
    for source, tree, item, _ in base.list_expressions():
        if tree and item:
            variables = _SUMMARY_VARIABLES if item in summaries else frozenset()
            expression_starts.add(item.start)
            yield item, find_in_expression(source, tree, variables)
    for owner, name, item in base.columns:
        if owner is Owner.NOTE and name and item and item.start not in expression_starts:
            prefix = f"{owner}." if item.text.startswith(f"{owner}.") else ""
            span = (0, len(item.text))
            yield item, [Reference(Kind.PROPERTY, name, Spelling.COLUMN, span, prefix)]
