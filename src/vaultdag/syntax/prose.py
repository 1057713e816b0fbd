"""Prose as a reader sees it, through mistune."""

import re
from itertools import groupby
from typing import Any

import mistune

from vaultdag.syntax.links import WIKILINK

Token = dict[str, Any]

_PLUGINS = ["strikethrough", "table", "footnotes", "task_lists", "math", "mark"]
_LONGEST = 500_000
_MOST_COPIED = 5_000_000  # characters of link definitions, which mistune copies for each use
_UNRENDERED = r"(?m)^ {0,3}\[[^\[\]\n]++\]:.*+(?:\n++[ \t]++.*+)*+|%%|\[!\w[^\n]*+\n|\$\$"


def _prepared(markdown: str) -> str:
    # mistune is quadratic in runs of spaces inside a heading.
    return re.sub(r"(?m)^ {0,3}#{1,6} .{200,}", lambda found: " ".join(found[0].split()), markdown)


def tokens(markdown: str) -> list[Token] | None:
    """mistune's tree, or None for text that is too long or too deeply nested for it."""
    longest = max(map(len, re.findall(r"\]:\s*+.*+(?:\n.*+)?", markdown)), default=0)
    if len(markdown) > _LONGEST or longest * markdown.count("]") > _MOST_COPIED:
        return None
    try:
        tree = mistune.create_markdown(renderer=None, plugins=_PLUGINS)(_prepared(markdown))
    except RecursionError:
        return None
    return tree if isinstance(tree, list) else None


def html(markdown: str) -> str:
    """Escaped HTML that loads nothing: images and links become their text."""
    try:
        renderer = _InertRenderer()
        return str(
            mistune.create_markdown(renderer=renderer, plugins=_PLUGINS[:2])(_prepared(markdown))
        )
    except RecursionError:
        return f"<pre>{mistune.escape(markdown)}</pre>"


class _InertRenderer(mistune.HTMLRenderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text

    image = link


def has_same_tree(old: str, new: str) -> bool:
    """Whether two texts are spellings of one document."""
    old_tree, new_tree = tokens(old), tokens(new)
    if old_tree is None or new_tree is None:
        return False
    return _meaning(old_tree) == _meaning(new_tree) and _unparsed(old) == _unparsed(new)


def _unparsed(markdown: str) -> list[str]:
    """What mistune drops or does not know: surplus cells, definitions, callout titles, wikilinks."""
    words = re.findall(r"[^\W_]+", markdown)
    return [*words, *re.findall(_UNRENDERED, markdown), *re.findall(WIKILINK, markdown)]


def _meaning(tree: list[Token]) -> list[object]:
    """The tree without its spelling: wrapping, bullets, fences and padding."""
    meaning: list[object] = []
    for is_text, group in groupby(tree, key=lambda token: token["type"] in ("text", "softbreak")):
        if is_text:
            meaning.append(re.sub(r"\s+", " ", "".join(token.get("raw", " ") for token in group)))
            continue
        for token in (token for token in group if token["type"] != "blank_line"):
            raw, children = token.get("raw", "").strip("\n"), _meaning(token.get("children", []))
            meaning.append((token["type"], token.get("attrs"), raw, children))
    return meaning
