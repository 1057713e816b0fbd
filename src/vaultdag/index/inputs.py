"""What the entries of input properties name. Each is tracked, unknown or carried; none is dropped."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vaultdag.index.catalogue import Catalogue
from vaultdag.index.terms import stem
from vaultdag.sources.config import Folder
from vaultdag.sources.discovery import is_hidden, is_outside
from vaultdag.sources.patterns import fixed_folder, has_wildcard
from vaultdag.syntax.facts import Flag, Link
from vaultdag.syntax.file_names import (
    LINE_SUFFIX,
    folder_of,
    is_note,
    looks_like_path,
    split_suffix,
    without_md,
)
from vaultdag.syntax.links import is_url, links_in_text, split_anchor, whole_link
from vaultdag.syntax.properties import FLOW_LIST, Name, Properties, Value
from vaultdag.text import fold

LOCATING_FIELDS = ("path", "file", "source", "id")
ANY_NAME = "/"  # asked by an entry that any new name could change
_VERSION = r"@v?\d[\w.]*\Z"


class Form:
    """How an entry names what it does."""

    KEY = "key"
    LINK = "link"
    PATH = "path"  # from the vault's root
    BESIDE = "beside"  # a path from the note's folder
    REPOSITORY = "repository"  # a path from the repository's root
    NAME = "name"
    ID = "id"
    MIRROR = "mirror"  # no entry: the original of a translation
    WORD = "word"  # bare text that should have been a key or a name
    OTHER = "other"  # carried, and never tracked

    PATHS = (PATH, BESIDE, REPOSITORY)


class Input(NamedTuple):
    start: int
    end: int
    text: str
    line: int
    column: int
    form: str
    target: str  # without its anchor
    anchor: str = ""
    path: str = ""  # the file or pattern, if it exists
    is_glob: bool = False
    has_part: bool = True  # whether the file has the anchor
    flags: int = 0  # of its link

    @property
    def resolves(self) -> bool:
        return bool(self.path) and self.has_part

    @property
    def is_carried(self) -> bool:
        return self.form == Form.OTHER

    @property
    def link(self) -> Link:
        target = (
            address.target if (address := whole_link(self.text.removeprefix("!"))) else self.target
        )
        return Link(self.start, self.end, target, self.anchor, self.flags, self.line, self.column)


def resolve_entries(index: Catalogue, reader: str, name: str = "") -> tuple[list[Input], set[str]]:
    """What a note lists, in the input properties or else in `name`, and the stems that this depends on.

    Web addresses are left out.
    """
    facts = index.facts(reader)
    configured = (
        found for found in dict.fromkeys(facts.names) if found in index.config.input_properties
    )
    entries = _Entries(index, reader, facts.properties)
    values = (
        value
        for key in ([name] if name else configured)
        for value in entries.properties.entries(key)
    )
    inputs = [found for value in values for found in entries.of(value)]
    if not name and is_note(reader) and (folder := index.config.mirroring(reader)):
        inputs.append(entries.original(folder))
    if any(
        found.path for found in inputs
    ):  # beside a real input, a near miss is a typo and no citation
        typos = {
            found
            for found in inputs
            if found.is_carried and index.is_near_miss(found.target, reader)
        }
        inputs = [found._replace(form=Form.WORD) if found in typos else found for found in inputs]
    if not all(found.path and (not found.is_glob or found.form == Form.PATH) for found in inputs):
        entries.asked.add(ANY_NAME)
    return inputs, entries.asked


def input_named(index: Catalogue, reader: str, text: str) -> list[Input]:
    """What an entry would name, if the note listed it."""
    entry = Value(0, len(text.encode("utf-8", "replace")), text, 1, 1, '"')
    return _Entries(index, reader, Properties(text.encode("utf-8", "replace").decode())).of(entry)


class _Entries:
    def __init__(self, index: Catalogue, reader: str, properties: Properties) -> None:
        self._index = index
        self._reader = reader
        self._is_declared = reader in index.declared
        self.properties = properties
        self.asked: set[str] = set()

    def of(self, entry: Value) -> list[Input]:
        if entry.is_text:
            return self._text(entry)
        if self._index.declared_only:
            return []
        located = [
            found
            for part in entry.parts
            for found in (
                self._text(part) if part.field in ("", *LOCATING_FIELDS) else self._links(part)
            )
        ]
        # An `id` or `source` beside a real path only labels it.
        named = [found for found in located if found.form not in (Form.OTHER, Form.WORD)]
        if named or any(is_url(part.text) for part in entry.parts):
            return named
        return located[:1] or [Input(*entry[:5], Form.OTHER, "")]

    def original(self, folder: Folder) -> Input:
        """A translation reads the note at the same path in the mirrored folder, or with the same `match`."""
        originals = folder.mirrors.lstrip("/")
        if not folder.match:
            wanted = originals + self._reader.split("/", folder.path.count("/"))[-1]
            paths = [path] if (path := self._index.file_at(wanted)) else []
        else:
            value = self.properties.text(folder.match)
            wanted = f"{folder.mirrors} with {folder.match}: {value}".rstrip(": ")
            alike = self._index.notes_where(folder.match, value)
            inside = (path for path in alike if fold(path).startswith(fold(originals)))
            paths = [path for path in inside if not self._index.config.mirroring(path)]
        self.asked.update((stem(self._reader), stem(self.properties.text(folder.match))))
        if len(paths) != 1 or paths[0] == self._reader:
            return Input(0, 0, wanted, 1, 1, Form.OTHER, "")
        return Input(0, 0, wanted, 1, 1, Form.MIRROR, wanted, "", paths[0])

    def _text(self, value: Value) -> list[Input]:
        self.asked.update([] if value.text.startswith("[") else [stem(value.text)])
        if path := self._index.holders.get(value.text):
            return [Input(*value[:5], Form.KEY, value.text, "", path)]
        if self._index.declared_only:
            return [Input(*value[:5], Form.WORD, value.text)]
        if links := self._links(value):
            return links
        if is_url(value.text):
            return []
        found = self._bare(value)
        return [found] if found.path else self._several(value) or [found]

    def _links(self, value: Value) -> list[Input]:
        if "[" not in value.text:
            return []
        flags = Flag.PROPERTY | (Flag.UNQUOTED if value.style == FLOW_LIST else 0)
        if address := whole_link(value.text):
            return [self._linked(value, *address[:2], flags | address.flags)]
        read = list(links_in_text(value.text))
        typed = list(links_in_text(self.properties.source(value)))
        is_as_typed = len(typed) == len(read)
        places = (
            [self._piece(value, *span) for *span, _ in typed]
            if is_as_typed
            else [value] * len(read)
        )
        return [
            self._linked(
                place._replace(text=value.text[start:end]), *address[:2], flags | address.flags
            )
            for place, (start, end, address) in zip(places, read, strict=True)
        ]

    def _several(self, value: Value) -> list[Input]:
        """`a.md, b.md`, or a path to a line. It is one piece of text unless some of them are paths."""
        source = self.properties.source(value)
        spans = [
            found.span(1) for found in re.finditer(r"(?:- +)?([^,;\s](?:[^,;\n]*[^,;\s])?)", source)
        ]
        if len(spans) < 2:
            return []
        pieces = [self._piece(value, *span) for span in spans]
        inputs = [self._bare(piece) for piece in pieces if not is_url(piece.text)]
        is_list = all(found.path or looks_like_path(found.text) for found in inputs)
        return inputs if is_list and any(found.path for found in inputs) else []

    def _piece(self, value: Value, start: int, end: int) -> Value:
        cursor = self.properties.cursor
        base = cursor.index(value.start)
        first, line, column = cursor.place(base + start)
        text = self.properties.block[base + start : base + end]
        return Value(first, cursor.offset(base + end), text, line, column, value.style)

    def _linked(self, place: Value, target: str, anchor: str, flags: int) -> Input:
        self.asked.add(stem(target))
        path = self._index.resolver.resolve(target, self._reader)
        if not path:  # Obsidian does not see into dot folders and `roots`, but an input may
            path = (
                self._at_path(target)[1]
                or self._at_path(f"{target}.md")[1]
                or self._under_roots(target)
            )
        return self._with_part(
            Input(*place[:5], Form.LINK, without_md(target), anchor, path, flags=flags)
        )

    def _bare(self, value: Value) -> Input:
        """The first that fits: the whole text as a path; without its suffix, a path, a glob or a name."""
        text = value.text.replace("\\", "/")
        form, path = self._at_path(text)
        target, suffix = (text, "") if path else split_suffix(text)
        self.asked.update((stem(text), stem(target), stem(re.sub(_VERSION, "", target))))
        is_path = looks_like_path(target)
        may_be_a_name = is_path or not self._is_declared  # a declared node's bare words are keys
        if not path and (suffix or not is_path):
            form, path = self._at_path(
                target if is_path or self._is_declared or suffix else f"{target}.md"
            )
        if not path and may_be_a_name:
            form, path = self._as_pattern(target)
            if path:
                return Input(*value[:5], form, target, "", path, is_glob=True)
            form, path = self._by_name(target)
        if not path and not is_path:
            return Input(*value[:5], Form.WORD if self._is_declared else Form.OTHER, value.text)
        anchor = split_anchor(suffix)[1]
        found = Input(*value[:5], form if path else Form.PATH, without_md(target), anchor, path)
        return self._with_part(found)._replace(
            is_glob=not path and ("*" in text or text.endswith("/"))
        )

    def _starts(self, text: str) -> Iterator[tuple[str, str]]:
        """The path from the vault's root, from the note's folder, and from the repository's root."""
        yield Form.PATH, self._index.normal(text.lstrip("/"))
        for form, start in (
            (Form.BESIDE, folder_of(self._reader)),
            (Form.REPOSITORY, self._index.repository),
        ):
            if start and not text.startswith("/"):
                yield form, self._index.normal(start + text)

    def _at_path(self, text: str) -> tuple[str, str]:
        for form, place in self._starts(text):
            if (path := self._index.file_at(place)) and path != self._reader:
                return form, path
        return "", ""

    def _as_pattern(self, text: str) -> tuple[str, str]:
        index = self._index
        is_glob = has_wildcard(text) and (looks_like_path(text) or " " not in text)
        patterns = [
            (form, place if is_glob and not text.endswith("/") else f"{place}/")
            for form, place in self._starts(text)
            if place != "." or text.endswith("/")
        ]
        for form, pattern in patterns:
            is_off_the_walk = is_outside(pattern) or is_hidden(pattern) or pattern == "./"
            if (is_glob or is_off_the_walk or index.is_folder(pattern)) and index.members(pattern):
                return form, pattern
        # With no match it is a typo, unless its folder is there and still waits for its first file.
        for form, pattern in patterns if looks_like_path(text) else ():
            if index.is_folder(folder := fixed_folder(pattern)) and not index.members(folder):
                self.asked.add(ANY_NAME)
                return form, pattern
        return "", ""

    def _by_name(self, text: str) -> tuple[str, str]:
        index = self._index
        if not is_outside(text) and (path := index.resolver.resolve_past(text, self._reader)):
            return Form.NAME, path
        for name in dict.fromkeys((text, re.sub(_VERSION, "", text))):
            holders = [path for path in index.notes_where(Name.ID, name) if path != self._reader]
            if len(holders) == 1:
                return Form.ID, holders[0]
        return Form.NAME, self._under_roots(text)

    def _under_roots(self, text: str) -> str:
        paths = self._index.outside.matches(text) if self._index.config.roots else []
        return paths[0] if len(paths) == 1 else ""

    def _with_part(self, found: Input) -> Input:
        if not found.anchor or not found.path:
            return found
        if not is_note(found.path):  # viewer options, such as a PDF's page
            return found._replace(anchor="")
        outline = self._index.outline(found.path)
        if outline is None or outline.has(found.anchor, slugs=True):
            return found
        is_line = re.match(LINE_SUFFIX, f"#{found.anchor}")
        return found._replace(anchor="") if is_line else found._replace(has_part=False)
