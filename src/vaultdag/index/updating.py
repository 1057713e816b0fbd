"""Applying changed files to an index, at a cost in step with what they touch."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from vaultdag.index.catalogue import Layout, Names
from vaultdag.index.delta import Delta, Topic
from vaultdag.index.index import Index
from vaultdag.index.inputs import ANY_NAME, resolve_entries
from vaultdag.index.resolver import Resolver
from vaultdag.index.terms import Trait, stem, value_term
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.files import Signature
from vaultdag.sources.patterns import fixed_folder
from vaultdag.syntax.facts import FileFacts, unpack_facts
from vaultdag.syntax.kinds import folders_over, name_of
from vaultdag.syntax.properties import Name
from vaultdag.text import fold

_NAMING = {Trait.REPORT, Trait.BROKEN, Trait.UNCHECKED}  # traits that change what other files' entries mean
_Reached = tuple[
    set[str], set[str]
]  # the other files that a file links to, and the traits that this gives it
_NOTHING: _Reached = (set(), set())


class Version(NamedTuple):
    """One file, as it has just been read."""

    path: str
    signature: Signature
    facts: bytes | None  # empty for a file that is not parsed, and None if its bytes are the known ones


class Changes(NamedTuple):
    present: Collection[str]  # the files that are new, or may differ
    versions: Iterable[Version]  # of those. They are filed while others are parsed, which saves a tenth
    gone: Collection[str]
    layout: Layout


def update(index: Index, changes: Changes) -> Delta:
    """Also hands the delta on to each follower, for when it next asks."""
    was_blind = index.has_unopened
    delta = _Update(index, changes).run()
    for follower, unseen in list(index.unseen.items()) if delta else ():
        index.unseen[follower] = tuple(old | new for old, new in zip(unseen, delta, strict=True))
    if was_blind != index.has_unopened:  # which changes what any rule may say
        index.unseen.clear()
    return delta


class _Update:
    def __init__(self, index: Index, changes: Changes) -> None:
        self._index = index
        self._changes = changes
        self._delta = Delta.empty()
        self._earlier = index.resolver
        self._edited: set[str] = set()
        self._renamed = {path for path in changes.present if path not in index.signatures}  # came, or went
        self._renamed.update(changes.gone)
        self._respelled: set[str] = set()  # the keys, ids and aliases that did
        self._terms: set[str] = set()  # of the edited files, before and after
        self._refiled: set[str] = set()  # those of them that some file gained or lost
        self._keys: set[str] = set()  # the terms of declared keys that may have changed hands
        self._fingerprints: set[str] = set()
        self._joined: set[str] = set()  # the files that got their first backlink, or lost their last
        self._listing: set[str] = set()  # the notes whose entries must be resolved again

    def run(self) -> Delta:
        index, changes, delta = self._index, self._changes, self._delta
        was_declaring = Trait.DECLARING in index.filed
        relinking = self._name() if self._renamed else set()
        self._probe()
        self._lay_out()
        for path in changes.gone:
            self._file(path, b"", is_present=False)
            del index.signatures[path]
        for path, signature, facts in changes.versions:
            if facts is not None:
                self._file(path, facts, is_present=True)
            index.signatures[path] = signature
        for path in relinking - self._edited:
            self._link(
                path, *(self._reached(path, index.facts(path), r) for r in (self._earlier, index.resolver))
            )
        self._sort_terms()
        self._pair()
        self._declare(everything=was_declaring != (Trait.DECLARING in index.filed))
        if self._respelled or self._renamed:
            self._rename()
        delta.topics.update([] if self._joined.isdisjoint(index.filed.of(Trait.ATTACHMENT)) else [Topic.USES])
        for path in self._listing:
            self._list(path)
        for path in delta.nodes.union([path for path in self._edited if path in index.nodes]):
            self._place(path)
        delta.edited.update(changes.present, changes.gone)
        delta.files.update(delta.edited, relinking, self._joined, delta.nodes, self._listing)
        delta.topics.update([Topic.EDITS] if delta.edited else [])
        return delta

    def _name(self) -> set[str]:
        """Take in the names that came or went. Returns the files whose links may now resolve otherwise."""
        index, gone = self._index, set(self._changes.gone)
        namesakes = index.namesakes(map(stem, self._renamed)) if index.named else ()
        self._earlier = Resolver(index.named.fork())
        for path in self._renamed:
            named = index.named_outside if is_outside(path) else index.named
            (named.discard if path in gone else named.add)(fold(name_of(path)), path)
        index.resolver, index.outside = Resolver(index.named), Resolver(index.named_outside)
        return index.backlinks.of_any(namesakes) | index.filed.of(Trait.DANGLING)

    def _probe(self) -> None:
        for topic, edited, renamed in self._index.probes.changes():
            self._delta.topics.add(topic)
            self._delta.edited.update(edited)
            self._renamed |= {path for path in renamed if ".vaultdag/" not in path}
            for path in edited:
                self._listing |= self._index.listers.of(path)

    def _lay_out(self) -> None:
        old, new = self._index.layout.get(), self._changes.layout
        if old != new:
            self._index.layout.set(new)
            faults = {path for path, _ in old[1].items() ^ new[1].items()}
            self._renamed |= {f"{folder}/" for folder in {*old[0]} ^ {*new[0]}} | faults
            self._delta.nodes.update(self._index.globs_in.of_any(self._index.globs_in if faults else ()))

    def _file(self, path: str, packed: bytes, *, is_present: bool) -> None:
        index, delta, was_present = self._index, self._delta, path in self._index.signatures
        old, new = index.facts(path), unpack_facts(packed)
        old_terms = index.filing.terms(path, old) if was_present else set()
        new_terms = index.filing.terms(path, new) if is_present else set()
        reached = self._reached(path, old, self._earlier)
        index.packed_facts.put(path, packed)
        index.filed.refile(path, old_terms, new_terms)
        self._link(path, reached, self._reached(path, new, index.resolver))
        self._edited.add(path)
        self._terms.update(old_terms, new_terms)
        self._refiled |= (refiled := old_terms ^ new_terms)
        if not refiled.isdisjoint(_NAMING):
            self._renamed.add(path)
        if Trait.LISTING in new_terms or Trait.LISTING in old_terms:
            self._listing.add(path)
        if Name.REVIEW_EVERY in new_terms:
            delta.nodes.add(path)
        if not is_outside(path):
            self._file_text(path, old, new, Trait.UNCHECKED not in new_terms)
        if was_present and is_present and old.shape != new.shape:
            delta.files.update(index.backlinks.of(path) & index.filed.of(Trait.ANCHORED))
            self._listing |= index.listers.of(path)

    def _sort_terms(self) -> None:
        for term in self._terms:
            name, is_value, value = term.partition("\0")
            if not is_value:
                self._delta.topics.add(term)
            elif term in self._refiled:
                self._respelled.add(value)
            if is_value and name == Name.NODE:
                self._keys.add(term)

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
                    self._mark(path, Trait.TWIN, len(twins) > 1)

    def _mark(self, path: str, trait: str, has: bool) -> None:
        (self._index.filed.add if has else self._index.filed.discard)(trait, path)

    def _declare(self, *, everything: bool) -> None:
        index = self._index
        if everything:
            self._keys |= {
                value_term(Name.NODE, index.facts(path).properties.text(Name.NODE))
                for path in index.filed.of(Name.NODE)
            }
        claimants = index.filed.of_any(self._keys).union(
            self._edited if self._keys and index.declared else ()
        )
        before = {path: index.declared.pop(path) for path in claimants if path in index.declared}
        old_holders = {key: index.holders.pop(key) for key, _ in before.values() if key in index.holders}
        claimants |= index.declare(self._keys)
        for path in claimants:
            was, now = before.get(path), index.declared.get(path)
            keys = {declared[0] for declared in (was, now) if declared}
            has_changed_hands = any(old_holders.get(key) != index.holders.get(key) for key in keys)
            if was != now or has_changed_hands or everything:
                self._respelled |= keys
                self._delta.nodes.add(path)
                self._listing |= {path, *index.listers.of(path)}

    def _rename(self) -> None:
        """A name came or went, so whatever asked for it, or found nothing, must ask again."""
        index, delta = self._index, self._delta
        index.names, index.whole_dag = Names(index), None
        delta.topics.add(Topic.NAMES)
        delta.files.update(index.filed.of(Trait.DANGLING), index.filed.of(Trait.UNKNOWN))
        if not (index.askers or index.matches or index.nodes):
            return
        parts = {part for path in self._renamed for part in path.split("/")}
        stems = set(map(stem, parts | self._respelled))
        self._listing |= index.askers.of_any((ANY_NAME, *stems))
        outside = index.named_outside.of_any(name + ending for name in stems for ending in ("", ".md"))
        delta.nodes.update(index.namesakes(stems), outside)  # their keys may depend on it
        folders = {folder for path in self._renamed for folder in folders_over(fold(path))}
        for pattern in [pattern for pattern in index.matches if fold(fixed_folder(pattern)) in folders]:
            if changed := index.matches.pop(pattern).keys() ^ index.members(pattern).keys():
                self._listing |= index.listers.of(pattern)
                self._listing |= index.askers.of(stem(pattern))
                self._regroup(pattern, changed)

    def _reached(self, source: str, facts: FileFacts, resolver: Resolver) -> _Reached:
        if not facts.targets or source in self._index.reports or is_outside(source):
            return _NOTHING
        paths, is_ambiguous = resolver.resolve_all(facts.targets, source)
        traits = {Trait.AMBIGUOUS} if is_ambiguous else set()
        if None in paths:
            traits.add(Trait.DANGLING)
        return {path for path in paths if path and path != source}, traits

    def _link(self, path: str, old: _Reached, new: _Reached) -> None:
        if old != new:
            index = self._index
            index.filed.refile(path, old[1], new[1])
            self._joined.update([found for found in new[0] if found not in index.backlinks])
            index.backlinks.refile(path, old[0], new[0])
            self._joined.update([found for found in old[0] if found not in index.backlinks])

    def _list(self, path: str) -> None:
        index = self._index
        old = index.entries(path)
        new, asked = resolve_entries(index, path) if path in index.filed.of(Trait.LISTING) else ([], set())
        index.askers.refile(path, set(index.asked.get(path, ())), asked)
        index.asked.put(path, tuple(sorted(asked)))
        index.packed_entries.put(path, tuple(map(tuple, new)))
        was, now = ({found.path for found in entries if found.path} for entries in (old, new))
        index.listers.refile(path, was, now)
        for pattern in {found.path for found in (*old, *new) if found.is_glob and found.path}:
            (index.globs_in.add if index.listers.of(pattern) else index.globs_in.discard)(
                fold(fixed_folder(pattern)), pattern
            )
            if bool(index.readers(pattern)) != (pattern in index.nodes) and pattern not in self._delta.nodes:
                self._regroup(pattern, index.members(pattern))
        self._mark(path, Trait.UNKNOWN, any(not found.resolves and not found.is_carried for found in new))
        self._mark(path, Trait.CARRYING, any(found.is_carried for found in new))
        self._delta.nodes.update([path], was ^ now if path not in self._renamed else was | now)

    def _regroup(self, pattern: str, members: Iterable[str]) -> None:
        self._delta.nodes.add(pattern)
        self._delta.files.update(members)
        self._delta.topics.add(Topic.GRAPH)

    def _place(self, path: str) -> None:
        index = self._index
        row, old = index.node_row(path), index.nodes.get(path)
        if row != old:
            self._delta.nodes.update(index.listers.of(path) if row and old and row[:2] != old[:2] else ())
            index.nodes.put(path, row or ())  # type: ignore[arg-type]
            index.whole_dag = None
            self._delta.topics.add(Topic.GRAPH)
            self._delta.nodes.add(path)
