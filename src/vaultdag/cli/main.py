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

# What each command does, under the heading that `--help` and the manual give its task.
COMMANDS_BY_TASK = {
    "Get started": {
        "init": "set up a vault, without editing any note",
        "tui": "work through problems and notes to review in a full-screen view",
    },
    "Find problems": {
        "lint": "find broken links, invalid properties and other problems",
        "rules": "list the rules that lint checks, or explain one",
    },
    "Keep notes up to date": {
        "inputs": "list or edit the files that a note is written from",
        "stale": "list the notes that may be out of date",
        "why": "show what changed in a note's inputs",
        "review": "mark notes as reviewed",
        "checklist": "keep a list of notes to review, to tick off in Obsidian",
    },
    "Explore a vault": {
        "links": "list a note's links and backlinks",
        "impact": "list the notes that a change to some files would affect",
        "query": "list the files that match a Bases filter or view",
        "mermaid": "draw a diagram of which notes are written from which",
        "report": "write a report as a web page or a note",
    },
    "Reorganise a vault": {
        "mv": "move or rename files, a heading or a tag, and update the links",
        "relink": "make the links to one note or heading point to another",
        "properties": "list, rename, set or remove properties, or suggest checks",
        "rm": "move unused files to the vault's trash",
        "undo": "undo the last change that vaultdag made",
    },
    "Check automatically": {
        "watch": "check the vault again whenever a file changes",
        "nightly": "print only the problems that are new since the last run",
    },
    "Connect other programs": {
        "lsp": "show problems and links in an editor such as VS Code or Neovim",
        "mcp": "let an AI assistant ask about the vault",
    },
}
COMMANDS = {name: about for task in COMMANDS_BY_TASK.values() for name, about in task.items()}
# These decide for themselves when garbage is collected, and end in the ordinary way.
_LONG_RUNNING = ("tui", "watch", "mcp", "lsp", "nightly", "report")
_ABOUT = "Find problems in an Obsidian vault, and learn which notes are out of date and why."
_EXAMPLES = """\
examples:
  vaultdag lint ~/Notes
  vaultdag stale
  vaultdag why "Planting plan"

Run `vaultdag COMMAND --help` to see a command's options and examples.

exit codes:
  0  There is nothing to report, or the command did its work.
  1  There are problems to fix or notes to review.
  2  The command could not do what you asked. Its message says why.
  3  There is a bug in vaultdag."""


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

    A command's module has `configure(parser)` and `run(arguments)`. Its docstring is its help,
    and ends with a paragraph of examples.
    """
    module = import_module(f"vaultdag.cli.{name}")
    parser = parser or _Parser(prog=f"vaultdag {name}")
    parser.description, _, parser.epilog = (module.__doc__ or "").rpartition("\n\n")
    module.configure(parser)
    parser.set_defaults(run=module.run)
    return parser


def _describe_commands() -> str:
    """Return what vaultdag is for, followed by its commands, grouped by task."""
    lines = [_ABOUT]
    for task, commands in COMMANDS_BY_TASK.items():
        lines += ["", f"{task}:"]
        lines += [f"  {name:<12}{about}" for name, about in commands.items()]
    return "\n".join(lines)


def _run_without_command(arguments: list[str]) -> ExitCode:
    """Handle `--help`, `--version` and `--completion`, or refuse an unknown command."""
    if arguments and not arguments[0].startswith("-"):
        raise UsageError(f'unknown command "{arguments[0]}"{did_you_mean(arguments[0], COMMANDS)}')
    usage = "vaultdag COMMAND [options]"
    parser = _Parser(
        prog="vaultdag", usage=usage, description=_describe_commands(), epilog=_EXAMPLES
    )
    parser.add_argument("--version", action="version", version=f"vaultdag {__version__}")
    parser.add_argument(
        "--completion",
        choices=("bash", "zsh", "fish"),
        help="print a script that lets your shell complete commands",
    )
    shell = parser.parse_args(arguments).completion
    if not shell:
        parser.print_help(sys.stderr)
        return ExitCode.PROBLEM
    from vaultdag.cli.completion import print_completion  # It imports every rule.

    commands = parser.add_subparsers(prog="vaultdag", metavar="COMMAND")
    subparsers = {name: commands.add_parser(name, help=about) for name, about in COMMANDS.items()}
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
