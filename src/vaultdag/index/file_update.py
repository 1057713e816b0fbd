"""The first half of an update: names, facts, terms and links, at a cost in step with the edit."""

from collections.abc import Collection
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from vaultdag.index.catalogue import get_internals
from vaultdag.index.changes import Changes
from vaultdag.index.classifier import FileTerms
from vaultdag.index.delta import Delta, LinkedName, Topic
from vaultdag.index.index import Index
from vaultdag.index.probes import ProbeChange
from vaultdag.index.resolver import Resolver
from vaultdag.index.schema import QueryTables
from vaultdag.index.state import Layout
from vaultdag.index.terms import HasProperty, Trait, join_names, stem
from vaultdag.sources.discovery import is_outside
from vaultdag.syntax.facts import FileFacts, MarkerRole
from vaultdag.syntax.file_names import MKDOCS_FILES, is_note, name_of
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import fold

# When a file gains or loses one of these, the entries that name it may mean something else.
_TRAITS_THAT_AFFECT_ENTRIES = frozenset({Trait.REPORT, Trait.BROKEN, Trait.UNCHECKED})


class Touched:
    """What the first half of an update tells the second."""

    def __init__(self) -> None:
        # The files whose facts changed.
        self.files: set[str] = set()
        # The files and `folders/` that came or went, or that entries may now see differently.
        self.names: set[str] = set()
        # The value terms that those files had or now have, and those that one gained or lost.
        self.values: set[str] = set()
        self.changed_values: set[str] = set()
        # The notes whose entries must be resolved again.
        self.readers: set[str] = set()


class _Links(NamedTuple):
    """Where one file's links lead."""

    paths: AbstractSet[str] = frozenset()  # the other files that it links to
    traits: AbstractSet[Trait] = frozenset()  # the traits that its links give it


_NO_FACTS = FileFacts()
_NO_LINKS = _Links()
_NO_TERMS = FileTerms()


class FileUpdate:
    """Applies one set of changes to the tables about files, and adds the effects to a delta."""

    def __init__(self, index: Index, delta: Delta) -> None:
        self._index = index
        self._state = get_internals(index)
        self._tables = self._state.tables
        self._delta = delta
        self._touched = Touched()
        self._old_resolver = index.resolver  # resolves links as they were before this update
        self._fingerprints: set[str] = set()  # those that a note gained or lost
        self._link_targets: set[str] = set()  # the files that gained or lost a backlink
        self._subjects: set[Topic | Trait | MarkerRole] = set()  # to be added to the delta
        self._property_names: set[str] = set()  # those that the edited files had or now have

    def run(self, changes: Changes, probe_changes: list[ProbeChange]) -> Touched:
        """Apply the changes, and return what the second half of the update must look at."""
        added = [path for path in changes.changed if not self._index.has_file(path)]
        to_relink = self._update_names(added, changes.deleted)
        self._add_probe_changes(probe_changes)
        self._update_layout(changes.layout)

        for path in changes.deleted:
            self._update_file(path, None)
            del self._tables.signatures[path]
            del self._tables.early_digests[path]
        only_touched = set()  # as by a checkout: their facts are the known ones
        for version in changes.versions:
            if version.facts is None:
                only_touched.add(version.path)
            else:
                self._update_file(version.path, version.facts)
            self._tables.signatures[version.path] = version.signature
            self._tables.early_digests.put(version.path, version.digest or "")

        for path in to_relink - self._touched.files:
            facts = self._index.facts(path)
            old_links = self._resolve_links(path, facts, self._old_resolver)
            new_links = self._resolve_links(path, facts, self._state.resolver)
            self._update_links(path, old_links, new_links)
        self._update_duplicates()

        self._delta.edited.update(changes.changed, changes.deleted)
        self._delta.files.update(self._delta.edited - only_touched, to_relink, self._link_targets)
        self._add_subjects()
        return self._touched

    def _update_names(self, added: Collection[str], deleted: Collection[str]) -> set[str]:
        """Record the files that came or went, and return those whose links may lead elsewhere."""
        names = {*added, *deleted}
        if not names:
            return set()
        self._touched.names |= names
        index = self._index
        tables = self._tables
        namesakes = index.namesakes(stem(path) for path in names) if tables.by_name else set()
        self._old_resolver = Resolver(tables.by_name.fork())

        for path in added:
            by_name = tables.outside_by_name if is_outside(path) else tables.by_name
            by_name.add(fold(name_of(path)), path)
        for path in deleted:
            by_name = tables.outside_by_name if is_outside(path) else tables.by_name
            by_name.discard(fold(name_of(path)), path)
        self._state.forget_resolved_links()

        # The namesakes themselves count too, since a link to its own note leaves no backlink.
        linking = index.files_linking_to_any(namesakes)
        return linking.union(namesakes, index.files_with(Trait.HAS_BROKEN_LINK))

    def _add_probe_changes(self, changes: list[ProbeChange]) -> None:
        """Record the effects of what has changed beyond the walk."""
        for change in changes:
            self._delta.add_subjects(change.probe)
            self._delta.edited.update(change.edited)
            if name_of(change.probe.path) in MKDOCS_FILES:  # it decides anchors and navigation
                affected = self._index.files_with(Trait.HAS_ANCHOR_LINK, Trait.LINKS_TO_NO_FILE)
                self._delta.files.update(affected)
            self._touched.readers |= self._index.notes_listing(change.edited)
            self._touched.names.update(
                path for path in change.added_or_removed if ".vaultdag/" not in path
            )

    def _update_layout(self, new: Layout) -> None:
        """Store the layout, and record the folders and the faults that came or went."""
        old = self._state.get_layout()
        if new == old:
            return
        changed_folders = set(new.folders) ^ set(old.folders)
        changed_faults = {path for path, _ in new.faults.items() ^ old.faults.items()}
        self._touched.names.update(f"{folder}/" for folder in changed_folders)
        self._touched.names |= changed_faults
        if changed_faults:  # a glob cannot be read if a folder in its way cannot
            self._delta.nodes.update(self._index.listed_globs())
        self._state.set_layout(new)

    def _update_file(self, path: str, stored_facts: bytes | None) -> None:
        """Replace a file's facts and all that follows from them. None means it was deleted."""
        index = self._index
        classifier = self._state.classifier
        was_present = index.has_file(path)
        is_present = stored_facts is not None

        old_facts, old_terms, old_links = _NO_FACTS, _NO_TERMS, _NO_LINKS
        if was_present:
            old_facts = index.facts(path)
            old_terms = classifier.classify(path, old_facts)
            old_links = self._resolve_links(path, old_facts, self._old_resolver)

        self._tables.facts.put(path, stored_facts or b"")
        self._touched.files.add(path)
        new_facts = FileFacts.from_bytes(stored_facts or b"")
        new_terms = classifier.classify(path, new_facts) if is_present else _NO_TERMS
        self._update_terms(path, old_terms, new_terms)

        # This comes after the terms, which say whether the file is a report.
        new_links = _NO_LINKS
        if is_present:
            new_links = self._resolve_links(path, new_facts, self._state.resolver)
        self._update_links(path, old_links, new_links)

        if not is_outside(path):
            self._update_tags_and_mentions(path, old_facts, new_facts)
            self._update_fingerprint(path, old_facts, new_facts)
            if old_facts.has_queries or new_facts.has_queries:
                self._update_queries(path, old_facts, new_facts)
        if not (was_present and is_present):
            return  # a file that comes or goes affects `Topic.NAMES`, which covers the rest

        self._add_property_changes(old_facts, new_facts)
        self._add_vocabulary_changes(old_facts, new_facts)
        self._add_linked_names(
            _find_stems_if_broken(old_facts, old_links), _find_stems_if_broken(new_facts, new_links)
        )
        if not old_facts.has_same_anchors(new_facts):
            linking = index.files_linking_to(path)
            self._delta.files.update(index.files_with(Trait.HAS_ANCHOR_LINK, among=linking))
            self._touched.readers |= index.notes_listing([path])

    def _update_terms(self, path: str, old: FileTerms, new: FileTerms) -> None:
        """Move a file from its old terms to its new ones, and record what that affects."""
        tables = self._tables
        touched = self._touched

        self._update_traits(path, old.traits, new.traits)
        traits = old.traits | new.traits
        self._subjects.update(traits, old.roles, new.roles)
        if not _TRAITS_THAT_AFFECT_ENTRIES.isdisjoint(old.traits ^ new.traits):
            touched.names.add(path)
        if Trait.LISTS_INPUTS in traits:
            touched.readers.add(path)

        if old.roles != new.roles:
            old_roles = {role.value for role in old.roles}
            new_roles = {role.value for role in new.roles}
            tables.by_marker.refile(path, old_roles, new_roles)

        if old.property_names != new.property_names:
            if old.property_names:
                tables.by_property_names.discard(join_names(old.property_names), path)
            if new.property_names:
                tables.by_property_names.add(join_names(new.property_names), path)
        self._property_names.update(old.property_names, new.property_names)
        if PropertyName.REVIEW_EVERY in new.property_names:  # which alone makes it a node
            self._delta.nodes.add(path)

        if old.values or new.values:
            tables.by_value.refile(path, old.values, new.values)
            touched.values.update(old.values, new.values)
            touched.changed_values.update(old.values ^ new.values)

    def _update_traits(self, path: str, old: AbstractSet[Trait], new: AbstractSet[Trait]) -> None:
        """Take away the old traits that a file has lost, and give it the new ones."""
        for trait in old - new:
            self._tables.by_trait.discard(trait.value, path)
        for trait in new - old:
            self._tables.by_trait.add(trait.value, path)

    def _update_tags_and_mentions(self, path: str, old: FileFacts, new: FileFacts) -> None:
        """Index a file by its new tags, and record whether its tags or mentions changed."""
        if old.mentions != new.mentions:
            self._subjects.add(Topic.ATTACHMENT_USES)
        if old.tags != new.tags:
            self._tables.by_tag.refile(path, set(old.tags), set(new.tags))
            self._subjects.add(Topic.TAGS)

    def _update_queries(self, path: str, old: FileFacts, new: FileFacts) -> None:
        """Forget what a file's queries name, and record it, if their text has changed."""
        old_texts = [(query.language, query.text) for query in old.queries]
        if old_texts != [(query.language, query.text) for query in new.queries]:
            self._subjects.add(Topic.QUERIES)
            del self._index.open_tables(QueryTables).references[path]

    def _add_property_changes(self, old: FileFacts, new: FileFacts) -> None:
        """Record whether an edit may have changed the value of any of a note's properties."""
        if old.properties.block != new.properties.block or bool(old.fault) != bool(new.fault):
            self._subjects.add(Topic.PROPERTIES)

    def _add_vocabulary_changes(self, old: FileFacts, new: FileFacts) -> None:
        """Record whether an edit may have changed the tags and properties that a query can name."""
        by_tag = self._tables.by_tag
        has_first_use = any(len(by_tag.of(tag)) == 1 for tag in set(new.tags) - set(old.tags))
        had_last_use = any(tag not in by_tag for tag in old.tags)
        if has_first_use or had_last_use or old.property_names != new.property_names:
            self._subjects.add(Topic.VOCABULARY)

    def _add_linked_names(self, old_stems: set[str], new_stems: set[str]) -> None:
        """Record the names that an edited file with broken links now has, or no longer has."""
        for changed in old_stems ^ new_stems:
            self._delta.add_subjects(Topic.BROKEN_LINKS, LinkedName(changed))

    def _update_fingerprint(self, path: str, old: FileFacts, new: FileFacts) -> None:
        """Index a checked note by its new fingerprint, for `_update_duplicates` to compare."""
        if old.fingerprint:
            self._tables.by_fingerprint.discard(old.fingerprint, path)
            self._tables.by_trait.discard(Trait.HAS_DUPLICATE.value, path)
            self._fingerprints.add(old.fingerprint)
        if new.fingerprint and path not in self._index.unchecked:
            self._tables.by_fingerprint.add(new.fingerprint, path)
            self._fingerprints.add(new.fingerprint)

    def _update_duplicates(self) -> None:
        """Update `Trait.HAS_DUPLICATE` for the notes whose text an edited one has or had."""
        by_trait = self._tables.by_trait
        trait = Trait.HAS_DUPLICATE.value
        duplicates = by_trait.of(trait)
        for fingerprint in self._fingerprints:
            notes = self._tables.by_fingerprint.get(fingerprint, ())
            if len(notes) > 1:
                self._delta.files.update(notes)
                for note in notes:
                    by_trait.add(trait, note)
            elif not duplicates.isdisjoint(notes):
                [last_note] = notes
                self._delta.files.add(last_note)
                by_trait.discard(trait, last_note)

    def _resolve_links(self, source: str, facts: FileFacts, resolver: Resolver) -> _Links:
        """Return where a file's links lead. Those in reports and outside the vault do not count."""
        if is_outside(source) or source in self._index.reports:
            return _NO_LINKS
        resolved = resolver.resolve_all(facts.targets, source)
        paths = resolved.paths
        paths.discard(source)
        traits = set()
        if resolved.has_broken:
            traits.add(Trait.HAS_BROKEN_LINK)
        if resolved.has_ambiguous:
            traits.add(Trait.HAS_AMBIGUOUS_LINK)
        if not paths and is_note(source):
            traits.add(Trait.LINKS_TO_NO_FILE)
        return _Links(paths, traits)

    def _update_links(self, path: str, old: _Links, new: _Links) -> None:
        """Replace the backlinks and the traits that follow from a file's links."""
        if old.traits != new.traits:
            self._update_traits(path, old.traits, new.traits)
        if old.paths != new.paths:
            self._tables.backlinks.refile(path, old.paths, new.paths)
            self._link_targets.update(old.paths ^ new.paths)

    def _add_subjects(self) -> None:
        """Add the subjects that the update as a whole has affected to the delta."""
        delta = self._delta
        delta.add_subjects(*self._subjects)
        delta.add_subjects(*(HasProperty(name) for name in self._property_names))
        if self._link_targets and self._index.files_with(
            Trait.ATTACHMENT, among=self._link_targets
        ):
            delta.add_subjects(Topic.ATTACHMENT_USES)
        if delta.edited:
            delta.add_subjects(Topic.EDITS)


def _find_stems_if_broken(facts: FileFacts, links: _Links) -> set[str]:
    """Return the stems of a file's links if any of them is broken, and otherwise none."""
    if Trait.HAS_BROKEN_LINK not in links.traits:
        return set()
    return {stem(target) for target in facts.targets}
