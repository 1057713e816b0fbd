"""Shared by the three diagram rules."""

from typing import TYPE_CHECKING

from vaultdag.notes.facts import Role
from vaultdag.vault.vault import Vault

if TYPE_CHECKING:
    from vaultdag.diagrams.blocks import Page


def pages(vault: Vault) -> "list[Page]":
    """Most vaults have no markers, and should not pay for importing what draws diagrams."""
    if not vault.marked(Role.DIAGRAM_START) and not vault.marked(Role.DIAGRAM_END):
        return []
    from vaultdag.diagrams.blocks import all_pages

    return all_pages(vault)
