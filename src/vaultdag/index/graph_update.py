"""The second half of an update: declared keys, entries and nodes."""

from collections.abc import Iterable

from vaultdag.index.catalogue import Names
from vaultdag.index.delta import Delta, Topic
from vaultdag.index.index import Index
from vaultdag.index.inputs import ANY_NAME, resolve_entries
from vaultdag.index.terms import Trait, stem, value_in, value_term
from vaultdag.sources.patterns import fixed_folder
from vaultdag.syntax.file_names import folders_over
from vaultdag.syntax.properties import Name
from vaultdag.text import fold

_KEY = value_term(Name.NODE, "")


class Touched:
    """What the first half of an update tells the second."""

    def __init__(self) -> None:
        self.files: set[str] = set()  # whose facts changed
        self.names: set[str] = (
            set()
        )  # paths that came or went, or that entries may now see otherwise
        self.terms: set[str] = set()  # of those files, before and after
        self.changed_terms: set[str] = set()  # those that some file gained or lost
        self.listers: set[str] = set()  # the notes whose entries must be resolved again


class GraphUpdate:
    def __init__(self, index: Index, delta: Delta, touched: Touched) -> None:
        self._index, self._delta, self._touched = index, delta, touched
        self._was_empty = not (index.signatures or index.matches)
        self._was_declaring = Trait.DECLARING in index.filed
        self._identifiers: set[str] = set()  # the keys, ids and aliases that came or went
        self._flipped: set[str] = set()  # the globs that got their first reader, or lost their last

    def run(self) -> None:
        index, delta, touched = self._index, self._delta, self._touched
        self._identifiers.update(filter(None, map(value_in, touched.changed_terms)))
        self._update_keys(everything=self._was_declaring != (Trait.DECLARING in index.filed))
        if self._identifiers or touched.names:
            self._doubt_lookups()
        for path in touched.listers:
            self._update_entries(path)
        for path in delta.nodes.union([path for path in touched.files if path in index.nodes]):
            self._update_node(path)
        delta.files.update(delta.nodes, touched.listers)

    def _update_keys(self, *, everything: bool) -> None:
        index, terms = self._index, {term for term in self._touched.terms if term.startswith(_KEY)}
        if everything:
            keyed = (index.facts(path).properties for path in index.filed.of(Name.NODE))
            terms |= {value_term(Name.NODE, properties.text(Name.NODE)) for properties in keyed}
        claimants = index.filed.of_any(terms).union(
            self._touched.files if terms and index.declared else ()
        )
        before = {path: index.declared.pop(path) for path in claimants if path in index.declared}
        old_holders = {
            key: index.holders.pop(key) for key, _ in before.values() if key in index.holders
        }
        claimants |= index.declare(terms)
        for path in claimants:
            was, now = before.get(path), index.declared.get(path)
            keys = {declared[0] for declared in (was, now) if declared}
            has_changed_hands = any(old_holders.get(key) != index.holders.get(key) for key in keys)
            if was != now or has_changed_hands or everything:
                self._identifiers |= keys
                self._delta.nodes.add(path)
                self._touched.listers |= {path, *index.listers.of(path)}

    def _doubt_lookups(self) -> None:
        """A name came or went, so whatever asked for it, or found nothing, must ask again."""
        index, delta = self._index, self._delta
        index.names, index.whole_dag = Names(index), None
        delta.topics.add(Topic.NAMES)
        delta.files.update(index.filed.of(Trait.DANGLING), index.filed.of(Trait.UNKNOWN))
        if self._was_empty:  # so nothing has asked for anything yet
            return
        parts = {part for path in self._touched.names for part in path.split("/")}
        stems = set(map(stem, parts | self._identifiers))
        self._touched.listers |= index.askers.of_any((ANY_NAME, *stems))
        # Their keys may depend on it.
        delta.nodes.update(index.namesakes(stems), index.namesakes(stems, outside=True))
        folders = {folder for path in self._touched.names for folder in folders_over(fold(path))}
        for pattern in [
            pattern for pattern in index.matches if fold(fixed_folder(pattern)) in folders
        ]:
            if changed := index.matches.pop(pattern).keys() ^ index.members(pattern).keys():
                self._touched.listers |= index.listers.of(pattern) | index.askers.of(stem(pattern))
                self._tell_of_glob(pattern, changed)

    def _update_entries(self, path: str) -> None:
        index = self._index
        old = index.entries(path)
        new, asked = (
            resolve_entries(index, path) if path in index.filed.of(Trait.LISTING) else ([], set())
        )
        index.askers.refile(path, set(index.asked.get(path, ())), asked)
        index.asked.put(path, tuple(sorted(asked)))
        index.packed_entries.put(path, tuple(map(tuple, new)))
        was, now = ({found.path for found in entries if found.path} for entries in (old, new))
        index.listers.refile(path, was, now)
        for pattern in {found.path for found in (*old, *new) if found.is_glob and found.path}:
            index.globs_in.mark(
                fold(fixed_folder(pattern)), pattern, bool(index.listers.of(pattern))
            )
            if (
                bool(index.readers(pattern)) != (pattern in index.nodes)
                and pattern not in self._flipped
            ):
                self._flipped.add(pattern)
                self._tell_of_glob(pattern, index.members(pattern))
        index.filed.mark(
            Trait.UNKNOWN, path, not all(found.resolves or found.is_carried for found in new)
        )
        index.filed.mark(Trait.CARRYING, path, any(found.is_carried for found in new))
        self._delta.nodes.update(
            [path], was ^ now if path not in self._touched.names else was | now
        )

    def _tell_of_glob(self, pattern: str, members: Iterable[str]) -> None:
        self._delta.nodes.add(pattern)
        self._delta.files.update(members)
        self._delta.topics.add(Topic.GRAPH)

    def _update_node(self, path: str) -> None:
        index = self._index
        row, old = index.node_row(path), index.nodes.get(path)
        if row != old:
            is_rekeyed = row and old and row[:2] != old[:2]  # its key and its kind
            self._delta.nodes.update(index.listers.of(path) if is_rekeyed else ())
            index.nodes.put(path, row or ())  # type: ignore[arg-type]
            index.whole_dag = None
            self._delta.topics.add(Topic.GRAPH)
            self._delta.nodes.add(path)
