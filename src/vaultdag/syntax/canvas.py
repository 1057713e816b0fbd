"""What the cards of a canvas hold, and their links: files, links in text, and backgrounds."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from vaultdag.syntax.facts import LinkFlag, LinkRow
from vaultdag.syntax.markdown import Body
from vaultdag.text import normalize_name

Card = dict[str, object]

# A JSON string, and the string after it if they are a key and its value.
_KEY_AND_VALUE = re.compile(rb'"((?:[^"\\]++|\\.)*+)"(?:\s*+:\s*+"((?:[^"\\]++|\\.)*+)")?')
# One unit of a JSON string: an escaped surrogate pair, any other escape, or a plain byte.
_ESCAPE_OR_BYTE = re.compile(rb"(?i)\\ud[89ab]..\\ud[c-f]..|\\u....|\\.|[^\\]")
# For each type of card, the key whose value can link to a file.
_LINKING_KEYS = {"file": "file", "text": "text", "group": "background"}

_IN_CANVAS = LinkFlag.IN_CANVAS.value
_FILE_CARD = (LinkFlag.IN_CANVAS | LinkFlag.CARD | LinkFlag.EMBED).value


class CardValue(NamedTuple):
    """The text under one key of a card. Its JSON, without the quotes, is at `start` to `end`."""

    card: Card
    key: str
    text: str
    start: int
    end: int

    def map_offsets(self, data: bytes) -> list[int]:
        """Return the offset in the canvas of each byte of the text, and of its end."""
        offsets: list[int] = []
        for unit in _ESCAPE_OR_BYTE.finditer(data, self.start, self.end):
            is_escape = len(unit[0]) > 1
            width = len(_decode_string(unit[0]).encode("utf-8", "replace")) if is_escape else 1
            offsets += [unit.start()] * width
        offsets.append(self.end)
        return offsets


def find_canvas_links(data: bytes) -> list[LinkRow]:
    """Return the links on a canvas. Raise ValueError if the file is not a canvas."""
    links: list[LinkRow] = []
    for value in find_card_values(data, _LINKING_KEYS):
        if value.key == "text":
            links += _find_text_links(data, value)
        else:
            anchor = str(value.card.get("subpath") or "").removeprefix("#")
            links.append((value.start, value.end, normalize_name(value.text), anchor, _FILE_CARD))
    return links


def find_card_values(data: bytes, keys_by_type: Mapping[str, str]) -> Iterator[CardValue]:
    """Yield one value of each card of some types. Raise ValueError if the file is not a canvas."""
    unplaced: defaultdict[tuple[str, str], deque[Card]] = defaultdict(deque)
    for card in _parse_cards(data):
        key = keys_by_type.get(str(card.get("type")), "")
        value = card.get(key)
        if isinstance(value, str) and value:
            unplaced[key, value].append(card)

    # The JSON parser gives no positions, so each value is found again in the source.
    for match in _KEY_AND_VALUE.finditer(data):
        key = match[1].decode()
        value = _decode_string(match[2] or b"")
        if cards := unplaced.get((key, value)):
            yield CardValue(cards.popleft(), key, value, *match.span(2))


def _parse_cards(data: bytes) -> list[Card]:
    """Return a canvas's cards. An empty file has none."""
    canvas = json.loads(data.decode("utf-8-sig").strip() or "{}")
    cards = canvas.get("nodes", []) if isinstance(canvas, dict) else None
    if not isinstance(cards, list) or not all(isinstance(card, dict) for card in cards):
        raise ValueError('"nodes" must be a list of cards')
    return cards


def _decode_string(source: bytes) -> str:
    """Return the text that the inside of a JSON string stands for."""
    return str(json.loads(b'"' + source + b'"'))


def _find_text_links(data: bytes, value: CardValue) -> list[LinkRow]:
    """Return the links in a text card."""
    links = Body(value.text.encode("utf-8", "replace")).links
    if not links:
        return []
    offsets = value.map_offsets(data)
    return [
        (offsets[start], offsets[end], target, anchor, flags | _IN_CANVAS)
        for start, end, target, anchor, flags in links
    ]
