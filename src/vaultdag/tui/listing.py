"""What the three tabs list, from one look at the vault. All of this runs off the UI's thread."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from vaultdag.errors import StateError
from vaultdag.freshness.queue import Entry, Freshness
from vaultdag.freshness.states import FRESH
from vaultdag.index.links import links_in
from vaultdag.index.terms import Trait
from vaultdag.reports.queue_text import reason
from vaultdag.rules.finding import Finding
from vaultdag.sources.config import SEVERITIES
from vaultdag.syntax.kinds import folder_of, is_note, name_of, without_md
from vaultdag.text import fold
from vaultdag.workspace import Workspace

QUEUE, NOTES, FINDINGS = TABS = ("queue", "notes", "findings")
_ALIGNED_TITLE = 18


class Row(NamedTuple):
    id: Hashable  # the same after a refresh; None for a heading, where the cursor never rests
    path: str
    badge: str  # a state or a severity
    title: str
    hint: str = ""
    is_ready: bool = False
    finding: Finding | None = None


class Listing:
    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.positions = {row.id: index for index, row in enumerate(rows) if row.id is not None}
        self.first_ready = next((index for index, row in enumerate(rows) if row.is_ready), None)
        self.badge_width = max(map(len, {row.badge for row in rows}), default=0)
        self.title_width = min(_ALIGNED_TITLE, max((len(row.title) for row in rows if row.hint), default=0))

    def filtered(self, query: str) -> "Listing":
        """Rows that hold every word come first, then those whose name holds its letters in order."""
        words = fold(query).split()
        if not words:
            return self
        letters = "".join(f"[^{re.escape(letter)}]*+{re.escape(letter)}" for letter in "".join(words))
        is_fuzzy_match = re.compile(letters).match
        exact, fuzzy = [], []
        for row in self.rows:
            if row.id is not None:
                text = fold(f"{row.badge} {row.path} {row.title} {row.hint}")
                if all(word in text for word in words):
                    exact.append(row)
                elif is_fuzzy_match(fold(row.title)):
                    fuzzy.append(row)
        exact.sort(
            key=lambda row: (words[0] not in (title := fold(row.title)), not title.startswith(words[0]))
        )
        return Listing(list(map(_without_heading, (*exact, *fuzzy))))


def _without_heading(row: Row) -> Row:
    """A filtered row says itself what its heading said."""
    if row.finding:
        return row._replace(hint=f"{short_name(row.path)}:{row.finding.line}")
    return row if row.hint else row._replace(hint=folder_of(row.path))


@dataclass(frozen=True)
class Board:
    view: Workspace  # pinned
    freshness: Freshness | None  # None while the ledger cannot be used
    trouble: str
    listings: dict[str, Listing]
    entries: dict[str, Entry]  # by path
    counts: Counter[str]  # by state and by severity

    @property
    def needs_baseline(self) -> bool:
        return self.freshness is not None and self.freshness.queue.baseline

    @property
    def has_nodes(self) -> bool:
        return bool(self.view.index.node_count)

    def state_of(self, path: str) -> str:
        """Nothing for a note that is no node, or while there are no reviews."""
        if path in self.entries:
            return self.entries[path].state
        is_tracked = self.freshness and not self.needs_baseline and self.freshness.survey.has_state(path)
        return FRESH if is_tracked else ""

    def tab_with_work(self) -> str:
        if self.entries or self.trouble or (self.needs_baseline and self.has_nodes):
            return QUEUE
        return FINDINGS if self.listings[FINDINGS].rows else QUEUE if self.has_nodes else NOTES


def board_of(workspace: Workspace) -> Board:
    view = workspace.live()
    findings = view.lint().findings
    try:
        queue, freshness, trouble = view.stale().nodes, view.freshness(), ""
    except StateError as error:  # the other two tabs are still of use
        queue, freshness, trouble = (), None, str(error)
    counts = Counter([*(entry.state for entry in queue), *(finding.severity for finding in findings)])
    board = Board(view, freshness, trouble, {}, {entry.path: entry for entry in queue}, counts)
    board.listings[QUEUE] = Listing(
        [Row(e.path, e.path, e.state, short_name(e.path), reason(e), e.is_ready) for e in queue]
    )
    board.listings[NOTES] = Listing(_note_rows(board))
    board.listings[FINDINGS] = Listing(_finding_rows(findings))
    return board


def short_name(path: str) -> str:
    return path if path.endswith("/") or "*" in path else without_md(name_of(path)) or path


def _note_rows(board: Board) -> list[Row]:
    index = board.view.index
    by_folder: dict[str, list[str]] = {}
    for path in dict.fromkeys([*index.filed.of(Trait.NOTE), *index.nodes]):
        by_folder.setdefault(folder_of(path), []).append(path)
    rows = []
    for folder in sorted(by_folder, key=fold):
        rows += [Row(None, folder, "", folder)] if folder else []
        rows += [
            Row(path, path, board.state_of(path), short_name(path))
            for path in sorted(by_folder[folder], key=str.lower)
        ]
    return rows


def _finding_rows(findings: list[Finding]) -> list[Row]:
    repeats: Counter[tuple[str, str, str]] = Counter()
    rows: list[Row] = []
    for finding in sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity)):
        identity = (finding.path, finding.rule, finding.subject)
        repeats[identity] += 1
        if not rows or rows[-1].path != finding.path:
            rows.append(Row(None, finding.path, "", short_name(finding.path)))
        # Most messages end with the name that is at fault, which is all that a narrow list has room for.
        named = re.search(r'"([^"]+)"$', finding.message)
        title, hint = (named[1], finding.rule) if named else (finding.rule, finding.message)
        rows.append(
            Row((*identity, repeats[identity]), finding.path, finding.severity, title, hint, False, finding)
        )
    return rows


def input_choices(board: Board, path: str) -> Listing:
    """What a note could be written from: its own links first, then every other file."""
    index = board.view.index
    taken = {
        path,
        *index.reports,
        *(found.path for found in index.entries(path) if not found.anchor),
    }
    linked = dict.fromkeys(edge.path for edge in links_in(index, path) if edge.path)
    others = sorted((p for p in index.paths if p not in linked), key=lambda p: (not is_note(p), p.lower()))
    return Listing(
        [
            Row(found, found, "linked" if found in linked else "", short_name(found), folder_of(found))
            for found in (*linked, *others)
            if found not in taken
        ]
    )
