"""The links on a canvas: file cards, links in text cards, and group backgrounds."""

import json
import re
from collections import defaultdict, deque
from typing import Any

from vaultdag.syntax.facts import Flag, FoundLink
from vaultdag.syntax.markdown import Body
from vaultdag.text import tidy

_MEMBER = re.compile(rb'"((?:[^"\\]++|\\.)*+)"(?:\s*+:\s*+"((?:[^"\\]++|\\.)*+)")?')
_CHARACTER = re.compile(rb"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|[^\\]")
_LINKING_MEMBER = {"file": "file", "text": "text", "group": "background"}


def canvas_links(data: bytes) -> list[FoundLink]:
    """Raises ValueError if the file is no canvas."""
    cards: defaultdict[tuple[str, str], deque[dict[str, Any]]] = defaultdict(deque)
    for card in _cards(data):
        member = _LINKING_MEMBER.get(str(card.get("type")), "")
        if isinstance(value := card.get(member), str) and value:
            cards[member, value].append(card)
    links: list[FoundLink] = []
    # The JSON parser gives no positions, so each value is found again in the source.
    for found in _MEMBER.finditer(data):
        member, value = found[1].decode(), _decoded(found[2] or b"")
        if not cards.get((member, value)):
            continue
        card = cards[member, value].popleft()
        if member == "text":
            links += _text_links(value, found[2], found.start(2))
        else:
            anchor = str(card.get("subpath") or "").removeprefix("#")
            links.append(
                (*found.span(2), tidy(value), anchor, Flag.IN_CANVAS | Flag.CARD | Flag.EMBED)
            )
    return links


def _cards(data: bytes) -> list[dict[str, Any]]:
    canvas = json.loads(data.decode("utf-8-sig").strip() or "{}")
    cards = canvas.get("nodes", []) if isinstance(canvas, dict) else None
    if not isinstance(cards, list) or not all(isinstance(card, dict) for card in cards):
        raise ValueError('"nodes" must be a list of cards')
    return cards


def _decoded(source: bytes) -> str:
    return str(json.loads(b'"' + source + b'"'))


def _text_links(text: str, source: bytes, base: int) -> list[FoundLink]:
    if not (links := Body(text.encode("utf-8", "replace")).links):
        return []
    offsets: list[int] = []  # in the file, of each byte of the text
    for found in _CHARACTER.finditer(source):
        width = len(_decoded(found[0]).encode("utf-8", "replace")) if len(found[0]) > 1 else 1
        offsets += [base + found.start()] * width
    offsets.append(base + len(source))
    return [
        (offsets[a], offsets[b], to, part, flags | Flag.IN_CANVAS)
        for a, b, to, part, flags in links
    ]
