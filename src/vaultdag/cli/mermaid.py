"""Print the graph as Mermaid, or write it between <!-- DAG:START --> and <!-- DAG:END -->.

examples:
  vaultdag mermaid --focus Survey --depth 2
  vaultdag mermaid --write Map.md
  vaultdag mermaid --write
  vaultdag mermaid --check
"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from vaultdag.cli.common import add_shared, command_speller, from_here, path_shower, workspace_of
from vaultdag.cli.output import answer, complain, tell
from vaultdag.diagrams.options import Options, options_from
from vaultdag.diagrams.plan import DiagramRun
from vaultdag.errors import UsageError
from vaultdag.reports.paint import Lines
from vaultdag.reports.queue_text import no_graph_advice
from vaultdag.text import printable

_EVERY_FILE = ""


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--write",
        metavar="FILE",
        nargs="?",
        const=_EVERY_FILE,
        help="rewrite this file's blocks, or all",
    )
    add("--check", action="store_true", help="write nothing; exit 1 if a block is not current")
    add("--force", action="store_true", help="overwrite blocks that were edited by hand")
    add("--focus", metavar="NOTE", help="only what this note reads and what reads it")
    add("--depth", metavar="N", help="steps from the focus")
    add("--folder", metavar="FOLDER", help="only notes in this folder")
    add("--by", metavar="folder", help="one box a folder")
    add("--links", action="store_const", const="true", help="draw body links too")
    add("--status", action="store_const", const="true", help="colour by state")
    add(
        "--click",
        action="store_const",
        const="true",
        help="make boxes open their notes in Obsidian",
    )
    add("--direction", metavar="LR|RL|TB|BT", help="default: LR")
    add_shared(parser, "VAULT", "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    file = arguments.write
    if file and arguments.path is None and os.path.isdir(file):  # `mermaid --write VAULT`
        arguments.path, file = file, _EVERY_FILE
    options = options_from(
        {name: value for name in Options._fields if (value := getattr(arguments, name))}
    )
    workspace = workspace_of(
        arguments, [arguments.path or (file if file and os.path.exists(file) else None)]
    )
    if file is None and not arguments.check:
        if arguments.force:
            raise UsageError("--force goes with --write")
        diagram = workspace.mermaid(options)
        answer(arguments.json, {"diagram": diagram}, [diagram])
        if "\n" not in diagram and not (queue := workspace.stale()).node_count:
            tell(no_graph_advice(queue.adoptable, command_speller(workspace)))
        return 0
    location = None
    if file:
        location = (
            os.path.abspath(file) if os.path.exists(file) else from_here(workspace, arguments, file)
        )
    run = workspace.write_diagrams(
        location, defaults=options, force=arguments.force, dry_run=arguments.check
    )
    lists = {name: list(getattr(run, name)) for name in ("written", "current", "edited", "faults")}
    lines = _lines(run, arguments.check, (lambda _: file) if file else path_shower(workspace.root))
    answer(
        arguments.json, {"nodeCount": run.node_count, **lists, "checked": arguments.check}, lines
    )
    for problem in (*run.faults, *run.edited):
        complain(problem)
    if not (run.written or run.current or run.edited or run.faults):
        tell("No note has <!-- DAG:START --> and <!-- DAG:END --> markers.")
    if arguments.check:
        return int(bool(run.written or run.edited or run.faults))
    return 2 if run.edited or run.faults else 0


def _lines(run: DiagramRun, is_check: bool, shown: Callable[[str], str]) -> Lines:
    written = "{path} is out of date" if is_check else "Wrote {count}-node mermaid into {path}"
    yield from (
        printable(written.format(count=run.node_count, path=shown(path))) for path in run.written
    )
    yield from (printable(f"{shown(path)} is up to date") for path in run.current)
