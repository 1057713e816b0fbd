"""Set a vault up: find the sources that its notes list, and offer settings that suit it. It \
edits no note.

examples:
  vaultdag init --dry-run
  vaultdag init ~/Wiki --property informed_by
  vaultdag init --allow-unwritten --exclude Archive/
  vaultdag init --ignore-property views --ignore-section Backlinks
"""

from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.options import add_common_options, add_dry_run_option, add_vault_argument
from vaultdag.cli.output import choose_paint, print_json, print_lines, print_notice
from vaultdag.cli.paths import make_command_formatter, make_path_formatter, open_workspace
from vaultdag.reports.adoption_text import describe_unknown_history, format_init
from vaultdag.reports.payloads.adoption import serialize_adoption
from vaultdag.sources.config import FILE_NAME


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    parser.add_argument(
        "--property",
        metavar="NAME",
        action="append",
        default=[],
        help="take this property as inputs too",
    )
    parser.add_argument(
        "--ignore-property",
        metavar="NAME",
        action="append",
        default=[],
        help="let changes to this property make no note stale",
    )
    parser.add_argument(
        "--ignore-section",
        metavar="HEADING",
        action="append",
        default=[],
        help="let changes under this heading make no note stale",
    )
    parser.add_argument(
        "--allow-unwritten",
        action="store_true",
        help="stop reporting links to notes that are not written yet",
    )
    parser.add_argument(
        "--exclude",
        metavar="PATTERN",
        action="append",
        default=[],
        help="stop checking this folder or note, given from the top of the vault",
    )
    add_vault_argument(parser)
    add_dry_run_option(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Set the vault up, and print what was found."""
    workspace = open_workspace(arguments, [arguments.path])
    result = workspace.init(
        properties=arguments.property,
        ignore_properties=arguments.ignore_property,
        ignore_sections=arguments.ignore_section,
        exclude=arguments.exclude,
        allow_unwritten=arguments.allow_unwritten,
        dry_run=arguments.dry_run,
    )
    if arguments.json:
        print_json(serialize_adoption(result))
        for line in describe_unknown_history(result):
            print_notice(line)
    else:
        lines = format_init(
            result,
            workspace.name,
            choose_paint(),
            make_command_formatter(workspace),
            settings_file=make_path_formatter(workspace.root)(FILE_NAME),
            is_dry_run=arguments.dry_run,
        )
        print_lines(lines)
    return ExitCode.CLEAN
