"""The JSON of `properties`."""

from __future__ import annotations

from typing import TYPE_CHECKING, NotRequired, TypedDict

from vaultdag.reports.payloads.moves import MentionPayload, serialize_mention

if TYPE_CHECKING:
    from vaultdag.properties.results import (
        Inventory,
        PropertyEditResult,
        PropertySummary,
        Requirements,
        SkippedNote,
        SuggestedCheck,
    )


class SkippedPayload(TypedDict):
    """A note that was not counted or not edited, and why."""

    path: str
    reason: str


class PropertyPayload(TypedDict):
    """One property. Its types and values come with the most common first."""

    name: str
    notes: int
    empty: int
    types: list[str]
    values: dict[str, int]


class InventoryPayload(TypedDict):
    """The output of `properties`."""

    properties: list[PropertyPayload]
    skipped: list[SkippedPayload]


class CheckPayload(TypedDict):
    """A suggested check, with the number of notes that it selects."""

    name: str
    where: str | None
    notes: int
    properties: dict[str, Requirements]


class SuggestionsPayload(TypedDict):
    """The output of `properties --suggest`."""

    checks: list[CheckPayload]


class PropertyEditPayload(TypedDict):
    """The output of `properties` with `--rename`, `--set` or `--unset`."""

    edited: list[str]  # the notes whose properties changed
    updated: list[str]  # the bases and settings that followed a rename
    skipped: list[SkippedPayload]
    mentions: list[MentionPayload]
    diff: NotRequired[str]  # with --dry-run


def serialize_inventory(inventory: Inventory) -> InventoryPayload:
    """Return the JSON of `properties`, which has every value."""
    return {
        "properties": [_serialize_property(summary) for summary in inventory.properties],
        "skipped": [_serialize_skipped(note) for note in inventory.skipped],
    }


def serialize_suggestions(checks: list[SuggestedCheck]) -> SuggestionsPayload:
    """Return the JSON of `properties --suggest`."""
    return {"checks": [_serialize_check(check) for check in checks]}


def serialize_property_edit(
    result: PropertyEditResult, *, diff: str | None = None
) -> PropertyEditPayload:
    """Return the JSON of an edit. `diff` shows the changes that a dry run would make."""
    payload: PropertyEditPayload = {
        "edited": [change.path for change in result.edits],
        "updated": [change.path for change in result.other_edits],
        "skipped": [_serialize_skipped(note) for note in result.skipped],
        "mentions": [serialize_mention(mention) for mention in result.mentions],
    }
    if diff is not None:
        payload["diff"] = diff
    return payload


def _serialize_property(summary: PropertySummary) -> PropertyPayload:
    return {
        "name": summary.name,
        "notes": summary.notes,
        "empty": summary.empty,
        "types": list(summary.types),
        "values": summary.values,
    }


def _serialize_check(check: SuggestedCheck) -> CheckPayload:
    return {
        "name": check.name,
        "where": check.where,
        "notes": check.notes,
        "properties": check.properties,
    }


def _serialize_skipped(note: SkippedNote) -> SkippedPayload:
    return {"path": note.path, "reason": note.reason}
