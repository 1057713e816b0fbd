"""Tags, in a note's body and in its `tags` property."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from vaultdag.syntax.facts import FileFacts, Tag, TagRow
from vaultdag.syntax.positions import edges_of, is_inside
from vaultdag.syntax.properties import Properties, PropertyName
from vaultdag.text import fold, nfc

if TYPE_CHECKING:  # the Markdown parser is slow to import
    from vaultdag.syntax.markdown import Body

# A tag's name: anything but white space and punctuation, though `-`, `_` and `/` are allowed.
TAG = r"""[^\s!"#$%&'()*+,.:;<=>?@\[\\\]^`{|}~\u2000-\u206f\u2e00-\u2e7f]++"""
_TAG = re.compile(TAG)
# A `#` that may begin a tag, with the word after it. It follows white space, emphasis, `>`, `|` or
# the last byte of a byte-order mark, and is not in the text of a Markdown link.
_CANDIDATE = re.compile(
    rb"#(?<![^\s*=~>|\xbf]#)(?=[^\s#])(?![^\[\]\n]{0,399}+\]\()([^\s#]{1,400}+)"
)
# What may come just before a tag: a line's start, a space or a cell's edge, and then emphasis.
_WORD_OPENING = re.compile(rb"(?:\A(?:\xef\xbb\xbf)?|[\s|])[*=~>]*+\Z")
_LONGEST_OPENING = 12  # bytes
# Tags in one value of the property: with spaces around the commas or `#`s, and without.
_SPACED_TAGS = rf"#?{TAG}(?:(?:\s*+,\s*+#?|\s++#){TAG})*+"
_UNSPACED_TAGS = rf"(?:[#,]*+{TAG})++"


def is_tag(name: str) -> bool:
    """Return whether Obsidian would take `#name` as a tag. A plain number is not one."""
    return _TAG.fullmatch(name) is not None and not (name.isascii() and name.isdigit())


def is_within_tag(name: str, parent: str) -> bool:
    """Return whether a tag is `parent`, or is nested under it as `parent/child` is."""
    return f"{fold(name)}/".startswith(f"{fold(parent)}/")


def find_body_tags(data: bytes, start: int, body: "Body") -> list[TagRow]:
    """Return the tags in a note's body, which begins at `start`. Links and code hold none."""
    tags: list[TagRow] = []
    in_links = None  # worked out only if the note has a tag
    for match in _CANDIDATE.finditer(data, start):
        hash_sign = match.start()
        name = _read_leading_tag(match[1])
        if name is None or is_inside(hash_sign, body.inert) or not _begins_word(data, hash_sign):
            continue
        if in_links is None:
            in_links = edges_of([(first, last) for first, last, _, _, _ in body.links])
        if not is_inside(hash_sign, in_links):
            name_start = hash_sign + 1
            name_end = name_start + len(name.encode())
            tags.append((name_start, name_end, nfc(name), is_inside(hash_sign, body.comments)))
    return tags


@lru_cache(maxsize=4096)
def _read_leading_tag(word: bytes) -> str | None:
    """Return the tag that a word begins with, if it begins with one."""
    match = _TAG.match(word.decode("utf-8", "ignore"))
    return match[0] if match and is_tag(match[0]) else None


def _begins_word(data: bytes, offset: int) -> bool:
    """Return whether an offset is at the start of a word, perhaps after emphasis marks."""
    before = data[max(0, offset - _LONGEST_OPENING) : offset]
    return before[-1:].isspace() or _WORD_OPENING.search(before) is not None


@lru_cache(maxsize=4096)
def find_tags_in_value(text: str) -> list[re.Match[str]]:
    """Return the tags in one entry of the `tags` property.

    Commas or `#`s may separate several. Words with only spaces between them are not tags at all.
    """
    is_spaced_list = " " in text and re.fullmatch(_SPACED_TAGS, text)
    if not is_spaced_list and not re.fullmatch(_UNSPACED_TAGS, text):
        return []
    return [match for match in _TAG.finditer(text) if is_tag(match[0])]


def locate_tags(facts: FileFacts) -> list[Tag]:
    """Return every use of a tag in a note, with its place: the properties' first."""
    return [*_locate_property_tags(facts.properties), *facts.body_tags]


def _locate_property_tags(properties: Properties) -> Iterator[Tag]:
    """Yield each tag in the `tags` property, with its place."""
    cursor = properties.cursor
    for entry in properties.entries(PropertyName.TAGS):
        if not entry.is_text:
            continue
        for match in find_tags_in_value(properties.source(entry)):
            start, line, column = cursor.position_of(cursor.index_of(entry.start) + match.start())
            end = start + len(match[0].encode())
            yield Tag(start, end, nfc(match[0]), is_commented=False, line=line, column=column)
