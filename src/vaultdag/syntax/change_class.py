"""Classifying the change between two versions of some content. In doubt it is `content`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from vaultdag.syntax.content import ChangeClass, Content
from vaultdag.syntax.file_names import name_of, without_md
from vaultdag.syntax.links import WIKILINK, parse_destination, parse_wikilink_text
from vaultdag.syntax.markdown import Body
from vaultdag.syntax.positions import is_inside
from vaultdag.text import fold

# Given a link's old and new targets, whether it only followed its file to a new name.
IsRename = Callable[[str, str], bool]

_MOST_CHARACTERS = 2_000_000  # a longer note is not worth parsing twice more
_NOT_LETTERS = r"[\W\d_]+"
_LINK_TEXT = r"((?:[^\[\]]|\[[^\[\]]*+\]){0,2000}+)"
_DESTINATION = r"(<[^<>\n]*+>|(?:[^\s()]|\([^\s()]*+\))++)"
# A wikilink, or a Markdown link as far as the end of its destination. Its groups are the `!` of an
# embed, the inside of a wikilink, and a Markdown link's text and destination.
_LINK = re.compile(rf"(!?)(?:{WIKILINK}|\[{_LINK_TEXT}\]\({_DESTINATION})".encode())
# What depends on where lines end, in Obsidian but not in Markdown: a Dataview field, `key:: value`,
# without its line's bullet or quote mark, and a block's `^id`.
_BOUND_TO_LINE = r"(?m)^[ \t>*+-]*+([^\n:\[(`]*+::.*+)|(\^[A-Za-z0-9-]++)$"
# Broken properties, which the content keeps as text at the top of the body. Each line must look
# like YAML (a key, an item, a comment or an indented line), or it may be prose between two rules.
_BROKEN_PROPERTIES = r"---\n(?:(?:[^\s:][^\n:]*+:.*+|[ \t#].*+|- .*+|)\n)*+---\n++"


class _Link(NamedTuple):
    """Where a link points, and what it shows."""

    target: str
    anchor: str
    display_text: str  # empty if it has none of its own
    is_embed: bool

    @property
    def shown(self) -> str:
        """The words that Obsidian shows for the link."""
        if self.display_text:
            return self.display_text
        return f"{self.target} > {self.anchor}" if self.anchor else self.target

    @property
    def own_words(self) -> str:
        """The display text, or nothing if that only repeats the name of the file."""
        return "" if self.display_text == without_md(name_of(self.target)) else self.display_text


def classify(old: Content, new: Content, is_rename: IsRename) -> ChangeClass:
    """Return the class of the change from `old` to `new`.

    A change of two trivial classes at once is `content`, since no one word describes it.
    """
    old = _split_broken_properties(old)
    new = _split_broken_properties(new)
    if max(len(old.body), len(new.body)) > _MOST_CHARACTERS and old.body != new.body:
        return ChangeClass.CONTENT
    if _differ_only_in_links(old.properties, new.properties, is_rename) and _differ_only_in_links(
        old.body, new.body, is_rename
    ):
        return ChangeClass.LINKS
    if old.body == new.body:
        return ChangeClass.PROPERTIES
    if old.properties == new.properties and _render_the_same(old.body, new.body):
        return ChangeClass.FORMATTING
    return ChangeClass.CONTENT


def _split_broken_properties(content: Content) -> Content:
    """Return content whose broken properties, if it has any, are properties and not body."""
    match = None if content.properties else re.match(_BROKEN_PROPERTIES, content.body)
    if match is None:
        return content
    return Content(match[0], content.body[match.end() :])


def _render_the_same(old: str, new: str) -> bool:
    """Return whether two texts differ only in formatting."""
    if re.sub(_NOT_LETTERS, "", old) != re.sub(_NOT_LETTERS, "", new):
        return False  # most edits change a letter, and need no parser
    if _list_bound_to_lines(old) != _list_bound_to_lines(new):
        return False

    from vaultdag.syntax.prose import has_same_tree  # mistune is slow to import

    return has_same_tree(old, new)


def _list_bound_to_lines(text: str) -> list[list[str]]:
    """Return the words of each field and block id, which wrapping the lines anew would change."""
    return [(field or block_id).split() for field, block_id in re.findall(_BOUND_TO_LINE, text)]


def _differ_only_in_links(old: str, new: str, is_rename: IsRename) -> bool:
    """Return whether two texts are the same but for harmless changes to their links."""
    if old == new:
        return True
    old_text, old_links = _extract_links(old)
    new_text, new_links = _extract_links(new)
    if old_text != new_text:
        return False
    return len(old_links) == len(new_links) and all(
        _is_harmless(old_link, new_link, is_rename)
        for old_link, new_link in zip(old_links, new_links, strict=True)
    )


def _is_harmless(old: _Link, new: _Link, is_rename: IsRename) -> bool:
    """Return whether a link still shows the same words, or only followed its file."""
    if old.shown == new.shown and not old.is_embed:
        return True
    # On a rename, Obsidian rewrites the display text too where that was only the file's name.
    has_same_words = old.own_words == new.own_words or old.display_text == new.display_text
    if old.anchor != new.anchor or not has_same_words:
        return False
    is_same_file = fold(without_md(old.target)) == fold(without_md(new.target))
    return is_same_file or is_rename(old.target, new.target)


def _extract_links(text: str) -> tuple[str, list[_Link]]:
    """Return the text with every link emptied, and the links that it had."""
    data = text.encode("utf-8", "replace")
    inert = Body(data).inert
    links = []

    def extract(match: re.Match[bytes]) -> bytes:
        start = match.start()
        if is_inside(start, inert) or data[start - 1 : start] == b"\\":
            return match[0]
        bang, inside, words, destination = (group.decode() for group in match.groups(b""))
        if inside:
            target, anchor = parse_wikilink_text(inside)
            _, _, words = inside.partition("|")
            emptied = "[[]]"
        else:
            target, anchor = parse_destination(destination.strip("<>")) or (destination, "")
            emptied = "[]("
        links.append(_Link(target, anchor, " ".join(words.split()), is_embed=bool(bang)))
        return (bang + emptied).encode()

    return _LINK.sub(extract, data).decode(), links
