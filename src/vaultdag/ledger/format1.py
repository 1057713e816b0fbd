"""Reading what format 1 stored. This is the only place that knows its definition of a digest.

A record's digest is carried over where it matches the file under that definition. One that does not match
keeps its prefix, and so stays stale until the edit is reviewed or taken back.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

from vaultdag.graph.dag import GLOB
from vaultdag.index.index import Index
from vaultdag.index.inputs import Form, Input
from vaultdag.ledger.digest_jobs import bytes_digest, file_text, readable_note
from vaultdag.ledger.digests import Digests, glob_digest
from vaultdag.ledger.ledger import FORMAT_1, MISSING_IN_FORMAT_1, Record
from vaultdag.sources.config import Config
from vaultdag.sources.files import Source, read
from vaultdag.syntax.content import Recipe
from vaultdag.syntax.file_names import with_anchor, without_md
from vaultdag.syntax.positions import Span
from vaultdag.syntax.reduction import Contents
from vaultdag.text import fold


class _Contents(Contents):
    def section(self, anchor: str) -> Span | None:
        return self.outline.section(anchor, prefer_exact=False)

    def block(self, name: str) -> Span | None:
        offset = self.outline.blocks.get(name.lower())
        return None if offset is None else self.block_spans.around(offset, widen=False)

    def part(self, start: int, end: int) -> str:
        return self.text(start, end)

    def is_generated(self, inside: str) -> bool:
        return (
            re.fullmatch(r"(?s)\s*+(?:```mermaid[ \t]*+\n(?:(?!```).)*+```\s*+)?", inside)
            is not None
        )


def old_texts(
    config: Config, source: Source, path: str, anchors: Iterable[str]
) -> dict[str, bytes]:
    """The text of each part by its old digest, for the diff of a record that no longer matches."""
    if document := readable_note(source, path):
        position = ["position"] * (config.ignore_properties == Config().ignore_properties)
        ignored = {*config.ignore_properties, *config.input_properties, *position}
        contents = _Contents(document, Recipe(ignored))
        return {FORMAT_1 + part.digest: part.encode() for part in map(contents.of, anchors) if part}
    return {FORMAT_1 + bytes_digest(source): file_text(read(source))}


class Upgrade:
    def __init__(self, index: Index, digests: Digests) -> None:
        self._index = index
        self._digests = digests
        self._of_file = cache(self._old_digest)

    def own_digests(self, records: list[Record]) -> list[Record]:
        """Before records are matched to notes, since a renamed note is recognised by its digest."""
        index, upgraded = self._index, []
        by_digest: dict[str | None, str] = {}
        if any(
            record.digest.startswith(FORMAT_1) and not index.file_at(record.path)
            for record in records
        ):
            by_digest = {
                self._of_file(path, ""): path for path in filter(index.is_note, index.nodes)
            }
        for record in (record for record in records if record.kind != GLOB):
            paths = (
                index.holders.get(record.node),
                index.file_at(record.path),
                by_digest.get(record.digest),
            )
            is_old = record.digest.startswith(FORMAT_1)
            path = next(
                (p for p in paths if is_old and p and self._of_file(p, "") == record.digest), None
            )
            digest = path and self._digests.of(path)
            upgraded.append(record._replace(digest=digest or record.digest))
        return upgraded

    def inputs(
        self, reader: str, record: Record, inputs: list[Input], key_of: Callable[..., str]
    ) -> Record:
        """`inputs` are all that the note lists, with those of its projections."""
        upgraded = {
            name: None if old == MISSING_IN_FORMAT_1 else old for name, old in record.inputs.items()
        }
        for found in inputs:
            name = with_anchor(found.path and key_of(found.path), found.anchor)
            present = (
                self._digests.of(found.path, found.anchor, reader=reader) if found.path else None
            )
            if found.is_glob and name not in upgraded and without_md(name) in upgraded:
                upgraded[name] = upgraded.pop(without_md(name))  # as `log/*.md` was keyed
            if unseen := self._unseen(reader, record, found):
                for missing in unseen:
                    upgraded.pop(missing, None)
                upgraded |= {name: present} if found.path else {}
            elif found.path and present:
                path, anchor = found.path, found.anchor
                old = self._of_glob(path, reader) if found.is_glob else self._of_file(path, anchor)
                for recorded in [
                    recorded for recorded, digest in upgraded.items() if old and digest == old
                ]:
                    if recorded == name or name not in upgraded:
                        upgraded[recorded] = present
        return record._replace(inputs=upgraded)

    def _unseen(self, reader: str, record: Record, found: Input) -> list[str]:
        """Format 1 recorded as missing each entry that it could not read, so it was no part of a review."""
        properties = self._index.facts(reader).properties
        names = self._index.config.input_properties
        entries = [entry for name in names for entry in properties.entries(name)]
        whole = next(
            (entry.text for entry in entries if entry.start <= found.start < entry.end), found.text
        )
        was_understood = whole == found.text and found.form in (Form.KEY, Form.LINK, Form.WORD)
        if was_understood or (
            found.form == Form.PATH and fold(found.text) == fold(found.path or found.text)
        ):
            return []
        return [
            name
            for name in (whole, without_md(whole))
            if record.inputs.get(name) == MISSING_IN_FORMAT_1
        ]

    def _old_digest(self, path: str, anchor: str) -> str | None:
        with suppress(OSError):
            texts = old_texts(self._index.config, self._index.files.source(path), path, [anchor])
            return next(iter(texts), None)
        return None

    def _of_glob(self, pattern: str, reader: str) -> str:
        members = {path: self._of_file(path, "") or "" for path in self._digests.members(pattern)}
        return FORMAT_1 + glob_digest(
            {path: old for path, old in members.items() if path != reader}
        )
