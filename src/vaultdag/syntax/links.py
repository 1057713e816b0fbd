"""The text of one link: where it points, and how to point it elsewhere in the same style."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vaultdag.syntax.facts import LinkFlag
from vaultdag.text import normalize_name

# `[[…]]` on one line. Its one group is the inside, which may hold single brackets.
WIKILINK = r"\[\[(?!\[)((?:[^\[\]\n]++|\[(?!\[)|\](?!\]))++)\]\]"
_WIKILINK = re.compile(WIKILINK)
# The start of a wikilink. Its group is the target, which ends at an anchor, a pipe or the end.
_WIKILINK_TARGET = r"(?s)!?\[\[\s*(.*?)\s*(?:#|\\?\||\]\]\Z)"
# A wikilink's `#anchor`, or the empty place where one would go.
_WIKILINK_ANCHOR = r"(?s)(?:#.*?)?(?=\\?\||\]\]\Z)"

# The end of `[text](destination "title")`, and the end of `[label]: destination`. In each, the
# destination is group 1 if it is in angle brackets, and otherwise group 2.
_INLINE_DESTINATION = (
    r"(?s)\]\(\s*+(?:<([^<>\n]*+)>|((?:\\.|[^\s()]|\((?:[^\s()]|\([^\s()]*+\))*+\))++))"
    r"""(?:\s++(?:"(?:\\.|[^"])*+"|'(?:\\.|[^'])*+'|\([^()]*+\)))?\s*+\)\Z"""
)
_DEFINED_DESTINATION = r"\]:\s*+(?:<([^<>\n]*+)>|(\S++))\Z"
# Anything shaped like a wikilink, a Markdown link or an embed.
_ANY_LINK = rf"!?{WIKILINK}|!?\[[^\[\]\n]*+\]\((?:<[^<>\n]*+>|[^()\n]|\([^()\n]*+\)){{1,2000}}+\)"
# The start of a web address, bare or in a Markdown link.
_URL = r"(?i)(\[.*\]\(<?)?([a-z][a-z0-9+.-]*://|(mailto|doi|urn|arxiv):\S|www\.\w)"

# The escapes of `#$&+,/:;=?@`, which Obsidian leaves as they are, like JavaScript's `decodeURI`.
_STAYS_ENCODED = "(?i)%(2[346BCF]|3[ABDF]|40)"
_BREAKS_A_DESTINATION = r"[\x00-\x20%<>\\]"
_BREAKS_A_BRACKETED_DESTINATION = r"[\x00-\x1f%<>\\]"  # the same, but for the space
_BALANCED_PARENTHESES = r"(?:[^()]|\([^()]*\))*"
_BREAKS_LINK_TEXT = r"([\\`*_\[\]<>$%])"
_BREAKS_A_TARGET = r"[#|\n]|\[\[|\]\]"
_ESCAPED_PUNCTUATION = r"\\([!-/:-@\[-`{-~])"


class Address(NamedTuple):
    """Where a link points. Of the flags, only MARKDOWN can be told from the link's own text."""

    target: str
    anchor: str
    flags: LinkFlag = LinkFlag.NONE


class LinkInText(NamedTuple):
    """A link among other words. `start` and `end` count the characters of that text."""

    start: int
    end: int
    address: Address


def split_anchor(text: str) -> tuple[str, str]:
    """Return the target and the anchor in `target#anchor`, normalized and stripped."""
    target, _, anchor = normalize_name(text).partition("#")
    return target.strip(), anchor.strip()


def parse_wikilink_text(inside: str) -> tuple[str, str]:
    """Return the target and the anchor in the text between `[[` and `]]`."""
    inside = inside.strip()
    pipe = inside.find("|")
    if pipe > 0:
        inside = inside[:pipe].removesuffix("\\")  # in a table, the pipe is escaped
    return split_anchor(inside)


def parse_destination(destination: str) -> tuple[str, str] | None:
    """Return the target and the anchor of a Markdown destination; None if empty or external."""
    has_scheme = ":" in destination and not destination.startswith(("./", "../"))
    if not destination or has_scheme or destination.startswith("//"):
        return None
    if "%" in destination:
        from urllib.parse import unquote  # slow to import

        destination = unquote(re.sub(_STAYS_ENCODED, r"%25\1", destination))
    return split_anchor(destination)


def unescape_markdown(markdown: str) -> str:
    """Return Markdown without the backslashes that escape its punctuation."""
    return re.sub(_ESCAPED_PUNCTUATION, r"\1", markdown)


def parse_link(text: str) -> Address | None:
    """Return where text points, if the whole of it is one link to a file."""
    if not text.startswith("["):
        return None
    if wikilink := _WIKILINK.fullmatch(text):
        return Address(*parse_wikilink_text(wikilink[1])) if wikilink[1].strip() else None
    ending = re.search(_INLINE_DESTINATION, text)
    if ending is None or "](" in text[: ending.start()]:
        return None
    address = parse_destination(unescape_markdown(ending[_destination_group(ending)]))
    return Address(*address, LinkFlag.MARKDOWN) if address else None


def find_links(text: str) -> Iterator[LinkInText]:
    """Yield each link among other words, as an entry of an input property may hold them."""
    for match in re.finditer(_ANY_LINK, text):
        if address := parse_link(match[0].removeprefix("!")):
            yield LinkInText(match.start(), match.end(), address)


def is_linkable(path: str) -> bool:
    """Return whether a link can name a path, which it cannot if that holds `#` or `|`, say."""
    return not re.search(_BREAKS_A_TARGET, path)


def is_url(text: str) -> bool:
    """Return whether text begins with a web address, bare or as a Markdown link."""
    return re.match(_URL, text) is not None


def format_link(target: str, text: str, *, markdown: bool) -> str:
    """Return a new link to `target`. Only a Markdown link shows `text`."""
    if not markdown:
        return f"[[{target}]]"
    shown = re.sub(_BREAKS_LINK_TEXT, r"\\\1", text)
    return f"[{shown}]({_percent_encode(target, is_bracketed=False)})"


def replace_target(link: str, target: str, flags: LinkFlag) -> str:
    """Return a link's source pointing at `target`, with the same anchor, text and title."""
    if LinkFlag.CARD in flags:
        return target
    if LinkFlag.MARKDOWN in flags:
        return _replace_in_destination(link, flags, target=target)
    match = re.match(_WIKILINK_TARGET, link)
    if match is None:
        return link
    return link[: match.start(1)] + target + link[match.end(1) :]


def replace_anchor(link: str, anchor: str, flags: LinkFlag) -> str:
    """Return a link's source with another anchor, or with none if `anchor` is empty."""
    if LinkFlag.MARKDOWN in flags:
        return _replace_in_destination(link, flags, anchor=anchor)
    match = re.search(_WIKILINK_ANCHOR, link)
    if match is None:
        return link
    suffix = f"#{anchor}" if anchor else ""
    return link[: match.start()] + suffix + link[match.end() :]


def add_display_text(link: str, text: str, flags: LinkFlag) -> str:
    """Return a link's source showing `text`, unless it already shows words of its own."""
    if LinkFlag.MARKDOWN in flags or "|" in link:
        return link
    pipe = "\\|" if LinkFlag.IN_TABLE in flags else "|"
    return f"{link[:-2]}{pipe}{text}]]"


def _replace_in_destination(
    link: str, flags: LinkFlag, *, target: str | None = None, anchor: str | None = None
) -> str:
    """Return a Markdown link's source with the target or the anchor that is given replaced."""
    pattern = _DEFINED_DESTINATION if LinkFlag.DEFINITION in flags else _INLINE_DESTINATION
    match = re.search(pattern, link)
    if match is None:
        return link
    group = _destination_group(match)
    is_bracketed = group == 1
    path, hash_sign, fragment = match[group].partition("#")
    if target is not None:
        path = _percent_encode(target, is_bracketed=is_bracketed)
    if anchor is not None:
        hash_sign = "#" if anchor else ""
        fragment = _percent_encode(anchor, is_bracketed=is_bracketed)
    return link[: match.start(group)] + path + hash_sign + fragment + link[match.end(group) :]


def _destination_group(match: re.Match[str]) -> int:
    """Return the group that holds a destination: 1 if it is in angle brackets, and otherwise 2."""
    return 2 if match[1] is None else 1


def _percent_encode(text: str, *, is_bracketed: bool) -> str:
    """Return text with only the characters encoded that would break a Markdown destination."""
    if is_bracketed:
        unsafe = _BREAKS_A_BRACKETED_DESTINATION
    elif re.fullmatch(_BALANCED_PARENTHESES, text):
        unsafe = _BREAKS_A_DESTINATION
    else:
        unsafe = _BREAKS_A_DESTINATION + "|[()]"
    return re.sub(unsafe, lambda match: f"%{ord(match[0]):02X}", text)
