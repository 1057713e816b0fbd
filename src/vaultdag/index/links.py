"""The links that leave a file and those that reach it, one by one."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from vaultdag.index.index import Index
from vaultdag.index.terms import Trait, stem
from vaultdag.sources.discovery import is_hidden, is_outside, is_under
from vaultdag.syntax.facts import Flag, Link
from vaultdag.syntax.file_names import KNOWN, folder_of, is_canvas, is_note, without_md
from vaultdag.syntax.positions import Span
from vaultdag.syntax.tags import Tag, is_within_tag, placed_tags
from vaultdag.text import fold


class Edge(NamedTuple):
    source: str
    link: Link
    path: str | None  # what it resolves to


class NoteLinks(NamedTuple):
    path: str
    links: list[Edge]
    backlinks: list[Edge]


class LinkCounts(NamedTuple):
    """In the shape of Obsidian's own cache."""

    resolved: dict[str, dict[str, int]]
    unresolved: dict[str, dict[str, int]]


def links_in(
    index: Index, source: str, *, without: int = Flag.UNSEEN, inputs: bool = True
) -> list[Edge]:
    """By default, a file's links as Obsidian sees them, with those in its input properties."""
    listed = () if inputs else {found.start for found in index.entries(source)}
    resolve = index.resolver.resolve
    return [
        Edge(source, link, resolve(link.target, source))
        for link in index.facts(source).links
        if not link.flags & without and (link.start not in listed or not link.flags & Flag.PROPERTY)
    ]


def links_to(index: Index, paths: Iterable[str], *, inputs: bool = True) -> list[Edge]:
    """The links to these files from other files."""
    wanted = set(paths)
    sources = sorted(index.backlinks.of_any(wanted))
    edges = (edge for source in sources for edge in links_in(index, source, inputs=inputs))
    return [edge for edge in edges if edge.path in wanted and edge.path != edge.source]


def reference_spans(index: Index, path: str, anchor: str = "") -> dict[str, list[Span]]:
    """By file, the links and inputs that reach a file, or one heading or block of it."""
    outline = index.outline(path) if anchor else None
    wanted = outline and outline.place_of(anchor, is_input=False)

    def is_wanted(found: str) -> bool:
        return not outline or outline.place_of(found, is_input=False) == wanted

    spans: dict[str, set[Span]] = {}
    names = ("", stem(path))
    for source in {path, *index.backlinks.of(path)}:
        facts = index.facts(source)
        targets = {
            t
            for t in facts.targets
            if stem(t) in names and index.resolver.resolve(t, source) == path
        }
        targets -= set() if anchor else {""}
        spans[source] = {link[:2] for link in facts.links_with(targets) if is_wanted(link.anchor)}
    read = {path} if anchor else {path, *index.globs_over(path)}
    for source in index.listers.of_any(read):
        entries = (
            found
            for found in index.entries(source)
            if found.path in read and is_wanted(found.anchor)
        )
        spans.setdefault(source, set()).update(found[:2] for found in entries)
    return {source: sorted(spans[source]) for source in sorted(spans) if spans[source]}


def spelling_spans(index: Index, target: str) -> dict[str, list[Span]]:
    """The same for the links that spell a target that is not there."""
    spans, wanted = {}, fold(without_md(target))
    for source in sorted(index.filed.of(Trait.DANGLING)):
        facts = index.facts(source)
        if targets := {found for found in facts.targets if fold(without_md(found)) == wanted}:
            spans[source] = [link[:2] for link in facts.links_with(targets)]
    return spans


def uses_of_tag(index: Index, name: str) -> dict[str, list[Tag]]:
    """By note, in any letter case, and with its children."""
    paths = index.tagged.of_any(tag for tag in index.tagged if is_within_tag(tag, name))
    placed = {path: placed_tags(index.facts(path)) for path in sorted(paths - index.reports)}
    return {
        path: [tag for tag in tags if is_within_tag(tag.name, name)]
        for path, tags in placed.items()
    }


def unwritten_path(index: Index, source: str, link: Link) -> str | None:
    """Where the note would have to be that a dead link waits for."""
    is_relative = link.target.startswith(("./", "../"))
    path = (
        posixpath.normpath(folder_of(source) * is_relative + without_md(link.target).lstrip("/"))
        + ".md"
    )
    is_a_note = is_note(link.target) or not link.target.lower().endswith(KNOWN)
    is_nameable = not (
        is_outside(path) or is_hidden(path) or re.search(r'[\\:*"<>|?\x00-\x1f]', path)
    )
    return (
        path
        if is_a_note and is_nameable and not index.resolver.resolve(link.target, source)
        else None
    )


def link_counts(index: Index, folder: str = "") -> LinkCounts:
    counts = LinkCounts({}, {})
    for source in index.paths:
        if (is_note(source) or is_canvas(source)) and is_under(source, folder):
            edges = [] if source in index.reports else links_in(index, source)
            counts.resolved[source] = dict(Counter([edge.path for edge in edges if edge.path]))
            missing = [without_md(edge.link.target) for edge in edges if not edge.path]
            counts.unresolved[source] = dict(Counter(missing))
    return counts


def is_used(index: Index, path: str) -> bool:
    """Whether another file links to this one, or reads it."""
    return bool(index.backlinks.of(path) or index.readers(path) - {path} or index.globs_over(path))
