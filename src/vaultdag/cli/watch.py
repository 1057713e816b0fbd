"""Recheck whenever the vault changes, and print what appeared (+) and what cleared (-).

examples:
  vaultdag watch ~/Notes
"""

import time
from argparse import ArgumentParser, Namespace
from threading import Event

from vaultdag.checklist.patience import Patience
from vaultdag.checklist.ticking import plan_checklist
from vaultdag.cli.common import add_common, add_vault_argument, workspace_of
from vaultdag.cli.output import complain, painter, show, show_json, tell
from vaultdag.errors import RefusedError, VaultdagError
from vaultdag.reports.news import Items, open_items
from vaultdag.reports.paint import plain
from vaultdag.text import counted
from vaultdag.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    add_vault_argument(parser)
    add_common(parser)


def run(arguments: Namespace) -> int:
    workspace = workspace_of(arguments, [arguments.path])
    view, known, trouble, is_first = workspace.live(), Items({}, {}), "", True
    patience = Patience()
    for paths in view.changes(Event(), patience.is_due):
        try:
            view.update(paths)
            _keep_checklist(view, patience, is_first=is_first)
            items = open_items(view)
        except VaultdagError as error:  # a half-typed vaultdag.toml, say; what was known stays known
            patience.forget()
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


def _keep_checklist(view: Workspace, patience: Patience, *, is_first: bool) -> None:
    """It plans before it takes the lock. Its own write then plans nothing, and so wakes nothing."""
    added, is_quiet = set[str](), None if is_first else patience.is_quiet
    try:
        if view.index.config.checklist and plan_checklist(view.freshness(), is_quiet)[0]:
            added = {entry.path for entry in view.stale().nodes if patience.has_waited(entry.path)}
            view.checklist(is_quiet=is_quiet)
            view.update(())
    except RefusedError as error:
        complain(str(error))
        patience.forget()
    patience.end_round(added, {entry.path for entry in view.stale().nodes})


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
