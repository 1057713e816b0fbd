"""Pointing every link and input that reaches one place at another."""

from collections.abc import Iterator
from contextlib import suppress

from vaultdag.errors import NoSuchNoteError, RefusedError, UsageError
from vaultdag.freshness.tracker import Reading
from vaultdag.index.index import Index
from vaultdag.index.inputs import Form, Input
from vaultdag.index.links import Edge, links_in
from vaultdag.index.note_lookup import find_note, split_name
from vaultdag.index.refresh import after
from vaultdag.index.resolver import Resolver
from vaultdag.index.terms import Trait, stem
from vaultdag.refactor.anchors import Places, referring
from vaultdag.refactor.checks import Moved, checked, refuse_cycles
from vaultdag.refactor.destination import refuse_if_blind
from vaultdag.refactor.entries import respelled_input
from vaultdag.refactor.inputs import entry_for
from vaultdag.refactor.link_edits import retarget
from vaultdag.refactor.mentions import Mention
from vaultdag.sources.discovery import is_outside
from vaultdag.syntax.anchors import heading_key
from vaultdag.syntax.facts import Flag, Link
from vaultdag.syntax.file_names import KNOWN, folder_of, with_anchor, without_md
from vaultdag.syntax.links import is_linkable, reanchored, retargeted
from vaultdag.text import fold
from vaultdag.write.edit import Change, Edit, edited
from vaultdag.write.splice import Splice, rewrite_anchor, rewrite_link, rewrite_value


def plan_relink(index: Index, old: str, new: str, only: Places | None) -> tuple[Edit, Moved]:
    """Either may have a `#heading`, and `old` need not exist."""
    relinker = _Relinker(index, old, new, only)
    refuse_if_blind(index)
    changes = list(relinker.changes())
    if not changes:
        others = (
            f" but {relinker.new} itself, whose own links are left" if relinker.own_links else ""
        )
        raise UsageError(f'nothing links to "{old}"{others}')
    if relinker.readers:
        reading = {
            change.path: change.after for change in changes if change.path in relinker.readers
        }
        refuse_cycles(
            after(index, reading), ((reader, relinker.new) for reader in relinker.readers)
        )

    # Mending a dead link changes no meaning. A link to another file, or another day, does.
    edited_paths = {change.path for change in changes}
    is_repair = relinker.is_dead and not index.obsidian.is_daily(relinker.old)

    def is_meant(reading: Reading) -> bool:
        return not is_repair and (reading.path in edited_paths or index.is_glob(reading.path))

    names = (with_anchor(without_md(path), anchor) for path, anchor in relinker.ends)
    edit, edits = checked(
        index, "relink {} to {}".format(*names), changes, relinker.places, is_meant
    )
    old, new = (with_anchor(path, anchor) for path, anchor in relinker.ends)
    return edit, Moved(old, new, len(relinker.places), edits, relinker.own_links)


class _Relinker:
    def __init__(self, index: Index, old: str, new: str, only: Places | None) -> None:
        self._index = index
        self._only = only
        (spelled, self._old_anchor), (name, self._new_anchor) = (
            split_name(index, old),
            split_name(index, new),
        )
        self._spelled, self._exists = spelled, False
        self.old = spelled if spelled.lower().endswith(KNOWN) else f"{spelled}.md"
        with suppress(NoSuchNoteError):
            self.old, self._exists = find_note(index, spelled), True
        self.new = find_note(index, name) if name or not self._exists else self.old
        self.ends = (self.old, self._old_anchor), (self.new, self._new_anchor)
        self._as_if_there = Resolver.of([self.old])
        self.places: set[tuple[str, int]] = set()
        self.readers: set[str] = set()

        if self.new not in index.signatures or is_outside(self.new) or not is_linkable(self.new):
            raise RefusedError(f"{self.new} is nothing that a link can reach")
        if not self._has(self.new, self._new_anchor):
            raise RefusedError(f'{self.new} has no heading or block "{self._new_anchor}"')
        if self.old == self.new and self._place(self._old_anchor) == self._place(self._new_anchor):
            raise RefusedError(f'"{old}" and "{new}" are the same place')

    @property
    def is_dead(self) -> bool:
        return not self._exists or not self._has(self.old, self._old_anchor)

    @property
    def own_links(self) -> tuple[Mention, ...]:
        """Those of the new note, which would otherwise come to point at itself."""
        edges = links_in(self._index, self.new) if self.new != self.old else []
        return tuple(
            Mention(self.new, e.link.line, "its own link") for e in edges if self._is_old(e)
        )

    def changes(self) -> Iterator[Change]:
        index = self._index
        dead = index.filed.of_any((Trait.DANGLING, Trait.UNKNOWN, Trait.CARRYING))
        sources = set(
            referring(index, [self.old]) if self._exists else filter(self._may_spell, dead)
        )
        for source in sorted(
            sources - index.reports - ({self.new} if self.new != self.old else set())
        ):
            entries = [
                found for found in index.entries(source) if self._is_old_input(source, found)
            ]
            listed = {found.start for found in entries}
            edges = (
                edge for edge in links_in(index, source, without=0) if edge.link.start not in listed
            )
            if (links := [edge.link for edge in edges if self._is_old(edge)]) or entries:
                data = index.bytes_of(source)
                splices = [s for link in links for s in self._link_splices(source, data, link)]
                splices += [
                    s for found in entries for s in self._input_splices(source, data, found)
                ]
                self.places.update(
                    (source, start) for start in (*listed, *(link.start for link in links))
                )
                self.readers.update([source] if entries and source not in index.unchecked else [])
                yield edited(index, source, data, splices)

    def _may_spell(self, source: str) -> bool:
        entries = (found.target for found in self._index.entries(source))
        return stem(self.old) in map(stem, (*self._index.facts(source).targets, *entries))

    def _spells_old(self, target: str, source: str) -> bool:
        is_exact = fold(without_md(target)) == fold(without_md(self._spelled))
        return bool(target) and (is_exact or self._as_if_there.resolve(target, source) is not None)

    def _is_old(self, edge: Edge) -> bool:
        source, link, path = edge
        if not link.target and not self._old_anchor:
            return False  # `[[#Heading]]` is about its own note, whatever its name
        reaches = path == self.old if path else self._spells_old(link.target, source)
        return reaches and self._is_old_anchor(link.anchor) and self._is_chosen(source, link.start)

    def _is_old_input(self, source: str, found: Input) -> bool:
        is_other_text = found.is_carried and source not in self._index.nodes
        if found.is_glob or found.form == Form.MIRROR or is_other_text:
            return False
        reaches = found.path == self.old if found.path else self._spells_old(found.target, source)
        return (
            reaches and self._is_old_anchor(found.anchor) and self._is_chosen(source, found.start)
        )

    def _is_chosen(self, source: str, start: int) -> bool:
        return self._only is None or (source, start) in self._only

    def _is_old_anchor(self, anchor: str) -> bool:
        if not self._old_anchor:
            return True
        if not self.is_dead:
            return self._place(anchor) == self._place(self._old_anchor)
        return heading_key(anchor.replace("-", " ")) == heading_key(
            self._old_anchor.replace("-", " ")
        )

    def _link_splices(self, source: str, data: bytes, link: Link) -> list[Splice]:
        anchor = self._anchor(source, link.anchor, is_markdown=bool(link.flags & Flag.MARKDOWN))
        resolver = self._index.resolver
        is_relative = (
            bool(link.flags & Flag.MARKDOWN) and self._index.obsidian.link_format == "relative"
        )
        is_relative |= "/" in source and fold(folder_of(source) + link.target) == fold(self.old)
        target = link.target
        if resolver.resolve(target, source) != self.new:
            target = resolver.respelled(link, self.new, source, was_relative=is_relative)
        if link.flags & Flag.CARD:
            reanchoring = [rewrite_anchor(data, link, anchor)] if anchor != link.anchor else []
            return [retarget(data, link, target), *reanchoring]

        def change(text: str) -> str:
            text = retargeted(text, target, link.flags)
            return text if anchor == link.anchor else reanchored(text, anchor, link.flags)

        return [rewrite_link(data, link, change)]

    def _input_splices(self, source: str, data: bytes, found: Input) -> list[Splice]:
        if found.form == Form.LINK:
            return self._link_splices(source, data, found.link)
        anchor = self._anchor(source, found.anchor, is_markdown=False)
        if found.form not in (*Form.PATHS, Form.NAME, Form.OTHER) or anchor != found.anchor:
            return [
                rewrite_value(data, found[:2], entry_for(self._index, source, self.new, anchor))
            ]
        return [
            rewrite_value(data, found[:2], respelled_input(self._index, source, found, self.new))
        ]

    def _anchor(self, source: str, anchor: str, *, is_markdown: bool) -> str:
        """What a link's anchor becomes."""
        if self._new_anchor and (self._old_anchor or not anchor):
            outline, place = self._index.outline(self.new), self._place(self._new_anchor, self.new)
            if not outline or not isinstance(place, int):
                return self._new_anchor
            is_slug = is_markdown and anchor and anchor == anchor.lower().replace(" ", "")
            return outline.slugs[place] if is_slug else outline.anchor_for(place)
        if self._has(self.new, anchor, slugs=is_markdown) and not (
            self._old_anchor and self.old == self.new
        ):
            return anchor
        if self._old_anchor:
            return ""
        if self._exists and not self._has(
            self.old, anchor, slugs=is_markdown
        ):  # it was broken before
            return anchor
        first = f'relink "{without_md(self.old)}#{anchor}" first'
        raise RefusedError(
            f'{source} links to "#{anchor}", which {self.new} does not have; {first}'
        )

    def _has(self, path: str, anchor: str, *, slugs: bool = True) -> bool:
        outline = self._index.outline(path)
        return not anchor or outline is None or outline.has(anchor, slugs=slugs)

    def _place(self, anchor: str, path: str = "") -> object:
        outline = self._index.outline(path or self.old)
        place = outline.place_of(anchor, is_input=True) if outline and anchor else None
        return fold(anchor) if place is None else place
