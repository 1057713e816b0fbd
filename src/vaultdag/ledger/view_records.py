"""What is stored about a view that is an input. All of it is plain data."""

from collections.abc import Mapping
from typing import NamedTuple

# A row is one line, such as `- Books/Dune.md | author: Frank Herbert | rating: 4`.
ROW_PREFIX = "- "
CELL_SEPARATOR = " | "

# The source of an expression, or a conjunction with the filters that it joins.
PlainFilter = str | tuple[str, tuple["PlainFilter", ...]]


def split_rows(text: str) -> list[list[str]]:
    """Return each row in the text of a view as its file's path, followed by its cells."""
    return [line.removeprefix(ROW_PREFIX).split(CELL_SEPARATOR) for line in text.split("\n")[:-1]]


class ViewPlan(NamedTuple):
    """How a view is tracked, with enough of it to test a file without reading its base again.

    Attributes:
        filter: The base's filter and the view's, joined.
        formulas: The source of each of the base's formulas.
        uses_this: Whether it asks about the note that reads it.
        uses_backlinks: Whether it asks which notes link to a file.
        is_cut: Whether a limit, or a choice of groups, hides some of the files that it selects.
        unrepeatable_part: A part such as `today()`, for which only the base's text is tracked.
        fault: Why it cannot be run at all.
    """

    filter: PlainFilter = ""
    formulas: Mapping[str, str] = {}
    uses_this: bool = False
    uses_backlinks: bool = False
    is_cut: bool = False
    unrepeatable_part: str | None = None
    fault: str | None = None

    @property
    def is_shared(self) -> bool:
        """Whether it selects the same files, with the same values, for every reader."""
        return not (self.uses_this or self.uses_backlinks)


class ViewRun(NamedTuple):
    """One running of a view: for one reader, or for all if `this` is empty."""

    path: str
    name: str
    this: str = ""

    @property
    def key(self) -> str:
        """What it is stored under."""
        return "\0".join(self)

    @classmethod
    def from_key(cls, key: str) -> "ViewRun":
        """Return the run that is stored under a key."""
        path, _, rest = key.partition("\0")
        name, _, this = rest.rpartition("\0")
        return cls(path, name, this)


class ViewResult(NamedTuple):
    """What a run of a view found, and what it read.

    Attributes:
        lines: The line of each file that the filters select, by its path.
        dependents: For each key of `queries.reads`, the files whose lines or tests read it, or
            None if those are many. What a file reads of itself is left out.
        digests: The digest of the rows by the reader that is left out of them, which is empty for
            all the readers that are not among them anyway.
        fault: Why the run was stopped.
    """

    lines: dict[str, str]
    dependents: dict[str, set[str] | None]
    digests: dict[str, str]
    fault: str | None = None
