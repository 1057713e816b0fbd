"""Prose as a reader sees it, through mistune."""

import re
from collections.abc import Iterator
from typing import Any

import mistune

Token = dict[str, Any]

_PLUGINS = ["strikethrough", "table", "footnotes", "task_lists", "math", "mark"]
_LONGEST = 500_000
_SILENT = {"emphasis", "strong", "text"}
_SPACING = {"paragraph", "block_text", "heading", "list_item", "block_quote", "softbreak", "linebreak"}
_SPACING |= {"blank_line", "thematic_break", "list"}
_VERBATIM = {"block_code", "block_math", "block_html"}


def _prepared(markdown: str) -> str:
    # mistune is quadratic in runs of spaces inside a heading.
    return re.sub(r"(?m)^ {0,3}#{1,6} .{200,}", lambda found: " ".join(found[0].split()), markdown)


def tokens(markdown: str) -> list[Token] | None:
    """mistune's tree, or None for text that is too long or too deeply nested for it."""
    if len(markdown) > _LONGEST:
        return None
    try:
        tree = mistune.create_markdown(renderer=None, plugins=_PLUGINS)(_prepared(markdown))
    except RecursionError:
        return None
    return tree if isinstance(tree, list) else None


def html(markdown: str) -> str:
    """Escaped HTML that loads nothing: images and links become their text."""
    try:
        return str(
            mistune.create_markdown(renderer=_InertRenderer(), plugins=_PLUGINS[:2])(_prepared(markdown))
        )
    except RecursionError:
        return f"<pre>{mistune.escape(markdown)}</pre>"


class _InertRenderer(mistune.HTMLRenderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return text


def reads_the_same(old: str, new: str) -> bool:
    """Whether two texts render to the same words, links, code and checkboxes."""
    if re.sub(r"[\W\d_]+", "", old) != re.sub(r"[\W\d_]+", "", new):
        return False
    old_tree, new_tree = tokens(old), tokens(new)
    if old_tree is None or new_tree is None:
        return False
    return "".join(_meaning(old_tree)).split() == "".join(_meaning(new_tree)).split()


def _meaning(tree: list[Token]) -> Iterator[str]:
    for token in tree:
        kind, attributes = token["type"], token.get("attrs", {})
        if kind in _SILENT:
            edge = ""
        elif kind in _SPACING:
            edge = f" \0{attributes['start']} " if "start" in attributes else " "
        else:
            edge = f" \0{kind}{[attributes.get(name) for name in ('url', 'title', 'checked', 'info')]} "
        yield edge
        raw = token.get("raw", "")
        yield raw.strip("\n").encode("utf-8", "replace").hex() if kind in _VERBATIM else raw
        yield from _meaning(token.get("children", []))
        yield edge
