"""List a note's links and backlinks, or count the links in a folder or the whole vault.

examples:
  vaultdag links "Planting plan"
  vaultdag links --json
"""

import os
from argparse import ArgumentParser, Namespace
from collections import Counter

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options
from vaultdag.cli.output import choose_paint, is_terminal, print_result
from vaultdag.cli.paths import locate_path, open_workspace, open_workspace_of_notes
from vaultdag.index.links import LinkCounts, NoteLinks
from vaultdag.reports.paint import Lines, Paint
from vaultdag.reports.payloads.graph import serialize_link_counts, serialize_note_links
from vaultdag.text import format_count

_MOST_LISTED = 10


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "path",
        metavar="PATH",
        nargs="?",
        help="a note, a file or a folder (default: the current folder)",
    )
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Print the links of a folder, or of one file."""
    path = arguments.path or arguments.vault or "."
    if os.path.isdir(path):
        workspace = open_workspace(arguments, [path])
        result = workspace.links(locate_path(workspace, arguments, path))
    else:
        workspace, [note] = open_workspace_of_notes(arguments, [path])
        result = workspace.links(note)
    if isinstance(result, NoteLinks):
        lines = _format_note_links(result, choose_paint())
        print_result(serialize_note_links(result), lines, as_json=arguments.json)
    else:
        lines = _format_link_counts(result, workspace.name, choose_paint())
        print_result(serialize_link_counts(result), lines, as_json=arguments.json)
    return ExitCode.CLEAN


def _format_note_links(note: NoteLinks, paint: Paint) -> Lines:
    """Yield a line for each of a file's links, and for each of its backlinks."""
    yield paint(f"{note.path} has {format_count(len(note.links), 'link')}", "bold")
    for edge in note.links:
        place = f"  {edge.link.line}:{edge.link.column}  {edge.link.text}"
        if edge.path:
            yield paint(f"{place} -> {edge.path}")
        else:
            yield paint(f"{place} (unresolved)", "red")
    yield paint(f"and {format_count(len(note.backlinks), 'backlink')}", "bold")
    for edge in note.backlinks:
        yield paint(f"  {edge.source}:{edge.link.line}:{edge.link.column}")


def _format_link_counts(counts: LinkCounts, vault_name: str, paint: Paint) -> Lines:
    """Yield the most linked targets for a terminal, or every link for a pipe, then the totals."""
    resolved = _count_by_target(counts.resolved)
    unresolved = _count_by_target(counts.unresolved)
    if is_terminal():
        yield from _format_most_linked("Most linked", resolved, paint)
        yield from _format_most_linked("Most linked, and missing", unresolved, paint)
        yield paint(
            "Name a note to see its links. To list every link, "
            "send this output to a file or a pipe.",
            "dim",
        )
    else:
        yield from _format_every_link(counts, paint)
    resolved_total = format_count(resolved.total(), "resolved link")
    yield paint(f"{vault_name}: {resolved_total}, {unresolved.total():,} unresolved", "bold")


def _count_by_target(counts_by_note: dict[str, dict[str, int]]) -> Counter[str]:
    """Return how many links each target has from all the notes together."""
    totals: Counter[str] = Counter()
    for counts in counts_by_note.values():
        for target, count in counts.items():
            totals[target] += count
    return totals


def _format_most_linked(title: str, totals: Counter[str], paint: Paint) -> Lines:
    """Yield a title and the targets that have the most links, or nothing if there are none."""
    if not totals:
        return
    yield paint(title, "bold")
    for target, count in totals.most_common(_MOST_LISTED):
        yield paint(f"{count:>7,}  {target}")
    yield ""


def _format_every_link(counts: LinkCounts, paint: Paint) -> Lines:
    """Yield a line for each pair of a note and a target that it links to."""
    for source, paths in counts.resolved.items():
        for path in paths:
            yield paint(f"{source} -> {path}")
        for target in counts.unresolved[source]:
            yield paint(f"{source} -> {target} (unresolved)", "red")
