"""Tags, in a note's body and in its `tags` property."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vaultdag.syntax.positions import Edges, Span, edges_of, is_inside
from vaultdag.syntax.properties import Name, Properties
from vaultdag.text import fold, nfc

TAG = r"""[^\s!"#$%&'()*+,.:;<=>?@\[\\\]^`{|}~\u2000-\u206f\u2e00-\u2e7f]++"""
_CANDIDATE = rb"#(?<![^\s*=~>|\xbf]#)[^\s#]{1,400}+"  # the last byte is that of a byte-order mark
_BEGINS_A_WORD = rb"(?:\A(?:\xef\xbb\xbf)?|[\s|])[*=~>]*+\Z"
_IN_LINK_TEXT = rb"[^\[\]\n]{0,400}+\]\("


FoundTag = tuple[int, int, str, bool]


class Tag(NamedTuple):
    """Its span leaves out the `#`."""

    start: int
    end: int
    name: str
    is_commented: bool
    line: int
    column: int


def is_tag(name: str) -> bool:
    return re.fullmatch(TAG, name) is not None and not (name.isascii() and name.isdigit())


def is_within_tag(name: str, parent: str) -> bool:
    return f"{fold(name)}/".startswith(f"{fold(parent)}/")


def body_tags(
    data: bytes, start: int, inert: Edges, comments: Edges, links: Iterable[Span]
) -> list[FoundTag]:
    candidates = list(re.compile(_CANDIDATE).finditer(data, start))
    linked = edges_of(links) if candidates else []
    tags = []
    for found in candidates:
        at, word = found.start(), re.match(TAG, found[0][1:].decode("utf-8", "ignore"))
        is_text = not is_inside(at, inert) and not is_inside(at, linked)
        if word and is_text and is_tag(word[0]) and _stands_alone(data, at):
            tags.append((at + 1, at + 1 + len(word[0].encode()), nfc(word[0]), is_inside(at, comments)))
    return tags


def _stands_alone(data: bytes, offset: int) -> bool:
    before = data[max(0, offset - 12) : offset]
    return bool(re.search(_BEGINS_A_WORD, before)) and not re.compile(_IN_LINK_TEXT).match(data, offset)


def tags_in_value(text: str) -> list[re.Match[str]]:
    """One tag, or several with commas or `#` between them. Words with only spaces between are none."""
    is_several = " " in text and re.fullmatch(rf"#?{TAG}(?:(?:\s*+,\s*+#?|\s++#){TAG})*+", text)
    words = re.finditer(TAG, text) if is_several or re.fullmatch(rf"(?:[#,]*+{TAG})++", text) else ()
    return [word for word in words if is_tag(word[0])]


def property_tags(properties: Properties) -> Iterator[Tag]:
    for value in properties.entries(Name.TAGS):
        source = properties.source(value)
        for word in tags_in_value(source) if value.is_text else ():
            start, line, column = properties.cursor.place(properties.cursor.index(value.start) + word.start())
            yield Tag(start, start + len(word[0].encode()), nfc(word[0]), False, line, column)
