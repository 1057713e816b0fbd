"""For cron: print only what has not been told before. With no news it prints nothing and exits 0.

examples:
  vaultdag nightly ~/Notes ~/Work
  vaultdag nightly ~/Notes --write-diagrams --report ~/health.html
"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from vaultdag.cli.common import add_shared, workspace_of
from vaultdag.cli.output import complain, painter, show, show_json
from vaultdag.errors import StateError, VaultdagError
from vaultdag.masking.results import Masker
from vaultdag.reports.news import Items, open_items
from vaultdag.reports.nightly_state import HAD_LEDGER, reporting
from vaultdag.reports.overview import Overview, overview_of
from vaultdag.reports.paint import Lines
from vaultdag.reports.report_file import save_report
from vaultdag.sources.config import load_config
from vaultdag.sources.shared_state import REVIEWS
from vaultdag.text import command_line, counted
from vaultdag.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="VAULT", nargs="+", help="one failing does not stop the others"
    )
    parser.add_argument(
        "--write-diagrams", action="store_true", help="redraw outdated diagram blocks first"
    )
    parser.add_argument("--report", metavar="FILE", help="also write a full .html or .md report")
    add_shared(parser, "--json", "--no-cache")


def run(arguments: Namespace) -> int:
    failures: list[str] = []
    overviews: list[Overview] = []
    news: list[tuple[str, Items, int]] = []

    @contextmanager
    def carrying_on(subject: str) -> Iterator[None]:
        try:
            yield
        except VaultdagError as error:
            failures.append(error.message_about(subject))
            complain(failures[-1])

    workspaces: dict[str, Workspace] = {}
    for path in arguments.paths:
        with carrying_on(path):
            workspace = workspace_of(arguments, [path])
            workspaces.setdefault(os.path.realpath(workspace.root), workspace)
    with ExitStack() as locks:
        to_record = []
        for root in sorted(
            workspaces
        ):  # one order of locks, so that two runs cannot wait on each other
            workspace = workspaces.pop(root)
            with carrying_on(workspace.root):
                reported = locks.enter_context(reporting(root))
                if arguments.write_diagrams:
                    with carrying_on(workspace.root):
                        workspace.write_diagrams()
                if load_config(workspace.root).checklist:
                    with carrying_on(workspace.root):
                        workspace.checklist()
                view = workspace.pinned()
                items = open_items(view)
                has_ledger = not view.stale().baseline
                if HAD_LEDGER in reported.keys and not has_ledger:
                    raise StateError(
                        f"{REVIEWS} has vanished; restore it, or run `vaultdag init` again"
                    )
                to_record.append(
                    (root, reported, items.keys | ({HAD_LEDGER} if has_ledger else set()))
                )
                if new := items.without(reported.keys):
                    news.append((workspace.root, new.through(Masker(view.index)), len(items.keys)))
                overviews += [overview_of(view)] if arguments.report else []
                del view, items  # one vault in memory at a time
        if arguments.json and news:
            show_json({"vaults": [{"vault": root, **new.payload()} for root, new, _ in news]})
        elif news:
            show([line for found in news for line in _lines(*found)][:-1])
        for root, reported, keys in to_record:  # only now has it been told
            with carrying_on(root):
                reported.replace(keys)
    if arguments.report:
        with carrying_on(arguments.report):
            save_report(arguments.report, overviews, list(failures))
    return 2 if failures else int(bool(news))


def _lines(root: str, new: Items, open_count: int) -> Lines:
    paint, earlier = painter(), open_count - len(new.keys)
    queued = (len(new.entries), "new in the review queue", "new in the review queue")
    headline = ", ".join(
        counted(*n) for n in (queued, (len(new.findings), "new finding", "")) if n[0]
    )
    yield from (paint(f"{os.path.basename(root) or root}: {headline}", "bold"), "")
    yield from (*(f"  {line}" for line in new.lines(paint)), "")
    if earlier:
        yield f"  Still open, and told before: {earlier:,}."
    yield from (paint(f"  To go through them: {command_line(['vaultdag', 'tui', root])}"), "")
