"""The links that leave a file and those that reach it, one by one."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from vaultdag.index.index import Index
from vaultdag.sources.discovery import is_under
from vaultdag.syntax.facts import Flag, Link
from vaultdag.syntax.kinds import is_canvas, is_note, without_md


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


def links_in(index: Index, source: str, *, without: int = Flag.UNSEEN, inputs: bool = True) -> list[Edge]:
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
    sources = sorted(set[str]().union(*map(index.backlinks.of, wanted)))
    edges = (edge for source in sources for edge in links_in(index, source, inputs=inputs))
    return [edge for edge in edges if edge.path in wanted and edge.path != edge.source]


def note_links(index: Index, path: str) -> NoteLinks:
    return NoteLinks(path, links_in(index, path), links_to(index, [path]))


def link_counts(index: Index, folder: str = "") -> LinkCounts:
    counts = LinkCounts({}, {})
    for source in index.paths:
        if (is_note(source) or is_canvas(source)) and is_under(source, folder):
            edges = [] if source in index.reports else links_in(index, source)
            counts.resolved[source] = dict(Counter([edge.path for edge in edges if edge.path]))
            counts.unresolved[source] = dict(
                Counter([without_md(e.link.target) for e in edges if not e.path])
            )
    return counts


def is_joined(index: Index, path: str) -> bool:
    """Whether a link or an input joins a file to another."""
    if index.backlinks.of(path) or index.readers(path) - {path} or index.globs_over(path):
        return True
    reached = index.resolver.resolve_all(index.facts(path).targets, path)[0]
    return bool(reached - {None, path}) or any(found.path not in ("", path) for found in index.inputs(path))
