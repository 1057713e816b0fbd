"""Recheck whenever the vault changes, and print what appeared (+) and what cleared (-).

examples:
  vaultdag watch ~/Notes
"""

import time
from argparse import ArgumentParser, Namespace
from threading import Event

from vaultdag.checklist.debounce import Patience
from vaultdag.checklist.ticks import plan_checklist
from vaultdag.cli.common import add_shared, workspace_of
from vaultdag.cli.output import answer, complain, painter, tell
from vaultdag.errors import RefusedError, VaultdagError
from vaultdag.reports.news import Items, open_items
from vaultdag.reports.paint import Lines, Paint, plain
from vaultdag.text import counted
from vaultdag.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    add_shared(parser, "VAULT", "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    workspace = workspace_of(arguments, [arguments.path])
    view, known, trouble, is_first = workspace.live(), Items({}, {}), "", True
    patience = Patience()
    for paths in view.changes(Event(), patience.is_due):
        try:
            view.update(paths)
            _keep_checklist(view, patience, is_first=is_first)
            items = open_items(view)
        except (
            VaultdagError
        ) as error:  # a half-typed vaultdag.toml, say; what was known stays known
            patience.forget()
            if str(error) != trouble:
                complain(trouble := str(error))
        else:
            appeared, cleared = items.without(known.keys), known.without(items.keys)
            if appeared or cleared or is_first or trouble:
                payload = {"appeared": appeared.payload(), "cleared": cleared.payload()}
                answer(arguments.json, payload, _lines(appeared, cleared, items, painter()))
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


def _lines(appeared: Items, cleared: Items, items: Items, paint: Paint) -> Lines:
    yield from (
        paint(f"- {line}", "dim")
        for line in cleared.lines(plain)
        if not line.startswith("  help: ")
    )
    yield from (f"{paint('+', 'bold')} {line}" for line in appeared.lines(paint))
    totals = (
        f"{counted(len(items.findings), 'finding')}, {len(items.entries):,} in the review queue"
    )
    yield paint(f"{time.strftime('%H:%M:%S')}  {totals}", "bold")
