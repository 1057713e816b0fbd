"""Applying changed files to an index, at a cost in step with what they touch."""

from collections.abc import Collection, Iterable
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from vaultdag.index.catalogue import Layout
from vaultdag.index.delta import Delta, Topic
from vaultdag.index.graph_update import Filed, GraphUpdate
from vaultdag.index.index import Index
from vaultdag.index.resolver import Resolver
from vaultdag.index.terms import Trait, stem
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.files import Signature
from vaultdag.syntax.facts import FileFacts, unpack_facts
from vaultdag.syntax.kinds import is_note, name_of
from vaultdag.syntax.properties import Name
from vaultdag.text import fold

_NAMING = {Trait.REPORT, Trait.BROKEN, Trait.UNCHECKED}  # traits that change what other files' entries mean


class _Reached(NamedTuple):
    paths: AbstractSet[str] = frozenset()  # the other files that a file links to
    traits: AbstractSet[str] = frozenset()  # that its links give it


class Version(NamedTuple):
    """One file, as it has just been read."""

    path: str
    signature: Signature
    facts: bytes | None  # empty for a file that is not parsed, and None if its bytes are the known ones


class Changes(NamedTuple):
    present: Collection[str]  # the files that are new, or may differ
    versions: Iterable[Version]  # of those
    gone: Collection[str]
    layout: Layout


def update(index: Index, changes: Changes) -> Delta:
    """Also hands the delta on to each follower, for when it next asks."""
    delta, was_blind, was_declaring = Delta.empty(), index.has_unopened, Trait.DECLARING in index.filed
    was_empty = not (index.signatures or index.matches)
    filed = _FileUpdate(index, delta, changes).run()
    GraphUpdate(index, delta, filed, was_empty=was_empty).run(was_declaring=was_declaring)
    for follower, unseen in list(index.unseen.items()) if delta else ():
        index.unseen[follower] = tuple(old | new for old, new in zip(unseen, delta, strict=True))
    if was_blind != index.has_unopened:  # which changes what any rule may say
        index.unseen.clear()
    return delta


class _FileUpdate:
    """The first half of an update: names, facts, terms and links."""

    def __init__(self, index: Index, delta: Delta, changes: Changes) -> None:
        self._index, self._delta, self._changes = index, delta, changes
        came = {path for path in changes.present if path not in index.signatures}
        self._filed = Filed(set(), came.union(changes.gone), set(), set(), set())
        self._earlier = index.resolver
        self._fingerprints: set[str] = set()
        self._relinked: set[str] = set()  # the files that gained or lost a backlink

    def run(self) -> Filed:
        index, changes, delta = self._index, self._changes, self._delta
        relinking = self._name() if self._filed.renamed else set()
        self._probe()
        self._lay_out()
        for path in changes.gone:
            self._file(path, b"", is_present=False)
            del index.signatures[path]
        for path, signature, facts in changes.versions:
            if facts is not None:
                self._file(path, facts, is_present=True)
            index.signatures[path] = signature
        for path in relinking - self._filed.edited:
            self._link(path, self._reached(path, self._earlier), self._reached(path, index.resolver))
        self._pair()
        delta.edited.update(changes.present, changes.gone)
        delta.files.update(delta.edited, relinking, self._relinked)
        delta.topics.update([term for term in self._filed.terms if "\0" not in term])
        delta.topics.update([Topic.USES] if self._relinked & index.filed.of(Trait.ATTACHMENT) else [])
        delta.topics.update([Topic.EDITS] if delta.edited else [])
        return self._filed

    def _name(self) -> set[str]:
        """Take in the names that came or went. Returns the files whose links may now resolve otherwise."""
        index, gone = self._index, set(self._changes.gone)
        namesakes = index.namesakes(map(stem, self._filed.renamed)) if index.named else ()
        self._earlier = Resolver(index.named.fork())
        for path in self._filed.renamed:
            named = index.named_outside if is_outside(path) else index.named
            named.mark(fold(name_of(path)), path, path not in gone)
        index.resolver, index.outside = Resolver(index.named), Resolver(index.named_outside)
        # A namesake may link to itself, which leaves no backlink.
        return index.backlinks.of_any(namesakes).union(namesakes, index.filed.of(Trait.DANGLING))

    def _probe(self) -> None:
        for topic, edited, renamed in self._index.probes.changes():
            self._delta.topics.add(topic)
            self._delta.edited.update(edited)
            self._filed.renamed.update({path for path in renamed if ".vaultdag/" not in path})
            for path in edited:
                self._filed.listing.update(self._index.listers.of(path))

    def _lay_out(self) -> None:
        old, new = self._index.layout.get(), self._changes.layout
        if old != new:
            self._index.layout.set(new)
            faults = {path for path, _ in old[1].items() ^ new[1].items()}
            self._filed.renamed.update({f"{folder}/" for folder in {*old[0]} ^ {*new[0]}} | faults)
            self._delta.nodes.update(self._index.globs_in.of_any(self._index.globs_in if faults else ()))

    def _file(self, path: str, packed: bytes, *, is_present: bool) -> None:
        index, delta, was_present = self._index, self._delta, path in self._index.signatures
        old, new = index.facts(path), unpack_facts(packed)
        old_terms = index.filing.terms(path, old) if was_present else set()
        new_terms = index.filing.terms(path, new) if is_present else set()
        reached = self._reached(path, self._earlier) if was_present else _Reached()
        index.packed_facts.put(path, packed)
        index.filed.refile(path, old_terms, new_terms)
        self._link(path, reached, self._reached(path, index.resolver) if is_present else _Reached())
        self._filed.edited.add(path)
        self._filed.terms.update(old_terms, new_terms)
        self._filed.refiled.update(refiled := old_terms ^ new_terms)
        if not refiled.isdisjoint(_NAMING):
            self._filed.renamed.add(path)
        if Trait.LISTING in new_terms or Trait.LISTING in old_terms:
            self._filed.listing.add(path)
        if Name.REVIEW_EVERY in new_terms:
            delta.nodes.add(path)
        if not is_outside(path):
            self._file_text(path, old, new, Trait.UNCHECKED not in new_terms)
        if was_present and is_present and old.shape != new.shape:
            delta.files.update(index.backlinks.of(path) & index.filed.of(Trait.ANCHORED))
            self._filed.listing.update(index.listers.of(path))

    def _file_text(self, path: str, old: FileFacts, new: FileFacts, is_checked: bool) -> None:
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

    def _pair(self) -> None:
        marked = self._index.filed.of(Trait.TWIN)
        for twins in (self._index.twins.get(fingerprint, ()) for fingerprint in self._fingerprints):
            if len(twins) > 1 or not marked.isdisjoint(twins):
                self._delta.files.update(twins)
                for path in twins:
                    self._index.filed.mark(Trait.TWIN, path, len(twins) > 1)

    def _reached(self, source: str, resolver: Resolver) -> _Reached:
        if is_outside(source) or source in self._index.reports:
            return _Reached()
        found, is_ambiguous = resolver.resolve_all(self._index.facts(source).targets, source)
        paths = {path for path in found if path and path != source}
        traits = {
            Trait.AMBIGUOUS: is_ambiguous,
            Trait.DANGLING: None in found,
            Trait.DEAD_END: not paths and is_note(source),
        }
        return _Reached(paths, {trait for trait, has in traits.items() if has})

    def _link(self, path: str, old: _Reached, new: _Reached) -> None:
        if old != new:
            self._index.filed.refile(path, old.traits, new.traits)
            self._index.backlinks.refile(path, old.paths, new.paths)
            self._relinked.update(old.paths ^ new.paths)
