"""The folders and notes that hold much of a vault's damage, and may be worth excluding."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from vaultdag.findings.finding import Finding
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.linter.scope import Scope
from vaultdag.sources.config import FILE_NAME, Severity
from vaultdag.syntax.file_names import folders_above
from vaultdag.text import fold

_MOST_HOTSPOTS = 3
_FEWEST_PROBLEMS = 10
_LEAST_SHARE = 0.25  # of all the problems
_LEAST_DENSITY = 1.5  # its share of the problems, divided by its share of the notes
_NEARLY_ALL = 0.8  # a place inside a folder is named instead if it has this much of the folder's
_SPECIAL_IN_PATTERN = r"[\\*?\[\]]"  # what a pattern of `exclude` would not take literally


class Hotspot(NamedTuple):
    """A folder or a note that holds far more than its share of the problems.

    Attributes:
        path: Its path, with a final slash if it is a folder.
        problems: How many errors and warnings it has that `--fix` and `allow-unwritten` leave.
        notes: How many notes it holds that are checked.
        pattern: What to add to `exclude`, so that it is checked no more.
    """

    path: str
    problems: int
    notes: int
    pattern: str


class Hotspots(NamedTuple):
    """A vault's hotspots, with the most problems first.

    Attributes:
        places: The hotspots, none of which lies in another.
        has_exclude: Whether the vault's settings have an `exclude` already.
    """

    places: list[Hotspot]
    has_exclude: bool


def find_hotspots(index: Index, findings: Sequence[Finding], scope: Scope) -> Hotspots:
    """Return the places that hold much of what is left after `--fix` and `allow-unwritten`."""
    paths = [finding.path for finding in findings if _is_problem(finding)]
    problems = _count_by_place(paths)
    least = max(_FEWEST_PROBLEMS, len(paths) * _LEAST_SHARE)
    crowded = [place for place, count in problems.most_common() if count >= least]

    checked = [path for path in index.checked_files_with(Trait.NOTE) if scope.has_path(path)]
    notes = _count_by_place(checked if crowded else [])
    dense = [
        place
        for place in crowded
        if problems[place] * len(checked) >= _LEAST_DENSITY * notes[place] * len(paths)
    ]
    narrowest = [
        place
        for place in dense
        if not any(
            _lies_in(inner, place) and problems[inner] >= problems[place] * _NEARLY_ALL
            for inner in dense
        )
    ]
    places = [
        Hotspot(place, problems[place], notes[place], make_exclude_pattern(index, place))
        for place in narrowest
        if place != FILE_NAME and not any(_lies_in(place, outer) for outer in narrowest)
    ]
    return Hotspots(places[:_MOST_HOTSPOTS], bool(index.config.exclude))


def make_exclude_pattern(index: Index, path: str) -> str:
    """Return the pattern for `exclude` that matches just this note, or this folder's files."""
    pattern = re.sub(_SPECIAL_IN_PATTERN, r"\\\g<0>", path)
    # Without a slash before it, a name at the top of the vault would match deeper ones too.
    deeper = f"/{fold(path)}"
    has_namesake = any(deeper in fold(other) for other in index.all_paths)
    return f"/{pattern}" if has_namesake or path.startswith(("#", "!", " ")) else pattern


def _is_problem(finding: Finding) -> bool:
    """Return whether a finding is an error or a warning that has no easier remedy."""
    return finding.severity is not Severity.HINT and not (finding.is_unwritten or finding.fixable)


def _count_by_place(paths: Iterable[str]) -> Counter[str]:
    """Count each path for itself, and for every folder above it but the vault's own."""
    counts = Counter(paths)
    for path, count in list(counts.items()):
        for folder in folders_above(path):
            if folder:
                counts[folder] += count
    return counts


def _lies_in(place: str, folder: str) -> bool:
    """Return whether a note or a folder is somewhere inside another folder."""
    return folder.endswith("/") and place != folder and place.startswith(folder)
