"""Turning a graph into a picture, and a picture into text for Obsidian's Mermaid 11."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from vaultdag.diagrams.options import Direction
from vaultdag.freshness.states import State
from vaultdag.graph.dag import Dag
from vaultdag.index.index import UnresolvedText
from vaultdag.syntax.flowchart import Arrow, Box, Flowchart, format_flowchart, is_valid_id

# The id that is made for a key which cannot be one.
_MADE_ID = re.compile(r"n_[0-9a-f]{12}")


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
    chart = Flowchart(
        direction=direction,
        boxes=[Box(make_node_id(key), label) for key, label in picture.boxes],
        arrows=_convert_arrows(picture.arrows),
        links=_convert_arrows(picture.links),
        states={make_node_id(key): state for key, state in picture.states.items()},
        clickable=[make_node_id(key) for key in picture.clickable],
    )
    return format_flowchart(chart)


def _convert_arrows(arrows: Sequence[Arrow]) -> list[Arrow]:
    """Return arrows between keys as arrows between ids."""
    return [Arrow(make_node_id(start), make_node_id(end)) for start, end in arrows]


@lru_cache(maxsize=4096)  # a source has an arrow to each of its readers
def make_node_id(key: str) -> str:
    """Return the id for a key: the key itself if Mermaid can take it, or else a hash of it."""
    if is_valid_id(key) and not _MADE_ID.fullmatch(key):
        return key
    return "n_" + hashlib.sha256(key.encode("utf-8", "surrogatepass")).hexdigest()[:12]


def _choose_box_key(input_key: str) -> str:
    """Return the key of the box from which an input's arrow starts.

    An unknown input that is spelled like a real key needs a box of its own. An invisible space
    gives it another id, and the same id as in the diagrams that are already in notes.
    """
    return f"{input_key}\u200b" if isinstance(input_key, UnresolvedText) else input_key
