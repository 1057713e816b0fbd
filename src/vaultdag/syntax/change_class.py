"""The class of a change between two versions of some content. In doubt it is `content`."""

import re
from collections.abc import Callable
from typing import NamedTuple

from vaultdag.syntax.content import ChangeClass, Content
from vaultdag.syntax.file_names import name_of, without_md
from vaultdag.syntax.links import WIKILINK, markdown_address, wikilink_address
from vaultdag.syntax.markdown import Body
from vaultdag.syntax.positions import is_inside
from vaultdag.text import fold

IsAlike = Callable[[str, str], bool]
IsRename = Callable[
    [str, str], bool
]  # whether a link from one target to another only followed its file

_LONGEST = 2_000_000  # characters; a longer note is not worth parsing twice more
_DESTINATION = r"(<[^<>\n]*+>|(?:[^\s()]|\([^\s()]*+\))++)"
_LINK = re.compile(
    rf"(!?)(?:{WIKILINK}|\[((?:[^\[\]]|\[[^\[\]]*+\]){{0,2000}}+)\]\({_DESTINATION})".encode()
)


class _Pointer(NamedTuple):
    target: str
    anchor: str
    words: str  # its own; with none, it shows its target
    is_embed: bool

    @property
    def shown(self) -> str:
        return self.words or (f"{self.target} > {self.anchor}" if self.anchor else self.target)


def classify(old: Content, new: Content, is_rename: IsRename) -> ChangeClass:
    """A change of two trivial classes at once is `content`: no one word describes it."""
    if max(len(old.body), len(new.body)) > _LONGEST and old.body != new.body:
        return ChangeClass.CONTENT
    if all(
        _only_links_differ(before, after, is_rename) for before, after in zip(old, new, strict=True)
    ):
        return ChangeClass.LINKS
    if old.body == new.body:
        return ChangeClass.PROPERTIES
    return (
        ChangeClass.FORMATTING
        if old.properties == new.properties and _reads_the_same(old.body, new.body)
        else ChangeClass.CONTENT
    )


def is_real_edit(old: str, new: str, is_rename: IsRename) -> bool:
    """Whether a body changed in more than its formatting and its links."""
    return not _only_links_differ(old, new, is_rename, _reads_the_same)


def _reads_the_same(old: str, new: str) -> bool:
    if re.sub(r"[\W\d_]+", "", old) != re.sub(r"[\W\d_]+", "", new):  # most edits need no parser
        return False
    from vaultdag.syntax.prose import has_same_tree

    return has_same_tree(old, new)


def _only_links_differ(
    old: str, new: str, is_rename: IsRename, is_alike: IsAlike = str.__eq__
) -> bool:
    if old == new:
        return True
    (before, old_links), (after, new_links) = _without_targets(old), _without_targets(new)
    return (before == after or is_alike(before, after)) and _agree(old_links, new_links, is_rename)


def _agree(olds: list[_Pointer], news: list[_Pointer], is_rename: IsRename) -> bool:
    def agrees(old: _Pointer, new: _Pointer) -> bool:
        if old.shown == new.shown and not old.is_embed:
            return True
        # Obsidian rewrites the words too where they were only the file's name.
        words = {
            "" if link.words == without_md(name_of(link.target)) else link.words
            for link in (old, new)
        }
        is_same_file = fold(without_md(old.target)) == fold(without_md(new.target))
        is_kept = old.anchor == new.anchor and (len(words) == 1 or old.words == new.words)
        return is_kept and (is_same_file or is_rename(old.target, new.target))

    return len(olds) == len(news) and all(map(agrees, olds, news))


def _without_targets(text: str) -> tuple[str, list[_Pointer]]:
    """The text with every link pointing nowhere, and where they pointed."""
    data = text.encode("utf-8", "replace")
    inert = Body(data).inert
    pointers = []

    def blank(found: re.Match[bytes]) -> bytes:
        bang, inside, words, destination = ((group or b"").decode() for group in found.groups())
        if is_inside(found.start(), inert) or data[found.start() - 1 : found.start()] == b"\\":
            return found[0]
        address = wikilink_address(inside) if inside else markdown_address(destination.strip("<>"))
        words = " ".join((inside.partition("|")[2] if inside else words).split())
        pointers.append(_Pointer(*(address or (destination, "")), words, bool(bang)))
        return f"{bang}{'[[]]' if inside else '[]('}".encode()

    return _LINK.sub(blank, data).decode(), pointers
