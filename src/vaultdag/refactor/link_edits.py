"""The edits that keep every link, input and option pointing where it did."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import partial

from vaultdag.diagrams.options import OPTION
from vaultdag.errors import UsageError
from vaultdag.index.index import Index
from vaultdag.index.inputs import ANY_NAME, Form
from vaultdag.index.note_lookup import find_note
from vaultdag.index.refresh import after
from vaultdag.index.terms import stem
from vaultdag.refactor.anchors import referring
from vaultdag.refactor.destination import files_moved
from vaultdag.refactor.entries import respelled_inputs
from vaultdag.syntax.facts import Flag, Link, Marker, Role
from vaultdag.syntax.file_names import folder_of, indexed_folder, without_md
from vaultdag.syntax.links import retargeted
from vaultdag.syntax.positions import Span
from vaultdag.syntax.properties import Name
from vaultdag.text import fold
from vaultdag.write.edit import Change, Moves, edited
from vaultdag.write.splice import Splice, rewrite_link, rewrite_value


class Retargeter:
    def __init__(self, index: Index, move: Moves) -> None:
        self._index = index
        self._move = move
        self._moved = after(index, {}, move)
        self._later = self._moved.resolver
        moving = files_moved(index, move)
        self._names = {stem(path) for old in moving for path in (old, move(old))}
        folders = {stem(part) for one in move for path in one for part in path.split("/")}
        asking = index.askers.of_any((ANY_NAME, *self._names, *folders))
        globs = index.globs_in.of_any(index.globs_in)
        listing = index.listers.of_any(
            pattern for pattern in globs if move.pattern(pattern) != pattern
        )
        # Only these can hold a link or an entry whose meaning the move changes.
        linking = referring(index, moving | index.namesakes(self._names))
        self.sources = sorted({*linking, *asking, *listing} - index.reports)
        self.count = 0

    def changes(self) -> list[Change]:
        index, changes = self._index, []
        for path in sorted(
            {*self.sources, *index.filed.of_any((Role.DIAGRAM_START, Name.INDEX_OF))}
        ):
            targets = () if path in index.reports else self._new_targets(path)
            links = {link.start: (link, target) for link, target in targets}
            texts = dict(self._new_index_of(path)) if path in index.filed.of(Name.INDEX_OF) else {}
            for entry, text in respelled_inputs(index, self._moved, self._move, path):
                if entry.form == Form.LINK:
                    links.setdefault(entry.start, (entry.link, text))
                else:
                    texts[entry[:2]] = text
            texts = {} if path in index.broken else texts
            markers = (
                marker for marker in index.facts(path).markers if marker.role == Role.DIAGRAM_START
            )
            options = {
                m: text for m in markers if (text := OPTION.sub(self._new_option, m.text)) != m.text
            }
            if links or options or texts:
                data = index.bytes_of(path)
                splices = [retarget(data, link, target) for link, target in links.values()]
                splices += [rewrite_value(data, *text) for text in texts.items()]
                splices += [_options_splice(data, *option) for option in options.items()]
                self.count += len(splices)
                changes.append(edited(index, path, data, splices))
        return changes

    def _new_targets(self, source: str) -> Iterator[tuple[Link, str]]:
        move, resolve = self._move, self._index.resolver.resolve
        writes_relative = self._index.obsidian.link_format == "relative"
        for link in self._index.facts(source).links:
            old = link.target and resolve(link.target, source)
            if not old:
                if source != move(source) and (
                    target := repointed(self._index, move, source, link.target)
                ):
                    yield link, target
                continue
            path, holder = move(old), move(source)
            spelled, full = fold(without_md(link.target)), fold(without_md(old))
            is_path = posixpath.normpath(fold(folder_of(source)) + spelled) == full
            is_relative = is_path and (writes_relative or ("/" in spelled and full != spelled))
            is_exact = is_relative or ("/" in spelled and spelled == full) or link.flags & Flag.CARD
            # A path that was written out is kept true, even where Obsidian would still find the file.
            is_lost = self._later.resolve(link.target, holder) != path
            if is_lost or (is_exact and (path, holder) != (old, source)):
                target = self._later.respelled(link, path, holder, was_relative=is_relative)
                if is_lost or fold(target) != fold(link.target):
                    yield link, target

    def _new_index_of(self, path: str) -> Iterator[tuple[Span, str]]:
        for value in self._index.facts(path).properties.entries(Name.INDEX_OF):
            moved = self._move.pattern(indexed_folder(path, value.text))
            if fold(indexed_folder(self._move(path), value.text)) != fold(moved):
                yield value[:2], (moved if value.text.endswith("/") else moved[:-1]) or "/"

    def _new_option(self, found: re.Match[str]) -> str:
        name, value = (found[1] or "").lower(), found[found.lastindex or 0]
        new = (
            self._new_focus(value)
            if name == "focus" and value not in self._index.holders
            else value
        )
        folder = value.removeprefix("./").strip("/") + "/"
        if name == "folder" and (moved := self._move.pattern(folder)) != folder:
            new = moved if value.endswith("/") else moved[:-1]
        return found[0] if new == value else f'{found[1]}="{new}"'

    def _new_focus(self, value: str) -> str:
        try:
            old = find_note(self._index, value)
        except UsageError:
            return value
        path = self._move(old)
        if path == old and stem(value) not in self._names:
            return value
        return self._later.spelling(path, "", "absolute" if "/" in value else "shortest")


def repointed(index: Index, move: Moves, source: str, target: str) -> str | None:
    """The new form of a relative path to a file that exists, in or out of the vault, if it needs one."""
    path = posixpath.normpath(folder_of(source) + target)
    if (
        not target
        or target.startswith("/")
        or "\0" in path
        or not os.path.isfile(index.files.locate(path))
    ):
        return None
    folder = folder_of(move(source))
    if posixpath.normpath(folder + target) == move(path):
        return None
    return os.path.relpath(index.files.locate(move(path)), index.files.locate(folder)).replace(
        os.sep, "/"
    )


def retarget(data: bytes, link: Link, target: str) -> Splice:
    return rewrite_link(data, link, partial(retargeted, target=target, flags=link.flags))


def _options_splice(data: bytes, marker: Marker, text: str) -> Splice:
    start = data.rindex(marker.text.encode(), marker.start, marker.end)
    return Splice(start, start + len(marker.text.encode()), text.encode())
