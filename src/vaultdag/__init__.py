"""Lint an Obsidian-style vault, and learn which notes to revisit, why, and in what order."""

from typing import TYPE_CHECKING

__version__ = "0.2.0"

_HOMES = {
    "workspace": "open_vault Workspace",
    "errors": "VaultdagError",
    "graph.dag": "Dag Node",
    "graph.checks": "validate slice_parity",
    "neuro.js_json": "stable_stringify",
    "neuro.canonical": "canonical_for canonical_map drifted_keys is_stamped sha256hex12",
    "neuro.brains": "compare_brains",
    "index.refresh": "dag_from_files",
    "diagrams.mermaid": "render_mermaid",
    "diagrams.text": "extract_dag_block write_dag_block",
}

if TYPE_CHECKING:
    from vaultdag.diagrams.mermaid import render_mermaid
    from vaultdag.diagrams.text import extract_dag_block, write_dag_block
    from vaultdag.errors import VaultdagError
    from vaultdag.graph.checks import slice_parity, validate
    from vaultdag.graph.dag import Dag, Node
    from vaultdag.index.refresh import dag_from_files
    from vaultdag.neuro.brains import compare_brains
    from vaultdag.neuro.canonical import (
        canonical_for,
        canonical_map,
        drifted_keys,
        is_stamped,
        sha256hex12,
    )
    from vaultdag.neuro.js_json import stable_stringify
    from vaultdag.workspace import Workspace, open_vault
else:

    def __getattr__(name: str) -> object:
        """Each name is imported when it is first used, so that the command line starts quickly."""
        from importlib import import_module

        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"vaultdag.{module}"), name)
        raise AttributeError(f"module 'vaultdag' has no attribute {name!r}")


__all__ = [
    "Dag",
    "Node",
    "VaultdagError",
    "Workspace",
    "canonical_for",
    "canonical_map",
    "compare_brains",
    "dag_from_files",
    "drifted_keys",
    "extract_dag_block",
    "is_stamped",
    "open_vault",
    "render_mermaid",
    "sha256hex12",
    "slice_parity",
    "stable_stringify",
    "validate",
    "write_dag_block",
]
