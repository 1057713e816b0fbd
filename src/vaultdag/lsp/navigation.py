"""Definitions, references and symbols."""

from itertools import islice

from vaultdag.index.links import spelling_spans, uses_of_tag
from vaultdag.lsp.cursor import heading_at, tag_at, target_at
from vaultdag.lsp.protocol import Json
from vaultdag.lsp.vault import Note, OpenVault
from vaultdag.syntax.file_names import folder_of, without_md
from vaultdag.text import fold

_FILE, _STRING = 1, 15  # kinds of symbol; editors show a heading as the second
_MOST_SYMBOLS = 200


def definition(note: Note, params: Json) -> list[Json] | None:
    vault, target = note.vault, target_at(note, note.text.offset(params["position"]))
    if not target or not target.path:
        return None
    paths = vault.index.members(target.path) if vault.index.is_glob(target.path) else [target.path]
    return [
        place
        for path in islice(paths, _MOST_SYMBOLS)
        for place in _start_of(vault, path, target.anchor)
    ]


def references(note: Note, params: Json) -> list[Json]:
    """Of the link, tag or heading under the cursor, or else of the note itself."""
    vault, offset = note.vault, note.text.offset(params["position"])
    index, target, tag = vault.index, target_at(note, offset), tag_at(note, offset)
    if tag and not target:
        uses = uses_of_tag(index, tag.name)
        return vault.locations({path: [used[:2] for used in tags] for path, tags in uses.items()})
    if target and not target.path:
        return vault.locations(spelling_spans(index, target.spelled))

    path = (target and target.path) or note.path
    anchor = (
        (target.anchor if target.is_on_anchor else "") if target else heading_at(note, offset) or ""
    )
    if not target and not vault.references(path, anchor):  # a title stands for its note
        anchor = ""
    is_declared = params.get("context", {}).get("includeDeclaration")
    return (_start_of(vault, path, anchor) if is_declared else []) + vault.references(path, anchor)


def document_symbols(note: Note, params: Json) -> list[Json]:
    outline = note.vault.index.outline(note.path)
    return _headings(note.vault, note.path, outline.headings if outline else [])


def workspace_symbols(vault: OpenVault, query: str) -> list[Json]:
    index, words = vault.index, fold(query)
    symbols = [
        {
            "name": name,
            "kind": _FILE,
            "containerName": folder_of(path),
            "location": _start_of(vault, path)[0],
        }
        for name, path, _ in index.names.search(query, _MOST_SYMBOLS)
    ]
    for path in index.paths if len(words) > 2 else ():
        packed = index.facts(path).packed_outline if len(symbols) < _MOST_SYMBOLS else b""
        if words in fold(packed.decode(errors="ignore")) and (outline := index.outline(path)):
            symbols += _headings(
                vault, path, [one for one in outline.headings if words in fold(one[2])]
            )
    return symbols


def _headings(vault: OpenVault, path: str, headings: list[tuple[int, int, str]]) -> list[Json]:
    text = vault.text(path)
    places = vault.locations({path: [text.line(start) for start, _, _ in headings]})
    return [
        {
            "name": title or "#" * level,
            "kind": _STRING,
            "containerName": without_md(path),
            "location": place,
        }
        for (_, level, title), place in zip(headings, places, strict=True)
    ]


def _start_of(vault: OpenVault, path: str, anchor: str = "") -> list[Json]:
    """As in Obsidian, an anchor that names nothing leads to the top."""
    outline = vault.index.outline(path) if anchor else None
    if not outline:
        top = {"line": 0, "character": 0}
        return [{"uri": vault.uri(path), "range": {"start": top, "end": top}}]
    section = outline.section(anchor, prefer_exact=False) or (0, 0)
    start = outline.blocks.get(anchor[1:].lower(), 0) if anchor.startswith("^") else section[0]
    return vault.locations({path: [vault.text(path).line(start)]})
