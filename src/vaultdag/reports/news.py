"""A vault's open items, each with an identity, so that one look can be compared with the last."""

from collections.abc import Collection
from dataclasses import dataclass

from vaultdag.errors import StateError
from vaultdag.findings.accepted import numbered
from vaultdag.findings.finding import HINT, Finding
from vaultdag.freshness.states import STALE
from vaultdag.masking.results import Masker
from vaultdag.reports.lint_text import finding_text
from vaultdag.reports.paint import Lines, Paint
from vaultdag.reports.payloads import Payload, entry_payload, finding_payload
from vaultdag.reports.queue_text import entry_lines
from vaultdag.reviews.queue import Entry
from vaultdag.workspace import Workspace

Key = tuple[str, ...]


@dataclass(frozen=True)
class Items:
    findings: dict[Key, Finding]
    entries: dict[Key, Entry]

    def __bool__(self) -> bool:
        return bool(self.findings or self.entries)

    @property
    def keys(self) -> set[Key]:
        return {*self.findings, *self.entries}

    def without(self, known: Collection[Key]) -> "Items":
        return Items(
            {key: found for key, found in self.findings.items() if key not in known},
            {key: entry for key, entry in self.entries.items() if key not in known},
        )

    def through(self, masker: Masker) -> "Items":
        return Items(
            {key: masker.finding(found) for key, found in self.findings.items()},
            {key: masker.entry(entry) for key, entry in self.entries.items()},
        )

    def payload(self) -> Payload:
        return {
            "findings": list(map(finding_payload, sorted(self.findings.values()))),
            "nodes": list(map(entry_payload, self.entries.values())),
        }

    def lines(self, paint: Paint) -> Lines:
        yield from (line.removeprefix("  ") for line in entry_lines(self.entries.values(), paint))
        for finding in sorted(self.findings.values()):
            yield from finding_text(finding, paint).split("\n")


def open_items(view: Workspace) -> Items:
    """Hints are no news."""
    refuse_empty(view)
    findings: dict[Key, Finding] = {}
    for finding, identity, number in numbered(
        f for f in view.lint().findings if f.severity != HINT
    ):
        findings["finding", *identity, *([str(number)] if number > 1 else [])] = finding
    tracker = view.freshness().tracker
    entries: dict[Key, Entry] = {}
    for entry in view.stale().nodes:
        # Reviewed and stale again between two looks, it has cleared and returned.
        review = (
            record.counter if entry.state == STALE and (record := tracker.record(entry.path)) else 0
        )
        entries["node", entry.node, entry.state, str(review)] = entry
    return Items(findings, entries)


def refuse_empty(view: Workspace) -> None:
    """An unmounted or unsynced vault must not pass for a clean one."""
    if len(view.index.packed_facts) <= len(view.index.reports):
        raise StateError(f"{view.root} holds no notes; is it mounted and synced?")
