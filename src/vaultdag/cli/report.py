"""Write one self-contained .html page, or a .md note to read in Obsidian.

examples:
  vaultdag report ~/Notes ~/Work --out health.html
  vaultdag report . --out "Vault health.md"
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.failures import Failures
from vaultdag.cli.options import add_common_options, add_plugin_option
from vaultdag.cli.output import print_result
from vaultdag.cli.paths import open_workspace
from vaultdag.garbage_collector import collector_paused
from vaultdag.reports.news import refuse_if_empty
from vaultdag.reports.overview import Overview, build_overview
from vaultdag.reports.payloads.unattended import ReportPayload
from vaultdag.reports.report_file import check_destination, is_markdown_report, save_report
from vaultdag.text import make_printable


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument("paths", metavar="VAULT", nargs="*", help="default: here")
    parser.add_argument(
        "--out", metavar="FILE", required=True, help="a new file, or an earlier report"
    )
    add_plugin_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Write the report. A vault that cannot be read is named in it, and stops no other."""
    check_destination(arguments.out)
    failures = Failures()
    overviews: dict[str, Overview] = {}  # By root, so that a vault given twice appears once.
    for path in arguments.paths or ["."]:
        with failures.caught(path), collector_paused():
            pinned = open_workspace(arguments, [path]).pinned()
            refuse_if_empty(pinned)
            overviews[pinned.root] = build_overview(
                pinned, for_note=is_markdown_report(arguments.out)
            )
    save_report(arguments.out, list(overviews.values()), failures.messages)
    payload = ReportPayload(
        out=arguments.out,
        vaults=[overview.name for overview in overviews.values()],
        errors=failures.messages,
    )
    print_result(payload, [make_printable(f"Wrote {arguments.out}")], as_json=arguments.json)
    return ExitCode.PROBLEM if failures.messages else ExitCode.CLEAN
