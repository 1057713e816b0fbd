"""Working out which nodes a delta may have changed the state of."""

from typing import NamedTuple

from vaultdag.freshness.retirement import find_retired, take_notes_to_retest
from vaultdag.graph.dag import NodeKind, reach
from vaultdag.index.delta import Subscriber
from vaultdag.index.index import Index
from vaultdag.index.schema import TrackerTables
from vaultdag.ledger.digests import WHOLE_FILE, Digests, is_view
from vaultdag.ledger.ledger import Ledger


class Invalidated(NamedTuple):
    """What a `Tracker` must look at again.

    Attributes:
        paths: The files and globs that changed or whose records did, and their readers.
        keys: The keys of the records that changed.
    """

    paths: set[str]
    keys: set[str]


def refresh_digests(index: Index, ledger: Ledger, digests: Digests) -> Invalidated:
    """Bring the digests up to date with the index, and return what a tracker must look at again.

    This takes the ledger's pending changes. The index's delta stays pending until the tracker
    has caught up.
    """
    delta = index.pending_delta(Subscriber.TRACKER)
    edited = digests.invalidate(delta)
    ledger_changes = ledger.take_changes(all_keys=delta is None)

    paths = edited | ledger_changes.paths
    if delta is None:
        tables = index.open_tables(TrackerTables)
        paths.update(index.node_paths, tables.paths_to_check, tables.retired)
        paths.update(find_retired(index))
    else:
        paths.update(delta.nodes, take_notes_to_retest(index, delta))

    # A projection is seen through, so any change to one or to its inputs reaches its readers.
    changed = edited | {path for path in paths if index.kind_of(path) == NodeKind.PROJECTION}
    for path in changed | _find_projections_over(index, changed):
        paths.update(index.readers(path))

    _load_digests(index, digests, paths)
    return Invalidated(paths, ledger_changes.keys)


def _find_projections_over(index: Index, paths: set[str]) -> set[str]:
    """Return the projections that read one of these paths, directly or through one another."""
    if not index.declared_keys:
        return set()

    def list_projections_reading(path: str) -> list[str]:
        return [
            reader for reader in index.readers(path) if index.kind_of(reader) == NodeKind.PROJECTION
        ]

    return set(reach(paths, list_projections_reading))


def _load_digests(index: Index, digests: Digests, paths: set[str]) -> None:
    """Work out the digests of these nodes and of their inputs, in one batch."""
    parts = [(path, WHOLE_FILE) for path in paths if index.is_node(path)]
    views = []
    for path in paths:
        for entry in index.inputs(path):
            if entry.resolved_path:
                parts.append((entry.resolved_path, entry.anchor))
                if is_view(entry.resolved_path, entry.anchor):
                    views.append((entry.resolved_path, entry.anchor, path))
    digests.load(parts)
    for base, name, reader in views:
        digests.of(base, name, reader=reader)  # which finds out whether the view can be run
    for path in paths:
        if index.is_glob(path):
            digests.of(path)  # which finds out whether all its members can be read
