"""A note's words: what is left of its body without formatting, tags or where its links point."""

import re
from typing import NamedTuple

from vaultdag.syntax.file_names import name_of, without_md
from vaultdag.syntax.links import WIKILINK, parse_destination, parse_wikilink_text
from vaultdag.syntax.tags import TAG, is_tag
from vaultdag.text import fold

_DESTINATION = r"\(\s*+(<[^<>\n]*+>|(?:[^\s()]|\([^\s()]*+\))*+)"
# A wikilink or a Markdown link. Its groups are a wikilink's inside, or a text and a destination.
_LINK = re.compile(rf"{WIKILINK}|\[([^\[\]]{{0,2000}}+)\]{_DESTINATION}[^()]{{0,500}}+\)")
# Any other target: of a link around a picture, of a definition, or in HTML.
_OTHER_TARGET = re.compile(
    rf"""(?m)\]{_DESTINATION}|^ {{0,3}}\[[^\[\]^\n]++\]:[ \t]*+\S++|\b(?:src|href)=["'][^"'\n]*+"""
)
# What may be a tag. Its group is the name. With the `#` first, the search skips all other text.
_TAG = re.compile(rf"#(?<![\w&/#]#)({TAG})")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_LINK_STAND_IN = "\N{OBJECT REPLACEMENT CHARACTER}"


class Wording(NamedTuple):
    """The words of one version of a note."""

    text: str  # the body, without tags and with a stand-in for each link
    letters: str  # of that text, which tell most versions apart without a parser
    labels: list[str]  # the words that each link shows, or nothing if they only name its target

    def is_same_as(self, other: "Wording") -> bool:
        """Return whether the two differ at most in formatting, tags and where links point."""
        if self.letters != other.letters or len(self.labels) != len(other.labels):
            return False
        # A link gains or loses a label when a tool repoints it, so only two labels can differ.
        for label, other_label in zip(self.labels, other.labels, strict=True):
            if label and other_label and label != other_label:
                return False
        if self.text == other.text:
            return True

        from vaultdag.syntax.prose import has_same_tree  # mistune is slow to import

        return has_same_tree(self.text, other.text)


def read_wording(body: str) -> Wording:
    """Return the words of a note's body."""
    labels = []

    def replace_link(link: re.Match[str]) -> str:
        labels.append(_read_label(link))
        return _LINK_STAND_IN

    text = _LINK.sub(replace_link, body)
    text = _remove_tags(_OTHER_TARGET.sub(_LINK_STAND_IN, text))
    return Wording(text, _NOT_LETTERS.sub("", text), labels)


def _remove_tags(text: str) -> str:
    """Return text without its tags, or the spaces before each."""
    pieces = []
    start = 0
    for tag in _TAG.finditer(text):
        if is_tag(tag[1]):
            pieces.append(text[start : tag.start()].rstrip(" \t"))
            start = tag.end()
    return "".join(pieces) + text[start:]


def _read_label(link: re.Match[str]) -> str:
    """Return the words that a link shows, or nothing if they only repeat its file or heading."""
    inside, words, destination = link.groups("")
    if inside:
        target, anchor = parse_wikilink_text(inside)
        _, _, words = inside.partition("|")
    else:
        target, anchor = parse_destination(destination.strip("<>")) or (destination, "")
    label = " ".join(words.split())
    names = (target, without_md(target), name_of(target), without_md(name_of(target)), anchor)
    return "" if fold(label) in map(fold, names) else label
