"""Recheck whenever the vault changes, and print what appeared (+) and what cleared (-).

examples:
  vaultdag watch ~/Notes
"""

import time
from argparse import ArgumentParser, Namespace
from threading import Event

from vaultdag.cli.common import add_common, add_vault_argument, workspace_of
from vaultdag.cli.output import complain, painter, show, show_json, tell
from vaultdag.errors import VaultdagError
from vaultdag.reports.news import Items, open_items
from vaultdag.reports.paint import plain
from vaultdag.text import counted


def configure(parser: ArgumentParser) -> None:
    add_vault_argument(parser)
    add_common(parser)


def run(arguments: Namespace) -> int:
    workspace = workspace_of(arguments, [arguments.path])
    view, known, trouble, is_first = workspace.live(), Items({}, {}), "", True
    for paths in view.changes(Event()):
        try:
            view.update(None if trouble else paths)
            items = open_items(view)
        except VaultdagError as error:  # a half-typed vaultdag.toml, say; what was known stays known
            if str(error) != trouble:
                complain(trouble := str(error))
        else:
            appeared, cleared = items.without(known.keys), known.without(items.keys)
            if appeared or cleared or is_first or trouble:
                _show(appeared, cleared, items, as_json=arguments.json)
            if is_first:
                tell(f"Watching {workspace.name}. Ctrl-C stops.")
            known, trouble, is_first = items, "", False
    return 0


def _show(appeared: Items, cleared: Items, items: Items, *, as_json: bool) -> None:
    if as_json:
        show_json({"appeared": appeared.payload(), "cleared": cleared.payload()})
        return
    paint = painter()
    totals = f"{counted(len(items.all_findings), 'finding')}, {len(items.entries):,} in the review queue"
    show(
        [
            *(paint(f"- {line}", "dim") for line in cleared.lines(plain) if not line.startswith("  help: ")),
            *(f"{paint('+', 'bold')} {line}" for line in appeared.lines(paint)),
            paint(f"{time.strftime('%H:%M:%S')}  {totals}", "bold"),
        ]
    )
