"""How much a report holds of one vault, so that it opens quickly however large the vault is."""

from typing import NamedTuple


class Limits(NamedTuple):
    """The most that a report shows of each thing. Whatever is left out is still counted.

    Attributes:
        changes: Changed inputs.
        stale_rows: Notes listed under all the changes together.
        other_rows: Notes listed in each other state.
        diff_characters: The length of all the diffs together.
        groups: Groups of findings, for each rule.
        findings: Findings listed under the groups of each rule.
    """

    changes: int
    stale_rows: int
    other_rows: int
    diff_characters: int
    groups: int
    findings: int


PAGE_LIMITS = Limits(
    changes=500,
    stale_rows=1500,
    other_rows=500,
    diff_characters=2_000_000,
    groups=10_000,
    findings=2000,
)
# Obsidian is slow to open a very long note.
NOTE_LIMITS = Limits(
    changes=100,
    stale_rows=300,
    other_rows=200,
    diff_characters=300_000,
    groups=500,
    findings=500,
)
