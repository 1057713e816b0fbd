"""The exact text of the Mermaid flowcharts that vaultdag draws, and the proof that one is its own.

Digests leave out a diagram that passes the proof, so changing this text can make notes stale.
"""

import re
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vaultdag.text import nfc

# Words that break a diagram when they are a node's id.
_KEYWORDS = (
    "end|graph|flowchart|subgraph|class|classDef|style|linkStyle|click|call|href|default"
    "|interpolate|direction|accTitle|accDescr|_self|_blank|_parent|_top"
    # Mermaid's layout keeps nodes in plain JavaScript objects, which already have these members.
    "|constructor|__proto__|toString|valueOf|hasOwnProperty"
)
# What Mermaid can take as a node's id.
_VALID_ID = re.compile(
    rf"""
    (?! \d* (?:{_KEYWORDS}) \b )  # no keyword; Mermaid's lexer finds one in `1end` too
    \w+ (?: [-./] \w+ )*
    (?<!direction)
    """,
    re.ASCII | re.VERBOSE,
)
# A character that Mermaid would not show as it is in a label.
_SPECIAL_CHARACTER = re.compile(
    r"""["#`<>&%:*\\$~\x00-\x1f\x7f-\x9f\u2028\u2029]"""
    r"|(?<![^\W_])_|_(?![^\W_])"  # Markdown's emphasis: `_` at either end of a word
    r"|(?<=\])[(\[]"  # a Markdown link
    r"|(?<=direction)\s"  # Mermaid's `direction` statement
    r"|\A[-+\s]"  # a Markdown list item or indent
)
# The `1.` or `1)` that would make a label a numbered list.
_LIST_NUMBER = re.compile(r"\A(?P<number>\d+)(?P<mark>[.)])(?=\s|\Z)")
_ENTITY = re.compile(r"#([0-9]{1,7});")

_SOLID = "-->"
_DOTTED = "-.->"
_CLICKABLE = "internal-link"  # the class of a box that opens a note in Obsidian
_TEXT_COLOUR = "#18181b"
# By the name of a state, in the order in which they are written.
_FILL_COLOURS = {
    "changed": "#bae6fd",
    "stale": "#fecaca",
    "waiting": "#fef08a",
    "new": "#bbf7d0",
    "due": "#e9d5ff",
    "unreadable": "#d4d4d8",
}

# The lines that say something about the graph.
_DIRECTION_LINE = re.compile(r"```mermaid\ngraph (LR|RL|TB|TD|BT)\n")
_BOX_LINE = re.compile(r'(?m)^  ([^\s\[]++)\["(.*)"\]$')
_ARROW_LINE = re.compile(r"(?m)^  (\S++) (-->|-\.->) (\S++)$")
_CLASS_LINE = re.compile(r"(?m)^  class (\S++) (\S++)$")
# The label of a box that stands for a folder, with its number of notes.
_FOLDER_LABEL = re.compile(r"(?s).*/ \(\d+\)")


class Box(NamedTuple):
    """One box of a diagram."""

    key: str  # what arrows call it
    label: str  # what it shows


class Arrow(NamedTuple):
    """An arrow between the boxes with these keys."""

    start: str
    end: str


class Flowchart(NamedTuple):
    """A graph whose keys are all valid Mermaid ids."""

    direction: str
    boxes: Sequence[Box]
    arrows: Sequence[Arrow]  # solid. The start may have no box
    links: Sequence[Arrow]  # dotted
    states: Mapping[str, str]  # the name of the state of each box to colour, by key
    clickable: Sequence[str]


def is_valid_id(text: str) -> bool:
    """Return whether Mermaid can take this text as a node's id."""
    return _VALID_ID.fullmatch(text) is not None


def format_flowchart(chart: Flowchart) -> str:
    """Return a flowchart as Mermaid text."""
    lines = [f"graph {chart.direction}"]
    lines += [f'{key}["{_escape_label(label)}"]' for key, label in chart.boxes]
    lines += [f"{start} {_SOLID} {end}" for start, end in chart.arrows]
    lines += [f"{start} {_DOTTED} {end}" for start, end in chart.links]
    for state, colour in _FILL_COLOURS.items():
        members = [key for key in chart.states if chart.states[key] == state]
        if members:
            lines.append(f"classDef {state} fill:{colour},color:{_TEXT_COLOUR}")
            lines.append(f"class {','.join(members)} {state}")
    if chart.clickable:
        lines.append(f"class {','.join(chart.clickable)} {_CLICKABLE}")
    return "\n  ".join(lines)


def wrap_in_fence(diagram: str) -> str:
    """Return Mermaid source as it stands between two markers: fenced, between blank lines."""
    return f"\n\n```mermaid\n{diagram}\n```\n\n"


def is_generated(inside: str) -> bool:
    """Return whether the text between two diagram markers is blank, or is provably vaultdag's.

    The proof is that reading the graph out of it, and drawing that again, gives the same text.
    """
    text = nfc(inside).strip()
    if not text:
        return True
    chart = _parse(text)
    return chart is not None and wrap_in_fence(format_flowchart(chart)).strip() == text


def _parse(fence: str) -> Flowchart | None:
    """Return the graph in a Mermaid fence, or None if it does not begin as a flowchart does.

    Whatever vaultdag could not have drawn is passed over, and so is missing from a new drawing.
    """
    direction = _DIRECTION_LINE.match(fence)
    if direction is None:
        return None
    boxes = [
        Box(key, _ENTITY.sub(_read_entity, label))
        for key, label in _BOX_LINE.findall(fence)
        if is_valid_id(key)
    ]
    keys = {box.key for box in boxes}

    arrows = []
    links = []
    for start, symbol, end in _ARROW_LINE.findall(fence):
        if symbol == _SOLID and is_valid_id(start) and end in keys:
            arrows.append(Arrow(start, end))
        elif symbol == _DOTTED and start in keys and end in keys:
            links.append(Arrow(start, end))

    states = {}
    clickable = []
    for listed, name in _CLASS_LINE.findall(fence):
        members = [key for key in listed.split(",") if key in keys]
        if name == _CLICKABLE:
            clickable = members
        else:
            states.update(dict.fromkeys(members, name))
    return Flowchart(direction[1], boxes, _order_arrows(arrows, boxes), links, states, clickable)


def _order_arrows(arrows: list[Arrow], boxes: list[Box]) -> list[Arrow]:
    """Return arrows in the order of their ends' boxes, as in any drawing but one of folders."""
    if boxes and _FOLDER_LABEL.fullmatch(boxes[0].label):
        return arrows
    places = {box.key: place for place, box in enumerate(boxes)}
    return sorted(arrows, key=lambda arrow: places[arrow.end])


def _escape_label(label: str) -> str:
    """Return a label with a Mermaid entity, such as `#34;`, for each character that needs one."""
    if not label:
        return _make_entity(" ")
    label = _SPECIAL_CHARACTER.sub(lambda match: _make_entity(match.group()), nfc(label))
    return _LIST_NUMBER.sub(lambda match: match["number"] + _make_entity(match["mark"]), label)


def _make_entity(character: str) -> str:
    """Return the Mermaid entity that shows a character. A line break is shown as a space."""
    if character in "\r\n":
        character = " "
    return f"#{ord(character)};"


def _read_entity(entity: re.Match[str]) -> str:
    """Return a character that is written as this entity wherever it stands in a label."""
    character = chr(min(int(entity[1]), sys.maxunicode))
    return "\n" if character == " " else character
