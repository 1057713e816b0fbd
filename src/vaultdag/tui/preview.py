"""A note's prose as styled lines, from mistune's tree."""

import re
from collections.abc import Iterator

from rich.style import Style
from rich.text import Text

from vaultdag.syntax.links import WIKILINK
from vaultdag.syntax.prose import Token, tokens
from vaultdag.tui.palette import Palette, safe

Line = tuple[Text, Text]  # what begins it, which wrapped lines indent to match, and its text

_INLINE_STYLES = {
    "emphasis": "italic",
    "strong": "bold",
    "strikethrough": "strike",
    "mark": "reverse",
}
_DEEPEST = 12


def preview(markdown: str, ink: Palette) -> list[Line]:
    tree = tokens(markdown)
    if tree is None:
        return [(Text(), safe(line)) for line in markdown.split("\n")]
    return list(_Renderer(ink).blocks(tree, 0, spaced=True))


class _Renderer:
    def __init__(self, ink: Palette) -> None:
        self._ink = ink

    def blocks(self, tree: list[Token], depth: int, *, spaced: bool) -> Iterator[Line]:
        groups = filter(
            None, (list(self._block(token, depth)) for token in tree if depth < _DEEPEST)
        )
        for index, lines in enumerate(groups):
            yield from [(Text(), Text()), *lines] if index and spaced else lines

    def _block(self, token: Token, depth: int) -> Iterator[Line]:
        kind, children, ink = token["type"], token.get("children", []), self._ink
        if kind in ("paragraph", "block_text", "heading"):
            text = self._inline(children)
            is_heading = kind == "heading"
            text.style = Style(
                bold=is_heading, underline=is_heading and token["attrs"]["level"] == 1
            )
            yield from ((Text(), line) for line in text.split())
        elif kind == "list":
            for number, item in enumerate(children, token["attrs"].get("start", 1)):
                box = {True: "☑ ", False: "☐ ", None: ""}[item.get("attrs", {}).get("checked")]
                bullet = Text(
                    box or (f"{number}. " if token["attrs"]["ordered"] else "• "), ink["quiet"]
                )
                for index, (lead, line) in enumerate(
                    self.blocks(item["children"], depth + 1, spaced=False)
                ):
                    yield Text.assemble(" " * len(bullet) if index else bullet, lead), line
        elif kind == "block_quote":
            for lead, line in self.blocks(children, depth + 1, spaced=True):
                yield Text.assemble(("▎ ", ink["quiet"]), lead), line
        elif kind == "table":
            yield from self._table(children)
        elif kind == "thematic_break":
            yield Text(), Text("───", ink["quiet"])
        elif children:
            yield from self.blocks(children, depth + 1, spaced=False)
        elif raw := token.get("raw", "").strip("\n"):
            style = ink["quiet" if kind == "block_html" else "code"]
            yield from ((Text("  "), safe(line, style)) for line in raw.split("\n"))

    def _table(self, parts: list[Token]) -> Iterator[Line]:
        rows = [parts[0], *(row for body in parts[1:] for row in body["children"])]
        cells = [[self._inline(cell["children"]) for cell in row["children"]] for row in rows]
        widths = [max(cell.cell_len for cell in column) for column in zip(*cells, strict=False)]
        for index, row in enumerate(cells):
            for cell, width in zip(row, widths, strict=False):
                cell.pad_right(width - cell.cell_len)
            line = Text.assemble((" │ ", self._ink["quiet"])).join(row)
            line.stylize(Style(bold=not index))
            yield Text(), line

    def _inline(self, tree: list[Token]) -> Text:
        text = Text()
        for token in tree:
            kind = token["type"]
            inner = (
                self._inline(token["children"])
                if "children" in token
                else safe(token.get("raw", ""))
            )
            name = {
                "link": "link",
                "image": "link",
                "codespan": "code",
                "inline_html": "quiet",
            }.get(kind)
            inner.stylize(self._ink[name] if name else _INLINE_STYLES.get(kind, ""))
            text.append({"softbreak": " ", "linebreak": "\n"}.get(kind) or inner)
        return self._with_wikilinks(text)

    def _with_wikilinks(self, text: Text) -> Text:
        shown, cursor = Text(), 0
        for found in re.finditer(f"!?{WIKILINK}", text.plain):
            shown.append(text[cursor : found.start()])
            shown.append(found[1].rpartition("|")[2].replace("#", " › "), self._ink["link"])
            cursor = found.end()
        return shown.append(text[cursor:]) if cursor else text
