"""What a rule yields: a problem, where it stands, and perhaps its fix."""

import re
from typing import NamedTuple

from vaultdag.findings import finding


class Place(NamedTuple):
    """A stretch of a note. `start` and `end` count bytes, and `line` and `column` count from 1."""

    path: str
    start: int
    end: int
    line: int
    column: int
    is_value: bool = False  # of a property, so that text put in its place may need quotes


class Placed:
    """A part of a note at which a finding or a fix can point."""

    @property
    def place(self) -> Place:
        """Where it stands."""
        raise NotImplementedError


# What `at=` takes. A match must be one in the note's `text`.
At = Placed | finding.Place | re.Match[str]


class Fix(NamedTuple):
    """Text to put in place of what a finding points at.

    Attributes:
        text: The new text.
        at: What to replace, if that is not what the finding points at.
        title: What to call the fix in a menu.
        is_certain: Whether `lint --fix` may apply it unasked. Any other fix is only offered.
    """

    text: str
    at: At | None = None
    title: str | None = None
    is_certain: bool = True


class Problem(NamedTuple):
    """A finding as a rule yields it. `Note.finding` makes one."""

    finding: finding.Finding
    fix: Fix | None = None
    replaced: Place | None = None  # what the fix replaces
