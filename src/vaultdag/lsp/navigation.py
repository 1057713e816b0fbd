"""Definitions, references and symbols."""

from itertools import islice

from vaultdag.index.links import broken_link_spans, uses_of_tag
from vaultdag.lsp.cursor import find_heading_anchor, find_reference, find_tag, is_on_anchor
from vaultdag.lsp.messages import (
    Location,
    Position,
    PositionParams,
    ReferenceParams,
    SymbolInformation,
    SymbolKind,
    TextDocumentParams,
)
from vaultdag.lsp.vault import Note, OpenVault
from vaultdag.syntax.anchors import Heading, Outline
from vaultdag.syntax.file_names import folder_of, without_md
from vaultdag.text import fold

_MAX_RESULTS = 200
_SHORTEST_HEADING_QUERY = 3  # fewer letters would match headings in almost every note


def find_definition(note: Note, params: PositionParams) -> list[Location] | None:
    """Return where the link or input under the cursor leads. A glob leads to its members."""
    reference = find_reference(note, note.text.to_offset(params["position"]))
    if reference is None or reference.path is None:
        return None
    index = note.vault.index
    if index.is_glob(reference.path):
        paths = list(islice(index.glob_members(reference.path), _MAX_RESULTS))
    else:
        paths = [reference.path]
    return [_locate_anchor(note.vault, path, reference.anchor) for path in paths]


def find_references(note: Note, params: ReferenceParams) -> list[Location]:
    """Return the uses of the link target, tag or heading under the cursor, or else of the note."""
    vault = note.vault
    offset = note.text.to_offset(params["position"])
    if reference := find_reference(note, offset):
        if reference.path is None:
            return vault.to_locations(broken_link_spans(vault.index, reference.target))
        path = reference.path
        anchor = reference.anchor if is_on_anchor(note, reference, offset) else ""
    elif tag := find_tag(note, offset):
        return _find_tag_uses(vault, tag.name)
    else:
        path = note.path
        anchor = find_heading_anchor(note, offset) or ""
        if not vault.find_references(path, anchor):
            anchor = ""  # a heading that nothing links to, such as a title, stands for its note

    references = vault.find_references(path, anchor)
    if params.get("context", {}).get("includeDeclaration"):
        return [_locate_anchor(vault, path, anchor), *references]
    return references


def list_document_symbols(note: Note, params: TextDocumentParams) -> list[SymbolInformation]:
    """Return a note's headings."""
    outline = note.vault.index.outline(note.path)
    return _describe_headings(note.vault, note.path, outline.headings) if outline else []


def search_symbols(vault: OpenVault, query: str) -> list[SymbolInformation]:
    """Return the files whose names or aliases match a query, and then the headings that do."""
    symbols: list[SymbolInformation] = [
        {
            "name": match.name,
            "kind": SymbolKind.FILE,
            "containerName": folder_of(match.path),
            "location": _locate_top(vault, match.path),
        }
        for match in vault.index.names.search(query, _MAX_RESULTS)
    ]
    folded_query = fold(query)
    if len(folded_query) < _SHORTEST_HEADING_QUERY:
        return symbols
    for path in vault.index.paths:
        if len(symbols) >= _MAX_RESULTS:
            break
        symbols += _search_headings(vault, path, folded_query)
    return symbols


def _find_tag_uses(vault: OpenVault, name: str) -> list[Location]:
    """Return each use of a tag, or of a tag nested in it."""
    uses = uses_of_tag(vault.index, name)
    spans = {path: [(tag.start, tag.end) for tag in tags] for path, tags in uses.items()}
    return vault.to_locations(spans)


def _search_headings(vault: OpenVault, path: str, folded_query: str) -> list[SymbolInformation]:
    """Return the headings of one file whose titles contain a query."""
    if not vault.index.facts(path).may_have_heading_with(folded_query):
        return []
    outline = vault.index.outline(path)
    if outline is None:
        return []
    headings = [heading for heading in outline.headings if folded_query in fold(heading.title)]
    return _describe_headings(vault, path, headings)


def _describe_headings(
    vault: OpenVault, path: str, headings: list[Heading]
) -> list[SymbolInformation]:
    """Return a symbol for each of these headings of a file."""
    text = vault.read_text(path)
    uri = vault.to_uri(path)
    return [
        {
            "name": heading.title or "#" * heading.level,
            "kind": SymbolKind.STRING,
            "containerName": without_md(path),
            "location": {"uri": uri, "range": text.to_range(text.find_line(heading.start))},
        }
        for heading in headings
    ]


def _locate_anchor(vault: OpenVault, path: str, anchor: str) -> Location:
    """Return the line of the heading or block that an anchor names, or with none the file's top."""
    outline = vault.index.outline(path) if anchor else None
    if outline is None:
        return _locate_top(vault, path)
    text = vault.read_text(path)
    line = text.find_line(_find_anchor_offset(outline, anchor))
    return {"uri": vault.to_uri(path), "range": text.to_range(line)}


def _find_anchor_offset(outline: Outline, anchor: str) -> int:
    """Return where an anchor leads. As in Obsidian, one that names nothing leads to the top."""
    if anchor.startswith("^"):
        return outline.blocks.get(anchor.removeprefix("^").lower(), 0)
    section = outline.find_section(anchor, prefer_exact=False)
    if section is None:
        return 0
    start, _ = section
    return start


def _locate_top(vault: OpenVault, path: str) -> Location:
    """Return the very start of a file, without reading it."""
    top: Position = {"line": 0, "character": 0}
    return {"uri": vault.to_uri(path), "range": {"start": top, "end": top}}
