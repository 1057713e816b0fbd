"""The output of `properties`: a table of properties, each with its common and its rare values."""

from vaultdag.properties.results import Inventory, PropertySummary
from vaultdag.reports.columns import cut_end, measure, pad
from vaultdag.reports.paint import Lines, Paint
from vaultdag.text import format_count, make_printable

_DEFAULT_WIDTH = 100
_WIDEST_NAME = 30
_WIDEST_VALUE = 40
_INDENT = "    "
_MOST_SHOWN_WHOLE = 20  # A property with more values shows only those at each end.
_SHOWN_AT_EACH_END = 6


def format_inventory(inventory: Inventory, paint: Paint, width: int | None) -> Lines:
    """Yield a row for each property with its values beneath it, and then the totals."""
    names = [cut_end(make_printable(each.name), _WIDEST_NAME) for each in inventory.properties]
    name_width = max(measure(name) for name in ["Property", *names])
    if names:
        yield paint(f"{pad('Property', name_width)}  {'Notes':>7}  Types", "dim")
    for name, summary in zip(names, inventory.properties, strict=True):
        yield f"{paint(pad(name, name_width), 'bold')}  {summary.notes:>7,}  {_list_types(summary)}"
        for line in _list_values(summary, width or _DEFAULT_WIDTH):
            yield paint(line)
    if names:
        yield ""
    properties = format_count(len(names), "property", "properties")
    yield f"{properties} in {format_count(inventory.notes, 'note')}."


def _list_types(summary: PropertySummary) -> str:
    """Return a property's types, with a count for each if there are several."""
    counts = {**summary.types, "empty": summary.empty} if summary.empty else summary.types
    if len(counts) == 1:
        return next(iter(counts))
    return ", ".join(f"{name} ({count:,})" for name, count in counts.items())


def _list_values(summary: PropertySummary, width: int) -> Lines:
    """Yield all of a property's values, or else the most common ones and the rarest."""
    values = [
        f"{cut_end(make_printable(text), _WIDEST_VALUE)} ({count:,})"
        for text, count in summary.values.items()
    ]
    if len(values) <= _MOST_SHOWN_WHOLE:
        yield from _wrap("", values, width)
        return
    yield from _wrap(f"{len(values):,} values, such as ", values[:_SHOWN_AT_EACH_END], width)
    # Where most values are used once, as titles are, being rare says nothing.
    singles = sum(count == 1 for count in summary.values.values())
    if singles * 2 <= len(values):
        yield from _wrap("rarest: ", values[-_SHOWN_AT_EACH_END:], width)


def _wrap(label: str, values: list[str], width: int) -> Lines:
    """Yield a label and some values on as few indented lines as fit. No value is split."""
    if not values:
        return
    line = _INDENT + label + values[0]
    for value in values[1:]:
        if measure(f"{line}, {value},") > width:
            yield f"{line},"
            line = _INDENT + value
        else:
            line += f", {value}"
    yield line
