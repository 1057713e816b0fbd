"""Where to begin in a vault that has no reviews: what git says has moved since each note was written."""

from typing import NamedTuple

from vaultdag.freshness.states import Assessment
from vaultdag.notes.facts import Flag
from vaultdag.notes.kinds import is_note
from vaultdag.text import nfc
from vaultdag.vault.discovery import is_outside
from vaultdag.vault.git import Git
from vaultdag.vault.links import links_in


class Lag(NamedTuple):
    node: str
    path: str
    commits: int
    inputs: list[str]  # those that the commits touched


def lagging_notes(assessment: Assessment) -> list[Lag]:
    """Never-reviewed notes, by the commits to their inputs and embeds since their own last commit."""
    survey, vault = assessment.survey, assessment.survey.vault
    graph = vault.graph
    touched: dict[str, list[int]] = {}  # ages of the commits to each path, newest first
    for age, commit in enumerate(
        Git(vault.root).log(["", *filter(is_outside, vault.config.roots)], merges=False)
    ):
        for path in commit.blobs:
            touched.setdefault(path, []).append(age)
    for pattern in graph.globs:
        ages = {age for member in graph.resolver.members(pattern) for age in touched.get(nfc(member), ())}
        touched[nfc(pattern)] = sorted(ages)
    lags = []
    for path in filter(is_note, vault.notes):
        if assessment.reviewed(path) or path in vault.unchecked or nfc(path) not in touched:
            continue
        sources = {reading.path for reading in survey.readings.get(path, ())}
        sources |= {edge.path or "" for edge in links_in(vault, path) if edge.link.flags & Flag.EMBED}
        own = touched[nfc(path)][0]
        since = {
            source: [age for age in touched.get(nfc(source), ()) if age < own] for source in sorted(sources)
        }
        if commits := {age for ages in since.values() for age in ages}:
            lags.append(Lag(graph.key_of(path), path, len(commits), [s for s, ages in since.items() if ages]))
    return sorted(lags, key=lambda lag: (-lag.commits, lag.path))
