"""The JSON of the commands that run unattended: `watch`, `nightly` and `report`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, TypedDict

from vaultdag.reports.payloads.findings import FindingPayload, serialize_finding
from vaultdag.reports.payloads.queue import QueueItemPayload, serialize_queue_item

if TYPE_CHECKING:
    from vaultdag.reports.news import Problems


class ProblemsPayload(TypedDict):
    """Some findings, and some nodes of the review queue."""

    findings: list[FindingPayload]
    nodes: list[QueueItemPayload]


class WatchPayload(TypedDict):
    """One line of `watch`: what appeared and what cleared with a change to the vault."""

    appeared: ProblemsPayload
    cleared: ProblemsPayload


class VaultProblemsPayload(ProblemsPayload):
    """The new problems of one vault, which is named by its root folder."""

    vault: str


class NightlyPayload(TypedDict):
    """The output of `nightly`."""

    vaults: list[VaultProblemsPayload]


class ReportPayload(TypedDict):
    """The output of `report`: the file that was written, and the vaults that it covers."""

    out: str
    vaults: list[str]
    errors: list[str]  # one message for each vault that could not be checked


def serialize_watch(appeared: Problems, cleared: Problems) -> WatchPayload:
    """Return one line of `watch` as JSON."""
    return {"appeared": _serialize_problems(appeared), "cleared": _serialize_problems(cleared)}


def serialize_nightly(problems_by_root: Mapping[str, Problems]) -> NightlyPayload:
    """Return the JSON of `nightly`, given each vault's new problems."""
    return {
        "vaults": [
            {"vault": root, **_serialize_problems(problems)}
            for root, problems in problems_by_root.items()
        ]
    }


def _serialize_problems(problems: Problems) -> ProblemsPayload:
    return {
        "findings": [serialize_finding(finding) for finding in sorted(problems.findings.values())],
        "nodes": [serialize_queue_item(item) for item in problems.queue_items.values()],
    }
