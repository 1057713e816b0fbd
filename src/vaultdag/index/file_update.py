"""Applying changed files to an index, at a cost in step with what they touch."""

from collections.abc import Collection, Iterable
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from vaultdag.index.catalogue import Layout
from vaultdag.index.delta import Delta, Topic
from vaultdag.index.graph_update import GraphUpdate, Touched
from vaultdag.index.index import Index
from vaultdag.index.resolver import Resolver
from vaultdag.index.terms import Trait, stem, value_in
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.files import Signature
from vaultdag.syntax.facts import FileFacts, unpack_facts
from vaultdag.syntax.file_names import is_note, name_of
from vaultdag.syntax.properties import Name
from vaultdag.text import fold

_NAMING = {
    Trait.REPORT,
    Trait.BROKEN,
    Trait.UNCHECKED,
}  # traits that change what other files' entries mean


class _Links(NamedTuple):
    paths: AbstractSet[str] = frozenset()  # the other files that a file links to
    traits: AbstractSet[str] = frozenset()  # that its links give it


class Version(NamedTuple):
    """One file, as it has just been read."""

    path: str
    signature: Signature
    facts: (
        bytes | None
    )  # empty for a file that is not parsed, and None if its bytes are the known ones


class Changes(NamedTuple):
    present: Collection[str]  # the files that are new, or may differ
    versions: Iterable[Version]  # of those
    gone: Collection[str]
    layout: Layout


def update(index: Index, changes: Changes) -> Delta:
    """Also hands the delta on to each follower, for when it next asks."""
    delta, touched, was_blind = Delta.empty(), Touched(), index.has_unopened
    graph = GraphUpdate(
        index, delta, touched
    )  # which notes how things stand before the files change
    _FileUpdate(index, delta, touched).run(changes)
    graph.run()
    for follower, unseen in list(index.unseen.items()) if delta else ():
        index.unseen[follower] = tuple(old | new for old, new in zip(unseen, delta, strict=True))
    if was_blind != index.has_unopened:  # which changes what any rule may say
        index.unseen.clear()
    return delta


class _FileUpdate:
    """The first half of an update: names, facts, terms and links."""

    def __init__(self, index: Index, delta: Delta, touched: Touched) -> None:
        self._index, self._delta, self._touched = index, delta, touched
        self._old_resolver = index.resolver
        self._fingerprints: set[str] = set()
        self._targets: set[str] = set()  # the files that gained or lost a backlink

    def run(self, changes: Changes) -> None:
        index, delta, touched = self._index, self._delta, self._touched
        touched.names.update(
            [path for path in changes.present if path not in index.signatures], changes.gone
        )
        in_doubt = self._update_names(set(changes.gone)) if touched.names else set()
        self._update_probes()
        self._update_layout(changes.layout)
        for path in changes.gone:
            self._update_file(path, b"", is_present=False)
            del index.signatures[path]
        for path, signature, facts in changes.versions:
            if facts is not None:
                self._update_file(path, facts, is_present=True)
            index.signatures[path] = signature
        for path in in_doubt - touched.files:
            self._update_links(
                path, self._links(path, self._old_resolver), self._links(path, index.resolver)
            )
        self._update_twins()
        delta.edited.update(changes.present, changes.gone)
        delta.files.update(delta.edited, in_doubt, self._targets)
        delta.topics.update([term for term in touched.terms if not value_in(term)])
        delta.topics.update(
            [Topic.USES] if self._targets & index.filed.of(Trait.ATTACHMENT) else []
        )
        delta.topics.update([Topic.EDITS] if delta.edited else [])

    def _update_names(self, gone: set[str]) -> set[str]:
        """Returns the files whose links may now resolve otherwise."""
        index = self._index
        namesakes = index.namesakes(map(stem, self._touched.names)) if index.named else ()
        self._old_resolver = Resolver(index.named.fork())
        for path in self._touched.names:
            named = index.named_outside if is_outside(path) else index.named
            named.mark(fold(name_of(path)), path, path not in gone)
        index.resolver, index.outside = Resolver(index.named), Resolver(index.named_outside)
        # A namesake may link to itself, which leaves no backlink.
        return index.backlinks.of_any(namesakes).union(namesakes, index.filed.of(Trait.DANGLING))

    def _update_probes(self) -> None:
        for topic, edited, came_or_went in self._index.probes.changes():
            self._delta.topics.add(topic)
            self._delta.edited.update(edited)
            self._touched.names.update({path for path in came_or_went if ".vaultdag/" not in path})
            self._touched.listers.update(self._index.listers.of_any(edited))

    def _update_layout(self, layout: Layout) -> None:
        index, (folders, faults, _) = self._index, layout
        if layout != index.layout.get():
            faulty = {path for path, _ in faults.items() ^ index.faults.items()}
            self._touched.names.update(
                [f"{folder}/" for folder in {*folders} ^ {*index.folders}], faulty
            )
            self._delta.nodes.update(index.globs_in.of_any(index.globs_in if faulty else ()))
            index.layout.set(layout)

    def _update_file(self, path: str, packed: bytes, *, is_present: bool) -> None:
        index, touched, was_present = self._index, self._touched, path in self._index.signatures
        old, new = index.facts(path), unpack_facts(packed)
        old_terms = index.filing.terms(path, old) if was_present else set()
        new_terms = index.filing.terms(path, new) if is_present else set()
        old_links = self._links(path, self._old_resolver) if was_present else _Links()
        index.packed_facts.put(path, packed)
        index.filed.refile(path, old_terms, new_terms)
        self._update_links(
            path, old_links, self._links(path, index.resolver) if is_present else _Links()
        )
        touched.files.add(path)
        touched.terms.update(old_terms, new_terms)
        touched.changed_terms.update(changed := old_terms ^ new_terms)
        if not changed.isdisjoint(_NAMING):
            touched.names.add(path)
        if Trait.LISTING in new_terms or Trait.LISTING in old_terms:
            touched.listers.add(path)
        if Name.REVIEW_EVERY in new_terms:
            self._delta.nodes.add(path)
        if not is_outside(path):
            self._update_text(path, old, new, Trait.UNCHECKED not in new_terms)
        if was_present and is_present and old.shape != new.shape:
            self._delta.files.update(index.backlinks.of(path) & index.filed.of(Trait.ANCHORED))
            touched.listers.update(index.listers.of(path))

    def _update_text(self, path: str, old: FileFacts, new: FileFacts, is_checked: bool) -> None:
        index, delta = self._index, self._delta
        if old.mentions != new.mentions:
            delta.topics.add(Topic.USES)
        if old.tags or new.tags:
            index.tagged.refile(path, set(old.tags), set(new.tags))
            delta.topics.update([Topic.TAGS] if old.tags != new.tags else [])
        if old.fingerprint:
            index.twins.discard(old.fingerprint, path)
            index.filed.discard(Trait.TWIN, path)
            self._fingerprints.add(old.fingerprint)
        if new.fingerprint and is_checked:
            index.twins.add(new.fingerprint, path)
            self._fingerprints.add(new.fingerprint)

    def _update_twins(self) -> None:
        marked = self._index.filed.of(Trait.TWIN)
        for twins in (self._index.twins.get(fingerprint, ()) for fingerprint in self._fingerprints):
            if len(twins) > 1 or not marked.isdisjoint(twins):
                self._delta.files.update(twins)
                for path in twins:
                    self._index.filed.mark(Trait.TWIN, path, len(twins) > 1)

    def _update_links(self, path: str, old: _Links, new: _Links) -> None:
        if old != new:
            self._index.filed.refile(path, old.traits, new.traits)
            self._index.backlinks.refile(path, old.paths, new.paths)
            self._targets.update(old.paths ^ new.paths)

    def _links(self, source: str, resolver: Resolver) -> _Links:
        if is_outside(source) or source in self._index.reports:
            return _Links()
        found, is_ambiguous = resolver.resolve_all(self._index.facts(source).targets, source)
        paths = {path for path in found if path and path != source}
        is_dead_end = not paths and is_note(source)
        traits = {
            Trait.AMBIGUOUS: is_ambiguous,
            Trait.DANGLING: None in found,
            Trait.DEAD_END: is_dead_end,
        }
        return _Links(paths, {trait for trait, has in traits.items() if has})
