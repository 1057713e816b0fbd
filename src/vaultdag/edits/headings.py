"""Keeping every link on its very heading, and checking an edit against the vault that it would leave."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from vaultdag.edits.plan import Change, Moves, contents_after, edited
from vaultdag.edits.splice import Splice, rewrite_card_anchor, rewrite_link, rewrite_value
from vaultdag.errors import RefusedError
from vaultdag.notes.anchors import Outline
from vaultdag.notes.facts import Flag
from vaultdag.notes.kinds import split_suffix
from vaultdag.notes.links import reanchored
from vaultdag.vault.inputs import Form, inputs_of
from vaultdag.vault.vault import Vault

Renamed = dict[str | None, tuple[Outline, Outline]]  # by later path: before and after
Destination = tuple[str, int | str | None]  # a file, and its heading's place or its block's id
_MOST_ROUNDS = 5


def with_anchors_kept(
    vault: Vault, changes: Iterable[Change], moved: Moves
) -> tuple[dict[str, Change], Vault]:
    """The changes by path, with those that they call for, and the vault that they would all leave.

    Rewriting a link inside a heading renames that heading, so the links to it must follow. One of
    those may be in a heading too.
    """
    edits = {change.path: change for change in changes}
    earlier, later = (
        vault.after({}, moved) if moved else vault,
        vault.after(contents_after(edits.values()), moved),
    )
    touched = [moved(path) for path in edits]
    for _ in range(_MOST_ROUNDS):
        renamed = _renamed(earlier, later, touched)
        touched = []
        for source in _referring(later, renamed):
            data = later.bytes_of(source)
            if splices := list(_splices(later, source, data, renamed)):
                path = moved.reversed()(source)
                before = edits[path].before if path in edits else data
                edits[path] = Change(path, before, edited(later, source, data, splices).after)
                touched.append(source)
        if not touched:
            break
        earlier, later = later, vault.after(contents_after(edits.values()), moved)
    return dict(sorted(edits.items())), later


def refuse_if_links_stray(
    vault: Vault,
    later: Vault,
    sources: Iterable[str],
    moved: Moves,
    expected: Callable[[str, Destination], Destination] = lambda _, destination: destination,
) -> None:
    """Every link and input in `sources`, and in what links to them, must reach what it reached."""
    sources = {path for path in sources if path in vault.notes}
    reworded = [
        p for p in sources if vault.notes[p].packed_outline and _titles(vault, p) != _titles(later, moved(p))
    ]
    for source in sorted(sources | set(_referring(vault, reworded))):
        afterwards = iter(_destinations(later, moved(source)))
        for path, part in (expected(source, destination) for destination in _destinations(vault, source)):
            wanted = moved.pattern(moved(path)).lower()
            if not any(
                found.lower() == wanted and part in (None, found_part) for found, found_part in afterwards
            ):
                what = f"its heading or block of {path}" if part is not None else path
                raise RefusedError(
                    f"{source}: a link here could no longer reach {what}, so nothing was written"
                )


def _destinations(vault: Vault, source: str) -> Iterator[Destination]:
    links = vault.notes[source].links
    reached = [(vault.resolver.resolve(link.target, source), link.anchor, False) for link in links]
    reached += [
        (found.path, found.anchor, True) for found in inputs_of(vault, source) if found.form != Form.MIRROR
    ]
    for path, anchor, is_input in reached:
        if path:
            outline = vault.outline(path) if anchor else None
            yield path, outline.place_of(anchor, is_input=is_input) if outline else None


def _titles(vault: Vault, path: str) -> tuple[list[str], list[str]] | None:
    outline = vault.outline(path)
    return (outline.titles, list(outline.blocks)) if outline else None


def _referring(vault: Vault, paths: Iterable[str | None]) -> list[str]:
    """The notes that may name a heading of these, themselves included."""
    targets = set(filter(None, paths))
    if not targets:
        return []
    listing = {p for name in vault.config.input_properties for p in vault.having(name, everywhere=True)}
    readers = {
        path for path in listing if any(i.anchor and i.path in targets for i in inputs_of(vault, path))
    }
    linking = {
        source
        for source, facts in vault.notes.items()
        if source not in vault.reports
        and any(vault.resolver.resolve(t, source) in targets for t in facts.targets)
    }
    return sorted(linking | readers)


def _renamed(earlier: Vault, later: Vault, paths: Iterable[str]) -> Renamed:
    renamed: Renamed = {}
    for path in earlier.notes.keys() & paths:
        old, new = earlier.outline(path), later.outline(path)
        if old and new and old.titles != new.titles and len(old.titles) == len(new.titles):
            renamed[path] = old, new
    return renamed


def _splices(later: Vault, source: str, data: bytes, renamed: Renamed) -> Iterator[Splice]:
    inputs = [found for found in inputs_of(later, source) if found.anchor]
    links = {
        link.start: (link, later.resolver.resolve(link.target, source)) for link in later.notes[source].links
    }
    links |= {found.start: (found.link, found.path) for found in inputs if found.form == Form.LINK}
    for link, path in links.values():
        is_markdown = bool(link.flags & Flag.MARKDOWN)
        outlines = renamed.get(path) if link.anchor else None
        if anchor := outlines and outlines[0].anchor_in(
            outlines[1],
            link.anchor,
            slugs=is_markdown,
            is_input=any(found.start == link.start for found in inputs),
        ):
            rewrite = partial(reanchored, anchor=anchor, flags=link.flags)
            yield (
                rewrite_card_anchor(data, link, anchor)
                if link.flags & Flag.CARD
                else rewrite_link(data, link, rewrite)
            )
    for found in inputs:
        outlines = renamed.get(found.path) if found.form != Form.LINK else None
        if anchor := outlines and outlines[0].anchor_in(outlines[1], found.anchor, slugs=True, is_input=True):
            yield rewrite_value(data, found[:2], f"{split_suffix(found.text)[0]}#{anchor}")
