"""Queries for single links and tags, with the places where they stand."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from vaultdag.index.index import Index
from vaultdag.index.terms import Trait, stem
from vaultdag.sources.discovery import is_hidden, is_outside, is_under
from vaultdag.syntax.facts import Link, LinkFlag, Tag
from vaultdag.syntax.file_names import KNOWN_ENDINGS, folder_of, is_canvas, is_note, without_md
from vaultdag.syntax.positions import Span
from vaultdag.syntax.tags import is_within_tag, locate_tags
from vaultdag.text import fold

# A character that some operating system does not allow in a file's name.
_FORBIDDEN_IN_NAMES = r'[\\:*"<>|?\x00-\x1f]'


class Edge(NamedTuple):
    """A link, with the file that holds it and the file that it leads to."""

    source: str
    link: Link
    path: str | None  # None if the link is broken


class NoteLinks(NamedTuple):
    """The links in one file, and the links to it from other files."""

    path: str
    links: list[Edge]
    backlinks: list[Edge]


class LinkCounts(NamedTuple):
    """How often each file links to each target, in the shape of Obsidian's own cache."""

    resolved: dict[str, dict[str, int]]  # by source, and then by the path that is reached
    unresolved: dict[str, dict[str, int]]  # by source, and then by the target as it is written


def links_in(
    index: Index,
    source: str,
    *,
    without: LinkFlag = LinkFlag.UNSEEN,
    include_inputs: bool = True,
) -> list[Edge]:
    """Return the links in a file, in order. By default, they are the ones that Obsidian sees.

    A link with any flag in `without` is left out. So are the links that are entries of an input
    property, unless `include_inputs` is true.
    """
    links = [link for link in index.facts(source).links if not link.has(without)]
    if not include_inputs:
        entry_starts = {entry.start for entry in index.entries(source)}
        links = [
            link
            for link in links
            if not (link.start in entry_starts and link.has(LinkFlag.PROPERTY))
        ]
    resolver = index.resolver
    return [Edge(source, link, resolver.resolve(link.target, source)) for link in links]


def links_to(
    index: Index,
    paths: Iterable[str],
    *,
    include_inputs: bool = True,
) -> list[Edge]:
    """Return the links that reach any of these files from another file, sorted by their source."""
    wanted = set(paths)
    return [
        edge
        for source in sorted(index.files_linking_to_any(wanted))
        for edge in links_in(index, source, include_inputs=include_inputs)
        if edge.path in wanted and edge.path != source
    ]


def reference_spans(index: Index, path: str, anchor: str = "") -> dict[str, list[Span]]:
    """Return where the links and entries that reach a file stand, by the file that holds them.

    With an anchor, only those that reach that heading or block are returned.
    """
    outline = index.outline(path) if anchor else None
    wanted_place = outline.resolve(anchor, is_input=False) if outline else None

    def is_wanted(other_anchor: str) -> bool:
        return not outline or outline.resolve(other_anchor, is_input=False) == wanted_place

    spans: dict[str, set[Span]] = {}
    for source in {path, *index.files_linking_to(path)}:
        links = _find_links_reaching(index, source, path, include_own_anchors=bool(anchor))
        spans[source] = {(link.start, link.end) for link in links if is_wanted(link.anchor)}

    inputs = {path} if anchor else {path, *index.globs_over(path)}
    for source in index.notes_listing(inputs):
        for entry in index.entries(source):
            if entry.resolved_path in inputs and is_wanted(entry.anchor):
                spans.setdefault(source, set()).add(entry.span)
    return {source: sorted(spans[source]) for source in sorted(spans) if spans[source]}


def _find_links_reaching(
    index: Index, source: str, path: str, *, include_own_anchors: bool
) -> list[Link]:
    """Return the links in `source` that reach `path`.

    Links with no target, such as `[[#Heading]]`, count only with `include_own_anchors`.
    """
    facts = index.facts(source)
    stems = ("", stem(path))  # comparing stems first spares resolving most targets
    targets = {
        target
        for target in facts.targets
        if stem(target) in stems and index.resolver.resolve(target, source) == path
    }
    if not include_own_anchors:
        targets.discard("")
    return facts.links_to(targets)


def broken_link_spans(index: Index, target: str) -> dict[str, list[Span]]:
    """Return where the links that spell a missing target stand, by the file that holds them."""
    wanted = fold(without_md(target))
    spans = {}
    for source in sorted(index.files_with(Trait.HAS_BROKEN_LINK)):
        facts = index.facts(source)
        spellings = {other for other in facts.targets if fold(without_md(other)) == wanted}
        if spellings:
            spans[source] = [(link.start, link.end) for link in facts.links_to(spellings)]
    return spans


def uses_of_tag(index: Index, name: str) -> dict[str, list[Tag]]:
    """Return each use of a tag or of a tag nested in it, in any letter case, by note."""
    notes: set[str] = set()
    for spelling, paths in index.notes_by_tag().items():
        if is_within_tag(spelling, name):
            notes.update(paths)
    return {
        note: [tag for tag in locate_tags(index.facts(note)) if is_within_tag(tag.name, name)]
        for note in sorted(notes - index.reports)
    }


def unwritten_path(index: Index, source: str, link: Link) -> str | None:
    """Return the path at which a new note would fix a broken link.

    Return None if the link works, is meant for an attachment, or gives an impossible name.
    """
    target = link.target
    if index.resolver.resolve(target, source):
        return None
    if not is_note(target) and target.lower().endswith(KNOWN_ENDINGS):
        return None
    folder = _choose_folder_for_note(index, source, target)
    path = posixpath.normpath(folder + without_md(target).lstrip("/")) + ".md"
    if is_outside(path) or is_hidden(path) or re.search(_FORBIDDEN_IN_NAMES, path):
        return None
    return path


def _choose_folder_for_note(index: Index, source: str, target: str) -> str:
    """Return the folder from which a link's target gives the path of a new note, as in Obsidian."""
    if target.startswith(("./", "../")):
        return folder_of(source)
    if "/" in target:
        return ""
    folder = index.obsidian.new_note_folder
    return folder_of(source) if folder is None else folder


def link_counts(index: Index, folder: str = "") -> LinkCounts:
    """Return how often each note and canvas beneath a folder links to each target."""
    counts = LinkCounts(resolved={}, unresolved={})
    for source in index.paths:
        if not (is_note(source) or is_canvas(source)) or not is_under(source, folder):
            continue
        edges = [] if source in index.reports else links_in(index, source)
        reached = [edge.path for edge in edges if edge.path]
        missing = [without_md(edge.link.target) for edge in edges if not edge.path]
        counts.resolved[source] = dict(Counter(reached))
        counts.unresolved[source] = dict(Counter(missing))
    return counts


def is_used(index: Index, path: str) -> bool:
    """Return whether another file links to this one, or reads it, perhaps through a glob."""
    if index.files_linking_to(path):
        return True
    other_readers = index.readers(path) - {path}
    return bool(other_readers or index.globs_over(path))
