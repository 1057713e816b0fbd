"""Choosing between versions of a prompt or model that a graph declares as a source."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Generic, TypeVar

Case = TypeVar("Case")
Version = TypeVar("Version")
Result = TypeVar("Result")


@dataclass(frozen=True)
class VersionScore(Generic[Version]):
    """How well one version did."""

    version: Version
    scores: list[float]  # one for each case, in order
    mean: float  # 0 if there are no cases


def compare_brains(
    cases: Iterable[Case],
    versions: Iterable[Version],
    run: Callable[[Case, Version], Result],
    score: Callable[[Result, Case], float],
) -> list[VersionScore[Version]]:
    """Run every version on the same cases, and return each version's scores and their mean."""
    cases = list(cases)
    compared = []
    for version in versions:
        scores = [score(run(case, version), case) for case in cases]
        mean = fmean(scores) if scores else 0.0
        compared.append(VersionScore(version, scores, mean))
    return compared
