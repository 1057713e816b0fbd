"""Marker blocks in a text that is no file."""

from vaultdag.errors import UsageError
from vaultdag.syntax.document import Document
from vaultdag.syntax.markers import Pair, pair_markers
from vaultdag.syntax.positions import newline_of
from vaultdag.write.splice import Splice, spliced


def fenced(diagram: str) -> str:
    return f"\n\n```mermaid\n{diagram}\n```\n\n"


def filling(data: bytes, pair: Pair, inside: str) -> Splice:
    """Put `inside` between two markers, with the file's line endings and the block's indent."""
    indent = pair.indent(data)
    first, *middle, last = inside.split("\n")
    lines = [first, *((indent + line).rstrip() for line in middle), indent + last]
    text = newline_of(data).decode().join(lines)
    return Splice(pair.opening.end, pair.closing.start, text.encode("utf-8", "replace"))


def extract_dag_block(text: str) -> str | None:
    """The Mermaid source in the first block, or None if there is no block."""
    data = text.encode()
    pair = _first_pair(data)
    return pair and pair.inside(data).strip().removeprefix("```mermaid\n").removesuffix("\n```")


def write_dag_block(text: str, diagram: str) -> str:
    """The text with `diagram` in its first block."""
    if not (pair := _first_pair(data := text.encode())):
        raise UsageError("the text has no <!-- DAG:START --> and <!-- DAG:END --> markers")
    return spliced(data, [filling(data, pair, fenced(diagram))]).decode()


def _first_pair(data: bytes) -> Pair | None:
    return next(iter(pair_markers(Document(data, ".md").markers)[0]), None)
