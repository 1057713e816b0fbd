"""Finds the file or glob that one entry names, whether it is a link, a path, a name or an id."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vaultdag.index.catalogue import get_internals
from vaultdag.index.entry import Entry, EntryForm
from vaultdag.index.index import ANY_NAME, Index
from vaultdag.index.terms import stem
from vaultdag.sources.discovery import is_hidden, is_outside
from vaultdag.sources.patterns import base_folder_of, has_wildcard
from vaultdag.syntax.facts import LinkFlag
from vaultdag.syntax.file_names import (
    LINE_SUFFIX,
    folder_of,
    is_base,
    is_note,
    looks_like_path,
    split_suffix,
    without_md,
)
from vaultdag.syntax.links import Address, split_anchor
from vaultdag.syntax.properties import PropertyName, Value

_VERSION = r"@v?\d[\w.]*\Z"  # after an id, as in `glaze-recipe@v1.2`


class _Match(NamedTuple):
    """A file or a glob, and the way in which an entry names it."""

    form: EntryForm
    path: str


class EntryLookup:
    """Resolves the entries of the note `reader`, adding each stem that it looks up to `lookups`."""

    def __init__(self, index: Index, reader: str, lookups: set[str]) -> None:
        self._index = index
        self._reader = reader
        self._lookups = lookups
        self._is_declared = index.is_declared(reader)

    def resolve_link(self, place: Value, address: Address, flags: LinkFlag) -> Entry:
        """Return the entry for a link that stands at `place`."""
        self._lookups.add(stem(address.target))
        entry = Entry.at(
            place,
            EntryForm.LINK,
            without_md(address.target),
            anchor=address.anchor,
            resolved_path=self._find_link_target(address.target),
            flags=flags,
        )
        return self._check_anchor(entry)

    def resolve_bare_text(self, value: Value) -> Entry:
        """Return the entry for text that is neither a link nor a declared key.

        The whole text is tried as a path. Then a suffix such as `#Heading` or `:12` is taken off,
        and the rest is tried as a path, as a glob, and as a name or an id.
        """
        text = value.text.replace("\\", "/")
        match = self._find_by_path(text)
        target, suffix = (text, "") if match else split_suffix(text)
        self._lookups.update((stem(text), stem(target), stem(_strip_version(target))))

        is_path = looks_like_path(target)
        if not match and suffix:
            match = self._find_by_path(target)
        elif not match and not is_path:
            match = self._find_by_path(target if self._is_declared else f"{target}.md")

        # In a declared node, a bare word is meant as a key, so it is no folder and no name.
        if not match and (is_path or not self._is_declared):
            if glob := self._find_glob(target):
                return Entry.at(value, glob.form, target, resolved_path=glob.path, is_glob=True)
            match = self._find_by_name(target)

        if not match and not is_path:
            form = EntryForm.WORD if self._is_declared else EntryForm.UNTRACKED
            return Entry.at(value, form, value.text)

        _, anchor = split_anchor(suffix)
        target = without_md(target)
        if not match:
            is_glob = "*" in text or text.endswith("/")
            return Entry.at(value, EntryForm.PATH, target, anchor=anchor, is_glob=is_glob)
        entry = Entry.at(value, match.form, target, anchor=anchor, resolved_path=match.path)
        if suffix and not anchor:  # a line number, such as `:12`
            return entry._replace(ignored_part=suffix)
        return self._check_anchor(entry)

    def _find_link_target(self, target: str) -> str | None:
        """Return the file that a link names, even in a dot folder or under `roots`."""
        if path := self._index.resolver.resolve(target, self._reader):
            return path
        if match := self._find_by_path(target) or self._find_by_path(f"{target}.md"):
            return match.path
        return self._find_under_roots(target)

    def _interpret_path(self, text: str) -> Iterator[_Match]:
        """Yield a path as read from the vault's root, the note's folder and the repository."""
        index = self._index
        yield _Match(EntryForm.PATH, index.normalize(text.lstrip("/")))
        if text.startswith("/"):
            return
        if folder := folder_of(self._reader):
            yield _Match(EntryForm.BESIDE, index.normalize(folder + text))
        if index.repository:
            yield _Match(EntryForm.REPOSITORY, index.normalize(index.repository + text))

    def _find_by_path(self, text: str) -> _Match | None:
        """Return the file at a path, if there is one and it is not the note itself."""
        for candidate in self._interpret_path(text):
            path = self._index.file_at(candidate.path)
            if path and path != self._reader:
                return _Match(candidate.form, path)
        return None

    def _find_glob(self, text: str) -> _Match | None:
        """Return the glob or the `folder/` that some text names, if it names one."""
        index = self._index
        # A `?` or a `[` among words, as in a book's title, is no wildcard.
        is_glob = has_wildcard(text) and (looks_like_path(text) or " " not in text)
        has_slash = text.endswith("/")
        ending = "" if is_glob and not has_slash else "/"
        candidates = [
            _Match(form, path + ending)
            for form, path in self._interpret_path(text)
            if path != "." or has_slash
        ]

        for candidate in candidates:
            pattern = candidate.path
            is_unlisted = is_outside(pattern) or is_hidden(pattern) or pattern == "./"
            may_match = is_glob or is_unlisted or index.is_folder(pattern)
            if may_match and index.glob_members(pattern):
                return candidate

        # A glob that matches nothing is a typo, unless its folder still waits for its first file.
        if looks_like_path(text):
            for candidate in candidates:
                folder = base_folder_of(candidate.path)
                if index.is_folder(folder) and not index.glob_members(folder):
                    self._lookups.add(ANY_NAME)
                    return candidate
        return None

    def _find_by_name(self, text: str) -> _Match | None:
        """Return the other file that has some text as its name or, failing that, as its `id`."""
        index = self._index
        if not is_outside(text) and (path := index.resolver.resolve_past(text, self._reader)):
            return _Match(EntryForm.NAME, path)
        for identifier in (text, _strip_version(text)):
            notes = index.notes_with_value(PropertyName.ID, identifier)
            others = [note for note in notes if note != self._reader]
            if len(others) == 1:
                return _Match(EntryForm.ID, others[0])
        if path := self._find_under_roots(text):
            return _Match(EntryForm.NAME, path)
        return None

    def _find_under_roots(self, text: str) -> str | None:
        """Return the file under `roots` whose path ends with some text, if there is exactly one."""
        if not self._index.config.roots:
            return None
        paths = get_internals(self._index).outside_resolver.files_ending_with(text)
        return paths[0] if len(paths) == 1 else None

    def _check_anchor(self, entry: Entry) -> Entry:
        """Return the entry, marked if its file lacks the heading, block or view that it names.

        An anchor that stands for none of those is dropped, so the whole file is the input.
        """
        if not entry.anchor or entry.resolved_path is None:
            return entry
        whole_file = entry._replace(anchor="", ignored_part=f"#{entry.anchor}")
        if not is_note(entry.resolved_path) and not is_base(entry.resolved_path):
            return whole_file  # It is an option for a viewer, such as a PDF's page.
        outline = self._index.outline(entry.resolved_path)
        if outline is None or outline.has(entry.anchor, slugs=True):
            return entry
        if re.match(LINE_SUFFIX, f"#{entry.anchor}"):  # a line number, such as `#L12`
            return whole_file
        return entry._replace(has_anchor=False)


def _strip_version(text: str) -> str:
    """Return an id without a final version, such as `@v2`."""
    return re.sub(_VERSION, "", text)
