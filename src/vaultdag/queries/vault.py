"""The index, as expressions see it."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from functools import cached_property

from vaultdag.expressions.values import FileStatus, Link, Tag, Value
from vaultdag.index.index import Index
from vaultdag.queries import reads
from vaultdag.queries.property_values import read_value
from vaultdag.sources.discovery import is_outside
from vaultdag.syntax import facts
from vaultdag.syntax.facts import FileFacts, LinkFlag
from vaultdag.syntax.file_names import is_note
from vaultdag.syntax.properties import Properties, PropertyName
from vaultdag.syntax.yaml_item import YamlItem
from vaultdag.text import nfc

KnownValues = dict[tuple[str, str], Value]  # by a file's path and a property's name

_NO_FACTS = FileFacts()
# The words of a wikilink follow its first pipe. Those of a Markdown link end at its last `](`.
_LABEL = re.compile(r"(?s)!?(?:\[\[[^|]*+\|(?P<wikilink>.*)\]\]|\[(?P<markdown>.*)\]\(.*\))")


class IndexedVault:
    """Answers an expression's questions from an index, and notes each thing that it is asked.

    With `today`, the clock stands at the start of that day. A `timezone` replaces this machine's,
    for results that must be the same everywhere. The values of properties are kept in
    `known_values`, if that is given, so it must not outlive a change to the index.
    """

    def __init__(
        self,
        index: Index,
        *,
        today: date | None = None,
        timezone: tzinfo | None = None,
        known_values: KnownValues | None = None,
    ) -> None:
        self.index = index
        self.timezone = timezone
        if today is None:
            self._now = datetime.now(timezone).replace(tzinfo=None)
        else:
            self._now = datetime.combine(today, time())
        self._keys: set[str] = set()
        self._known_values = known_values
        self._last_unpacked = (_NO_FACTS, Properties())

    def take_reads(self) -> set[str]:
        """Return the keys (see `reads.py`) of all that was read since the last call."""
        keys = self._keys
        self._keys = set()
        return keys

    def take_reads_beyond(self, path: str) -> set[str]:
        """Do as `take_reads`, but without the keys of one file, whose edit is always seen."""
        return self.take_reads() - {reads.file_key(path), reads.metadata_key(path)}

    def note_read(self, key: str) -> None:
        """Record a read that went to the index directly."""
        self._keys.add(key)

    def list_files(self) -> list[str]:
        """Return the files that a query can select, which include attachments."""
        self._keys.add(reads.ALL_FILES_KEY)
        return self.index.paths

    def now(self) -> datetime:
        """Return the present moment, in local time."""
        self._keys.add(reads.NOW_KEY)
        return self._now

    def today(self) -> datetime:
        """Return the start of the present day, in local time."""
        self._keys.add(reads.today_key(self._now.date()))
        return datetime.combine(self._now.date(), time())

    def resolve(self, target: str, source: str) -> str | None:
        """Return the file that a link's target reaches from the file `source`, if any."""
        self._keys.add(reads.name_key(target))
        return self.index.resolver.resolve(target, source)

    def get_property(self, path: str, name: str) -> Value:
        """Return the value of a note's property, matched exactly or else in any letter case."""
        self._keys.add(reads.metadata_key(path))
        if self._known_values is None:
            return self._find_property(path, name)
        if (path, name) not in self._known_values:
            self._known_values[path, name] = self._find_property(path, name)
        return self._known_values[path, name]

    def list_property_names(self, path: str) -> Sequence[str]:
        """Return the names of a note's properties. Obsidian drops them all if they are invalid."""
        self._keys.add(reads.metadata_key(path))
        file_facts = self._read_facts(path)
        if file_facts.fault:
            return []
        return [nfc(key.text) for key, _ in self.unpack_properties(file_facts).pairs]

    def list_tags(self, path: str) -> Sequence[str]:
        """Return a note's tags, each once and without its `#`."""
        self._keys.add(reads.metadata_key(path))
        return list(dict.fromkeys(self._read_facts(path).tags))

    def list_links(self, path: str) -> Sequence[Link]:
        """Return a note's links: those in its properties, those in its body, then its embeds."""
        self._keys.add(reads.file_key(path))
        links = [link for link in self._read_facts(path).links if not link.has(LinkFlag.UNSEEN)]
        links.sort(key=lambda link: link.has(LinkFlag.EMBED))
        return [WrittenLink(self.index, path, link) for link in links]

    def list_embeds(self, path: str) -> Sequence[Link]:
        """Return a note's embeds."""
        self._keys.add(reads.file_key(path))
        links = self._read_facts(path).links
        return [WrittenLink(self.index, path, link) for link in links if link.has(LinkFlag.EMBED)]

    def list_backlinks(self, path: str) -> Sequence[str]:
        """Return the other files that link to a file."""
        self._keys.add(reads.backlinks_key(path))
        return sorted(self.index.files_linking_to(path))

    def read_status(self, path: str) -> FileStatus | None:
        """Return a file's size and times. Where no time of birth is kept, it is the last change."""
        self._keys.add(reads.file_key(path))
        try:
            status = os.stat(self.index.files.locate(path))
            created = getattr(status, "st_birthtime", min(status.st_ctime, status.st_mtime))
            return FileStatus(
                status.st_size, self._to_local_time(created), self._to_local_time(status.st_mtime)
            )
        except (OSError, ValueError, OverflowError):
            return None

    def unpack_properties(self, file_facts: FileFacts) -> Properties:
        """Return a note's properties. The last are kept, since several are often read in a row."""
        last_facts, properties = self._last_unpacked
        if file_facts is not last_facts:
            properties = file_facts.properties
            self._last_unpacked = (file_facts, properties)
        return properties

    def _find_property(self, path: str, name: str) -> Value:
        """Work out the value that `get_property` gives."""
        file_facts = self._read_facts(path)
        lower_name = name.lower()
        if lower_name not in file_facts.property_names or file_facts.fault:
            return None
        properties = self.unpack_properties(file_facts)
        value = self._read_property(path, properties, _find_item(properties, name))
        return _mark_as_tags(value) if lower_name == PropertyName.TAGS else value

    def _read_property(self, path: str, properties: Properties, item: YamlItem) -> Value:
        """Return the value of one item among a note's properties."""
        return read_value(item, path, self.timezone)

    def _to_local_time(self, timestamp: float) -> datetime:
        return datetime.fromtimestamp(timestamp, self.timezone).replace(tzinfo=None)

    def _read_facts(self, path: str) -> FileFacts:
        """Return a note's facts. To Bases, no other file has properties, tags or links."""
        return self.index.facts(path) if is_note(path) and not is_outside(path) else _NO_FACTS


class WrittenLink(Link):
    """A link that stands in a note. The index lacks its words, so they are read on first use."""

    def __init__(self, index: Index, source: str, link: facts.Link) -> None:
        super().__init__(link.text, source)
        self._index = index
        self.place = link

    @cached_property
    def label(self) -> str:
        """The words that it shows. Obsidian gives a link with none of its own `Note > Heading`."""
        with suppress(OSError):
            written = self._index.files.read(self.source)[self.place.start : self.place.end]
            match = _LABEL.fullmatch(written.decode("utf-8", "replace"))
            if match and (words := (match["wikilink"] or match["markdown"] or "").strip()):
                return words
        return " > ".join(part.strip() for part in self.text.split("#") if part)


def _find_item(properties: Properties, name: str) -> YamlItem:
    """Return the value of the property with exactly this name, or else in another letter case."""
    lower_name = name.lower()
    if properties.names.count(lower_name) == 1:  # nearly always, and much quicker
        return YamlItem(properties.rows[2 * properties.names.index(lower_name) + 1])
    _, item = min(properties.find_pairs(lower_name), key=lambda pair: pair[0].text != name)
    return item


def _mark_as_tags(value: Value) -> Value:
    """Return the value of a `tags` property, with its strings made to compare as tags do."""
    if isinstance(value, list):
        return [Tag(item) if isinstance(item, str) else item for item in value]
    return [Tag(value)] if isinstance(value, str) else value
