"""Converting the records that format 1 stored. Only this module knows how it made its digests.

An old digest is replaced by the present one if it still matches the file under the old definition.
One that does not match keeps its prefix, and so stays stale until the edit is reviewed or undone.
"""

import re
from collections.abc import Callable
from functools import cache, cached_property

from vaultdag.graph.dag import NodeKind
from vaultdag.index.entry import Entry, EntryForm
from vaultdag.index.index import Index
from vaultdag.ledger.digest_jobs import digest_bytes, encode_file_text, parse_readable_note
from vaultdag.ledger.digests import WHOLE_FILE, Digests, digest_glob, is_view
from vaultdag.ledger.records import FORMAT_1_PREFIX, MISSING_IN_FORMAT_1, InputDigests, Record
from vaultdag.sources.config import Config
from vaultdag.sources.files import Source, read
from vaultdag.syntax.blocks import BlockSpans
from vaultdag.syntax.content import Recipe
from vaultdag.syntax.file_names import with_anchor, without_md
from vaultdag.syntax.positions import Span
from vaultdag.syntax.reduction import Contents
from vaultdag.text import fold

# The inside of a marker block that format 1 took for generated: white space, and at most one
# Mermaid fence, whatever that holds.
_GENERATED_BLOCK = r"(?s)\s*+(?:```mermaid[ \t]*+\n(?:(?!```).)*+```\s*+)?"
# The forms of entry that format 1 understood, where one was all of its YAML item.
_UNDERSTOOD_FORMS = (EntryForm.KEY, EntryForm.LINK, EntryForm.WORD)


class _OldContents(Contents):
    """A note's content, and that of its parts, as format 1 defined them."""

    @cached_property
    def block_spans(self) -> BlockSpans:
        """Where the note's blocks begin and end, if display math is text like any other."""
        return BlockSpans(self.document.data, self.document.body_start)

    def find_section(self, anchor: str) -> Span | None:
        """Return the first section that fits an anchor, even if a later one fits it exactly."""
        return self.outline.find_section(anchor, prefer_exact=False)

    def find_block(self, name: str) -> Span | None:
        """Return the innermost block that has this id."""
        offset = self.outline.blocks.get(name.lower())
        if offset is None:
            return None
        return self.block_spans.find_span(offset, widen=False)

    def reduce_part(self, start: int, end: int) -> str:
        """Return a part's text, without the footnotes and link definitions that it uses."""
        return self.reduce_text(start, end)

    def is_generated(self, inside: str) -> bool:
        """Return whether the inside of a marker block is left out of the content."""
        return re.fullmatch(_GENERATED_BLOCK, inside) is not None


def read_old_part(config: Config, source: Source, path: str, anchor: str) -> dict[str, bytes]:
    """Return a part's encoded `Content` by its digest of format 1, or {} if it does not exist."""
    document = parse_readable_note(source, path)
    if document is None:
        return {FORMAT_1_PREFIX + digest_bytes(source): encode_file_text(read(source))}

    ignored = {*config.ignore_properties, *config.input_properties}
    if config.ignore_properties == Config().ignore_properties:
        ignored.add("position")  # it was ignored by default then
    part = _OldContents(document, Recipe(ignored)).extract(anchor)
    if part is None:
        return {}
    return {FORMAT_1_PREFIX + part.digest: part.encode()}


class Format1Converter:
    """Replaces the digests of format 1 that still match by those of the present format."""

    def __init__(self, index: Index, digests: Digests) -> None:
        self._index = index
        self._digests = digests
        self._old_digest_of = cache(self._compute_old_digest)

    def convert_own_digests(self, records: list[Record]) -> dict[str, Record | None]:
        """Return each record by key, with its own digest converted if some note still matches it.

        A glob's record becomes None, since globs no longer have records.
        """
        has_lost_a_file = any(
            record.digest.startswith(FORMAT_1_PREFIX) and not self._index.file_at(record.path)
            for record in records
        )
        # Reading every node is slow, and is only needed to recognise a note that has been renamed.
        paths_by_old_digest = self._find_notes_by_old_digest() if has_lost_a_file else {}

        converted: dict[str, Record | None] = {}
        for record in records:
            if record.kind == NodeKind.GLOB:
                converted[record.node] = None
                continue
            path = self._find_unchanged_file(record, paths_by_old_digest)
            digest = self._digests.of(path) if path else None
            converted[record.node] = record._replace(digest=digest or record.digest)
        return converted

    def convert_inputs(
        self, reader: str, record: Record, entries: list[Entry], key_of: Callable[[str], str]
    ) -> Record:
        """Return the record of the note at `reader`, with the digests of its inputs converted.

        `entries` are all that the note lists, with the inputs of the projections that it reads.
        `key_of` gives the key of the node at a path.
        """
        inputs: InputDigests = {
            name: None if digest == MISSING_IN_FORMAT_1 else digest
            for name, digest in record.inputs.items()
        }
        for entry in entries:
            misread_names = self._find_misread_names(reader, record, entry)
            if entry.resolved_path and is_view(entry.resolved_path, entry.anchor):
                key = key_of(entry.resolved_path)
                self._convert_view(inputs, key, entry, reader, misread_names)
            elif entry.resolved_path:
                name = with_anchor(key_of(entry.resolved_path), entry.anchor)
                self._convert_input(inputs, name, entry, reader, misread_names)
            else:
                for misread_name in misread_names:
                    inputs.pop(misread_name, None)
        return record._replace(inputs=inputs)

    def _convert_view(
        self, inputs: InputDigests, key: str, entry: Entry, reader: str, misread_names: list[str]
    ) -> None:
        """Convert what was recorded for a view, which was the text of its base."""
        name = with_anchor(key, entry.anchor)
        if (inputs.get(name) or "").startswith(FORMAT_1_PREFIX):
            inputs[key] = inputs.pop(name)
        self._convert_input(inputs, key, entry._replace(anchor=WHOLE_FILE), reader, misread_names)

    def _convert_input(
        self, inputs: InputDigests, name: str, entry: Entry, reader: str, misread_names: list[str]
    ) -> None:
        """Convert, in `inputs`, what was recorded for an entry whose file exists and has `name`."""
        path = entry.resolved_path
        assert path
        digest = self._digests.of(path, entry.anchor, reader=reader)
        if entry.is_glob and name not in inputs and without_md(name) in inputs:
            inputs[name] = inputs.pop(without_md(name))  # `log/*.md` had the key `log/*`

        if misread_names:
            # The entry was no part of the review, so it is tracked from now on.
            for misread_name in misread_names:
                inputs.pop(misread_name, None)
            inputs[name] = digest
            return
        if digest is None:
            return

        if entry.is_glob:
            old_digest: str | None = self._compute_old_glob_digest(path, reader)
        else:
            old_digest = self._old_digest_of(path, entry.anchor)
        if old_digest is None:
            return
        # An input that was renamed since the review is recorded under another name.
        recorded_names = [name] if name in inputs else list(inputs)
        for recorded_name in recorded_names:
            if inputs[recorded_name] == old_digest:
                inputs[recorded_name] = digest

    def _find_misread_names(self, reader: str, record: Record, entry: Entry) -> list[str]:
        """Return the names under which format 1 called an entry missing, not understanding it."""
        item_text = self._find_item_text(reader, entry)
        is_lone_name = item_text == entry.text and entry.form in _UNDERSTOOD_FORMS
        is_exact_path = entry.form is EntryForm.PATH and (
            not entry.resolved_path or fold(entry.text) == fold(entry.resolved_path)
        )
        if is_lone_name or is_exact_path:
            return []
        names = (item_text, without_md(item_text))
        return [name for name in names if record.inputs.get(name) == MISSING_IN_FORMAT_1]

    def _find_item_text(self, reader: str, entry: Entry) -> str:
        """Return the text of the YAML item that holds an entry, and perhaps others beside it."""
        properties = self._index.facts(reader).properties
        for name in self._index.config.input_properties:
            for item in properties.entries(name):
                if item.start <= entry.start < item.end:
                    return item.text
        return entry.text

    def _find_notes_by_old_digest(self) -> dict[str, str]:
        """Return the path of each note in the graph, by its digest of format 1."""
        paths = {}
        for path in self._index.node_paths:
            if self._index.can_have_inputs(path):
                old_digest = self._old_digest_of(path, WHOLE_FILE)
                if old_digest:
                    paths[old_digest] = path
        return paths

    def _find_unchanged_file(
        self, record: Record, paths_by_old_digest: dict[str, str]
    ) -> str | None:
        """Return the file that has a record's old digest, looking by key, path and content."""
        if not record.digest.startswith(FORMAT_1_PREFIX):
            return None
        candidates = (
            self._index.declared_keys.get(record.node),
            self._index.file_at(record.path),
            paths_by_old_digest.get(record.digest),
        )
        for path in candidates:
            if path and self._old_digest_of(path, WHOLE_FILE) == record.digest:
                return path
        return None

    def _compute_old_digest(self, path: str, anchor: str) -> str | None:
        """Return a part's digest of format 1, or None if it is missing or unreadable."""
        try:
            texts = read_old_part(self._index.config, self._index.files.source(path), path, anchor)
        except OSError:
            return None
        return next(iter(texts), None)

    def _compute_old_glob_digest(self, pattern: str, reader: str) -> str:
        """Return a glob's digest of format 1, which leaves out the note that reads it."""
        members = {
            path: self._old_digest_of(path, WHOLE_FILE) or ""
            for path in self._digests.of_members(pattern)
            if path != reader
        }
        return FORMAT_1_PREFIX + digest_glob(members)
