"""The rows that each tab lists. They are made on a background thread."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from vaultdag.findings.accepted import number_findings
from vaultdag.findings.finding import Finding, Group, group_findings
from vaultdag.freshness.states import State
from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.sources.config import Severity
from vaultdag.syntax.file_names import folder_of, name_of
from vaultdag.text import fold
from vaultdag.tui.board import Board
from vaultdag.tui.checkpoints import Checkpoint, with_checkpoints
from vaultdag.tui.listing import MEMBER_PREFIX, Listing, Row, shorten_path
from vaultdag.tui.queue_rows import make_queue_rows
from vaultdag.tui.tabs import Arrangement, SortOrder, TabName


class _NotesKey(NamedTuple):
    """All that the rows of the Notes tab depend on."""

    notes: set[str]
    order: SortOrder
    board: Board | None  # only when the rows count links, which any edit can change


class ListingBuilder:
    """Makes each tab's listing, calling a checkpoint as it goes.

    It keeps the rows of the Notes tab, which may be 100,000, until a note comes or goes.
    """

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        self._notes_key: _NotesKey | None = None
        self._notes_listing = Listing([])

    def build(
        self, board: Board, arrangement: Arrangement, kept_ids: Sequence[Hashable]
    ) -> Listing:
        """Return the unfiltered listing of the arrangement's tab.

        In a queue that is ordered by relevance, the rows with `kept_ids` stay at the top.
        """
        if arrangement.tab is TabName.QUEUE:
            return self._collect(make_queue_rows(board, arrangement, kept_ids))
        if arrangement.tab is TabName.FINDINGS:
            return self._collect(_make_finding_rows(board, arrangement))
        return self._build_notes(board, arrangement.order)

    def _build_notes(self, board: Board, order: SortOrder) -> Listing:
        """Return the listing of every note, with each one's state on this board as its badge."""
        key = _NotesKey(board.notes, order, board if order is SortOrder.MOST_LINKED_FIRST else None)
        if key != self._notes_key:
            paths = with_checkpoints(board.notes, self._checkpoint)
            self._notes_listing = self._collect(_make_note_rows(board.index, paths, order))
            self._notes_key = key

        def look_up_state(row: Row) -> State | None:
            return board.reviews.state_of(row.path) if row.path else None

        return self._notes_listing.with_badges(look_up_state, _measure_state_column(board))

    def _collect(self, rows: Iterable[Row]) -> Listing:
        """Make rows into a listing, with checkpoints between them."""
        return Listing(list(with_checkpoints(rows, self._checkpoint)))


# The Notes tab


def _make_note_rows(index: Index, paths: Iterable[str], order: SortOrder) -> Iterator[Row]:
    """Return the rows of these notes, in one of the Notes tab's orders."""
    if order is SortOrder.BY_FOLDER:
        return _make_rows_by_folder(paths)
    if order is SortOrder.BY_NAME:
        return _make_rows_by_name(paths)
    return _make_rows_by_link_count(index, paths)


def _make_rows_by_folder(paths: Iterable[str]) -> Iterator[Row]:
    """Yield each folder's heading and then its notes. The vault's root needs no heading."""
    paths_by_folder = group_by_key((folder_of(path), path) for path in paths)
    for folder in sorted(paths_by_folder, key=fold):
        if folder:
            yield Row(id=None, path=folder, title=folder)
        for path in sorted(paths_by_folder[folder], key=str.lower):
            yield Row(path, path, shorten_path(path))


def _make_rows_by_name(paths: Iterable[str]) -> Iterator[Row]:
    """Yield the notes in the order of their file names, each with its folder as the hint."""
    for _, path in sorted((name_of(path).lower(), path) for path in paths):
        yield Row(path, path, shorten_path(path), hint=folder_of(path))


def _make_rows_by_link_count(index: Index, paths: Iterable[str]) -> Iterator[Row]:
    """Yield the notes with the number of files that link to each, the most linked first."""
    counts = {path: len(index.files_linking_to(path)) for path in paths}
    for path in sorted(counts, key=lambda path: (-counts[path], name_of(path).lower(), path)):
        yield Row(path, path, shorten_path(path), hint=folder_of(path), prefix=f"{counts[path]:,}")


def _measure_state_column(board: Board) -> int:
    """Return the width of the longest state that any note is in, or 0 if none has a state."""
    if not board.has_nodes or board.reviews.needs_baseline:
        return 0
    return max(len(state) for state in (State.FRESH, *board.state_counts))


# The Findings tab


def _make_finding_rows(board: Board, arrangement: Arrangement) -> Iterator[Row]:
    """Yield a row for each group of findings, or each note's, and the findings of unfolded rows."""
    if arrangement.is_grouped:
        groups = group_findings(board.findings)
    else:
        groups = _group_by_note(board.findings)
    for group in _sort_groups(groups, arrangement.order):
        row = _make_group_row(group, is_one_note=not arrangement.is_grouped)
        yield row
        if row.id in arrangement.unfolded:
            yield from _make_member_rows(group.findings)


def _group_by_note(findings: list[Finding]) -> list[Group]:
    """Return a group for each file, largest first, with the path as its subject and no rule."""
    findings_by_path = group_by_key((finding.path, finding) for finding in findings)
    groups = [
        Group(rule="", subject=path, suggestion=None, findings=found)
        for path, found in findings_by_path.items()
    ]
    return sorted(groups, key=lambda group: -len(group.findings))


def _sort_groups(groups: list[Group], order: SortOrder) -> list[Group]:
    """Put groups, which arrive largest first, in one of the Findings tab's orders."""
    if order is SortOrder.BY_NAME:
        return sorted(groups, key=lambda group: fold(group.subject or group.rule))
    if order is SortOrder.MOST_SEVERE_FIRST:
        return sorted(groups, key=lambda group: group.severity.rank)
    # Hints come after errors and warnings, however many there are.
    return sorted(groups, key=lambda group: group.severity == Severity.HINT)


def _make_group_row(group: Group, *, is_one_note: bool) -> Row:
    """Return the row that stands for a group of findings, or for all those of one note."""
    if is_one_note:
        title = shorten_path(group.subject)
        hint = folder_of(group.subject)
    else:
        title = _name_group(group)
        hint = _format_group_hint(group, title)
    return Row(
        id=(group.rule, fold(group.subject)),
        path=group.findings[0].path,
        title=title,
        hint=hint,
        badge=group.severity,
        prefix=f"{len(group.findings):,}",
        findings=tuple(group.findings),
    )


def _name_group(group: Group) -> str:
    """Return a group's subject. With none, return its rule, or the note of its only finding."""
    if group.subject:
        return group.subject
    if len(group.findings) > 1:
        return group.rule
    return shorten_path(group.findings[0].path)


def _format_group_hint(group: Group, title: str) -> str:
    """Return a group's rule, unless that is its title, and the suggested fix if it has one."""
    parts = []
    if group.rule != title:
        parts.append(group.rule)
    if group.suggestion:
        parts.append(f"→ {shorten_path(group.suggestion)}")
    elif group.findings[0].fixable:
        parts.append("fixable")
    return "  ".join(parts)


def _make_member_rows(findings: list[Finding]) -> Iterator[Row]:
    """Yield a row for each finding, with an id that stays the same when its line moves."""
    for finding, identity, number in number_findings(findings):
        yield Row(
            id=(identity, number),
            path=finding.path,
            title=f"{shorten_path(finding.path)}:{finding.line}",
            hint=finding.message,
            badge=finding.severity,
            prefix=MEMBER_PREFIX,
            findings=(finding,),
        )
