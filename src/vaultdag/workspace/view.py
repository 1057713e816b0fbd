"""One look at a vault: its index, and the findings and states that follow from it."""

from __future__ import annotations

from collections.abc import Collection
from datetime import date
from typing import TYPE_CHECKING

from vaultdag.errors import StateError
from vaultdag.index.delta import Delta
from vaultdag.index.refresh import Overlay, apply_overlay, are_new_settings, refresh
from vaultdag.linter.linter import Linter
from vaultdag.sources.files import HAS_CHANGE_TIME
from vaultdag.sources.settings import Settings

if TYPE_CHECKING:
    from vaultdag.reviews.queue import Freshness


class VaultView:
    """An index, with the linter and the review states that are worked out from it."""

    def __init__(self, linter: Linter) -> None:
        self.index = linter.index
        self.linter = linter
        self.only_tracked = False  # whether the files that were never added to git are hidden
        self._freshness_by_day: dict[date | None, Freshness] = {}
        # Windows keeps no time of change, so there a walk can miss an edit that keeps the size and
        # the time of modification. A missed edit must never leave a note fresh.
        self._may_have_missed_edits = False

    def refresh(
        self,
        settings: Settings,
        paths: Collection[str] | None = None,
        *,
        is_expendable: bool = False,
        with_digests: bool = False,
    ) -> Delta:
        """Read these paths from the disk again, or with None whatever a walk finds changed.

        `is_expendable` promises that the view is thrown away if this fails, which is quicker.
        `with_digests` says that `freshness` will be called, which makes that quicker.
        """
        if settings.config.checks and are_new_settings(self.index, settings):
            from vaultdag.linter.engine import validate_checks  # it imports every rule

            validate_checks(settings.config)
        if settings.config.retired and are_new_settings(self.index, settings):
            from vaultdag.freshness.retired_filter import parse_retired  # it is slow to import

            parse_retired(self.index, settings.config.retired)
        self._freshness_by_day = {}
        self._may_have_missed_edits = paths is None and not HAS_CHANGE_TIME
        return refresh(
            self.index, settings, paths, is_expendable=is_expendable, with_digests=with_digests
        )

    def overlay(self, contents: Overlay) -> Delta:
        """Use these bytes in place of the files on disk. None hides a file."""
        self._freshness_by_day = {}
        return apply_overlay(self.index, contents)

    def fork(self) -> VaultView:
        """Return a copy that changes independently of this view."""
        copy = VaultView(self.linter.for_index(self.index.fork()))
        copy.only_tracked = self.only_tracked
        copy._may_have_missed_edits = self._may_have_missed_edits
        return copy

    def freshness(self, today: date | None = None) -> Freshness:
        """Return the review states as of `today`, working them out on first use.

        That first use also keeps a snapshot of any newly reviewed text, for later diffs.
        """
        # Imported here so that `lint` does not pay for them.
        from vaultdag.ledger.digests import list_tracked_files
        from vaultdag.reviews.queue import load_freshness

        if self._may_have_missed_edits:
            self.refresh(self.index.settings, list_tracked_files(self.index))
        if today not in self._freshness_by_day:
            freshness = load_freshness(self.index, today or date.today())
            if len(freshness.tracker.ledger) and not self.index.parsed_count:
                raise StateError(
                    f"{self.index.root} has reviews but no notes; is it mounted and synced?"
                )
            freshness.snapshot_reviewed_inputs()
            self._freshness_by_day[today] = freshness
        return self._freshness_by_day[today]
