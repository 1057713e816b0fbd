"""Choosing the command, and turning what happens into an exit code."""

import argparse
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

from vaultdag import __version__, log
from vaultdag.cli.exit_code import ExitCode
from vaultdag.cli.output import OutputError, print_notice, print_problem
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
    "query": "list the files that a filter selects, or the rows of a base's view",
    "properties": "list, rename, set or remove properties, or suggest checks",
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
# These decide for themselves when garbage is collected, and end in the ordinary way.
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
    """A parser that keeps the line breaks of its examples, and raises `UsageError`."""

    def __init__(self, **options: Any) -> None:
        formatter = partial(argparse.RawDescriptionHelpFormatter, width=88, max_help_position=30)
        super().__init__(formatter_class=formatter, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see {self.prog} --help")


def build_command_parser(
    name: str, parser: argparse.ArgumentParser | None = None
) -> argparse.ArgumentParser:
    """Import a command, and return its parser: a new one, or `parser` filled in.

    A command's module has `configure(parser)` and `run(arguments)`. Its docstring is its help.
    """
    module = import_module(f"vaultdag.cli.{name}")
    parser = parser or _Parser(prog=f"vaultdag {name}")
    parser.description, _, parser.epilog = (module.__doc__ or "").partition("\n\n")
    module.configure(parser)
    parser.set_defaults(run=module.run)
    return parser


def _run_without_command(arguments: list[str]) -> ExitCode:
    """Handle `--help`, `--version` and `--completion`, or refuse an unknown command."""
    if arguments and not arguments[0].startswith("-"):
        raise UsageError(f'unknown command "{arguments[0]}"{did_you_mean(arguments[0], COMMANDS)}')
    parser = _Parser(prog="vaultdag", description=_ABOUT, epilog=_EXAMPLES)
    parser.add_argument("--version", action="version", version=f"vaultdag {__version__}")
    parser.add_argument(
        "--completion", choices=("bash", "zsh", "fish"), help="print a completion script"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    subparsers = {name: commands.add_parser(name, help=about) for name, about in COMMANDS.items()}
    shell = parser.parse_args(arguments).completion
    if not shell:
        parser.print_help(sys.stderr)
        return ExitCode.PROBLEM
    from vaultdag.cli.completion import print_completion  # It imports every rule.

    filled = [build_command_parser(name, subparser) for name, subparser in subparsers.items()]
    print_completion(parser, filled, shell)
    return ExitCode.CLEAN


def _run_command(name: str, arguments: list[str]) -> ExitCode:
    """Parse one command's arguments, and run it."""
    parser = build_command_parser(name)
    if "--" in arguments:  # The intermixed parser would take what follows it for options.
        parsed = parser.parse_args(arguments)
    else:
        parsed = parser.parse_intermixed_args(arguments)
    with _logging_to_stderr() if getattr(parsed, "verbose", False) else nullcontext():
        return ExitCode(parsed.run(parsed))


@contextmanager
def _logging_to_stderr() -> Iterator[None]:
    """Print vaultdag's log on stderr for the length of a block."""
    import logging  # It is slow to import.

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            print_notice(record.getMessage())

    logger = logging.getLogger(log.LOGGER_NAME)
    handler = Handler()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)


def main(arguments: list[str]) -> int:
    """Run the command line that follows `vaultdag`, and return its exit code."""
    try:
        if arguments and arguments[0] in COMMANDS:
            return _run_command(arguments[0], arguments[1:])
        return _run_without_command(arguments)
    except SystemExit as finished:  # argparse ends --help and --version in this way.
        return int(finished.code or 0)
    except KeyboardInterrupt:
        return ExitCode.INTERRUPTED
    except BrokenPipeError:
        return ExitCode.BROKEN_PIPE
    except (VaultdagError, OutputError) as error:
        print_problem(str(error))
        return ExitCode.PROBLEM
    except Exception:
        import traceback  # It is slow to import.

        traceback.print_exc()
        print_problem("that is a bug in vaultdag; please report it with the lines above")
        return ExitCode.BUG


def run() -> NoReturn:
    """Run vaultdag as a process of its own, and exit."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # The same bytes in every locale and system.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    arguments = sys.argv[1:]
    if arguments and arguments[0] in _LONG_RUNNING:
        sys.exit(_run_and_flush(arguments))
    with collector_paused():
        code = _run_and_flush(arguments)
        # Freeing a large vault object by object takes longer than a cached run, so that is skipped,
        # unless multiprocessing has something to clean up.
        if "multiprocessing.resource_tracker" not in sys.modules:
            os._exit(code)
    sys.exit(code)


def _run_and_flush(arguments: list[str]) -> int:
    """Run a command line, write out whatever it has printed, and return its exit code."""
    code = main(arguments)
    for stream in (sys.stdout, sys.stderr):
        if stream:
            with suppress(OSError):
                stream.flush()
    return int(code)
