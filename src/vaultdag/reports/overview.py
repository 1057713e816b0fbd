"""What a report says about one vault, whatever its format."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import PurePath
from urllib.parse import quote

from vaultdag.findings.finding import Group, LintResult, grouped
from vaultdag.freshness.states import MOST_PRESSING
from vaultdag.groups import by_key
from vaultdag.index.index import Index
from vaultdag.masking.results import Masker
from vaultdag.reviews.queue import Entry, Queue
from vaultdag.sources.config import SEVERITIES
from vaultdag.sources.discovery import is_hidden, is_outside
from vaultdag.syntax.properties import Name
from vaultdag.workspace import Workspace

MOST_DIFFED = 1000  # entries
MOST_LISTED = 10_000  # entries; a browser labours over more
MOST_OF_A_RULE = 2000


@dataclass(frozen=True)
class Overview:
    name: str
    root: str
    today: date
    lint: LintResult
    queue: Queue
    groups: list[tuple[Group, int]]  # masked and trimmed, each with its full size
    entries: list[Entry]  # masked, and the first of them with diffs
    bases: dict[str, str]  # by path
    urls: dict[str, str | None]
    arrows: list[tuple[str, str]]  # keys, from input to reader, among what is not fresh

    @property
    def by_state(self) -> list[tuple[str, int]]:
        counts = Counter(entry.state for entry in self.queue.nodes)
        return [(state, counts[state]) for state in MOST_PRESSING if counts[state]]

    @property
    def counts(self) -> Counter[str]:
        """By state and by severity."""
        states = [entry.state for entry in self.queue.nodes]
        return Counter(states + [finding.severity for finding in self.lint.findings])

    @property
    def readers(self) -> dict[str, list[str]]:
        return by_key(self.arrows)

    @property
    def next_entry(self) -> Entry | None:
        return next((entry for entry in self.entries if entry.is_ready), None)


def overview_of(view: Workspace) -> Overview:
    """`view` is pinned."""
    index, freshness = view.index, view.freshness()
    masker, queue, tracker = Masker(index), freshness.queue, freshness.tracker
    diffed = [entry.path for entry in queue.nodes if entry.causes][:MOST_DIFFED]
    detailed = dict(zip(diffed, freshness.entries(diffed, with_diffs=True), strict=True))
    entries = [masker.entry(detailed.get(entry.path, entry)) for entry in queue.nodes[:MOST_LISTED]]
    keys = {entry.path: entry.node for entry in entries}
    read = ((reading.path, path) for path in keys for reading in tracker.readings(path))
    arrows = {(keys[start], keys[end]): None for start, end in read if start in keys}
    bases = {path: masker.text(path, index.text_of(path, Name.BASIS)) for path in diffed}
    groups = _trimmed_groups(lint := view.lint(), masker)
    paths = {*keys, *(finding.path for group, _ in groups for finding in group.findings)}
    urls = {path: obsidian_url(index, path) for path in paths}
    today = freshness.assessment.today
    return Overview(
        view.name, view.root, today, lint, queue, groups, entries, bases, urls, list(arrows)
    )


def _trimmed_groups(lint: LintResult, masker: Masker) -> list[tuple[Group, int]]:
    """Each rule has its own cap, so that none crowds another out. Causes that come once are put together."""
    groups = lint.groups
    alone = [group.findings[0]._replace(cause="") for group in groups if len(group.findings) == 1]
    rest = [
        f
        for group in groups
        if len(group.findings) > 1 and not group.subject
        for f in group.findings
    ]
    trimmed, shown = [], Counter[str]()
    for group in (
        *(g for g in groups if len(g.findings) > 1 and g.subject),
        *grouped(sorted(alone + rest)),
    ):
        room = MOST_OF_A_RULE - shown[group.rule]
        room = min(room, MOST_OF_A_RULE // 10) if group.subject else room
        kept = list(map(masker.finding, group.findings[:room]))
        shown[group.rule] += len(kept)
        if kept:
            suggestion = kept[0].suggestion if group.subject else None
            trimmed.append(
                (Group(group.rule, kept[0].cause, suggestion, kept), len(group.findings))
            )
    return sorted(
        trimmed, key=lambda row: (SEVERITIES.index(row[0].severity), not row[0].subject, -row[1])
    )


def titles(overviews: Sequence[Overview]) -> list[str]:
    """Vaults of one name get as many of the folders above them as tell them apart."""
    paths = [PurePath(overview.root).parts for overview in overviews]

    def title(parts: tuple[str, ...]) -> str:
        others = [other for other in paths if other != parts]
        length = next(n for n in count(1) if all(other[-n:] != parts[-n:] for other in others))
        return "/".join(parts[-length:])

    return list(map(title, paths))


def obsidian_url(index: Index, path: str) -> str | None:
    """By the vault's name, so that it works on any machine. None for what Obsidian cannot open."""
    if path not in index.signatures or is_outside(path) or is_hidden(path):
        return None
    vault = os.path.basename(index.root)
    name, file = (quote(text, safe="", errors="surrogateescape") for text in (vault, path))
    return f"obsidian://open?vault={name}&file={file}"
