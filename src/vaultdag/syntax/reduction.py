"""Reducing a note to its content: what is left when housekeeping is taken out.

Digests of this form are stored in the ledger, so it changes only with the format. docs/formats.md defines it.
"""

import json
import re
from functools import cached_property

from vaultdag.groups import by_key
from vaultdag.syntax.anchors import Outline
from vaultdag.syntax.blocks import BlockSpans
from vaultdag.syntax.content import Content, Recipe
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import looks_like_path, split_suffix
from vaultdag.syntax.links import links_in_text
from vaultdag.syntax.markers import looks_generated, pair_markers
from vaultdag.syntax.positions import Span
from vaultdag.syntax.properties import (
    ALIAS,
    LISTS,
    MAPPING,
    Item,
    is_empty,
    is_scalar,
    pairs,
    unquoted_link,
)
from vaultdag.text import nfc

_LABEL = re.compile(rb"\[([^\[\]\n]{1,999}+)\]")
_DEFINITION = re.compile(
    rb"(?m)^[ \t>]*+\[([^\[\]\n]{1,999}+)\]:.*+(?:\n(?![ \t>]*+(?:\[[^\[\]\n]++\]:"
    rb"|#{1,6} |\r?$)).*+|(?:\r?\n)++(?:\t|  ).*+)*+"
)


def body_of(data: bytes) -> str | None:
    """A note's content without its properties. None if where its body begins cannot be known."""
    document = Document(data, ".md")
    if document.front and document.front.fault and not document.front.body_start:
        return None
    return Contents(document, Recipe()).text(document.body_start, len(data))


class Contents:
    """The content of a readable note, and of its parts."""

    def __init__(self, document: Document, recipe: Recipe) -> None:
        self.document = document
        self.recipe = recipe

    def of(self, anchor: str) -> Content | None:
        """The whole note for an empty anchor; None if the anchor names nothing."""
        document = self.document
        if anchor:
            span = self.block(anchor[1:]) if anchor.startswith("^") else self.section(anchor)
            return span and Content("", self.part(max(span[0], document.body_start), span[1]))
        if not document.has_sound_block:  # broken properties are text like any other
            return Content("", self.text(0, len(document.data)))
        return Content(self._properties(), self.text(document.body_start, len(document.data)))

    def section(self, anchor: str) -> Span | None:
        return self.outline.section(anchor)

    def block(self, name: str) -> Span | None:
        offset = self.outline.blocks.get(name.lower())
        return None if offset is None else self.block_spans.around(offset)

    def part(self, start: int, end: int) -> str:
        """A section or block, with the footnotes and link definitions that it uses."""
        spans, used = [(start, end)], set()
        for span in spans:
            for label in map(
                _label, _LABEL.findall(self.document.data, *span) if self._definitions else ()
            ):
                if label not in used:
                    used.add(label)
                    spans += [
                        one for one in self._definitions.get(label, ()) if not start <= one[0] < end
                    ]
        return "\n".join(self.text(*span) for span in (spans[0], *sorted(spans[1:])))

    def text(self, start: int, end: int) -> str:
        data, kept = self.document.data, []
        for block_start, block_end in self._generated:
            if start <= block_start and block_end <= end:
                kept.append(data[start:block_start])
                start = block_end
        kept.append(data[start:end])
        joined = kept[0] + b"".join(piece.lstrip(b"\r\n") for piece in kept[1:])
        lines = nfc(joined.decode().removeprefix("\ufeff")).split("\n")
        text = "\n".join([line.rstrip(" \t\r") for line in lines]).strip("\n")
        return text and text + "\n"

    def is_generated(self, inside: str) -> bool:
        return looks_generated(inside)

    def listed_words(self, item: Item) -> object:
        """What an input property holds besides links, paths and keys. It may be a recipe's data."""
        style, value, _, _ = item
        if unquoted_link(self.document.properties.block, item):
            return ""
        if style == MAPPING:
            fields = {self._key(key): self.listed_words(inner) for key, inner in pairs(value)}
            return {key: words for key, words in sorted(fields.items()) if words} or ""
        if style in LISTS:
            return _listed([words for words in map(self.listed_words, value) if words])
        text = str(self._plain(item))
        if text.strip() in self.recipe.keys:
            return ""
        if links := list(links_in_text(text)):
            edges = [0, *(edge for start, end, _ in links for edge in (start, end)), len(text)]
            words = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
            return " ".join(filter(None, (word.strip(",;- \t\n") for word in words)))
        return "" if looks_like_path(split_suffix(text.strip())[0]) else text

    @cached_property
    def block_spans(self) -> BlockSpans:
        return BlockSpans(self.document.data, self.document.body_start)

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.document.body.headings, self.document.blocks)

    @cached_property
    def _definitions(self) -> dict[bytes, list[Span]]:
        """Found by pattern, generously, so that the digest does not move with the Markdown parser."""
        matches = _DEFINITION.finditer(self.document.data, self.document.body_start)
        return by_key((_label(found[1]), found.span()) for found in matches)

    @cached_property
    def _generated(self) -> list[Span]:
        data = self.document.data
        blocks = pair_markers(self.document.markers)[0] if b"<!--" in data else []
        return [pair.span for pair in blocks if self.is_generated(pair.inside(data))]

    def _properties(self) -> str:
        lines = []
        for key, value in pairs(self.document.properties.items):
            name = self._key(key).lower()
            if name in self.recipe.ignored:
                continue
            plain = self.listed_words(value) if name in self.recipe.listing else self._plain(value)
            if plain or name not in self.recipe.listing:
                lines.append(f"{_json(name)[1:-1]}: {_json(plain)}\n")
        return "".join(sorted(lines))

    def _key(self, item: Item) -> str:
        """A key that is no scalar, as in a template's `{{date}}`, is its JSON unless that would hold JSON."""
        if is_scalar(item):
            return str(self._plain(item))
        source = self.document.properties.block[item[2] : item[3]]
        if source.count("{") + source.count("?") > 3:  # each level would double the escapes
            return " ".join(nfc(source).split())
        return plain if isinstance(plain := self._plain(item), str) else _json(plain)

    def _plain(self, item: Item) -> object:
        """A value without its quoting, key order or list style."""
        style, value, _, _ = item
        if style == ALIAS:
            return f"*{value[0]}"
        if style == MAPPING:
            members = [(self._key(key), self._plain(inner)) for key, inner in pairs(value)]
            return dict(sorted(members, key=lambda member: _json(member[0])))
        if style in LISTS:
            return _listed(list(map(self._plain, value)))
        return "" if is_empty(item) else nfc(value).rstrip(" \t\n")


def _listed(values: list[object]) -> object:
    return values[0] if len(values) == 1 and isinstance(values[0], str) else values or ""


def _label(source: bytes) -> bytes:
    return " ".join(nfc(source.decode()).lower().split()).encode()


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
