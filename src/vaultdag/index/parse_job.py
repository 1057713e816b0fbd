"""Reads and parses one file for the index. Worker processes run this.

It imports the parsers, which are slow to load, so it is imported only once a file needs parsing.
"""

from typing import TYPE_CHECKING

from vaultdag.sources.files import Source, read
from vaultdag.syntax.document import Document

if TYPE_CHECKING:
    from vaultdag.syntax.content import Recipe


def parse_file(source: Source, path: str, recipe: "Recipe | None") -> tuple[bytes, str | None]:
    """Return a file's facts as bytes and, given a recipe, its digest if it lists inputs."""
    document = Document(read(source), path)
    facts = document.collect_facts().to_bytes()
    return facts, _digest_if_it_lists_inputs(document, recipe) if recipe else None


def _digest_if_it_lists_inputs(document: Document, recipe: "Recipe") -> str | None:
    """Return the digest of a note with an input property. Other files may never need one."""
    names = document.properties.names
    if not document.is_readable or not any(name in recipe.input_properties for name in names):
        return None
    from vaultdag.syntax.reduction import Contents  # `lint` does not pay for it

    return Contents(document, recipe).extract_whole().digest
