"""What the commands share: options, finding the vault, and spelling paths and commands for the user."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from vaultdag.cli.output import ProgressBar, complain
from vaultdag.errors import UsageError
from vaultdag.sources.discovery import existing_folder, find_vault, is_marked, is_within
from vaultdag.sources.workers import Workers
from vaultdag.text import command_line
from vaultdag.workspace import Workspace


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f'"{text}" is not a date such as 2031-04-09') from None


def add_shared(parser: ArgumentParser, *names: str) -> None:
    """The arguments that mean the same to every command that takes them."""
    shared: dict[str, dict[str, Any]] = {
        "VAULT": {
            "metavar": "VAULT",
            "nargs": "?",
            "help": "any path in the vault (default: here)",
        },
        "--tracked": {
            "action": "store_true",
            "help": "leave out files that were never added to git",
        },
        "--today": {"metavar": "DATE", "type": _date, "help": "take this as today's date"},
        "--dry-run": {"action": "store_true", "help": "show what would change, and write nothing"},
        "--json": {"action": "store_true", "help": "print one line of JSON"},
        "--vault": {"metavar": "DIR", "help": "the vault's root, instead of the nearest one"},
        "--no-cache": {"action": "store_true", "help": "neither read nor write the cache"},
    }
    for name in names:
        parser.add_argument("path" if name == "VAULT" else name, **shared[name])


def names(text: str) -> list[str]:
    """A comma-separated option."""
    if not (found := [name.strip().lower() for name in text.split(",") if name.strip()]):
        raise ArgumentTypeError("it needs at least one name")
    return found


def workspace_of(arguments: Namespace, paths: Sequence[str | None] = ()) -> Workspace:
    """The one vault that holds these paths, all of which exist."""
    given = [path for path in paths if path is not None]
    roots = {find_vault(path) for path in given or ["."]}
    neuro = getattr(arguments, "neuro", False)
    if getattr(arguments, "vault", None):
        roots = {existing_folder(arguments.vault)}
    elif neuro:
        roots = {existing_folder(path) for path in given or ["."]}
    if len(roots) > 1:
        raise UsageError(
            f"these paths lie in different vaults: {', '.join(sorted(roots))}; see --vault"
        )
    [root], workers = (
        roots,
        Workers(True, ProgressBar() if sys.stderr and sys.stderr.isatty() else None),
    )
    return Workspace(
        root, cache=not arguments.no_cache, workers=workers, notify=complain, as_neuro=neuro
    )


def notes_given(
    arguments: Namespace, *notes: str, folders: bool = False
) -> tuple[Workspace, list[str]]:
    """A note is a file from here, if there is one. Otherwise the vault will know it by key, path or name."""
    files = {note for note in notes if os.path.isfile(note) or (folders and os.path.isdir(note))}
    # A folder that a command works on is not itself the vault, unless a marker says so.
    workspace = workspace_of(
        arguments, [f for f in files if os.path.isfile(f) or is_marked(find_vault(f))]
    )
    files = {file for file in files if not arguments.vault or _may_be_of(workspace, file)}
    return workspace, [os.path.abspath(note) if note in files else note for note in notes]


def _may_be_of(workspace: Workspace, file: str) -> bool:
    return is_within(os.path.realpath(file), os.path.realpath(workspace.root))


def from_here(workspace: Workspace, arguments: Namespace, path: str) -> str:
    """Under `--vault`, a relative path that is not in the vault from here starts at the vault's root."""
    if arguments.vault and not os.path.isabs(path) and not _may_be_of(workspace, path):
        return path
    return os.path.abspath(path) + ("/" if path.endswith(("/", os.sep)) else "")


def path_shower(root: str) -> Callable[[str], str]:
    """Vault paths as an editor or CI would open them from the current folder."""
    here = os.getcwd()
    if is_within(root, here):
        prefix = os.path.relpath(root, here)
    elif is_within(here, root):
        return lambda path: os.path.relpath(os.path.join(root, path), here).replace(os.sep, "/")
    else:
        prefix = root
    prefix = "" if prefix == "." else prefix.replace(os.sep, "/") + "/"
    return prefix.__add__


def command_speller(workspace: Workspace) -> Callable[..., str]:
    """Commands that the user can paste from the current folder, whatever a note is called."""
    elsewhere = find_vault(".") != workspace.root
    vault = (
        ["--vault", path_shower(workspace.root)("").rstrip("/") or workspace.root]
        if elsewhere
        else []
    )

    def command(name: str, *options: str, note: str = "") -> str:
        if note.startswith("-"):
            return command_line(["vaultdag", name, *options, *vault, "--", note])
        return command_line(["vaultdag", name, *filter(None, [note]), *options, *vault])

    return command
