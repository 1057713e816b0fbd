"""The JSON of `init`."""

from typing import TypedDict

from vaultdag.adoption.results import InitResult
from vaultdag.index.provenance import PropertyUsage
from vaultdag.reports.payloads.queue import QueueItemPayload, serialize_queue_item


class UsagePayload(TypedDict):
    """How much one property is used to list inputs."""

    name: str
    notes: int
    entries: int
    tracked: int


class UnknownHistoryPayload(TypedDict):
    """The notes whose last review git cannot tell, all for one reason."""

    cause: str
    paths: list[str]


class NoisePayload(TypedDict):
    """A property or a section whose changes are all that makes some notes stale."""

    kind: str
    name: str
    notes: int


class OfferPayload(TypedDict):
    """A setting that `init` offers."""

    kind: str
    findings: int
    names: list[str]
    pattern: str | None


class AdoptionPayload(TypedDict):
    """The output of `init`."""

    properties: list[UsagePayload]
    offered: list[UsagePayload]
    roots: list[str]
    seeded: int
    written: list[str]
    nodes: list[QueueItemPayload]
    unknown: list[UnknownHistoryPayload]
    exclude: str | None
    offers: list[OfferPayload]
    noise: list[NoisePayload]
    retired: str | None


def serialize_adoption(adoption: InitResult) -> AdoptionPayload:
    """Return the JSON of `init`."""
    return {
        "properties": [_serialize_usage(usage) for usage in adoption.properties],
        "offered": [_serialize_usage(usage) for usage in adoption.offered],
        "roots": adoption.roots,
        "seeded": adoption.seeded,
        "written": adoption.written,
        "nodes": [serialize_queue_item(item) for item in adoption.nodes],
        "unknown": [
            {"cause": reason, "paths": paths} for reason, paths in adoption.unknown.items()
        ],
        "exclude": adoption.exclude,
        "offers": [
            {
                "kind": offer.kind,
                "findings": offer.findings,
                "names": list(offer.names),
                "pattern": offer.pattern,
            }
            for offer in adoption.offers
        ],
        "retired": adoption.retirement.filter if adoption.retirement else None,
        "noise": [
            {"kind": noise.kind, "name": noise.name, "notes": noise.notes}
            for noise in adoption.noise
        ],
    }


def _serialize_usage(usage: PropertyUsage) -> UsagePayload:
    return {
        "name": usage.name,
        "notes": usage.notes,
        "entries": usage.entries,
        "tracked": usage.tracked,
    }
