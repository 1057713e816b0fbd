"""Draw a Mermaid diagram of which notes are written from which.

The diagram is printed. With --write, it goes into a note, between the lines <!--
DAG:START --> and <!-- DAG:END -->.

examples:
  vaultdag mermaid --focus Survey --depth 2
  vaultdag mermaid --write Map.md
  vaultdag mermaid --write
  vaultdag mermaid --check
"""

import os
from argparse import ArgumentParser, Namespace

from vaultdag.cli.exit_code import ExitCode, exit_code_for
from vaultdag.cli.options import add_common_options, add_vault_argument
from vaultdag.cli.output import print_notice, print_problem, print_result
from vaultdag.cli.paths import (
    locate_path,
    make_command_formatter,
    make_path_formatter,
    open_workspace,
)
from vaultdag.diagrams.options import OPTION_NAMES, DiagramOptions, build_options
from vaultdag.diagrams.plan import DiagramResult
from vaultdag.errors import UsageError
from vaultdag.reports.paint import Lines
from vaultdag.reports.payloads.graph import DiagramPayload, serialize_diagram_run
from vaultdag.reports.queue_text import suggest_first_input
from vaultdag.text import make_printable
from vaultdag.workspace import Workspace

_EVERY_FILE = ""  # The value of a bare `--write`. Without that option, the value is None.


def configure(parser: ArgumentParser) -> None:
    """Add this command's arguments."""
    add = parser.add_argument
    add(
        "--write",
        metavar="FILE",
        nargs="?",
        const=_EVERY_FILE,
        help="redraw the diagrams in this note, or in every note",
    )
    add(
        "--check",
        action="store_true",
        help="change nothing, and exit with 1 if a diagram is out of date",
    )
    add("--force", action="store_true", help="also overwrite diagrams that were edited by hand")
    add(
        "--focus",
        metavar="NOTE",
        help="draw only this note and what is upstream or downstream of it",
    )
    add("--depth", metavar="N", help="with --focus, go at most this many steps from the note")
    add("--folder", metavar="FOLDER", help="draw only the notes in this folder")
    add("--by", metavar="folder", help="draw one box for each folder")
    add(
        "--links",
        action="store_const",
        const="true",
        help="also draw the links in the text of notes",
    )
    add(
        "--status",
        action="store_const",
        const="true",
        help="colour each note by its state, such as stale",
    )
    add(
        "--click",
        action="store_const",
        const="true",
        help="make boxes open their notes in Obsidian",
    )
    add(
        "--direction",
        metavar="LR|RL|TB|BT",
        help="which way the arrows run (default: LR, left to right)",
    )
    add_vault_argument(parser)
    add_common_options(parser)


def run(arguments: Namespace) -> ExitCode:
    """Print the diagram, or with `--write` or `--check`, go through the marker blocks."""
    if arguments.write and arguments.path is None and os.path.isdir(arguments.write):
        # In `mermaid --write VAULT`, argparse takes the vault for the option's file.
        arguments.path = arguments.write
        arguments.write = _EVERY_FILE
    values = vars(arguments)
    options = build_options({name: values[name] for name in OPTION_NAMES if values[name]})
    existing_file = arguments.write if arguments.write and os.path.exists(arguments.write) else None
    workspace = open_workspace(arguments, [arguments.path or existing_file])
    if arguments.write is None and not arguments.check:
        return _print_diagram(workspace, options, arguments)
    return _write_blocks(workspace, options, arguments)


def _print_diagram(workspace: Workspace, options: DiagramOptions, arguments: Namespace) -> ExitCode:
    """Print the diagram, with advice on how to begin if the vault has no graph."""
    if arguments.force:
        raise UsageError("--force only works together with --write")
    diagram = workspace.mermaid(options)
    print_result(DiagramPayload(diagram=diagram), [diagram], as_json=arguments.json)
    has_no_boxes = "\n" not in diagram
    if has_no_boxes:
        queue = workspace.stale()
        if not queue.node_count:
            print_notice(suggest_first_input(queue.adoptable, make_command_formatter(workspace)))
    return ExitCode.CLEAN


def _write_blocks(workspace: Workspace, options: DiagramOptions, arguments: Namespace) -> ExitCode:
    """Rewrite or check the marker blocks of one file or of all, and say how each stands."""
    file = arguments.write
    if not file:
        location = None
    elif os.path.exists(file):
        location = os.path.abspath(file)
    else:
        location = locate_path(workspace, arguments, file)
    result = workspace.write_diagrams(
        location, defaults=options, force=arguments.force, dry_run=arguments.check
    )
    payload = serialize_diagram_run(result, is_check=arguments.check)
    print_result(payload, _format_result(result, workspace, arguments), as_json=arguments.json)
    problems = [*result.faults, *result.edited]
    for problem in problems:
        print_problem(problem)
    if not (result.written or result.current or problems):
        print_notice("No note has <!-- DAG:START --> and <!-- DAG:END --> markers.")
    if arguments.check:
        return exit_code_for(has_found=bool(result.written or problems))
    return ExitCode.PROBLEM if problems else ExitCode.CLEAN


def _format_result(result: DiagramResult, workspace: Workspace, arguments: Namespace) -> Lines:
    """Yield a line for each file with blocks. A file that the user named is shown as typed."""
    format_path = make_path_formatter(workspace.root)
    for path in result.written:
        name = arguments.write or format_path(path)
        if arguments.check:
            yield make_printable(f"{name} is out of date")
        else:
            yield make_printable(f"Wrote {result.node_count}-node mermaid into {name}")
    for path in result.current:
        yield make_printable(f"{arguments.write or format_path(path)} is up to date")
