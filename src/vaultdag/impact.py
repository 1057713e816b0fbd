"""Finding what depends on some files: readers to any depth, and links and embeds for one step."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from vaultdag.diffs.changed_files import find_changed_files
from vaultdag.errors import StateError, UsageError
from vaultdag.freshness.retirement import find_retired
from vaultdag.freshness.view_readers import RowUse, find_row_uses
from vaultdag.groups import group_by_key
from vaultdag.index.entry import Entry
from vaultdag.index.index import Index
from vaultdag.index.links import links_to
from vaultdag.index.refresh import preview_edit
from vaultdag.index.terms import Trait
from vaultdag.ledger.ledger import Ledger, load_ledger
from vaultdag.ledger.records import Record
from vaultdag.sources.discovery import is_outside, is_under, to_vault_path
from vaultdag.sources.git import Git, GitError
from vaultdag.sources.history import History
from vaultdag.sources.merge_base import find_merge_base
from vaultdag.syntax.facts import LinkFlag
from vaultdag.syntax.file_names import is_note, name_of, without_md
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import fold, nfc


class Via(StrEnum):
    """The way in which one file depends on another."""

    INPUT = "input"
    EMBED = "embed"
    LINK = "link"


class Dependent(NamedTuple):
    """One place that depends on a file or folder."""

    target: str  # the file or folder that was asked about, or "." for the whole vault
    path: str  # the file that depends on it
    line: int  # where that file has the link or the entry
    via: Via
    depth: int  # 1 if it depends on the target directly, 2 through one other note, and so on
    reviewed: str | None  # the date of that file's last review, if it has had one


class _Use(NamedTuple):
    """A link or entry that leads to a target. Its fields are in the order in which rows sort."""

    depth: int
    path: str
    line: int
    via: Via


class _ReaderEntry(NamedTuple):
    """An entry, with the note that lists it."""

    reader: str
    entry: Entry


def find_dependents(index: Index, targets: list[str]) -> list[Dependent]:
    """Return what depends on each of these files or folders, nearest first.

    A target that does not exist is treated as if it did, so that the links to it resolve.
    """
    folders = {"", *index.folders}
    missing = [
        target
        for target in targets
        if not (index.has_file(target) or target in folders or index.is_node(target))
    ]
    for target in missing:
        if ".md#" in target.lower():
            raise UsageError(
                f"{target}: give a file, not a section; --since leaves out unchanged sections"
            )
    if missing:
        index = preview_edit(index, _recover_texts(index, missing))
    return _DependentFinder(index, earlier_texts={}, row_uses=find_row_uses(index)).find(targets)


def find_dependents_since(index: Index, ref: str, notify: Callable[[str], None]) -> list[Dependent]:
    """Return what depends on the files that differ from the merge base of `ref` and HEAD.

    A reader is left out if the content that it reads is the same. `notify` is told of each of the
    vault's roots that git cannot see.
    """
    git = Git(index.root)
    commit = find_merge_base(git, ref)
    for root in index.roots:
        if not git.contains(to_vault_path(index.root, root)):
            notify(
                f"{root} lies outside the repository, so changes there are not seen; "
                "name its files instead"
            )

    changes = find_changed_files(index, git, commit, notify)
    earlier_files = {**dict.fromkeys(changes.paths), **changes.modified, **changes.deleted}
    row_uses = list(find_row_uses(index, earlier_files))
    if changes.deleted:
        index = preview_edit(index, changes.deleted)
    dependents = _DependentFinder(index, changes.modified, row_uses).find(changes.paths)
    return [dependent for dependent in dependents if dependent.path not in changes.deleted]


def _recover_texts(index: Index, paths: list[str]) -> dict[str, bytes]:
    """Return text to stand in for missing files: a note's last version in git, or else nothing.

    The text matters only for the key that it declares, so git is asked only if some entry in the
    vault names no file.
    """
    texts = dict.fromkeys(paths, b"")
    notes = [path for path in paths if is_note(path)]
    if not notes or not _list_notes_with_unresolved_entries(index):
        return texts

    git = Git(index.root)
    recovered = {}
    try:
        history = History(git)
        with git.open_blob_reader() as read_blob:
            for note in notes:
                versions = history.list_all_versions(note)
                if versions:
                    recovered[note] = read_blob(versions[0].blob)
    except GitError:
        return texts
    return texts | recovered


def _list_notes_with_unresolved_entries(index: Index) -> list[str]:
    """Return the checked notes that have an unknown or an untracked entry."""
    return index.checked_files_with(Trait.HAS_UNKNOWN_INPUT, Trait.HAS_UNTRACKED_ENTRY)


class _DependentFinder:
    """Finds the dependents of files in one index.

    `earlier_texts` holds what some files used to say, by path. An entry that lists one of those
    counts only if the part that it reads has changed since. `row_uses` has the files that are read
    as the rows of views.
    """

    def __init__(
        self, index: Index, earlier_texts: Mapping[str, bytes], row_uses: Iterable[RowUse]
    ) -> None:
        self._index = index
        self._earlier_texts = earlier_texts
        self._row_uses = group_by_key((use.row, use) for use in row_uses)
        self._changed_parts: dict[tuple[str, str], bool] = {}  # by path and anchor
        self._retired = find_retired(index)  # these are never stale, so nothing passes through them
        self._ledger: Ledger | None = None
        with suppress(StateError):  # The ledger only adds dates, so a damaged one is no obstacle.
            self._ledger = load_ledger(index)

    def find(self, targets: list[str]) -> list[Dependent]:
        """Return the dependents of each file or folder in turn, nearest first."""
        files_by_target = {target: self._list_files(target) for target in targets}
        link_uses = self._find_links([path for files in files_by_target.values() for path in files])

        dependents = []
        for target, files in files_by_target.items():
            uses = set(self._find_readers(target, files))
            for path in files:
                uses.update(link_uses.get(path, ()))
            for use in sorted(uses):
                record = self._find_record(use.path)
                reviewed = record.reviewed if record else None
                dependents.append(
                    Dependent(target or ".", use.path, use.line, use.via, use.depth, reviewed)
                )
        return dependents

    def _list_files(self, target: str) -> list[str]:
        """Return the files that a target stands for: itself, or all that are known under it."""
        index = self._index
        if index.has_file(target) and not is_outside(target) and "." in name_of(target):
            return [target]
        known = {*index.all_paths, *index.node_paths, *index.all_glob_members()}
        return [path for path in known if is_under(path, target)]

    def _find_links(self, paths: list[str]) -> dict[str | None, list[_Use]]:
        """Return the links and embeds that reach these files, by the file that each reaches."""
        uses = []
        for edge in links_to(self._index, paths, include_inputs=False):
            via = Via.EMBED if edge.link.has(LinkFlag.EMBED) else Via.LINK
            uses.append((edge.path, _Use(1, edge.source, edge.link.line, via)))
        return group_by_key(uses)

    def _find_readers(self, target: str, files: list[str]) -> Iterator[_Use]:
        """Yield the entries that lead to a target's files, directly or through other notes.

        The search is breadth first, so each reader is reported at its least depth.
        """
        finished_globs: set[str] = set()
        level = []
        for path in files:
            for listing in self._find_entries_reading(path, finished_globs):
                if self._has_changed(path, listing.entry.anchor):
                    level.append(listing)
            for use in self._row_uses.get(path, ()):
                if use.reader not in self._retired:
                    level.append(_ReaderEntry(use.reader, use.entry))
        level += self._find_broken_entries(target)

        depth = 1
        reported: set[str] = set()
        while level:
            new_readers = set()
            for reader, entry in level:
                if reader not in reported:
                    new_readers.add(reader)
                    yield _Use(depth, reader, entry.line, Via.INPUT)
            reported |= new_readers
            level = []
            for reader in new_readers:
                level += self._find_entries_reading(reader, finished_globs)
            depth += 1

    def _find_entries_reading(self, path: str, finished_globs: set[str]) -> list[_ReaderEntry]:
        """Return the entries that list a file, or a glob that matches it.

        A glob whose entries are all returned is added to `finished_globs`, and is passed over from
        then on, so that it costs the same however many of its files are asked about.
        """
        index = self._index
        listings = self._find_entries_listing(path)
        for glob in index.globs_over(path):
            if glob in finished_globs:
                continue
            # A note does not read itself through a glob.
            listings += [one for one in self._find_entries_listing(glob) if one.reader != path]
            # An entry that was left out here, or may be for being unchanged, is still to be found.
            if path not in index.readers(glob) and path not in self._earlier_texts:
                finished_globs.add(glob)
        return listings

    def _find_entries_listing(self, path: str) -> list[_ReaderEntry]:
        """Return the entries that resolve to exactly this file or glob."""
        return [
            _ReaderEntry(reader, entry)
            for reader in self._index.readers(path)
            for entry in self._index.inputs(reader)
            if entry.resolved_path == path and reader not in self._retired
        ]

    def _find_broken_entries(self, target: str) -> list[_ReaderEntry]:
        """Return the entries that name no file, but did name a target that changed or is deleted.

        They give a key that the file used to have, or a path inside the folder.
        """
        keys = self._find_former_keys(target)
        if not keys:
            return []
        folder = f"{fold(target)}/"
        broken = []
        for reader in _list_notes_with_unresolved_entries(self._index):
            if reader in self._retired:
                continue
            for entry in self._index.entries(reader):
                if entry.resolved_path:
                    continue
                if entry.target in keys or fold(entry.target).startswith(folder):
                    broken.append(_ReaderEntry(reader, entry))
        return broken

    def _find_former_keys(self, target: str) -> set[str]:
        """Return the keys that a modified file declared, or that a missing one may have had."""
        if target in self._earlier_texts:
            from vaultdag.syntax.document import parse  # The parsers are slow to import.

            facts = parse(self._earlier_texts[target], target)
            return set(facts.properties.texts(PropertyName.NODE))

        is_empty_stand_in = self._index.files.source(target) == b""
        if not is_empty_stand_in:
            return set()
        record = self._find_record(target)
        if record:
            return {record.node}
        return {without_md(target), name_of(without_md(target))}

    def _has_changed(self, path: str, anchor: str) -> bool:
        """Return whether a file, or one part of it, has changed. With no earlier text, it has."""
        if path not in self._earlier_texts:
            return True
        if (path, anchor) not in self._changed_parts:
            # These are slow to import, and only `--since` needs them.
            from vaultdag.ledger.digest_jobs import digest_parts
            from vaultdag.ledger.digests import recipe_for

            recipe = recipe_for(self._index, path)
            old = digest_parts(recipe, self._earlier_texts[path], path, (anchor,))
            new = digest_parts(recipe, self._index.files.source(path), path, (anchor,))
            self._changed_parts[path, anchor] = old != new
        return self._changed_parts[path, anchor]

    def _find_record(self, path: str) -> Record | None:
        """Return the ledger's record of the file at a path, if there is one."""
        if self._ledger is None:
            return None
        keys = self._ledger.keys_at(nfc(path))
        return self._ledger.get(min(keys)) if keys else None
