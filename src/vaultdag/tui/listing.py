"""The rows of a list, and filtering them."""

import re
from collections.abc import Callable, Hashable
from copy import copy
from enum import StrEnum
from typing import NamedTuple, Self

from rich.cells import cell_len

from vaultdag.findings.finding import Finding
from vaultdag.freshness.states import State
from vaultdag.reviews.by_change import QueueChange
from vaultdag.sources.config import Severity
from vaultdag.syntax.file_names import folder_of, name_of, without_md
from vaultdag.text import fold
from vaultdag.tui.checkpoints import Checkpoint, with_checkpoints

MEMBER_PREFIX = "└"  # marks a row as part of the group above it

# The width of the title column is judged from the starts of the first titles, to stay quick.
_ROWS_MEASURED = 500
_CHARACTERS_MEASURED = 200


class ChoiceBadge(StrEnum):
    """What a picker says about one of its choices."""

    LINKED = "linked"  # the note already links to this file
    SIMILAR = "similar"  # its name is like that of a missing file
    RENAME = "rename"
    NEW_FOLDER = "new"


Badge = State | Severity | ChoiceBadge


class Row(NamedTuple):
    """One line of a list: a file, a group, a finding, a choice or a heading."""

    id: Hashable  # the same after a refresh; None for a heading, where the cursor never rests
    path: str | None  # its file or folder, or the first of a group's; None if it is about no file
    title: str
    hint: str = ""  # dim text after the title
    badge: Badge | None = None  # a coloured word before the title
    prefix: str = ""  # between the two: a count, or `MEMBER_PREFIX`
    findings: tuple[Finding, ...] = ()  # those that it stands for
    members: tuple[str, ...] = ()  # the paths of the notes, if it is a group in the queue
    anchor: str = ""  # the heading, if it is a choice of one part of a file
    change: QueueChange | None = None  # if it stands for one change to all its `members`
    is_blocked: bool = False  # whether it is a note that waits on another

    @property
    def is_heading(self) -> bool:
        """Whether it only labels the rows beneath it."""
        return self.id is None

    @property
    def is_group_member(self) -> bool:
        """Whether it is listed under a group's row."""
        return self.prefix == MEMBER_PREFIX

    @property
    def paths(self) -> tuple[str, ...]:
        """The files that a command on this row acts on."""
        if self.members:
            return self.members
        if self.findings:
            return tuple(dict.fromkeys(finding.path for finding in self.findings))
        return (self.path,) if self.path else ()


BadgeLookup = Callable[[Row], Badge | None]


class Listing:
    """Rows in order, with the position of each id and the widths of the columns."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.positions = {row.id: number for number, row in enumerate(rows) if row.id is not None}
        self.badge_of: BadgeLookup = _get_own_badge
        self.badge_width = max((len(row.badge) for row in rows if row.badge), default=0)
        self.prefix_width = max((len(row.prefix) for row in rows if row.prefix), default=0)
        titles_with_hints = [row.title for row in rows[:_ROWS_MEASURED] if row.hint]
        self.title_width = max(
            (cell_len(title[:_CHARACTERS_MEASURED]) for title in titles_with_hints), default=0
        )

    def with_badges(self, badge_of: BadgeLookup, width: int) -> Self:
        """Return a listing of the same rows, whose badges are looked up as they are drawn.

        That is cheaper than making 100,000 rows again because one state has changed.
        """
        listing = copy(self)
        listing.badge_of = badge_of
        listing.badge_width = width
        return listing

    def filter(self, query: str, checkpoint: Checkpoint | None = None) -> "Listing":
        """Return the rows that match a query, without headings. An empty query keeps every row.

        A row matches if its badge, paths, title and hint hold every word of the query. If none
        does, a row matches if its title holds the query's letters in order.
        """
        words = fold(query).split()
        if not words:
            return self
        fuzzy_pattern = _compile_fuzzy_pattern("".join(words))
        exact_matches = []
        fuzzy_matches = []
        for row in with_checkpoints(self.rows, checkpoint):
            if row.is_heading:
                continue
            text = self._to_searchable_text(row)
            if all(word in text for word in words):
                exact_matches.append(row)
            elif fuzzy_pattern.match(fold(row.title)):
                fuzzy_matches.append(row)
        exact_matches.sort(key=lambda row: _rank_title(row.title, words[0]))
        matches = exact_matches if exact_matches else fuzzy_matches
        rows = [_with_folder_hint(row) for row in with_checkpoints(matches, checkpoint)]
        return Listing(rows).with_badges(self.badge_of, self.badge_width)

    def _to_searchable_text(self, row: Row) -> str:
        """Return all of a row that a filter searches, with its letter case folded."""
        badge = self.badge_of(row) or ""
        return fold(" ".join((badge, *row.paths, row.title, row.hint)))


def shorten_path(path: str, heading: str = "") -> str:
    """Return a file's name without its folder or `.md`, followed by the heading if there is one.

    A folder or a glob is left whole.
    """
    name = without_md(name_of(path))
    if not name or "*" in path:  # A folder's path ends in a slash, so it has no name.
        name = path
    return f"{name} › {heading}" if heading else name


def _get_own_badge(row: Row) -> Badge | None:
    return row.badge


def _compile_fuzzy_pattern(letters: str) -> re.Pattern[str]:
    """Return a pattern that matches text holding these letters in order, with anything between."""
    escaped = [re.escape(letter) for letter in letters]
    # Each part skips to the next such letter and never backtracks, so matching takes linear time.
    return re.compile("".join(f"[^{letter}]*+{letter}" for letter in escaped))


def _rank_title(title: str, word: str) -> int:
    """Return 0 if a title starts with the word, 1 if it holds it elsewhere, and otherwise 2."""
    folded = fold(title)
    if folded.startswith(word):
        return 0
    return 1 if word in folded else 2


def _with_folder_hint(row: Row) -> Row:
    """Give a row that has no hint its folder as one, since a filtered list has no headings."""
    if row.hint or row.path is None:
        return row
    return row._replace(hint=folder_of(row.path))
