"""The vault's links, taken together."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from vaultdag.notes.facts import Flag, Link
from vaultdag.notes.kinds import is_canvas, is_note, without_md
from vaultdag.vault.discovery import is_under
from vaultdag.vault.vault import Vault, per_vault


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


@per_vault
def certain_targets(vault: Vault) -> dict[str, str | None]:
    """Each distinct target: the file that it names, "" for none, or None if that depends on the note."""
    targets: set[str] = set().union(*[note.targets for note in vault.notes.values()])
    return vault.recall("targets", None, targets, lambda target: vault.resolver.certain(target))


@per_vault
def uncertain_edges(vault: Vault) -> list[Edge]:
    """The links that resolve to nothing, or whose file depends on where they are written."""
    return _edges_to(
        vault, {target for target, path in certain_targets(vault).items() if target and not path}
    )


def _edges_to(vault: Vault, targets: set[str]) -> list[Edge]:
    resolve = resolving(vault)
    return [
        tuple.__new__(Edge, (source, link, resolve(link.target, source)))
        for source, note in vault.notes.items()
        if not targets.isdisjoint(note.targets) and source not in vault.reports
        for link in note.links
        if link.target in targets
    ]


@per_vault
def resolving(vault: Vault) -> Callable[[str, str], str | None]:
    """`Resolver.resolve` for the targets that the vault's notes hold, from answers already known."""
    certain = certain_targets(vault)

    def resolve(target: str, source: str) -> str | None:
        path = certain[target]
        return vault.resolver.resolve(target, source) if path is None else path or None

    return resolve


def is_input(vault: Vault, source: str, link: Link) -> bool:
    return bool(link.flags & Flag.PROPERTY) and any(
        found.start == link.start for found in vault.graph.entries.get(source, ())
    )


def links_in(vault: Vault, source: str) -> list[Edge]:
    """A file's links as Obsidian sees them."""
    links = vault.notes[source].links if source in vault.notes else []
    resolve = vault.resolver.resolve
    return [
        Edge(source, link, resolve(link.target, source)) for link in links if not link.flags & Flag.UNSEEN
    ]


def links_to(vault: Vault, paths: Iterable[str]) -> list[Edge]:
    """The links to these files from other files."""
    wanted = set(paths)
    direct = {target for target, path in certain_targets(vault).items() if path in wanted}
    edges = [*_edges_to(vault, direct), *(edge for edge in uncertain_edges(vault) if edge.path in wanted)]
    return sorted(edge for edge in edges if edge.source != edge.path and not edge.link.flags & Flag.UNSEEN)


def note_links(vault: Vault, path: str) -> NoteLinks:
    return NoteLinks(path, links_in(vault, path), links_to(vault, [path]))


def link_counts(vault: Vault, folder: str = "") -> LinkCounts:
    counts = LinkCounts({}, {})
    for source in vault.notes:
        if (is_note(source) or is_canvas(source)) and is_under(source, folder):
            edges = [] if source in vault.reports else links_in(vault, source)
            counts.resolved[source] = dict(Counter([edge.path for edge in edges if edge.path]))
            counts.unresolved[source] = dict(
                Counter([without_md(e.link.target) for e in edges if not e.path])
            )
    return counts


@per_vault
def joined_files(vault: Vault) -> set[str]:
    """The files that a link or an input joins to another file."""
    certain = certain_targets(vault)
    joined: set[str | None] = set()
    outward: set[str] = set()
    for source, note in vault.notes.items():
        for target in () if source in vault.reports else note.targets:
            if certain[target] and certain[target] != source:
                joined.add(source)
                outward.update(note.targets)
                break
    joined.update(map(certain.__getitem__, outward))
    for source, _, path in uncertain_edges(vault):
        if path and path != source:
            joined |= {source, path}
    graph = vault.graph
    for reader, inputs in graph.inputs.items():
        read = [found.path for found in inputs if found.path not in ("", reader)]
        joined.update(read and [reader, *read])
    for pattern in graph.globs:
        joined.update(vault.members(pattern))
    return set(filter(None, joined))
