"""List the files that match a Bases filter, or the rows of a view in a base.

examples:
  vaultdag query 'file.hasTag("book") && rating >= 4' --show author
  vaultdag query "Books.base#Read"
  vaultdag query "Books.base#Author" --this "Ursula Le Guin" --json
"""

import json
from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options, add_today_option
from vaultdag.cli.output import (
    choose_paint,
    is_terminal,
    print_notice,
    print_problem,
    print_result,
)
from vaultdag.cli.paths import locate_name, open_workspace_around
from vaultdag.expressions.conversion import Json
from vaultdag.queries.query import ExpressionSyntaxError
from vaultdag.queries.results import QueryResult
from vaultdag.reports.columns import cut_end, cut_start, measure, pad
from vaultdag.reports.paint import Lines, Paint
from vaultdag.reports.payloads.queries import serialize_query
from vaultdag.text import format_count, make_printable

_WIDEST_CELL = 50
_MOST_AROUND_MARK = 60  # columns of an expression, on either side of its fault
_MOST_ERRORS = 3


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "query",
        metavar="FILTER",
        help="a filter, written as in Obsidian's Bases, or Name.base#View",
    )
    parser.add_argument(
        "--show", metavar="EXPR", action="append", default=[], help="add a column; may be repeated"
    )
    parser.add_argument("--this", metavar="NOTE", help="the note that `this` stands for")
    add_today_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Print a query's rows, and say on stderr if its filter failed for any files."""
    workspace = open_workspace_around(arguments, [arguments.query, arguments.this or ""])
    query = arguments.query
    if ".base" in query.lower():
        query = locate_name(workspace, arguments, query)
    this = arguments.this and locate_name(workspace, arguments, arguments.this)
    try:
        result = workspace.query(query, show=arguments.show, this=this, today=arguments.today)
    except ExpressionSyntaxError as error:
        print_problem(str(error))
        for line in _mark_column(error.source, error.offset):
            print_notice(line)
        return ExitCode.PROBLEM
    lines = _format_table(result, choose_paint()) if is_terminal() else _format_for_pipe(result)
    print_result(serialize_query(result), lines, as_json=arguments.json)
    for message, count, example in result.errors[:_MOST_ERRORS]:
        files = format_count(count, "file")
        print_problem(f"the filter failed for {files}, such as {example}: {message}")
    return ExitCode.CLEAN


def _mark_column(source: str, offset: int) -> Lines:
    """Yield the part of an expression around a character, and a line that points at it."""
    before = cut_start(make_printable(source[:offset]), _MOST_AROUND_MARK)
    after = cut_end(make_printable(source[offset:]), _MOST_AROUND_MARK)
    yield f"  {before}{after}"
    yield f"  {' ' * measure(before)}^"


def _format_for_pipe(result: QueryResult) -> Lines:
    """Yield a line for each row: its path and its whole values, with tabs between them."""
    for row in result.rows:
        yield "\t".join(map(_format_cell, (row.path, *row.values)))


def _format_table(result: QueryResult, paint: Paint) -> Lines:
    """Yield the rows in aligned columns, under their headings, and then their count."""
    table = [["path", *(_cut_cell(heading) for heading in result.columns)]]
    for row in result.rows:
        table.append([_format_cell(row.path), *(_cut_cell(value) for value in row.values)])
    widths = [max(map(measure, column)) for column in zip(*table, strict=True)]
    headings, *lines = ["  ".join(map(pad, cells, widths)).rstrip() for cells in table]
    if result.columns and lines:
        yield paint(headings, "bold")
    yield from lines
    yield paint(format_count(len(lines), "file"), "dim")


def _cut_cell(value: Json) -> str:
    return cut_end(_format_cell(value), _WIDEST_CELL)


def _format_cell(value: Json) -> str:
    """Return a value as one line with no tab in it. Null is blank."""
    match value:
        case None:
            return ""
        case list():
            return ", ".join(_format_cell(item) for item in value)
        case {"error": str() as message}:
            text = f"error: {message}"
        case str():
            text = value
        case _:
            text = json.dumps(value, ensure_ascii=False)
    return make_printable(text).replace("\t", "\\t")
