"""Rows, and filtering them."""

import re
from collections.abc import Callable, Hashable
from copy import copy
from typing import NamedTuple

from rich.cells import cell_len

from vaultdag.findings.finding import Finding
from vaultdag.syntax.file_names import folder_of, name_of, without_md
from vaultdag.text import fold

MEMBER = "└"  # the lead of a row in a group
_MEASURED = 500  # rows, from which the width of the titles is judged


class Row(NamedTuple):
    id: Hashable  # the same after a refresh; None for a heading, where the cursor never rests
    path: str
    badge: str  # a state or a severity
    title: str
    hint: str = ""
    findings: tuple[Finding, ...] = ()
    members: tuple[str, ...] = ()  # the notes of a group in the queue
    lead: str = ""  # a group's size, or a member's indent

    @property
    def paths(self) -> tuple[str, ...]:
        return (
            self.members
            or tuple(dict.fromkeys(found.path for found in self.findings))
            or (self.path,)
        )


class Listing:
    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.positions = {row.id: index for index, row in enumerate(rows) if row.id is not None}
        self.badge_of: Callable[[Row], str] = lambda row: row.badge
        self.badge_width = max(map(len, {row.badge for row in rows}), default=0)
        self.lead_width = max(map(len, {row.lead for row in rows}), default=0)
        self.title_width = max(
            (cell_len(row.title[:200]) for row in rows[:_MEASURED] if row.hint), default=0
        )

    def with_badges(self, badge_of: Callable[[Row], str], width: int) -> "Listing":
        """The same rows, which is cheaper than making 100,000 again because one state has changed."""
        listing = copy(self)
        listing.badge_of, listing.badge_width = badge_of, width
        return listing

    def filtered(self, query: str) -> "Listing":
        """The rows that hold every word, or with none, those whose name holds its letters in order."""
        words = fold(query).split()
        if not words:
            return self
        letters = "".join(
            f"[^{re.escape(letter)}]*+{re.escape(letter)}" for letter in "".join(words)
        )
        is_fuzzy_match = re.compile(letters).match
        exact, fuzzy = [], []
        for row in (row for row in self.rows if row.id is not None):
            text = fold(f"{self.badge_of(row)} {' '.join(row.paths)} {row.title} {row.hint}")
            if all(word in text for word in words):
                exact.append(row)
            elif is_fuzzy_match(fold(row.title)):
                fuzzy.append(row)
        first = words[0]
        exact.sort(
            key=lambda row: (first not in (title := fold(row.title)), not title.startswith(first))
        )
        rows = [
            row if row.hint else row._replace(hint=folder_of(row.path)) for row in exact or fuzzy
        ]
        return Listing(rows).with_badges(self.badge_of, self.badge_width)


def short_name(path: str, part: str = "") -> str:
    name = path if path.endswith("/") or "*" in path else without_md(name_of(path)) or path
    return f"{name} › {part}" if part else name
