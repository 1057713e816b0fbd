"""What a report says about one vault, whatever its format."""

from collections import Counter
from dataclasses import dataclass
from urllib.parse import quote

from vaultdag.freshness.queue import Entry, Queue
from vaultdag.freshness.states import STATES
from vaultdag.masking.results import Masker
from vaultdag.rules.finding import Finding, LintResult
from vaultdag.sources.config import SEVERITIES
from vaultdag.syntax.properties import Name
from vaultdag.workspace import Workspace

MOST_DIFFED = 200  # entries
MOST_LISTED = 10_000  # findings, and entries; a browser labours over more


@dataclass(frozen=True)
class Overview:
    name: str
    root: str
    lint: LintResult
    queue: Queue
    findings: list[Finding]  # masked, and the gravest if there are too many
    entries: list[Entry]  # masked, and the first of them with diffs
    bases: dict[str, str]  # by path
    arrows: list[tuple[str, str]]  # keys, from input to reader, among what is not fresh

    @property
    def by_rule(self) -> list[tuple[str, str, int]]:
        counts = Counter((finding.severity, finding.rule) for finding in self.lint.findings)
        rows = [(severity, rule, count) for (severity, rule), count in counts.items()]
        return sorted(rows, key=lambda row: (SEVERITIES.index(row[0]), -row[2], row[1]))

    @property
    def by_state(self) -> list[tuple[str, int]]:
        counts = Counter(entry.state for entry in self.queue.nodes)
        return [(state, counts[state]) for state in STATES if counts[state]]


def overview_of(view: Workspace) -> Overview:
    """`view` is pinned."""
    index, freshness = view.index, view.freshness()
    masker, queue, survey = Masker(index), freshness.queue, freshness.survey
    diffed = [entry.path for entry in queue.nodes if entry.causes][:MOST_DIFFED]
    detailed = dict(zip(diffed, freshness.entries(diffed, with_diffs=True), strict=True))
    entries = [masker.entry(detailed.get(entry.path, entry)) for entry in queue.nodes[:MOST_LISTED]]
    keys = {entry.path: entry.node for entry in entries}
    arrows = [
        (keys[r.path], key) for path, key in keys.items() for r in survey.readings(path) if r.path in keys
    ]
    bases = {path: masker.text(path, index.text_of(path, Name.BASIS)) for path in diffed}
    lint = view.lint()
    gravest = sorted(lint.findings, key=lambda finding: SEVERITIES.index(finding.severity))[:MOST_LISTED]
    findings = list(map(masker.finding, gravest))
    return Overview(view.name, view.root, lint, queue, findings, entries, bases, list(dict.fromkeys(arrows)))


def obsidian_url(vault: str, path: str) -> str:
    """By the vault's name, so that the link works on any machine and gives no folder away."""
    name, file = (quote(text, safe="", errors="surrogateescape") for text in (vault, path))
    return f"obsidian://open?vault={name}&file={file}"
