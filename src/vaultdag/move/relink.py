"""The edits that keep every link, input and option pointing where it did."""

import os
import posixpath
from collections.abc import Iterator
from functools import partial

from vaultdag.diagrams.options import OPTION
from vaultdag.edits.plan import Change, Moves, edited
from vaultdag.edits.splice import Splice, rewrite_link, rewrite_value
from vaultdag.errors import UsageError
from vaultdag.move.entries import respelled_inputs
from vaultdag.notes.facts import Flag, Link, Marker, Role
from vaultdag.notes.kinds import folder_of, indexed_folder, name_of, without_md
from vaultdag.notes.links import retargeted
from vaultdag.notes.properties import Name, Value
from vaultdag.text import fold
from vaultdag.vault.inputs import Form, Input
from vaultdag.vault.links import certain_targets
from vaultdag.vault.names import find_note
from vaultdag.vault.spelling import respelled
from vaultdag.vault.vault import Vault


class Relinker:
    def __init__(self, vault: Vault, move: Moves) -> None:
        self._vault = vault
        self._move = move
        self._moved = vault.after({}, move)
        self._later = self._moved.resolver
        moving = {path for path in vault.files.paths if move(path) != path}
        names = {_stem(path) for old in moving for path in (old, move(old))}
        targets = {target for target in certain_targets(vault) if _stem(target) in names}
        # Only these can hold a link whose meaning the move changes.
        self._names = names
        self.linking = [
            path
            for path, note in vault.notes.items()
            if (path in moving or not targets.isdisjoint(note.targets)) and path not in vault.reports
        ]
        self.count = 0

    def changes(self) -> list[Change]:
        vault = self._vault
        retargets = {path: found for path in self.linking if (found := list(self._new_targets(path)))}
        renames: dict[str, list[tuple[Marker | Value | Input, str]]] = {}
        places: list[tuple[str, Marker | Value]] = [
            *((p, m) for p, ms in vault.marked(Role.DIAGRAM_START, everywhere=True).items() for m in ms),
            *((p, v) for p, vs in vault.valued(Name.INDEX_OF, everywhere=True).items() for v in vs),
        ]
        for path, place in places:
            is_sound = isinstance(place, Marker) or path not in vault.broken
            if is_sound and (text := self._new_text(path, place)) != place.text:
                renames.setdefault(path, []).append((place, text))
        listing = {p for name in vault.config.input_properties for p in vault.having(name, everywhere=True)}
        for path in listing - vault.broken.keys():
            for entry, text in respelled_inputs(vault, self._moved, self._move, path):
                if entry.form != Form.LINK:
                    renames.setdefault(path, []).append((entry, text))
                elif all(link.start != entry.start for link, _ in retargets.get(path, ())):
                    retargets.setdefault(path, []).append((entry.link, text))
        changes = []
        for path in sorted(retargets.keys() | renames.keys()):
            data = vault.bytes_of(path)
            splices = [_link_splice(data, link, target) for link, target in retargets.get(path, ())]
            splices += [_mark_splice(data, mark, text) for mark, text in renames.get(path, ())]
            self.count += len(splices)
            changes.append(edited(vault, path, data, splices))
        return changes

    def _new_targets(self, source: str) -> Iterator[tuple[Link, str]]:
        move, resolve = self._move, self._vault.resolver.resolve
        writes_relative = self._vault.obsidian.link_format == "relative"
        for link in self._vault.notes[source].links:
            old = link.target and resolve(link.target, source)
            if not old:
                if source != move(source) and (target := repointed(self._vault, move, source, link.target)):
                    yield link, target
                continue
            path, holder = move(old), move(source)
            spelled, full = fold(without_md(link.target)), fold(without_md(old))
            is_path = posixpath.normpath(fold(folder_of(source)) + spelled) == full
            is_relative = is_path and (writes_relative or ("/" in spelled and full != spelled))
            is_exact = is_relative or ("/" in spelled and spelled == full) or link.flags & Flag.CARD
            # A path that was written out is kept true, even where Obsidian would still find the file.
            if self._later.resolve(link.target, holder) != path or (
                is_exact and (path, holder) != (old, source)
            ):
                target = respelled(self._later, link, path, holder, was_relative=is_relative)
                if fold(target) != fold(link.target) or self._later.resolve(link.target, holder) != path:
                    yield link, target

    def _new_text(self, path: str, mark: Marker | Value) -> str:
        if isinstance(mark, Marker):
            return OPTION.sub(
                lambda found: self._new_option(found[0], found[1], found[found.lastindex or 0]), mark.text
            )
        moved = self._moved_prefix(indexed_folder(path, mark.text))
        is_kept = fold(indexed_folder(self._move(path), mark.text)) == fold(moved)
        return mark.text if is_kept else moved[: None if mark.text.endswith("/") else -1] or "/"

    def _moved_prefix(self, text: str) -> str:
        """A folder or a glob, which may be typed in another letter case."""
        return self._move.pattern(text)

    def _new_option(self, source: str, name: str | None, value: str) -> str:
        new = value
        if (name or "").lower() == "folder":
            bare = value.removeprefix("./").strip("/")
            if (moved := self._moved_prefix(f"{bare}/")) != f"{bare}/":
                new = moved if value.endswith("/") else moved[:-1]
        elif (name or "").lower() == "focus" and value not in self._vault.graph.holders:
            new = self._new_focus(value)
        return source if new == value else f'{name}="{new}"'

    def _new_focus(self, value: str) -> str:
        try:
            old = find_note(self._vault, value)
        except UsageError:
            return value
        path = self._move(old)
        if path == old and _stem(value) not in self._names:
            return value
        return self._later.spelling(path, "", "absolute" if "/" in value else "shortest")


def repointed(vault: Vault, move: Moves, source: str, target: str) -> str | None:
    """The new form of a relative path to a file that exists, in or out of the vault, if it needs one."""
    path = posixpath.normpath(folder_of(source) + target)
    if not target or target.startswith("/") or "\0" in path or not os.path.isfile(vault.files.locate(path)):
        return None
    folder = folder_of(move(source))
    if posixpath.normpath(folder + target) == move(path):
        return None
    return os.path.relpath(vault.files.locate(move(path)), vault.files.locate(folder)).replace(os.sep, "/")


def _stem(path: str) -> str:
    return fold(without_md(name_of(path)))


def _link_splice(data: bytes, link: Link, target: str) -> Splice:
    return rewrite_link(data, link, partial(retargeted, target=target, flags=link.flags))


def _mark_splice(data: bytes, mark: Marker | Value | Input, text: str) -> Splice:
    if not isinstance(mark, Marker):
        return rewrite_value(data, (mark.start, mark.end), text)
    start = data.rindex(mark.text.encode(), mark.start, mark.end)
    return Splice(start, start + len(mark.text.encode()), text.encode())
