"""The methods of a workspace that list and edit properties.

Each takes `paths` to choose notes or folders, and `where` to narrow them with a filter or a view.
`today` sets the filter's clock. Each edit is one step of `undo`, and names the notes that it had
to leave alone.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from vaultdag.index.note_lookup import parse_typed_path
from vaultdag.workspace.base import Paths, as_list, retry_if_cache_is_damaged
from vaultdag.workspace.commands import Commands

if TYPE_CHECKING:
    from datetime import date

    from vaultdag.properties.results import Inventory, PropertyEditResult, SuggestedCheck
    from vaultdag.properties.selection import NoteChoice


class PropertyCommands(Commands):
    """What can be asked about a vault's properties, and done to them."""

    @retry_if_cache_is_damaged
    def properties(
        self, paths: Paths = (), *, where: str | None = None, today: date | None = None
    ) -> Inventory:
        """Return each property that the notes have, with its count, its types and its values."""
        from vaultdag.properties.inventory import take_inventory

        choice = self._choose_notes(paths, where, today)
        with self._reading() as view:
            return take_inventory(view.index, choice)

    @retry_if_cache_is_damaged
    def suggest_checks(
        self, paths: Paths = (), *, where: str | None = None, today: date | None = None
    ) -> list[SuggestedCheck]:
        """Return checks that describe what most notes of a folder or a tag already do."""
        from vaultdag.properties.suggestions import suggest_checks

        choice = self._choose_notes(paths, where, today)
        with self._reading() as view:
            return suggest_checks(view.index, choice, view.linter.rules)

    @retry_if_cache_is_damaged
    def rename_property(
        self,
        old: str,
        new: str,
        paths: Paths = (),
        *,
        where: str | None = None,
        today: date | None = None,
        dry_run: bool = False,
    ) -> PropertyEditResult:
        """Rename a property.

        Over the whole vault, bases, settings, reviews and accepted findings follow it.
        """
        from vaultdag.linter.acceptance import plan_accepted_after_property_rename
        from vaultdag.properties.rename import plan_rename

        choice = self._choose_notes(paths, where, today)
        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_rename(transaction.index, choice, old, new)
            if edit and choice.is_whole_vault:
                edit = edit.then(plan_accepted_after_property_rename(transaction.index, old, new))
            transaction.commit(edit)
        return result

    @retry_if_cache_is_damaged
    def set_property(
        self,
        name: str,
        value: str,
        paths: Paths = (),
        *,
        where: str | None = None,
        today: date | None = None,
        dry_run: bool = False,
    ) -> PropertyEditResult:
        """Give a property a value, which is written as YAML. A note that lacks it gains it."""
        from vaultdag.properties.edits import plan_set

        choice = self._choose_notes(paths, where, today)
        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_set(transaction.index, choice, name, value)
            transaction.commit(edit)
        return result

    @retry_if_cache_is_damaged
    def unset_property(
        self,
        name: str,
        paths: Paths = (),
        *,
        where: str | None = None,
        today: date | None = None,
        dry_run: bool = False,
    ) -> PropertyEditResult:
        """Remove a property, with its value."""
        from vaultdag.properties.edits import plan_unset

        choice = self._choose_notes(paths, where, today)
        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_unset(transaction.index, choice, name)
            transaction.commit(edit)
        return result

    def _choose_notes(self, paths: Paths, where: str | None, today: date | None) -> NoteChoice:
        """Return a choice of notes. Raise `UsageError` for a path that is not in the vault."""
        from vaultdag.properties.selection import NoteChoice

        given = as_list(paths)
        self._make_scope(given)
        inside = [parse_typed_path(self.root, path) for path in given]
        return NoteChoice(inside, where, today)
