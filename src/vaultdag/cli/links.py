"""List a note's links and backlinks, or count those of a vault or folder.

examples:
  vaultdag links "Planting plan"
  vaultdag links --json
"""

import os
from argparse import ArgumentParser, Namespace
from collections import Counter

from vaultdag.cli.common import add_shared, from_here, notes_given, workspace_of
from vaultdag.cli.output import answer, is_terminal, painter
from vaultdag.index.links import LinkCounts, NoteLinks
from vaultdag.reports.paint import Lines, Paint
from vaultdag.reports.payloads import note_links_payload
from vaultdag.text import counted

_MOST_LISTED = 10


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path", metavar="PATH", nargs="?", help="a note, a file or a folder (default: here)"
    )
    add_shared(parser, "--json", "--vault", "--no-cache")


def run(arguments: Namespace) -> int:
    path = arguments.path or arguments.vault or "."
    if os.path.isdir(path):
        workspace = workspace_of(arguments, [path])
        found = workspace.links(from_here(workspace, arguments, path))
    else:
        workspace, [note] = notes_given(arguments, path)
        found = workspace.links(note)
    if isinstance(found, NoteLinks):
        answer(arguments.json, note_links_payload(found), _note_lines(found, painter()))
    else:
        answer(arguments.json, found._asdict(), _vault_lines(found, workspace.name, painter()))
    return 0


def _note_lines(found: NoteLinks, paint: Paint) -> Lines:
    yield paint(f"{found.path} has {counted(len(found.links), 'link')}", "bold")
    for _, link, path in found.links:
        place = f"  {link.line}:{link.column}  {link.text}"
        yield paint(f"{place} -> {path}") if path else paint(f"{place} (unresolved)", "red")
    yield paint(f"and {counted(len(found.backlinks), 'backlink')}", "bold")
    yield from (
        paint(f"  {source}:{link.line}:{link.column}") for source, link, _ in found.backlinks
    )


def _vault_lines(found: LinkCounts, vault: str, paint: Paint) -> Lines:
    yield from (_summary_lines if is_terminal() else _pair_lines)(found, paint)
    good, bad = (sum(sum(counts.values()) for counts in side.values()) for side in found)
    yield paint(f"{vault}: {counted(good, 'resolved link')}, {bad:,} unresolved", "bold")


def _summary_lines(found: LinkCounts, paint: Paint) -> Lines:
    for title, side in zip(("Most linked", "Most linked, and missing"), found, strict=True):
        totals: Counter[str] = Counter()
        for counts in side.values():
            totals.update(counts)
        rows = [paint(f"{count:>7,}  {name}") for name, count in totals.most_common(_MOST_LISTED)]
        yield from (paint(title, "bold"), *rows, "") if rows else ()
    yield paint("Name a note for its links. A pipe gets every link in the vault.", "dim")


def _pair_lines(found: LinkCounts, paint: Paint) -> Lines:
    for source, resolved in found.resolved.items():
        yield from (paint(f"{source} -> {path}") for path in resolved)
        yield from (
            paint(f"{source} -> {text} (unresolved)", "red") for text in found.unresolved[source]
        )
