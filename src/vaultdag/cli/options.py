"""The options that several commands share, and the parsing of their values."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import date
from enum import StrEnum

from vaultdag.errors import UsageError


def add_vault_argument(parser: ArgumentParser) -> None:
    """Add the optional VAULT argument, which is stored as `path`."""
    parser.add_argument(
        "path",
        metavar="VAULT",
        nargs="?",
        help="the vault, or any path in it (default: the current folder)",
    )


def add_tracked_option(parser: ArgumentParser) -> None:
    """Add `--tracked`."""
    parser.add_argument(
        "--tracked", action="store_true", help="leave out files that were never added to git"
    )


def add_since_option(parser: ArgumentParser) -> None:
    """Add `--since`, as `lint` and `stale` take it."""
    parser.add_argument(
        "--since",
        metavar="REF",
        help="show only what is new since this git branch left REF, such as main",
    )


def add_web_options(parser: ArgumentParser) -> None:
    """Add `--web` and `--web-private`."""
    parser.add_argument("--web", action="store_true", help="use the network to find dead web links")
    parser.add_argument(
        "--web-private",
        action="store_true",
        help="with --web, also try addresses on this machine and its local network",
    )


def check_web_options(arguments: Namespace) -> None:
    """Raise `UsageError` for `--web-private` alone, since only `--web` turns the network on."""
    if arguments.web_private and not arguments.web:
        raise UsageError("--web-private only works together with --web")


def add_today_option(parser: ArgumentParser) -> None:
    """Add `--today`."""
    parser.add_argument(
        "--today",
        metavar="DATE",
        type=parse_date,
        help="use this as today's date, such as 2031-04-09",
    )


def add_plugin_option(parser: ArgumentParser) -> None:
    """Add `--plugin`. Only a command that has it loads any plugin, even an installed one."""
    parser.add_argument(
        "--plugin",
        metavar="FILE",
        action="append",
        default=[],
        dest="plugins",
        help="run this Python file, and use its rules too; may be repeated",
    )


def add_dry_run_option(parser: ArgumentParser) -> None:
    """Add `--dry-run`."""
    parser.add_argument(
        "--dry-run", action="store_true", help="show what would change, and write nothing"
    )


def add_json_option(parser: ArgumentParser) -> None:
    """Add `--json`."""
    parser.add_argument("--json", action="store_true", help="print one line of JSON")


def add_format_option(parser: ArgumentParser, formats: type[StrEnum]) -> None:
    """Add `--format`, whose values include `text` and `json`."""
    parser.add_argument(
        "--format",
        choices=[choice.value for choice in formats],
        default="text",
        help="how to print the results (default: text)",
    )


def settle_format(arguments: Namespace, formats: type[StrEnum]) -> None:
    """Make `arguments.format` one of `formats`, and have it and `--json` say the same."""
    arguments.format = formats("json" if arguments.json else arguments.format)
    arguments.json = arguments.format == "json"


def add_vault_option(parser: ArgumentParser) -> None:
    """Add `--vault`."""
    parser.add_argument(
        "--vault", metavar="DIR", help="use this folder as the vault, instead of looking for one"
    )


def add_reading_options(parser: ArgumentParser, *, with_vault: bool = True) -> None:
    """Add the options of every command that reads a vault: `--vault`, `--no-cache`, `--verbose`."""
    if with_vault:
        add_vault_option(parser)
    parser.add_argument(
        "--no-cache", action="store_true", help="read every file again, and leave the cache alone"
    )
    parser.add_argument(
        "--verbose",
        action="store_true",
        help="say which vault, settings and cache are used, and why files are read",
    )


def add_common_options(parser: ArgumentParser) -> None:
    """Add `--json` and the options for reading a vault, which most commands end with."""
    add_json_option(parser)
    add_reading_options(parser)


def parse_date(text: str) -> date:
    """Return the date in an option's value."""
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f'"{text}" is not a date such as 2031-04-09') from None


def parse_names(text: str) -> list[str]:
    """Return the names in a comma-separated value, in lower case."""
    names = [name.strip().lower() for name in text.split(",") if name.strip()]
    if not names:
        raise ArgumentTypeError("it needs at least one name")
    return names
