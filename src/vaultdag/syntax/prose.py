"""Markdown as a reader sees it, through mistune: as a tree, as HTML, and compared."""

import re
from contextlib import suppress
from itertools import groupby
from typing import Any

import mistune

from vaultdag.syntax.links import WIKILINK

Token = dict[str, Any]  # a node of mistune's tree

_HTML_PLUGINS = ["strikethrough", "table"]
_TREE_PLUGINS = [*_HTML_PLUGINS, "footnotes", "task_lists", "math", "mark"]
_MOST_CHARACTERS = 500_000
_MOST_COPIED = 5_000_000  # characters of link definitions, which mistune copies for each use
_MOST_ROWS_REREAD = 200_000  # about 450 lines in a row, which take mistune a second

# Consecutive lines that each hold a pipe, and the line under a table's header.
_LINES_WITH_PIPES = r"(?m)(?:^[^|\n]*+\|.*+\n?)++"
_TABLE_RULE = r"[ \t>|:]*+-[-|: \t\r]*+"
# What follows the label of a link definition, with the next line.
_DEFINITION_BODY = r"\]:\s*+.*+(?:\n.*+)?"
_LONG_HEADING = r"(?m)^ {0,3}#{1,6} .{200,}"
_WORD = r"[^\W_]+"
# What mistune's tree leaves out: a definition, a comment's fence, a callout's title, a math fence.
_UNRENDERED = r"(?m)^ {0,3}\[[^\[\]\n]++\]:.*+(?:\n++[ \t]++.*+)*+|%%|\[!\w[^\n]*+\n|\$\$"


def parse_tokens(markdown: str) -> list[Token] | None:
    """Return mistune's tree, or None if the text is too long or too deeply nested for it."""
    definitions = re.findall(_DEFINITION_BODY, markdown)
    longest_definition = max((len(definition) for definition in definitions), default=0)
    most_copied = longest_definition * markdown.count("]")
    if len(markdown) > _MOST_CHARACTERS or most_copied > _MOST_COPIED:
        return None
    if _has_long_broken_table(markdown):
        return None
    parse = mistune.create_markdown(renderer=None, plugins=_TREE_PLUGINS)
    try:
        tree = parse(_collapse_long_headings(markdown))
    except RecursionError:
        return None
    return tree if isinstance(tree, list) else None


def render_html(markdown: str) -> str:
    """Return Markdown as escaped HTML that loads nothing: images and links become their text."""
    render = mistune.create_markdown(renderer=_LinklessRenderer(), plugins=_HTML_PLUGINS)
    if not _has_long_broken_table(markdown):
        with suppress(RecursionError):
            return str(render(_collapse_long_headings(markdown)))
    return f"<pre>{mistune.escape(markdown)}</pre>"


def _has_long_broken_table(markdown: str) -> bool:
    """Return whether too many lines with pipes make no regular table.

    mistune tries each such line as a header, and reads all the rows below it again.
    """
    rereads = 0
    for run in re.findall(_LINES_WITH_PIPES, markdown):
        rows = run.replace("\\|", "").removesuffix("\n").split("\n")
        has_rule = len(rows) > 1 and re.fullmatch(_TABLE_RULE, rows[1])
        if not has_rule or len({row.count("|") for row in rows}) > 1:
            rereads += len(rows) ** 2
    return rereads > _MOST_ROWS_REREAD


class _LinklessRenderer(mistune.HTMLRenderer):
    """Renders each link and image as its text alone."""

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return text


def _collapse_long_headings(markdown: str) -> str:
    """Return Markdown without runs of spaces in long headings, where mistune is quadratic."""
    return re.sub(_LONG_HEADING, lambda heading: " ".join(heading[0].split()), markdown)


def has_same_tree(old: str, new: str) -> bool:
    """Return whether two texts are the same document, spelled differently. In doubt, False."""
    if max(len(old), len(new)) > _MOST_CHARACTERS:
        return False
    if _list_unparsed(old) != _list_unparsed(new):  # the quick test, which settles most edits
        return False
    old_tree = parse_tokens(old)
    new_tree = parse_tokens(new)
    if old_tree is None or new_tree is None:
        return False
    return _strip_spelling(old_tree) == _strip_spelling(new_tree)


def _list_unparsed(markdown: str) -> list[str]:
    """Return the pieces of text that could differ between two texts with the same tree.

    mistune drops surplus table cells and definitions, and does not know callouts or wikilinks.
    """
    return [
        *re.findall(_WORD, markdown),
        *re.findall(_UNRENDERED, markdown),
        *re.findall(WIKILINK, markdown),
    ]


def _strip_spelling(tree: list[Token]) -> list[object]:
    """Return a tree without its spelling: its line wrapping, bullets, fences and padding."""
    stripped: list[object] = []
    for is_text, tokens in groupby(tree, key=_is_running_text):
        if is_text:
            text = "".join(token.get("raw", " ") for token in tokens)
            stripped.append(re.sub(r"\s+", " ", text))
            continue
        for token in tokens:
            if token["type"] != "blank_line":
                raw = token.get("raw", "").strip("\n")
                children = _strip_spelling(token.get("children", []))
                stripped.append((token["type"], token.get("attrs"), raw, children))
    return stripped


def _is_running_text(token: Token) -> bool:
    return token["type"] in ("text", "softbreak")
