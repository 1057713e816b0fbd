"""Writing Mermaid text that Obsidian's Mermaid 11 reads as meant, whatever keys and labels hold."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from vaultdag.diagrams.options import Direction
from vaultdag.freshness.states import State
from vaultdag.graph.dag import Dag
from vaultdag.index.index import UnresolvedText

# Words that break a diagram when they are a node's id.
_KEYWORDS = (
    "end|graph|flowchart|subgraph|class|classDef|style|linkStyle|click|call|href|default"
    "|interpolate|direction|accTitle|accDescr|_self|_blank|_parent|_top"
    # Mermaid's layout keeps nodes in plain JavaScript objects, which already have these members.
    "|constructor|__proto__|toString|valueOf|hasOwnProperty"
)
# A key that can be a node's id as it is.
_SAFE_ID = re.compile(
    rf"""
    (?! \d* (?:{_KEYWORDS}) \b )  # no keyword; Mermaid's lexer finds one in `1end` too
    (?! n_[0-9a-f]{{12}} \Z )     # not like the ids that are made for other keys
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

_TEXT_COLOUR = "#18181b"
_FILL_COLOURS = {
    State.CHANGED: "#bae6fd",
    State.STALE: "#fecaca",
    State.WAITING: "#fef08a",
    State.NEW: "#bbf7d0",
    State.DUE: "#e9d5ff",
    State.UNREADABLE: "#d4d4d8",
}


class Box(NamedTuple):
    """One box of a diagram."""

    key: str  # what arrows call it
    label: str  # what it shows


class Arrow(NamedTuple):
    """An arrow between the boxes with these keys."""

    start: str
    end: str


class Picture(NamedTuple):
    """All that a diagram shows, before it is written as Mermaid."""

    boxes: Sequence[Box]
    arrows: Sequence[Arrow]  # solid, from an input to its reader. The input may have no box
    links: Sequence[Arrow] = ()  # dotted, from a note to one that it links to
    states: Mapping[str, State] = {}  # of the boxes to colour, by key
    clickable: Sequence[str] = ()  # the keys of the boxes that open a note in Obsidian


def render_mermaid(dag: Dag) -> str:
    """Return a graph as Mermaid text. For ordinary keys and labels, it is the same as neuro's."""
    return render(draw_dag(dag))


def draw_dag(dag: Dag, keys: Iterable[str] | None = None) -> Picture:
    """Return the picture of a whole graph, or of just the nodes with these keys."""
    shown = set(dag.keys if keys is None else keys)
    nodes = [node for node in dag.nodes if node.key in shown]
    boxes = [Box(node.key, node.label or node.key) for node in nodes]
    arrows = [
        Arrow(_choose_box_key(key), node.key)
        for node in nodes
        for key in node.inputs
        if key in shown or key not in dag
    ]
    # As in neuro, an unknown input gets no box, unless its id would not show what was typed.
    unknown = dict.fromkeys(arrow.start for arrow in arrows if arrow.start not in dag)
    boxes += [Box(key, key) for key in unknown if make_node_id(key) != key]
    return Picture(boxes, arrows)


def render(picture: Picture, direction: Direction = Direction.LEFT_TO_RIGHT) -> str:
    """Return a picture as the text of a Mermaid flowchart."""
    ids = {key: make_node_id(key) for key, _ in picture.boxes}
    lines = [f"graph {direction}"]
    lines += [f'{ids[key]}["{_escape_label(label)}"]' for key, label in picture.boxes]

    for symbol, arrows in (("-->", picture.arrows), ("-.->", picture.links)):
        for start, end in arrows:
            start_id = ids[start] if start in ids else make_node_id(start)
            lines.append(f"{start_id} {symbol} {ids[end]}")

    for state, colour in _FILL_COLOURS.items():
        members = [ids[key] for key in picture.states if picture.states[key] == state]
        if members:
            lines.append(f"classDef {state} fill:{colour},color:{_TEXT_COLOUR}")
            lines.append(f"class {','.join(members)} {state}")

    if picture.clickable:
        members = [ids[key] for key in picture.clickable]
        lines.append(f"class {','.join(members)} internal-link")
    return "\n  ".join(lines)


def make_node_id(key: str) -> str:
    """Return the id for a key: the key itself if Mermaid can take it, or else a hash of it."""
    if _SAFE_ID.fullmatch(key):
        return key
    return "n_" + hashlib.sha256(key.encode("utf-8", "surrogatepass")).hexdigest()[:12]


def _choose_box_key(input_key: str) -> str:
    """Return the key of the box from which an input's arrow starts.

    An unknown input that is spelled like a real key needs a box of its own. An invisible space
    gives it another id, and the same id as in the diagrams that are already in notes.
    """
    return f"{input_key}\u200b" if isinstance(input_key, UnresolvedText) else input_key


def _escape_label(label: str) -> str:
    """Return a label with a Mermaid entity, such as `#34;`, for each character that needs one."""
    if not label:
        return _make_entity(" ")
    label = _SPECIAL_CHARACTER.sub(lambda match: _make_entity(match.group()), label)
    return _LIST_NUMBER.sub(lambda match: match["number"] + _make_entity(match["mark"]), label)


def _make_entity(character: str) -> str:
    """Return the Mermaid entity that shows a character. A line break is shown as a space."""
    if character in "\r\n":
        character = " "
    return f"#{ord(character)};"
