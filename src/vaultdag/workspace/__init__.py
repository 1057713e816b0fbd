"""What `open_vault` returns: the one interface beneath every front end."""

from vaultdag.workspace.modes import LiveWorkspace, PinnedWorkspace, Workspace, open_vault
from vaultdag.workspace.view import VaultView

__all__ = ["LiveWorkspace", "PinnedWorkspace", "VaultView", "Workspace", "open_vault"]
