"""The anchors that MkDocs gives to headings, through Python-Markdown."""

import re
from collections import Counter
from collections.abc import Iterable
from unicodedata import normalize

from vaultdag.text import fold

# What a heading has and its page does not show: a link's destination, an HTML tag, a closing
# `{.class}`, and the underscores of emphasis.
_HIDDEN = r"\]\([^()]*+\)|<[^<>]*+>|\{[:.# ][^{}]*+\}\Z|(?<![\w`])_++|(?<!_)_++(?![\w`])"


def list_mkdocs_anchors(titles: list[str]) -> set[str]:
    """Return the folded anchors of a page with these headings.

    By default an anchor has only ASCII letters. A site can be set to keep the others, so both
    spellings are returned.
    """
    import html  # slow to import

    shown = [html.unescape(re.sub(_HIDDEN, "", title)) for title in titles]
    in_ascii = [normalize("NFKD", text).encode("ascii", "ignore").decode() for text in shown]
    return _number_repeats(map(_slugify, in_ascii)) | _number_repeats(map(_slugify, shown))


def _slugify(text: str) -> str:
    """Return text without its punctuation, and with one `-` for each run of spaces and dashes."""
    words = re.sub(r"[^\w\s-]", "", fold(text)).strip()
    return re.sub(r"[-\s]+", "-", words)


def _number_repeats(slugs: Iterable[str]) -> set[str]:
    """Return the slugs with `_1`, `_2` and so on after each that is a repeat or is empty."""
    anchors = set()
    repeats = Counter({"": 1})
    for slug in slugs:
        anchors.add(f"{slug}_{repeats[slug]}" if repeats[slug] else slug)
        repeats[slug] += 1
    return anchors
