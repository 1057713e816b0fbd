"""The inside of an index, which its queries read and its updates change.

Only the modules of this package may use it.
"""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from vaultdag.graph.dag import Dag
from vaultdag.index.probes import Probes
from vaultdag.index.resolver import Resolver
from vaultdag.index.schema import IndexTables
from vaultdag.index.store import Store
from vaultdag.sources.files import Files
from vaultdag.sources.settings import Settings

# A run in which nothing has changed needs neither of these, so it does not import them.
if TYPE_CHECKING:
    from vaultdag.index.classifier import Classifier
    from vaultdag.index.names import Names


class Layout(NamedTuple):
    """What a walk of the vault finds besides the files themselves."""

    folders: list[str]  # with no final slash
    faults: dict[str, str]  # why a file cannot be opened, or why a `folder/` cannot be listed
    symlinks: list[str]


class WholeGraph(NamedTuple):
    """The vault's graph, with each node's file or glob in the order of `dag.nodes`."""

    dag: Dag
    paths: list[str]


class IndexState:
    """An index's tables, and the objects in memory that remember answers drawn from them."""

    def __init__(self, files: Files, settings: Settings, store: Store) -> None:
        self.store = store
        self.tables = IndexTables(store)
        self.probes = Probes(files, self.tables.probes)
        self.resolver = Resolver(self.tables.by_name)
        self.outside_resolver = Resolver(self.tables.outside_by_name)  # for files under `roots`
        self.graph: WholeGraph | None = None  # None until it is needed, and after it changes
        self._names: Names | None = None  # likewise
        self._settings = settings

    @cached_property
    def classifier(self) -> "Classifier":
        """Gives files their terms under the index's settings."""
        from vaultdag.index.classifier import Classifier

        return Classifier(self._settings)

    @property
    def names(self) -> "Names":
        """The sorted and searchable views of all names."""
        if self._names is None:
            from vaultdag.index.names import Names

            self._names = Names(self.tables, self.resolver)
        return self._names

    def get_layout(self) -> Layout:
        """Return the layout as of the last update."""
        tables = self.tables
        return Layout(tables.folders.get(), tables.walk_faults.get(), tables.symlinks.get())

    def set_layout(self, layout: Layout) -> None:
        """Store a new layout."""
        self.tables.folders.set(layout.folders)
        self.tables.walk_faults.set(layout.faults)
        self.tables.symlinks.set(layout.symlinks)

    def forget_resolved_links(self) -> None:
        """Drop what the resolvers remember, because a file came or went."""
        self.resolver = Resolver(self.tables.by_name)
        self.outside_resolver = Resolver(self.tables.outside_by_name)

    def forget_names(self) -> None:
        """Drop the cached lookups of names and the cached graph, because a name came or went."""
        self._names = None
        self.graph = None
