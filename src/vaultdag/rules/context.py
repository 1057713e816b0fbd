"""What the rules share during one run."""

from functools import cached_property
from typing import TYPE_CHECKING

from vaultdag.graph.checks import Violation
from vaultdag.index.delta import Topic
from vaultdag.index.index import Index
from vaultdag.index.links import Edge, links_in
from vaultdag.index.near_miss import MOVED, NearMiss
from vaultdag.index.probes import FOLDER, TODAY
from vaultdag.rules.finding import Finding
from vaultdag.sources.records import STATE_FOLDER
from vaultdag.sources.renames import Fates
from vaultdag.syntax.facts import Flag, Link, Role
from vaultdag.syntax.properties import Name

if TYPE_CHECKING:
    from vaultdag.diagrams.blocks import Page


class Context:
    def __init__(self, index: Index, fates: Fates) -> None:
        self.index = index
        self.fates = fates
        self.is_blind = index.has_unopened  # a note that cannot be opened may hold any link
        self.originals: dict[str, str] = {}  # for each twin that was compared, the first with its content
        self._links: tuple[str, dict[int, Edge]] = ("", {})

    def links(self, path: str) -> list[Edge]:
        """The links that can be findings. Those in input properties are judged as inputs."""
        return links_in(self.index, path, without=Flag.QUIET, inputs=False)

    def link_at(self, finding: Finding) -> Link | None:
        if self._links[0] != finding.path:
            self._links = (
                finding.path,
                {edge.link.start: edge for edge in links_in(self.index, finding.path, without=0)},
            )
        edge = self._links[1].get(finding.start)
        return edge.link if edge else None

    def near_miss(self, link: Link) -> NearMiss | None:
        """Best of all is where git or the ledger says that the file went."""
        once = [] if self.is_blind else self.fates.once_named(link.target)
        trails = filter(None, map(self.fates.trail, once))
        if paths := sorted({path for trail in trails if (path := self.index.resolver.at(trail[-1]))}):
            return NearMiss(MOVED, paths)
        return self.index.names.near_misses.of(
            link.target, is_embed=bool(link.flags & Flag.EMBED) and not once
        )

    def placed(self, violation: Violation, help: str | None = None) -> Finding:
        """A fault of the graph, at the entry that it names or else at the node's key."""
        index, path = self.index, self.index.dag_paths[violation.position]
        inputs = index.inputs(path) if violation.input else []
        entries = [
            found for found in inputs if found.path and index.key_of(found.path) == violation.input
        ] or inputs
        return Finding.at(
            path,
            entries[0] if entries else index.facts(path).properties.first(Name.NODE),
            violation.message,
            help,
        )

    @cached_property
    def pages(self) -> "list[Page]":
        if not self.index.having(Role.DIAGRAM_START, Role.DIAGRAM_END):
            return []
        from vaultdag.diagrams.blocks import Diagrams  # which most vaults need not pay for

        return Diagrams(self.index).pages


def diagram_topics(index: Index) -> set[str]:
    """What the diagram rules need, which depends on the options that the vault's blocks use."""
    paths = index.having(Role.DIAGRAM_START)
    options = " ".join(marker.text for path in paths for marker in index.facts(path).markers).lower()
    topics = {Role.DIAGRAM_START, Role.DIAGRAM_END}
    if paths:
        topics |= {Topic.GRAPH, Topic.NAMES, index.probes.topic(FOLDER, f"{STATE_FOLDER}/")}
    if "links" in options:
        topics.add(Topic.EDITS)
    if "status" in options:
        topics |= {Topic.EDITS, index.probes.topic(TODAY), index.probes.topic(FOLDER, ".neuro-pil/")}
    return topics
