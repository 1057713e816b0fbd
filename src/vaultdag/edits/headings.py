"""Rewriting a link inside a heading renames that heading, so the links to it must follow."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from vaultdag.edits.plan import Change, contents_after, edited
from vaultdag.edits.splice import Splice, rewrite_link
from vaultdag.errors import RefusedError
from vaultdag.notes.anchors import Outline
from vaultdag.notes.facts import Flag
from vaultdag.notes.links import reanchored
from vaultdag.vault.vault import Vault

Renamed = dict[str | None, tuple[Outline, Outline]]  # by later path: before and after


def with_anchors_kept(
    vault: Vault, changes: Iterable[Change], moved: Callable[[str], str] = str
) -> tuple[dict[str, Change], Vault]:
    """The changes by path, with those that they call for, and the vault that they would all leave."""
    edits = {change.path: change for change in changes}
    later = vault.after(contents_after(edits.values()), moved)
    renamed = _renamed(vault, later, edits, moved)
    if not renamed:
        return edits, later
    for path in vault.notes.keys() - vault.reports:
        source = moved(path)
        if any(later.resolver.resolve(target, source) in renamed for target in later.notes[source].targets):
            data = later.bytes_of(source)
            if splices := list(_splices(later, source, data, renamed)):
                before = edits[path].before if path in edits else data
                edits[path] = Change(path, before, edited(later, source, data, splices).after)
    later = vault.after(contents_after(edits.values()), moved)
    _refuse_if_broken(vault, later, _renamed(vault, later, edits, moved))
    return dict(sorted(edits.items())), later


def _renamed(vault: Vault, later: Vault, paths: Iterable[str], moved: Callable[[str], str]) -> Renamed:
    renamed: Renamed = {}
    for path in vault.notes.keys() & paths:
        old, new = vault.outline(path), later.outline(moved(path))
        if old and new and old.titles != new.titles and len(old.titles) == len(new.titles):
            renamed[moved(path)] = old, new
    return renamed


def _splices(later: Vault, source: str, data: bytes, renamed: Renamed) -> Iterator[Splice]:
    for link in later.notes[source].links:
        outlines = renamed.get(later.resolver.resolve(link.target, source))
        anchor = outlines and outlines[0].anchor_in(outlines[1], link.anchor)
        if anchor and not link.flags & Flag.CARD:
            yield rewrite_link(data, link, partial(reanchored, heading=anchor, flags=link.flags))


def _refuse_if_broken(vault: Vault, later: Vault, renamed: Renamed) -> None:
    """A canvas card or a bare path in `inputs` can name a heading too, and is not rewritten."""
    anchors = [
        (source, later.resolver.resolve(target, source), anchor)
        for source, note in later.notes.items()
        for target, anchor in note.anchored
    ]
    anchors += [(source, i.path, i.anchor) for source, inputs in later.graph.entries.items() for i in inputs]
    for source, path, anchor in anchors:
        if path in renamed and source not in vault.reports:
            was_there, is_there = (outline.has(anchor, slugs=True) for outline in renamed[path])
            if was_there and not is_there:
                raise RefusedError(
                    f'{source} names the heading "{anchor}" of {path}, which holds a link that would '
                    "change, so nothing was written"
                )
