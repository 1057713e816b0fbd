"""What a rule is, and what it is given."""

from collections.abc import Callable, Iterable, Iterator
from collections.abc import Set as AbstractSet
from functools import cached_property
from itertools import chain
from textwrap import dedent
from typing import TYPE_CHECKING, Any, NamedTuple

from vaultdag.findings.finding import Finding
from vaultdag.graph.checks import Violation
from vaultdag.index.delta import Topic
from vaultdag.index.index import Index
from vaultdag.index.links import Edge, links_in
from vaultdag.index.near_miss import MOVED, NearMiss
from vaultdag.index.probes import FOLDER, TODAY
from vaultdag.index.terms import Trait
from vaultdag.sources.renames import Fates
from vaultdag.sources.shared_state import STATE_FOLDER
from vaultdag.syntax.facts import Flag, Link, Role
from vaultdag.syntax.properties import Name
from vaultdag.write.splice import Splice

if TYPE_CHECKING:
    from vaultdag.diagrams.blocks import Page

Findings = Iterator[Finding]


class Context:
    """What the rules share during one run."""

    def __init__(self, index: Index, fates: Fates) -> None:
        self.index = index
        self.fates = fates
        self.is_blind = index.has_unopened  # a note that cannot be opened may hold any link
        self.originals: dict[
            str, str
        ] = {}  # for each twin that was compared, the first with its content
        self._links: dict[str, dict[int, Link]] = {}  # of the last file that was asked about

    def links(self, path: str) -> list[Edge]:
        """The links that can be findings. Those in input properties are judged as inputs."""
        return links_in(self.index, path, without=Flag.QUIET, inputs=False)

    def link_at(self, finding: Finding) -> Link | None:
        if finding.path not in self._links:
            self._links = {
                finding.path: {link.start: link for link in self.index.facts(finding.path).links}
            }
        return self._links[finding.path].get(finding.start)

    def near_miss(self, link: Link) -> NearMiss | None:
        """Best of all is where git or the ledger says that the file went."""
        once = [] if self.is_blind else self.fates.once_named(link.target)
        trails = filter(None, map(self.fates.trail, once))
        if paths := sorted(
            {path for trail in trails if (path := self.index.resolver.at(trail[-1]))}
        ):
            return NearMiss(MOVED, paths)
        is_embed = bool(link.flags & Flag.EMBED) and not once
        return self.index.names.near_misses.of(link.target, is_embed=is_embed)

    def placed(self, violation: Violation, help: str | None = None) -> Finding:
        """A fault of the graph, at the entry that it names or else at the node's key."""
        index, path = self.index, self.index.dag_paths[violation.position]
        inputs = index.inputs(path) if violation.input else []
        named = (
            found for found in inputs if found.path and index.key_of(found.path) == violation.input
        )
        place = next(chain(named, inputs), None) or index.facts(path).properties.first(Name.NODE)
        return Finding.at(path, place, violation.message, help)

    @cached_property
    def pages(self) -> "list[Page]":
        if not self.index.having(Role.DIAGRAM_START, Role.DIAGRAM_END):
            return []
        from vaultdag.diagrams.blocks import Diagrams  # which most vaults need not pay for

        return Diagrams(self.index).pages


class Remedy(NamedTuple):
    """One way to mend a finding, as splices of its file. A fixable finding's first is the right one."""

    title: str
    splices: list[Splice]


FileCheck = Callable[[Context, str], Findings]
VaultCheck = Callable[[Context], Findings]
Fix = Callable[[Context, Finding, bytes], list[Remedy]]


class Rule(NamedTuple):
    name: str
    severity: str
    check: Callable[..., Findings]
    fix: Fix | None = None
    traits: tuple[
        str, ...
    ] = ()  # it checks each file that has one, whenever that file is in the delta
    needs: Callable[[Index], Iterable[str]] = lambda _: ()  # or else the vault, on these topics
    trusts_properties: bool = (
        False  # so it says nothing of a broken note, whose properties are guessed at
    )
    checks_copies: bool = False  # a sync conflict's copy is otherwise left alone
    records: Callable[[Context, list[Finding]], Any] | None = None  # a fix's change to shared state

    def unchecked(self, index: Index) -> AbstractSet[str]:
        return index.filed.of(Trait.EXCLUDED) if self.checks_copies else index.unchecked

    @property
    def explanation(self) -> str:
        """A line of summary, why it matters, and a failing and a passing vault, which the tests run."""
        summary, _, rest = (self.check.__doc__ or "").partition("\n")
        return f"{summary}\n{dedent(rest)}".strip()

    @property
    def description(self) -> str:
        """The explanation without its examples, as one paragraph."""
        return " ".join(self.explanation.partition("Fails:")[0].split())

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]


def file_rule(
    name: str, severity: str, *traits: str, **options: Any
) -> Callable[[FileCheck], Rule]:
    return lambda check: Rule(name, severity, check, traits=traits, **options)


def vault_rule(
    name: str, severity: str, *topics: str, **options: Any
) -> Callable[[VaultCheck], Rule]:
    """It is also run again when a file that it has reported is in the delta."""
    options.setdefault("needs", lambda _: topics)
    return lambda check: Rule(name, severity, check, **options)


def diagram_topics(index: Index) -> set[str]:
    """What the diagram rules need, which depends on the options that the vault's blocks use."""
    paths = index.having(Role.DIAGRAM_START)
    options = " ".join(
        marker.text for path in paths for marker in index.facts(path).markers
    ).lower()
    topics = {Role.DIAGRAM_START, Role.DIAGRAM_END}
    if paths:
        topics |= {Topic.GRAPH, Topic.NAMES, index.probes.topic(FOLDER, f"{STATE_FOLDER}/")}
    if "links" in options:
        topics.add(Topic.EDITS)
    if "status" in options:
        topics |= {
            Topic.EDITS,
            index.probes.topic(TODAY),
            index.probes.topic(FOLDER, ".neuro-pil/"),
        }
    return topics
