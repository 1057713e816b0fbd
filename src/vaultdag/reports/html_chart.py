"""The small charts of a vault's counts over the past runs of `nightly`."""

from collections.abc import Sequence
from typing import NamedTuple

from vaultdag.reports.report_history import RunCounts

# The size of a chart, in the units of its SVG.
WIDTH = 240
HEIGHT = 48


class Point(NamedTuple):
    """One run's count, and where it is drawn."""

    date: str
    total: int
    x: int
    y: int


class Chart(NamedTuple):
    """One count over time. `tone` is the class in the style sheet that colours it."""

    title: str
    tone: str
    points: list[Point]


def draw_charts(history: Sequence[RunCounts]) -> list[Chart]:
    """Return a chart for each count that two runs or more have. Each has a scale of its own."""
    reviews = [(run.date, run.to_review) for run in history if run.to_review is not None]
    series = [
        ("Notes to review", "due", reviews),
        ("Errors", "error", [(run.date, run.errors) for run in history]),
        ("Warnings", "warning", [(run.date, run.warnings) for run in history]),
    ]
    return [Chart(title, tone, _place(counts)) for title, tone, counts in series if len(counts) > 1]


def _place(counts: list[tuple[str, int]]) -> list[Point]:
    """Return evenly spaced points for some dated counts, with zero at the bottom."""
    highest = max(count for _, count in counts) or 1
    step = WIDTH / (len(counts) - 1)
    return [
        Point(date, count, round(number * step), round(HEIGHT * (1 - count / highest)))
        for number, (date, count) in enumerate(counts)
    ]
