"""Choosing the plugins of a run: those that are installed, and those that the user names."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from vaultdag.sources.entry_points import find_entry_points, list_trusted_folders

if TYPE_CHECKING:
    from vaultdag.findings.note_rule import NoteRule


def load_plugins(root: str, files: Sequence[str] = ()) -> Sequence["NoteRule"]:
    """Return the rules of the installed plugins and of some files, for the vault at `root`.

    The vault has no say in this. Raise `PluginError` for a plugin that cannot be loaded.
    """
    folders = list_trusted_folders(root)
    entry_points = find_entry_points(folders)
    if not entry_points and not files:
        return ()
    from vaultdag.plugin.loading import load_rules  # Most runs have no plugins.

    return load_rules(entry_points, files, folders)
