"""A note's content: what is left when housekeeping is taken out.

Digests of this form are stored in the ledger, so it must never change. docs/formats.md defines it.
"""

import hashlib
import json
from collections.abc import Collection as Names
from functools import cached_property
from typing import Any, NamedTuple

from vaultdag.notes.anchors import Outline
from vaultdag.notes.blocks import BlockSpans
from vaultdag.notes.markers import looks_generated, pair_markers
from vaultdag.notes.parse import Document
from vaultdag.notes.yaml_tree import Alias, Collection, is_empty, unmasked
from vaultdag.text import nfc

DIGEST_LENGTH = 32


class Content(NamedTuple):
    properties: str
    body: str

    @classmethod
    def decode(cls, data: bytes) -> "Content":
        properties, _, body = data.decode("utf-8", "surrogatepass").partition("\0")
        return cls(properties, body)

    def encode(self) -> bytes:
        return f"{self.properties}\0{self.body}".encode("utf-8", "surrogatepass")

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.encode()).hexdigest()[:DIGEST_LENGTH]

    @property
    def text(self) -> str:
        """For people to read, in a diff."""
        return f"---\n{self.properties}---\n{self.body}" if self.properties else self.body


class Contents:
    """The content of a readable note, and of its parts."""

    def __init__(self, document: Document, ignored: Names[str]) -> None:
        self._document = document
        self._ignored = ignored

    def of(self, anchor: str) -> Content | None:
        """The whole note for an empty anchor; None if the anchor names nothing."""
        document = self._document
        if anchor:
            span = self._block(anchor[1:]) if anchor.startswith("^") else self._outline.section(anchor)
            return span and Content("", self._text(max(span[0], document.body_start), span[1]))
        if document.tree is None:  # no properties, or broken ones, which are then text like any other
            return Content("", self._text(0, len(document.data)))
        return Content(self._properties(document.tree), self._text(document.body_start, len(document.data)))

    def _block(self, name: str) -> tuple[int, int] | None:
        offset = self._outline.blocks.get(name.lower())
        return None if offset is None else self._block_spans.around(offset)

    @cached_property
    def _block_spans(self) -> BlockSpans:
        return BlockSpans(self._document.data, self._document.body_start)

    @cached_property
    def _outline(self) -> Outline:
        return Outline(self._document.body.headings, self._document.blocks)

    @cached_property
    def _generated(self) -> list[tuple[int, int]]:
        data = self._document.data
        pairs = pair_markers(self._document.marks)[0] if b"<!--" in data else []
        return [
            (pair.opening.start, pair.closing.end) for pair in pairs if looks_generated(pair.inside(data))
        ]

    def _text(self, start: int, end: int) -> str:
        data, kept = self._document.data, []
        for block_start, block_end in self._generated:
            if start <= block_start and block_end <= end:
                kept.append(data[start:block_start])
                start = block_end
        kept.append(data[start:end])
        joined = kept[0] + b"".join(piece.lstrip(b"\r\n") for piece in kept[1:])
        lines = nfc(joined.decode().removeprefix("\ufeff")).split("\n")
        text = "\n".join([line.rstrip(" \t\r") for line in lines]).strip("\n")
        return text and text + "\n"

    def _properties(self, tree: Collection) -> str:
        lines = []
        for key, value in tree.pairs():
            name = _plain(key)
            name = name.lower() if isinstance(name, str) else _json(name)
            if name not in self._ignored:
                lines.append(f"{_json(name)[1:-1]}: {_json(_plain(value))}\n")
        return "".join(sorted(lines))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _plain(item: Any) -> object:
    """A value without its quoting, key order or list style."""
    if type(item) is Alias:
        return f"*{item.anchor}"
    if type(item) is not Collection:
        return "" if is_empty(item) else nfc(unmasked(item.value)).rstrip(" \t\n")
    if item.is_mapping:
        pairs = [(_plain(key), _json(_plain(key)), _plain(value)) for key, value in item.pairs()]
        return {
            key if isinstance(key, str) else text: value for key, text, value in sorted(pairs, key=_by_key)
        }
    values = [_plain(inner) for inner in item.items]
    if len(values) == 1 and isinstance(values[0], str):
        return values[0]
    return values or ""


def _by_key(pair: tuple[object, str, object]) -> str:
    return pair[1]
