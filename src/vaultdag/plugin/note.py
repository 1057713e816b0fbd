"""The read-only view of a vault that a rule is given.

Each answer first records what it depends on, even if it has been worked out before, since a note
that `Vault.compute_once` has kept is asked on behalf of many others.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from vaultdag.findings.finding import Finding
from vaultdag.index.entry import Entry
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.plugin.problems import At, Fix, Place, Placed, Problem
from vaultdag.plugin.text import NoteText
from vaultdag.queries import reads
from vaultdag.syntax import anchors, facts
from vaultdag.syntax.facts import FileFacts, LinkFlag, Marker
from vaultdag.syntax.file_names import name_of, without_md
from vaultdag.syntax.properties import Properties
from vaultdag.text import nfc

if TYPE_CHECKING:
    from datetime import date

    from vaultdag.findings.recording_vault import RecordingVault
    from vaultdag.plugin.values import PropertyValues

Result = TypeVar("Result")


class Vault:
    """The vault that holds a note.

    A built-in rule has no `recorder`, and so may look only at the note that it is given.
    """

    def __init__(self, index: Index, recorder: RecordingVault | None = None) -> None:
        self._index = index
        self._optional_recorder = recorder

    @property
    def notes(self) -> list[Note]:
        """Every note, including those that are excluded from checking, sorted by path."""
        self._recorder.note_read(reads.ANY_CHANGE_KEY)
        paths = self._index.files_with(Trait.NOTE) - self._index.reports
        return [Note(self, path) for path in sorted(paths)]

    @property
    def today(self) -> date:
        """Today's date, or the one given by `--today`."""
        return self._recorder.today().date()

    def find(self, name: str) -> Note | None:
        """Return the file that `[[name]]` would reach from the vault's root, if there is one."""
        return self._resolve(nfc(name), "") if name else None

    def compute_once(self, compute: Callable[[Vault], Result]) -> Result:
        """Return `compute(vault)`, sharing the result among all the notes of a run."""
        return self._recorder.remember(compute, lambda: compute(self))

    @property
    def _recorder(self) -> RecordingVault:
        assert self._optional_recorder, "a built-in rule may look only at its own note"
        return self._optional_recorder

    def _record(self, key: str) -> None:
        if self._optional_recorder:
            self._optional_recorder.note_read(key)

    def _resolve(self, target: str, source: str) -> Note | None:
        path = self._recorder.resolve(target, source)
        return None if path is None else Note(self, path)


class Note:
    """A note. Any other file that a link reaches is one too, and an attachment says nothing."""

    def __init__(self, vault: Vault, path: str) -> None:
        self._vault = vault
        self._index = vault._index
        self._path = path

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Note) and self._path == other._path

    def __hash__(self) -> int:
        return hash(self._path)

    def __repr__(self) -> str:
        return f"Note({self._path!r})"

    @property
    def vault(self) -> Vault:
        """The vault that holds it."""
        return self._vault

    @property
    def path(self) -> str:
        """Its path from the vault's root, such as `People/Ann.md`, with accents composed."""
        return nfc(self._path)

    @property
    def name(self) -> str:
        """Its name, without its folder or `.md`."""
        return without_md(name_of(self.path))

    @property
    def is_daily(self) -> bool:
        """Whether it is a daily note."""
        return self._index.obsidian.is_daily(self._path)

    @property
    def text(self) -> str:
        """All of its text, properties included. Lines end in `\\n`, however it was saved."""
        self._record_read()
        return self._source.text

    @property
    def properties(self) -> Mapping[str, Any]:
        """Its properties, by name in any letter case. There are none if they are invalid."""
        self._record_read()
        return self._values

    @property
    def tags(self) -> list[str]:
        """The tags in its properties and its body, each once and without its `#`."""
        return list(dict.fromkeys(self._read_facts().tags))

    @property
    def headings(self) -> list[Heading]:
        """Its headings, in order."""
        outline = self._read_facts().outline
        return [Heading(self, heading) for heading in outline.headings] if outline else []

    @property
    def links(self) -> list[Link]:
        """The links and embeds that Obsidian sees in its properties and its body, in order."""
        links = self._read_facts().links
        return [Link(self, link) for link in links if not link.has(LinkFlag.UNSEEN)]

    @property
    def backlinks(self) -> list[Note]:
        """The other files that link to it, sorted by path."""
        self._vault._record(reads.backlinks_key(self._path))
        paths = self._index.files_linking_to(self._path)
        return [Note(self._vault, path) for path in sorted(paths)]

    @property
    def inputs(self) -> list[Input]:
        """The entries of its input properties, in order."""
        self._record_read()
        self._vault._record(reads.backlinks_key(self._path))  # which covers what they resolve to
        return [Input(self, entry) for entry in self._index.entries(self._path)]

    @property
    def markers(self) -> list[Marker]:
        """Its comments to vaultdag and its faults of syntax, each with a `role` and a `text`."""
        return self._read_facts().markers

    def locate_property(self, name: str) -> Place | None:
        """Return where a property's value stands, or None if it is missing or empty."""
        if name not in self.properties:
            return None
        item = self._values.find_item(name)
        if item.is_empty:
            return None
        value = self._written_properties.locate(item)
        return Place(self._path, value.start, value.end, value.line, value.column, item.is_scalar)

    def finding(
        self,
        message: str,
        *,
        at: At | None = None,
        help: str | None = None,
        subject: str | None = None,
        group: str | None = None,
        fix: Fix | None = None,
    ) -> Problem:
        """Return a problem in this note, for a rule to yield.

        Args:
            message: What is wrong.
            at: The link, heading, input, place or match concerned. By default, the whole note.
            help: What to do about it.
            subject: What tells it from the rule's other findings here. By default, the message.
            group: What it shares with the findings that call for the same decision.
            fix: How to put it right.
        """
        for text in (message, help or "", subject or "", group or "", fix.text if fix else ""):
            if not isinstance(text, str):
                raise TypeError(f"a finding is made of text, and {text!r} is not text")
        place = self._locate(at)
        replaced = None
        if fix is not None:
            replaced = self._locate(fix.at) or place
            if replaced is None:
                raise ValueError("a fix must say what it replaces, with at=")
        # `str.__str__` gives plain text for an enum or another subclass, which cannot be stored.
        found = Finding.at(
            self._path,
            place,
            str.__str__(message),
            help=str.__str__(help) if help else None,
            subject=str.__str__(message if subject is None else subject),
            group=str.__str__(group) if group else None,
            fixable=bool(fix and fix.is_certain),
        )
        return Problem(found, fix, replaced)

    def _locate(self, at: At | None) -> Place | None:
        """Return the place that an `at` argument means, which must be in this note."""
        if at is None:
            return None
        if isinstance(at, re.Match):
            if at.string != self.text:
                raise ValueError("at= takes only a match in the whole of note.text")
            return self._source.locate_characters(*at.span())
        place = at.place if isinstance(at, Placed) else at
        if not isinstance(place, Place):
            return Place(self._path, place.start, place.end, place.line, place.column)
        if place.path != self._path:
            raise ValueError(f"at= points into another note, {place.path}")
        return place

    def _record_read(self) -> None:
        self._vault._record(reads.file_key(self._path))

    def _read_facts(self) -> FileFacts:
        self._record_read()
        return self._index.facts(self._path)

    @cached_property
    def _source(self) -> NoteText:
        """The file's text. It is empty for an attachment, and for a file that cannot be read."""
        if not self._index.is_parsed(self._path) or not self._read_facts().is_readable:
            return NoteText(self._path, b"")
        try:
            return NoteText(self._path, self._index.files.read(self._path))
        except OSError:  # It has just gone, and the next update will say so.
            return NoteText(self._path, b"")

    @cached_property
    def _written_properties(self) -> Properties:
        file_facts = self._read_facts()
        return Properties() if file_facts.fault else file_facts.properties

    @cached_property
    def _values(self) -> PropertyValues:
        from vaultdag.plugin.values import PropertyValues  # slow to import

        return PropertyValues(self._written_properties)


class Link(Placed):
    """A link or an embed. In `[[Kiln#Door]]`, the name is `Kiln` and the anchor is `Door`."""

    def __init__(self, note: Note, link: facts.Link) -> None:
        self._note = note
        self._link = link
        self.name = link.target
        self.anchor = link.anchor
        self.is_embed = link.has(LinkFlag.EMBED)

    def __repr__(self) -> str:
        return f"Link({self._link.text!r})"

    @property
    def target(self) -> Note | None:
        """The file that it reaches, or None if it is broken."""
        return self._note.vault._resolve(self._link.target, self._note._path)

    @property
    def property_name(self) -> str | None:
        """The property that holds it, in lower case, or None if it is in the body."""
        if not self._link.has(LinkFlag.PROPERTY):
            return None
        properties = self._note._written_properties
        position = properties.cursor.index_of(self._link.start)
        names = [key.text for key, _ in properties.pairs if key.start <= position]
        return nfc(names[-1]).lower() if names else None

    @property
    def place(self) -> Place:
        """Where it stands, brackets included."""
        link = self._link
        return Place(self._note._path, link.start, link.end, link.line, link.column)


class Heading(Placed):
    """A heading, with its `title` and its `level` from 1 to 6."""

    def __init__(self, note: Note, heading: anchors.Heading) -> None:
        self._note = note
        self._start = heading.start
        self.title = nfc(heading.title)
        self.level = heading.level

    def __repr__(self) -> str:
        return f"Heading({self.title!r})"

    @property
    def place(self) -> Place:
        """Where its first line stands, `#`s included."""
        return self._note._source.locate_rest_of_line(self._start)


class Input(Placed):
    """An entry of an input property, with its `text` and any `anchor`."""

    def __init__(self, note: Note, entry: Entry) -> None:
        self._note = note
        self._entry = entry
        self.text = entry.text
        self.anchor = entry.anchor

    def __repr__(self) -> str:
        return f"Input({self.text!r})"

    @property
    def target(self) -> Note | None:
        """The file that it names. It is None for a folder, a glob, or text that names nothing."""
        path = self._entry.resolved_path
        if path is None or self._entry.is_glob:
            return None
        return Note(self._note.vault, path)

    @property
    def place(self) -> Place:
        """Where it stands, without any quotes."""
        entry = self._entry
        path = self._note._path
        return Place(path, entry.start, entry.end, entry.line, entry.column, is_value=True)
