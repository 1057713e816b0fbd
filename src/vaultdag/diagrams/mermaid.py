"""Mermaid text that Obsidian's Mermaid 11 reads as meant, whatever the keys and labels hold."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from vaultdag.graph.dag import Dag

_KEYWORDS = (
    "end|graph|flowchart|subgraph|class|classDef|style|linkStyle|click|call|href|default|interpolate"
    "|direction|accTitle|accDescr|_self|_blank|_parent|_top"
    "|constructor|__proto__|toString|valueOf|hasOwnProperty"  # its layout keeps nodes in plain objects
)
# Mermaid's lexer starts afresh after leading digits, so `1end` holds a keyword too.
_ORDINARY = re.compile(
    rf"(?a)(?!\d*(?:{_KEYWORDS})\b|n_[0-9a-f]{{12}}\Z)\w+(?:[-./]\w+)*(?<!direction)"
)
_SPECIAL = re.compile(
    r"""["#`<>&%:*\\$~\x00-\x1f\x7f-\x9f\u2028\u2029]"""
    r"|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[]|(?<=direction)\s|\A[-+\s]"  # Markdown, and Mermaid's own words
)
_COLOURS = {
    "changed": "#bae6fd",
    "stale": "#fecaca",
    "waiting": "#fef08a",
    "new": "#bbf7d0",
    "due": "#e9d5ff",
    "unreadable": "#d4d4d8",
}


class Picture(NamedTuple):
    boxes: Sequence[tuple[str, str]]  # key and label
    arrows: Sequence[tuple[str, str]]  # from an input to its reader
    links: Sequence[tuple[str, str]] = ()  # from a note to one that it links to
    states: Mapping[str, str] = {}
    clickable: Sequence[str] = ()


def node_id(key: str) -> str:
    if _ORDINARY.fullmatch(key):
        return key
    return "n_" + hashlib.sha256(key.encode("utf-8", "surrogatepass")).hexdigest()[:12]


def escaped(label: str) -> str:
    label = _SPECIAL.sub(
        lambda found: "#32;" if found[0] in "\r\n" else f"#{ord(found[0])};", label or " "
    )
    return re.sub(r"\A(\d+)([.)])(?=\s|\Z)", lambda found: f"{found[1]}#{ord(found[2])};", label)


def render(picture: Picture, direction: str = "LR") -> str:
    ids = {key: node_id(key) for key, _ in picture.boxes}
    lines = [f'{ids[key]}["{escaped(label)}"]' for key, label in picture.boxes]
    for arrow, pairs in (("-->", picture.arrows), ("-.->", picture.links)):
        lines += [f"{ids.get(start) or node_id(start)} {arrow} {ids[end]}" for start, end in pairs]
    for state, colour in _COLOURS.items():
        if members := [ids[key] for key, found in picture.states.items() if found == state]:
            lines += [
                f"classDef {state} fill:{colour},color:#18181b",
                f"class {','.join(members)} {state}",
            ]
    if picture.clickable:
        lines.append(f"class {','.join(ids[key] for key in picture.clickable)} internal-link")
    return "\n  ".join([f"graph {direction}", *lines])


def picture_of(dag: Dag, keys: Iterable[str] | None = None) -> Picture:
    """The whole graph, or the part among `keys`."""
    kept = set(dag.keys if keys is None else keys)
    nodes = [node for node in dag.nodes if node.key in kept]
    arrows = [
        (key, node.key) for node in nodes for key in node.inputs if key in kept or key not in dag
    ]
    # As in neuro, an unknown input gets no box, unless its id would not show what was typed.
    unknown = dict.fromkeys(key for key, _ in arrows if key not in dag and node_id(key) != key)
    boxes = [(node.key, node.label or node.key) for node in nodes]
    return Picture(boxes + [(key, key) for key in unknown], arrows)


def render_mermaid(dag: Dag) -> str:
    """For ordinary keys and labels, the same bytes as neuro's."""
    return render(picture_of(dag))
