"""The class of a change between two versions of some content."""

import re

from vaultdag.notes.classes import CONTENT, FORMATTING, LINKS, PROPERTIES
from vaultdag.notes.content import Content
from vaultdag.notes.links import WIKILINK
from vaultdag.notes.markdown import Body
from vaultdag.notes.positions import is_inside

_LONGEST = 2_000_000  # characters; a longer note is not worth parsing twice more
_TARGETS = re.compile(rf"{WIKILINK}|(?<=\])\((?:<[^<>\n]*+>|(?:[^\s()]|\([^\s()]*+\))++)".encode())


def classify(old: Content, new: Content) -> str:
    """A change of two trivial classes at once is `content`: no one word describes it."""
    if max(len(old.body), len(new.body)) > _LONGEST and old.body != new.body:
        return CONTENT
    if old.body == new.body:
        return LINKS if _without_targets(old.properties) == _without_targets(new.properties) else PROPERTIES
    if all(
        _without_targets(before) == _without_targets(after) for before, after in zip(old, new, strict=True)
    ):
        return LINKS
    if old.properties == new.properties:
        from vaultdag.notes.prose import reads_the_same

        return FORMATTING if reads_the_same(old.body, new.body) else CONTENT
    return CONTENT


def _without_targets(text: str) -> bytes:
    """The text with every link pointing nowhere. What a link shows in place of its target stays."""
    data = text.encode("utf-8", "replace")
    inert = Body(data).inert

    def blank(found: re.Match[bytes]) -> bytes:
        if is_inside(found.start(), inert):
            return found[0]
        return b"(" if found[1] is None else b"[[" + found[1].partition(b"|")[2] + b"]]"

    return _TARGETS.sub(blank, data)
