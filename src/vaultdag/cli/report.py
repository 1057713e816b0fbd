"""Write one self-contained .html page, or a .md note to read in Obsidian.

examples:
  vaultdag report ~/Notes ~/Work --out health.html
  vaultdag report . --out "Vault health.md"
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.common import add_shared, workspace_of
from vaultdag.cli.output import answer, complain
from vaultdag.errors import VaultdagError
from vaultdag.reports.news import refuse_empty
from vaultdag.reports.overview import overview_of
from vaultdag.reports.report_file import check_destination, save_report
from vaultdag.text import printable


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="VAULT", nargs="*", help="default: here")
    parser.add_argument(
        "--out", metavar="FILE", required=True, help="a new file, or an earlier report"
    )
    add_shared(parser, "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    check_destination(arguments.out)
    overviews, failures = {}, []
    for path in arguments.paths or ["."]:
        try:
            view = workspace_of(arguments, [path]).pinned()
            refuse_empty(view)
            overviews[view.root] = overview_of(view)
        except VaultdagError as error:
            failures.append(error.message_about(path))
            complain(failures[-1])
    save_report(arguments.out, list(overviews.values()), failures)
    names = [found.name for found in overviews.values()]
    payload = {"out": arguments.out, "vaults": names, "errors": failures}
    answer(arguments.json, payload, [printable(f"Wrote {arguments.out}")])
    return 2 if failures else 0
