"""An entry: one item of an input property, with what it names."""

from enum import Enum
from typing import NamedTuple

from vaultdag.index.schema import Row
from vaultdag.syntax.facts import Link, LinkFlag, to_link_flags
from vaultdag.syntax.file_names import is_base
from vaultdag.syntax.positions import Span
from vaultdag.syntax.properties import Value


class EntryForm(Enum):
    """The way in which an entry names an input."""

    KEY = "key"  # a declared key
    LINK = "link"  # a wikilink or a Markdown link
    PATH = "path"  # a path or a glob from the vault's root
    BESIDE = "beside"  # one from the note's own folder
    REPOSITORY = "repository"  # one from the repository's root
    NAME = "name"  # a file's name, as a link would give it, but with no brackets
    ID = "id"  # the `id` property of a note
    MIRROR = "mirror"  # not written anywhere: the original of a note in a mirrored folder
    WORD = "word"  # bare text that should have been a key or a name, and names nothing
    UNTRACKED = "untracked"  # plain text, such as a citation, which is not meant to name a file

    @property
    def is_path(self) -> bool:
        """Whether the entry is written as a path or a glob, from whichever folder."""
        return self in (EntryForm.PATH, EntryForm.BESIDE, EntryForm.REPOSITORY)


_FORMS_BY_VALUE = {form.value: form for form in EntryForm}  # much faster than calling `EntryForm`


class Entry(NamedTuple):
    """One item of an input property. It resolves, or is unknown, or is untracked."""

    start: int  # a byte offset in the note, as is `end`
    end: int
    text: str
    line: int
    column: int
    form: EntryForm
    target: str  # the key, name, path or glob that it gives, without its anchor
    anchor: str = ""  # the heading, block or view, if it names only part of a file
    resolved_path: str | None = None  # the file or glob that it names, if there is one
    is_glob: bool = False
    has_anchor: bool = True  # false if the file exists, but lacks the heading or block
    flags: LinkFlag = LinkFlag.NONE  # of its link, if it is one
    ignored_part: str = ""  # such as `#L40-L60`. Only notes have parts, so the whole file is read

    @classmethod
    def at(
        cls,
        place: Value,
        form: EntryForm,
        target: str,
        *,
        anchor: str = "",
        resolved_path: str | None = None,
        is_glob: bool = False,
        flags: LinkFlag = LinkFlag.NONE,
    ) -> "Entry":
        """Return an entry that has the text and the position of a property's value."""
        return cls(
            place.start,
            place.end,
            place.text,
            place.line,
            place.column,
            form,
            target,
            anchor,
            resolved_path,
            is_glob,
            flags=flags,
        )

    @property
    def span(self) -> Span:
        """The entry's first byte in the note, and the byte after its last."""
        return self.start, self.end

    @property
    def resolves(self) -> bool:
        """Whether what it names exists, including any heading or block."""
        return self.resolved_path is not None and self.has_anchor

    @property
    def is_untracked(self) -> bool:
        """Whether it is plain text that names no file, and is not expected to."""
        return self.form is EntryForm.UNTRACKED

    @property
    def whole_file_notice(self) -> str | None:
        """The sentence that says that all of a file is tracked, if only a part of it was named."""
        if not self.ignored_part:
            return None
        if is_base(self.resolved_path or "") and self.ignored_part.startswith("#"):
            return (
                f"only the text of {self.resolved_path} is tracked, and not the rows of "
                f"{self.ignored_part}, since that view depends on the clock or on file times"
            )
        return f"the whole file {self.resolved_path} is tracked, and not only {self.ignored_part}"

    @property
    def link(self) -> Link:
        """The entry as a link, whose target keeps any `.md` that was typed."""
        from vaultdag.syntax.links import parse_link  # a cached `lint` does not pay for it

        address = parse_link(self.text.removeprefix("!"))
        target = address.target if address else self.target
        return Link(self.start, self.end, target, self.anchor, self.flags, self.line, self.column)

    def to_row(self) -> Row:
        """Return the entry as plain data that can be stored."""
        return (
            self.start,
            self.end,
            self.text,
            self.line,
            self.column,
            self.form.value,
            self.target,
            self.anchor,
            self.resolved_path,
            self.is_glob,
            self.has_anchor,
            int(self.flags),
            self.ignored_part,
        )

    @classmethod
    def from_row(cls, row: Row) -> "Entry":
        """Return the entry that `to_row` stored."""
        start, end, text, line, column, form, target, anchor, *resolution = row
        path, is_glob, has_anchor, bits, ignored_part = resolution
        return cls(
            start,
            end,
            text,
            line,
            column,
            _FORMS_BY_VALUE[form],
            target,
            anchor,
            path,
            is_glob,
            has_anchor,
            to_link_flags(bits),
            ignored_part,
        )
