"""What the three tabs list. All of this runs off the UI's thread."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from vaultdag.findings.accepted import numbered
from vaultdag.findings.finding import HINT, Finding, Group, grouped
from vaultdag.freshness.states import CHANGED, FRESH, NEW, STATES, WAITING
from vaultdag.groups import by_key
from vaultdag.index.index import Index
from vaultdag.reports.queue_text import reason
from vaultdag.reviews.queue import Entry
from vaultdag.sources.config import SEVERITIES
from vaultdag.syntax.file_names import folder_of, name_of
from vaultdag.text import fold
from vaultdag.tui.board import Board
from vaultdag.tui.listing import MEMBER, Listing, Row, short_name

QUEUE, NOTES, FINDINGS = TABS = ("queue", "notes", "findings")
ORDERS = {
    QUEUE: ("upstream first", "by name", "oldest review first"),
    NOTES: ("by folder", "by name", "most linked first"),
    FINDINGS: ("largest first", "by name", "gravest first"),
}


class Arrangement(NamedTuple):
    order: int = 0  # in `ORDERS`
    by_cause: bool = False
    opened: frozenset[Hashable] = frozenset()  # the groups of findings that show their members


def tab_with_work(board: Board) -> str:
    if board.entries or board.trouble or board.can_adopt:
        return QUEUE
    return FINDINGS if board.findings else QUEUE if board.has_nodes else NOTES


class Lister:
    """It keeps the rows of Notes until a file comes or goes."""

    def __init__(self) -> None:
        self._notes: tuple[object, Listing] | None = None

    def listing(self, board: Board, tab: str, arrangement: Arrangement) -> Listing:
        if tab != NOTES:
            return Listing(
                list((_queue_rows if tab == QUEUE else _finding_rows)(board, arrangement))
            )
        key = (board.notes, arrangement.order, arrangement.order == 2 and board)
        if self._notes is None or self._notes[0] != key:
            self._notes = (
                key,
                Listing(list(_note_rows(board.view.index, board.notes, arrangement.order))),
            )
        states = [FRESH, *(state for state in STATES if board.counts[state])]
        width = max(map(len, states)) if board.has_nodes and not board.needs_baseline else 0
        return self._notes[1].with_badges(lambda row: board.state_of(row.path), width)


def _queue_rows(board: Board, arrangement: Arrangement) -> Iterator[Row]:
    """An input that changed is a cause, and no row, unless nothing reads it."""
    causes = {
        cause.input.partition("#")[0] for entry in board.entries.values() for cause in entry.causes
    }
    entries, readers = list(board.entries.values()), board.view.index.readers
    entries = [
        e for e in entries if e.state != CHANGED or not (e.node in causes or readers(e.path))
    ]
    if arrangement.order == 1:
        entries.sort(key=lambda entry: fold(short_name(entry.path)))
    elif arrangement.order and (freshness := board.freshness):
        entries.sort(key=lambda entry: freshness.assessment.reviewed(entry.path) or "")
    if not arrangement.by_cause:
        yield from (_entry_row(entry) for entry in entries)
        return
    groups: dict[tuple[str, ...], list[Entry]] = {}
    for entry in entries:
        inputs = [cause.input for cause in entry.causes if entry.state != NEW]
        groups.setdefault((entry.state, *sorted(inputs)), []).append(entry)
    for (state, *inputs), members in sorted(
        groups.items(), key=lambda group: group[0][0] == WAITING
    ):
        if len(members) > 1:
            title, paths = (
                ", ".join(map(short_name, inputs)) or state,
                tuple(entry.path for entry in members),
            )
            hint = "changed" if inputs else ""
            yield Row(
                (state, *inputs),
                paths[0],
                state,
                title,
                hint,
                members=paths,
                lead=f"{len(paths):,}",
            )
        yield from (_entry_row(entry, MEMBER * (len(members) > 1)) for entry in members)


def _entry_row(entry: Entry, lead: str = "") -> Row:
    path, hint = entry.path, reason(entry, short_name)
    return Row(path, path, entry.state, short_name(path), hint, lead=lead)


def _note_rows(index: Index, paths: Iterable[str], order: int) -> Iterator[Row]:
    if order:
        links = {path: len(index.backlinks.of(path)) if order == 2 else 0 for path in paths}
        for path in sorted(links, key=lambda path: (-links[path], name_of(path).lower(), path)):
            lead = f"{links[path]:,}" if order == 2 else ""
            yield Row(path, path, "", short_name(path), folder_of(path), lead=lead)
        return
    by_folder = by_key((folder_of(path), path) for path in paths)
    for folder in sorted(by_folder, key=fold):
        yield from [Row(None, folder, "", folder)] if folder else ()
        yield from (Row(p, p, "", short_name(p)) for p in sorted(by_folder[folder], key=str.lower))


def _finding_rows(board: Board, arrangement: Arrangement) -> Iterator[Row]:
    groups = grouped(board.findings) if arrangement.by_cause else _by_note(board.findings)
    keys = (
        lambda group: group.severity == HINT,  # however many, hints come after what is wrong
        lambda group: fold(group.subject or group.rule),
        lambda group: SEVERITIES.index(group.severity),
    )
    for group in sorted(groups, key=keys[arrangement.order]):
        first, size, name = (
            group.findings[0],
            len(group.findings),
            (group.rule, fold(group.subject)),
        )
        unnamed = group.rule if size > 1 else short_name(first.path)
        title = (group.subject or unnamed) if group.rule else short_name(group.subject)
        advice = (
            f"→ {short_name(group.suggestion)}" if group.suggestion else "fixable" * first.fixable
        )
        hint = "  ".join(
            filter(None, (group.rule * (title != group.rule), advice * bool(group.rule)))
        )
        hint = hint or folder_of(group.subject)
        yield Row(
            name, first.path, group.severity, title, hint, tuple(group.findings), lead=f"{size:,}"
        )
        for found, key, number in numbered(group.findings if name in arrangement.opened else ()):
            place = f"{short_name(found.path)}:{found.line}"
            yield Row(
                (key, number),
                found.path,
                found.severity,
                place,
                found.message,
                (found,),
                lead=MEMBER,
            )


def _by_note(findings: list[Finding]) -> list[Group]:
    by_path = by_key((finding.path, finding) for finding in findings)
    groups = (Group("", path, None, found) for path, found in by_path.items())
    return sorted(groups, key=lambda group: -len(group.findings))
