"""Turns the values of input properties into entries. None is dropped, except web addresses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vaultdag.index.entry import Entry, EntryForm
from vaultdag.index.entry_lookup import EntryLookup
from vaultdag.index.index import ANY_NAME, Index
from vaultdag.index.near_miss import NearMissKind
from vaultdag.index.terms import stem
from vaultdag.sources.config import Mirror
from vaultdag.syntax.facts import LinkFlag, to_link_flags
from vaultdag.syntax.file_names import is_note, looks_like_path, split_suffix
from vaultdag.syntax.links import Address, find_links, is_url, parse_link
from vaultdag.syntax.properties import Properties, Value
from vaultdag.syntax.yaml_item import YamlStyle
from vaultdag.text import fold

# In an item that is a mapping, such as `{path: a.md, why: ...}`, these fields may name a file.
LOCATING_FIELDS = ("path", "file", "source", "id")

# One item of a list that was typed as text. Items end at a comma, a semicolon or a line break.
# Group 1 leaves out the spaces around an item, and a dash before it.
_LIST_ITEM = r"(?:- +)?([^,;\s](?:[^,;\n]*[^,;\s])?)"
# A Markdown link to the web, or a bare web address without the separator that may follow it.
_WEB_ADDRESS = (
    r"(?i)\[[^\[\]\n]*+\]\(<?[a-z][a-z0-9+.-]*+://[^\s)]*+\)"
    r"|(?<![\w+.-])(?:[a-z][a-z0-9+.-]*+://|(?:mailto|doi|urn|arxiv):|www\.)\S*[^\s,;]"
)
# Stands in for each character of a link or a web address, while the text around it is read.
_BLANK = "\0"
# One word of such text, without the brackets or the full stop around it. It never begins
# after a dot, which would take quadratic time in a long row of them.
_WORD = r"(?<!\.)(?:\.*+[^\s\0().]++)++"

# The flags of a link in a property, as plain numbers, since `|` on the flags themselves is slow.
_QUOTED_LINK_BITS = int(LinkFlag.PROPERTY)
_UNQUOTED_LINK_BITS = int(LinkFlag.PROPERTY | LinkFlag.UNQUOTED)


class ResolvedEntries(NamedTuple):
    """A note's entries, and the names on which their meaning depends."""

    entries: list[Entry]
    lookups: set[str]  # the stems that were looked up, and perhaps `ANY_NAME`


def resolve_inputs(index: Index, reader: str) -> ResolvedEntries:
    """Return the entries in a note's input properties, and its original if it is a translation."""
    facts = index.facts(reader)
    resolver = _ValueResolver(index, reader, facts.properties)
    entries = []
    for name in dict.fromkeys(facts.property_names):
        if name in index.config.input_properties:
            entries += resolver.resolve_property(name)
    mirror = index.config.find_mirror(reader) if is_note(reader) else None
    if mirror:
        entries.append(resolver.find_original(mirror))
    entries = _mark_typos(index, reader, entries)

    lookups = resolver.lookups
    if any(_depends_on_every_name(entry) for entry in entries):
        lookups.add(ANY_NAME)
    return ResolvedEntries(entries, lookups)


def entries_in_property(index: Index, reader: str, name: str) -> list[Entry]:
    """Return the entries that one property of a note would have, if it were an input property."""
    resolver = _ValueResolver(index, reader, index.facts(reader).properties)
    return _mark_typos(index, reader, resolver.resolve_property(name))


def resolve_text(index: Index, reader: str, text: str) -> list[Entry]:
    """Return the entries that some text would give, if the note `reader` listed it."""
    encoded = text.encode("utf-8", "replace")
    value = Value(0, len(encoded), text, line=1, column=1, style=YamlStyle.DOUBLE_QUOTED)
    return _ValueResolver(index, reader, Properties(encoded.decode())).resolve_value(value)


def _depends_on_every_name(entry: Entry) -> bool:
    """Return whether a new name with any stem at all could change what an entry means."""
    if entry.resolved_path is None:
        return True
    # A glob that is read from another folder gives way as soon as it matches from the root.
    return entry.is_glob and entry.form is not EntryForm.PATH


def _mark_typos(index: Index, reader: str, entries: list[Entry]) -> list[Entry]:
    """Return the entries, with each untracked one that looks like a typo made an unknown input.

    This applies only beside an entry that names a file. Otherwise it is more likely a citation.
    """
    if not any(entry.resolved_path for entry in entries):
        return entries
    return [
        entry._replace(form=EntryForm.WORD)
        if entry.is_untracked and _is_typo(index, reader, entry.target)
        else entry
        for entry in entries
    ]


def _is_typo(index: Index, reader: str, text: str) -> bool:
    """Return whether text is nearly a declared key, or the name of a file other than `reader`."""
    names = index.names
    near_miss = names.near_miss(text)
    if near_miss and near_miss.kind is NearMissKind.TYPO and near_miss.paths != [reader]:
        return True
    return bool(names.key_in_other_case(text) or names.key_with_typo(text))


def _is_written_as_path(text: str) -> bool:
    """Return whether text looks like a path or a glob, with or without a suffix such as `#L10`."""
    path, _ = split_suffix(text)
    return looks_like_path(path)


def _blank_links(text: str) -> str:
    """Return text of the same length, with its links and web addresses blanked out."""
    characters = list(text)
    for start, end, _ in find_links(text):
        characters[start:end] = _BLANK * (end - start)
    return re.sub(_WEB_ADDRESS, lambda address: _BLANK * len(address[0]), "".join(characters))


class _ValueResolver:
    """Splits one note's property values into entries. `EntryLookup` finds what each one names."""

    def __init__(self, index: Index, reader: str, properties: Properties) -> None:
        self._index = index
        self._reader = reader
        self._properties = properties
        self.lookups: set[str] = set()  # the stems that have been looked up so far
        self._lookup = EntryLookup(index, reader, self.lookups)

    def resolve_property(self, name: str) -> list[Entry]:
        """Return the entries of one property."""
        values = self._properties.entries(name)
        return [entry for value in values for entry in self.resolve_value(value)]

    def resolve_value(self, value: Value) -> list[Entry]:
        """Return the entries in one item of a property, which may hold several or none."""
        if value.is_text:
            return self._resolve_scalar(value)
        if self._index.settings.declared_only:
            return []
        return self._resolve_nested(value)

    def find_original(self, mirror: Mirror) -> Entry:
        """Return the entry by which a translation in a mirrored folder reads its original.

        The original is at the same path in the other folder, or has the same `match` property.
        The entry is untracked unless there is exactly one.
        """
        index = self._index
        self.lookups.add(stem(self._reader))
        if mirror.match_property:
            value = self._properties.text(mirror.match_property)
            self.lookups.add(stem(value))
            wanted = f"{mirror.originals} with {mirror.match_property}: {value}".rstrip(": ")
            paths = [
                path
                for path in index.notes_with_value(mirror.match_property, value)
                if fold(path).startswith(fold(mirror.originals_prefix))
                and not index.config.find_mirror(path)
            ]
        else:
            *_, path_in_folder = self._reader.split("/", mirror.translations.count("/"))
            wanted = mirror.originals_prefix + path_in_folder
            path = index.file_at(wanted)
            paths = [path] if path else []

        entry = Entry(0, 0, wanted, line=1, column=1, form=EntryForm.UNTRACKED, target="")
        if len(paths) != 1 or paths[0] == self._reader:
            return entry
        return entry._replace(form=EntryForm.MIRROR, target=wanted, resolved_path=paths[0])

    def _resolve_nested(self, value: Value) -> list[Entry]:
        """Return the entries in an item that is itself a mapping or a list."""
        entries = []
        for part in value.parts:
            if not part.field or part.field in LOCATING_FIELDS:
                entries += self._resolve_scalar(part)
            else:
                entries += self._resolve_links(part)
        # Beside a real path or a web address, the text of an `id` or a `source` is only a label.
        labels = (EntryForm.UNTRACKED, EntryForm.WORD)
        named = [entry for entry in entries if entry.form not in labels]
        if named or any(is_url(part.text) for part in value.parts):
            return named
        if entries:
            return [entries[0]]
        return [Entry.at(value, EntryForm.UNTRACKED, target="")]

    def _resolve_scalar(self, value: Value) -> list[Entry]:
        """Return the entries in one piece of text: a key, some links, or bare names and paths."""
        if key := self._resolve_key(value):
            return [key]
        if self._index.settings.declared_only:
            return [Entry.at(value, EntryForm.WORD, value.text)]
        links = self._resolve_links(value)
        if links or is_url(value.text):
            entries = [*links, *self._resolve_beside_links(value)]
            return sorted(entries, key=lambda entry: entry.start)
        entry = self._lookup.resolve_bare_text(value)
        if entry.resolved_path is None and (items := self._resolve_typed_list(value)):
            return items
        return [entry]

    def _resolve_key(self, value: Value) -> Entry | None:
        """Return the entry for text that is a declared key, or None if it is not one."""
        if not value.text.startswith("["):
            self.lookups.add(stem(value.text))
        holder = self._index.declared_keys.get(value.text)
        return Entry.at(value, EntryForm.KEY, value.text, resolved_path=holder) if holder else None

    def _resolve_item(self, item: Value) -> Entry:
        """Return the entry for one item, with no link in it, of a list that was typed as text."""
        return self._resolve_key(item) or self._lookup.resolve_bare_text(item)

    def _resolve_links(self, value: Value) -> list[Entry]:
        """Return an entry for each link in a piece of text."""
        if "[" not in value.text:
            return []
        if address := parse_link(value.text):
            return [self._resolve_link(value, address)]

        links = list(find_links(value.text))
        typed_links = list(find_links(self._properties.source(value)))
        if len(typed_links) == len(links):
            places = [self._slice(value, start, end) for start, end, _ in typed_links]
        else:
            # YAML escapes or line breaks hide where each link stands, so point at the whole value.
            places = [value for _ in links]
        return [
            self._resolve_link(place._replace(text=value.text[start:end]), address)
            for place, (start, end, address) in zip(places, links, strict=True)
        ]

    def _resolve_link(self, place: Value, address: Address) -> Entry:
        """Return the entry for one link, which stands at `place`."""
        bits = _UNQUOTED_LINK_BITS if place.style == YamlStyle.FLOW_LIST else _QUOTED_LINK_BITS
        flags = to_link_flags(bits | int(address.flags))
        return self._lookup.resolve_link(place, address, flags)

    def _resolve_typed_list(self, value: Value) -> list[Entry]:
        """Return an entry for each item in text such as `a.md, b.md`, or none if it is no list.

        It is a list if some item is the path of a file. One that is only a file's name may be part
        of a citation, as in `Kuhn, 1962`, so the others must then name files or look like paths.
        """
        matches = list(re.finditer(_LIST_ITEM, self._properties.source(value)))
        if len(matches) < 2:
            return []
        items = [self._slice(value, match.start(1), match.end(1)) for match in matches]
        entries = [self._resolve_item(item) for item in items if not is_url(item.text)]
        resolved = [entry for entry in entries if entry.resolved_path]
        has_a_path = any(_is_written_as_path(entry.text) for entry in resolved)
        are_paths = all(entry.resolved_path or looks_like_path(entry.text) for entry in entries)
        return entries if has_a_path or (resolved and are_paths) else []

    def _resolve_beside_links(self, value: Value) -> Iterator[Entry]:
        """Yield the entries among the other words of text that has links or web addresses.

        An item of the list counts if it names a file or looks like a path. Any other words are a
        remark, as in `[[Survey]] (2nd edition)`, but for those that are the paths of files.
        """
        if parse_link(value.text):
            return
        blanked = _blank_links(self._properties.source(value))
        for match in re.finditer(_LIST_ITEM, blanked):
            item = self._slice(value, match.start(1), match.end(1))
            whole = None if _BLANK in match[1] else self._resolve_item(item)
            if whole and whole.resolved_path:
                yield whole
            elif paths := self._resolve_words(value, match):
                yield from paths
            elif whole and _is_written_as_path(whole.text):
                yield whole

    def _resolve_words(self, value: Value, item: re.Match[str]) -> list[Entry]:
        """Return an entry for each word of a list's item that is the path of a file."""
        entries = []
        for match in re.compile(_WORD).finditer(item.string, *item.span(1)):
            if _is_written_as_path(match[0]) and match[0].strip("/\\*"):
                entries.append(self._lookup.resolve_bare_text(self._slice(value, *match.span())))
        return [entry for entry in entries if entry.resolved_path]

    def _slice(self, value: Value, start: int, end: int) -> Value:
        """Return part of a value. `start` and `end` count the characters of its source."""
        cursor = self._properties.cursor
        base = cursor.index_of(value.start)
        first_byte, line, column = cursor.position_of(base + start)
        text = self._properties.block[base + start : base + end]
        return Value(first_byte, cursor.offset_of(base + end), text, line, column, value.style)
