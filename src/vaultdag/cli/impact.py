"""List the notes that would be affected if you changed or removed some files.

It lists the notes that are written from them, directly or through other notes, and the
notes that link to them or embed them.

examples:
  vaultdag impact Survey.md data/
  vaultdag impact --since main
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options
from vaultdag.cli.output import choose_paint, print_result
from vaultdag.cli.paths import locate_path, open_workspace
from vaultdag.groups import group_by_key
from vaultdag.impact import Dependent
from vaultdag.reports.paint import Lines, Paint
from vaultdag.reports.payloads.graph import serialize_impact
from vaultdag.sources.discovery import find_nearest_existing, find_vault, has_vault_marker
from vaultdag.text import format_count


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "paths",
        metavar="PATH",
        nargs="*",
        help="files or folders, including ones that you have deleted",
    )
    parser.add_argument(
        "--since", metavar="REF", help="use the files that changed since this git branch left REF"
    )
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Print what depends on the files."""
    places = [find_nearest_existing(path) for path in arguments.paths]
    # A file under `roots` lies in no vault. It is the current vault that reads it.
    in_vaults = [place for place in places if has_vault_marker(find_vault(place))]
    workspace = open_workspace(arguments, in_vaults)
    paths = [locate_path(workspace, arguments, path) for path in arguments.paths]
    rows = workspace.impact(*paths, since=arguments.since)
    lines = _format_rows(rows, workspace.name, choose_paint())
    print_result(serialize_impact(rows), lines, as_json=arguments.json)
    return ExitCode.CLEAN


def _format_rows(rows: list[Dependent], vault_name: str, paint: Paint) -> Lines:
    """Yield each file with its dependents beneath it, and then their number."""
    for target, dependents in group_by_key((row.target, row) for row in rows).items():
        yield paint(target, "bold")
        for row in dependents:
            details = [str(row.via)]
            if row.depth > 1:
                details.append(f"{row.depth} steps away")
            if row.reviewed:
                details.append(f"reviewed {row.reviewed}")
            yield f"  {paint(f'{row.path}:{row.line}')}  {paint(', '.join(details), 'dim')}"
    affected = {row.path for row in rows}
    yield paint(f"{vault_name}: {format_count(len(affected), 'file')} affected", "bold")
