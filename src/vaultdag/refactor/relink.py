"""Planning `relink`, which points every link and input that reaches one place at another."""

from typing import NamedTuple

from vaultdag.errors import RefusedError, UsageError
from vaultdag.index.entry import Entry, EntryForm
from vaultdag.index.index import Index
from vaultdag.index.links import Edge, links_in
from vaultdag.index.refresh import preview_edit
from vaultdag.index.resolver import Resolver
from vaultdag.index.terms import Trait, stem
from vaultdag.refactor.anchors import LinkPositions, find_referrers
from vaultdag.refactor.checks import NewInput, complete_edit, refuse_cycles
from vaultdag.refactor.destination import refuse_if_any_unreadable
from vaultdag.refactor.entries import respell_entry
from vaultdag.refactor.inputs import spell_entry
from vaultdag.refactor.link_edits import is_written_for_github, rewrite_target
from vaultdag.refactor.mentions import Subject, find_mentions
from vaultdag.refactor.query_edits import name_target, plan_settings_renames, preview_queries
from vaultdag.refactor.relink_targets import (
    Target,
    find_new_target,
    find_old_target,
    has_anchor,
    identify_part,
    is_missing,
    is_same_place,
)
from vaultdag.refactor.results import Mention, MentionPlace, MoveResult
from vaultdag.refactor.subjects import HeadingSubject, OldPath, PathSubject
from vaultdag.references.in_vault import plan_renames
from vaultdag.references.reference import Kind, Reference
from vaultdag.references.targets import find_target
from vaultdag.sources.obsidian import LinkFormat
from vaultdag.syntax.anchors import heading_key
from vaultdag.syntax.facts import Link, LinkFlag
from vaultdag.syntax.file_names import folder_of, with_anchor, without_md
from vaultdag.syntax.links import replace_anchor, replace_target
from vaultdag.text import fold
from vaultdag.write.edit import Change, Edit, contents_after, plan_change
from vaultdag.write.splice import Splice, rewrite_anchor, rewrite_link, rewrite_value


class _RelinkedFile(NamedTuple):
    """The rewriting of one file."""

    change: Change
    starts: set[int]  # the byte offset of each link and entry that is redirected
    gains_input: bool  # whether the new target becomes one of its inputs in the graph


def plan_relink(
    index: Index, old: str, new: str, only: LinkPositions | None
) -> tuple[Edit, MoveResult]:
    """Plan to point the links and inputs that reach `old` at `new`: all of them, or `only` some.

    Either name may end in a `#heading`. `old` need not exist: then it stands for the broken links
    that spell it.
    """
    old_target = find_old_target(index, old)
    new_target = find_new_target(index, new, old_target)
    if is_same_place(index, old_target, new_target):
        raise RefusedError(f'"{old}" and "{new}" are the same place')
    refuse_if_any_unreadable(index)

    finder = _LinkFinder(index, old_target, only)
    rewriter = _LinkRewriter(index, old_target, new_target)
    sources = finder.find_sources()
    own_links: list[Link] = []
    if new_target.path != old_target.path:
        # The new note's own links are left, or they would come to point at the note itself.
        sources.discard(new_target.path)
        own_links = finder.select_links(links_in(index, new_target.path))

    def rename(source: str, reference: Reference) -> str | None:
        is_own_query = source == new_target.path != old_target.path
        if is_own_query or not finder.matches_reference(source, reference):
            return None
        return rewriter.rename_reference(source, reference)

    in_queries = plan_renames(index, rename)
    settings = plan_settings_renames(index, rename)
    files = _relink_files(index, sorted({*sources, *in_queries}), finder, rewriter, in_queries)
    if not files and not settings:
        exception = f" but {new_target.path} itself, whose own links are left" if own_links else ""
        raise UsageError(f'nothing links to "{old}"{exception}')
    _refuse_new_cycles(index, files, new_target.path)

    edited_paths = {file.change.path for file in files}
    # Fixing a broken link changes no meaning. A link to another file, or to another day, does.
    is_fix = is_missing(index, old_target) and not index.obsidian.is_daily(old_target.path)

    def is_real_change(path: str, anchor: str) -> bool:
        return not is_fix and (path in edited_paths or index.is_glob(path))

    redirected = {(file.change.path, start) for file in files for start in file.starts}
    changes = [file.change for file in files] + settings
    completed = complete_edit(
        index,
        f"relink {old_target.link_text} to {new_target.link_text}",
        changes,
        redirected=redirected,
        is_real_change=is_real_change,
    )
    mentions = [Mention(new_target.path, link.line, MentionPlace.OWN_LINK) for link in own_links]
    if only is None:
        mentions += find_mentions(
            preview_queries(index, changes), _choose_subject(index, old_target)
        )
    result = MoveResult(
        old=old_target.full_name,
        new=new_target.full_name,
        links=len(redirected) + sum(len(splices) for splices in in_queries.values()),
        edits=completed.note_changes,
        mentions=tuple(mentions),
    )
    return completed.edit, result


def _choose_subject(index: Index, old: Target) -> Subject:
    """Return what to search for, to find the uses of the old target that are no links."""
    if old.anchor:
        return HeadingSubject(index, old.path, old.anchor)
    return PathSubject(index, [OldPath(old.path)])


class _LinkFinder:
    """Finds the links and entries that reach the old target, or that spell it if it is missing."""

    def __init__(self, index: Index, old: Target, only: LinkPositions | None) -> None:
        self._index = index
        self._old = old
        self._only = only
        self._old_is_missing = is_missing(index, old)
        # Resolves links as if the old file existed, and no other did.
        self._old_resolver = Resolver.from_paths([old.path])

    def find_sources(self) -> set[str]:
        """Return the files that may hold such a link or entry, apart from generated reports."""
        index = self._index
        if self._old.file_exists:
            sources = set(find_referrers(index, [self._old.path]))
        else:
            unresolved = index.files_with(
                Trait.HAS_BROKEN_LINK, Trait.HAS_UNKNOWN_INPUT, Trait.HAS_UNTRACKED_ENTRY
            )
            sources = {source for source in unresolved if self._uses_old_name(source)}
        return sources.difference(index.reports)

    def select_links(self, edges: list[Edge]) -> list[Link]:
        """Return the links among `edges` that are to be redirected."""
        return [edge.link for edge in edges if self._matches_link(edge)]

    def find_entries(self, source: str) -> list[Entry]:
        """Return the entries of `source` that are to be redirected."""
        entries = self._index.entries(source)
        return [entry for entry in entries if self._matches_entry(source, entry)]

    def matches_reference(self, source: str, reference: Reference) -> bool:
        """Return whether a reference in a query is to be redirected."""
        if self._only is not None or not self._matches_anchor(reference.anchor):
            return False
        target = find_target(self._index, reference, source)
        if reference.kind is Kind.LINK:
            return self._matches_file(source, reference.name, target)
        return target == self._old.path

    def _uses_old_name(self, source: str) -> bool:
        """Return whether any link or entry of `source` ends in the old file's name."""
        targets = list(self._index.facts(source).targets)
        targets += [entry.target for entry in self._index.entries(source)]
        old_stem = stem(self._old.path)
        return any(stem(target) == old_stem for target in targets)

    def _matches_link(self, edge: Edge) -> bool:
        """Return whether one link is to be redirected."""
        link = edge.link
        if not link.target and not self._old.anchor:
            return False  # `[[#Heading]]` is about its own note, whatever that is called.
        return (
            self._matches_file(edge.source, link.target, edge.path)
            and self._matches_anchor(link.anchor)
            and self._is_selected(edge.source, link.start)
        )

    def _matches_entry(self, source: str, entry: Entry) -> bool:
        """Return whether one entry is to be redirected."""
        # In a note that is no node, an untracked entry is just text, such as a citation.
        is_plain_text = entry.is_untracked and not self._index.is_node(source)
        if entry.is_glob or entry.form is EntryForm.MIRROR or is_plain_text:
            return False
        return (
            self._matches_file(source, entry.target, entry.resolved_path)
            and self._matches_anchor(entry.anchor)
            and self._is_selected(source, entry.start)
        )

    def _matches_file(self, source: str, target: str, resolved: str | None) -> bool:
        """Return whether a target resolved to the old file, or is broken and spells its name."""
        if resolved:
            return resolved == self._old.path
        if not target:
            return False
        if fold(without_md(target)) == fold(without_md(self._old.typed_name)):
            return True
        return self._old_resolver.resolve(target, source) is not None

    def _matches_anchor(self, anchor: str) -> bool:
        """Return whether an anchor means the old heading or block. If none was given, all do."""
        old = self._old
        if not old.anchor:
            return True
        if self._old_is_missing:
            # With no heading to resolve to, the words are compared. Slugs have dashes for spaces.
            words = heading_key(anchor.replace("-", " "))
            return words == heading_key(old.anchor.replace("-", " "))
        part = identify_part(self._index, old.path, anchor)
        return part == identify_part(self._index, old.path, old.anchor)

    def _is_selected(self, source: str, start: int) -> bool:
        """Return whether the caller asked for the link at this position, or for all links."""
        return self._only is None or (source, start) in self._only


class _LinkRewriter:
    """Rewrites links and entries to reach the new target, each in the style that it had."""

    def __init__(self, index: Index, old: Target, new: Target) -> None:
        self._index = index
        self._old = old
        self._new = new
        is_set_to_relative = index.obsidian.link_format is LinkFormat.RELATIVE
        self._has_relative_links = is_set_to_relative or is_written_for_github(index)

    def rewrite_link(self, source: str, data: bytes, link: Link) -> list[Splice]:
        """Return the splices that redirect one link in `source`, whose bytes are `data`."""
        is_markdown = link.has(LinkFlag.MARKDOWN)
        anchor = self._choose_anchor(source, link.anchor, is_markdown=is_markdown)
        target = self._choose_target(source, link, is_markdown=is_markdown)

        if link.has(LinkFlag.CARD):  # A canvas card keeps its file and its anchor apart.
            splices = [rewrite_target(data, link, target)]
            if anchor != link.anchor:
                splices.append(rewrite_anchor(data, link, anchor))
            return splices

        def redirect(text: str) -> str:
            text = replace_target(text, target, link.flags)
            return text if anchor == link.anchor else replace_anchor(text, anchor, link.flags)

        return [rewrite_link(data, link, redirect)]

    def rewrite_entry(self, source: str, data: bytes, entry: Entry) -> list[Splice]:
        """Return the splices that redirect one entry. A bare path or name stays one if it can."""
        if entry.form is EntryForm.LINK:
            return self.rewrite_link(source, data, entry.link)
        anchor = self._choose_anchor(source, entry.anchor, is_markdown=False)
        is_path_or_name = entry.form.is_path or entry.form in (EntryForm.NAME, EntryForm.UNTRACKED)
        if is_path_or_name and anchor == entry.anchor:
            text = respell_entry(self._index, source, entry, self._new.path)
        else:
            text = spell_entry(self._index, source, self._new.path, anchor)
        return [rewrite_value(data, entry.span, text)]

    def rename_reference(self, source: str, reference: Reference) -> str:
        """Return the name that redirects a reference in a query."""
        name = name_target(self._index, reference, self._new.path, source)
        return with_anchor(name, self._new.anchor) if self._old.anchor else name

    def _choose_target(self, source: str, link: Link, *, is_markdown: bool) -> str:
        """Return the target, without an anchor, that makes a link reach the new file."""
        resolver = self._index.resolver
        if resolver.resolve(link.target, source) == self._new.path:
            return link.target
        relative_by_setting = is_markdown and self._has_relative_links
        from_own_folder = fold(folder_of(source) + link.target) == fold(self._old.path)
        was_relative = relative_by_setting or ("/" in source and from_own_folder)
        return resolver.respell(link, self._new.path, source, was_relative=was_relative)

    def _choose_anchor(self, source: str, anchor: str, *, is_markdown: bool) -> str:
        """Return what a link's anchor becomes, which is empty if it is to reach the whole file.

        Raise RefusedError if the anchor works now, and the new file has no such part.
        """
        index = self._index
        old = self._old
        new = self._new
        if new.anchor and (old.anchor or not anchor):
            return self._spell_new_anchor(anchor, is_markdown=is_markdown)

        is_from_part_to_own_note = bool(old.anchor) and old.path == new.path
        if has_anchor(index, new.path, anchor, slugs=is_markdown) and not is_from_part_to_own_note:
            return anchor
        if old.anchor:
            return ""
        if old.file_exists and not has_anchor(index, old.path, anchor, slugs=is_markdown):
            return anchor  # It was broken before, so nothing is lost.
        raise RefusedError(
            f'{source} links to "#{anchor}", which {new.path} does not have; '
            f'relink "{without_md(old.path)}#{anchor}" first'
        )

    def _spell_new_anchor(self, replaced: str, *, is_markdown: bool) -> str:
        """Return the new target's anchor, as a GitHub-style slug if `replaced` was one."""
        outline = self._index.outline(self._new.path)
        part = identify_part(self._index, self._new.path, self._new.anchor)
        if outline is None or not isinstance(part, int):
            return self._new.anchor
        if is_markdown and replaced and replaced == replaced.lower().replace(" ", ""):
            return outline.slugs[part]
        return outline.choose_anchor(part)


def _relink_files(
    index: Index,
    sources: list[str],
    finder: _LinkFinder,
    rewriter: _LinkRewriter,
    in_queries: dict[str, list[Splice]],
) -> list[_RelinkedFile]:
    """Return the rewriting of each of `sources` that has a link, entry or query to redirect."""
    files = []
    for source in sources:
        entries = finder.find_entries(source)
        entry_starts = {entry.start for entry in entries}
        # An entry that is a link is rewritten once, as an entry.
        edges = links_in(index, source, without=LinkFlag.NONE)
        links = [link for link in finder.select_links(edges) if link.start not in entry_starts]
        if not links and not entries and source not in in_queries:
            continue

        data = index.read_for_edit(source)
        splices = list(in_queries.get(source, []))
        for link in links:
            splices += rewriter.rewrite_link(source, data, link)
        for entry in entries:
            splices += rewriter.rewrite_entry(source, data, entry)
        file = _RelinkedFile(
            change=plan_change(index, source, data, splices),
            starts=entry_starts | {link.start for link in links},
            gains_input=bool(entries) and source not in index.unchecked,
        )
        files.append(file)
    return files


def _refuse_new_cycles(index: Index, files: list[_RelinkedFile], new_path: str) -> None:
    """Raise RefusedError if a note that now lists `new_path` would become an input of itself."""
    changes = [file.change for file in files if file.gains_input]
    if changes:
        later = preview_edit(index, contents_after(changes))
        refuse_cycles(later, [NewInput(change.path, new_path) for change in changes])
