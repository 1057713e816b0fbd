"""Tags, in a note's body and in its `tags` property."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from vaultdag.syntax.facts import FileFacts, unpack
from vaultdag.syntax.facts import Tag as Tag
from vaultdag.syntax.positions import edges_of, is_inside
from vaultdag.syntax.properties import Name, Properties
from vaultdag.text import fold, nfc

if TYPE_CHECKING:  # the Markdown parser is slow to import
    from vaultdag.syntax.markdown import Body

TAG = r"""[^\s!"#$%&'()*+,.:;<=>?@\[\\\]^`{|}~\u2000-\u206f\u2e00-\u2e7f]++"""
_TAG = re.compile(TAG)
# The byte that a look behind takes last is that of a byte-order mark. In a link's text, a # is no tag.
_CANDIDATE = re.compile(
    rb"#(?<![^\s*=~>|\xbf]#)(?=[^\s#])(?![^\[\]\n]{0,399}+\]\()([^\s#]{1,400}+)"
)
_BEGINS_A_WORD = re.compile(rb"(?:\A(?:\xef\xbb\xbf)?|[\s|])[*=~>]*+\Z")

FoundTag = tuple[int, int, str, bool]


def is_tag(name: str) -> bool:
    return _TAG.fullmatch(name) is not None and not (name.isascii() and name.isdigit())


def is_within_tag(name: str, parent: str) -> bool:
    return f"{fold(name)}/".startswith(f"{fold(parent)}/")


def body_tags(data: bytes, start: int, body: "Body") -> list[FoundTag]:
    tags, inert, comments = [], body.inert, body.comments
    for found in _CANDIDATE.finditer(data, start):
        at, word = found.start(1), _tag_that_begins(found[1])
        if word and not is_inside(at - 1, inert) and _begins_a_word(data, at - 1):
            tags.append((at, at + len(word.encode()), nfc(word), is_inside(at - 1, comments)))
    linked = edges_of([link[:2] for link in body.links]) if tags else []
    return [tag for tag in tags if not is_inside(tag[0] - 1, linked)]


@lru_cache(maxsize=4096)
def _tag_that_begins(text: bytes) -> str:
    word = _TAG.match(text.decode("utf-8", "ignore"))
    return word[0] if word and is_tag(word[0]) else ""


def _begins_a_word(data: bytes, offset: int) -> bool:
    before = data[max(0, offset - 12) : offset]
    return before[-1:].isspace() or bool(_BEGINS_A_WORD.search(before))


@lru_cache(maxsize=4096)
def tags_in_value(text: str) -> list[re.Match[str]]:
    """One tag, or several with commas or `#` between them. Words with only spaces between are none."""
    is_several = " " in text and re.fullmatch(rf"#?{TAG}(?:(?:\s*+,\s*+#?|\s++#){TAG})*+", text)
    words = (
        re.finditer(TAG, text) if is_several or re.fullmatch(rf"(?:[#,]*+{TAG})++", text) else ()
    )
    return [word for word in words if is_tag(word[0])]


def placed_tags(facts: FileFacts) -> list[Tag]:
    return [*_property_tags(facts.properties), *map(Tag._make, unpack(facts.packed_tags))]


def _property_tags(properties: Properties) -> Iterator[Tag]:
    for value in properties.entries(Name.TAGS):
        source = properties.source(value)
        for word in tags_in_value(source) if value.is_text else ():
            start, line, column = properties.cursor.place(
                properties.cursor.index(value.start) + word.start()
            )
            yield Tag(start, start + len(word[0].encode()), nfc(word[0]), False, line, column)
