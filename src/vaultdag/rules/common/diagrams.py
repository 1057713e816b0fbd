"""The diagram blocks of a vault, and what they depend on, for the rules that check them."""

from typing import TYPE_CHECKING

from vaultdag.index.delta import Subject, Topic
from vaultdag.index.index import Index
from vaultdag.index.probes import ProbeKind
from vaultdag.sources.shared_state import STATE_FOLDER
from vaultdag.syntax.facts import MarkerRole

if TYPE_CHECKING:
    from vaultdag.diagrams.blocks import Page

_DIAGRAM_MARKERS = (MarkerRole.DIAGRAM_START, MarkerRole.DIAGRAM_END)
_NEURO_FOLDER = ".neuro-pil/"  # neuro's stamp, from which reviews may be imported


def read_diagram_pages(index: Index) -> "list[Page]":
    """Return each note that has diagram markers, with its blocks compared to the graph."""
    if not index.checked_files_with(*_DIAGRAM_MARKERS):
        return []
    from vaultdag.diagrams.blocks import Diagrams  # slow to import, and most vaults have none

    return Diagrams(index).pages


def watch_diagram_dependencies(index: Index) -> list[Subject]:
    """Return the changes that can outdate a diagram, and have the index watch for them.

    They depend on the options that the vault's blocks use. Looking for an option's name anywhere
    in the markers may find one too many, which only costs a needless check.
    """
    dependencies: list[Subject] = [*_DIAGRAM_MARKERS]
    paths = index.checked_files_with(MarkerRole.DIAGRAM_START)
    if not paths:
        return dependencies
    checksums = index.watch(ProbeKind.FOLDER, f"{STATE_FOLDER}/")
    dependencies += [Topic.GRAPH, Topic.NAMES, checksums]
    options = " ".join(
        marker.text for path in paths for marker in index.facts(path).markers
    ).lower()
    if "links" in options or "status" in options:
        dependencies.append(Topic.EDITS)
    if "status" in options:
        dependencies.append(index.watch(ProbeKind.TODAY))
        dependencies.append(index.watch(ProbeKind.FOLDER, _NEURO_FOLDER))
    return dependencies
