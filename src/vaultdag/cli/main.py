"""Choosing the command, and turning what happens into an exit code."""

import argparse
import io
import os
import sys
from contextlib import nullcontext, suppress
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from vaultdag import __version__
from vaultdag.cli.output import OutputError, complain
from vaultdag.errors import UsageError, VaultdagError
from vaultdag.garbage_collector import collector_paused
from vaultdag.similarity import did_you_mean

COMMANDS = {
    "init": "find the inputs that notes already state, and what is already late",
    "lint": "report broken links, unknown inputs, cycles and more",
    "stale": "list the notes to revisit, upstream first",
    "why": "show the changes behind a note's state",
    "review": "record that notes were checked against their inputs",
    "impact": "list what depends on some files",
    "inputs": "list or edit what notes were written from",
    "tui": "triage the queue and the findings, full screen",
    "checklist": "keep the queue as a list to tick inside Obsidian",
    "lsp": "serve findings, links and the queue to an editor",
    "links": "list a note's links and backlinks, or a vault's",
    "mermaid": "print the graph, or write it between markers",
    "mv": "move files, or rename a heading or tag, keeping links and reviews",
    "relink": "point every link to one place at another",
    "rm": "put files in the vault's trash",
    "undo": "take back the last write of any command",
    "watch": "recheck whenever the vault changes",
    "nightly": "print only what is new, for cron",
    "report": "write an HTML page or a Markdown note",
    "mcp": "serve the vault to agents",
    "rules": "list the rules, or explain one",
}
_LONG_RUNNING = ("tui", "watch", "mcp", "lsp", "nightly", "report")
_ABOUT = "Lint an Obsidian-style vault, and learn which notes to revisit, why, and in what order."
_EXAMPLES = """\
examples:
  vaultdag lint ~/Notes
  vaultdag stale
  vaultdag why "Planting plan"

exit codes: 0 clean; 1 findings or drift; 2 a usage, configuration or state
problem, or a refused edit; 3 a bug."""


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        formatter = partial(argparse.RawDescriptionHelpFormatter, width=88, max_help_position=30)
        super().__init__(formatter_class=formatter, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def command_parser(
    name: str, parser: argparse.ArgumentParser | None = None
) -> argparse.ArgumentParser:
    """A command's module has `configure(parser)` and `run(arguments)`, and examples as its docstring."""
    module = import_module(f"vaultdag.cli.{name}")
    parser = parser or _Parser(prog=f"vaultdag {name}")
    parser.description, _, parser.epilog = (module.__doc__ or "").partition("\n\n")
    module.configure(parser)
    parser.set_defaults(run=module.run)
    return parser


def _top_level(arguments: list[str]) -> int:
    if arguments and not arguments[0].startswith("-"):
        raise UsageError(f'unknown command "{arguments[0]}"{did_you_mean(arguments[0], COMMANDS)}')
    parser = _Parser(prog="vaultdag", description=_ABOUT, epilog=_EXAMPLES)
    parser.add_argument("--version", action="version", version=f"vaultdag {__version__}")
    parser.add_argument(
        "--completion", choices=("bash", "zsh", "fish"), help="print a completion script"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    parsers = {name: commands.add_parser(name, help=about) for name, about in COMMANDS.items()}
    if not (shell := parser.parse_args(arguments).completion):
        parser.print_help(sys.stderr)
        return 2
    from vaultdag.cli.completion import print_completion

    print_completion(
        parser, [command_parser(name, inner) for name, inner in parsers.items()], shell
    )
    return 0


def main(arguments: list[str]) -> int:
    try:
        if not arguments or arguments[0] not in COMMANDS:
            return _top_level(arguments)
        parser, rest = command_parser(arguments[0]), arguments[1:]
        parsed = parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest)
        return int(parsed.run(parsed))
    except SystemExit as done:  # --help and --version
        return int(done.code or 0)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    except (VaultdagError, OutputError) as error:
        complain(str(error))
        return 2
    except Exception:
        import traceback

        traceback.print_exc()
        complain("that is a bug in vaultdag; please report it with the lines above")
        return 3


def run() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(
            stream, io.TextIOWrapper
        ):  # the same bytes in every locale and on every system
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    is_brief = len(sys.argv) < 2 or sys.argv[1] not in _LONG_RUNNING
    with collector_paused() if is_brief else nullcontext():
        code = main(sys.argv[1:])
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError):
                stream.flush()
        if is_brief and "multiprocessing.resource_tracker" not in sys.modules:
            os._exit(code)  # freeing a large vault object by object takes longer than a cached run
    sys.exit(code)
