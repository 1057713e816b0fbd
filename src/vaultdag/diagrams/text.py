"""Reading and replacing the text between a diagram's markers, without an index."""

from vaultdag.errors import UsageError
from vaultdag.syntax.document import Document
from vaultdag.syntax.flowchart import wrap_in_fence
from vaultdag.syntax.markers import MarkerPair, pair_markers
from vaultdag.syntax.positions import newline_of
from vaultdag.write.splice import Splice, apply_splices


def extract_dag_block(text: str) -> str | None:
    """Return the Mermaid source in a text's first marker block, or None if it has no block."""
    data = text.encode()
    pair = _find_first_pair(data)
    if pair is None:
        return None
    return pair.read_inside(data).strip().removeprefix("```mermaid\n").removesuffix("\n```")


def write_dag_block(text: str, diagram: str) -> str:
    """Return the text with `diagram` in its first marker block. Raise UsageError if it has none."""
    data = text.encode()
    pair = _find_first_pair(data)
    if pair is None:
        raise UsageError("the text has no <!-- DAG:START --> and <!-- DAG:END --> markers")
    return apply_splices(data, [fill_block(data, pair, wrap_in_fence(diagram))]).decode()


def fill_block(data: bytes, pair: MarkerPair, inside: str) -> Splice:
    """Return the splice that puts `inside` between two markers.

    It takes the file's line endings, and the block's indent if it is in a list or a callout.
    """
    indent = pair.read_indent(data)
    # The first line carries on from the opening marker, and the last leads up to the closing one.
    first, *middle, last = inside.split("\n")
    lines = [first, *((indent + line).rstrip() for line in middle), indent + last]
    text = newline_of(data).decode().join(lines)
    return Splice(pair.opening.end, pair.closing.start, text.encode("utf-8", "replace"))


def _find_first_pair(data: bytes) -> MarkerPair | None:
    """Return the markers of the first block in some Markdown, or None if it has no block."""
    pairs, _ = pair_markers(Document(data, ".md").markers)
    return pairs[0] if pairs else None
