"""The text of one link: where it points, and how to point it elsewhere in the same style."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vaultdag.syntax.facts import Flag
from vaultdag.text import tidy

WIKILINK = r"\[\[(?!\[)((?:[^\[\]\n]++|\[(?!\[)|\](?!\]))++)\]\]"
_WIKILINK = re.compile(WIKILINK)
_DESTINATION = (
    r"(?s)\]\(\s*+(?:<([^<>\n]*+)>|((?:\\.|[^\s()]|\((?:[^\s()]|\([^\s()]*+\))*+\))++))"
    r"""(?:\s++(?:"(?:\\.|[^"])*+"|'(?:\\.|[^'])*+'|\([^()]*+\)))?\s*+\)\Z"""
)
_DEFINED = r"\]:\s*+(?:<([^<>\n]*+)>|(\S++))\Z"
_ANY_LINK = rf"!?{WIKILINK}|!?\[[^\[\]\n]*+\]\((?:<[^<>\n]*+>|[^()\n]|\([^()\n]*+\)){{1,2000}}+\)"
_STAYS_ENCODED = "(?i)%(2[346BCF]|3[ABDF]|40)"
_BREAKS_A_DESTINATION = r"[\x00-\x20%<>\\]"


class Address(NamedTuple):
    target: str
    anchor: str
    flags: int = 0


def split_anchor(text: str) -> tuple[str, str]:
    target, _, anchor = tidy(text).partition("#")
    return target.strip(), anchor.strip()


def wikilink_address(inside: str) -> tuple[str, str]:
    """The target and anchor in the text between `[[` and `]]`."""
    inside = inside.strip()
    if (pipe := inside.find("|")) > 0:
        inside = inside[:pipe].removesuffix("\\")
    return split_anchor(inside)


def markdown_address(destination: str) -> tuple[str, str] | None:
    """The target and anchor of a Markdown destination, unless it is empty or external."""
    has_scheme = ":" in destination and not destination.startswith(("./", "../"))
    if not destination or has_scheme or destination.startswith("//"):
        return None
    if "%" in destination:
        from urllib.parse import unquote

        destination = unquote(re.sub(_STAYS_ENCODED, r"%25\1", destination))
    return split_anchor(destination)


def unescaped(markdown: str) -> str:
    return re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", markdown)


def whole_link(value: str) -> Address | None:
    """The link that a property's value is, if all of it is one."""
    if not value.startswith("["):
        return None
    if found := _WIKILINK.fullmatch(value):
        return Address(*wikilink_address(found[1])) if found[1].strip() else None
    found = re.search(_DESTINATION, value)
    if found and "](" not in value[: found.start()]:
        address = markdown_address(unescaped(found[found.lastindex or 0]))
        return Address(*address, Flag.MARKDOWN) if address else None
    return None


def links_in_text(text: str) -> Iterator[tuple[int, int, Address]]:
    """Each link among other words, as a value of an input property may hold them."""
    for found in re.finditer(_ANY_LINK, text):
        if address := whole_link(found[0].removeprefix("!")):
            yield *found.span(), address


def is_linkable(path: str) -> bool:
    return not re.search(r"[#|\n]|\[\[|\]\]", path)


def is_url(text: str) -> bool:
    """A web address, bare or as a Markdown link."""
    return bool(
        re.match(r"(?i)(\[.*\]\(<?)?([a-z][a-z0-9+.-]*://|(mailto|doi|urn|arxiv):\S|www\.\w)", text)
    )


def retargeted(link: str, target: str, flags: int) -> str:
    """The same link, with its anchor, display text and title, pointing at `target`."""
    if flags & Flag.CARD:
        return target
    if not flags & Flag.MARKDOWN:
        found = re.match(r"(?s)!?\[\[\s*(.*?)\s*(?:#|\\?\||\]\]\Z)", link)
        return link if found is None else link[: found.start(1)] + target + link[found.end(1) :]
    return _with_destination(link, flags, target=target)


def _with_destination(
    link: str, flags: int, *, target: str | None = None, anchor: str | None = None
) -> str:
    """A Markdown link, with one half of its destination replaced."""
    if not (found := re.search(_DEFINED if flags & Flag.DEFINITION else _DESTINATION, link)):
        return link
    group = found.lastindex or 0
    path, hash_sign, part = found[group].partition("#")
    if target is not None:
        path = _encoded(target, bracketed=group == 1)
    if anchor is not None:
        hash_sign, part = "#" if anchor else "", _encoded(anchor, bracketed=group == 1)
    return link[: found.start(group)] + path + hash_sign + part + link[found.end(group) :]


def _encoded(target: str, *, bracketed: bool) -> str:
    unsafe = _BREAKS_A_DESTINATION.replace(r"\x20", r"\x1f") if bracketed else _BREAKS_A_DESTINATION
    if not bracketed and not re.fullmatch(r"(?:[^()]|\([^()]*\))*", target):
        unsafe += "|[()]"
    return re.sub(unsafe, lambda found: f"%{ord(found[0]):02X}", target)


def with_display_text(link: str, text: str, flags: int) -> str:
    """The link, showing `text` unless it already shows something of its own."""
    if flags & Flag.MARKDOWN or "|" in link:
        return link
    pipe = "\\|" if flags & Flag.IN_TABLE else "|"
    return f"{link[:-2]}{pipe}{text}]]"


def new_link(target: str, text: str, *, markdown: bool) -> str:
    if not markdown:
        return f"[[{target}]]"
    shown = re.sub(r"([\\`*_\[\]<>$%])", r"\\\1", text)
    return f"[{shown}]({_encoded(target, bracketed=False)})"


def reanchored(link: str, anchor: str, flags: int) -> str:
    """The same link, to another part of its note, or with no anchor to all of it."""
    if not flags & Flag.MARKDOWN:
        return re.sub(
            r"(?s)(?:#.*?)?(?=\\?\||\]\]\Z)", lambda _: anchor and f"#{anchor}", link, count=1
        )
    return _with_destination(link, flags, anchor=anchor)
