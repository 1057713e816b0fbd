"""List what depends on some files: inputs to any depth, links and embeds for one step.

examples:
  vaultdag impact Survey.md data/
  vaultdag impact --since main
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_shared, from_here, workspace_of
from vaultdag.cli.output import answer, painter
from vaultdag.groups import by_key
from vaultdag.impact import Dependent
from vaultdag.reports.paint import Lines, Paint
from vaultdag.reports.payloads import records
from vaultdag.sources.discovery import find_vault, is_marked, nearest_existing
from vaultdag.text import counted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="PATH", nargs="*", help="files or folders, which need not exist"
    )
    parser.add_argument(
        "--since", metavar="REF", help="take the paths that differ from this git commit"
    )
    add_shared(parser, "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    # A file under `roots` lies in no vault; it is the current one that reads it.
    marked = [
        place for place in map(nearest_existing, arguments.paths) if is_marked(find_vault(place))
    ]
    workspace = workspace_of(arguments, marked)
    paths = [from_here(workspace, arguments, path) for path in arguments.paths]
    rows = workspace.impact(*paths, since=arguments.since)
    answer(arguments.json, {"rows": records(rows)}, _lines(rows, workspace.name, painter()))
    return 0


def _lines(rows: list[Dependent], vault: str, paint: Paint) -> Lines:
    for target, found in by_key((row.target, row) for row in rows).items():
        yield paint(target, "bold")
        for row in found:
            how = row.via + (f", {row.depth} steps away" if row.depth > 1 else "")
            reviewed = f", reviewed {row.reviewed}" if row.reviewed else ""
            yield f"  {paint(f'{row.path}:{row.line}')}  {paint(how + reviewed, 'dim')}"
    yield paint(f"{vault}: {counted(len({row.path for row in rows}), 'file')} affected", "bold")
