"""List what depends on some files: inputs to any depth, links and embeds for one step.

examples:
  vaultdag impact Survey.md data/
  vaultdag impact --since main
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_common, from_here, workspace_of
from vaultdag.cli.output import painter, show, show_json
from vaultdag.reports.payloads import impact_payload
from vaultdag.sources.discovery import find_vault, is_marked, nearest_existing
from vaultdag.text import counted


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="*", help="files or folders, which need not exist")
    parser.add_argument(
        "--since", metavar="REF", help="take the paths from what differs from this git commit"
    )
    add_common(parser)


def run(arguments: Namespace) -> int:
    # A file under `roots` lies in no vault; it is the current one that reads it.
    marked = [place for place in map(nearest_existing, arguments.paths) if is_marked(find_vault(place))]
    workspace = workspace_of(arguments, marked)
    rows = workspace.impact(
        *(from_here(workspace, arguments, path) for path in arguments.paths), since=arguments.since
    )
    if arguments.json:
        show_json(impact_payload(rows))
        return 0
    paint, lines, target = painter(), [], None
    for row in rows:
        if row.target != target:
            target = row.target
            lines.append(paint(target, "bold"))
        how = row.via + (f", {row.depth} steps away" if row.depth > 1 else "")
        reviewed = f", reviewed {row.reviewed}" if row.reviewed else ""
        lines.append(f"  {paint(f'{row.path}:{row.line}', '')}  {paint(how + reviewed, 'dim')}")
    files = len({row.path for row in rows})
    show([*lines, paint(f"{workspace.name}: {counted(files, 'file')} affected", "bold")])
    return 0
