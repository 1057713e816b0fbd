"""The edits that keep links, inputs, queries and diagram options on the same files after a move."""

import posixpath
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from vaultdag.diagrams.options import replace_option_values
from vaultdag.errors import UsageError
from vaultdag.index.entry import EntryForm
from vaultdag.index.index import Index
from vaultdag.index.note_lookup import find_note
from vaultdag.index.refresh import preview_edit
from vaultdag.index.terms import HasProperty, stem
from vaultdag.refactor.anchors import find_referrers
from vaultdag.refactor.destination import find_moved_dot_files, find_moved_files
from vaultdag.refactor.disk_links import find_disk_links, update_disk_path
from vaultdag.refactor.entries import respell_entries
from vaultdag.refactor.query_edits import follow_moves
from vaultdag.references.in_vault import RenameInFile, plan_renames
from vaultdag.sources.discovery import find_obsidian_folder
from vaultdag.sources.obsidian import LinkFormat
from vaultdag.syntax.facts import Link, LinkFlag, Marker, MarkerRole
from vaultdag.syntax.file_names import folder_of, resolve_index_folder, without_md
from vaultdag.syntax.links import replace_target
from vaultdag.syntax.positions import Span
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import fold
from vaultdag.write.edit import Change, Moves, plan_change
from vaultdag.write.splice import Splice, rewrite_link, rewrite_value


class LinkUpdates(NamedTuple):
    """The rewriting that a move calls for."""

    changes: list[Change]  # by each file's path before the move
    rewrite_count: int  # of links, property values, diagram markers and references in queries
    affected: list[str]  # every file with a link or entry whose meaning the move could change
    rename: RenameInFile  # gives each reference in a query the name that it must have


class _NewTarget(NamedTuple):
    """A link, and the target that it must be given."""

    link: Link
    target: str


class _Rewrites(NamedTuple):
    """All that must be rewritten in one file."""

    links: list[_NewTarget]
    values: dict[Span, str]  # the new text of property values that are no links
    options: dict[Marker, str]  # the new options of `DAG:START` markers

    def to_splices(self, data: bytes) -> list[Splice]:
        """Return a splice for each rewrite, in the file whose bytes are `data`."""
        splices = [rewrite_target(data, link, target) for link, target in self.links]
        splices += [rewrite_value(data, span, text) for span, text in self.values.items()]
        splices += [_rewrite_options(data, marker, text) for marker, text in self.options.items()]
        return splices


def plan_link_updates(index: Index, moves: Moves) -> LinkUpdates:
    """Return the changes that keep every reference in the vault on the same file after `moves`."""
    return _LinkUpdater(index, moves).plan()


def rewrite_target(data: bytes, link: Link, target: str) -> Splice:
    """Return the splice that gives a link a new target, and keeps its anchor, label and style."""
    return rewrite_link(data, link, lambda text: replace_target(text, target, link.flags))


def is_written_for_github(index: Index) -> bool:
    """Return whether a vault is in a repository and has no settings of Obsidian's.

    Its Markdown links are then followed as paths, and not by name.
    """
    return index.settings.repository is not None and not find_obsidian_folder(index.root)


class _LinkUpdater:
    """Works out the rewriting for one set of moves. Paths are those from before the move."""

    def __init__(self, index: Index, moves: Moves) -> None:
        self._index = index
        self._moves = moves
        # The files have moved in this index, but nothing has been rewritten yet.
        self._later = preview_edit(index, {}, moves)
        self._is_for_github = is_written_for_github(index)
        self._moved_files = find_moved_files(index, moves)
        self._moved_stems = {
            stem(path) for old in self._moved_files for path in (old, moves.path_after(old))
        }

    def plan(self) -> LinkUpdates:
        """Return the changes to all the files that need any."""
        index = self._index
        affected = self._find_affected_files()
        # Diagram options and `index-of` name folders and notes without linking to them.
        naming = index.files_with(MarkerRole.DIAGRAM_START, HasProperty(PropertyName.INDEX_OF))
        naming = naming | {
            edge.source
            for edge in find_disk_links(index)
            if edge.path and self._moves.find_moving_part(edge.path)
        }

        rename = partial(follow_moves, index, self._later, self._moves)
        in_queries = plan_renames(index, rename)

        changes = []
        rewrite_count = 0
        for path in sorted({*affected, *naming, *in_queries}):
            rewrites = self._find_rewrites(path)
            if rewrites.links or rewrites.values or rewrites.options or path in in_queries:
                data = index.read_for_edit(path)
                splices = rewrites.to_splices(data) + in_queries.get(path, [])
                changes.append(plan_change(index, path, data, splices))
                rewrite_count += len(splices)
        return LinkUpdates(changes, rewrite_count, affected, rename)

    def _find_affected_files(self) -> list[str]:
        """Return the only files that can hold a link or entry whose meaning the move changes."""
        index = self._index
        moves = self._moves

        # A moved file can also take a link away from a file of the same name, or lose one to it.
        linking = find_referrers(index, self._moved_files | index.namesakes(self._moved_stems))

        paths = [path for move in moves for path in (move.old, move.new)]
        segment_stems = {stem(segment) for path in paths for segment in path.split("/")}
        using_names = index.notes_looking_up(self._moved_stems | segment_stems)

        moved_globs = [glob for glob in index.listed_globs() if moves.pattern_after(glob) != glob]
        reading_globs = index.notes_listing([*moved_globs, *find_moved_dot_files(index, moves)])

        return sorted({*linking, *using_names, *reading_globs} - index.reports)

    def _find_rewrites(self, path: str) -> _Rewrites:
        """Return the links, property values and diagram markers of one file that must change."""
        index = self._index
        new_targets = {new.link.start: new for new in self._find_new_targets(path)}
        new_values = self._find_new_index_folders(path)
        for entry, text in respell_entries(index, self._later, self._moves, path):
            if entry.form is EntryForm.LINK:
                new_targets.setdefault(entry.start, _NewTarget(entry.link, text))
            else:
                new_values[entry.span] = text
        if path in index.broken:
            new_values = {}  # In properties that do not parse, only links are safe to rewrite.
        return _Rewrites(list(new_targets.values()), new_values, self._find_new_options(path))

    def _find_new_targets(self, source: str) -> Iterator[_NewTarget]:
        """Yield the links in `source` that need a new target. A generated report has none."""
        index = self._index
        if source in index.reports:
            return
        source_moves = self._moves.path_after(source) != source
        for link in index.facts(source).links:
            if not link.target:
                continue
            old_path = index.resolver.resolve(link.target, source)
            target = None
            if old_path:
                target = self._choose_target(source, link, old_path)
            elif source_moves or link.has(LinkFlag.MARKDOWN):
                target = update_disk_path(index, self._moves, source, link.target)
            if target is not None:
                yield _NewTarget(link, target)

    def _choose_target(self, source: str, link: Link, old_path: str) -> str | None:
        """Return the new target of a link that reaches `old_path`, or None if it can stay."""
        resolver = self._later.resolver
        new_path = self._moves.path_after(old_path)
        new_source = self._moves.path_after(source)
        is_relative = self._is_relative(source, link, old_path)

        if resolver.resolve(link.target, new_source) != new_path:
            return resolver.respell(link, new_path, new_source, was_relative=is_relative)

        # A path that was written out is kept true, even where Obsidian would still find the file.
        either_end_moves = new_path != old_path or new_source != source
        if either_end_moves and (is_relative or _is_full_path(link, old_path)):
            target = resolver.respell(link, new_path, new_source, was_relative=is_relative)
            if fold(target) != fold(link.target):
                return target
        return None

    def _is_relative(self, source: str, link: Link, path: str) -> bool:
        """Return whether a link to `path` was written as the way from its own note's folder."""
        typed = fold(without_md(link.target))
        full = fold(without_md(path))
        if posixpath.normpath(fold(folder_of(source)) + typed) != full:
            return False
        if self._is_for_github and link.has(LinkFlag.MARKDOWN):
            return True
        # A bare name, or a path from the root, can fit by chance. Then the vault's setting decides.
        is_unmistakable = "/" in typed and typed != full
        return is_unmistakable or self._index.obsidian.link_format is LinkFormat.RELATIVE

    def _find_new_index_folders(self, path: str) -> dict[Span, str]:
        """Return the new text of each `index-of` value in a note that must change, by its span."""
        new_values: dict[Span, str] = {}
        if not self._index.has(path, HasProperty(PropertyName.INDEX_OF)):
            return new_values
        for value in self._index.facts(path).properties.entries(PropertyName.INDEX_OF):
            wanted = self._moves.pattern_after(resolve_index_folder(path, value.text))
            named_later = resolve_index_folder(self._moves.path_after(path), value.text)
            if fold(named_later) != fold(wanted):
                text = _match_final_slash(wanted, value.text)
                new_values[value.start, value.end] = text or "/"  # the vault's root
        return new_values

    def _find_new_options(self, path: str) -> dict[Marker, str]:
        """Return the new options of each diagram in a note whose options must change."""
        new_options = {}
        for marker in self._index.facts(path).markers:
            if marker.role is MarkerRole.DIAGRAM_START:
                text = replace_option_values(marker.text, self._update_option)
                if text != marker.text:
                    new_options[marker] = text
        return new_options

    def _update_option(self, name: str, value: str) -> str:
        """Return the value that one diagram option must have after the move."""
        if name == "focus":
            return self._update_focus(value)
        if name == "folder":
            folder = value.removeprefix("./").strip("/") + "/"
            moved = self._moves.pattern_after(folder)
            if moved != folder:
                return _match_final_slash(moved, value)
        return value

    def _update_focus(self, focus: str) -> str:
        """Return the `focus` option that names the same note after the move."""
        if focus in self._index.declared_keys:
            return focus  # A declared key does not depend on the note's path.
        try:
            old_path = find_note(self._index, focus)
        except UsageError:
            return focus
        new_path = self._moves.path_after(old_path)
        if new_path == old_path and stem(focus) not in self._moved_stems:
            return focus
        link_format = LinkFormat.ABSOLUTE if "/" in focus else LinkFormat.SHORTEST
        return self._later.resolver.spell(new_path, "", link_format)


def _is_full_path(link: Link, path: str) -> bool:
    """Return whether a link spells out `path` from the vault's root, as canvas cards do."""
    if link.has(LinkFlag.CARD):
        return True
    typed = fold(without_md(link.target))
    return "/" in typed and typed == fold(without_md(path))


def _match_final_slash(folder: str, typed: str) -> str:
    """Return `folder/` with its final slash only if `typed` has one."""
    return folder if typed.endswith("/") else folder.removesuffix("/")


def _rewrite_options(data: bytes, marker: Marker, options: str) -> Splice:
    """Return the splice that replaces the options inside a `DAG:START` marker."""
    old = marker.text.encode()
    start = data.rindex(old, marker.start, marker.end)
    return Splice(start, start + len(old), options.encode())
